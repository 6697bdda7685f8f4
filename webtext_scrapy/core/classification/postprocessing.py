"""Turn block probabilities into the mask of content blocks, deciding structure by structure."""

import numpy as np

from webtext_scrapy.core.classification.filters import (
    find_duplicates,
    find_hidden_noise,
    find_placeholders,
)
from webtext_scrapy.core.dom.tags import CELL, HEADING, PRE
from webtext_scrapy.core.layout.blocks import Blocks
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.layout.structures import find_gaps, find_tagged_structures
from webtext_scrapy.core.layout.text_statistics import COLON, SENTENCE_END
from webtext_scrapy.core.utils.arrays import BoolArray, FloatArray, IntArray, to_int_array

# The expected F1 is highest if the threshold is half of it.
_THRESHOLD = 0.5
# On a page without a confident block, this fraction of the highest probability suffices.
_RELATIVE_THRESHOLD = 0.6
# Between kept blocks, only a lower probability is evidence of boilerplate.
_ENCLOSED_THRESHOLD = 0.17
# The threshold of a paragraph with the markup of a paragraph of the second probability.
_CONTINUATION_THRESHOLD, _CONFIDENT_PROBABILITY = 0.2, 0.7
# The threshold of code, and of a heading or label that introduces kept content.
_MIN_THRESHOLD = 0.12
_MIN_PARAGRAPH_LENGTH = 40
# The blocks of this probability define the body's container. More outliers are a further section,
# and a longer one before the container is a lead.
_CORE_PROBABILITY, _MAX_OUTLIER_COUNT, _MIN_LEAD_LENGTH = 0.8, 2, 60
_MAX_LINK_RATIO, _MAX_NOTE_LENGTH = 0.3, 300


def select_content(
    document: ParsedDocument, probabilities: FloatArray, title_mask: BoolArray
) -> BoolArray:
    blocks = document.blocks
    structures = find_tagged_structures(document, probabilities > _MIN_THRESHOLD)
    probabilities = _pool_probabilities(probabilities, blocks.lengths, structures)
    mask = probabilities > _compute_threshold(probabilities, blocks.lengths)
    mask |= _select_continuations(blocks, probabilities, mask) & (structures == 0)
    mask |= _select_enclosed(document, probabilities, mask)

    is_candidate = (probabilities > _MIN_THRESHOLD) & np.logical_or.accumulate(mask)
    mask |= is_candidate & (blocks.get_tag_ratio(PRE) > 0)
    is_introduction = (blocks.get_tag_ratio(HEADING) > 0) | (blocks.text.last_classes == COLON)
    mask[:-1] |= (is_candidate & is_introduction)[:-1] & mask[1:]

    mask &= ~title_mask
    outliers = _find_outliers(document, probabilities, mask)
    mask[outliers[structures[outliers] == 0]] = False
    for find_noise in (find_hidden_noise, find_placeholders, find_duplicates):
        mask[find_noise(document, mask)] = False
    return mask


def _pool_probabilities(
    probabilities: FloatArray, lengths: FloatArray, ids: IntArray
) -> FloatArray:
    """Give the blocks that share a nonzero id their mean probability, weighted by length."""
    means = np.bincount(ids, probabilities * lengths)[ids] / np.bincount(ids, lengths)[ids]
    return np.where(ids > 0, means, probabilities)


def _compute_threshold(probabilities: FloatArray, lengths: FloatArray) -> float:
    expected_lengths = probabilities * lengths
    max_threshold = _RELATIVE_THRESHOLD * probabilities.max()
    is_confident = probabilities > min(_THRESHOLD, max_threshold)
    total_length = expected_lengths.sum() + lengths[is_confident].sum()
    expected_f1 = 2 * expected_lengths[is_confident].sum() / (total_length or 1)
    return float(min(_THRESHOLD * expected_f1, max_threshold))


def _select_continuations(blocks: Blocks, probabilities: FloatArray, mask: BoolArray) -> BoolArray:
    """Return the other lines of a kept element, and paragraphs with a confident one's tag path."""
    is_paragraph = (blocks.text.last_classes == SENTENCE_END) & (blocks.link_ratios == 0)
    is_paragraph &= blocks.lengths > _MIN_PARAGRAPH_LENGTH
    is_confident = is_paragraph & (probabilities > _CONFIDENT_PROBABILITY)
    path_ids, nodes = blocks.tag_path_ids, to_int_array(blocks.nodes.block_nodes)
    continues = is_paragraph & (np.bincount(path_ids, is_confident)[path_ids] > 0)
    continues[1:] |= mask[:-1] & (blocks.node_ends[nodes[:-1]] > blocks.indexes[1:])
    is_selected: BoolArray = continues & (probabilities > _CONTINUATION_THRESHOLD)
    is_first_line = mask[:-2] & mask[2:] & (nodes[1:-1] == nodes[2:])
    is_selected[1:-1] |= is_first_line & (probabilities[1:-1] > _MIN_THRESHOLD)
    return is_selected


def _select_enclosed(
    document: ParsedDocument, probabilities: FloatArray, mask: BoolArray
) -> BoolArray:
    """Return each structure between kept blocks, unless there is evidence of boilerplate."""
    blocks, gaps = document.blocks, find_gaps(document, mask)
    if not gaps.is_enclosed.any():
        return gaps.is_enclosed
    ids, lengths = gaps.structure_ids, blocks.lengths
    rows = lengths, lengths * probabilities, lengths * blocks.link_ratios, 1.0 * blocks.image_counts
    totals, contents, links, images = (np.bincount(ids, row)[ids] for row in rows)
    # Links suggest a teaser and an image a caption. On a long text, the model is reliable.
    is_suspect = (links > _MAX_LINK_RATIO * totals) | (images > 0) | (totals > _MAX_NOTE_LENGTH)
    is_kept = contents > totals * np.where(is_suspect, _THRESHOLD, _ENCLOSED_THRESHOLD)
    # A sentence that ends in a colon announces the structure that follows it.
    previous = gaps.previous_anchors
    is_announcement = (blocks.text.last_classes == COLON) & (lengths > _MIN_PARAGRAPH_LENGTH)
    is_announced = is_announcement[previous] & (ids == ids[previous] + 1)
    is_kept |= is_announced & (totals > _MIN_PARAGRAPH_LENGTH) & (totals <= _MAX_NOTE_LENGTH)
    is_selected: BoolArray = gaps.is_enclosed & (is_kept | (blocks.get_tag_ratio(PRE) > 0))
    return is_selected


def _find_outliers(
    document: ParsedDocument, probabilities: FloatArray, mask: BoolArray
) -> IntArray:
    """Return the uncertain blocks outside the body's container, if they are one small box."""
    blocks, subtrees = document.blocks, document.subtrees
    core = (mask & (probabilities > _CORE_PROBABILITY)).nonzero()[0]
    if not len(core):
        return core
    container = subtrees.by_block[core[0]]
    while subtrees.ends[container] <= core[-1]:
        container = subtrees.parents[container]
    is_outlier = mask & (blocks.get_tag_ratio(PRE) == 0)
    start = subtrees.starts[container]
    is_outlier[start : subtrees.ends[container]] = False
    is_outlier[:start] &= blocks.lengths[:start] < _MIN_LEAD_LENGTH
    # The same markup continues a body, except in the columns of a layout table.
    has_core_path = np.bincount(blocks.tag_path_ids[core], None, blocks.count) > 0
    is_outlier &= ~has_core_path[blocks.tag_path_ids] | (blocks.get_tag_ratio(CELL) > 0)
    outliers = is_outlier.nonzero()[0]
    return outliers if len(outliers) <= _MAX_OUTLIER_COUNT else outliers[:0]
