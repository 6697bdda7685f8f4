"""Score a page's candidate groups, and select its main list and its posts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.model.schema import FeatureMatrix
from webtext_scrapy.core.model.trees import ObliviousTreeEnsemble
from webtext_scrapy.core.records.candidates import find_body_groups, find_link_groups
from webtext_scrapy.core.records.features import compute_entry_features, compute_post_features
from webtext_scrapy.core.records.groups import RecordGroups
from webtext_scrapy.core.records.markers import PageMarkers
from webtext_scrapy.core.records.model import RecordModel, load_record_model
from webtext_scrapy.core.records.record_list import RecordList
from webtext_scrapy.core.utils.arrays import BoolArray, FloatArray, IntArray, compute_prefix_counts


@dataclass(frozen=True)
class Detection:
    """One selected group."""

    markers: PageMarkers
    probability: float
    # By record, as in `RecordGroups`.
    items: IntArray
    anchors: IntArray
    roots: IntArray

    @cached_property
    def records(self) -> RecordList:
        return RecordList.from_group(self.markers, self.anchors, self.roots)


@dataclass(frozen=True, slots=True)
class ScoredGroups:
    markers: PageMarkers
    groups: RecordGroups
    probabilities: FloatArray

    @property
    def first_blocks(self) -> IntArray:
        """By group: the first block of its first root."""
        first_roots = self.groups.roots[self.groups.offsets[:-1]]
        return self.markers.document.blocks.node_starts[first_roots]

    def compute_coverage(self, block_mask: BoolArray) -> FloatArray:
        """By group: the fraction of its roots that contain a block of `block_mask`."""
        blocks, roots = self.markers.document.blocks, self.groups.roots
        counts = compute_prefix_counts(block_mask)
        return self.groups.compute_means(
            counts[blocks.node_ends[roots]] > counts[blocks.node_starts[roots]]
        )

    def select_group(self, weights: FloatArray | BoolArray | float = 1.0) -> Detection | None:
        """Return the group with the highest product of probability and weight, if it is not 0."""
        scores, groups = self.probabilities * weights, self.groups
        if not scores.any():
            return None
        group = int(scores.argmax())
        arrays = (a[groups.get_slice(group)] for a in (groups.items, groups.anchors, groups.roots))
        return Detection(self.markers, float(self.probabilities[group]), *arrays)


class RecordDetector:
    """Does nothing until a property is read."""

    def __init__(self, document: ParsedDocument, model: RecordModel | None = None) -> None:
        self.document, self._model = document, model

    @cached_property
    def markers(self) -> PageMarkers:
        return PageMarkers(self.document)

    @cached_property
    def link_list(self) -> Detection | None:
        classifier = (self._model or load_record_model()).entry_classifier
        groups = find_link_groups(self.markers)
        return self._score_groups(groups, compute_entry_features, classifier).select_group()

    @cached_property
    def body_groups(self) -> ScoredGroups:
        classifier = (self._model or load_record_model()).post_classifier
        return self._score_groups(find_body_groups(self.markers), compute_post_features, classifier)

    def _score_groups(
        self,
        groups: RecordGroups,
        compute_features: Callable[[PageMarkers, RecordGroups], FeatureMatrix],
        classifier: ObliviousTreeEnsemble,
    ) -> ScoredGroups:
        if not len(groups.sizes):
            return ScoredGroups(self.markers, groups, np.zeros(0))
        probabilities = classifier.predict_probabilities(compute_features(self.markers, groups))
        return ScoredGroups(self.markers, groups, probabilities)
