"""Normalize white space, remove invisible characters, and search many texts at once."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress, count, repeat
from operator import contains

import numpy as np

from webtext_scrapy.core.utils.arrays import BoolArray

# Scripts written without spaces. Hangul has them, so it is not here.
_CJK = "\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff9f\U00020000-\U0003ffff"
_WRAPPED_LINE = re.compile(rf"(?<=[{_CJK}])[ \t]*+\n[ \t\n]*+(?=[{_CJK}])")
# Controls, soft hyphens, zero-width spaces, surrogates, and what XML cannot carry.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff\ufffe\uffff]"
)
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")


def normalize_whitespace(text: str) -> str:
    """Collapse white space. A line break between two CJK characters leaves no space."""
    text = text.strip()
    if "\n" in text and not text.isascii():
        text = _WRAPPED_LINE.sub("", text)
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    elif "  " not in text:
        return text
    return " ".join(text.split())


def normalize_code(text: str) -> str:
    """Trim preformatted text, preserving its indentation and inner blank lines."""
    text = _INVISIBLE.sub("", _LINE_BREAK.sub("\n", text)).replace("\xa0", " ").rstrip()
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


def find_containing_texts(texts: Sequence[str], substrings: Iterable[str]) -> set[int]:
    """Return the indexes of the `texts` that contain one of `substrings`, which are rare."""
    present_substrings = filter("\0".join(texts).__contains__, substrings)
    matches = (map(contains, texts, repeat(substring)) for substring in present_substrings)
    return {index for is_match in matches for index in compress(count(), is_match)}


def match_texts(texts: Sequence[str], pattern: re.Pattern[str]) -> BoolArray:
    """Return a mask of the `texts` in which `pattern` matches. A NUL precedes each text."""
    is_match = np.zeros(len(texts), np.bool_)
    if offsets := [match.start() for match in pattern.finditer("\0" + "\0".join(texts))]:
        ends = (np.fromiter(map(len, texts), np.intp, len(texts)) + 1).cumsum()
        is_match[ends.searchsorted(offsets, "right")] = True
    return is_match
