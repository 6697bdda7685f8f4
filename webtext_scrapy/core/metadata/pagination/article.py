"""Find an article's next page: a link that says so, to this page's URL with the next number.

Neither signal suffices alone. Blogs put `rel=next` on the next article, and the next article's
number often follows this article's.
"""

import re
from collections import defaultdict
from collections.abc import Callable

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.tags import ASIDE
from webtext_scrapy.core.metadata.bylines import is_comments_heading
from webtext_scrapy.core.metadata.pagination.links import (
    PagerLink,
    PaginationSignal,
)
from webtext_scrapy.core.metadata.pagination.urls import (
    COMMENT_NAMES,
    Increment,
    adds_comment_parameter,
    find_added_number,
    find_increment,
    has_page_word,
    normalize_pagination_url,
)

_FORWARD_SIGNALS = PaginationSignal.NEXT | PaginationSignal.NEXT_PAGE | PaginationSignal.NUMBER
# The last word of a URL before a number that counts separate documents.
_SERIES_WORD = re.compile(
    r"(?:\b|_)(?:ch|chap|chapter|part|section|sec|lesson|step|episode|day|week|issue|vol|no"
    r"|kapitel|teil|chapitre|capitulo)s?[/_-]$"
)
# Under a plain "Next", a number after one of these words is an id.
_DOCUMENT_WORD = re.compile(r"\b(?:news|article|post|item|release|notice)s?_$")
_ARTICLE_ID = re.compile(r"[0-9]{2}[/_,-]$")
_TRAILING_NUMBER = re.compile(r"(?<![a-z0-9])[0-9]{1,3}$")
_WORD = re.compile(r"[^\W\d_]+")
# A larger number is an article's id. Under a plain "Next", the second limit applies.
_MAX_PAGE_COUNT, _MAX_UNCONFIRMED_PAGE_COUNT = 200, 9
# A pager is in the body's last blocks, or starts within this many characters after the body.
_CLOSING_BLOCKS, _MAX_GAP_CHARACTERS = 20, 800


def find_next_page(
    article: ArticleRegion, links: list[PagerLink], *, is_thread: bool
) -> str | None:
    # The position test is costly, and few pages have a link that passes the URL test.
    url = _select_continuation(article, links, lambda link: True)
    # A thread's pager can be anywhere, and its posts often have the class names of comments.
    if not url or is_thread:
        return url
    return _select_continuation(article, links, _build_position_test(article))


def _select_continuation(
    article: ArticleRegion, links: list[PagerLink], is_in_pager: Callable[[PagerLink], bool | None]
) -> str | None:
    signals: defaultdict[str, PaginationSignal] = defaultdict(lambda: PaginationSignal.NONE)
    for link in links:
        if (is_own := is_in_pager(link)) is not None:
            signals[link.url] |= link.signal if is_own else PaginationSignal.OTHER_ARTICLE
    current_url = normalize_pagination_url(article.dom.urls.page_url)
    earlier_urls = {
        normalize_pagination_url(link.url)
        for link in links
        if link.signal is PaginationSignal.PREVIOUS or link.number == 1
    }
    for url in sorted(signals, key=lambda url: PaginationSignal.NEXT_PAGE not in signals[url]):
        signal = signals[url] & _FORWARD_SIGNALS
        # WordPress appends "-2" to the slug of a second post with the same title.
        is_duplicate_slug = url.rstrip("/").endswith("-2") and not has_page_word(url[-12:])
        is_doubtful = PaginationSignal.OTHER_ARTICLE in signals[url] or is_duplicate_slug
        if not signal or (signal is PaginationSignal.NEXT and is_doubtful):
            continue
        candidate_url = normalize_pagination_url(url)
        if _is_continuation(article, current_url, candidate_url, signal, earlier_urls):
            return url
    return None


def _build_position_test(article: ArticleRegion) -> Callable[[PagerLink], bool | None]:
    """The test is False for a link of comments or a sidebar, and None for one far above."""
    nodes = article.nodes
    is_excluded = article.build_exclusion_test(
        lambda node: (
            nodes.flags[node] & ASIDE & ~nodes.flags[article.container_node]
            or nodes.has_name(node, COMMENT_NAMES)
        )
    )
    following = article.get_following_blocks(_MAX_GAP_CHARACTERS)
    stop = next((b for b in following if is_comments_heading(article, b)), following.stop)
    start = max(article.content_range.start, article.content_range.stop - _CLOSING_BLOCKS)

    def is_in_pager(link: PagerLink) -> bool | None:
        if not (node := nodes.element_indexes.get(link.anchor)):
            parent = link.anchor.getparent()
            return parent is None or not is_excluded(nodes.element_indexes.get(parent, 0))
        if is_excluded(node):
            return False
        if nodes.text_starts[node] < nodes.block_offsets[start]:
            return None
        if nodes.text_starts[node] < nodes.block_offsets[stop]:
            return True
        # A distant "Next page" says nothing about the same URL in <link rel=next>.
        return None if link.signal is PaginationSignal.NEXT_PAGE else False

    return is_in_pager


def _is_continuation(
    article: ArticleRegion,
    current_url: str,
    candidate_url: str,
    signal: PaginationSignal,
    earlier_urls: set[str],
) -> bool:
    if current_url == candidate_url or adds_comment_parameter(current_url, candidate_url):
        return False
    if not current_url:
        return PaginationSignal.NEXT_PAGE in signal
    if find_added_number(current_url, candidate_url):
        return True
    if increment := find_increment(current_url, candidate_url):
        return _is_page_increment(article, increment, signal, earlier_urls)
    # A URL without a page number needs "Next page", and a pager's number or only a new query.
    is_same_host = current_url.partition("/")[0] == candidate_url.partition("/")[0]
    adds_query = candidate_url.startswith((f"{current_url}?", f"{current_url}&"))
    is_confirmed = PaginationSignal.NEXT_PAGE in signal and (
        adds_query or PaginationSignal.NUMBER in signal
    )
    return is_same_host and is_confirmed and not _TRAILING_NUMBER.search(candidate_url[-5:])


def _is_page_increment(
    article: ArticleRegion, increment: Increment, signal: PaginationSignal, earlier_urls: set[str]
) -> bool:
    """Whether the number counts pages of `article`, rather than articles, chapters or days."""
    prefix, digits, step = increment
    if step != 1 or int(digits) >= _MAX_PAGE_COUNT or increment.is_date:
        return False
    # A link to page 1, at the URL without the number, shows that the number is a suffix.
    if increment.has_page_word or prefix.removesuffix("index_")[:-1] in earlier_urls:
        return True
    if prefix.endswith(("?p=", "&p=")):  # WordPress identifies posts by "?p=".
        return signal is not PaginationSignal.NEXT
    if prefix[-1:] not in ("/", "_", "-", ",") or _SERIES_WORD.search(prefix[-12:]):
        return False
    if signal is not PaginationSignal.NEXT:
        return not prefix.endswith("/") or _names_article(article, prefix)
    if digits.startswith("0") or int(digits) > _MAX_UNCONFIRMED_PAGE_COUNT:
        return False
    if _DOCUMENT_WORD.search(prefix[-12:]):
        return False
    return prefix.endswith("_") or (prefix.endswith("/") and _names_article(article, prefix))


def _names_article(article: ArticleRegion, prefix: str) -> bool:
    """Whether the last path segment of `prefix` is an id or a slug, rather than a section."""
    slug_words = _WORD.findall(prefix.rstrip("/").rpartition("/")[2])
    title_words = set(_WORD.findall((article.title or "").lower()))
    shared_count = sum(word in title_words for word in slug_words)
    is_slug = len(slug_words) > 3 or 2 * shared_count >= len(slug_words) > 0
    return is_slug or _ARTICLE_ID.search(prefix[-3:]) is not None
