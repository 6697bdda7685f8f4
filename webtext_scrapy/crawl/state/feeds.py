"""Append to feeds, and tell when their items are safely stored."""

import csv
import json
import mmap
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, FileFeedStorage, StdoutFeedStorage
from scrapy.settings import BaseSettings
from scrapy.utils.defer import deferred_from_coro

from webtext_scrapy.crawl.constants import WRITE_FAILED_STAT
from webtext_scrapy.crawl.state.store import StateError

JSON_LINES_FORMATS = ("jsonl", "jsonlines", "jl")
# A second document appended to one of these makes the file invalid.
DOCUMENT_FORMATS = ("json", "xml")
FEED_FAILURE_STATS = ("feedexport/failed_count/", "feedexport/conflicts/", WRITE_FAILED_STAT)


def set_append_mode(settings: BaseSettings, state_path: Path) -> None:
    """Set the mode of each local feed that has none to append."""
    feeds = settings.getdict("FEEDS")
    for uri, options in feeds.items():
        if Path(str(uri).removeprefix("file://")).resolve() == state_path.resolve():
            raise StateError(f"{uri}: the state file cannot also be a feed. Name another file")
        if {"mode", "overwrite"}.isdisjoint(options) and not urlsplit(str(uri)).netloc:
            feeds[uri] = options = options | {"mode": "append"}
        feed_format = options.get("format") or Path(uri).suffix.removeprefix(".")
        is_same_file = "%(" not in str(uri) and uri != "stdout:"
        if feed_format in DOCUMENT_FORMATS and is_same_file and options.get("mode") == "append":
            raise StateError(
                f"{uri}: an incremental crawl appends, which would make {feed_format.upper()} "
                f"invalid. Write .jsonl or .csv, or a file for each run: %(time)s.{feed_format}"
            )
    settings.set("FEEDS", feeds, settings.getpriority("FEEDS") or 0)


def has_failed_feed(stats: Mapping[str, Any]) -> bool:
    return any(name.startswith(FEED_FAILURE_STATS) for name in stats)


class FeedWriter:
    """Calls Scrapy's feed exporter, since a signal handler cannot tell if an export failed."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._exporter = crawler.get_extension(FeedExporter)
        if self._exporter:
            crawler.signals.disconnect(self._exporter.item_scraped, signals.item_scraped)
            crawler.signals.connect(self._prepare_files, signals.feed_slots_initialized)
        elif crawler.settings.getdict("FEEDS"):
            raise StateError("The feeds are invalid, so no item could be written. See the log.")

    async def write_item(self, item: Any, spider: Spider) -> None:
        try:
            if self._exporter:
                await self._exporter.item_scraped(item, spider)
                for slot in filter(_is_streamed, self._exporter.slots):
                    if slot.file:
                        slot.file.flush()
        except OSError:  # a full disk or a closed pipe, which every later item would meet too
            self._crawler.stats.inc_value(WRITE_FAILED_STAT)
            deferred_from_coro(
                self._crawler.engine.close_spider_async(reason="write_failed", error=True)
            )
            raise

    def sync_files(self) -> bool:
        """Store the written items and return True; or False if a feed is stored only at its end."""
        slots = self._exporter.slots if self._exporter else []
        if not all(map(_is_streamed, slots)):
            return False
        for slot in slots:
            if slot.file and stat.S_ISREG(os.fstat(slot.file.fileno()).st_mode):
                os.fsync(slot.file.fileno())
        return True

    def _prepare_files(self, slots: list[FeedSlot]) -> None:
        for slot in filter(_is_streamed, slots):
            options = slot.feed_options
            if not isinstance(slot.storage, FileFeedStorage) or options["mode"] != "append":
                continue
            path = Path(slot.storage.path)
            if path.is_file() and path.stat().st_size:
                if slot.format == "csv":
                    _prepare_csv_file(path, options)
                else:
                    _repair_json_lines_file(path)


def _is_streamed(slot: FeedSlot) -> bool:
    options = slot.feed_options
    return (
        isinstance(slot.storage, FileFeedStorage | StdoutFeedStorage)
        and slot.format in (*JSON_LINES_FORMATS, "csv")
        and options["mode"] != "create"
        and not (options["batch_item_count"] or "postprocessing" in options)
    )


def _repair_json_lines_file(path: Path) -> None:
    """Remove the partial line that a killed crawl left, or terminate a complete last line."""
    with path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0) as content:
            offset = content.rfind(b"\n") + 1
        file.seek(offset)
        if last_line := file.read():
            try:
                json.loads(last_line)
            except ValueError:
                file.truncate(offset)
            else:
                file.write(b"\n")


def _prepare_csv_file(path: Path, options: dict[str, Any]) -> None:
    """Remove a partial last row, and continue with the file's own columns and no second header."""
    arguments = options["item_export_kwargs"]
    delimiter = arguments.get("delimiter", ",")
    with path.open("r+b") as file:
        row_offset = offset = quote_count = 0
        for line in file:
            offset, quote_count = offset + len(line), quote_count + line.count(b'"')
            if quote_count % 2 == 0 and line.endswith(b"\n"):
                row_offset = offset
        file.seek(0)
        header = file.readline().decode(options["encoding"] or "utf-8", "replace")
        columns = next(csv.reader([header.removeprefix("\ufeff")], delimiter=delimiter))
        file.seek(row_offset)
        if last_row := file.read():
            unquoted = b"".join(last_row.split(b'"')[::2])
            cell_count = unquoted.count(delimiter.encode()) + 1
            if row_offset and quote_count % 2 == 0 and cell_count >= len(columns):
                file.write(b"\r\n")
            else:
                file.truncate(row_offset)
    if row_offset and arguments.get("include_headers_line", True):
        options["fields"] = options["fields"] or columns
        options["item_export_kwargs"] = arguments | {"include_headers_line": False}
