"""Intermediate values that several groups of block features share."""

import numpy as np

from webtext_scrapy.core.dom.structured_data import StructuredData
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.model.ngram_weights import NgramWeights
from webtext_scrapy.core.model.schema import Features
from webtext_scrapy.core.utils.arrays import (
    BoolArray,
    Float32Array,
    FloatArray,
    IntArray,
    compute_prefix_sums,
)

_MAX_DESCRIPTION_CHARACTERS = 2000
_MISSING_NEIGHBOR = -1


class FeatureInputs:
    def __init__(self, document: ParsedDocument, weights: NgramWeights) -> None:
        blocks, subtrees = document.blocks, document.subtrees
        self.text_scores = weights.score_texts(blocks.text.ngrams)
        self.prefix_scores = weights.score_prefixes(blocks.text.ngrams)
        self.text_lengths = document.density.text_lengths
        self.link_lengths = blocks.lengths * blocks.link_ratios
        sums = compute_prefix_sums(np.array([self.text_lengths, self.link_lengths]))
        self.text_sums, self.link_sums = sums
        self.total_text = self.text_sums[-1] + 1
        descriptions = _get_descriptions(document.dom.structured_data)
        self.description_overlaps = blocks.text.compute_overlap(descriptions)
        # Markup scores, summed over the nodes of each single block and of each subtree.
        node_scores = weights.score_markup(blocks.markup_ngrams).take(blocks.signature_ids, 1)
        node_scores *= blocks.is_node_dominant
        is_single = blocks.node_ends - blocks.node_starts == 1
        bins = np.where(is_single, blocks.node_starts, subtrees.by_node + blocks.count)
        sums = np.array(
            [np.bincount(bins, row, blocks.count + subtrees.count) for row in node_scores]
        )
        self.block_markup_scores: FloatArray = sums[:, : blocks.count]
        self.subtree_markup_scores: FloatArray = sums[:, blocks.count :]


def _get_descriptions(data: StructuredData) -> list[str]:
    texts = [data.meta.get(name, "") for name in ("description", "og:description")]
    texts += data.get_string_values("description")[:3] + data.get_string_values("articleBody")[:1]
    return [text[:_MAX_DESCRIPTION_CHARACTERS] for text in dict.fromkeys(texts)]


def get_neighbors(values: FloatArray | IntArray | BoolArray) -> tuple[Float32Array, Float32Array]:
    """Return the values of each block's previous and next block."""
    padded = np.empty((*values.shape[:-1], values.shape[-1] + 2), np.float32)
    padded.fill(_MISSING_NEIGHBOR)
    padded[..., 1:-1] = values
    return padded[..., :-2], padded[..., 2:]


def repeat_constants(values: dict[str, float | np.bool_], block_count: int) -> Features:
    """Return features whose value is the same for every block."""
    rows = np.array([*values.values()], np.float32).repeat(block_count).reshape(-1, block_count)
    return {tuple(values): rows}
