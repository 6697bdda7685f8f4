"""The logic behind the Scrapy components."""
