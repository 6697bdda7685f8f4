"""A Scrapy project that enables the add-on with one line: its settings, components and spiders."""

import copy
import hashlib
import json
import os
from dataclasses import dataclass, replace
from pathlib import Path

import attrs
import pydantic
import scrapy
from itemadapter import ItemAdapter
from scrapy import Request, signals
from scrapy.core.engine import EngineState
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import TextResponse
from scrapy.loader import ItemLoader
from scrapy.pipelines.files import FilesPipeline
from scrapy.utils.asyncio import create_looping_call, sleep

from webtext_scrapy.crawl.service import Component

ADDONS = {"webtext_scrapy.Addon": 500}
SPIDER_MODULES = [__name__]
LOG_LEVEL = "INFO"
RETRY_ENABLED = False
REMOTE_CONTROL_ENABLED = False
TELNETCONSOLE_ENABLED = False
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True


class Observer:
    """Writes the crawl's stats to STATS_FILE while it runs, and at its end."""

    def __init__(self, crawler):
        self.crawler = crawler
        self.timer = None
        crawler.signals.connect(self.start_timer, signals.engine_started)
        crawler.signals.connect(self.stop_timer, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    def start_timer(self):
        self.timer = create_looping_call(self.write_stats)
        self.timer.start(0.05)

    def stop_timer(self):
        if self.timer:
            self.timer.stop()
        self.write_stats()

    def write_stats(self):
        is_closing = self.crawler.engine.state is EngineState.SPIDER_CLOSING
        stats = self.crawler.stats.get_stats() | {"test/is_closing": is_closing}
        path = Path(self.crawler.settings["STATS_FILE"])
        path.with_suffix(".tmp").write_text(json.dumps(stats, default=str))
        path.with_suffix(".tmp").replace(path)


class InjectedExecutor(Component):
    """An extension that wraps the service's executor. Subclasses override its methods."""

    def __init__(self, crawler):
        super().__init__(crawler)
        self.wrapped, self.service.executor = self.service.executor, self

    def __getattr__(self, name):
        return getattr(self.wrapped, name)


class FailingExecutor(InjectedExecutor):
    async def run_job(self, job):
        raise ZeroDivisionError


class ExitOnUnpickle:
    def __reduce__(self):
        return os._exit, (1,)


class CrashingExecutor(InjectedExecutor):
    """Ends each worker that receives /crash, as a page that exhausts memory would."""

    async def run_job(self, job):
        if job.url.endswith("/crash"):
            job = replace(job, titles=(ExitOnUnpickle(),))
        return await self.wrapped.run_job(job)


class WaitCountingExecutor(InjectedExecutor):
    """Keeps the number of downloads that wait for capacity in the stat test/waiting."""

    async def wait_for_capacity(self):
        self.crawler.stats.inc_value("test/waiting")
        await self.wrapped.wait_for_capacity()
        self.crawler.stats.inc_value("test/waiting", -1)


class SlowCopyingPipeline:
    async def process_item(self, item):
        await sleep(0.01)
        return copy.deepcopy(item)


class AttachmentsPipeline(FilesPipeline):
    def get_media_requests(self, item, info):
        return [Request(link["url"]) for link in ItemAdapter(item)["attachments"]]


class ReplacingMiddleware:
    def process_response(self, request, response):
        return response.replace(body=response.body.replace(b"harbour", b"airport"))


class EncodingMiddleware:
    def process_response(self, request, response):
        return response.replace(encoding=request.meta["encoding"])


class RejectingMiddleware:
    """Fails a download without waiting for the network."""

    def process_request(self, request):
        return TextResponse(request.url) if request.meta.get("reject") else None

    def process_response(self, request, response):
        if request.meta.get("reject"):
            raise IgnoreRequest
        return response


class ConfiguredSpider(scrapy.Spider):
    def __init__(self, arguments_path, **kwargs):
        super().__init__(**kwargs)
        vars(self).update(json.loads(Path(arguments_path).read_text()))


class PagesSpider(ConfiguredSpider):
    """`pages`: URLs, or dicts of Request arguments, with the `items` to yield for each."""

    name = "pages"

    async def start(self):
        for page in self.pages:
            page = {"url": page} if isinstance(page, str) else page
            yield Request(cb_kwargs={"items": page.pop("items", [{}])}, **page)

    def parse(self, response, items):
        for item in items:
            yield {"url": response.url} | item


class ResponseSpider(PagesSpider):
    name = "responses"

    def parse(self, response, items):
        yield {
            "url": response.url,
            "digest": hashlib.sha256(response.body).hexdigest(),
            "h1": response.css("h1::text").get(),
            "script": response.css("script::text").get(),
        }


class LinksSpider(ConfiguredSpider):
    """Follows the links of `front_url`, with their text as the title."""

    name = "links"

    async def start(self):
        yield Request(self.front_url)

    def parse(self, response):
        for link in response.css("li a"):
            meta = {"webtext_title": link.css("::text").get()}
            yield response.follow(link, self.parse_article, meta=meta)
        yield from response.follow_all(css="a[rel=next]")

    def parse_article(self, response):
        yield {"url": response.url}


class EnqueuingSpider(ConfiguredSpider):
    """Leaves `requests` in a persistent queue, as a paused crawl does."""

    name = "enqueuing"

    async def start(self):
        self.crawler.engine.pause()
        self.crawler.engine.scheduler.df.request_seen(Request(self.seen_url))
        for arguments in self.requests:
            self.crawler.engine.crawl(Request(**arguments))
        raise CloseSpider("shutdown")
        yield


class ScrapyItem(scrapy.Item):
    label = scrapy.Field()


@dataclass(frozen=True, slots=True)
class DataclassItem:
    label: str
    title: str = ""


@attrs.frozen
class AttrsItem:
    label: str


class PydanticItem(pydantic.BaseModel, frozen=True, extra="forbid"):
    label: str


@dataclass
class FinalItem:
    label: str

    def __init_subclass__(cls):
        raise TypeError("no subclasses")


class ItemTypesSpider(PagesSpider):
    name = "item_types"

    def parse(self, response, items):
        for cls in (dict, ScrapyItem, DataclassItem, AttrsItem, PydanticItem, FinalItem):
            yield cls(label=cls.__name__)


class ScenarioSpider(ConfiguredSpider):
    """Every way to yield an item. `expected` names the article whose text it must get, if any."""

    name = "scenarios"

    async def start(self):
        for number in range(self.round_count):
            yield {"scenario": "start", "expected": None}
            for callback in (
                self.parse_plain,
                self.parse_slowly,
                self.reuse_item,
                self.await_pages,
                self.carry_items,
            ):
                yield self.build_request(f"{callback.__name__}{number}", callback)
            yield self.build_request("nowhere", self.parse_plain)
            yield self.build_request("disconnect", self.parse_plain)
        page = await self.build_request("inline")
        yield {"scenario": "awaited in start", "expected": "inline", "url": page.url}

    def build_request(self, name, callback=None, **kwargs):
        errback = self.handle_failure if callback else None
        return Request(f"{self.site}/{name}", callback, errback=errback, dont_filter=True, **kwargs)

    def build_item(self, scenario, response, **fields):
        return {"scenario": scenario, "expected": response.url.rpartition("/")[2]} | fields

    def handle_failure(self, failure):
        yield {"scenario": "errback", "expected": None}

    def parse_plain(self, response):
        yield self.build_item("plain", response)

    async def parse_slowly(self, response):
        yield self.build_request("rejected", self.parse_plain, meta={"reject": True})
        for _ in range(3):
            await sleep(0.05)
            yield self.build_item("slow", response)

    async def reuse_item(self, response, item=None):
        if item:
            yield item | self.build_item("reused", response)
            return
        item = self.build_item("before reuse", response)
        yield item
        await sleep(0.05)
        yield self.build_request("second", self.reuse_item, cb_kwargs={"item": item})

    async def await_pages(self, response):
        await self.build_request("data.json")
        await self.build_request("aside", meta={"webtext": False})
        yield self.build_item("awaited no page", response)
        await sleep(0.1)
        first = await self.build_request("inline")
        second = await self.crawler.engine.download_async(self.build_request("moved"))
        yield self.build_item("awaited", first, url=first.url)
        yield self.build_item("awaited by the engine", second, link=f"{self.site}/moved")
        yield self.build_item("own, after awaiting", response, url=response.url)
        yield {"scenario": "ambiguous", "expected": None}

    def carry_items(self, response):
        detail = {
            "scenario": "carried to its page",
            "expected": "second",
            "url": f"{self.site}/second",
        }
        yield self.build_request("second", self.yield_carried_item, meta={"item": detail})
        origin_item = {"scenario": "carried from its page", "expected": None, "url": response.url}
        yield self.build_request("second", self.yield_carried_item, meta={"item": origin_item})
        yield self.build_request("second", self.forward_item, cb_kwargs={"item": origin_item})

    def forward_item(self, response, item):
        yield self.build_request("inline", self.yield_carried_item, meta={"item": item})

    def yield_carried_item(self, response):
        yield response.meta["item"]


class CarryingSpider(ConfiguredSpider):
    """Starts an item on each `origin` page, and carries it to `target`, where it is yielded."""

    name = "carrying"

    async def start(self):
        for case in self.cases:
            yield Request(case["origin"], cb_kwargs=case, dont_filter=True)

    def parse(self, response, origin, target, container, fields):
        item = dict(fields)
        if container == "loader":
            item = ItemLoader({}, response=response)
            item.add_value(None, fields)
        if container == "nested":
            item = {"results": [item]}
        meta = {"item": item, "container": container}
        yield Request(target, self.parse_target, meta=meta, dont_filter=True)

    def parse_target(self, response):
        item = response.meta.pop("item")
        match response.meta["container"]:
            case "loader":
                item.add_value("biography", "Born in the harbour")
                yield item.load_item()
            case "nested":
                yield from item["results"]
            case "copy":
                yield item | {"biography": "Born in the harbour"}
            case "context":
                yield item | {"title": response.css("h1::text").get()}
            case _:
                yield item


class SplashSpider(PagesSpider):
    name = "splash"

    async def start(self):
        from scrapy_splash import SplashRequest

        for page in self.pages:
            yield SplashRequest(cb_kwargs={"items": page.pop("items", [{}])}, **page)
