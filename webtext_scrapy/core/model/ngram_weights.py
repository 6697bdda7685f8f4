"""Linear scores over hashed n-grams: of a block's text, an element's markup and a page."""

import numpy as np
from numpy.typing import NDArray

from webtext_scrapy.core.utils.arrays import Float32Array, FloatArray, IntArray
from webtext_scrapy.core.utils.ngrams import HashedNgrams

# The prefix of a block is scored separately: it holds labels such as "Photo:" and "责任编辑".
PREFIX_BYTES = 16
_PREFIX_OFFSETS = np.arange(PREFIX_BYTES)
# The columns of `markup`: the element's text is content; the same, given the locator's result; the
# element is the container of the content. `page` and `url` have one column for each `PageType`.
_TABLE_NAMES = ("text", "prefix", "markup", "page", "url")


def get_prefix_hashes(ngrams: HashedNgrams) -> IntArray:
    """Return the first `PREFIX_BYTES` hashes of each text, padded with its first hash."""
    offsets = np.where(ngrams.lengths[:, None] - 3 > _PREFIX_OFFSETS, _PREFIX_OFFSETS, 0)
    return ngrams.hashes[ngrams.starts[:, None] + offsets]


class NgramWeights:
    """Each array has one row for each hash bucket. The file stores them as 16-bit floats."""

    def __init__(self, **arrays: NDArray[np.floating]) -> None:
        self.text, self.prefix, self.markup, self.page, self.url = (
            arrays[name].astype(np.float32) for name in _TABLE_NAMES
        )

    @property
    def arrays(self) -> dict[str, NDArray[np.float16]]:
        return {name: getattr(self, name).astype(np.float16) for name in _TABLE_NAMES}

    def score_page(self, hashes: IntArray) -> FloatArray:
        return _score_bag(self.page, hashes)

    def score_url(self, hashes: IntArray) -> FloatArray:
        return _score_bag(self.url, hashes)

    def score_texts(self, ngrams: HashedNgrams) -> FloatArray:
        return ngrams.sum_values(self.text) / np.sqrt(ngrams.lengths)

    def score_prefixes(self, ngrams: HashedNgrams) -> FloatArray:
        scores: FloatArray = self.prefix.take(get_prefix_hashes(ngrams)).sum(1, np.float64)
        return scores

    def score_markup(self, ngrams: HashedNgrams) -> FloatArray:
        return ngrams.sum_values(self.markup).T / np.sqrt(ngrams.lengths)


def _score_bag(weights: Float32Array, hashes: IntArray) -> FloatArray:
    # `einsum` is several times faster than `sum` along the first axis.
    scores: FloatArray = np.einsum("ht->t", weights.take(hashes, 0)) / np.sqrt(len(hashes))
    return scores
