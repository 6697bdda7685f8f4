"""The default settings of the news spider."""

from webtext_scrapy.core import fields

BOT_NAME = "webtext-news"
USER_AGENT = "webtext-news (a Scrapy spider)"

ADDONS = {"webtext_scrapy.Addon": 500}
WEBTEXT_FIELDS = {name: name for name in fields.FIELDS} | {"text": "body_text"}
WEBTEXT_JOIN_PAGES = 20

ROBOTSTXT_OBEY = True
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 1.0
DOWNLOAD_DELAY = 0.5
CONCURRENT_REQUESTS_PER_DOMAIN = 2
DOWNLOAD_MAXSIZE = 64 * 1024 * 1024
DOWNLOAD_TIMEOUT = 60
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True

# Breadth first: the pages that a front page links to are the newest.
DEPTH_PRIORITY = 1
SCHEDULER_DISK_QUEUE = "scrapy.squeues.PickleFifoDiskQueue"
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"

FEED_EXPORT_ENCODING = "utf-8"

# At DEBUG, Scrapy logs every article in full.
LOG_LEVEL = "INFO"
# Each of these opens a local port that runs code.
REMOTE_CONTROL_ENABLED = False
TELNETCONSOLE_ENABLED = False
