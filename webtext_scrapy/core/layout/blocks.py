"""Measure all blocks at once: their length, link density and markup."""

from zlib import crc32

import numpy as np

from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.tags import CONTROL, FEATURE_BIT_COUNT, FRAGMENT, LINK
from webtext_scrapy.core.layout.text_statistics import TextStatistics
from webtext_scrapy.core.utils.arrays import (
    BoolArray,
    FloatArray,
    IntArray,
    assign_group_ids,
    compute_prefix_sums,
    sum_over_ranges,
    to_int_array,
)
from webtext_scrapy.core.utils.ngrams import MARKUP_NGRAM_BYTES, HashedNgrams

_MAX_MARKUP_CHARACTERS = 80
# Only this prefix of the class attribute is hashed: the rest varies between the items of a list.
_HASHED_CLASS_CHARACTERS = 8
# Only unclosed tags nest deeper, and they would give every line a path of its own.
_MAX_PATH_DEPTH = 64
_LETTERS_ONLY = bytes(byte if chr(byte).isalpha() or not byte else ord(" ") for byte in range(256))


class Blocks:
    """Arrays with one entry for each block, and the range of blocks that each node covers."""

    def __init__(self, nodes: NodeIndex) -> None:
        self.nodes = nodes
        self.count = len(nodes.block_nodes)
        self.indexes: IntArray = np.arange(self.count)
        self.text = TextStatistics(nodes.block_texts)
        self.lengths = self.text.lengths

        offsets, text_parents = to_int_array(nodes.block_offsets), to_int_array(nodes.text_parents)
        self.text_node_counts: IntArray = offsets[1:] - offsets[:-1]
        self.first_text_parents: IntArray = text_parents[offsets[:-1]]
        # The images in each block, or between it and the previous block.
        image_blocks = offsets.searchsorted(nodes.image_offsets, "right") - 1
        self.image_counts: IntArray = np.bincount(image_blocks, minlength=self.count + 1)[:-1]
        self.signature_ids = to_int_array(nodes.signature_ids)

        length_sums = compute_prefix_sums(nodes.text_lengths)
        block_sums = length_sums[offsets]
        flags = to_int_array(nodes.flags)[text_parents].astype("<u4").view(np.uint8).reshape(-1, 4)
        bits = np.unpackbits(flags, 1, FEATURE_BIT_COUNT, "little")
        flag_lengths = np.add.reduceat(
            bits * nodes.text_lengths.astype("f4")[:, None], offsets[:-1]
        )
        # One row for each tag flag: the fraction of each block's text that has the flag.
        self.tag_ratios = flag_lengths.T / (block_sums[1:] - block_sums[:-1]).astype("f4")
        ratios = self.get_tag_ratio(LINK) + self.get_tag_ratio(FRAGMENT)
        self.link_ratios: FloatArray = np.minimum(ratios + self.get_tag_ratio(CONTROL), 1)

        starts, ends = to_int_array(nodes.text_starts), to_int_array(nodes.text_ends)
        text_node_blocks = self.indexes.repeat(self.text_node_counts)
        self.node_starts: IntArray = text_node_blocks[starts]
        self.node_ends: IntArray = text_node_blocks[ends - 1] + 1
        # An inline node describes its block only if it contains most of the block's text.
        block_lengths = block_sums[self.node_ends] - block_sums[self.node_starts]
        node_lengths = length_sums[ends] - length_sums[starts]
        self.is_node_dominant: BoolArray = 2 * node_lengths > block_lengths
        self.is_hidden: BoolArray = self.sum_over_ancestors(nodes.is_signature_hidden) > 0
        self._hash_markup()

    def _hash_markup(self) -> None:
        nodes = self.nodes
        markup = "".join([
            f"\0 {tag} {classes[:_MAX_MARKUP_CHARACTERS]} {roles[:_MAX_MARKUP_CHARACTERS]} "
            for tag, classes, roles, _, _ in nodes.signatures
        ]).encode()  # fmt: skip
        self.markup_ngrams = HashedNgrams(markup.translate(_LETTERS_ONLY), MARKUP_NGRAM_BYTES)
        keys = "\0".join(
            [item[0] + item[1][:_HASHED_CLASS_CHARACTERS] for item in nodes.signatures]
        )
        hashes = map(crc32, keys.encode().translate(_LETTERS_ONLY).split(b"\0"))
        self.signature_hashes = np.fromiter(hashes, np.float64)
        node_hashes = self.signature_hashes[self.signature_ids]
        steps = node_hashes * (self.is_node_dominant & (nodes.depths < _MAX_PATH_DEPTH))
        # Blocks share the first id if all their ancestors are alike, the second if two are.
        self.tag_path_ids = assign_group_ids(self.sum_over_nodes(steps))
        block_nodes = to_int_array(nodes.block_nodes)
        parent_hashes = node_hashes[to_int_array(nodes.parents)[block_nodes]]
        self.parent_signature_ids = assign_group_ids(node_hashes[block_nodes] - parent_hashes / 2)

    def get_tag_ratio(self, flag: int) -> FloatArray:
        """Return the fraction of each block's text that has the tag flag `flag`."""
        ratios: FloatArray = self.tag_ratios[flag.bit_length() - 1]
        return ratios

    def sum_over_nodes(self, node_values: FloatArray | BoolArray) -> FloatArray:
        """For each block, sum `node_values` over the nodes that cover it."""
        return sum_over_ranges(self.node_starts, self.node_ends, node_values, self.count)

    def sum_over_ancestors(self, signature_values: FloatArray | BoolArray) -> FloatArray:
        """For each block, sum `signature_values` over its dominant nodes."""
        return self.sum_over_nodes(signature_values[self.signature_ids] * self.is_node_dominant)

    def match_long_links(self, min_length: int) -> BoolArray:
        """Return a mask of the blocks that are mostly a link, and as long as a headline."""
        return (self.link_ratios > 0.5) & (self.lengths >= min_length)

    def exclude_blocks(self, selected: BoolArray, excluded: BoolArray) -> BoolArray:
        """Return `selected & ~excluded`, or `selected` if under half its length would remain."""
        remaining = selected & ~excluded
        is_majority = 2 * self.lengths[remaining].sum() >= self.lengths[selected].sum()
        return remaining if is_majority else selected
