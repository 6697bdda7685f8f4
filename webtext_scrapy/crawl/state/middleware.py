"""The spider middleware that makes a crawl incremental.

It stores each request before it is scheduled, and removes it once its page's items are written.
The requests that remain, after a failure or a crash, are repeated by the next run.
"""

import logging
import pickle
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from itemadapter import ItemAdapter, is_item
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware
from scrapy.exceptions import DropItem, NotConfigured
from scrapy.http import Response, TextResponse
from scrapy.utils.request import request_from_dict

from webtext_scrapy.core.status import Status
from webtext_scrapy.crawl.callback_context import CallbackContext, UnmatchedReason, get_context
from webtext_scrapy.crawl.compat import clear_duplicate_filter
from webtext_scrapy.crawl.constants import (
    ENTRY_META_KEY,
    ITEM_ORIGIN_META_KEY,
    KNOWN_PAGES_STAT,
    PAGE_JOINED_SIGNAL,
    PAGE_MISSING_SIGNAL,
    PAGING_STOPPED_STAT,
    REPEATED_REQUESTS_STAT,
    STATE_META_KEY,
)
from webtext_scrapy.crawl.responses import ResponseRecord, is_opted_out
from webtext_scrapy.crawl.service import Component
from webtext_scrapy.crawl.state.feeds import FeedWriter, has_failed_feed
from webtext_scrapy.crawl.state.paging import Listing
from webtext_scrapy.crawl.state.store import PageState, StateStore, compute_key
from webtext_scrapy.crawl.urls import get_page_url

logger = logging.getLogger("webtext_scrapy.state")

FAILED_STATUSES = {Status.BLOCKED, Status.ERROR_PAGE, Status.ERROR, Status.NEEDS_JS}
MISSING_HTTP_STATUSES = {404, 410}


class RedundantItem(DropItem):
    """The item's content is in another item, so its page counts as written."""


class Tag(NamedTuple):
    """A request's identity. Meta holds it as a plain tuple, because queues serialize meta."""

    key: bytes  # of the URL before any redirect
    root: bytes
    is_pager_link: bool = False
    # Whether to continue past a listing page that has nothing new: an earlier run may have
    # stopped before the end, and new entries may since have shifted the pages.
    is_exhaustive: bool = False


@dataclass(eq=False)
class Visit:
    """The progress of one response, from its callback to the export of its last item."""

    tag: Tag
    record: ResponseRecord
    open_count: int = 1  # the callback, and each item that is not yet written or dropped
    item_records: set[ResponseRecord] = field(default_factory=set)
    origin_url: str | None = None  # the page from which an item was carried here
    has_links: bool = False
    has_entries: bool = False
    is_written: bool = False
    must_repeat: bool = False


class StateMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.options.state_path:
            raise NotConfigured
        self._feeds = FeedWriter(crawler)
        self._store = StateStore(self.options.state_path)
        self._visits: WeakKeyDictionary[Response, Visit] = WeakKeyDictionary()
        self._aliases: dict[str, set[bytes]] = {}  # more keys to record with a URL's item
        self._roots: dict[bytes, bool] = {}  # whether each root's previous crawl had finished
        self._previous_states: dict[bytes, PageState] = {}  # of the keys that this run has met
        self._completed_keys: set[bytes] = set()
        self._repeated_keys: set[bytes] = set()
        self._incomplete_urls: set[str] = set()  # of the articles that lack a later page
        self._is_finished = False
        for handler, signal in (
            (self._reset_duplicate_filter, signals.spider_opened),
            (self._write_item, signals.item_scraped),
            (self._drop_item, signals.item_dropped),
            (self._record_joined_urls, PAGE_JOINED_SIGNAL),
            (self._record_incomplete_url, PAGE_MISSING_SIGNAL),
            (self._record_close_reason, signals.spider_closed),
            (self._close_store, signals.engine_stopped),
        ):
            crawler.signals.connect(handler, signal)

    def is_known(self, key: bytes) -> bool:
        """Return whether an earlier run wrote the article that `key` identifies."""
        return self._get_previous_state(key) >= PageState.WRITTEN

    def add_aliases(self, url: str, keys: Iterable[bytes]) -> None:
        """Record `keys` too, once the item of `url` is written."""
        self._aliases.setdefault(url, set()).update(keys)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            if not isinstance(output, Request) or is_opted_out(output):
                yield output
                continue
            key = _compute_request_key(output)
            callback_name = getattr(output.callback, "__name__", "parse")
            root = key + f"{self.crawler.spidercls.name}.{callback_name}".encode()
            if root not in self._roots:
                self._roots[root] = self._store.start_root(root)
                for request in self._load_pending_requests(root):
                    yield request
            # A start page that has links is always fetched, since it may link to new pages.
            if self._get_previous_state(key) is PageState.WRITTEN:
                self.crawler.stats.inc_value(KNOWN_PAGES_STAT)
            else:
                output.meta[STATE_META_KEY] = tuple(Tag(key, root))
                yield output

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        if not response or not response.request or is_opted_out(response.request):
            async for output in result:
                yield output
            return
        context = get_context(self.service, response)
        record = self.service.get_record(response)
        tag = Tag(
            *response.meta.get(STATE_META_KEY) or (_compute_request_key(response.request), b"")
        )
        visit = self._visits[response] = Visit(tag, record, must_repeat=context.is_http_error)
        if response.status in MISSING_HTTP_STATUSES:
            self._store.count_missing(tag.key)
        listing, pager_links = None, []
        async for output in result:
            if not isinstance(output, Request):
                if not is_item(output) or self._admit_item(output, context, visit):
                    yield output
                continue
            if not visit.has_links:
                visit.has_links, listing = True, await self._find_listing(visit)
            url = get_page_url(output)
            if listing and listing.is_pager_link(url):
                pager_links.append(output)
                continue
            if listing and self._is_onsite(output):
                previous_state = self._get_previous_state(_compute_request_key(output))
                listing.add_link(url, is_new=previous_state is PageState.UNKNOWN)
            if await self._admit_request(output, visit):
                yield output
        can_stop = self._roots.get(tag.root) and not tag.is_exhaustive
        for request in pager_links:
            # A request that cannot be stored could not be repeated if it failed.
            if (
                can_stop
                and listing
                and listing.has_only_old_links()
                and self._serialize_request(request)
            ):
                self.crawler.stats.inc_value(PAGING_STOPPED_STAT)
                break
            if await self._admit_request(request, visit, is_pager_link=True):
                yield request
        await self._advance_visit(response)

    def _reset_duplicate_filter(self) -> None:
        """A filter that outlives a finished run would drop every listing and every retry."""
        scheduler = self.crawler.engine.scheduler
        if scheduler is not None and not scheduler.has_pending_requests():
            clear_duplicate_filter(scheduler, self.crawler)

    def _get_previous_state(self, key: bytes) -> PageState:
        if key not in self._previous_states:
            self._previous_states[key] = self._store.get_state(key)
        return self._previous_states[key]

    def _set_state(self, keys: set[bytes], state: PageState) -> None:
        for key in keys:
            self._get_previous_state(key)
        self._store.set_state(keys, state)

    def _load_pending_requests(self, root: bytes) -> Iterable[Request]:
        for key, data in self._store.list_pending(root):
            try:
                request = request_from_dict(pickle.loads(data), spider=self.crawler.spider)
            except Exception as error:  # unpickling can raise any exception
                logger.warning("Cannot repeat a request of an earlier run: %r", error)
                self._store.remove_pending([key])
                self._roots[root] = False
                continue
            tag = Tag(*request.meta[STATE_META_KEY])
            request.meta[STATE_META_KEY] = tuple(tag._replace(is_exhaustive=tag.is_pager_link))
            self._repeated_keys.add(key)
            self.crawler.stats.inc_value(REPEATED_REQUESTS_STAT)
            yield request

    async def _find_listing(self, visit: Visit) -> Listing | None:
        """Return the page as a listing, if it has a pager that may be left. Set `has_entries`."""
        result = await self.service.classify_page(visit.record)
        if result.status is Status.OK and not result.may_be_listing:
            return None
        values = (await self.service.extract_listing(visit.record)).values
        visit.has_entries = bool(values["entries"])
        # The next page of a new article is a part of it, and must always be followed.
        if result.status is Status.OK and not self.is_known(visit.tag.key):
            article = await self.service.extract_once(visit.record, ("next_page",))
            if article.values["next_page"] or not visit.has_entries:
                return None
        return Listing.from_values(values) if values["next_listing_page"] else None

    def _is_onsite(self, request: Request) -> bool:
        offsite = self.crawler.get_downloader_middleware(OffsiteMiddleware)
        spider = self.crawler.spider
        is_exempt = request.dont_filter or request.meta.get("allow_offsite")
        return bool(is_exempt or not offsite or (spider and offsite.should_follow(request, spider)))

    def _serialize_request(self, request: Request) -> bytes | None:
        try:
            return pickle.dumps(request.to_dict(spider=self.crawler.spider))
        except AttributeError, TypeError, ValueError, pickle.PicklingError:
            return None

    async def _admit_request(
        self, request: Request, visit: Visit, *, is_pager_link: bool = False
    ) -> bool:
        """Tag and store `request`. Return False if it must not be scheduled."""
        if is_opted_out(request) or not self._is_onsite(request):
            return True
        key, parent = _compute_request_key(request), visit.tag
        tag = Tag(key, parent.root, is_pager_link, is_pager_link and parent.is_exhaustive)
        request.meta[STATE_META_KEY] = tuple(tag)
        if await self._is_carrying_article(request, visit):
            visit.must_repeat = True  # until the item is written
            self.add_aliases(visit.record.url, _list_keys(visit.record) | {parent.key})
            return True
        is_listing = is_pager_link or self._get_previous_state(key) is PageState.WRITTEN_LISTING
        if self.is_known(key) and not is_listing:
            if key not in self._completed_keys:
                self._completed_keys.add(key)
                self.crawler.stats.inc_value(KNOWN_PAGES_STAT)
            return False
        if key in self._repeated_keys and not request.dont_filter:
            return False
        if key not in self._completed_keys:
            self._set_state({key}, PageState.DISCOVERED)
            if data := self._serialize_request(request):
                self._store.add_pending(key, tag.root, data)
            else:
                visit.must_repeat = True
        return True

    async def _is_carrying_article(self, request: Request, visit: Visit) -> bool:
        return (
            request.meta.get(ITEM_ORIGIN_META_KEY) == visit.record.url
            and not visit.item_records
            and await self.service.get_status(visit.record) is Status.OK
        )

    def _admit_item(self, item: Any, context: CallbackContext, visit: Visit) -> bool:
        """Count `item` as open. Return False if an earlier run wrote it."""
        match = context.match_item(ItemAdapter(item))
        if match is UnmatchedReason.CARRIED:
            visit.origin_url = context.origin_url
            is_known = self.is_known(compute_key(context.origin_url or ""))
        elif isinstance(match, ResponseRecord):
            visit.item_records.add(match)
            is_known = any(map(self.is_known, _list_keys(match)))
        else:
            is_known = False
        if is_known:
            visit.is_written = True
            self.crawler.stats.inc_value(KNOWN_PAGES_STAT)
        else:
            visit.open_count += 1
        return not is_known

    async def _write_item(self, item: Any, response: Response | None, spider: Spider) -> None:
        await self._feeds.write_item(item, spider)
        await self._advance_visit(response, is_written=True)

    async def _drop_item(self, response: Response | None, exception: DropItem) -> None:
        await self._advance_visit(response, is_written=isinstance(exception, RedundantItem))

    async def _advance_visit(self, response: object, *, is_written: bool = False) -> None:
        """Close the callback or one item. After an exception in either, the visit stays open."""
        if not isinstance(response, Response) or not (visit := self._visits.get(response)):
            return
        visit.is_written |= is_written
        visit.open_count -= 1
        if not visit.open_count:
            await self._complete_visit(visit, response)

    async def _complete_visit(self, visit: Visit, response: Response) -> None:
        status = await self.service.get_status(visit.record)
        written_urls = {visit.origin_url} if visit.origin_url and visit.is_written else set()
        written_keys = set(map(compute_key, written_urls))
        own_keys = _list_keys(visit.record) | {visit.tag.key}
        is_file = status is Status.NOT_HTML and not isinstance(response, TextResponse)
        is_final = is_file or ENTRY_META_KEY in response.meta
        for record in visit.item_records if visit.is_written else ():
            is_final_record = is_final and record is visit.record
            if is_final_record or await self.service.get_status(record) is Status.OK:
                written_urls.add(record.url)
                written_keys |= own_keys if record is visit.record else _list_keys(record)
        for url in written_urls:
            written_keys |= self._aliases.pop(url, set())
        if visit.record.url in self._incomplete_urls and visit.tag.key not in self._repeated_keys:
            # Only once, since each attempt can write another incomplete item.
            written_keys -= own_keys
            visit.must_repeat = True
        is_failed = status in FAILED_STATUSES or (status is Status.EMPTY and not visit.has_links)
        if visit.tag.is_pager_link and not (visit.has_links or visit.item_records or is_failed):
            # This is the listing's end, or a failure that its status does not reveal.
            self._store.count_missing(visit.tag.key)
            is_failed = True
        completed_keys = written_keys - own_keys if visit.must_repeat else written_keys
        if not is_failed and not visit.must_repeat:
            completed_keys = completed_keys | own_keys
        state = PageState.WRITTEN_WITH_LINKS if visit.has_links else PageState.WRITTEN
        is_stored = self._feeds.sync_files()
        self._set_state(written_keys, state)
        if visit.has_entries:
            self._set_state(written_keys & own_keys, PageState.WRITTEN_LISTING)
        self._store.remove_pending(completed_keys)
        self._completed_keys |= completed_keys
        if is_stored:
            self._store.commit_changes()

    def _record_joined_urls(self, url: str, later_urls: set[str]) -> None:
        self.add_aliases(url, map(compute_key, later_urls))

    def _record_incomplete_url(self, url: str) -> None:
        self._incomplete_urls.add(url)

    def _record_close_reason(self, reason: str) -> None:
        self._is_finished = reason == "finished"

    def _close_store(self) -> None:
        if not has_failed_feed(self.crawler.stats.get_stats()):
            if self._is_finished:
                self._store.finish_roots(self._roots)
            self._store.commit_changes()
        self._store.close()


def _compute_request_key(request: Request) -> bytes:
    url = get_page_url(request)
    return (
        compute_key(url, request.method, request.body) if url == request.url else compute_key(url)
    )


def _list_keys(record: ResponseRecord) -> set[bytes]:
    """Return the keys of the page's URL and of those that redirected to it."""
    request = record.request()
    if request and request.method != "GET" and "splash" not in request.meta:
        return {_compute_request_key(request)}
    return set(map(compute_key, record.urls))
