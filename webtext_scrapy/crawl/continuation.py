"""Decide whether a fetched page continues an article, or is a page of its own."""

import re
from urllib.parse import parse_qsl, urlsplit

_PAGE_WORD = r"(?:page|p\.|seite|p[aá]gina|strona|strana|sida|side|sivu|sayfa|trang|страница|стр\.)"
_NUMBER = r"\d{1,3}(?:\s*(?:/|of|von|de|sur|di|van|z|из)\s*\d{1,3})?"
# What a site adds to the title of a later page. A bare number can belong to the title: Chapter 2.
_PAGE_MARKER = re.compile(
    rf"[(\[（【]\s*(?:{_NUMBER}|[一二三四五六七八九十]{{1,3}}|[续續]|cont\.|suite)\s*[)\]）】]"
    rf"|\b{_PAGE_WORD}\s*{_NUMBER}|第?\s*[\d一二三四五六七八九十]{{1,3}}\s*(?:[页頁]|ページ目?|페이지)"
    r"|^(?:re|aw|回复)\s*[:：]"
    rf"|(?:\s[-–—|]\s|_){_NUMBER}$|\b(?:continued|fortsetzung|continuación|продолжение)\b",
    re.IGNORECASE,
)


def is_same_title(first_title: str, later_title: str) -> bool:
    """Return whether the titles are equal without page markers, case and punctuation."""
    first_key, later_key = (
        re.sub(r"[\W_]", "", _PAGE_MARKER.sub("", title)).casefold()
        for title in (first_title, later_title)
    )
    return first_key == later_key


def is_same_date(first_date: str, later_date: str) -> bool:
    """Compare two ISO 8601 dates to the day: the time of "3 hours ago" differs between fetches."""
    length = min(len(first_date), len(later_date), len("2026-03-17"))
    return first_date[:length] == later_date[:length]


def is_same_location(requested_url: str, target_url: str) -> bool:
    """Return whether a redirect to `target_url` only rewrites `requested_url`.

    It may add a path prefix or parameters, or turn `?page=2` into `/page/2/`.
    """
    requested, target = urlsplit(requested_url), urlsplit(target_url)
    requested_path, target_path = requested.path.rstrip("/"), target.path.rstrip("/")
    parameters = set(parse_qsl(requested.query)) - set(parse_qsl(target.query))
    if not parameters:
        return target_path.endswith(requested_path)
    added_segments = set(target_path.removeprefix(requested_path).split("/"))
    return target_path.startswith(requested_path) and {v for _, v in parameters} <= added_segments
