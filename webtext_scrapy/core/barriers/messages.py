"""Classify a line of text by the message that it conveys, from hashed character n-grams."""

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from webtext_scrapy.core.utils.arrays import Float32Array, FloatArray, IntArray
from webtext_scrapy.core.utils.ngrams import HASH_MULTIPLIER

HASH_BITS = 18
_MAX_MESSAGE_CHARACTERS = 240
# From this code point on, a character is a syllable or a word, so n-grams are shorter.
_FIRST_CJK_CODE_POINT = 0x2E80
_MAX_LINE_CHARACTERS = 500
_SENTENCE_BOUNDARY = re.compile(r" (?:(?<=\w{3}[.!?؟।] )|[-–—|·] )|_|｜|\n")
_CJK_SENTENCE_ENDS = "。！？"
_NGRAM_SIZES, _CJK_NGRAM_SIZES = (3, 4, 6), (1, 2, 3)


class MessageType(IntEnum):
    OTHER = 0
    BLOCKED = 1
    ERROR = 2
    PAYWALL = 3
    # "Loading", or a request to enable JavaScript.
    SCRIPT = 4


def split_sentences(text: str) -> list[str]:
    """Also split a title from its site name. Return at least one string."""
    text = " ".join(text[:_MAX_LINE_CHARACTERS].split())
    for mark in _CJK_SENTENCE_ENDS:
        text = text.replace(mark, f"{mark}\n")
    sentences = _SENTENCE_BOUNDARY.split(text)
    return [sentence for sentence in sentences if sentence] or [""]


def hash_messages(texts: Sequence[str]) -> tuple[IntArray, IntArray]:
    """Return hashes of shape (characters, n-gram sizes), and the first row of each text."""
    lines = [f" {' '.join(text.split())[:_MAX_MESSAGE_CHARACTERS].casefold()} " for text in texts]
    # The padding keeps a text's n-grams independent of the next text.
    padding = "\0" * (max(_NGRAM_SIZES) - 1)
    data = (padding.join(lines) + padding).encode("utf-32-le", "replace")
    code_points = np.frombuffer(data, "<u4").astype(np.uint64)
    lengths = np.array([len(line) for line in lines])
    starts = lengths.cumsum() - lengths
    offsets = np.arange(lengths.sum()) + np.arange(len(lines)).repeat(lengths) * len(padding)
    prefix_hashes = [np.zeros(len(offsets), np.uint64)]
    for index in range(max(_NGRAM_SIZES)):
        mixed = prefix_hashes[-1] + code_points[index:].take(offsets)
        prefix_hashes.append(mixed * np.uint64(HASH_MULTIPLIER))
    is_cjk = code_points.take(offsets) >= _FIRST_CJK_CODE_POINT
    columns = [
        np.where(is_cjk, prefix_hashes[cjk_size], prefix_hashes[size])
        for size, cjk_size in zip(_NGRAM_SIZES, _CJK_NGRAM_SIZES, strict=True)
    ]
    return (np.stack(columns, 1) >> np.uint64(64 - HASH_BITS)).view(np.int64), starts


class MessageClassifier:
    """Multinomial logistic regression. `weights` are quantized in steps of `scale`."""

    def __init__(self, weights: NDArray[np.int8], scale: Float32Array, bias: Float32Array) -> None:
        self.arrays = {"weights": weights, "scale": scale, "bias": bias}
        self._weights, self._scale, self._bias = weights, scale, bias

    def predict_probabilities(self, texts: Sequence[str]) -> FloatArray:
        """Return probabilities of shape (texts, message types). `texts` must not be empty."""
        hashes, starts = hash_messages(texts)
        starts = starts * hashes.shape[1]
        sums = np.add.reduceat(self._weights.take(hashes.ravel(), 0), starts, dtype=np.int32)
        counts = np.diff(starts, append=hashes.size)[:, None]
        exponentials = np.exp(sums * self._scale / np.sqrt(counts) + self._bias)
        probabilities: FloatArray = exponentials / exponentials.sum(1, keepdims=True)
        return probabilities
