"""Hash the position of each node, so that the same field of different records has the same key."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.signatures import MAX_NAME_CHARACTERS
from webtext_scrapy.core.utils.arrays import (
    BoolArray,
    IntArray,
    compute_prefix_counts,
    to_int_array,
)

# Class names that vary between the records of one list.
_STATE_CLASS = re.compile(
    rb"odd|even|first|last|active|current|selected|clearfix|^(?:alt|bg|row|on|cur|cl|is-.*)$"
)
_SEPARATOR_VALUE = -1
_MAX_TOKEN_COUNT = 4
_HASH_MULTIPLIER = 0x2545F4914F6CDD1D


def hash_strings(strings: Iterable[str]) -> IntArray:
    return np.fromiter(map(crc32, map(str.encode, strings)), np.intp)


def combine_hashes(*columns: IntArray) -> IntArray:
    """Return one hash for each row of `columns`. Overflow wraps around."""
    hashes = columns[0] + 1
    for column in columns[1:]:
        hashes *= _HASH_MULTIPLIER
        hashes += column
    hashes *= _HASH_MULTIPLIER
    hashes ^= hashes >> 29
    return hashes


class NameTokens(NamedTuple):
    """The first tokens of several classes or ids, without digits and without state classes."""

    # By token: the index of its name, its hash, and the hash of its last word.
    owners: IntArray
    hashes: IntArray
    suffix_hashes: IntArray
    is_first: BoolArray


def hash_name_tokens(names: Iterable[str]) -> NameTokens:
    text = " \0 ".join([name[:MAX_NAME_CHARACTERS] for name in names])
    tokens = text.lower().encode().translate(None, b"0123456789").split()
    values = np.fromiter(map(_hash_token, tokens), np.intp, len(tokens))
    owners = (values == _SEPARATOR_VALUE).cumsum()[values > 0]
    ranks = number_occurrences(owners)
    is_kept = ranks < _MAX_TOKEN_COUNT
    suffix_hashes, hashes = np.divmod(values[values > 0][is_kept], 2**32)
    return NameTokens(owners[is_kept], hashes, suffix_hashes, ranks[is_kept] == 0)


@lru_cache(maxsize=8192)
def _hash_token(token: bytes) -> int:
    """Pack the hashes of `token` and of its last word into one integer. A state class gives 0."""
    if token == b"\0":
        return _SEPARATOR_VALUE
    suffix = token.replace(b"_", b"-").rpartition(b"-")[2]
    return 0 if _STATE_CLASS.search(token) else crc32(suffix) // 2 * 2**32 + crc32(token)


class NodePaths:
    """Arrays with one entry for each node."""

    def __init__(self, nodes: NodeIndex) -> None:
        self.nodes = nodes
        self.parents = to_int_array(nodes.parents)
        self.starts, self.ends = to_int_array(nodes.text_starts), to_int_array(nodes.text_ends)
        self.signature_ids = to_int_array(nodes.signature_ids)
        # Level k holds each node's ancestor at the distance 2**k.
        self.ancestor_levels = [self.parents]
        while (level := self.ancestor_levels[-1]).any():
            self.ancestor_levels.append(level[level])
        # The owners of these tokens are signatures.
        self.class_tokens = tokens = hash_name_tokens(item.classes for item in nodes.signatures)
        self.tags = hash_strings(item.tag for item in nodes.signatures)[self.signature_ids]
        first_hashes = np.zeros(len(nodes.signatures), np.intp)
        first_hashes[tokens.owners[tokens.is_first]] = tokens.hashes[tokens.is_first]
        # The hash of the first class, or 0 without one.
        self.classes = first_hashes[self.signature_ids]

    @cached_property
    def columns(self) -> IntArray:
        """The 1-based column of a table cell, counting empty cells too; 0 for other nodes."""
        nodes, columns = self.nodes, np.zeros_like(self.parents)
        cells = nodes.match_tags("td", "th").nonzero()[0]
        indexes = {
            cell: index
            for row in set(self.parents[cells].tolist())
            for index, cell in enumerate(nodes.elements[row], 1)
        }
        columns[cells] = [indexes.get(nodes.elements[cell], 0) for cell in cells.tolist()]
        return columns

    @cached_property
    def tag_paths(self) -> IntArray:
        return self._hash_paths(self.tags)

    @cached_property
    def column_paths(self) -> IntArray:
        return self._hash_paths(self.tags + self.columns)

    @cached_property
    def class_paths(self) -> IntArray:
        return self._hash_paths(self.tags + self.columns + self.classes)

    def sum_over_ancestors(self, values: IntArray | BoolArray) -> IntArray:
        """Sum `values`, by node on the last axis, over each node and its non-root ancestors."""
        sums = values.astype(np.intp)
        sums[..., 0] = 0
        for level in self.ancestor_levels[:-1]:
            sums += sums.take(level, -1)
        return sums

    def _hash_paths(self, steps: IntArray) -> IntArray:
        return self.sum_over_ancestors(combine_hashes(steps, self.nodes.depths))


def number_occurrences(keys: IntArray) -> IntArray:
    """For each key, count the equal keys before it."""
    order = keys.argsort(kind="stable")
    counts = np.empty_like(order)
    counts[order] = np.arange(len(keys)) - keys[order].searchsorted(keys[order])
    return counts


def concatenate_ranges(starts: IntArray, sizes: IntArray) -> IntArray:
    shifts = (starts - compute_prefix_counts(sizes)[:-1]).repeat(sizes)
    return np.arange(len(shifts)) + shifts
