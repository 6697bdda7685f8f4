"""The record detector: find every group of repeated subtrees.

Nodes with the same key are the same field of different records. One such field is the group's
*anchor*, and a record's *root* is the largest subtree that contains its anchor and no other. This
also finds records in the rows of a grid, in several tables, and nested in each other.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from webtext_scrapy.core.records.paths import NodePaths, combine_hashes
from webtext_scrapy.core.utils.arrays import (
    BoolArray,
    FloatArray,
    IntArray,
    compute_prefix_counts,
    compute_prefix_sums,
    get_range_sums,
)

# The root of a group's only record has at most this many characters besides its anchor.
_MAX_SINGLE_RECORD_CONTEXT = 250


@dataclass(frozen=True)
class RecordGroups:
    """The records of all groups, sorted by group and then in document order."""

    # By group: its first record, with a final entry for the end of the last group.
    offsets: IntArray
    # By record. An item is an index into the candidates that were grouped.
    items: IntArray
    anchors: IntArray
    roots: IntArray

    @cached_property
    def sizes(self) -> IntArray:
        return np.diff(self.offsets)

    @cached_property
    def group_ids(self) -> IntArray:
        return np.arange(len(self.sizes)).repeat(self.sizes)

    def get_slice(self, group: int) -> slice:
        return slice(self.offsets[group], self.offsets[group + 1])

    def compute_means(self, values: NDArray[np.number | np.bool_]) -> FloatArray:
        """Average `values`, whose last axis has the records, over each group."""
        means: FloatArray = np.add.reduceat(values, self.offsets[:-1], -1, np.float64)
        return means / self.sizes

    def compute_f1(self, paths: NodePaths, ratios: FloatArray) -> FloatArray:
        """Compare each group's anchors with the text that `ratios`, by text node, select."""
        lengths = paths.nodes.text_lengths
        sums = compute_prefix_sums(np.array([lengths * ratios, lengths]))
        values = get_range_sums(sums, paths.starts[self.anchors], paths.ends[self.anchors])
        selected_lengths, total_lengths = self.compute_means(values) * self.sizes
        scores: FloatArray = 2 * selected_lengths / (total_lengths + sums[0, -1])
        return scores


def find_groups(
    paths: NodePaths,
    item_nodes: IntArray,
    items: IntArray,
    keys: IntArray,
    may_be_single: BoolArray | None = None,
) -> RecordGroups:
    """Group `items` by their `keys`. An item occurs once for each key that it has.

    `item_nodes` is each item's node. A group has two or more records, unless `may_be_single` is
    true for its item.
    """
    order = np.lexsort((item_nodes[items], keys))
    items, keys = items[order], keys[order]
    group_ids = _mark_changes(keys).cumsum()
    # An anchor inside another anchor of its group, such as a quoted post, is part of that one.
    shifts = group_ids * (paths.ends[0] + 1)
    anchors = item_nodes[items]
    covered_ends = np.maximum.accumulate(paths.ends[anchors] + shifts)
    is_outermost = np.ones(len(items), np.bool_)
    is_outermost[1:] = (paths.starts[anchors] + shifts)[1:] >= covered_ends[:-1]
    items, group_ids = items[is_outermost], group_ids[is_outermost]

    offsets = _mark_changes(group_ids).nonzero()[0]
    sizes = np.diff(offsets, append=len(items))
    # Different keys often select the same items.
    member_hashes = np.add.reduceat(combine_hashes(items, items), offsets)
    is_selected = np.zeros(len(sizes), np.bool_)
    is_selected[np.unique(member_hashes, return_index=True)[1]] = True
    is_selected &= (sizes > 1) | (may_be_single is not None and may_be_single[items[offsets]])
    items = items[is_selected.repeat(sizes)]
    offsets = compute_prefix_counts(sizes[is_selected])
    anchors = item_nodes[items]
    return RecordGroups(offsets, items, anchors, _find_roots(paths, anchors, offsets))


def _mark_changes(values: IntArray) -> BoolArray:
    is_change = np.ones(len(values), np.bool_)
    is_change[1:] = values[1:] != values[:-1]
    return is_change


def _find_roots(paths: NodePaths, anchors: IntArray, offsets: IntArray) -> IntArray:
    """Ascend from all anchors at once, in steps of decreasing powers of two."""
    min_starts, max_ends = np.roll(paths.ends[anchors], 1), np.roll(paths.starts[anchors], -1)
    min_starts[offsets[:-1]], max_ends[offsets[1:] - 1] = 0, paths.ends[0]
    length_sums = compute_prefix_counts(paths.nodes.text_lengths)
    lengths = length_sums[paths.ends] - length_sums[paths.starts]
    max_lengths = np.full(len(anchors), lengths[0])
    singles = offsets[:-1][np.diff(offsets) == 1]
    max_lengths[singles] = lengths[anchors[singles]] + _MAX_SINGLE_RECORD_CONTEXT
    roots = anchors
    for level in reversed(paths.ancestor_levels):
        ancestors = level[roots]
        is_valid = (paths.starts[ancestors] >= min_starts) & (paths.ends[ancestors] <= max_ends)
        roots = np.where(is_valid & (lengths[ancestors] <= max_lengths), ancestors, roots)
    return roots
