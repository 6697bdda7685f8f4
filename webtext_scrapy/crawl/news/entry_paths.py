"""Find the entries of a listing's page by where the previous page had its entries.

The last page often has one or two entries, which are too few for the record detector.
"""

import re
from collections.abc import Iterator
from typing import Any

from scrapy.http import Response, TextResponse

from webtext_scrapy.crawl.news.links import normalize_link

# The classes of these elements differ between the pages of a listing.
ROOT_TAGS = ("html", "body")
NUMBER = re.compile(r"\d+")


def complete_entries(
    response: Response, detected_entries: list[dict[str, Any]], previous_paths: list[str]
) -> tuple[list[dict[str, Any]], list[str]]:
    """Return the page's entries, and the element paths at which every link is an entry.

    The links at `previous_paths` replace `detected_entries` if the two have no URL in common.
    """
    links = list(_list_links(response))
    detected_urls = {normalize_link(response.url, entry["url"]) for entry in detected_entries}
    titles: dict[str, str] = {}
    for path, url, title in links:
        if path in previous_paths:
            titles[url] = max(titles.get(url, ""), title, key=len)
    if titles and detected_urls.isdisjoint(titles):
        entries = [{"url": url, "title": titles[url], "published": None} for url in titles]
        return entries, previous_paths
    other_paths = {path for path, url, _ in links if url not in detected_urls}
    return detected_entries, sorted({path for path, _, _ in links} - other_paths)


def _list_links(response: Response) -> Iterator[tuple[str, str, str]]:
    """Yield each link's element path, URL and title."""
    if not isinstance(response, TextResponse) or response.selector.type != "html":
        return
    for anchor in response.selector.root.iterfind(".//a[@href]"):
        if url := normalize_link(response.base_url, anchor.get("href"), response.encoding):
            steps = (
                ".".join([element.tag, *element.get("class", "").split()[:1]])
                for element in (anchor, *anchor.iterancestors())
                if element.tag not in ROOT_TAGS
            )
            title = anchor.get("title") or "".join(anchor.itertext())
            yield NUMBER.sub("", " ".join(steps)), url, " ".join(title.split())
