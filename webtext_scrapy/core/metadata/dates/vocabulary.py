"""Look up month names and relative dates in `cldr.json`, which `training.cldr` generates."""

import json
import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from webtext_scrapy.core.metadata.patterns import build_word_set

# A table maps this key to the entries for every page, and a language to its additional entries.
ANY_LANGUAGE = ""
NUMBER_PLACEHOLDER = "#"

# A number, one character of a script without spaces, or a word with its combining marks.
TOKEN = re.compile(
    r"\d+|[฀-໿က-႟ក-៿぀-鿿]|[^\s\d!-&(-@\[-`{-¿\u2000-\u206f\u3000-\u303f぀-鿿\uff00-\uff20،]+"
)
_IGNORED_CHARACTERS = re.compile(r"[\s.'’ʻ\u200c-\u200f\u0300-\u036f\u064b-\u0655\u093c]+")
_LETTER_VARIANTS = str.maketrans("يكıł", "یکil")
# Words that join a month name to its day or year.
_CONNECTIVES = build_word_set(
    "de del di da of the г м m m. gada ж ж. жылғы година године سنة عام ماه พ.ศ. ค.ศ."
)


def normalize_term(text: str) -> str:
    """Return `text` in lower case, without the spaces, dots and accents that vary between pages."""
    text = text.lower()
    if text.isascii() and text.isalpha():
        return text
    return _IGNORED_CHARACTERS.sub("", unicodedata.normalize("NFKD", text)).translate(
        _LETTER_VARIANTS
    )


def normalize_month_name(text: str) -> str:
    words = text.lower().removeprefix("d’").split()
    return normalize_term("".join(word for word in words if word not in _CONNECTIVES))


@lru_cache(maxsize=4096)
def get_month_number(name: str, language: str = ANY_LANGUAGE, calendar: str = "gregorian") -> int:
    """Return 1 to 12, or 0 if `name` is not a month of `calendar`."""
    return _look_up(calendar, language, normalize_month_name(name)) or 0


def get_relative_offset(term: str, language: str) -> tuple[str, int | None] | None:
    """Return the unit and count of the normalized `term`. The count is None for a placeholder."""
    entry = _look_up("relative", language, term)
    return entry and (entry[0], entry[1])


def _look_up(table_name: str, language: str, term: str) -> Any:
    table = _load_tables()[table_name]
    return table.get(language, {}).get(term) or table[ANY_LANGUAGE].get(term)


@cache
def _load_tables() -> dict[str, dict[str, dict[str, Any]]]:
    return dict(json.loads((files(__package__) / "cldr.json").read_bytes()))
