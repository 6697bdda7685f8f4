"""Compare the URLs of consecutive pages."""

import re
from itertools import takewhile
from operator import eq
from typing import NamedTuple
from urllib.parse import unquote

from webtext_scrapy.core.metadata.pagination.links import MAX_URL_CHARACTERS

_PAGE_WORD = r"(?:page[ds]?|pg|pn|seite|pagina|strona|sayfa)(?:[_-]?(?:no|num|number|index|id))?"
_PAGE_PARAMETER = re.compile(rf"{_PAGE_WORD}[/=_-]?$")
# What the second page adds to the first page's URL: "_2", "/2/", "?page=2", "/index_1.html".
_ADDED_NUMBER = re.compile(
    rf"(?:[/_,.~?&-]+(?:index_|[a-z_-]*{_PAGE_WORD}[/=_-]?|p[/=_-]?)?|{_PAGE_WORD}|p)0?[12]"
)
# What varies between URLs of one page: scheme, "www.", tracking, a default file, an extension.
_INSIGNIFICANT_PART = re.compile(
    r"^https?://(?:www\.)?|#.*|(?<=[?&])(?:utm_\w+|spm|from|ref|fbclid|gclid)=[^&#]*&?"
    r"|(?:/index)?\.(?:[sx]?html?|php|aspx?|jsp)(?=$|[?#/])|/(?=$|[?#])",
    re.DOTALL,
)
_NUMBER = re.compile(r"([0-9]{1,18})")
# The end of a URL up to the day or the month of a date.
_DATE_PREFIX = re.compile(r"(?<!\d)(?:19|20)\d\d[/_-](?:\d\d?[/_-])?$|(?:day|month|year|date)=$")
_YEAR = re.compile(r"(?:19|20)\d\d")
COMMENT_NAMES = re.compile(r"comment|kommentar|cpage|disqus|reviews?(?![a-z])|pinglun|replies")


class Increment(NamedTuple):
    """The only difference between two URLs: a number that grows."""

    # The URL before the number, and the digits of the current page.
    prefix: str
    digits: str
    step: int

    @property
    def has_page_word(self) -> bool:
        return _PAGE_PARAMETER.search(self.prefix[-20:]) is not None

    @property
    def is_date(self) -> bool:
        is_year = _YEAR.fullmatch(self.digits) and not self.has_page_word and self.step == 1
        return bool(is_year or _DATE_PREFIX.search(self.prefix[-20:]))


def normalize_pagination_url(url: str) -> str:
    return _INSIGNIFICANT_PART.sub("", unquote(url[:MAX_URL_CHARACTERS]).lower()).rstrip("?&/")


def adds_comment_parameter(current_url: str, candidate_url: str) -> bool:
    return len(COMMENT_NAMES.findall(candidate_url)) > len(COMMENT_NAMES.findall(current_url))


def find_added_number(current_url: str, candidate_url: str) -> str:
    """Return the second page's number with its prefix, if the URLs differ only by that."""
    added_length = len(candidate_url) - len(current_url)
    if added_length <= 0:
        return ""
    shared_length = sum(
        1 for _ in takewhile(bool, map(eq, current_url, candidate_url, strict=False))
    )
    # The insertion can start with the same characters as the text after it.
    for start in range(shared_length, max(shared_length - added_length, 0), -1):
        suffix, insertion = current_url[start:], candidate_url[start : start + added_length]
        if candidate_url[start + added_length :] == suffix and not suffix[:1].isalnum():
            return insertion if _ADDED_NUMBER.fullmatch(insertion) else ""
    path, _, query = current_url.partition("?")
    parameters = set(candidate_url.removeprefix(f"{path}?").split("&"))
    differences = parameters ^ set(filter(None, query.split("&")))
    insertion = f"?{differences.pop()}" if len(differences) == 1 else ""
    return insertion if _ADDED_NUMBER.fullmatch(insertion) else ""


def find_increment(current_url: str, candidate_url: str) -> Increment | None:
    current_parts, candidate_parts = _NUMBER.split(current_url), _NUMBER.split(candidate_url)
    if len(current_parts) != len(candidate_parts):
        return None
    changes = [index for index, part in enumerate(current_parts) if part != candidate_parts[index]]
    # Numbers have the odd indexes.
    if len(changes) != 1 or not (index := changes[0]) % 2:
        return None
    step = int(candidate_parts[index]) - int(current_parts[index])
    return (
        Increment("".join(current_parts[:index]), current_parts[index], step) if step > 0 else None
    )


def has_page_word(url: str) -> bool:
    """Whether `url` has a number that follows a word for "page" or "offset"."""
    return re.search(rf"(?:{_PAGE_WORD}|offset|start|skip|index_|list_)[/=_-]?\d", url) is not None
