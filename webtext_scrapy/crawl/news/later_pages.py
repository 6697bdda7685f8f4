"""Keep the later pages of an article from being crawled as articles of their own."""

import pickle
import re
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware
from scrapy.utils.request import request_from_dict
from w3lib.url import canonicalize_url

from webtext_scrapy.crawl.constants import PAGE_JOINED_SIGNAL, TITLE_META_KEY

# story_2.html, ?page=2, a-long-story/2/ but not news/2/. A false positive only delays a page.
PAGE_NUMBER = re.compile(
    r"(?:[-_]|[-_\d][^/]*/|page/?|\b(?:p|pn|page\w*)=)(\d\d?)(?:\.\w+|/|&.*)?$", re.IGNORECASE
)
# Keys of the spider's state, which JOBDIR stores.
DEFERRED_STATE_KEY = "held"
JOINED_STATE_KEY = "joined"
# A hash of pickled (sort key, request) pairs by URL.
DEFERRED_REDIS_KEY = "{spider}:deferred"
# Absent from a queue that version 0.1 paused, which did not store its deferred requests.
VERSION_REDIS_KEY = "{spider}:version"
LINKS_ONLY_META_KEY = "_webtext_links_only"

type SortKey = tuple[int, int]


class LaterPageMiddleware(BaseSpiderMiddleware):
    """Defers the links that may be later pages until their first pages have been joined."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._redis: Any = None
        self._has_lost_requests = False
        self._redis_key = DEFERRED_REDIS_KEY.format(spider=crawler.spidercls.name)
        crawler.signals.connect(self._load_from_redis, signals.spider_opened)
        crawler.signals.connect(self._record_joined_urls, PAGE_JOINED_SIGNAL)
        crawler.signals.connect(self._schedule_deferred_requests, signals.spider_idle)

    def get_processed_request(self, request: Request, response: Response | None) -> Request | None:
        is_start = request.meta.get("is_start_request")
        if is_start and self._has_lost_requests:
            # Read the links of the start page again. The duplicate filter drops the crawled ones.
            return request.replace(
                dont_filter=True, meta=request.meta | {LINKS_ONLY_META_KEY: True}
            )
        if is_start or request.callback:  # a listing's entries are first pages
            return request
        target = urlsplit(request.url)._replace(scheme="", netloc="").geturl()
        number = PAGE_NUMBER.search(target)
        if not (number or any(text.isdecimal() for text in request.meta.get(TITLE_META_KEY) or ())):
            return request
        # A page's URL is no shorter than that of the page before it.
        sort_key = len(target), int(number[1]) if number else 0
        fields = request.to_dict(spider=self.crawler.spider)
        if self._defer_request(sort_key, fields) and self._redis:
            self._redis.hset(self._redis_key, request.url, pickle.dumps((sort_key, fields)))
        return None

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        return None if response and LINKS_ONLY_META_KEY in response.meta else item

    def is_joined(self, url: str) -> bool:
        return canonicalize_url(url) in self._state.get(JOINED_STATE_KEY, ())

    @property
    def _state(self) -> dict[str, Any]:
        state: dict[str, Any] = vars(self.crawler.spider)["state"]
        return state

    def _defer_request(self, sort_key: SortKey, fields: dict[str, Any]) -> bool:
        """Return whether the request's URL was not yet deferred."""
        group = self._state.setdefault(DEFERRED_STATE_KEY, {}).setdefault(sort_key, {})
        return group.setdefault(fields["url"], fields) is fields

    def _load_from_redis(self, spider: Spider) -> None:
        """A persistent scrapy-redis queue outlives the process, so deferred requests must too."""
        scheduler: Any = self.crawler.engine.scheduler
        if not getattr(scheduler, "persist", False):
            return
        self._redis = scheduler.server
        is_unversioned = self._redis.setnx(VERSION_REDIS_KEY.format(spider=spider.name), 1)
        self._has_lost_requests = is_unversioned and scheduler.has_pending_requests()
        if scheduler.flush_on_start:
            self._redis.delete(self._redis_key)
        for value in self._redis.hvals(self._redis_key):
            self._defer_request(*pickle.loads(value))

    def _record_joined_urls(self, later_urls: set[str]) -> None:
        self._state.setdefault(JOINED_STATE_KEY, set()).update(map(canonicalize_url, later_urls))
        # The duplicate filter informs the other crawlers that share the queue.
        if duplicate_filter := getattr(self.crawler.engine.scheduler, "df", None):
            for url in later_urls:
                duplicate_filter.request_seen(Request(url))

    def _schedule_deferred_requests(self, spider: Spider) -> None:
        if deferred := self._state.get(DEFERRED_STATE_KEY):
            group = deferred.pop(min(deferred))
            for fields in group.values():
                self.crawler.engine.crawl(request_from_dict(fields, spider=spider))
            if self._redis:
                self._redis.hdel(self._redis_key, *group)
            raise DontCloseSpider
