"""Evaluate boosted oblivious trees with NumPy alone.

All nodes on one level of an oblivious tree share one split, so the split results are the bits of
the leaf index, and all trees run on all samples in a few array operations.
"""

import sys

import numpy as np
from numpy.typing import NDArray

from webtext_scrapy.core.model.schema import FeatureMatrix, check_feature_names
from webtext_scrapy.core.utils.arrays import Float32Array, FloatArray

# Samples per batch, so that the arrays of a huge page stay in the CPU cache.
_BATCH_SIZE = 512


class ObliviousTreeEnsemble:
    def __init__(
        self,
        names: NDArray[np.str_],
        features: NDArray[np.int16],
        thresholds: Float32Array,
        leaves: Float32Array,
    ) -> None:
        """`features` and `thresholds` have the shape (depth, trees).

        `leaves` has the shape (trees, leaves), or (trees, leaves, classes) for several classes.
        """
        self.arrays = {
            "names": names, "features": features, "thresholds": thresholds, "leaves": leaves
        }  # fmt: skip
        self.feature_names = tuple(map(sys.intern, names.tolist()))
        # Trees share many splits, and each distinct split is evaluated once.
        splits, split_indexes = np.unique(features + 1j * thresholds, return_inverse=True)
        self._split_features = splits.real.astype(np.intp)
        self._split_thresholds = splits.imag.astype(np.float32)[:, None]
        self._split_indexes = split_indexes.reshape(features.shape)[::-1]
        self._leaves = leaves.reshape(-1, *leaves.shape[2:])
        self._leaf_offsets = np.arange(0, len(self._leaves), leaves.shape[1])[:, None]

    def predict_probabilities(self, matrix: FeatureMatrix) -> FloatArray:
        """Return the probability for each column of `matrix`: one row for each class, if any."""
        check_feature_names(matrix.names, self.feature_names)
        logits = np.empty((matrix.values.shape[1], *self._leaves.shape[1:]))
        for start in range(0, len(logits), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            results = matrix.values[:, batch].take(self._split_features, 0) > self._split_thresholds
            leaf_indexes, *lower_bits = results.view(np.uint8).take(self._split_indexes, 0)
            for bits in lower_bits:
                leaf_indexes += leaf_indexes
                leaf_indexes += bits
            logits[batch] = self._leaves.take(leaf_indexes + self._leaf_offsets, 0).sum(0)
        odds = np.exp(logits.T)
        probabilities: FloatArray = odds / (odds.sum(0) if odds.ndim > 1 else 1 + odds)
        return probabilities
