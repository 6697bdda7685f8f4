"""Match an item to the response that it describes. Scrapy passes a pipeline only the item."""

import logging
import weakref
from contextlib import suppress
from contextvars import ContextVar
from enum import Enum
from itertools import product, starmap

from itemadapter import ItemAdapter
from scrapy import Request
from scrapy.exceptions import NotSupported
from scrapy.http import Response

from webtext_scrapy.core.status import Status
from webtext_scrapy.crawl.carried_items import (
    CarriedItem,
    build_snapshot,
    find_carried_items,
    get_item_urls,
)
from webtext_scrapy.crawl.compat import is_parse_command
from webtext_scrapy.crawl.constants import ITEM_ORIGIN_META_KEY
from webtext_scrapy.crawl.responses import ResponseRecord, get_strings, is_opted_out
from webtext_scrapy.crawl.service import ExtractionService
from webtext_scrapy.crawl.urls import refers_to_page

# Bounds the memory of a callback that awaits requests in an endless loop.
MAX_AWAITED_RECORDS = 256
# The URLs that a page declares for itself.
DECLARED_URLS_XPATH = (
    "//link[@rel='canonical' or @rel='shortlink']/@href | //meta[@property='og:url']/@content"
)


class UnmatchedReason(Enum):
    """Why no response matches an item: the stat name, the log level and the message."""

    NO_RESPONSE = (
        "webtext/no_page/no_response",
        logging.INFO,
        "it comes from start() or a failed download",
    )
    HTTP_ERROR = (
        "webtext/no_page/http_error",
        logging.INFO,
        "it comes from the errback of an HTTP error",
    )
    AMBIGUOUS = "webtext/no_page/ambiguous", logging.WARNING, (
        "its callback awaited other pages. Give the item a url field that names its page, "
        "or give the other requests meta={'webtext': False}"
    )  # fmt: skip
    CARRIED = "webtext/no_page/carried", logging.WARNING, (
        "it was carried here from the page that it describes. "
        "Fill its fields there, with webtext_scrapy.extract(response.text)"
    )  # fmt: skip
    OTHER_PAGE = "webtext/no_page/other_page", logging.WARNING, (
        "its url or link field names another page than the callback's response. "
        "Request that page, and yield the item from its callback"
    )  # fmt: skip


class CallbackContext:
    """One call of a callback, an errback or start(), with the responses that it received."""

    def __init__(
        self, service: ExtractionService, response: Response | None, *, is_http_error: bool = False
    ) -> None:
        self._service = service
        self._title_field = service.options.title_field
        # Weak, because copies of the context outlive the callback.
        self._response = weakref.ref(response) if response else None
        self.is_http_error = is_http_error
        self.is_parse_command = bool(response and is_parse_command(response))
        self._awaited: tuple[ResponseRecord, ...] = ()  # most recent first
        self._has_awaited_html = False
        # Set in the copy of the context that an item's pipelines share.
        self.item_status: Status | None = None
        # The page that the items carried here describe, unless it is the response.
        self.origin_url: str | None = None
        self._received_items: list[CarriedItem] = []
        if response and response.request and (url := response.meta.get(ITEM_ORIGIN_META_KEY)):
            self.origin_url = None if refers_to_page(url, response.url) else url
            self._received_items = find_carried_items(response.request, self._title_field)

    @property
    def response(self) -> Response | None:
        return self._response() if self._response else None

    def add_awaited_record(self, record: ResponseRecord) -> None:
        self._awaited = (record, *self._awaited)[:MAX_AWAITED_RECORDS]
        self._has_awaited_html |= record.source.rejection_status is not Status.NOT_HTML

    def match_item(self, item: ItemAdapter) -> ResponseRecord | UnmatchedReason | None:
        """Return the record that `item` describes, or why none does; None if it opted out."""
        response = self.response
        if response and response.request and is_opted_out(response.request):
            return _find_named_record(item, self._awaited)
        if self.is_http_error:
            return _find_named_record(item, self._awaited) or UnmatchedReason.HTTP_ERROR
        if not response or not response.request:
            return _find_named_record(item, self._awaited) or UnmatchedReason.NO_RESPONSE
        record = self._service.get_record(response)
        if self._awaited and (named := _find_named_record(item, (*self._awaited, record))):
            return named
        if self._has_awaited_html:
            return UnmatchedReason.AMBIGUOUS
        urls = get_item_urls(item)
        if urls and _has_any_url(record, urls):
            return record
        if self.origin_url and self._describes_origin(build_snapshot(item.item, self._title_field)):
            return UnmatchedReason.CARRIED
        if urls and not _declares_any_url(response, urls):
            return UnmatchedReason.OTHER_PAGE
        return record

    async def mark_item_origin(self, request: Request, response: Response) -> None:
        """If `request` carries an item, or its URL, store the URL of the item's page in meta."""
        strings = get_strings(*request.cb_kwargs.values(), *request.meta.values())
        origin_url = next((url for url in (response.url, self.origin_url) if url in strings), None)
        for carried in find_carried_items(request, self._title_field):
            if self._describes_origin(carried):
                origin_url = self.origin_url
            elif await self._describes_response(carried, response):
                origin_url = response.url
        if origin_url:
            request.meta[ITEM_ORIGIN_META_KEY] = origin_url

    def _describes_origin(self, carried: CarriedItem) -> bool:
        if not self.origin_url:
            return False
        if carried.urls:
            return any(refers_to_page(url, self.origin_url) for url in carried.urls)
        return any(received.is_source_of(carried) for received in self._received_items)

    async def _describes_response(self, carried: CarriedItem, response: Response) -> bool:
        """Tell an item started on its article from one started on an index of articles."""
        record = self._service.get_record(response)
        if carried.urls:
            return _has_any_url(record, carried.urls)
        result = await self._service.extract_once(record, ("title", "articles"))
        if result.status is not Status.OK or len(result.values["articles"]) > 1:
            return False
        headline = result.values["title"]
        titles = [" ".join(title.split()) for title in carried.titles]
        return not titles or any(headline and headline in title for title in titles)


current_context: ContextVar[CallbackContext | None] = ContextVar("webtext_context", default=None)
# Unlike `current_context`, this is reliable while a callback's output is processed, on any reactor.
_response_contexts: weakref.WeakKeyDictionary[Response, CallbackContext]
_response_contexts = weakref.WeakKeyDictionary()


def get_context(
    service: ExtractionService, response: Response, *, is_http_error: bool = False
) -> CallbackContext:
    """Return the context of the callback of `response`. The first call creates it."""
    if response not in _response_contexts:
        _response_contexts[response] = CallbackContext(
            service, response, is_http_error=is_http_error
        )
    return _response_contexts[response]


def _find_named_record(
    item: ItemAdapter, records: tuple[ResponseRecord, ...]
) -> ResponseRecord | None:
    """Return the record in the item's url field or, without one, the only record in any field."""
    urls = get_strings(item.get("url")) or tuple(
        text for text in get_strings(*item.values()) if text.startswith("http")
    )
    # An exact match comes first: /story also refers to /story?page=2.
    matches = [record for record in records if not set(urls).isdisjoint(record.urls)]
    matches = matches or [record for record in records if _has_any_url(record, urls)]
    return matches[0] if len({record.url for record in matches}) == 1 else None


def _has_any_url(record: ResponseRecord, urls: tuple[str, ...]) -> bool:
    return record.url in urls or any(starmap(refers_to_page, product(urls, record.urls)))


def _declares_any_url(response: Response, urls: tuple[str, ...]) -> bool:
    with suppress(NotSupported, ValueError):  # a binary or JSON response, or an invalid URL
        declared_urls = map(response.urljoin, response.xpath(DECLARED_URLS_XPATH).getall())
        return any(starmap(refers_to_page, product(urls, declared_urls)))
    return False
