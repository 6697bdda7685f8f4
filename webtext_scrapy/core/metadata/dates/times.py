"""Parse the time of day and the UTC offset that follow a date."""

import re
from typing import NamedTuple

from webtext_scrapy.core.metadata.patterns import build_alternation

_PREPOSITION = build_alternation(
    r"[(（]\w{1,3}[)）] 星期\w 周\w at um à às a_las alle ore om o klo?\.? в о г\.,? ساعت เวลา"
)
_TIME = re.compile(
    rf"(?:T|\.?[\s,،|·•@/–—-]*+{_PREPOSITION}?\s*)"
    r"(?P<period>上午|下午|晚上|午前|午後|오전|오후)?\s*"
    r"(?P<hour>\d\d?)\s?[:：∶h时時](?P<minute>\d\d)(?!\d)分?"
    r"(?:[:：∶](?P<second>\d\d)(?:[.,]\d+)?)?\s?(?:(?P<meridiem>[APap])\.?[Mm]\b\.?|Uhr)?"
    r"\s?(?P<zone>Z\b|[A-Z]{3,4}\b)?"
    r"(?:(?P<sign>[+-])(?P<offset_hours>\d\d?):?(?P<offset_minutes>00|30|45)?\b)?"
)
_AFTERNOON_MARKERS = frozenset({"下午", "晚上", "午後", "오후", "p", "P"})
# Only unambiguous abbreviations: CST, IST and BST each stand for several offsets.
_ZONE_OFFSET_HOURS = {
    "Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "MSK": 3, "HKT": 8,
    "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "EDT": -4, "EST": -5, "MDT": -6,
    "PDT": -7, "PST": -8,
}  # fmt: skip
MAX_OFFSET_HOURS = 14
# Slices of an ISO 8601 string.
MONTH, DAY = slice(len("YYYY-MM")), slice(len("YYYY-MM-DD"))


class DateMatch(NamedTuple):
    """A date and its offsets in a text. `iso` is empty if the date is ambiguous or invalid."""

    start: int
    end: int
    iso: str


def match_with_time(text: str, start: int, end: int, iso: str) -> DateMatch:
    """Return the match of the date `iso` at `text[start:end]`, extended by a following time."""
    time = _TIME.match(text, end) if len(iso) == DAY.stop else None
    if time is None:
        return DateMatch(start, end, iso)
    hour, minute, second = int(time["hour"]), int(time["minute"]), time["second"]
    if (period := time["period"] or time["meridiem"]) and hour <= 12:
        hour = hour % 12 + 12 * (period in _AFTERNOON_MARKERS)
    if hour > 23 or minute > 59 or int(second or 0) > 59:
        return DateMatch(start, end, iso)
    seconds = f":{int(second):02}" if second else ""
    iso = f"{iso}T{hour:02}:{minute:02}{seconds}{_format_offset(time)}"
    return DateMatch(start, time.end(), iso)


def _format_offset(time: re.Match[str]) -> str:
    zone, sign = time["zone"], time["sign"]
    # "10:00-12:00" is a range, so a minus sign is an offset only after a zone, seconds or "T".
    is_offset = sign == "+" or zone or time["second"] or time[0].startswith("T")
    if sign and is_offset and (hours := int(time["offset_hours"])) <= MAX_OFFSET_HOURS:
        return f"{sign}{hours:02}:{time['offset_minutes'] or '00'}"
    return f"{_ZONE_OFFSET_HOURS[zone]:+03}:00" if zone in _ZONE_OFFSET_HOURS else ""
