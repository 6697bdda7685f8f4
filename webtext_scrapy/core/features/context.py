"""The features of the context classifier: the block classifier's output, pooled around a block."""

import numpy as np

from webtext_scrapy.core.features.inputs import get_neighbors, repeat_constants
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.layout.structures import Gaps, find_gaps
from webtext_scrapy.core.model.schema import (
    FeatureMatrix,
    Features,
    build_feature_matrix,
    prefix_names,
)
from webtext_scrapy.core.utils.arrays import FloatArray, compute_prefix_sums, get_range_sums

_MIN_CONFIDENT_PROBABILITY, _MIN_CONFIDENT_LENGTH = 0.5, 50
# The distance in blocks to a confident block that does not exist.
_MISSING_DISTANCE = 1000
_EPSILON = 1e-6
_POOLED_NAMES = ("weighted_probability", "content_share", "mean_probability")
_PARENT_NAMES = prefix_names("parent", _POOLED_NAMES)
_GRANDPARENT_NAMES = prefix_names("grandparent", _POOLED_NAMES)


def find_confident_gaps(document: ParsedDocument, probabilities: FloatArray) -> Gaps:
    is_long = document.blocks.lengths > _MIN_CONFIDENT_LENGTH
    return find_gaps(document, (probabilities > _MIN_CONFIDENT_PROBABILITY) & is_long)


def compute_context_features(
    document: ParsedDocument, probabilities: FloatArray, gaps: Gaps
) -> FeatureMatrix:
    blocks, subtrees, depths = document.blocks, document.subtrees, document.subtrees.block_depths
    indexes, lengths, path_ids = blocks.indexes, blocks.lengths, blocks.tag_path_ids
    # The expected length of content in each block.
    contents = probabilities * lengths
    link_lengths = lengths * blocks.link_ratios
    sums = compute_prefix_sums(np.array([contents, lengths, probabilities, link_lengths]))
    total = sums[0, -1] + _EPSILON
    subtree_contents, sizes, counts, _ = get_range_sums(sums, subtrees.starts, subtrees.ends)
    means = counts / (subtrees.ends - subtrees.starts)
    pooled = np.array([subtree_contents / sizes, subtree_contents / total, means])
    f1_scores = 2 * subtree_contents / (sizes + total)
    best = f1_scores.argmax()
    start, end = subtrees.starts[best], subtrees.ends[best]

    path_contents = np.bincount(path_ids, contents)[path_ids]
    maxima = np.zeros((2, blocks.count))
    np.maximum.at(maxima[0], path_ids, probabilities)
    np.maximum.at(maxima[1], blocks.parent_signature_ids, probabilities)
    previous_probabilities, next_probabilities = get_neighbors(probabilities)
    page_values = {
        "expected_content_length": total,
        "mean_content_probability": (contents * probabilities).sum() / total,
        "best_subtree_f1": f1_scores[best],
    }
    return build_feature_matrix({
        "probability": probabilities,
        "relative_probability": probabilities / (probabilities.max() + _EPSILON),
        "previous_probability": previous_probabilities,
        "next_probability": next_probabilities,
        "content_share_before": sums[0, :-1] / total,
        _PARENT_NAMES: pooled.take(subtrees.by_block, 1),
        _GRANDPARENT_NAMES: pooled.take(subtrees.parents[subtrees.by_block], 1),
        "blocks_into_best_subtree": np.minimum(indexes - start, end - 1 - indexes),
        "depth_in_best_subtree": depths - depths[start:end].min(),
        "path_probability": path_contents / np.bincount(path_ids, lengths)[path_ids],
        "path_content_share": path_contents / total,
        "path_max_probability": maxima[0][path_ids],
        "signature_max_probability": maxima[1][blocks.parent_signature_ids],
        "last_heading_probability": probabilities[document.typography.previous_headings],
        **_compute_gap_features(document, gaps, sums),
        **repeat_constants(page_values, blocks.count),
    })  # fmt: skip


def _compute_gap_features(document: ParsedDocument, gaps: Gaps, sums: FloatArray) -> Features:
    """Describe the gap between two confident paragraphs, and the block's structure within it."""
    indexes, containers = document.blocks.indexes, document.subtrees.by_block
    previous, following, ids = gaps.previous_anchors, gaps.next_anchors, gaps.structure_ids
    starts, ends = ids.searchsorted(ids), ids.searchsorted(ids, "right")
    contents, lengths, _, links = get_range_sums(sums, starts, ends)
    return {
        "blocks_since_confident": np.where(previous < 0, _MISSING_DISTANCE, indexes - previous),
        "blocks_until_confident": np.where(
            following == len(indexes), _MISSING_DISTANCE, following - indexes
        ),
        "is_enclosed": gaps.is_enclosed,
        "continues_container": (previous >= 0)
        & (indexes < document.subtrees.ends[containers[previous]]),
        "gap_length": sums[1, following] - sums[1, previous + 1],
        "structure_length": lengths,
        "structure_block_count": ends - starts,
        "structure_probability": contents / lengths,
        "structure_link_ratio": links / lengths,
    }
