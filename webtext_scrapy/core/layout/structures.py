"""Group blocks into structures, which are kept or dropped whole."""

from typing import NamedTuple

import numpy as np

from webtext_scrapy.core.dom.tags import CELL, ITEM, QUOTE
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.utils.arrays import (
    BoolArray,
    IntArray,
    find_nearest_ancestors,
    to_int_array,
)

# A longer <blockquote> is an indented layout, as on old pages and forums.
_MAX_QUOTE_BLOCKS = 8


class Gaps(NamedTuple):
    """By block: its position between the nearest *anchors*, the paragraphs that are surely content.

    An anchor is in no gap: its own index is both its previous and its next anchor.
    """

    # -1 before the first anchor, and the block count after the last.
    previous_anchors: IntArray
    next_anchors: IntArray
    # The block is between two anchors with one tag path, or within the container of either.
    is_enclosed: BoolArray
    # Equal for the blocks of a gap that are in one child of its container.
    structure_ids: IntArray


def find_gaps(document: ParsedDocument, is_anchor: BoolArray) -> Gaps:
    blocks, subtrees = document.blocks, document.subtrees
    indexes, count = blocks.indexes, blocks.count
    previous = np.maximum.accumulate(np.where(is_anchor, indexes, -1))
    following = np.minimum.accumulate(np.where(is_anchor, indexes, count)[::-1])[::-1]
    containers, path_ids = subtrees.by_block, blocks.tag_path_ids
    left, right = np.maximum(previous, 0), np.minimum(following, count - 1)
    is_inner = (previous >= 0) & (following < count) & ~is_anchor
    shares_container = subtrees.ends[containers[left]] > right
    shares_container |= subtrees.starts[containers[right]] <= left
    is_enclosed = is_inner & (shares_container | (path_ids[left] == path_ids[right]))
    # A new child of the container starts where two blocks share no deeper subtree.
    depths = subtrees.block_depths
    is_start = subtrees.common_depths <= np.maximum(depths[left], depths[right])
    is_start |= is_anchor | (previous == indexes - 1)
    return Gaps(previous, following, is_enclosed, is_start.cumsum())


def find_tagged_structures(document: ParsedDocument, is_relevant: BoolArray) -> IntArray:
    """By block, return the node of its data table, list or quotation, or 0.

    Only structures with a block in `is_relevant` are certain to be found.
    """
    blocks, nodes = document.blocks, document.dom.nodes
    flags = to_int_array(nodes.flags)[blocks.first_text_parents]
    relevant_flags = np.bitwise_or.reduce(flags[is_relevant])
    parents, block_nodes = to_int_array(nodes.parents), to_int_array(nodes.block_nodes)
    sizes = blocks.node_ends - blocks.node_starts
    structures = np.zeros(blocks.count, np.intp)
    if relevant_flags & ITEM:
        # A list with a longer item is a layout, as of posts or sections.
        lists = _find_flat_parents(document, "li", "dt", "dd")
        structures = lists[document.subtrees.by_block]
    if relevant_flags & CELL:
        rows = _find_flat_parents(document, "td", "th")[document.subtrees.by_block]
        tables = find_nearest_ancestors(parents, nodes.match_tags("table"))[rows]
        structures = np.where(tables > 0, tables, structures)
    if relevant_flags & QUOTE:
        is_quote = nodes.match_tags("blockquote")
        # A figure joins a quotation and its attribution.
        is_figure = nodes.match_tags("figure") & (np.bincount(parents, is_quote, len(parents)) > 0)
        is_quote = (is_quote & ~is_figure[parents] | is_figure) & (sizes <= _MAX_QUOTE_BLOCKS)
        quotes = find_nearest_ancestors(parents, is_quote)[block_nodes]
        structures = np.where(quotes > 0, quotes, structures)
    return structures


def _find_flat_parents(document: ParsedDocument, *tags: str) -> IntArray:
    """By subtree, return its node that has several children with `tags` of one block each, or 0."""
    blocks, subtrees = document.blocks, document.subtrees
    parents, is_child = to_int_array(blocks.nodes.parents), blocks.nodes.match_tags(*tags)
    counts = np.bincount(parents, is_child)
    single_counts = np.bincount(parents, is_child & (blocks.node_ends - blocks.node_starts == 1))
    nodes = ((counts > 1) & (counts == single_counts)).nonzero()[0]
    by_subtree = np.zeros(subtrees.count, np.intp)
    by_subtree[subtrees.by_node[nodes]] = nodes
    return by_subtree
