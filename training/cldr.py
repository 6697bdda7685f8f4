"""Generate the month names and relative dates of `core/metadata/dates/cldr.json` from CLDR.

npm install --legacy-peer-deps cldr-core cldr-dates-full cldr-cal-{persian,islamic}-full
python -m training.cldr node_modules
"""

import json
import re
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from webtext_scrapy.core.metadata.dates.vocabulary import (
    ANY_LANGUAGE,
    NUMBER_PLACEHOLDER,
    TOKEN,
    normalize_month_name,
    normalize_term,
)

type Table = dict[str, dict[str, Any]]

# Where languages disagree on a term, and the page declares none of them, the first one wins.
_MAJOR_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "pl", "ru", "tr", "id", "sv", "cs")
_REGIONAL_LOCALES = (
    "de-AT",
    "en-AU",
    "en-GB",
    "es-PE",
    "pt-PT",
    "ar-SY",
    "ar-MA",
    "ar-DZ",
    "zh-Hant-HK",
    "fa-AF",
    "uz-Cyrl",
)
_CALENDAR_PACKAGES = {
    "gregorian": "cldr-dates-full",
    "persian": "cldr-cal-persian-full",
    "islamic": "cldr-cal-islamic-full",
}
# The locales that use the Persian or the Islamic calendar.
_HIJRI_LOCALES = ("fa", "fa-AF", "ps", "ar", "ur", "en", "id", "ms", "tr")
_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
# Shorter Latin terms collide with the ordinary words of other languages.
_MIN_MONTH_CHARACTERS, _MIN_OFFSET_CHARACTERS = 4, 5
_VIETNAMESE_NUMBERS = (
    "một",
    "hai",
    "ba",
    "tư",
    "năm",
    "sáu",
    "bảy",
    "tám",
    "chín",
    "mười",
    "mười một",
    "mười hai",
)
# Spellings that are common on the web and absent from CLDR.
_EXTRA_MONTHS = {
    "gregorian": {
        "de": {"maerz": 3, "mrz": 3, "feber": 2, "febr": 2},
        "hi": {"सितम्बर": 9, "अक्टूबर": 10, "अक्तूबर": 10, "नवम्बर": 11, "दिसम्बर": 12},
        "id": {"ags": 8, "agt": 8, "agust": 8, "nop": 11},
        "vi": {f"tháng {name}": number for number, name in enumerate(_VIETNAMESE_NUMBERS, 1)},
        "he": {"במרס": 3},
    },
    "islamic": {"ar": {"ربيع الثاني": 4, "جمادى الأول": 5, "جمادى الثانية": 6, "جمادى الآخر": 6}},
}
_EXTRA_OFFSETS = {
    "second": "just now=0|刚刚=0|剛剛=0|{0}秒前|{0} secs ago",
    "minute": "a minute ago=1|半小时前=30|{0} mins ago|{0}分钟之前|منذ {0} دقيقة|منذ {0} دقائق"
    "|vor einer Minute=1",
    "hour": "an hour ago=1|{0}个小时前|{0}小时之前|منذ {0} ساعات|منذ {0} ساعة"
    "|vor einer Stunde=1|hace una hora=1",
    "day": "a day ago=1|昨日=1|今日=0|{0}日前|vor einem Tag=1|hace un día=1",
    "week": "a week ago=1|{0}星期前|vor einer Woche=1",
    "month": "a month ago=1|{0}月前|vor einem Monat=1",
    "year": "a year ago=1|vor einem Jahr=1",
}


def build_tables(directory: Path) -> dict[str, Table]:
    levels = json.loads((directory / "cldr-core/coverageLevels.json").read_bytes())
    modern = [name for name, level in levels["coverageLevels"].items() if level == "modern"]
    locales = [*dict.fromkeys((*_MAJOR_LANGUAGES, *modern, *_REGIONAL_LOCALES))]
    tables = {}
    for calendar, package in _CALENDAR_PACKAGES.items():
        calendar_locales = locales if calendar == "gregorian" else _HIJRI_LOCALES
        months: Table = defaultdict(dict)
        for locale in calendar_locales:
            data = _load_dates(directory / package, locale, f"ca-{calendar}")
            months[locale.partition("-")[0]] |= dict(_read_months(data["calendars"][calendar]))
        for language, names in _EXTRA_MONTHS.get(calendar, {}).items():
            months[language] |= {normalize_month_name(k): month for k, month in names.items()}
        tables[calendar] = _share_entries(months, _is_distinct_month)
    offsets: Table = defaultdict(dict)
    for unit, entries in _EXTRA_OFFSETS.items():
        for phrase, _, count in (entry.partition("=") for entry in entries.split("|")):
            offsets["en"][_normalize_phrase(phrase)] = [unit, int(count) if count else None]
    for locale in locales:
        data = _load_dates(directory / "cldr-dates-full", locale, "dateFields")
        offsets[locale.partition("-")[0]] |= dict(_read_offsets(data["fields"]))
    return tables | {"relative": _share_entries(offsets, _is_distinct_offset)}


def _load_dates(package_directory: Path, locale: str, name: str) -> Any:
    path = package_directory / "main" / locale / f"{name}.json"
    return json.loads(path.read_bytes())["main"][locale]["dates"]


def _read_months(calendar: Any) -> Iterator[tuple[str, int]]:
    # Hebrew and Basque attach a letter or a suffix to the name.
    affixes = re.search(r"(ב?)MMMM(?:'(\w+)')?", str(calendar["dateFormats"]["long"]))
    prefix, suffix = affixes.groups("") if affixes else ("", "")
    for widths in calendar["months"].values():
        for number, name in (*widths["abbreviated"].items(), *widths["wide"].items()):
            for variant in (name, prefix + name + suffix):
                if not re.search(r"\d", term := normalize_month_name(variant)):
                    yield term, int(number)


def _read_offsets(fields: Any) -> Iterator[tuple[str, list[Any]]]:
    for count in (0, 1, 2):
        if phrase := fields["day"].get(f"relative-type-{-count}"):
            yield _normalize_phrase(phrase), ["day", count]
    for width in ("-narrow", "-short", ""):
        for unit in _UNITS:
            for key, phrase in fields[unit + width]["relativeTime-type-past"].items():
                # Arabic and Hebrew spell out the singular and the dual.
                fixed_count = None if "{0}" in phrase else 1 + key.endswith("two")
                if not phrase.startswith(("-", "−")):
                    yield _normalize_phrase(phrase), [unit, fixed_count]


def _normalize_phrase(phrase: str) -> str:
    tokens = TOKEN.findall(phrase.replace("{0}", " 0 "))
    return "".join(NUMBER_PLACEHOLDER if t == "0" else normalize_term(t) for t in tokens)


def _is_distinct_month(language: str, term: str) -> bool:
    is_long = len(term) >= _MIN_MONTH_CHARACTERS
    return language in _MAJOR_LANGUAGES or is_long or not term.isascii()


def _is_distinct_offset(language: str, term: str) -> bool:
    """French "hier" is a date, and German "hier" is not."""
    is_long = len(term) >= _MIN_OFFSET_CHARACTERS
    return language == "en" or is_long or not term.isascii()


def _share_entries(table: Table, is_distinct: Callable[[str, str], bool]) -> Table:
    """Move the entries that satisfy `is_distinct` to `ANY_LANGUAGE`, unless they conflict."""
    shared: dict[str, Any] = {}
    for language, entries in table.items():
        for term, value in entries.items():
            if is_distinct(language, term):
                shared.setdefault(term, value)
    remainders = {
        language: {term: value for term, value in entries.items() if shared.get(term) != value}
        for language, entries in table.items()
    }
    return {ANY_LANGUAGE: shared} | {key: value for key, value in remainders.items() if value}


def main() -> None:
    parser = ArgumentParser(description="Generate cldr.json from CLDR's JSON packages.")
    parser.add_argument("directory", type=Path, help="the directory that contains cldr-core")
    tables = build_tables(parser.parse_args().directory)
    output_path = Path(str(files("webtext_scrapy.core.metadata.dates") / "cldr.json"))
    text = json.dumps(tables, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    output_path.write_text(text.replace("},", "},\n") + "\n", "utf-8")


if __name__ == "__main__":
    main()
