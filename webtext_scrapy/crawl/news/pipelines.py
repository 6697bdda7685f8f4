"""Keep the articles, each once, of all the pages that the news spider visits."""

import re
from hashlib import blake2b
from typing import Any
from urllib.parse import urlsplit

from scrapy.exceptions import DropItem
from scrapy.http import HtmlResponse, Response

from webtext_scrapy.core.status import Status
from webtext_scrapy.crawl.callback_context import current_context
from webtext_scrapy.crawl.constants import DROPPED_STAT, ENTRY_META_KEY
from webtext_scrapy.crawl.news.later_pages import LaterPageMiddleware
from webtext_scrapy.crawl.news.links import read_page_links
from webtext_scrapy.crawl.service import Component
from webtext_scrapy.crawl.state.middleware import RedundantItem, StateMiddleware

# The front page, and the pages that every site has. Some of them read like articles.
SITE_PAGE = re.compile(
    r"/(?:(?:about|contact)(?:[-_]?us)?|(?:privacy|cookies?)(?:[-_]policy)?|terms|log-?in|search"
    r"|index|default)?(?:\.\w+|/)?",
    re.IGNORECASE,
)
# No two of a billion articles share a digest of this size.
DIGEST_BYTES = 12
# A text of fewer characters may only refer to its images, which are then the content.
MAX_CAPTION_LENGTH = 200
# A key of the spider's state, which JOBDIR stores.
DIGESTS_STATE_KEY = "digests"


class ArticleFilter(Component):
    def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
        values = {attribute: item[field] for attribute, field in self.options.fields.items()}
        if reason := self._find_rejection_reason(item["url"], values):
            exception = DropItem
        elif reason := self._find_redundancy_reason(item["url"], values):
            exception = RedundantItem
        else:
            return item
        self.crawler.stats.inc_value(DROPPED_STAT.format(reason))
        raise exception(reason, log_level="DEBUG")

    def _find_rejection_reason(self, url: str, values: dict[str, Any]) -> str | None:
        context = current_context.get()
        # WEBTEXT_FIELDS may omit the status. An entry that is a file has the status not_html.
        status = values.get("status") or (context and context.item_status) or Status.OK
        response = context.response if context else None
        # An entry may be a notice that is only a list of files.
        is_entry = response is not None and ENTRY_META_KEY in response.meta
        is_file_list = status == Status.NOT_HTML or (status == Status.LISTING and is_entry)
        if status != Status.OK and not (is_file_list and values.get("attachments")):
            return status
        if _is_index_of_articles(response, values.get("articles", [])):
            return Status.LISTING
        parts = urlsplit(url)
        return "site_page" if not parts.query and SITE_PAGE.fullmatch(parts.path or "/") else None

    def _find_redundancy_reason(self, url: str, values: dict[str, Any]) -> str | None:
        later_pages = self.crawler.get_spider_middleware(LaterPageMiddleware)
        if later_pages and later_pages.is_joined(url):
            return "later_page"
        if not (content := _serialize_content(values)):
            return None
        # Copies match unless both show a date and the dates differ: a print version may omit it.
        date = (values.get("published") or "")[:10]
        undated, dated, any_date = (
            blake2b(f"{content}{suffix}".encode(), digest_size=DIGEST_BYTES).digest()
            for suffix in ("", f"\n{date}", "\n*")
        )
        digests = vars(self.crawler.spider)["state"].setdefault(DIGESTS_STATE_KEY, set())
        state = self.crawler.get_spider_middleware(StateMiddleware)
        for digest in (undated, dated if date else any_date):
            if digest in digests or (state and state.is_known(digest)):
                return "duplicate"
        new_digests = (dated, any_date) if date else (undated,)
        digests.update(new_digests)
        if state:
            state.add_aliases(url, new_digests)
        return None


def _is_index_of_articles(response: Response | None, articles: list[dict[str, Any]]) -> bool:
    """Return whether the page has several articles, and each title links to a page of its own."""
    if len(articles) < 2 or not isinstance(response, HtmlResponse):
        return False
    links = read_page_links(response)
    links.pop(response.url, None)
    titles = {title for link_titles in links.values() for title in link_titles}
    return all(article["title"] in titles for article in articles)


def _serialize_content(values: dict[str, Any]) -> str | None:
    """Return the title, the text and the file URLs as one string; None if there is no content."""
    text = values.get("text") or ""
    files = [*values.get("attachments", ())]
    if len(text) < MAX_CAPTION_LENGTH:
        files += values.get("images", ())
    lines = [str(values.get("title")), text, *(file["url"] for file in files)]
    return "\n".join(lines) if text or files else None
