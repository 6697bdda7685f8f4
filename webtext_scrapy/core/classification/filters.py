"""Find blocks that score as content but are not: hidden text, unfilled templates and duplicates."""

import re

import numpy as np

from webtext_scrapy.core.dom.signatures import ElementSignature
from webtext_scrapy.core.dom.tags import CELL, CODE, PRE, QUOTE
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.utils.arrays import (
    BoolArray,
    IntArray,
    compute_prefix_counts,
    to_int_array,
)

_NO_BLOCKS = to_int_array([])
# A click reveals a hidden element that has one of these names.
_EXPANDABLE_NAME = re.compile(
    r"accordion|tab|panel|collaps|answer|more|content|body|text|toggle|faq|spoiler", re.IGNORECASE
)
# Each lookup of an id scans the page.
_MAX_ID_LOOKUPS = 50
_PLACEHOLDER = re.compile(r"\{\{[^{}]*+\}\}")
# A block with this many bytes besides its placeholders is prose about templates.
_MIN_PROSE_BYTES = 20
# A repeated run of this length is a duplicate if its markup differs from the original's. With the
# same markup it is a refrain, unless it has the second length or this fraction of the content's.
_MIN_DUPLICATE_LENGTH, _MAX_REFRAIN_LENGTH, _MAX_REFRAIN_RATIO = 60, 600, 0.48
_MAX_REMARK_LENGTH, _MAX_ADJACENT_DISTANCE = 160, 3


def find_hidden_noise(document: ParsedDocument, mask: BoolArray) -> IntArray:
    """Return the hidden blocks that no click reveals, unless most of the content is hidden."""
    blocks = document.blocks
    hidden_length = blocks.lengths[mask & blocks.is_hidden].sum()
    if not 0 < 2 * hidden_length <= blocks.lengths[mask].sum():
        return _NO_BLOCKS
    kept_counts = compute_prefix_counts(mask)
    is_kept_node = kept_counts[blocks.node_ends] > kept_counts[blocks.node_starts]
    is_suspect = blocks.nodes.is_signature_hidden[blocks.signature_ids] & is_kept_node
    hidden_signatures = set(blocks.signature_ids[is_suspect].tolist())
    is_noise = np.zeros(len(blocks.nodes.signatures), np.bool_)
    html = document.dom.source.html if len(hidden_signatures) <= _MAX_ID_LOOKUPS else None
    for index in hidden_signatures:
        is_noise[index] = not _is_expandable(blocks.nodes.signatures[index], html)
    return blocks.sum_over_ancestors(is_noise).nonzero()[0]


def _is_expandable(signature: ElementSignature, html: bytes | None) -> bool:
    """Whether the element has a telling name, or an id that a control in `html` refers to."""
    if _EXPANDABLE_NAME.search(f"{signature.classes} {signature.roles}"):
        return True
    ids = signature.roles.encode().split()[:1]
    return any(html is None or html.count(element_id) > 1 for element_id in ids)


def find_placeholders(document: ParsedDocument, mask: BoolArray) -> IntArray:
    """Return the blocks that are little more than a client-side template's `{{ expression }}`."""
    blocks, texts = document.blocks, document.dom.nodes.block_texts
    if b"{{" not in blocks.text.ngrams.folded_data:
        return _NO_BLOCKS
    is_prose = mask & (blocks.get_tag_ratio(CODE) + blocks.get_tag_ratio(PRE) == 0)
    placeholders = []
    for block in is_prose.nonzero()[0].tolist():
        remainder, count = _PLACEHOLDER.subn("", texts[block])
        if count and len("".join(remainder.split()).encode()) < _MIN_PROSE_BYTES:
            placeholders.append(block)
    return to_int_array(placeholders)


def find_duplicates(document: ParsedDocument, mask: BoolArray) -> IntArray:
    """Return the second copy of a body that is written twice, as for phones and for desktops."""
    blocks, kept = document.blocks, mask.nonzero()[0]
    text_ids = blocks.text.first_occurrences[kept]
    first_indexes = np.full(blocks.count, len(kept))
    np.minimum.at(first_indexes, text_ids, blocks.indexes[: len(kept)])
    original_indexes = first_indexes[text_ids]
    originals = kept[original_indexes]
    if blocks.lengths[kept[originals != kept]].sum() < _MIN_DUPLICATE_LENGTH:
        return _NO_BLOCKS
    may_repeat = (blocks.get_tag_ratio(QUOTE) + blocks.get_tag_ratio(PRE))[kept] > 0
    is_repeat = (originals != kept) & ~may_repeat
    # A run continues while each block repeats the successor of the previous block's original.
    continues = is_repeat & np.roll(is_repeat, 1) & (np.diff(original_indexes, prepend=-2) == 1)
    run_ids = (~continues).cumsum()
    run_lengths = np.bincount(run_ids, blocks.lengths[kept])[run_ids]
    # Cells repeat each other, and a summary table repeats the text, whatever the markup.
    cell_ratios = blocks.get_tag_ratio(CELL)
    is_cell = cell_ratios[kept] + cell_ratios[originals] > 0
    differs = (blocks.tag_path_ids[kept] != blocks.tag_path_ids[originals]) & ~is_cell
    # A manual repeats a short remark in section after section.
    is_adjacent = blocks.indexes[: len(kept)] - original_indexes <= _MAX_ADJACENT_DISTANCE
    differs &= is_adjacent | (run_lengths > _MAX_REMARK_LENGTH)
    max_refrain_length = min(_MAX_REFRAIN_LENGTH, _MAX_REFRAIN_RATIO * blocks.lengths[kept].sum())
    is_duplicate = differs | blocks.is_hidden[kept] | (run_lengths >= max_refrain_length)
    duplicates: IntArray = kept[is_repeat & is_duplicate & (run_lengths >= _MIN_DUPLICATE_LENGTH)]
    return duplicates
