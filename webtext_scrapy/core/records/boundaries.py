"""Find where each record of a group starts and ends. It can include siblings of its root."""

from itertools import pairwise

import numpy as np

from webtext_scrapy.core.records.markers import PageMarkers
from webtext_scrapy.core.utils.arrays import IntArray


def find_record_ranges(markers: PageMarkers, anchors: IntArray, roots: IntArray) -> list[range]:
    """Return the text nodes of each record. The ranges are sorted and disjoint."""
    boundaries = _Boundaries(markers, anchors, roots)
    boundaries.extend_to_lines()
    boundaries.extend_to_siblings()
    boundaries.extend_around_replies()
    return [*map(range, boundaries.starts, boundaries.ends, strict=True)]


class _Boundaries:
    def __init__(self, markers: PageMarkers, anchors: IntArray, roots: IntArray) -> None:
        self.markers, self.nodes = markers, markers.paths.nodes
        self.anchors, self._roots, self.count = anchors, roots, len(roots)
        self.starts: list[int] = markers.paths.starts[roots].tolist()
        self.ends: list[int] = markers.paths.ends[roots].tolist()

    def extend_to_lines(self) -> None:
        """Records that are separated by <br> have bare text beside their inline roots."""
        offsets, starts, ends = self.nodes.block_offsets, self.starts, self.ends
        for record in range(self.count):
            blocks = self.markers.get_blocks(range(starts[record], ends[record]))
            if not record or ends[record - 1] <= offsets[blocks.start]:
                starts[record] = offsets[blocks.start]
            next_start = starts[record + 1] if record + 1 < self.count else offsets[-1]
            ends[record] = min(offsets[blocks.stop], next_start)

    def extend_to_siblings(self) -> None:
        """Divide the text between sibling roots, as in <dt> and <dd> or in pairs of table rows."""
        paths, starts, ends = self.markers.paths, self.starts, self.ends
        parents = paths.parents[self._roots].tolist()
        gaps = {
            right: range(ends[left], starts[right])
            for left, right in pairwise(range(self.count))
            if parents[left] == parents[right]
        }
        if 2 * sum(map(bool, gaps.values())) <= len(gaps):
            return
        keys = paths.class_paths[self.markers.text_parents].tolist()
        max_size = max(map(len, gaps.values()))
        gap_keys = {keys[text] for gap in gaps.values() for text in gap}
        # Before the first root there are only leading fields, and after the last only trailing.
        margins_before, margins_after = {}, {}
        for record, parent in enumerate(parents):
            if record not in gaps:
                limit = max(paths.starts[parent], ends[record - 1] if record else 0)
                margins_before[record] = range(
                    max(limit, starts[record] - max_size), starts[record]
                )
            if record + 1 not in gaps:
                limit = min([paths.ends[parent], *starts[record + 1 : record + 2]])
                margins_after[record] = range(ends[record], min(limit, ends[record] + max_size))
        leading_keys, trailing_keys = (
            gap_keys.intersection(keys[text] for margin in margins.values() for text in margin)
            for margins in (margins_before, margins_after)
        )
        leading_keys -= trailing_keys
        for record, gap in (gaps | margins_before).items():
            starts[record] = next((text for text in gap if keys[text] in leading_keys), gap.stop)
            if record in gaps:
                ends[record - 1] = starts[record]
        for record, margin in margins_after.items():
            end = max((text + 1 for text in margin if keys[text] in gap_keys), default=ends[record])
            ends[record] = min([end, *starts[record + 1 : record + 2]])

    def extend_around_replies(self) -> None:
        """The header and footer of a record that contains its replies are siblings of its root."""
        paths, starts, ends = self.markers.paths, self.starts, self.ends
        parents = paths.parents[self._roots]
        has_replies = (parents[1:] > parents[:-1]) & (
            paths.ends[parents[1:]] <= paths.ends[parents[:-1]]
        )
        has_replies |= (parents[1:] == parents[:-1]) & (
            np.diff(self.nodes.depths[self.anchors]) > 1
        )
        records = [
            record
            for record in has_replies.nonzero()[0].tolist()
            if paths.starts[parents[record]] >= (ends[record - 1] if record else 0)
        ]
        for record in records:
            starts[record] = int(paths.starts[parents[record]])
        for record in records:
            ends[record] = starts[record + 1]
