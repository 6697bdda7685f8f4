"""Every use of a private Scrapy name. Importing this module fails if one is gone."""

from importlib import import_module
from inspect import getsource
from pathlib import Path
from typing import Any

from itemloaders import ItemLoader
from scrapy import Item, Request
from scrapy.crawler import Crawler
from scrapy.dupefilters import RFPDupeFilter
from scrapy.http import Response, TextResponse
from scrapy.utils.misc import build_from_crawler

PRIVATE_NAMES = {
    "itemloaders": ["self._values"],
    "scrapy.commands.parse": ['"_callback"'],
    "scrapy.core.downloader.middleware": ["self._unscheduled_requests"],
    "scrapy.downloadermiddlewares.httpcache": ['"_dont_cache"', '"_httpcache_downloading"'],
    "scrapy.downloadermiddlewares.httpproxy": ['"_auth_proxy"', '"_scheme_proxy"'],
    "scrapy.http.response.text": ["self._encoding"],
    "scrapy.item": ["self._values"],
}
PRIVATE_FILE_NAMES = {"scrapy.dupefilters": ['"requests.seen"', '"requests.seen.db"']}
SPLASH_PRIVATE_NAMES = {"scrapy_splash.middleware": ["self._get_slot_key", '"_splash_processed"']}
SPLASH_PROCESSED_META_KEY = "_splash_processed"
PRIVATE_DOWNLOAD_META_KEYS = frozenset({"_dont_cache", "_httpcache_downloading"})


def check_private_names(names_by_module: dict[str, list[str]]) -> None:
    # Searches the source, because a renamed meta key or assigned attribute raises no error.
    for module_name, names in names_by_module.items():
        source = getsource(import_module(module_name))
        if missing := [name for name in names if name not in source]:
            raise ImportError(f"{module_name} no longer has {missing[0]}: upgrade webtext-scrapy")


def is_unscheduled(request: Request, crawler: Crawler) -> bool:
    return request in crawler.engine.downloader.middleware._unscheduled_requests


def is_parse_command(response: Response) -> bool:
    return "_callback" in response.meta


def detach_item_values(item: Item) -> None:
    item._values = dict(item)


def get_loader_values(loader: ItemLoader) -> dict[str, list[Any]]:
    return loader._values


def has_explicit_encoding(response: TextResponse) -> bool:
    """Return whether `response` was built with `encoding=`, as every `replace()` does."""
    return response._encoding is not None


def remove_environment_proxy(request: Request) -> None:
    """Remove a proxy that was chosen by URL scheme, so that Scrapy chooses it again."""
    if request.meta.pop("_scheme_proxy", False):
        request.meta.pop("proxy", None)
        request.meta.pop("_auth_proxy", None)
        request.headers.pop("Proxy-Authorization", None)


def clear_duplicate_filter(scheduler: Any, crawler: Crawler) -> None:
    """Delete the fingerprints that an earlier run left in JOBDIR or in Redis."""
    duplicate_filter, job_directory = getattr(scheduler, "df", None), crawler.settings["JOBDIR"]
    if getattr(scheduler, "persist", False):  # scrapy-redis
        scheduler.df.clear()
    elif job_directory and isinstance(duplicate_filter, RFPDupeFilter):
        duplicate_filter.close("finished")
        for path in Path(job_directory).glob("requests.seen*"):
            path.unlink()
        scheduler.df = build_from_crawler(type(duplicate_filter), crawler)


def repair_splash_slot_key(middleware: Any, crawler: Crawler) -> None:
    """scrapy-splash calls a private method of the downloader that has since become public."""
    middleware._get_slot_key = lambda request: crawler.engine.downloader.get_slot_key(request)


check_private_names(PRIVATE_NAMES | PRIVATE_FILE_NAMES)
