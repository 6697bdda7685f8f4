"""Find the next page of a listing, from its pager's labels, numbers and URLs."""

import re
from collections import defaultdict
from itertools import islice

from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.metadata.pagination.links import (
    PagerLink,
    PaginationSignal,
    parse_page_number,
)
from webtext_scrapy.core.metadata.pagination.scripts import find_scripted_next_page
from webtext_scrapy.core.metadata.pagination.urls import (
    adds_comment_parameter,
    find_added_number,
    find_increment,
    has_page_word,
    normalize_pagination_url,
)
from webtext_scrapy.core.metadata.ranking import (
    Candidate,
    MetadataModel,
    load_metadata_model,
    select_value,
)

_FOREIGN_NAMES = re.compile(r"calendar|kalender|carousel|slider|comments?-(?:nav|pag)|datepicker")
_ORIGIN = re.compile(r"^\w+://[^/?]*")
_NUMERIC_SUFFIX = re.compile(r"[/_,-][a-z/_-]{0,10}\d{1,4}")
_CURRENT_NAMES = re.compile(r"current|active|selected|\b(?:on|cur|now|this\w*)\b")
# The numbers of one pager have a common ancestor within this many levels.
_PAGER_LEVELS, _FOREIGN_LEVELS = 3, 5
_MAX_PAGER_TEXTS = 200


def find_next_listing_page(
    dom: Dom, links: list[PagerLink], model: MetadataModel | None = None
) -> str | None:
    ranker = (model or load_metadata_model()).pager_ranker
    return select_value(ranker, [find_pager_candidates(dom, links)]) or find_scripted_next_page(dom)


def find_pager_candidates(dom: Dom, links: list[PagerLink]) -> list[Candidate[str]]:
    """Return each distinct target that can be the next page, with its features."""
    current_url = normalize_pagination_url(dom.urls.page_url)
    links = [link for link in links if not _is_foreign(link.element)]
    signals: defaultdict[str, PaginationSignal] = defaultdict(lambda: PaginationSignal.NONE)
    for link in links:
        signals[link.url] |= link.signal
    next_number_urls = _find_next_number_urls(links, current_url)
    candidates: list[Candidate[str]] = []
    for url, signal in signals.items():
        if not (relation := _compare_urls(current_url, normalize_pagination_url(url))):
            continue
        labels = [f"{flag.name}" for flag in signal if flag is not PaginationSignal.NUMBER]
        labels += ["next_number"] * (url in next_number_urls)
        # The other numbers of a pager are candidates only by their URLs.
        if labels or relation == "next_number_url":
            features = ["bias", relation, *labels, *(f"{label}:{relation}" for label in labels)]
            candidates.append((url, features + ["numbered_pager"] * bool(next_number_urls)))
    return candidates


def is_next_url(current_url: str, url: str) -> bool:
    """Whether `url` has the path of `current_url`, with the following page number."""
    # A site that has moved links to its new host.
    current_url, url = (_ORIGIN.sub("host", item) for item in (current_url, url))
    return _has_next_number(normalize_pagination_url(current_url), normalize_pagination_url(url))


def _has_next_number(current_url: str, url: str) -> bool:
    if increment := find_increment(current_url, url):
        return increment.step == 1 and increment.has_page_word
    return bool(find_added_number(current_url, url))


def _compare_urls(current_url: str, url: str) -> str:
    """Return how `url` differs from `current_url`, or "" if it cannot be a later page."""
    if url == current_url or adds_comment_parameter(current_url, url):
        return ""
    increment, decrement = find_increment(current_url, url), find_increment(url, current_url)
    if (increment and increment.is_date) or (decrement and decrement.has_page_word):
        return ""
    if _has_next_number(current_url, url):
        return "next_number_url"
    if has_page_word(url):
        return "page_parameter"
    is_id = increment and (increment.step == 1 or increment.prefix.endswith(("?p=", "id=")))
    if _extends_path(current_url, url) and not is_id:
        return "extended_path"
    # Some systems number their pages downward from the newest.
    if increment or decrement:
        return "other_number"
    return "other_query" if "?" in url else "other_path"


def _extends_path(current_url: str, url: str) -> bool:
    """Whether `url` has the current path with a query or a number, as for a cursor or an offset."""
    suffix = url.removeprefix(current_url.partition("?")[0])
    return suffix.startswith("?") or _NUMERIC_SUFFIX.fullmatch(suffix) is not None


def _find_next_number_urls(links: list[PagerLink], current_url: str) -> set[str]:
    """Return the target of the number after the current page's, in each numbered pager."""
    pagers: defaultdict[Element, list[PagerLink]] = defaultdict(list)
    for link in links:
        if link.number:
            pagers[_find_pager(link.element)].append(link)
    urls = set()
    for pager, members in pagers.items():
        if (number := _find_current_number(pager, members, current_url)) is not None:
            urls |= {link.url for link in members if link.number == number + 1}
    return urls


def _find_pager(element: Element) -> Element:
    """Return the nearest ancestor that has other content than the link `element`."""
    for _ in range(_PAGER_LEVELS):
        if (parent := element.getparent()) is None:
            break
        has_sibling = element.getnext() is not None or element.getprevious() is not None
        element = parent
        if has_sibling:
            break
    return element


def _find_current_number(pager: Element, links: list[PagerLink], current_url: str) -> int | None:
    """The current page's number links to `current_url`, is highlighted, or is not a link."""
    for link in links:
        parent = link.element.getparent()
        parent_class = "" if parent is None or parent is pager else parent.get("class", "")
        class_names = f"{link.element.get('class', '')} {parent_class}".lower()
        is_highlighted = _CURRENT_NAMES.search(class_names.replace("inactive", ""))
        if is_highlighted or link.element.get("aria-current"):
            return link.number
    numbers = {link.number for link in links}
    texts = islice(pager.itertext(), _MAX_PAGER_TEXTS)
    unlinked = [n for text in texts if (n := parse_page_number(text.strip()[:20])) not in numbers]
    own_numbers = (
        link.number for link in links if normalize_pagination_url(link.url) == current_url
    )
    return next((n for n in unlinked if n and n + 1 in numbers), next(own_numbers, None))


def _is_foreign(element: Element) -> bool:
    ancestors = islice(element.iterancestors("div", "table", "nav", "ul"), _FOREIGN_LEVELS)
    names = " ".join(f"{item.get(b'class', '')} {item.get(b'id', '')}" for item in ancestors)
    return _FOREIGN_NAMES.search(names.lower()) is not None
