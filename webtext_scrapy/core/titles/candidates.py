"""The candidate titles that the caller supplies and the page declares (patent claims 6 and 8)."""

import re
import unicodedata
from dataclasses import dataclass
from html import unescape
from itertools import pairwise

from webtext_scrapy.core.dom.structured_data import StructuredData
from webtext_scrapy.core.utils.text import normalize_whitespace

SUPPLIED, JSON_LD = "supplied", "JSON-LD"
MAX_TITLE_CHARACTERS = 400
_TITLE_META_NAMES = ("og:title", "articletitle", "twitter:title", "dc.title", "title")
_SITE_META_NAMES = ("og:site_name", "sitename", "application-name")
# The separators between a headline and a site name.
_SEPARATOR = re.compile(
    r"\s[-–—·•»«›>/~:]+\s|::|--|[|｜_丨]|(?<=[\u3000-\u9fff”])[-－—]|[-－](?=[\u3000-\u9fff])"
)
_NON_WORD = re.compile(r"[\W_]+")
# The relevance of a text that equals a part of a title: the likeliest part, or another.
_MAIN_PART_RELEVANCE, _OTHER_PART_RELEVANCE = 0.95, 0.45


def compute_title_key(text: str) -> str:
    """Return the comparison key of `text`: its letters and digits, case-folded and in NFKC."""
    return _NON_WORD.sub("", unicodedata.normalize("NFKC", text).casefold())


def compute_similarity(left_key: str, right_key: str) -> float:
    """Return the Dice coefficient of the character bigrams of two keys."""
    left_bigrams, right_bigrams = set(pairwise(left_key)), set(pairwise(right_key))
    return 2 * len(left_bigrams & right_bigrams) / (len(left_bigrams) + len(right_bigrams) or 1)


@dataclass(frozen=True, slots=True)
class TitleCandidate:
    text: str
    source: str
    # The longest part of `text` between separators that is not the site name.
    headline: str
    key: str
    headline_key: str
    part_keys: tuple[str, ...]

    def compute_relevance(self, key: str) -> float:
        """Return how well a text with the key `key` matches this title, from 0 to 1."""
        if key in (self.key, self.headline_key):
            return 1.0
        if key in self.part_keys:
            return _MAIN_PART_RELEVANCE if key == self.part_keys[0] else _OTHER_PART_RELEVANCE
        if self.headline_key in key and key in self.key:
            return _MAIN_PART_RELEVANCE
        return compute_similarity(key, self.headline_key)


def get_site_keys(structured_data: StructuredData) -> set[str]:
    names = [
        structured_data.meta[name] for name in _SITE_META_NAMES if name in structured_data.meta
    ]
    return {compute_title_key(name[:MAX_TITLE_CHARACTERS]) for name in names}


def build_candidate(text: str, source: str, site_keys: set[str]) -> TitleCandidate | None:
    """Return None if `text` is blank or only names the site."""
    text = normalize_whitespace(text[: 4 * MAX_TITLE_CHARACTERS])[:MAX_TITLE_CHARACTERS]
    parts = {compute_title_key(part): part.strip() for part in _SEPARATOR.split(text)}
    part_keys = tuple(key for key in parts if key and key not in site_keys)
    if not part_keys:
        return None
    longest_key = max(part_keys, key=lambda key: len(key.encode()))
    return TitleCandidate(text, source, parts[longest_key], "".join(parts), longest_key, part_keys)


def get_declared_titles(data: StructuredData, site_keys: set[str]) -> list[TitleCandidate]:
    """Return the distinct declared titles, the most reliable first."""
    texts = [(unescape(text), JSON_LD) for text in data.get_string_values("headline")[:1]]
    texts += [(data.meta[name], name) for name in _TITLE_META_NAMES if name in data.meta]
    texts.append((data.title, "<title>"))
    titles = {}
    for text, source in texts:
        if text not in titles:
            titles[text] = build_candidate(text, source, site_keys)
    return [title for title in titles.values() if title]
