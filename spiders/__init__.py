"""An example Scrapy project: a news spider and a demo site for it to crawl."""
