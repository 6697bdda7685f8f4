"""The single traversal of the lxml tree: its elements and texts in document order, as arrays.

A Python statement for each element would cost more than parsing it. Each property is therefore
read for all elements at once, and the nesting is derived from the child counts.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

import numpy as np
from lxml.etree import _Element

from webtext_scrapy.core.dom import tags
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.utils.arrays import BoolArray, IntArray, compute_prefix_counts


class Traversal:
    """A *token* is a start or end tag, with the text between it and the next tag."""

    def __init__(self, root: Element) -> None:
        # Arrays by element.
        self.elements = elements = list(root.iter())
        count = len(elements)
        tag_ids: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        ids = [tag_ids[element.tag] for element in elements]  # type: ignore[index]
        # The distinct tags, and the index of each element's.
        self.tags, self.tag_ids = [*tag_ids], np.fromiter(ids, np.intp, count)
        own_flags = np.array([tags.TAG_FLAGS.get(tag, 0) for tag in tag_ids])[self.tag_ids]
        links = (own_flags == tags.LINK).nonzero()[0]
        own_flags[links] = _read_link_flags(map(elements.__getitem__, links.tolist()))
        self.own_flags = own_flags
        self.parents, starts, ends = _compute_nesting(np.fromiter(map(len, elements), np.intp))
        self.start_tokens, self.end_tokens = starts, ends
        self.flags = _inherit_flags(self.parents, own_flags & tags.INHERITED_FLAGS)
        is_in_pre = self.flags[self.parents] & tags.PRE > 0
        self.is_block_level: BoolArray = (own_flags & tags.BLOCK > 0) & ~is_in_pre

        # Arrays by token: its text or None, the parent of that text, and whether it breaks a line.
        self.texts = np.empty(2 * count, object)
        self.texts[starts] = np.fromiter(map(attrgetter("text"), elements), object, count)
        self.texts[ends] = np.fromiter(map(attrgetter("tail"), elements), object, count)
        self.text_parents = np.empty(2 * count, np.intp)
        self.text_parents[starts], self.text_parents[ends] = np.arange(count), self.parents
        self.is_br = np.zeros(2 * count, np.bool_)
        self.is_br[starts] = (own_flags == tags.BREAK) & ~is_in_pre
        self.is_break = self.is_br.copy()
        self.is_break[starts[self.is_block_level]] = self.is_break[ends[self.is_block_level]] = True

        token_flags = self.flags[self.text_parents]
        self.texts[token_flags & tags.NON_RENDERED > 0] = None
        if is_in_pre.any():
            self._insert_code_newlines(is_in_pre)
        has_text = self.texts.astype(np.bool_)
        stripped_texts = map(str.strip, self.texts[has_text].tolist())
        self.text_lengths = np.zeros(2 * count, np.intp)
        self.text_lengths[has_text] = np.fromiter(map(len, stripped_texts), np.intp)
        self.is_whitespace: BoolArray = has_text & (self.text_lengths == 0)
        # White space in <pre> is significant.
        self.text_lengths[self.is_whitespace & (token_flags & tags.PRE > 0)] = 1

    def _insert_code_newlines(self, is_in_pre: BoolArray) -> None:
        """Inside <pre>, a <br> or the end of a block-level element is a newline in one block."""
        texts = self.texts
        texts[self.start_tokens[is_in_pre & (self.own_flags == tags.BREAK)]] = "\n"
        end_tokens = np.sort(self.end_tokens[is_in_pre & (self.own_flags & tags.BLOCK > 0)])
        last_text_tokens = np.maximum.accumulate(np.arange(len(texts)) * texts.astype(np.bool_))
        for token in np.unique(last_text_tokens[end_tokens - 1]).tolist():
            if texts[token] and not texts[token].endswith("\n"):
                texts[token] += "\n"


def _read_link_flags(links: Iterable[Element]) -> list[int]:
    return [
        0 if href is None
        else tags.FRAGMENT if href[:1] == "#" != href
        else tags.ATTACHMENT if href.rpartition(".")[2].lower() in tags.FILE_EXTENSIONS
        else tags.LINK
        for href in map(_Element.get, links, itertools.repeat(b"href"))
    ]  # fmt: skip


def _compute_nesting(child_counts: IntArray) -> tuple[IntArray, IntArray, IntArray]:
    """Return each element's parent, start token and end token."""
    # A key holds a value in its high bits and an element's index in its low bits.
    indexes, radix = np.arange(len(child_counts) + 1), 1 << 32
    # An element's subtree ends where the count of pending elements first drops by one.
    keys = compute_prefix_counts(child_counts - 1) * radix + indexes
    sorted_keys = np.sort(keys)
    ends = sorted_keys[sorted_keys.searchsorted(keys[:-1] - radix)] & radix - 1
    depths = (indexes - np.bincount(ends).cumsum())[:-1]
    # Its parent is the last preceding element one level up. The root is its own parent.
    keys = depths * radix + indexes[:-1]
    sorted_keys = np.sort(keys)
    parents = sorted_keys[sorted_keys.searchsorted(keys - radix) - 1] & radix - 1
    parents[0] = 0
    return parents, 2 * indexes[:-1] - depths, 2 * ends - depths - 1


def _inherit_flags(parents: IntArray, flags: IntArray) -> IntArray:
    """Add the flags of each element's ancestors to its own, by pointer jumping."""
    while True:
        flags |= flags[parents]
        if not parents.any():
            return flags
        parents = parents[parents]
