"""Download a list of URLs with Scrapy, outside any Scrapy project."""

import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure
from w3lib.encoding import http_content_type_encoding

from webtext_scrapy.crawl.responses import get_content_type

SETTINGS = {
    "USER_AGENT": "webtext-scrapy",
    "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
    "DOWNLOAD_TIMEOUT": 60,
    "DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS": True,
    "LOG_ENABLED": False,
    # Each of these opens a local port that runs code.
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}
# Twisted reports an OpenSSL error as the `repr` of a list of failures.
TLS_ERROR_REASON = re.compile(r"'SSL routines', '[^']*', '([^']+)'")


@dataclass(frozen=True, slots=True)
class FetchedResponse:
    url: str  # after redirects
    body: bytes
    encoding: str | None  # the charset of the Content-Type header
    fetched_at: datetime


@dataclass(frozen=True, slots=True)
class FetchFailure:
    url: str
    reason: str


def fetch_urls(urls: Sequence[str], max_size: int) -> list[FetchedResponse | FetchFailure]:
    """Return one result for each of `urls`, in order. `max_size` limits each body, in bytes.

    Call it once in a process, because Twisted's reactor cannot restart.
    """
    results: dict[int, FetchedResponse | FetchFailure] = {}
    process = AsyncCrawlerProcess(SETTINGS | {"DOWNLOAD_MAXSIZE": max_size})
    crawler = process.create_crawler(_FetchSpider)
    process.crawl(crawler, start_urls=list(urls), results=results)
    process.start()
    if crawler.stats.get_value("finish_reason") != "finished":
        raise KeyboardInterrupt  # Scrapy handled the signal
    return [results[index] for index in range(len(urls))]


def describe_failure(failure: Failure) -> str:
    """Return the cause of a failed request, in one line."""
    if isinstance(failure.value, HttpError):
        return f"HTTP {failure.value.response.status}"
    if tls_error := TLS_ERROR_REASON.search(failure.getErrorMessage()):
        return f"TLS error: {tls_error[1]}"
    return " ".join(failure.getErrorMessage().split()) or type(failure.value).__name__


class _FetchSpider(Spider):
    name = "fetch"
    results: dict[int, FetchedResponse | FetchFailure]

    async def start(self) -> AsyncIterator[Request]:
        for index, url in enumerate(self.start_urls):
            try:
                yield Request(
                    url, errback=self.store_failure, cb_kwargs={"index": index}, dont_filter=True
                )
            except ValueError as error:
                self.results[index] = FetchFailure(url, str(error))

    def parse(self, response: Response, index: int) -> None:
        encoding = http_content_type_encoding(get_content_type(response))
        fetched_at = datetime.now().astimezone()
        self.results[index] = FetchedResponse(response.url, response.body, encoding, fetched_at)

    def store_failure(self, failure: Any) -> None:
        index = failure.request.cb_kwargs["index"]
        self.results[index] = FetchFailure(self.start_urls[index], describe_failure(failure))
