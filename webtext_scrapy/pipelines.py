"""The item pipeline, which fills an item's empty fields from its response."""

import logging
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

from itemadapter import ItemAdapter, is_item
from scrapy.crawler import Crawler

from webtext_scrapy.core.status import Status
from webtext_scrapy.crawl.callback_context import CallbackContext, UnmatchedReason, current_context
from webtext_scrapy.crawl.constants import UNWRITABLE_ITEMS_STAT
from webtext_scrapy.crawl.items import copy_with_fields, is_filled
from webtext_scrapy.crawl.jobs import JobResult
from webtext_scrapy.crawl.pagination import PageJoiner
from webtext_scrapy.crawl.responses import get_strings
from webtext_scrapy.crawl.service import Component
from webtext_scrapy.crawl.settings import require_component
from webtext_scrapy.middlewares import CleaningMiddleware, VisitMiddleware

logger = logging.getLogger("webtext_scrapy.pipelines")


class WebtextPipeline(Component):
    """Never overwrites a filled field, and never drops an item."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        require_component(crawler.settings, "DOWNLOADER_MIDDLEWARES", CleaningMiddleware)
        require_component(crawler.settings, "SPIDER_MIDDLEWARES", VisitMiddleware)
        self._joiner = PageJoiner(crawler)

    def close_spider(self) -> None:
        self.service.executor.close()

    async def process_item(self, item: Any) -> Any:
        # A copy, since downloads by this item's pipelines are not awaited by the callback.
        context = copy(current_context.get()) or CallbackContext(self.service, None)
        current_context.set(context)
        if not is_item(item):
            return item
        adapter, fields = ItemAdapter(item), self.options.fields
        attributes = tuple(name for name in fields if not is_filled(adapter.get(fields[name])))
        if not attributes or not (match := context.match_item(adapter)):
            return item
        if isinstance(match, UnmatchedReason):
            self.service.report_unmatched_item(*match.value)
            result = JobResult.from_status(Status.EMPTY, attributes)
        else:
            titles = get_strings(adapter.get(self.options.title_field), match.titles)
            result = await self._joiner.extract_joined(match, titles, attributes)
            self.service.report_result(match, result)
            if match.supplied_date and not result.values.get("published"):
                result = replace(result, values=result.values | {"published": match.supplied_date})
        context.item_status = result.status
        field_values = {fields[name]: result.values[name] for name in attributes}
        if context.is_parse_command:  # `scrapy parse` prints the original item, not the copy
            with suppress(AttributeError, KeyError, ValueError):  # frozen, or an undeclared field
                adapter.update(field_values)
        # An empty value does not replace the empty default of the item's class.
        updates = {k: v for k, v in field_values.items() if is_filled(v) or adapter.get(k) is None}
        try:
            return copy_with_fields(item, updates)
        except Exception as error:  # __init_subclass__ can raise any exception
            self.crawler.stats.inc_value(UNWRITABLE_ITEMS_STAT)
            logger.error("Cannot add fields to %s: %r", type(item).__name__, error)
            return item
