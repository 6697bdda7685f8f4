"""Apply the Crawl-delay of robots.txt, which Scrapy parses but does not use."""

from time import monotonic

from scrapy import Request, signals
from scrapy.core.downloader import Slot
from scrapy.crawler import Crawler
from scrapy.robotstxt import RobotParser

from webtext_scrapy.crawl.service import Component


class CrawlDelay(Component):
    """An extension. It must be loaded after AutoThrottle, whose delay it raises."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._delays: dict[str, float] = {}  # in seconds, by download slot
        crawler.signals.connect(self._read_delay, signals.robots_parsed)
        crawler.signals.connect(self._restart_delay, signals.response_downloaded)
        # Scrapy discards idle slots, and creates them again with the default delay.
        crawler.signals.connect(self._apply_delay, signals.request_reached_downloader)

    def _read_delay(self, robotparser: RobotParser, request: Request) -> None:
        settings = self.crawler.settings
        user_agent = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]
        if delay := robotparser.crawl_delay(user_agent):
            self._delays[self.crawler.engine.downloader.get_slot_key(request)] = delay
            self._restart_delay(request)

    def _apply_delay(self, request: Request) -> Slot | None:
        """Return the slot of `request`, if it has a Crawl-delay."""
        downloader = self.crawler.engine.downloader
        key = downloader.get_slot_key(request)
        if slot := downloader.slots.get(key) if key in self._delays else None:
            slot.delay = max(slot.delay, self._delays[key])
            slot.jitter, slot.concurrency = 0, 1
        return slot

    def _restart_delay(self, request: Request) -> None:
        """Count from the response, since a request can be sent later than it was dequeued."""
        if slot := self._apply_delay(request):
            slot.lastseen = monotonic()
