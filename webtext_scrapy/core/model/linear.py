"""Evaluate a linear ranker."""

import numpy as np
from numpy.typing import NDArray

from webtext_scrapy.core.model.schema import FeatureMatrix, check_feature_names
from webtext_scrapy.core.utils.arrays import FloatArray


class LinearRanker:
    def __init__(self, names: NDArray[np.str_], weights: FloatArray) -> None:
        self.arrays = {"names": names, "weights": weights}
        self._vector = weights
        self.weights: dict[str, float] = dict(zip(names.tolist(), weights.tolist(), strict=True))

    def compute_scores(self, matrix: FeatureMatrix) -> FloatArray:
        check_feature_names(matrix.names, tuple(self.weights))
        # `einsum` avoids BLAS, whose threads cost more than they save on arrays this small.
        scores: FloatArray = np.einsum("f,fs->s", self._vector, matrix.values)
        return scores
