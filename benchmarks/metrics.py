"""Score a page's text, title, date and authors against its labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from benchmarks.corpus import Sample

# Thai, kana and Han are written without spaces, so each character is a token.
_UNSPACED_SCRIPTS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED_SCRIPTS}]|[^\W{_UNSPACED_SCRIPTS}]+")
_WORD = re.compile(r"\w+")
NGRAM_SIZE = 4
MIN_AUTHOR_F1 = 0.8


class Overlap(NamedTuple):
    """The counts of an output's true positives, false positives and false negatives."""

    shared: int
    extra: int
    missed: int

    @property
    def f1(self) -> float:
        total = 2 * self.shared + self.extra + self.missed
        return 2 * self.shared / total if total else 1.0


def tokenize_text(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).lower())


def build_ngrams(tokens: Sequence[str], size: int = NGRAM_SIZE) -> list[tuple[str, ...]]:
    """Return every run of `size` tokens. A shorter sequence is one n-gram."""
    if len(tokens) < size:
        return [tuple(tokens)] if tokens else []
    return list(zip(*(tokens[start:] for start in range(size)), strict=False))


def compute_overlap(actual: Iterable[Hashable], expected: Iterable[Hashable]) -> Overlap:
    actual_counts, expected_counts = Counter(actual), Counter(expected)
    shared = (actual_counts & expected_counts).total()
    return Overlap(shared, actual_counts.total() - shared, expected_counts.total() - shared)


def count_snippets(text: str, snippets: Iterable[str]) -> int:
    """Count the `snippets` that occur in `text`, after collapsing white space."""
    collapsed_text = " ".join(text.split())
    return sum(" ".join(snippet.split()) in collapsed_text for snippet in snippets)


def score_text(sample: Sample, text: str) -> Overlap:
    """Compare `text` with the label, by the metric of the sample's set."""
    if sample.text is None:
        shared = count_snippets(text, sample.expected_snippets)
        extra = count_snippets(text, sample.forbidden_snippets)
        return Overlap(shared, extra, len(sample.expected_snippets) - shared)
    if sample.set_name == "wcxb":
        return compute_overlap(_WORD.findall(text.lower()), _WORD.findall(sample.text.lower()))
    title = tokenize_text(sample.title or "")
    actual, expected = (
        tokens[len(title) :] if tokens[: len(title)] == title else tokens
        for tokens in (tokenize_text(text), tokenize_text(sample.text))
    )
    return compute_overlap(build_ngrams(actual), build_ngrams(expected))


def score_set(set_name: str, overlaps: Sequence[Overlap]) -> float:
    """Snippets are pooled over all pages. Every other set's score is the mean of its pages'."""
    if set_name == "snippets":
        return Overlap(*map(sum, zip(*overlaps, strict=True))).f1
    return fmean(overlap.f1 for overlap in overlaps)


def is_same_title(actual: str | None, expected: str) -> bool:
    return tokenize_text(actual or "") == tokenize_text(expected)


def is_same_date(actual: str | None, expected: str) -> bool:
    day = slice(len("YYYY-MM-DD"))
    return (actual or "")[day] == expected[day]


def is_same_authors(actual: Iterable[str], expected: str) -> bool:
    overlap = compute_overlap(tokenize_text(" ".join(actual)), tokenize_text(expected))
    return overlap.f1 >= MIN_AUTHOR_F1


def contains_code(text: str, code: str) -> bool:
    """Whether `text` contains the code block `code`, ignoring white space."""
    return "".join(code.split()) in "".join(text.split())
