"""Hash the byte n-grams of many short texts into one array, with no Python loop over words.

Six bytes of UTF-8 are an English word, three Cyrillic letters or two Chinese characters.
"""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webtext_scrapy.core.utils.arrays import BoolArray, Float32Array, IntArray

HASH_BITS = 16
BUCKET_COUNT = 1 << HASH_BITS
TEXT_NGRAM_BYTES = 6
# Parts of class names are short: " ad ", " nav".
MARKUP_NGRAM_BYTES = 4
# Fibonacci hashing: the top bits of the product depend on every byte.
HASH_MULTIPLIER = 0x9E3779B97F4A7C15

_WORD_BYTES = 8
# An array with 8 bytes for each byte of text is built for this much text at a time.
_BATCH_BYTES = 1 << 18
_UPPERCASE = bytes(range(ord("A"), ord("Z") + 1))
_CASE_AND_DIGIT_FOLDING = bytes.maketrans(_UPPERCASE + b"123456789", _UPPERCASE.lower() + b"0" * 9)


class Batch(NamedTuple):
    """A range of whole texts."""

    byte_range: slice
    # The offset of each text from the start of `byte_range`, and its length.
    starts: IntArray
    lengths: IntArray


class HashedNgrams:
    """`data` holds each text as NUL, space, text, space. `starts` are the offsets of the NULs."""

    def __init__(self, data: bytes, ngram_bytes: int) -> None:
        self.folded_data = data.translate(_CASE_AND_DIGIT_FOLDING)
        self.starts: IntArray = (np.frombuffer(data, np.uint8) == 0).nonzero()[0]
        self.ends: IntArray = np.concatenate((self.starts[1:], (len(data),)))
        self.lengths: IntArray = self.ends - self.starts
        self.batches = self._split_batches()
        words = np.ndarray(len(data), "<u8", self.folded_data + bytes(_WORD_BYTES), strides=(1,))
        # Shifting the multiplier pushes the bytes beyond `ngram_bytes` out of the product.
        multiplier = (HASH_MULTIPLIER << 8 * (_WORD_BYTES - ngram_bytes)) % 2**64
        if len(self.batches) == 1:
            self.hashes = _hash_words(words, multiplier)
        else:  # Narrow hashes take a quarter of the memory, but index more slowly.
            parts = (words[batch.byte_range] for batch in self.batches)
            self.hashes = np.concatenate([_hash_words(w, multiplier).astype("u2") for w in parts])

    def _split_batches(self) -> list[Batch]:
        starts, size = self.starts, len(self.folded_data)
        if size <= _BATCH_BYTES:
            return [Batch(slice(size), starts, self.lengths)]
        bounds = np.unique(starts.searchsorted([*range(0, size, _BATCH_BYTES), size]))
        return [
            Batch(slice(starts[i], self.ends[j - 1]), starts[i:j] - starts[i], self.lengths[i:j])
            for i, j in pairwise(bounds)
        ]

    def sum_values(self, table: Float32Array) -> Float32Array:
        """For each text, sum the rows of `table` that its hashes select."""
        sums = [
            np.add.reduceat(table.take(self.hashes[batch.byte_range], 0), batch.starts, 0, "f4")
            for batch in self.batches
        ]
        return sums[0] if len(sums) == 1 else np.concatenate(sums)

    def count_matches(self, table: BoolArray) -> IntArray:
        """For each text, count its hashes that are true in `table`."""
        offsets = table[self.hashes].nonzero()[0]
        return offsets.searchsorted(self.ends) - offsets.searchsorted(self.starts)

    def match_any(self, patterns: Iterable[re.Pattern[bytes]]) -> BoolArray:
        """Return a mask of the texts in which one of `patterns` matches."""
        is_match = np.zeros(len(self.starts), np.bool_)
        data = self.folded_data
        if offsets := [match.start() for pattern in patterns for match in pattern.finditer(data)]:
            is_match[self.ends.searchsorted(offsets, "right")] = True
        return is_match


def _hash_words(words: NDArray[np.uint64], multiplier: int) -> IntArray:
    hashes = words * np.uint64(multiplier)
    hashes >>= np.uint64(64 - HASH_BITS)
    return hashes.view(np.int64)


def compile_patterns(words: str) -> list[re.Pattern[bytes]]:
    """Compile each word separately: `re` finds literals faster than their alternation."""
    return [re.compile(word.encode()) for word in words.split()]
