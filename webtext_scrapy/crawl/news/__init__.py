"""The news spider behind `webtext crawl` and `scrapy crawl news`."""
