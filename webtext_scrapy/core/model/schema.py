"""Named feature matrices: the contract between the feature code and the model file."""

import sys
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webtext_scrapy.core.utils.arrays import Float32Array, IntArray

type FeatureNames = tuple[str, ...]
# A key names one row, or each row of a two-dimensional array.
type Features = Mapping[str | FeatureNames, NDArray[np.number | np.bool_]]

# The rows that `stack_features` allocates, before it knows how many its groups have.
_MAX_FEATURE_COUNT = 160


class ModelMismatchError(ValueError):
    """The model file was trained with other code than the code that is running."""


class FeatureMatrix(NamedTuple):
    names: FeatureNames
    # One row for each name, and one column for each sample.
    values: Float32Array


def build_feature_matrix(features: Features) -> FeatureMatrix:
    names = _flatten_names(tuple(features))
    values = np.concatenate([*features.values()], None, dtype=np.float32)
    return FeatureMatrix(names, values.reshape(len(names), next(iter(features.values())).shape[-1]))


def stack_features(groups: Iterable[Features], sample_count: int) -> FeatureMatrix:
    """Like `build_feature_matrix`, but only one of the generated `groups` exists at a time."""
    # Rows that are never written take no physical memory.
    values = np.empty((_MAX_FEATURE_COUNT, sample_count), np.float32)
    names: FeatureNames = ()
    for features in groups:
        start, names = len(names), names + _flatten_names(tuple(features))
        np.concatenate([*features.values()], None, out=values[start : len(names)].ravel())
        del features
    return FeatureMatrix(names, values[: len(names)])


def join_columns(first: FeatureMatrix, second: FeatureMatrix, columns: IntArray) -> FeatureMatrix:
    """Return the features of both matrices for the samples `columns`."""
    values = np.concatenate((first.values.take(columns, 1), second.values.take(columns, 1)))
    return FeatureMatrix(first.names + second.names, values)


@cache
def _flatten_names(keys: tuple[str | FeatureNames, ...]) -> FeatureNames:
    # Interned, as the model's names are, so that comparing them compares pointers.
    names = chain.from_iterable((key,) if isinstance(key, str) else key for key in keys)
    return tuple(map(sys.intern, names))


def check_feature_names(names: FeatureNames, expected_names: FeatureNames) -> None:
    if names != expected_names:
        pairs = enumerate(zip_longest(names, expected_names))
        index, (name, expected) = next(item for item in pairs if item[1][0] != item[1][1])
        raise ModelMismatchError(f"feature {index} is {name!r}; the model expects {expected!r}")


def prefix_names(prefix: str, names: FeatureNames) -> FeatureNames:
    return tuple(sys.intern(f"{prefix}_{name}") for name in names)
