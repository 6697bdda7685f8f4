"""The features by which blocks are ranked as titles."""

import numpy as np

from webtext_scrapy.core.dom.tags import ARTICLE, FRAGMENT, MAIN
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.layout.text_statistics import COLON, DIGIT, SENTENCE_END
from webtext_scrapy.core.layout.typography import HEADING_RANKS
from webtext_scrapy.core.model.schema import FeatureMatrix, build_feature_matrix
from webtext_scrapy.core.utils.arrays import FloatArray, compute_prefix_counts

# Body text is expected within this many blocks after a title. The second value scales its length.
_LOOKAHEAD_BLOCKS, _LOOKAHEAD_LENGTH = 12, 100
_DATE_LINE_DISTANCE = 2
_SHORT_TITLE_LENGTH, _LONG_TITLE_LENGTH = 12, 100


def compute_title_block_features(document: ParsedDocument, overlaps: FloatArray) -> FeatureMatrix:
    """`overlaps` holds each block's n-gram overlap with the declared titles."""
    blocks, subtrees, density = document.blocks, document.subtrees, document.density
    typography = document.typography
    sums, lengths, text = density.gain_sums, blocks.lengths, blocks.text
    densest = density.scores.argmax()
    start, end = subtrees.starts[densest], subtrees.ends[densest]
    next_indexes, date_counts = blocks.indexes + 1, compute_prefix_counts(text.is_date_line)
    following_gains = sums.take(next_indexes + _LOOKAHEAD_BLOCKS, mode="clip") - sums[1:]
    preceding_ratios = np.maximum(sums[:-1] - sums[start], 0) / (sums[end] - sums[start] + 1)
    is_heading = typography.heading_ranks > 0
    return build_feature_matrix({
        "title_overlap": overlaps,
        "is_h1": typography.heading_ranks == HEADING_RANKS["h1"],
        "is_h2": typography.heading_ranks == HEADING_RANKS["h2"],
        "is_heading": is_heading,
        "has_title_name": typography.has_title_name,
        "size_score": typography.size_scores * ~is_heading,
        "bold_ratio": typography.bold_ratios * ~is_heading,
        "is_centered": typography.is_centered,
        "link_ratio": blocks.link_ratios - is_heading * blocks.get_tag_ratio(FRAGMENT),
        "is_hidden": blocks.is_hidden,
        "log_path_count": np.log(np.bincount(blocks.tag_path_ids)[blocks.tag_path_ids]),
        "shortness": _SHORT_TITLE_LENGTH / (lengths + _SHORT_TITLE_LENGTH),
        "excess_length": np.maximum(lengths / _LONG_TITLE_LENGTH - 1, 0),
        "ends_in_punctuation": (text.last_classes == SENTENCE_END) | (text.last_classes == COLON),
        "digit_ratio": text.class_counts[DIGIT] / lengths,
        "precedes_date_line": date_counts.take(next_indexes + _DATE_LINE_DISTANCE, mode="clip")
        > date_counts[1:],
        "is_boilerplate": density.is_boilerplate,
        "is_in_main": np.maximum(blocks.get_tag_ratio(ARTICLE), blocks.get_tag_ratio(MAIN)),
        "following_text": following_gains / (following_gains + _LOOKAHEAD_LENGTH),
        "preceding_dense_text": np.sqrt(np.minimum(preceding_ratios, 1)),
        "log_blocks_to_dense_text": np.log1p(np.maximum(start - blocks.indexes, 0)),
        "log_preceding_text": np.log1p(sums[:-1]),
    })  # fmt: skip
