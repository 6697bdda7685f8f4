"""The add-on: one line of ADDONS installs and configures the components."""

from importlib import import_module
from importlib.util import find_spec

from scrapy.settings import BaseSettings, default_settings

from webtext_scrapy.crawl.exporters import CsvExporter, XmlExporter
from webtext_scrapy.crawl.settings import Options, SettingError
from webtext_scrapy.crawl.state.feeds import set_append_mode
from webtext_scrapy.crawl.state.middleware import StateMiddleware
from webtext_scrapy.middlewares import CleaningMiddleware, VisitMiddleware
from webtext_scrapy.pipelines import WebtextPipeline

COMPONENTS = (
    # After redirects, decompression and retries (550 and up) have produced the final response.
    ("DOWNLOADER_MIDDLEWARES", CleaningMiddleware, 545),
    # Before HttpErrorMiddleware (50), which sends responses to the errback.
    ("SPIDER_MIDDLEWARES", VisitMiddleware, 10),
    # First, so that the project's pipelines see the fields.
    ("ITEM_PIPELINES", WebtextPipeline, 0),
)


class Addon:
    """`ADDONS = {"webtext_scrapy.Addon": 500}` gives every item the main text of its page."""

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        # This runs before the spiders are imported, and they may import scrapy_splash.
        if settings.get("SPLASH_URL"):
            _require_extra("splash", "SPLASH_URL")
            import_module("webtext_scrapy.splash")

    def update_settings(self, settings: BaseSettings) -> None:
        if settings.get("SPLASH_URL"):
            _require_extra("splash", "SPLASH_URL")
            from webtext_scrapy.splash import enable_splash

            enable_splash(settings)
        if "scrapy_redis" in str(settings["SCHEDULER"]):
            _require_extra("redis", "SCHEDULER")
        if "scrapy_playwright" in str(settings.getdict("DOWNLOAD_HANDLERS")):
            _require_extra("playwright", "DOWNLOAD_HANDLERS")

        options = Options.from_settings(settings)
        for name, component, priority in COMPONENTS:
            settings.setdefault_in_component_priority_dict(name, component, priority)
        for feed_format, exporter in (("csv", CsvExporter), ("xml", XmlExporter)):
            if feed_format not in settings["FEED_EXPORTERS"]:
                settings["FEED_EXPORTERS"][feed_format] = exporter
        if options.state_path:
            set_append_mode(settings, options.state_path)
            # After every middleware that changes or drops a callback's output.
            settings.setdefault_in_component_priority_dict("SPIDER_MIDDLEWARES", StateMiddleware, 5)
        if options.worker_count:
            # Scrapy stops downloading while responses exceed this size, as one large page
            # does while a worker extracts it. The executor applies its own backpressure.
            size_bytes = default_settings.RESPONSE_MAX_ACTIVE_SIZE + 2 * options.max_size
            settings.set("RESPONSE_MAX_ACTIVE_SIZE", size_bytes, "addon")


def _require_extra(extra: str, setting: str) -> None:
    if find_spec(f"scrapy_{extra}") is None:
        hint = f"Install it with: pip install scrapy-{extra}"
        raise SettingError(f"{setting} needs the extra webtext-scrapy[{extra}]. {hint}")
