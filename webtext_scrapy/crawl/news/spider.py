"""The news spider: it yields an item for each page, and `ArticleFilter` keeps the articles."""

import re
from collections.abc import AsyncIterator, Iterator
from pathlib import PurePosixPath
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, IgnoreRequest, StopDownload
from scrapy.http import Headers, Response, TextResponse
from scrapy.spidermiddlewares.httperror import HttpError

from webtext_scrapy.core.status import Status
from webtext_scrapy.core.utils.urls import remove_credentials
from webtext_scrapy.crawl.constants import (
    DROPPED_STAT,
    ENTRY_META_KEY,
    FAILED_STAT,
    FIRST_FAILURE_STAT,
    LISTING_PAGES_STAT,
    PUBLISHED_META_KEY,
    STATE_META_KEY,
    TITLE_META_KEY,
)
from webtext_scrapy.crawl.fetch import describe_failure
from webtext_scrapy.crawl.news.crawl_delay import CrawlDelay
from webtext_scrapy.crawl.news.entry_paths import complete_entries
from webtext_scrapy.crawl.news.feeds import read_feed
from webtext_scrapy.crawl.news.later_pages import LaterPageMiddleware
from webtext_scrapy.crawl.news.links import Links, normalize_link, read_page_links
from webtext_scrapy.crawl.news.pipelines import ArticleFilter
from webtext_scrapy.crawl.responses import BLOCKING_HTTP_STATUSES, get_strings
from webtext_scrapy.crawl.service import get_service
from webtext_scrapy.crawl.urls import get_explicit_port, get_page_url

COMPONENTS = (
    ("EXTENSIONS", CrawlDelay, 100),
    # Last, so that a deferred request has its depth, its referrer and its row in WEBTEXT_STATE.
    ("SPIDER_MIDDLEWARES", LaterPageMiddleware, 2),
    ("ITEM_PIPELINES", ArticleFilter, 100),
)
# A comma inside a URL is part of it.
URL_SEPARATOR = re.compile(r"[\s,]+(?=https?://)|,?\s+")
# Subdomains that represent the whole site: feeds.example.com lists articles on www.example.com.
SITE_PREFIX = re.compile(r"^(?:www|m|feeds?|rss)\.(?=.+\.)")
# How long Splash lets a page's scripts run after it has loaded.
RENDER_WAIT_SECONDS = 1.0
FILE_TYPE = re.compile(rb"(?:application|audio|image|video)/(?!xhtml)", re.IGNORECASE)
# Up to this size, a response is downloaded and sniffed, since it may be mislabelled HTML.
MAX_FILE_DOWNLOAD_BYTES = 1 << 20
ENTRY_PATHS_META_KEY = "_webtext_entry_paths"
# The meta that a request to render a page takes from the page's first request.
RENDER_META_KEYS = (
    TITLE_META_KEY,
    PUBLISHED_META_KEY,
    STATE_META_KEY,
    ENTRY_PATHS_META_KEY,
    "depth",
)

type Output = Request | dict[str, Any]


class NewsSpider(Spider):
    name = "news"

    def __init__(
        self, url: str, domains: str = "", entries_only: bool | str = False, **kwargs: Any
    ) -> None:
        """`url`: front pages, feeds or sitemaps. `domains`: more domains that count as the site.

        With `entries_only`, each `url` is a listing, and only its entries and pages are followed.
        """
        super().__init__(**kwargs)
        urls = [parse_start_url(text) for text in URL_SEPARATOR.split(url.strip())]
        # Credentials move to the settings, so that they reach no item, log or state file.
        self.start_urls = list(map(remove_credentials, urls))
        self._login_url = next((parts for parts in map(urlsplit, urls) if parts.username), None)
        self.ports = {None, *map(get_explicit_port, self.start_urls)}
        hostnames = (urlsplit(start_url).hostname or "" for start_url in self.start_urls)
        self.allowed_domains = [SITE_PREFIX.sub("", hostname) for hostname in hostnames]
        self.allowed_domains += domains.lower().replace(",", " ").split()
        self._domain_suffixes = tuple(f".{domain}" for domain in self.allowed_domains)
        self.is_entries_only = str(entries_only).lower() not in {"", "0", "false", "no"}
        self.state: dict[str, Any] = {}
        self._offsite_hosts: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        # Not in update_settings(): the runner applies the project's dicts again after that.
        for name, component, priority in COMPONENTS:
            crawler.settings.setdefault_in_component_priority_dict(name, component, priority)
        if login_url := spider._login_url:
            credentials = {
                "HTTPAUTH_USER": unquote(login_url.username or ""),
                "HTTPAUTH_PASS": unquote(login_url.password or ""),
                "HTTPAUTH_DOMAIN": login_url.netloc.rpartition("@")[2],
            }
            crawler.settings.update(credentials, "spider")
        crawler.signals.connect(spider.render_dropped_page, signals.item_dropped)
        crawler.signals.connect(spider.stop_file_download, signals.headers_received)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        callback = self.parse_listing if self.is_entries_only else None
        for url in self.start_urls:
            yield Request(url, callback, errback=self.report_failure)

    def parse(self, response: Response, follow: bool = True) -> Iterator[Output]:
        """Yield the entries of a feed or sitemap, or a page's item and, if `follow`, its links."""
        if (feed := read_feed(response)) is not None:
            self.crawler.stats.inc_value(LISTING_PAGES_STAT)
            is_start = response.meta.get("is_start_request")
            follow = follow and not is_start
            for request in self._follow_links(feed.links, follow=follow, are_entries=True):
                request.meta[PUBLISHED_META_KEY] = feed.dates.get(request.url)
                yield request
        elif self.is_entries_only:
            yield from self.parse_entry(response)
        elif isinstance(response, TextResponse):
            yield {"url": response.url}
            if follow and response.selector.type == "html":
                yield from self._follow_links(read_page_links(response), follow=True)
        else:
            self.crawler.stats.inc_value(DROPPED_STAT.format(Status.NOT_HTML))

    async def parse_listing(self, response: Response) -> AsyncIterator[Output]:
        """Yield the requests for a listing's entries and for its next page."""
        if read_feed(response) is not None:
            for output in self.parse(response, follow=False):
                yield output
            return
        service = get_service(self.crawler)
        result = await service.extract_listing(service.get_record(response))
        if result.status is Status.NEEDS_JS and (rendering := self._build_render_request(response)):
            yield rendering
            return
        entries, entry_paths = complete_entries(
            response, result.values["entries"], response.meta.get(ENTRY_PATHS_META_KEY, [])
        )
        if not entries:
            cause = "" if result.status is Status.LISTING else f" (status: {result.status})"
            self.logger.warning("%s has no entries%s", response.url, cause)
            is_failure = result.status in {Status.BLOCKED, Status.ERROR_PAGE}
            reason = result.status if is_failure else "no_entries"
            self.crawler.stats.inc_value(DROPPED_STAT.format(reason))
            service.count_blocking(response.url, result.status)
            return
        self.crawler.stats.inc_value(LISTING_PAGES_STAT)
        for entry in entries:
            if url := self._resolve_entry(response, entry["url"]):
                meta = {TITLE_META_KEY: entry["title"], PUBLISHED_META_KEY: entry["published"]}
                yield Request(url, self.parse_entry, meta=meta, errback=self.report_failure)
        if url := self._resolve_entry(response, result.values["next_listing_page"]):
            meta = {ENTRY_PATHS_META_KEY: entry_paths}
            yield Request(url, self.parse_listing, meta=meta, errback=self.report_failure)

    def parse_entry(self, response: Response) -> Iterator[Output]:
        """Yield the item of an entry. If the entry is a file, it is the item's attachment."""
        service = get_service(self.crawler)
        item: dict[str, Any] = {"url": response.url}
        response.meta[ENTRY_META_KEY] = True
        if service.get_record(response).source.rejection_status is Status.NOT_HTML:
            file_name = PurePosixPath(unquote(urlsplit(response.url).path)).name
            title = get_strings(response.meta.get(TITLE_META_KEY), file_name, response.url)[0]
            attachment = {"url": response.url, "text": title}
            values = {"status": Status.OK.value, "title": title, "attachments": [attachment]}
            fields = service.options.fields
            item |= {fields[name]: value for name, value in values.items() if name in fields}
        yield item

    def stop_file_download(self, headers: Headers, body_length: object, request: Request) -> None:
        """The item of a file has only its URL, so the body of a large one is not needed."""
        is_large = isinstance(body_length, int) and body_length > MAX_FILE_DOWNLOAD_BYTES
        is_file = FILE_TYPE.match(headers.get("Content-Type") or b"")
        if is_large and is_file and request.callback == self.parse_entry:
            raise StopDownload(fail=False)

    def report_failure(self, failure: Any) -> None:
        error, cause = failure.value, describe_failure(failure)
        if isinstance(error, HttpError):
            reason = "blocked" if error.response.status in BLOCKING_HTTP_STATUSES else "http_error"
        else:
            reason = "refused" if isinstance(error, IgnoreRequest) else "download_error"
        self.crawler.stats.inc_value(FAILED_STAT.format(reason))
        is_expected = reason == "refused" and not failure.request.meta.get("is_start_request")
        log = self.logger.debug if is_expected else self.logger.warning
        log("Cannot fetch %s: %s", get_page_url(failure.request), cause)
        if not self.crawler.stats.get_value(FIRST_FAILURE_STAT):
            self.crawler.stats.set_value(FIRST_FAILURE_STAT, cause)

    def render_dropped_page(self, response: Response, exception: DropItem) -> None:
        is_script_shell = exception.args == (Status.NEEDS_JS,)
        if is_script_shell and (request := self._build_render_request(response)):
            self.crawler.engine.crawl(request)

    def closed(self, reason: str) -> None:
        stats = self.crawler.stats
        is_empty = not stats.get_value("item_scraped_count") and not self.settings["WEBTEXT_STATE"]
        if reason == "finished" and is_empty:
            self.logger.warning("No article was written.")

    def _follow_links(
        self, links: Links, *, follow: bool, are_entries: bool = False
    ) -> Iterator[Request]:
        for url, titles in links.items():
            if self.is_onsite(url):
                meta, cb_kwargs = {TITLE_META_KEY: titles}, {"follow": follow}
                yield Request(url, meta=meta, cb_kwargs=cb_kwargs, errback=self.report_failure)
            elif are_entries:
                self._report_offsite_entry(url)

    def _resolve_entry(self, response: Response, href: str | None) -> str | None:
        """Return the normalized URL, unless it is missing, invalid or on another site."""
        url = normalize_link(response.url, href) if href else None
        if url and not self.is_onsite(url):
            self._report_offsite_entry(url)
            return None
        return url

    def is_onsite(self, url: str) -> bool:
        is_allowed = f".{urlsplit(url).hostname}".endswith(self._domain_suffixes)
        return is_allowed and get_explicit_port(url) in self.ports

    def _report_offsite_entry(self, url: str) -> None:
        self.crawler.stats.inc_value(DROPPED_STAT.format("offsite"))
        if (hostname := urlsplit(url).hostname or "") not in self._offsite_hosts:
            self._offsite_hosts.add(hostname)
            hint = "To follow them, add it to the domains argument (-a domains= or --domains)."
            self.logger.warning("Skipping the entries on %s, another site. %s", hostname, hint)

    def _build_render_request(self, response: Response) -> Request | None:
        """Return the request that renders the page, if Splash is set up and has not rendered it."""
        if not self.settings["SPLASH_URL"] or "splash" in response.meta or not response.request:
            return None
        meta = {key: response.meta[key] for key in RENDER_META_KEYS if key in response.meta}
        meta["splash"] = {"endpoint": "render.html", "args": {"wait": RENDER_WAIT_SECONDS}}
        return response.request.replace(meta=meta, headers={}, dont_filter=True)


def parse_start_url(text: str) -> str:
    if url := normalize_link("", text if "://" in text else f"https://{text}"):
        return url
    raise ValueError(f"{text!r} is not an HTTP(S) URL, such as https://example.com/")
