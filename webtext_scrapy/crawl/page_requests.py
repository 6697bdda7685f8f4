"""Build the request for a later page of an article from the request of its first page."""

from copy import deepcopy
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.referer import RefererMiddleware

from webtext_scrapy.crawl.compat import (
    PRIVATE_DOWNLOAD_META_KEYS,
    SPLASH_PROCESSED_META_KEY,
    remove_environment_proxy,
)
from webtext_scrapy.crawl.constants import PAGE_NUMBER_META_KEY
from webtext_scrapy.crawl.responses import ResponseRecord

# Meta that describes one download. Other keys (proxy, cookiejar, playwright) apply to later pages.
DOWNLOAD_META_KEYS = PRIVATE_DOWNLOAD_META_KEYS.union(
    {"body_file", "cache_timestamp", "cached_response", "download_latency", "is_start_request"},
    {"playwright_include_page", "playwright_page"},
    {"redirect_reasons", "redirect_times", "redirect_ttl", "redirect_urls", "retry_times"},
)
# Meta that applies to Splash's own URL.
SPLASH_META_KEYS = (SPLASH_PROCESSED_META_KEY, "allow_offsite", "dont_obey_robotstxt")
# Headers that describe one request's body or cached copy.
DOWNLOAD_HEADERS = ("Content-Type", "Content-Length", "If-Modified-Since", "If-None-Match")


def build_page_request(
    crawler: Crawler, url: str, first: ResponseRecord, previous: ResponseRecord, page_number: int
) -> Request:
    """Return a GET request for `url`, which the page of `previous` links to."""
    template = first.request() or Request(first.url)
    meta = {key: value for key, value in template.meta.items() if key not in DOWNLOAD_META_KEYS}
    meta |= {PAGE_NUMBER_META_KEY: page_number, "dont_redirect": True}
    request = Request(url, NO_CALLBACK, meta=meta, dont_filter=template.dont_filter)
    if "splash" not in meta:
        request.headers.update(template.headers)
        _update_headers(crawler, request, first, previous)
        remove_environment_proxy(request)
        return request
    for key in SPLASH_META_KEYS:
        request.meta.pop(key, None)
    request.meta["splash"] = deepcopy(meta["splash"])
    arguments: dict[str, Any] = request.meta["splash"].setdefault("args", {})
    for name in ("url", "http_method", "body", *(["cookies"] if first.has_splash_session else [])):
        arguments.pop(name, None)
    # The template's own headers were sent to Splash. Those for the site are in its arguments.
    if headers := arguments.get("headers"):
        request.headers = Headers(headers)
        _update_headers(crawler, request, first, previous)
        arguments["headers"] = dict(request.headers.to_unicode_dict())
    return request


def _update_headers(
    crawler: Crawler, request: Request, first: ResponseRecord, previous: ResponseRecord
) -> None:
    """Remove the headers that are invalid for `request.url`, and set Referer by Scrapy's policy."""
    source, target = urlsplit(first.url), urlsplit(request.url)
    invalid_names: list[str | bytes] = [*DOWNLOAD_HEADERS]
    if source.scheme == "https" and target.scheme == "http":  # any header can hold a secret
        invalid_names += [name for name in request.headers if name != b"Proxy-Authorization"]
    # Scrapy has the same two rules for a redirect.
    if source.hostname != target.hostname:
        invalid_names.append("Cookie")
    if (source.scheme, source.hostname) != (target.scheme, target.hostname):
        invalid_names.append("Authorization")
    for name in invalid_names:
        request.headers.pop(name, None)
    if middleware := crawler.get_spider_middleware(RefererMiddleware):
        request.headers.pop("Referer", None)
        headers = {"Referrer-Policy": previous.referrer_policy} if previous.referrer_policy else {}
        middleware.get_processed_request(request, Response(previous.url, headers=headers))
