"""Statistics of each block's text: its length, character classes and n-grams."""

import string

import numpy as np
from numpy.typing import NDArray

from webtext_scrapy.core.utils.arrays import BoolArray, FloatArray, IntArray
from webtext_scrapy.core.utils.ngrams import BUCKET_COUNT, TEXT_NGRAM_BYTES, Batch, HashedNgrams

_CLASS_COUNT = 13
(
    OTHER, LETTER, CAPITAL, DIGIT, SPACE, COMMA, SENTENCE_END, COLON, SEPARATOR, BRACKET, QUOTE,
    CJK, CONTINUATION,
) = range(_CLASS_COUNT)  # fmt: skip
_BYTES_BY_CLASS = {
    LETTER: string.ascii_lowercase.encode() + bytes(range(0xC3, 0xE2)),
    CAPITAL: string.ascii_uppercase.encode(),
    DIGIT: string.digits.encode(),
    SPACE: b" ",
    COMMA: b",;",
    SENTENCE_END: b".!?",
    COLON: b":",
    SEPARATOR: b"|/>-_@",
    BRACKET: b"()[]",
    QUOTE: b"\"'",
    CJK: bytes(range(0xE3, 0xEE)),  # The lead byte of a Han, kana or Hangul character.
    CONTINUATION: bytes([0, *range(0x80, 0xC0)]),
}
_CLASS_BY_BYTE = bytes(
    next((key for key, members in _BYTES_BY_CLASS.items() if byte in members), OTHER)
    for byte in range(256)
)
# A CJK character carries about as much information as this many letters.
_CJK_WEIGHT = 3
_DATE_LINE_MIN_DIGITS, _DATE_LINE_MAX_LENGTH = 5, 90
# `_pack_texts` puts a space on each side of a text.
_PADDING_BYTES = 2
_ASCII_PUNCTUATION = tuple(zip("，、；。！？：｜（）【】“”’।،", ',,;.!?:|()[]""\'.,', strict=True))


class TextStatistics:
    """Arrays with one entry for each block."""

    def __init__(self, texts: list[str]) -> None:
        data = _pack_texts(texts)
        self.ngrams = ngrams = HashedNgrams(data, TEXT_NGRAM_BYTES)
        # The first block with the same text.
        self.first_occurrences = _find_first_occurrences(data.split(b"\0")[1:])

        classes = np.frombuffer(data.translate(_CLASS_BY_BYTE), np.uint8)
        self.first_classes = classes.take(ngrams.starts + _PADDING_BYTES, mode="clip")
        self.last_classes = classes[ngrams.ends - _PADDING_BYTES]
        # One row for each character class.
        counts = np.concatenate([_count_classes(classes, batch) for batch in ngrams.batches]).T
        self.class_counts = counts
        adjustments = (_CJK_WEIGHT - 1) * counts[CJK] - counts[CONTINUATION] - _PADDING_BYTES
        # Weighted lengths, which compare across scripts.
        self.lengths: FloatArray = np.maximum(ngrams.lengths + adjustments, 1.0)
        has_digits = counts[DIGIT] >= _DATE_LINE_MIN_DIGITS
        self.is_date_line: BoolArray = has_digits & (self.lengths < _DATE_LINE_MAX_LENGTH)

    def compute_overlap(self, texts: list[str]) -> FloatArray:
        """Return the fraction of each block's n-grams that occur in `texts`."""
        ngrams = self.ngrams
        if not any(texts):
            return np.zeros(len(ngrams.starts))
        is_shared = np.zeros(BUCKET_COUNT, np.bool_)
        is_shared[hash_texts(texts).hashes] = True
        counts = ngrams.count_matches(is_shared)
        # The last n-grams of a block extend into the next block.
        totals = np.maximum(ngrams.lengths - TEXT_NGRAM_BYTES, TEXT_NGRAM_BYTES)
        overlaps: FloatArray = np.minimum(counts / totals, 1)
        return overlaps


def _find_first_occurrences(values: list[bytes]) -> IntArray:
    first_indexes: dict[bytes, int] = {}
    indexes = map(first_indexes.setdefault, values, range(len(values)), strict=True)
    return np.fromiter(indexes, np.intp, len(values))


def _count_classes(classes: NDArray[np.uint8], batch: Batch) -> NDArray[np.int32]:
    bin_count = len(batch.starts) * _CLASS_COUNT
    bins = np.arange(0, bin_count, _CLASS_COUNT).repeat(batch.lengths)
    bins += classes[batch.byte_range]
    return np.bincount(bins, None, bin_count).astype(np.int32).reshape(-1, _CLASS_COUNT)


def hash_texts(texts: list[str]) -> HashedNgrams:
    return HashedNgrams(_pack_texts(texts), TEXT_NGRAM_BYTES)


def _pack_texts(texts: list[str]) -> bytes:
    """Encode `texts` in the layout of `HashedNgrams`, with ASCII punctuation in every script."""
    lines = [
        " ".join(line.split()) if "\n" in line or "  " in line else line
        for line in map(str.strip, texts)
    ]
    text = "\0 " + " \0 ".join(lines) + " "
    if not text.isascii():
        text = text.replace("\xa0", " ")
        for character, replacement in _ASCII_PUNCTUATION:
            text = text.replace(character, replacement)
    return text.encode("utf-8", "replace")
