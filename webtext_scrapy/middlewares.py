"""The downloader middleware that preprocesses responses, and the spider middleware."""

from collections.abc import AsyncIterator
from typing import Any

from itemadapter import is_item
from scrapy import Request
from scrapy.http import Response, TextResponse
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.httperror import HttpError, HttpErrorMiddleware
from scrapy.utils.asyncio import is_asyncio_available
from w3lib.encoding import resolve_encoding

from webtext_scrapy.core.status import Status
from webtext_scrapy.crawl.callback_context import CallbackContext, current_context, get_context
from webtext_scrapy.crawl.compat import is_unscheduled
from webtext_scrapy.crawl.constants import ENCODING_CORRECTED_STAT
from webtext_scrapy.crawl.responses import (
    BLOCKING_HTTP_STATUSES,
    create_record,
    is_opted_out,
    response_records,
)
from webtext_scrapy.crawl.service import Component


class CleaningMiddleware(Component):
    """Corrects `response.encoding` and stores a preprocessed copy. The body is unchanged."""

    async def process_request(self, request: Request) -> None:
        await self.service.executor.wait_for_capacity()

    def process_response(self, request: Request, response: Response) -> Response:
        if is_opted_out(request) or request.url.endswith("/robots.txt"):
            return response
        record = create_record(response, request, self.options.max_size, is_downloaded=True)
        # Scheduled downloads can inherit a callback's context too, but no callback awaits them.
        is_awaited = request.callback is NO_CALLBACK or is_unscheduled(request, self.crawler)
        if is_awaited and (context := current_context.get()):
            context.add_awaited_record(record)
        if isinstance(response, TextResponse) and record.source.encoding:
            encoding = resolve_encoding(record.source.encoding)
            if encoding and encoding != resolve_encoding(response.encoding):
                self.crawler.stats.inc_value(ENCODING_CORRECTED_STAT)
                response = response.replace(encoding=encoding)
        response_records[response] = record
        return response


class VisitMiddleware(Component):
    """Sets the `CallbackContext`, which the item pipelines inherit."""

    def process_spider_input(self, response: Response) -> None:
        is_http_error = self._is_http_error(response)
        if is_http_error and response.status in BLOCKING_HTTP_STATUSES:
            self.service.count_blocking(response.url, Status.BLOCKED)
        current_context.set(get_context(self.service, response, is_http_error=is_http_error))

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        # A failed download skips process_spider_input, so it may inherit another context.
        inherited_context = None if response else current_context.get()
        if response is None:
            current_context.set(CallbackContext(self.service, None))
        async for output in result:
            if response and isinstance(output, Request):
                await get_context(self.service, response).mark_item_origin(output, response)
            elif inherited_context and not is_asyncio_available() and is_item(output):
                # Twisted's own reactors would run the pipelines in the inherited context.
                current_context.set(None)
                await self.crawler.engine.scraper.start_itemproc_async(output, response=None)
                continue
            yield output

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        current_context.set(CallbackContext(self.service, None))
        async for output in start:
            yield output

    def _is_http_error(self, response: Response) -> bool:
        get_middleware = self.crawler.get_spider_middleware
        if response.status != 200 and (middleware := get_middleware(HttpErrorMiddleware)):
            try:
                middleware.process_spider_input(response)
            except HttpError:
                return True
        return False
