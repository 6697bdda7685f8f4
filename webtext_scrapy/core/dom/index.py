"""Index the lxml tree as flat arrays of nodes, text nodes and blocks.

A *node* is an element that contains text, and so covers a range of text nodes. A *block* is the
text nodes between two line breaks: a paragraph, a heading, a cell.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import compress, pairwise

import numpy as np

from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.dom.signatures import ElementSignature, read_signatures
from webtext_scrapy.core.dom.tags import (
    BLOCK,
    FOOTER,
    HEADER,
    IMAGE,
    LINK,
    METADATA,
    NAV,
    NON_RENDERED,
    PARAGRAPH,
)
from webtext_scrapy.core.dom.traversal import Traversal
from webtext_scrapy.core.utils.arrays import (
    BoolArray,
    IntArray,
    compute_prefix_counts,
    find_nearest_ancestors,
    to_int_sequence,
)
from webtext_scrapy.core.utils.text import normalize_whitespace

# Hidden inline text up to this length is removed. Longer hidden text may be the body.
_MAX_HIDDEN_INLINE_CHARACTERS = 200
_MIN_PROSE_CHARACTERS = 60


class AncestorCache(dict[int, int]):
    """Maps a node to its nearest ancestor-or-self that satisfies `predicate`, or to 0.

    Results are memoized, so querying every node of a deep tree takes linear time.
    """

    def __init__(self, parents: Sequence[int], predicate: Callable[[int], object]) -> None:
        super().__init__({0: 0})
        self._parents, self._predicate = parents, predicate

    def __missing__(self, node: int) -> int:
        visited_nodes = []
        while node not in self and not self._predicate(node):
            visited_nodes.append(node)
            node = self._parents[node]
        ancestor = self.setdefault(node, node)
        for visited_node in visited_nodes:
            self[visited_node] = ancestor
        return ancestor


class NodeIndex:
    def __init__(self, root: Element, style_sheets: Sequence[bytes] = ()) -> None:
        self._traversal = traversal = Traversal(root)
        self._ancestor_caches: dict[tuple[str, ...], AncestorCache] = {}
        start_tokens, end_tokens = traversal.start_tokens, traversal.end_tokens
        length_sums = compute_prefix_counts(traversal.text_lengths)
        break_counts = compute_prefix_counts(traversal.is_break)
        lengths = length_sums[end_tokens] - length_sums[start_tokens]
        is_node = lengths > 0
        is_node[0] = True
        elements = [*compress(traversal.elements, is_node.tolist())]
        signature_ids = np.zeros(len(lengths), np.intp)
        self.signatures, signature_ids[is_node] = read_signatures(
            elements,
            map(traversal.tags.__getitem__, traversal.tag_ids[is_node].tolist()),
            style_sheets,
        )
        self.is_signature_hidden = np.array([signature.is_hidden for signature in self.signatures])
        is_hidden_inline = self.is_signature_hidden[signature_ids] & is_node
        self._hidden_elements = (is_hidden_inline & (lengths >= _MIN_PROSE_CHARACTERS)).nonzero()[0]
        is_hidden_inline &= lengths <= _MAX_HIDDEN_INLINE_CHARACTERS
        is_hidden_inline &= break_counts[end_tokens + 1] == break_counts[start_tokens]
        for element in is_hidden_inline.nonzero()[0].tolist():
            tokens = slice(start_tokens[element], end_tokens[element])
            traversal.text_lengths[tokens], traversal.is_whitespace[tokens] = 0, False

        has_text = traversal.text_lengths > 0
        text_tokens = has_text.nonzero()[0]
        self._text_counts = compute_prefix_counts(has_text)
        text_starts, text_ends = self._text_counts[start_tokens], self._text_counts[end_tokens]
        is_node[1:] = text_ends[1:] > text_starts[1:]
        if np.count_nonzero(is_node) < len(elements):
            elements = [*compress(traversal.elements, is_node.tolist())]
        node_indexes = is_node.cumsum() - 1
        text_parents = traversal.text_parents[text_tokens]
        line_numbers = break_counts[text_tokens + 1]
        is_block_start = np.ones(len(text_tokens) + 1, np.bool_)
        is_block_start[1:-1] = line_numbers[1:] > line_numbers[:-1]
        block_offsets = is_block_start.nonzero()[0]

        # By node, in document order. Node 0 is the root, and its own parent.
        self.elements: Sequence[Element] = elements
        self.parents = to_int_sequence(node_indexes[traversal.parents[is_node]])
        self.signature_ids = to_int_sequence(signature_ids[is_node])
        self._tag_ids = traversal.tag_ids[is_node]
        self.flags = to_int_sequence(traversal.flags[is_node])
        self.depths: IntArray = 2 * is_node.nonzero()[0] - start_tokens[is_node]
        self.text_starts = to_int_sequence(text_starts[is_node])
        self.text_ends = to_int_sequence(text_ends[is_node])
        # By text node: its raw text, its stripped length and its parent node.
        self.text_nodes = texts = self._read_text_nodes(text_tokens, is_block_start)
        self.text_lengths: IntArray = traversal.text_lengths[text_tokens]
        self.text_parents = to_int_sequence(node_indexes[text_parents])
        # By block: its first text node (with a final entry for the end of the last block), its
        # nearest block-level node and its raw text.
        self.block_offsets = to_int_sequence(block_offsets)
        ancestors = find_nearest_ancestors(traversal.parents, traversal.is_block_level)
        self.block_nodes = to_int_sequence(
            node_indexes[ancestors[text_parents[block_offsets[:-1]]]]
        )
        self.block_texts = [
            texts[start] if end - start == 1 else "".join(texts[start:end])
            for start, end in pairwise(block_offsets.tolist())
        ]
        is_image = (traversal.own_flags == IMAGE) & (traversal.flags & NON_RENDERED == 0)
        self._image_elements = is_image.nonzero()[0]
        # By <img>: the text node that follows it.
        self.image_offsets: IntArray = text_starts[self._image_elements]

    def _read_text_nodes(self, text_tokens: IntArray, is_block_start: BoolArray) -> list[str]:
        """White space between two text nodes of one block is appended to the first."""
        traversal = self._traversal
        texts: list[str] = traversal.texts[text_tokens].tolist()
        is_whitespace = traversal.is_whitespace & (traversal.text_lengths == 0)
        next_indexes = self._text_counts[:-1][is_whitespace]
        is_inner = ~is_block_start[next_indexes]
        spaces = traversal.texts[is_whitespace][is_inner]
        for index, space in zip(next_indexes[is_inner].tolist(), spaces, strict=True):
            if not texts[index - 1][-1].isspace():
                texts[index - 1] += space
        return texts

    @cached_property
    def line_starts(self) -> set[int]:
        """The text nodes that directly follow a single <br>."""
        br_counts = np.bincount(self._text_counts[:-1][self._traversal.is_br])
        return set((br_counts == 1).nonzero()[0].tolist())

    @cached_property
    def images(self) -> list[tuple[int, Element]]:
        """Each <img>, preceded by the index of the text node that follows it."""
        images = [self._traversal.elements[image] for image in self._image_elements.tolist()]
        return [*zip(self.image_offsets.tolist(), images, strict=True)]

    @cached_property
    def element_indexes(self) -> dict[Element, int]:
        """The node of each element that contains text."""
        return {element: node for node, element in enumerate(self.elements)}

    @cached_property
    def element_offsets(self) -> dict[Element, int]:
        """For each element, the index of the first text node after its start tag."""
        offsets = self._text_counts[self._traversal.start_tokens].tolist()
        return dict(zip(self._traversal.elements, offsets, strict=True))

    @cached_property
    def fragment_targets(self) -> dict[str | None, Element]:
        """The first element that has each `id` or `name`."""
        elements = self._traversal.elements[::-1]
        return {item.get(name): item for name in (b"name", b"id") for item in elements}

    def find_hidden_prose(self) -> list[Element]:
        """Return the hidden elements outside the navigation that have a sentence or more."""
        traversal = self._traversal
        return [
            traversal.elements[index]
            for index in self._hidden_elements.tolist()
            if not traversal.flags[index] & (NAV | HEADER | FOOTER | LINK)
        ]

    def find_empty_prose_elements(self) -> list[Element]:
        """Return the images and empty elements that are inside or next to a paragraph."""
        traversal = self._traversal
        flags, starts = traversal.flags, traversal.start_tokens
        has_paragraph = flags & PARAGRAPH > 0
        has_paragraph[traversal.parents[has_paragraph]] = True
        is_empty = (traversal.end_tokens - starts == 1) & (traversal.text_lengths[starts] == 0)
        is_empty &= has_paragraph[traversal.parents] & (traversal.own_flags & ~(IMAGE | BLOCK) == 0)
        return [traversal.elements[index] for index in is_empty.nonzero()[0].tolist()]

    def get_metadata_elements(self) -> list[Element]:
        """Return each <meta>, <link>, <base>, <title> and <script>."""
        indexes = (self._traversal.own_flags & METADATA).nonzero()[0].tolist()
        return [*map(self._traversal.elements.__getitem__, indexes)]

    def match_tags(self, *tags: str) -> BoolArray:
        """Return a mask of the nodes that have one of `tags`."""
        return np.fromiter(map(tags.__contains__, self._traversal.tags), np.bool_)[self._tag_ids]

    def get_signature(self, node: int) -> ElementSignature:
        return self.signatures[self.signature_ids[node]]

    def get_tag(self, node: int) -> str:
        return self.signatures[self.signature_ids[node]].tag

    def get_ancestor_cache(self, *tags: str) -> AncestorCache:
        """Return the mapping from a node to its nearest ancestor-or-self with one of `tags`."""
        if tags not in self._ancestor_caches:
            signatures, ids = self.signatures, self.signature_ids  # `self` would form a cycle.
            cache = AncestorCache(self.parents, lambda node: signatures[ids[node]].tag in tags)
            self._ancestor_caches[tags] = cache
        return self._ancestor_caches[tags]

    def get_text(self, node: int, max_length: int) -> str:
        """Return the normalized text of `node`, or "" if it exceeds `max_length` characters."""
        start, end = self.text_starts[node], self.text_ends[node]
        if end - start > max_length:
            return ""
        first_block = bisect_right(self.block_offsets, start)
        texts = self.text_nodes[start:end]
        for offset in self.block_offsets[first_block : bisect_left(self.block_offsets, end)]:
            texts[offset - start - 1] += " "
        if sum(len(text.strip()) for text in texts) > max_length:
            return ""
        return normalize_whitespace("".join(texts))

    def has_name(self, node: int, pattern: re.Pattern[str]) -> bool:
        return self.get_signature(node).has_name(pattern)

    def find_container(self, blocks: range) -> int:
        """Return the smallest block-level node that contains all of `blocks`."""
        if not blocks:
            return 0
        node, end = self.block_nodes[blocks.start], self.block_offsets[blocks.stop]
        while self.text_ends[node] < end:
            node = self.parents[node]
        return node
