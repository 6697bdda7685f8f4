"""Shortlist the nodes that may be a page's title, whichever titles a caller supplies."""

from collections.abc import Sequence

from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.model.linear import LinearRanker
from webtext_scrapy.core.model.schema import FeatureMatrix
from webtext_scrapy.core.titles.block_features import compute_title_block_features
from webtext_scrapy.core.titles.candidates import (
    TitleCandidate,
    get_declared_titles,
    get_site_keys,
)
from webtext_scrapy.core.titles.matching import MIN_RELEVANCE
from webtext_scrapy.core.titles.node_features import compute_title_node_features
from webtext_scrapy.core.titles.nodes import TitleNode, TitleNodeReader, sort_by_score
from webtext_scrapy.core.utils.arrays import FloatArray

# At most this many nodes are compared with the titles, all within this margin of the best score.
_SHORTLIST_SIZE, _SCORE_MARGIN = 6, 6
# A block that displays a supplied title has at least this fraction of its n-grams in it.
_MIN_SUPPLIED_OVERLAP = 0.3


class DeclaredTitles:
    """The titles that a page declares."""

    def __init__(self, document: ParsedDocument) -> None:
        self.site_keys = get_site_keys(document.dom.structured_data)
        self.titles = get_declared_titles(document.dom.structured_data, self.site_keys)
        # By block: its n-gram overlap with `titles`.
        self.overlaps = _compute_overlaps(document, self.titles)


class TitleShortlist:
    def __init__(self, document: ParsedDocument, ranker: LinearRanker) -> None:
        self._document, self._overlap_weight = document, ranker.weights["title_overlap"]
        self.declared = DeclaredTitles(document)
        features = compute_title_block_features(document, self.declared.overlaps)
        self._scores = ranker.compute_scores(features)
        self.reader = TitleNodeReader(document, self._scores)
        self.nodes = self._read_best_nodes(self._scores, self._scores.max() - _SCORE_MARGIN)
        self.eligible_nodes = [*filter(self._is_eligible, self.nodes)]
        columns = [node.blocks.start for node in self.eligible_nodes]
        self._block_features = FeatureMatrix(features.names, features.values.take(columns, 1))

    def compute_features(self) -> FeatureMatrix:
        """Return one column for each of `eligible_nodes`, which must not be empty."""
        declared = self.declared
        return compute_title_node_features(
            self.eligible_nodes, self._block_features, declared.titles, declared.site_keys
        )

    def find_similar_nodes(self, titles: Sequence[TitleCandidate]) -> list[TitleNode]:
        """Return `nodes` and the best nodes whose text overlaps `titles`."""
        overlaps = _compute_overlaps(self._document, titles)
        scores = self._scores + self._overlap_weight * (overlaps - self.declared.overlaps)
        scores = (scores - scores.min() + 1) * overlaps * (overlaps > _MIN_SUPPLIED_OVERLAP)
        return sort_by_score((*self.nodes, *self._read_best_nodes(scores, 0)))

    def _is_eligible(self, node: TitleNode) -> bool:
        """Text without title markup is a title only if the page declares it as one."""
        relevances = (title.compute_relevance(node.key) for title in self.declared.titles)
        return node.is_eligible and (
            node.source != "text" or any(relevance >= MIN_RELEVANCE for relevance in relevances)
        )

    def _read_best_nodes(self, scores: FloatArray, min_score: float) -> list[TitleNode]:
        blocks = (scores > min_score).nonzero()[0]
        blocks = blocks[(-scores[blocks]).argsort(kind="stable")[:_SHORTLIST_SIZE]]
        return [node for node in map(self.reader.get_node, blocks.tolist()) if node.key]


def _compute_overlaps(document: ParsedDocument, titles: Sequence[TitleCandidate]) -> FloatArray:
    return document.blocks.text.compute_overlap([title.text for title in titles])
