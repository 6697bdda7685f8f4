"""Array types, and vectorized operations on ranges and trees."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

type IntArray = NDArray[np.intp]
type FloatArray = NDArray[np.float64]
type Float32Array = NDArray[np.float32]
type BoolArray = NDArray[np.bool_]


def to_int_sequence(values: IntArray) -> Sequence[int]:
    """Return a view of `values` whose items are plain ints, which index faster than NumPy's."""
    return values.data


def to_int_array(values: Sequence[int]) -> IntArray:
    """Convert `values`, without a copy if `to_int_sequence` returned it."""
    return np.asarray(values, np.intp)


def compute_prefix_sums(values: FloatArray | IntArray | BoolArray) -> FloatArray:
    """Accumulate the last axis from 0, so that a range's sum is `sums[end] - sums[start]`."""
    sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.add.accumulate(values, -1, np.float64, out=sums[..., 1:])
    return sums


def compute_prefix_counts(values: IntArray | BoolArray) -> IntArray:
    """The integer version of `compute_prefix_sums`, for one dimension."""
    sums = np.zeros(len(values) + 1, np.intp)
    np.add.accumulate(values, 0, np.intp, out=sums[1:])
    return sums


def get_range_sums(prefix_sums: FloatArray, starts: IntArray, ends: IntArray) -> FloatArray:
    """Return the sum of each range, from the result of `compute_prefix_sums`."""
    return prefix_sums.take(ends, -1) - prefix_sums.take(starts, -1)


def sum_over_ranges(
    starts: IntArray, ends: IntArray, values: FloatArray | BoolArray | None, size: int
) -> FloatArray:
    """For each index below `size`, sum `values` (default 1) over the ranges that contain it."""
    deltas = np.bincount(starts, values, size + 1) - np.bincount(ends, values, size + 1)
    return np.add.accumulate(deltas[:size], 0, np.float64)


def find_nearest_ancestors(parents: IntArray, is_match: BoolArray) -> IntArray:
    """For each node, return the nearest ancestor-or-self where `is_match`, else the root."""
    ancestors = np.where(is_match, np.arange(len(parents)), parents)
    while ((next_ancestors := ancestors[ancestors]) != ancestors).any():
        ancestors = next_ancestors
    return ancestors


def assign_group_ids(values: FloatArray | IntArray) -> IntArray:
    """Return an id below `len(values)` for each value. Equal values get equal ids."""
    return np.sort(values).searchsorted(values)


def count_equal_values(values: FloatArray | IntArray) -> IntArray:
    """For each value, return how often it occurs in `values`."""
    ids = assign_group_ids(values)
    return np.bincount(ids)[ids]
