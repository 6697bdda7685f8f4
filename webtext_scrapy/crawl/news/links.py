"""Read the links of a page, each with its candidate titles."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlsplit

from scrapy.http import TextResponse
from scrapy.linkextractors import IGNORED_EXTENSIONS
from w3lib.url import safe_url_string

from webtext_scrapy.core.utils.urls import join_url
from webtext_scrapy.crawl.urls import DEFAULT_PORTS, remove_tracking_parameters

type Links = dict[str, list[str]]  # each URL with its candidate titles

FEED_TYPE = re.compile(r"(?:rss|atom)\+xml")
FILE_SUFFIXES = tuple(f".{extension}" for extension in IGNORED_EXTENSIONS)
# A reference whose target does not depend on the path of its page.
PATH_INDEPENDENT_REFERENCE = re.compile(r"(?:https?:)?//[^/?#]|/(?!/)")
# The pages of a site share most of their links.
MAX_CACHED_LINKS = 20_000


def read_page_links(response: TextResponse) -> Links:
    """Return the feeds and the pages that `response` links to, omitting media and documents."""
    # Scrapy's LinkExtractor takes longer than the extraction of the page.
    root, base_url, encoding = response.selector.root, response.base_url, response.encoding
    feeds = (link for link in root.iter("link") if FEED_TYPE.search(link.get("type", "")))
    feed_links = group_links(base_url, ((feed.get("href"), "") for feed in feeds), encoding)
    anchors = (
        (anchor.get("href"), "".join(anchor.itertext()) if len(anchor) else anchor.text or "")
        for anchor in root.iter("a", "area")
    )
    links = group_links(base_url, anchors, encoding).items()
    return feed_links | {url: titles for url, titles in links if not _is_file_url(url)}


def group_links(
    base_url: str, links: Iterable[tuple[str | None, str]], encoding: str = "utf-8"
) -> Links:
    """Group (href, title) pairs by normalized URL, omitting those that are not HTTP(S)."""
    titles_by_url: Links = {}
    root_url = join_url(base_url, "/")
    for href, text in links:
        base = root_url if href and PATH_INDEPENDENT_REFERENCE.match(href) else base_url
        if href is not None and (url := normalize_link(base, href, encoding)):
            titles = titles_by_url.setdefault(url, [])
            if (title := " ".join(text.split())) and title not in titles:
                titles.append(title)
    return titles_by_url


@lru_cache(MAX_CACHED_LINKS)
def normalize_link(base_url: str, href: str, encoding: str = "utf-8") -> str | None:
    """Return the absolute URL without fragment, default port and tracking parameters."""
    with suppress(ValueError):  # not a URL
        url = remove_tracking_parameters(safe_url_string(join_url(base_url, href), encoding))
        parts = urlsplit(url)
        if parts.scheme in DEFAULT_PORTS and parts.hostname:
            netloc = parts.netloc.removesuffix(f":{DEFAULT_PORTS[parts.scheme]}")
            return url.replace(parts.netloc, netloc, 1)
    return None


def _is_file_url(url: str) -> bool:
    # The last slash must begin a path segment: a top-level domain can look like an extension.
    location = url.partition("?")[0]
    return location.lower().endswith(FILE_SUFFIXES) and location.count("/") > 2
