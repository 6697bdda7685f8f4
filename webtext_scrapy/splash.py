"""Make scrapy-splash 0.11 work on Scrapy 2.20. Imported only when SPLASH_URL is set."""

from typing import Any, Self

import scrapy.utils.url
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.http import Response
from scrapy.settings import BaseSettings
from w3lib.url import canonicalize_url

from webtext_scrapy.crawl.compat import (
    SPLASH_PRIVATE_NAMES,
    check_private_names,
    repair_splash_slot_key,
)

# scrapy_splash imports this name, which Scrapy no longer has.
vars(scrapy.utils.url).setdefault("canonicalize_url", canonicalize_url)

import scrapy_splash  # noqa: E402

check_private_names(SPLASH_PRIVATE_NAMES)


class _WithoutSpiderArgument:
    """Calls a middleware that requires the `spider` argument, which Scrapy has deprecated."""

    def __init__(self, crawler: Crawler, wrapped: Any) -> None:
        self._crawler = crawler
        self._wrapped = wrapped

    def process_request(self, request: Request) -> Request | None:
        rewritten: Request | None = self._wrapped.process_request(request, self._crawler.spider)
        if rewritten:
            # Its URL is Splash's. The page's own URL has already passed the offsite filter.
            rewritten.meta["allow_offsite"] = True
        return rewritten

    def process_response(self, request: Request, response: Response) -> Any:
        return self._wrapped.process_response(request, response, self._crawler.spider)


class SplashMiddleware(_WithoutSpiderArgument):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        wrapped = scrapy_splash.SplashMiddleware.from_crawler(crawler)
        repair_splash_slot_key(wrapped, crawler)
        return cls(crawler, wrapped)


class SplashCookiesMiddleware(_WithoutSpiderArgument):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, scrapy_splash.SplashCookiesMiddleware.from_crawler(crawler))


def enable_splash(settings: BaseSettings) -> None:
    """Apply the set-up of scrapy-splash's README, replacing the project's own."""
    for setting, original in (
        ("DOWNLOADER_MIDDLEWARES", scrapy_splash.SplashCookiesMiddleware),
        ("DOWNLOADER_MIDDLEWARES", scrapy_splash.SplashMiddleware),
        # Scrapy cannot load this one. It only makes queued requests smaller.
        ("SPIDER_MIDDLEWARES", scrapy_splash.SplashDeduplicateArgsMiddleware),
    ):
        settings.set_in_component_priority_dict(setting, original, None)
    for cls, priority in (
        (SplashCookiesMiddleware, 723),
        (SplashMiddleware, 725),
        (HttpCompressionMiddleware, 810),
    ):
        settings.setdefault_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", cls, priority)
    settings.set("REQUEST_FINGERPRINTER_CLASS", scrapy_splash.SplashRequestFingerprinter, "addon")
