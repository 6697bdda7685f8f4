"""Resolve dates that depend on the fetch time: "3 hours ago", "昨天 08:30", "03-17"."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta, timezone

from webtext_scrapy.core.metadata.dates.absolute import (
    MONTH_WORD,
    ORDINAL_SUFFIX,
    format_either_order,
    is_year_first,
)
from webtext_scrapy.core.metadata.dates.calendars import format_date
from webtext_scrapy.core.metadata.dates.context import DateContext
from webtext_scrapy.core.metadata.dates.times import MONTH, DateMatch, match_with_time
from webtext_scrapy.core.metadata.dates.vocabulary import (
    NUMBER_PLACEHOLDER,
    TOKEN,
    get_month_number,
    get_relative_offset,
    normalize_term,
)

_CJK_MONTH_DAY = re.compile(r"(?<![\d年])(\d\d?)\s?[月월]\s?(\d\d?)\s?[日号號일]")
_NUMERIC_PAIR = re.compile(r"(?<![\d./:-])(?:(\d\d)[-/](\d\d)|(\d\d?)\.(\d\d?)\.)(?![\d./-]|:\d)")
_NAMED_MONTH_PATTERNS = (
    re.compile(rf"(?<![\d:])(?P<day>\d\d?){ORDINAL_SUFFIX} (?:de |of )?(?P<month>{MONTH_WORD})"),
    re.compile(rf"(?<!\w)(?P<month>{MONTH_WORD})\.? (?P<day>\d\d?){ORDINAL_SUFFIX}(?![\d:])"),
)
_FOLLOWING_WORD = re.compile(r"\s?(?!(?:at|um|by|von)\b)[a-zа-я岁人名个元]")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_LABEL_END = re.compile(
    r"(?:^|[:：|·•,(\[于於-]|\b(?:posted|published|updated))\s*$", re.IGNORECASE
)
_MAX_TERM_TOKENS, _MAX_COUNT_DIGITS = 6, 3
_LEAP_YEAR = 2000
# The UTC offset of languages that are written in one time zone.
_LANGUAGE_OFFSET_HOURS = {"zh": 8, "ja": 9, "ko": 9, "th": 7, "vi": 7}


def find_relative_date(text: str, context: DateContext) -> DateMatch | None:
    """Return the first relative or year-less date. It is None without `context.fetched_at`."""
    if (fetched_at := context.fetched_at) is None:
        return None
    today = _get_local_day(fetched_at, context.language)
    if match := _find_offset(text, context.language, fetched_at, today):
        return match
    if _YEAR.search(text):
        return None
    # The page's time zone can be a day ahead of that of `fetched_at`.
    latest = today + timedelta(days=1)
    for span, iso in _find_month_days(text, context):
        if iso:
            month_day = int(iso[5:7]), int(iso[8:])
            year = latest.year - (month_day > (latest.month, latest.day))
            if resolved := format_date(year, *month_day):
                return match_with_time(text, *span, resolved)
    return None


def _get_local_day(fetched_at: datetime, language: str) -> date:
    """A crawl reports `fetched_at` in UTC, but "yesterday" refers to the site's time zone."""
    if fetched_at.utcoffset() == timedelta() and language in _LANGUAGE_OFFSET_HOURS:
        zone = timezone(timedelta(hours=_LANGUAGE_OFFSET_HOURS[language]))
        return fetched_at.astimezone(zone).date()
    return fetched_at.date()


def _find_offset(text: str, language: str, now: datetime, today: date) -> DateMatch | None:
    tokens = [*TOKEN.finditer(text)]
    terms = [NUMBER_PLACEHOLDER if t[0].isdecimal() else normalize_term(t[0]) for t in tokens]
    for first in range(len(tokens)):
        for stop in range(min(first + _MAX_TERM_TOKENS, len(tokens)), first, -1):
            if not (offset := get_relative_offset("".join(terms[first:stop]), language)):
                continue
            (unit, count), start, end = offset, tokens[first].start(), tokens[stop - 1].end()
            if count is None:
                digits = tokens[terms.index(NUMBER_PLACEHOLDER, first)][0]
                if len(digits) > _MAX_COUNT_DIGITS:
                    return None
                return DateMatch(start, end, _subtract_offset(now, today, unit, int(digits)))
            match = match_with_time(text, start, end, _subtract_offset(now, today, unit, count))
            # A bare word is a date only on its own: "USA Today" and "Today's news" are not.
            is_isolated = (
                _LABEL_END.search(text, 0, start) and not text[end:].lstrip()[:1].isalpha()
            )
            if match.end > end or is_isolated or (unit != "day" and count):
                return match
    return None


def _subtract_offset(now: datetime, today: date, unit: str, count: int) -> str:
    """Return a date with a precision that matches `unit`."""
    if unit == "year":
        return str(today.year - count)
    if unit == "month":
        year, month_index = divmod(12 * today.year + today.month - 1 - count, 12)
        return date(year, month_index + 1, 1).isoformat()[MONTH]
    offset = timedelta(**{f"{unit}s": count})
    if unit in ("day", "week"):
        return (today - offset).isoformat()
    return (now - offset).isoformat(timespec="minutes")


def _find_month_days(text: str, context: DateContext) -> Iterator[tuple[tuple[int, int], str]]:
    """Yield the span of each candidate, and its date in `_LEAP_YEAR` or ""."""
    for match in _CJK_MONTH_DAY.finditer(text):
        yield match.span(), format_date(_LEAP_YEAR, int(match[1]), int(match[2]))
    for pattern in _NAMED_MONTH_PATTERNS:
        for match in pattern.finditer(text):
            month = get_month_number(match["month"], context.language)
            yield match.span(), format_date(_LEAP_YEAR, month, int(match["day"]))
    for match in _NUMERIC_PAIR.finditer(text):
        if _FOLLOWING_WORD.match(text, match.end()):
            continue  # A range or a score, as in "10-12 people".
        first, second = map(int, filter(None, match.groups()))
        # "03-17" is ISO 8601 without its year.
        is_month_first = "-" in match[0] or is_year_first(text, context)
        is_day_first = not is_month_first and ("." in match[0] or context.is_day_first)
        yield match.span(), format_either_order(_LEAP_YEAR, first, second, is_day_first)
