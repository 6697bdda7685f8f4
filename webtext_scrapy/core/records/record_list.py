"""The records of one group, and the fields that they share."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.records.boundaries import find_record_ranges
from webtext_scrapy.core.records.markers import PageMarkers
from webtext_scrapy.core.records.paths import combine_hashes, concatenate_ranges, number_occurrences
from webtext_scrapy.core.utils.arrays import (
    BoolArray,
    IntArray,
    find_nearest_ancestors,
    to_int_array,
)

# Maps a record to the text node that is its value of one field.
type Field = dict[int, int]

# A field that fewer records have is part of their free text.
_MIN_FIELD_COVERAGE = 0.3
# Fields are ranked on this many of their values.
_SAMPLE_SIZE = 12


@dataclass(frozen=True)
class RecordList:
    markers: PageMarkers
    # By record: its root node, its text nodes and those of its anchor.
    roots: IntArray
    ranges: list[range]
    anchor_ranges: list[range]

    @classmethod
    def from_group(cls, markers: PageMarkers, anchors: IntArray, roots: IntArray) -> Self:
        starts, ends = markers.paths.starts[anchors].tolist(), markers.paths.ends[anchors].tolist()
        ranges = find_record_ranges(markers, anchors, roots)
        return cls(markers, roots, ranges, [*map(range, starts, ends, strict=True)])

    @cached_property
    def nodes(self) -> NodeIndex:
        return self.markers.paths.nodes

    @cached_property
    def count(self) -> int:
        return len(self.ranges)

    def build_block_mask(self) -> BoolArray:
        """Return a mask of the blocks that overlap a record."""
        mask = np.zeros(self.markers.document.blocks.count, np.bool_)
        mask[self.markers.text_blocks[self._texts[0]]] = True
        return mask

    def get_own_root(self, record: int) -> Element | None:
        """Return the root's element, unless it also contains text outside the record."""
        root, texts = self.roots[record], self.ranges[record]
        is_own = (
            texts.start <= self.nodes.text_starts[root] and self.nodes.text_ends[root] <= texts.stop
        )
        return self.nodes.elements[root] if is_own else None

    def has_dates(self) -> bool:
        """Whether most records contain text that resembles a date."""
        texts, records, _ = self._texts
        return 2 * len(np.unique(records[self.markers.is_date[texts]])) > self.count

    def find_fields(self, text_mask: BoolArray) -> list[Field]:
        """Group the text nodes in `text_mask` by their position in a record, in document order."""
        texts, records, keys = (array[text_mask[self._texts[0]]] for array in self._texts)
        keys = combine_hashes(keys, number_occurrences(combine_hashes(keys, records)))
        fields: defaultdict[int, Field] = defaultdict(dict)
        for key, record, text in zip(keys.tolist(), records.tolist(), texts.tolist(), strict=True):
            fields[key][record] = text
        return [item for item in fields.values() if len(item) >= _MIN_FIELD_COVERAGE * self.count]

    @cached_property
    def _texts(self) -> tuple[IntArray, IntArray, IntArray]:
        """Each text node of the records, its record, and a key that ignores the record's depth."""
        paths, sizes = self.markers.paths, to_int_array([*map(len, self.ranges)])
        records = np.arange(self.count).repeat(sizes)
        texts = concatenate_ranges(to_int_array([item.start for item in self.ranges]), sizes)
        parents, roots = self.markers.text_parents[texts], self.roots[records]
        keys = paths.tags[parents]
        for values in (paths.classes, paths.columns):
            nearest = find_nearest_ancestors(paths.parents, values != 0)[parents]
            contains_root = (nearest <= roots) & (paths.ends[nearest] >= paths.ends[roots])
            keys = combine_hashes(keys, values[nearest] * ~contains_root)
        return texts, records, keys


def sample_field(field: Field) -> list[tuple[int, int]]:
    """Return evenly spaced items of `field`."""
    return [*field.items()][:: -(-len(field) // _SAMPLE_SIZE)]
