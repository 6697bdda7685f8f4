"""Read the links of RSS and Atom feeds and of sitemaps."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from html.entities import html5
from io import BytesIO
from time import strftime
from typing import NamedTuple

import feedparser
from lxml import etree
from scrapy.http import Response
from w3lib.encoding import html_to_unicode
from w3lib.html import remove_tags, replace_entities

from webtext_scrapy.crawl.news.links import Links, group_links, normalize_link
from webtext_scrapy.crawl.responses import get_content_type

FEED_ROOTS = ("rss", "RDF", "feed")
# The root element of each kind of sitemap, and the element of its entries.
SITEMAP_ENTRY_TAGS = {"urlset": "url", "sitemapindex": "sitemap"}
# The sitemap protocol's own limit, uncompressed.
MAX_SITEMAP_BYTES = 50 * 1024 * 1024
# The root element follows at most a declaration, comments, a style sheet and warnings.
PROLOG_BYTES = 8192
GZIP_MAGIC = b"\x1f\x8b"
START_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(?:\w+:)?(\w+)", re.DOTALL)
# The markup of the warnings that PHP prints before a document.
ERROR_MESSAGE_TAGS = {"a", "b", "br", "font", "i", "pre", "span", "table", "td", "th", "tr"}
# A CDATA section, or an ampersand that does not start a reference which XML defines.
UNDEFINED_REFERENCE = re.compile(
    r"(<!\[CDATA\[.*?(?:]]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(\w+;)?", re.DOTALL
)


class Feed(NamedTuple):
    links: Links
    dates: dict[str, str]  # of publication, in ISO 8601, by URL


def read_feed(response: Response) -> Feed | None:
    """Return the entries of a feed or a sitemap under any Content-Type; None for anything else."""
    body = response.body
    if body.startswith(GZIP_MAGIC):
        try:
            body = gzip.GzipFile(fileobj=BytesIO(body)).read(MAX_SITEMAP_BYTES)
        except EOFError, OSError, zlib.error:
            return None
    # Removing NUL bytes makes the markup of UTF-16 readable.
    prolog = body[:PROLOG_BYTES].replace(b"\0", b"").decode("latin-1")
    tags = filter(None, START_TAG.findall(prolog))
    root_tag = next((tag for tag in tags if tag not in ERROR_MESSAGE_TAGS), None)
    if root_tag not in (*FEED_ROOTS, *SITEMAP_ENTRY_TAGS):
        return None
    _, text = html_to_unicode(get_content_type(response), body)
    offset = next((tag.start() for tag in START_TAG.finditer(text) if tag[1] == root_tag), 0)
    xml = UNDEFINED_REFERENCE.sub(_replace_reference, text[offset:]).encode()
    if root_tag in FEED_ROOTS:
        return _parse_feed(xml, response.url)
    return Feed(group_links(response.url, _read_sitemap(xml, SITEMAP_ENTRY_TAGS[root_tag])), {})


def _replace_reference(match: re.Match[str]) -> str:
    """One undefined reference would make a parser drop, or misread, every later `&amp;`."""
    section, name = match.groups(default="")
    if name in html5 and name:
        return "".join(f"&#{ord(character)};" for character in html5[name])
    return section or f"&amp;{name}"


def _parse_feed(xml: bytes, url: str) -> Feed:
    headers = {"content-location": url, "content-type": "application/xml; charset=utf-8"}
    # A stream, because feedparser opens bytes as a file name.
    feed = feedparser.parse(
        BytesIO(xml), response_headers=headers, resolve_relative_uris=False, sanitize_html=False
    )
    titled_links, dates = [], {}
    for entry in feed.entries:
        links = (link.get("href") for link in entry.get("links", ()) if link.rel == "alternate")
        if href := next(filter(None, links), None) or entry.get("link"):
            title = entry.get("title", "")
            is_html = title and "html" in entry.title_detail.type
            titled_links.append((href, replace_entities(remove_tags(title)) if is_html else title))
            if (date := entry.get("published_parsed")) and (entry_url := normalize_link(url, href)):
                dates[entry_url] = strftime("%Y-%m-%dT%H:%M:%S+00:00", date)
    return Feed(group_links(url, titled_links), dates)


def _read_sitemap(xml: bytes, entry_tag: str) -> Iterator[tuple[str, str]]:
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(xml, parser)
        for entry in () if root is None else root.iter(f"{{*}}{entry_tag}"):
            if location := entry.findtext("{*}loc"):
                yield location, entry.findtext("{*}news/{*}title") or ""
