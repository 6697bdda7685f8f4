"""Find the dates in a text that include their year."""

import re
from collections.abc import Iterator

from webtext_scrapy.core.metadata.dates.calendars import (
    ERA_OFFSETS,
    format_date,
    get_month_calendar,
)
from webtext_scrapy.core.metadata.dates.context import DateContext
from webtext_scrapy.core.metadata.dates.times import DateMatch, match_with_time
from webtext_scrapy.core.metadata.dates.vocabulary import get_month_number

MONTH_WORD = r"[^\s\d.,:;/|()\[\]·•–—-]{2,14}+"
ORDINAL_SUFFIX = r"(?:st|nd|rd|th|er|º|°|\.)?"
# Up to three words, with the dots of abbreviations.
_MONTH_PHRASE = r"[^\s\d.,:;/|()\[\]·•–—-][^\d,،:;/|()\[\]·•–—-]{1,27}+"
# Arabic pages often give a month under both of its names.
_SECOND_NAME = r"(?:[/(][ ؀-ۿ]{2,20}\)?)?"
_HAN_NUMERAL = "[〇○◯零OoОΟ０一二三四五六七八九十廿卅元]"
_HAN_DIGITS = str.maketrans("〇○◯零OoОΟ０一二三四五六七八九元", "0000000001234567891")

_CJK_DATE = re.compile(
    rf"(?:({'|'.join(ERA_OFFSETS)})\s*)?(?<!\d)({_HAN_NUMERAL}{{1,5}}|\d{{1,4}})\s*[年년]"
    rf"\s*({_HAN_NUMERAL}{{1,2}}|\d\d?)\s*[月월]\s*(?:({_HAN_NUMERAL}{{1,3}}|\d\d?)\s*[日号號일]?)?"
)
_NUMERIC_DATE = re.compile(
    r"(\d(?<![\d.]\d)\d{0,3})[ \u200f]?([-/.‐‑–—−－／．]) ?(\d\d?)[ \u200f]?\2 ?"
    r"(\d{4}(?!:)|\d\d?)(?!\.\d|\d(?!\d:))"
)
# "17-Mar-25", "17 มี.ค. 68" and "Mar 17 '25".
_SHORT_YEAR_PATTERNS = (
    re.compile(
        r"(?P<day>\d(?<!\d\d)\d?)(?P<month>[-/][A-Za-z]{3}[-/]| [ก-๛.]{4,12} |\.? \w{3,9} ['’])"
        r"(?P<year>\d\d)(?![\d/:-])"
    ),
    re.compile(r"(?P<month>\b[A-Z][a-z]{2,8}) (?P<day>\d\d?),? ['’](?P<year>\d\d)\b"),
)
_YEAR = re.compile(r"\d(?<!\d\d)\d{3}(?!\d)")
_DAY = r"(?P<day>\d(?<![\d:]\d)\d?)"
# The first two patterns end where a year starts, and the others start where it ends.
_PATTERNS_BEFORE_YEAR = (
    re.compile(
        rf"{_DAY}\s?{ORDINAL_SUFFIX}[\s/-]*+(?:(?i:tháng|thg|th) ?(?P<number>\d\d?)(?: năm)?"
        rf"|(?P<month>{_MONTH_PHRASE}){_SECOND_NAME})[\s,،/-]*+$"
    ),
    re.compile(
        rf"(?<![^\W\d])(?:Tháng (?P<number>\d\d?) |(?P<month>{MONTH_WORD}))"
        rf"[\s./-]*+(?P<day>\d\d?)\s?{ORDINAL_SUFFIX}[\s,/-]++"
        r"(?:\d\d:\d\d:\d\d (?:[A-Z]{3,4} |[+-]\d{4} )?)?$"
    ),
)
_YEAR_SUFFIX = r"(?:\.? ?(?:m\.|gada|ж\.|жылғы|оны)|e?ko)?[\s.,-]++"
_PATTERNS_AFTER_YEAR = (
    re.compile(
        rf"{_YEAR_SUFFIX}(?:(?P<number>\d\d?)(?:-р)? сарын|(?P<month>{MONTH_WORD}))"
        r"[\s.-]++(?P<day>\d\d?)(?![\d:])(?: d\.)?"
    ),
    re.compile(rf"{_YEAR_SUFFIX}(?P<day>\d\d?)\.? (?P<month>{MONTH_WORD})"),
)
_MAX_CHARACTERS_BEFORE_YEAR = 36
_CJK_CHARACTER = re.compile("[぀-鿿가-힣]")
_YEAR_FIRST_LANGUAGES = ("zh", "ja", "ko", "hu", "mn", "lt", "sv", "fa")
# A two-digit year below this is in the 2000s.
_CENTURY_PIVOT = 60
# A two-digit year from this one on is Buddhist on a Thai page.
_MIN_BUDDHIST_YEAR = 45


def find_dates(text: str, context: DateContext) -> list[DateMatch]:
    """Return the dates of `text`, in order."""
    matches = [*find_numeric_dates(text, context)]
    if "月" in text or "월" in text:
        matches += _find_cjk_dates(text, context.language)
    else:
        matches += _find_named_month_dates(text, context.language, matches)
    return sorted(matches)


def find_numeric_dates(text: str, context: DateContext) -> Iterator[DateMatch]:
    for match in _NUMERIC_DATE.finditer(text):
        first, separator, second, third = match.groups()
        is_day_first = separator == "." or context.is_day_first
        if len(first) > 2:
            iso = format_date(int(first), int(second), int(third))
        elif len(third) == 4:
            iso = format_either_order(int(third), int(first), int(second), is_day_first)
        elif len(third) != 2 or (separator == "." and len(first + second) < 4):
            continue  # As likely a version or a section number.
        elif len(first) == 2 and is_year_first(text, context):
            iso = format_date(_expand_year(first, context.language), int(second), int(third))
        else:
            year = _expand_year(third, context.language)
            iso = format_either_order(year, int(first), int(second), is_day_first)
        yield match_with_time(text, match.start(), match.end(), iso)


def is_year_first(text: str, context: DateContext) -> bool:
    """Whether the numeric dates of `text` are in the order year, month, day."""
    return context.language in _YEAR_FIRST_LANGUAGES or bool(_CJK_CHARACTER.search(text))


def format_either_order(year: int, first: int, second: int, is_day_first: bool | None) -> str:
    """Return "" if both orders of day and month are valid and `is_day_first` is None."""
    day_first, month_first = format_date(year, second, first), format_date(year, first, second)
    if not day_first or not month_first or day_first == month_first:
        return day_first or month_first
    if is_day_first is None:
        return ""
    return day_first if is_day_first else month_first


def _find_named_month_dates(
    text: str, language: str, numeric_matches: list[DateMatch]
) -> list[DateMatch]:
    matches = []
    for year in _YEAR.finditer(text):
        is_numeric = any(match.start <= year.start() < match.end for match in numeric_matches)
        if not is_numeric and (match := _match_around_year(year, language)):
            matches.append(match)
    for pattern in () if matches or numeric_matches else _SHORT_YEAR_PATTERNS:
        if date := pattern.search(text):
            month = get_month_number(date["month"].strip("-/. '’"), language)
            if iso := format_date(_expand_year(date["year"], language), month, int(date["day"])):
                matches.append(match_with_time(text, *date.span(), iso))
    return matches


def _match_around_year(year: re.Match[str], language: str) -> DateMatch | None:
    text, (start, end), year_number = year.string, year.span(), int(year[0])
    calendar = get_month_calendar(year_number)
    for pattern in (*_PATTERNS_BEFORE_YEAR, *_PATTERNS_AFTER_YEAR):
        if pattern in _PATTERNS_BEFORE_YEAR:
            match = pattern.search(text, max(start - _MAX_CHARACTERS_BEFORE_YEAR, 0), start)
        else:
            match = pattern.match(text, end)
        if match:
            name = match["month"]
            month = get_month_number(name, language, calendar) if name else int(match["number"])
            if month:
                iso = format_date(year_number, month, int(match["day"]))
                return match_with_time(text, min(start, match.start()), max(end, match.end()), iso)
    return None


def _find_cjk_dates(text: str, language: str) -> Iterator[DateMatch]:
    for match in _CJK_DATE.finditer(text):
        era, year_text, month, day = match.groups()
        year = _parse_numeral(year_text)
        if era:
            year += ERA_OFFSETS[era]
        elif len(year_text) == 2 and year_text.isdecimal():
            if language == "ja" or year >= _CENTURY_PIVOT:
                continue  # The year of an unnamed era.
            year += 2000
        if iso := format_date(year, _parse_numeral(month), _parse_numeral(day) if day else None):
            yield match_with_time(text, match.start(), match.end(), iso)


def _parse_numeral(numeral: str) -> int:
    """Parse digits, Chinese digits (二〇二四), or Chinese tens and units (二十三)."""
    digits = numeral.replace("廿", "二十").replace("卅", "三十").translate(_HAN_DIGITS)
    tens, ten_sign, units = digits.partition("十")
    if "十" in units:
        return 0
    return int(tens or 1) * 10 + int(units or 0) if ten_sign else int(digits)


def _expand_year(digits: str, language: str) -> int:
    year = int(digits)
    if language == "th" and year >= _MIN_BUDDHIST_YEAR:
        return 2500 + year
    century = 1400 if language == "fa" else 2000
    return century + year - 100 * (year >= _CENTURY_PIVOT)
