"""Fetch the later pages of an article, and join them to the first."""

import logging
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple
from urllib.parse import urljoin
from weakref import WeakKeyDictionary

import lxml.html
from scrapy.crawler import Crawler
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import DeferredLock
from w3lib.url import canonicalize_url, safe_url_string

from webtext_scrapy.core.fields import FIELD_SPECS, FieldSpec
from webtext_scrapy.core.records.posts import Post, render_thread_markdown
from webtext_scrapy.core.status import Status
from webtext_scrapy.crawl.constants import (
    JOIN_FAILED_STAT,
    JOIN_FAILED_STATUS_STAT,
    JOIN_REJECTED_STAT,
    JOINED_PAGES_STAT,
    PAGE_JOINED_SIGNAL,
    PAGE_MISSING_SIGNAL,
)
from webtext_scrapy.crawl.continuation import is_same_date, is_same_location, is_same_title
from webtext_scrapy.crawl.jobs import JobResult
from webtext_scrapy.crawl.page_requests import build_page_request
from webtext_scrapy.crawl.responses import ResponseRecord, get_strings
from webtext_scrapy.crawl.service import Component
from webtext_scrapy.crawl.urls import get_site

logger = logging.getLogger("webtext_scrapy.joining")

# Joining reads these from every page, whichever attributes the item needs.
REQUIRED_ATTRIBUTES = ("title", "text", "articles", "posts", "next_page")
# These tell a later page from a separate page.
IDENTITY_ATTRIBUTES = ("title", "published")
_KEEP_FIRST = FieldSpec(None).merge_pages
MERGE_FUNCTIONS = {n: s.merge_pages for n, s in FIELD_SPECS.items() if s.merge_pages != _KEEP_FIRST}
# Enough for a change of scheme, of host and of a trailing slash.
MAX_REDIRECTS = 3

type Values = dict[str, Any]


class JoinError(Exception):
    """A later page cannot be joined."""


class InvalidLinkError(JoinError):
    """The link to a later page is at fault, so another attempt would fail too."""


class SeparatePageError(Exception):
    """The linked page is not a later page of the article."""


class LaterPages(NamedTuple):
    values: list[Values]
    next_url: str | None  # the first page that is missing


class PageJoiner(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._locks: WeakKeyDictionary[ResponseRecord, DeferredLock] = WeakKeyDictionary()
        self._later_pages: WeakKeyDictionary[ResponseRecord, LaterPages] = WeakKeyDictionary()

    async def extract_joined(
        self, record: ResponseRecord, titles: tuple[str, ...], attributes: tuple[str, ...]
    ) -> JobResult:
        """Extract `record` and merge its later pages, up to the limit or the first failure."""
        if self.options.max_joined_pages == 1 or MERGE_FUNCTIONS.keys().isdisjoint(attributes):
            return await self.service.extract_attributes(record, titles, attributes)
        attributes = tuple({*attributes, *REQUIRED_ATTRIBUTES})
        result = await self.service.extract_attributes(record, titles, attributes)
        values = result.values
        # With several articles on a page, it is unknown which one continues.
        if result.status is not Status.OK or not values["next_page"] or values["articles"][1:]:
            return result
        # The other items of this response wait here, and then use the cached pages.
        lock = self._locks.setdefault(record, DeferredLock())
        await maybe_deferred_to_future(lock.acquire())
        try:
            if record not in self._later_pages:
                self._later_pages[record] = await self._extract_later_pages(record, values)
        finally:
            lock.release()
        later_pages, next_url = self._later_pages[record]
        for later_values in later_pages:
            values = _merge_values(values, later_values)
        return replace(result, values=values | {"next_page": next_url})

    async def _extract_later_pages(self, first: ResponseRecord, values: Values) -> LaterPages:
        titles = get_strings(values["title"])
        attributes = (*(MERGE_FUNCTIONS.keys() & self.options.fields), *REQUIRED_ATTRIBUTES)
        seen_urls = set(map(canonicalize_url, first.urls))
        pages, record = [values], first
        while (url := pages[-1]["next_page"]) and len(pages) < self.options.max_joined_pages:
            try:
                record = await self._fetch_page(url, first, record, seen_urls, len(pages) + 1)
                result = await self.service.extract_attributes(record, titles, attributes)
                if result.status is not Status.OK:
                    self.crawler.stats.inc_value(JOIN_FAILED_STATUS_STAT.format(result.status))
                    self.service.count_blocking(record.url, result.status)
                    raise JoinError(f"its status is {result.status}")
                if any(result.values["text"] == page["text"] for page in pages):
                    raise InvalidLinkError("it repeats an earlier page")
                await self._check_continuation(first, values, record)
            except SeparatePageError as error:
                self.crawler.stats.inc_value(JOIN_REJECTED_STAT)
                logger.info("%s does not continue %s: %s", url, first.url, error)
                return LaterPages(pages[1:], None)
            except Exception as error:  # no download error may lose the item
                self.crawler.stats.inc_value(JOIN_FAILED_STAT)
                message = "Kept %d page(s) of %s, without %s: %s"
                logger.warning(message, len(pages), first.url, url, error)
                if not isinstance(error, InvalidLinkError):
                    self.crawler.signals.send_catch_log(PAGE_MISSING_SIGNAL, url=first.url)
                break
            self.crawler.stats.inc_value(JOINED_PAGES_STAT)
            self.crawler.signals.send_catch_log(
                PAGE_JOINED_SIGNAL, url=first.url, later_urls={url, record.url}
            )
            pages.append(result.values)
        return LaterPages(pages[1:], url)

    async def _check_continuation(
        self, first: ResponseRecord, values: Values, later: ResponseRecord
    ) -> None:
        """Raise `SeparatePageError` if `later` has another title or date than `first`."""
        # With no supplied title: a separate page can show the first title too, as its section.
        actual = (await self.service.extract_attributes(later, (), IDENTITY_ATTRIBUTES)).values
        expected = (await self.service.extract_once(first, IDENTITY_ATTRIBUTES)).values
        if actual["title"] and not any(
            is_same_title(first_title, actual["title"])
            for first_title in get_strings(values["title"], expected["title"])
        ):
            raise SeparatePageError(f"its title is {actual['title']!r}")
        dates = expected["published"], actual["published"]
        # The date of a thread's page is that of its first post.
        if all(dates) and not values["posts"] and not is_same_date(*dates):
            raise SeparatePageError(f"its date is {actual['published']}")

    async def _fetch_page(
        self,
        url: str,
        first: ResponseRecord,
        previous: ResponseRecord,
        seen_urls: set[str],
        page_number: int,
    ) -> ResponseRecord:
        # Redirects are followed here, so that each target is checked before it is requested.
        for _ in range(1 + MAX_REDIRECTS):
            if get_site(url) != get_site(first.url):
                raise InvalidLinkError("it is on another site")
            if (canonical_url := canonicalize_url(url)) in seen_urls:
                raise InvalidLinkError("it links back to an earlier page")
            seen_urls.add(canonical_url)
            request = build_page_request(self.crawler, url, first, previous, page_number)
            response = await self.crawler.engine.download_async(request)
            if response.status == 200:
                target_url = response.url  # a renderer follows redirects itself
            elif location := response.headers.get("Location"):
                target_url = urljoin(url, safe_url_string(location))
            else:
                raise JoinError(f"{response.url} returned HTTP {response.status}")
            if get_site(target_url) != get_site(url) or not is_same_location(
                request.url, target_url
            ):
                raise SeparatePageError(f"it redirects to {target_url}")
            if response.status == 200:
                return self.service.get_record(response, request)
            url = target_url
        raise InvalidLinkError(f"it redirects more than {MAX_REDIRECTS} times")


def _merge_values(values: Values, later: Values) -> Values:
    """Return `values` extended by the next page, without the posts that every page repeats."""
    posts = MERGE_FUNCTIONS["posts"](values["posts"], later["posts"])
    if repeated_posts := [
        post for post in later["posts"] if post not in posts[len(values["posts"]) :]
    ]:
        text = later["text"]
        for post in repeated_posts:
            text = text.removeprefix(post["text"]).lstrip("\n")
        repeated_text = later["text"].removesuffix(text)
        later = later | {"text": text, "articles": [{"text": text}]}
        if "html" in values:
            later["html"] = _remove_repeated_html(values["html"], later["html"], repeated_text)
    merged = values | {
        n: MERGE_FUNCTIONS[n](values[n], later[n]) for n in MERGE_FUNCTIONS.keys() & values
    }
    if later["posts"] and values.get("markdown") == _render_posts(values):
        merged["markdown"] = _render_posts(merged)
    return merged


def _remove_repeated_html(first_html: str, later_html: str, repeated_text: str) -> str:
    """Return `later_html` without the leading elements that `first_html` has too.

    It stops after `repeated_text`, since a new post may begin like an earlier one.
    """
    remaining_length = len("".join(repeated_text.split()))
    first_elements, later_elements = (
        lxml.html.fragment_fromstring(html, create_parent=True) for html in (first_html, later_html)
    )
    serialize = partial(lxml.html.tostring, encoding="unicode", with_tail=False)
    for first, later in zip_longest(first_elements, later_elements):
        if later is None:
            break
        length = len("".join(later.text_content().split()))
        if first is None or serialize(first) != serialize(later) or length > remaining_length:
            # Each top-level element starts a line.
            return later_html.split("\n", (later.sourceline or 1) - 1)[-1]
        remaining_length -= length
    return ""


def _render_posts(values: Values) -> str:
    return render_thread_markdown(Post(**post) for post in values["posts"])
