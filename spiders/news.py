"""`scrapy crawl news -a url=https://example.com/ -O articles.jsonl`, or the demo site."""

from typing import Any, Self

from scrapy.crawler import Crawler

from spiders.demo_site import serve_demo_site
from webtext_scrapy.crawl.news import spider


class NewsSpider(spider.NewsSpider):
    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        if "url" not in kwargs and not args:
            kwargs["url"] = serve_demo_site()
            crawler.settings.update({"AUTOTHROTTLE_ENABLED": False, "DOWNLOAD_DELAY": 0}, "spider")
        return super().from_crawler(crawler, *args, **kwargs)
