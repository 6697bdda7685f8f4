"""Fit a part of the model once without each fold, and once with all examples."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.folds import FOLD_COUNT, get_fold
from training.examples import Example
from training.trees import TreeSettings, fit_trees
from webtext_scrapy.core.model.schema import FeatureMatrix
from webtext_scrapy.core.model.trees import ObliviousTreeEnsemble
from webtext_scrapy.core.utils.arrays import BoolArray, FloatArray

logger = logging.getLogger(__name__)


class TrainingRows(NamedTuple):
    """What one example contributes to one classifier."""

    features: FeatureMatrix
    labels: FloatArray
    weights: FloatArray


class CrossFitter:
    """Each method returns one result for each fold, followed by the result for all examples."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.folds = np.array([get_fold(example.sample.site) for example in examples])

    def fit_part[T](self, name: str, fit: Callable[[BoolArray], T]) -> list[T]:
        """`fit` takes the mask of the examples to use."""
        logger.info("Fitting the %s", name)
        return [fit(self.folds != fold) for fold in range(FOLD_COUNT + 1)]

    def fit_classifier(
        self, name: str, rows: Sequence[TrainingRows | None], settings: TreeSettings
    ) -> list[ObliviousTreeEnsemble]:
        """`rows` has one entry for each example."""
        present = [row for row in rows if row]
        values = np.concatenate([row.features.values for row in present], 1)
        labels = np.concatenate([row.labels for row in present])
        weights = np.concatenate([row.weights for row in present])
        owners = np.arange(len(rows)).repeat([len(row.labels) if row else 0 for row in rows])

        def fit_subset(is_used: BoolArray) -> ObliviousTreeEnsemble:
            mask = is_used[owners] & (weights > 0)
            matrix = FeatureMatrix(present[0].features.names, values.compress(mask, 1))
            return fit_trees(matrix, labels[mask], weights[mask], settings)

        return self.fit_part(name, fit_subset)
