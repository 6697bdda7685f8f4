"""The extraction service that the components of one crawler share."""

import logging
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from typing import Self
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from webtext_scrapy.core.status import Status
from webtext_scrapy.crawl.constants import RESPONSE_COUNT_STAT, STALE_RULE_STAT, STATUS_STAT
from webtext_scrapy.crawl.executors import create_executor
from webtext_scrapy.crawl.jobs import Job, JobResult
from webtext_scrapy.crawl.responses import ResponseRecord, create_record, response_records
from webtext_scrapy.crawl.settings import Options

logger = logging.getLogger("webtext_scrapy.pipelines")

# The log level and message of each status but ok. A warning means that existing text was lost.
STATUS_MESSAGES = {
    Status.LISTING: (logging.INFO, "it is an index of other pages"),
    Status.BLOCKED: (logging.INFO, "the site denies access to it"),
    Status.ERROR_PAGE: (logging.INFO, "it is an error page"),
    Status.EMPTY: (logging.INFO, "the page is empty"),
    Status.NOT_HTML: (logging.INFO, "the response is not HTML"),
    Status.NEEDS_JS: (logging.WARNING, "it needs JavaScript; render it with Splash or Playwright"),
    Status.TOO_LARGE: (logging.WARNING, "it is larger than WEBTEXT_MAX_SIZE"),
    Status.ERROR: (logging.WARNING, "extraction failed"),
}
BLOCKED_COUNT_THRESHOLD = 3
BLOCKED_MESSAGE = (
    "%s keeps blocking this crawl (logged once): %d pages in a row were blocked, the last %s. "
    "Raise DOWNLOAD_DELAY, or ask the site for access."
)


class ExtractionService:
    """Owns a crawler's options and executor, and reports results to its stats and log."""

    def __init__(self, crawler: Crawler) -> None:
        self.options = options = Options.from_settings(crawler.settings)
        self.executor = create_executor(options.worker_count, options.rules, crawler.stats)
        self._stats = crawler.stats
        self._blocked_counts: Counter[str | None] = Counter()  # since each host's last article
        self._reported_results: WeakKeyDictionary[ResponseRecord, JobResult] = WeakKeyDictionary()
        self._results: WeakKeyDictionary[ResponseRecord, dict[Hashable, JobResult]]
        self._results = WeakKeyDictionary()

    def get_record(self, response: Response, request: Request | None = None) -> ResponseRecord:
        """Return the record of `response`. Pass `request` if `response.request` is not set yet."""
        if response not in response_records:
            request = request or response.request or Request(response.url)
            response_records[response] = create_record(response, request, self.options.max_size)
        return response_records[response]

    async def get_status(self, record: ResponseRecord) -> Status:
        return (await self.classify_page(record)).status

    async def classify_page(self, record: ResponseRecord) -> JobResult:
        """Return the result of the record's first item, without values. Extract it if needed."""
        result = self._reported_results.get(record)
        return result or await self.extract_once(record, (), record.titles)

    async def extract_listing(self, record: ResponseRecord) -> JobResult:
        """Extract `entries` and `next_listing_page` of a page that is known to be a listing."""
        attributes = ("entries", "next_listing_page")
        return await self.extract_attributes(record, record.titles, attributes, is_listing=True)

    async def extract_once(
        self, record: ResponseRecord, attributes: tuple[str, ...], titles: tuple[str, ...] = ()
    ) -> JobResult:
        """Extract `attributes`, and cache the result for the lifetime of `record`."""
        results = self._results.setdefault(record, {})
        if (key := (attributes, titles)) not in results:
            results[key] = await self.extract_attributes(record, titles, attributes)
        return results[key]

    async def extract_attributes(
        self,
        record: ResponseRecord,
        titles: tuple[str, ...],
        attributes: tuple[str, ...],
        *,
        is_listing: bool = False,
    ) -> JobResult:
        if record.source.rejection_status:
            return JobResult.from_status(record.source.rejection_status, attributes)
        job = Job(
            record.id,
            record.source,
            record.size_bytes,
            record.url,
            titles,
            attributes,
            record.fetched_at,
            is_listing,
        )
        try:
            return await self.executor.run_job(job)
        except Exception as error:  # a failed extraction must not lose the item
            return JobResult.from_status(Status.ERROR, attributes, repr(error))

    def report_result(self, record: ResponseRecord, result: JobResult) -> None:
        """Count the item's status; on the first item of `record`, also count and log the page."""
        self._stats.inc_value(STATUS_STAT.format(result.status))
        if record in self._reported_results:
            return
        self._reported_results[record] = replace(result, values={})
        self.count_blocking(record.url, result.status)
        self._stats.inc_value(RESPONSE_COUNT_STAT)
        if result.status is not Status.OK:
            level, reason = STATUS_MESSAGES[result.status]
            reason += f": {result.error}" if result.error else ""
            logger.log(level, "No article in %s (%s): %s", record.url, result.status, reason)
        for part in result.stale_selectors:
            self._stats.inc_value(STALE_RULE_STAT.format(part))
            logger.info("The %s selector of WEBTEXT_RULES matches nothing in %s", part, record.url)

    def count_blocking(self, url: str, status: Status) -> None:
        """Warn once for each host that blocks several requests with no article between them."""
        hostname = urlsplit(url).hostname
        if self._blocked_counts[hostname] >= BLOCKED_COUNT_THRESHOLD:
            return
        if status is Status.OK:
            del self._blocked_counts[hostname]
        elif status is Status.BLOCKED:
            self._blocked_counts[hostname] += 1
            if self._blocked_counts[hostname] == BLOCKED_COUNT_THRESHOLD:
                logger.warning(BLOCKED_MESSAGE, hostname, BLOCKED_COUNT_THRESHOLD, url)

    def report_unmatched_item(self, stat_name: str, level: int, message: str) -> None:
        if not self._stats.get_value(stat_name):
            logger.log(level, "An item gets no text (logged once): %s.", message)
        self._stats.inc_value(stat_name)


def get_service(crawler: Crawler) -> ExtractionService:
    if "webtext_service" not in vars(crawler):
        vars(crawler)["webtext_service"] = ExtractionService(crawler)
    service: ExtractionService = vars(crawler)["webtext_service"]
    return service


class Component:
    """A Scrapy component that uses the service. WEBTEXT_ENABLED = False disables it."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.service = get_service(crawler)
        self.options = self.service.options

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
