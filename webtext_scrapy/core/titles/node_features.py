"""The features of the title classifier: a shortlisted node's agreement with the declared titles."""

from collections.abc import Sequence

import numpy as np

from webtext_scrapy.core.model.schema import FeatureMatrix
from webtext_scrapy.core.titles.candidates import JSON_LD, TitleCandidate
from webtext_scrapy.core.titles.nodes import TitleNode

_NO_VALUE = -1


def compute_title_node_features(
    nodes: Sequence[TitleNode],
    block_features: FeatureMatrix,
    declared_titles: Sequence[TitleCandidate],
    site_keys: set[str],
) -> FeatureMatrix:
    """`nodes` must be sorted by score, and not be empty. `block_features` has a column for each."""
    relevances = [
        [title.compute_relevance(node.key) for title in declared_titles] or [_NO_VALUE]
        for node in nodes
    ]
    max_relevances = [*map(max, relevances)]
    max_relevance = max(max_relevances)
    most_relevant = nodes[max_relevances.index(max_relevance)]
    # The <title> comes last, and is the one that usually names the site too.
    part_keys = declared_titles[-1].part_keys if declared_titles else ()
    has_headline = any(title.source == JSON_LD for title in declared_titles)
    rows = [
        {
            "score": node.score,
            "relative_score": node.score - nodes[0].score,
            "max_relevance": max(values),
            "mean_relevance": sum(values) / len(values),
            "first_relevance": values[0],
            "relative_relevance": max(values) - max_relevance,
            "blocks_after_most_relevant": node.blocks.start - most_relevant.blocks.start,
            "blocks_after_best": node.blocks.start - nodes[0].blocks.start,
            "is_first_part": part_keys[:1] == (node.key,),
            "is_later_part": node.key in part_keys[1:],
            "overlaps_first_part": any(key in node.key for key in part_keys[:1]),
            "is_site_name": node.key in site_keys,
            "is_unmarked": node.source == "text",
            "class_size_score": node.class_style.size_score,
            "is_class_bold": node.class_style.is_bold,
            "is_class_centered": node.class_style.is_centered,
            "title_part_count": len(part_keys),
            "has_declared_headline": has_headline,
            "page_max_relevance": max_relevance,
        }
        for node, values in zip(nodes, relevances, strict=True)
    ]
    node_values = np.array([[*row.values()] for row in rows], np.float32).T
    return FeatureMatrix(
        (*rows[0], *block_features.names), np.concatenate((node_values, block_features.values))
    )
