"""Parse one date from a short string or from an element's attributes, as ISO 8601."""

import re
from datetime import UTC, datetime

from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.metadata.dates.absolute import MONTH_WORD, find_dates, find_numeric_dates
from webtext_scrapy.core.metadata.dates.calendars import UNSET_DATES, format_date
from webtext_scrapy.core.metadata.dates.context import DateContext
from webtext_scrapy.core.metadata.dates.relative import find_relative_date
from webtext_scrapy.core.metadata.dates.vocabulary import get_month_number

# No spelling of a date with its time is longer.
MAX_DATE_CHARACTERS = 80

_YEAR = "(?:19|20)[0-9][0-9]"
_ISO_DATETIME = re.compile(rf"{_YEAR}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?")
_COMPACT_DATE = re.compile(rf"({_YEAR})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?)?(?!\d)")
_YEAR_MONTH = re.compile(rf"({MONTH_WORD})\.?,? ({_YEAR})|({_YEAR})-(\d\d)")
# Seconds or milliseconds since the epoch, in the years 2001 to 2030.
_UNIX_TIMESTAMP = re.compile(r"(1[0-8][0-9]{8})(?:[0-9]{3})?")
_DATE_ATTRIBUTE = re.compile(r"datetime|content|title|data-.*(?:date|time|publish).*")
_UPDATE_ATTRIBUTE = re.compile("updat|modif")


def parse_date(text: str, context: DateContext) -> str | None:
    """Return the first date in the displayed `text`: absolute, relative or without a year."""
    text = " ".join(text.split())[:MAX_DATE_CHARACTERS]
    if iso := _parse_absolute_date(text, context):
        return iso
    match = find_relative_date(text, context)
    return match.iso if match else None


def parse_date_value(value: str, context: DateContext) -> str:
    """Return the date in a machine-readable `value`, or ""."""
    value = value.strip()[:MAX_DATE_CHARACTERS]
    if timestamp := _UNIX_TIMESTAMP.fullmatch(value):
        return datetime.fromtimestamp(int(timestamp[1]), UTC).isoformat()
    return _parse_absolute_date(value, context)


def parse_date_attributes(element: Element, context: DateContext) -> str:
    """Return the date in `datetime`, `content`, `title` or a `data-` attribute, or ""."""
    for name in sorted(element.keys(), key=lambda name: name != "datetime"):
        is_date = _DATE_ATTRIBUTE.fullmatch(name) and not _UPDATE_ATTRIBUTE.search(name)
        if is_date and (iso := parse_date_value(element.get(name, ""), context)):
            return iso
    return ""


def parse_year_month(text: str, context: DateContext) -> str:
    """Return "YYYY-MM" if `text` is a month with its year and nothing else, or ""."""
    if not (match := _YEAR_MONTH.fullmatch(text)):
        return ""
    month = get_month_number(match[1], context.language) if match[1] else int(match[4])
    return format_date(int(match[2] or match[3]), month, None)


def _parse_absolute_date(text: str, context: DateContext) -> str:
    # The fast path for nearly every declared date.
    if _ISO_DATETIME.fullmatch(text) and not text.startswith(UNSET_DATES):
        try:
            return datetime.fromisoformat(text).isoformat(timespec="seconds")
        except ValueError:
            pass
    if compact := _COMPACT_DATE.match(text):
        year, month, day, *time = compact.groups()
        text = f"{year}-{month}-{day} {':'.join(filter(None, time))}{text[compact.end() :]}"
    match = next(find_numeric_dates(text, context), None)
    matches = [match] if match else find_dates(text, context)
    return matches[0].iso if matches else parse_year_month(text, context)
