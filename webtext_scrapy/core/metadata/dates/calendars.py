"""Convert a year, month and day of any supported calendar to an ISO 8601 date."""

from datetime import date

from hijridate import Hijri

# The Gregorian year before the first year of each era.
ERA_OFFSETS = {"民國": 1911, "民国": 1911, "令和": 2018, "平成": 1988, "昭和": 1925}
_BUDDHIST_OFFSET = -543
_GREGORIAN_YEARS = range(1900, 2060)
# The years in which web pages are published do not overlap, so a year identifies its calendar.
_MINGUO_YEARS = range(80, 150)
_PERSIAN_YEARS, _ISLAMIC_YEARS = range(1370, 1420), range(1420, 1480)
_BUDDHIST_YEARS = range(2500, 2600)
# `date.toordinal` of the day before the Persian epoch.
_PERSIAN_EPOCH_ORDINAL = 226894
# What systems print for a date that was never set.
UNSET_DATES = ("1970-01-01", "1969-12-31", "1900-01-01")


def get_month_calendar(year: int) -> str:
    """Return the CLDR name of the calendar whose months go with `year`."""
    if year in _PERSIAN_YEARS:
        return "persian"
    return "islamic" if year in _ISLAMIC_YEARS else "gregorian"


def format_date(year: int, month: int, day: int | None) -> str:
    """Return "YYYY-MM-DD", "YYYY-MM" if `day` is None, or "" if the date is invalid."""
    if day is None and get_month_calendar(year) != "gregorian":
        return ""
    try:
        result = _convert_to_gregorian(year, month, 1 if day is None else day)
    except ValueError, OverflowError:
        return ""
    iso = result.isoformat()
    if result.year not in _GREGORIAN_YEARS or iso in UNSET_DATES:
        return ""
    return iso if day else iso.removesuffix("-01")


def _convert_to_gregorian(year: int, month: int, day: int) -> date:
    if year in _PERSIAN_YEARS:
        if not 1 <= month <= 12 or not 1 <= day <= 30 + (month <= 6):
            raise ValueError(f"month {month} and day {day} are not a Persian date")
        # 8 of 33 years are leap years. The first 6 months have 31 days, and the next 5 have 30.
        year_start = 365 * (year - 1) + (8 * year + 21) // 33
        day_of_year = 30 * (month - 1) + min(month - 1, 6) + day
        return date.fromordinal(_PERSIAN_EPOCH_ORDINAL + year_start + day_of_year)
    if year in _ISLAMIC_YEARS:
        return date(*Hijri(year, month, day).to_gregorian().datetuple())
    if year in _MINGUO_YEARS:
        year += ERA_OFFSETS["民國"]
    elif year in _BUDDHIST_YEARS:
        year += _BUDDHIST_OFFSET
    return date(year, month, day)
