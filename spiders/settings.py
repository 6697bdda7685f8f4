"""The settings of the example project: those of `webtext crawl`, and its own."""

from webtext_scrapy.crawl.news.settings import *  # noqa: F403

SPIDER_MODULES = ["spiders.news"]
USER_AGENT = "webtext-news (an example Scrapy spider)"
