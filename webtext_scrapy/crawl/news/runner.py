"""Run the news spider outside any Scrapy project, and summarize its stats."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError
from scrapy.extensions.feedexport import FeedExporter
from scrapy.settings import Settings
from scrapy.utils.conf import feed_process_params_from_cli

from webtext_scrapy.core.status import Status
from webtext_scrapy.crawl.constants import (
    DROPPED_STAT,
    FAILED_STAT,
    FIRST_FAILURE_STAT,
    KNOWN_PAGES_STAT,
    LISTING_PAGES_STAT,
)
from webtext_scrapy.crawl.news import settings as default_settings
from webtext_scrapy.crawl.news.spider import NewsSpider
from webtext_scrapy.crawl.settings import SettingError
from webtext_scrapy.crawl.state.feeds import FeedWriter, has_failed_feed


@dataclass(frozen=True, slots=True)
class CrawlSummary:
    written_count: int
    blocked_count: int
    failed_count: int
    skipped_counts: dict[str, int]  # by reason
    listing_count: int  # the listing pages, feeds and sitemaps that were read
    first_failure: str | None  # the cause of the first failed request
    finish_reason: str | None
    is_output_stored: bool

    @classmethod
    def from_stats(cls, stats: Mapping[str, Any]) -> Self:
        dropped, failed = (
            {name.removeprefix(prefix): stats[name] for name in stats if name.startswith(prefix)}
            for prefix in (DROPPED_STAT.format(""), FAILED_STAT.format(""))
        )
        blocked_count = dropped.pop(Status.BLOCKED, 0) + failed.pop("blocked", 0)
        dropped |= {"refused": failed.pop("refused", 0), "known": stats.get(KNOWN_PAGES_STAT, 0)}
        error_count = dropped.pop(Status.ERROR_PAGE, 0) + dropped.pop(Status.ERROR, 0)
        error_count += stats.get("spider_exceptions/count", 0)
        return cls(
            written_count=stats.get("item_scraped_count", 0),
            blocked_count=blocked_count,
            failed_count=sum(failed.values()) + error_count,
            skipped_counts={reason: count for reason, count in sorted(dropped.items()) if count},
            listing_count=stats.get(LISTING_PAGES_STAT, 0),
            first_failure=stats.get(FIRST_FAILURE_STAT),
            finish_reason=stats.get("finish_reason"),
            is_output_stored=not has_failed_feed(stats),
        )

    @property
    def has_fetched_page(self) -> bool:
        skipped_reasons = self.skipped_counts.keys() - {"refused", "no_entries"}
        return bool(self.written_count or self.listing_count or skipped_reasons)


def build_settings(output: str | None, overrides: Mapping[str, str]) -> Settings:
    """Return the spider's settings with `overrides`, and with a feed for `output`."""
    settings = Settings()
    settings.setmodule(default_settings, "project")
    settings.update(overrides, "cmdline")
    if not settings["WEBTEXT_STATE"]:
        settings.set("FEED_MODE", "overwrite", "project")
    outputs = [output] if output and output != "-" else []
    if not outputs and (output or not settings.getdict("FEEDS")):
        outputs = ["-:jsonl"]
    try:
        settings.set("FEEDS", feed_process_params_from_cli(settings, outputs), "cmdline")
    except UsageError:
        formats = ", ".join(settings.getwithbase("FEED_EXPORTERS"))
        message = f"{output}: the extension is not a feed format. The formats are {formats}"
        raise SettingError(message) from None
    for uri in settings.getdict("FEEDS"):
        if not urlsplit(str(uri)).scheme:
            _check_writable(Path(uri))
    return settings


def _check_writable(path: Path) -> None:
    """Scrapy opens a feed only at its first item, and then logs an error for each item."""
    existing_path = next(candidate for candidate in (path, *path.parents) if candidate.exists())
    if existing_path.is_dir() == (existing_path == path) or not os.access(existing_path, os.W_OK):
        raise SettingError(f"{path}: cannot write this file")


def run_news_spider(
    settings: Settings, report_progress: Callable[[CrawlSummary], None] | None, **arguments: Any
) -> CrawlSummary:
    """Crawl with the spider's `arguments`. Raise the exception that prevents the start, if any.

    Call it once in a process, because Twisted's reactor cannot restart.
    """
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(NewsSpider)

    def summarize_stats() -> CrawlSummary:
        return CrawlSummary.from_stats(crawler.stats.get_stats())

    def send_progress() -> None:
        if report_progress:
            report_progress(summarize_stats())

    def keep_previous_output() -> None:
        # Connected first, so it runs before the exporter stores an empty feed.
        if not summarize_stats().has_fetched_page and (
            feeds := crawler.get_extension(FeedExporter)
        ):
            for slot in feeds.slots:
                slot.store_empty = False

    def stop_on_write_failure() -> None:
        if not settings["WEBTEXT_STATE"]:  # whose middleware has a writer of its own
            crawler.signals.connect(
                FeedWriter(crawler).write_item, signals.item_scraped, weak=False
            )

    crawler.signals.connect(stop_on_write_failure, signals.spider_opened)
    for signal in (signals.item_scraped, signals.item_dropped, signals.response_received):
        crawler.signals.connect(send_progress, signal)
    crawler.signals.connect(keep_previous_output, signals.spider_closed)
    task = process.crawl(crawler, **arguments)
    process.start()
    if task.done() and not task.cancelled():
        task.result()
    return summarize_stats()
