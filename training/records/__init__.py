"""Train the classifiers of `webtext_scrapy.core.records`."""
