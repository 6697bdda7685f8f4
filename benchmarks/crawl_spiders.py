"""The Scrapy project of the crawl benchmarks: its settings and its spiders."""

import json
import multiprocessing
import os
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

import psutil
from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.signals import scheduler_empty

SPIDER_MODULES = [__name__]
FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "ERROR"
# A saved page must not redirect the crawl to its real site.
METAREFRESH_ENABLED = False
REMOTE_CONTROL_ENABLED = False
TELNETCONSOLE_ENABLED = False

# Memory is sampled this many times in a crawl.
MEMORY_SAMPLE_COUNT = 10


class BareSpider(Spider):
    """Extracts nothing, to measure Scrapy's overhead. The other spiders extend it."""

    name = "bare"
    site: str
    pages: str

    async def start(self) -> AsyncIterator[Request]:
        self.memory: dict[int, list[int]] = {}
        self.started = time.perf_counter(), time.process_time()
        page_count = int(self.pages)
        for number in range(1, page_count + 1):
            # Lazily and unfiltered, so that neither the queue nor the duplicate filter grows.
            if self.crawler.engine.needs_backout():
                await self.crawler.signals.wait_for(scheduler_empty)
            if (
                number % max(1, page_count // MEMORY_SAMPLE_COUNT) == 0
                and self.settings["READ_MEMORY"]
            ):
                self.memory[number] = measure_resident_kilobytes()
            yield Request(f"{self.site}/{number}", dont_filter=True)

    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        yield {"url": response.url}

    def closed(self, reason: str) -> None:
        wall, cpu = time.perf_counter() - self.started[0], time.process_time() - self.started[1]
        print(json.dumps({"wall": wall, "cpu": cpu, "memory": self.memory}))


class WebtextSpider(BareSpider):
    name = "webtext"
    custom_settings = {  # noqa: RUF012
        "ADDONS": {"webtext_scrapy.Addon": 500},
        "WEBTEXT_FIELDS": ["text", "title", "published", "authors"],
    }


class TrafilaturaSpider(BareSpider):
    name = "trafilatura"

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # Here, so that its import counts in neither its time nor the other spiders' memory.
        from trafilatura import bare_extraction

        self.extract: Any = bare_extraction

    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        document = self.extract(
            response.text, url=response.url, with_metadata=True, include_comments=False
        )
        names = {"text": "text", "title": "title", "published": "date", "authors": "author"}
        yield {"url": response.url} | {
            field: getattr(document, name, None) for field, name in names.items()
        }


def measure_resident_kilobytes() -> list[int]:
    """Return the resident set size of this process, then of each worker."""
    pids = [os.getpid(), *(child.pid for child in multiprocessing.active_children())]
    return [psutil.Process(pid).memory_info().rss // 1024 for pid in pids]
