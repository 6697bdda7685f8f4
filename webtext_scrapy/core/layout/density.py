"""Score every subtree by its logarithmic text density (patent claim 3)."""

import numpy as np

from webtext_scrapy.core.dom.tags import ASIDE, CAPTION, FOOTER, HEADING, NAV
from webtext_scrapy.core.layout.blocks import Blocks
from webtext_scrapy.core.layout.subtrees import Subtrees
from webtext_scrapy.core.utils.arrays import FloatArray, compute_prefix_sums
from webtext_scrapy.core.utils.ngrams import compile_patterns

# Subtracted from each block's length, so that labels and menu items contribute nothing.
_BLOCK_DISCOUNT = 5
# The cost of a character of link text, where other text gains 1.
_LINK_PENALTY = 0.4
# The gain of text in boilerplate elements is reduced, not zero: their names can be wrong.
_BOILERPLATE_GAIN = 0.1
# A boilerplate class name is ignored on a node with this fraction of the page's text.
_WRAPPER_TEXT_RATIO = 0.8
_BOILERPLATE_NAMES = compile_patterns(
    "comment footer sidebar related share social cookie breadcrumb caption byline newsletter"
)


class Density:
    def __init__(self, blocks: Blocks, subtrees: Subtrees) -> None:
        unlinked_lengths = blocks.lengths * (1 - blocks.link_ratios)
        sums = compute_prefix_sums(unlinked_lengths)
        is_named = blocks.markup_ngrams.match_any(_BOILERPLATE_NAMES)[blocks.signature_ids]
        is_named &= (
            sums[blocks.node_ends] - sums[blocks.node_starts] < _WRAPPER_TEXT_RATIO * sums[-1]
        )
        name_counts = blocks.sum_over_nodes(is_named & blocks.is_node_dominant)
        tag_ratios = sum(map(blocks.get_tag_ratio, (NAV, ASIDE, FOOTER, CAPTION)))
        self.is_boilerplate = name_counts + tag_ratios > 0.5
        # By block: the discounted length of its unlinked text, and its net gain.
        discounted_lengths = np.maximum(unlinked_lengths - _BLOCK_DISCOUNT, 0)
        self.text_lengths: FloatArray = discounted_lengths * (1 - blocks.link_ratios)
        text_gains = self.text_lengths * np.where(self.is_boilerplate, _BOILERPLATE_GAIN, 1)
        self.gains: FloatArray = text_gains - _LINK_PENALTY * (blocks.lengths - unlinked_lengths)
        self.gain_sums = compute_prefix_sums(np.maximum(self.gains, 0))
        heading_ratios = blocks.get_tag_ratio(HEADING)
        heading_counts, heading_lengths, text_node_counts = subtrees.sum_blocks(
            np.array([heading_ratios, heading_ratios * unlinked_lengths, blocks.text_node_counts])
        )
        # Many headings with little unlinked text indicate a list of other pages.
        heading_penalties = heading_counts * heading_counts / np.log2(2 + heading_lengths)
        self.compactness: FloatArray = 1 / (1 + np.log1p(text_node_counts + heading_penalties))
        self.scores: FloatArray = subtrees.sum_blocks(self.gains) * self.compactness

    def sum_gains(self, start: int, end: int) -> float:
        """Return the sum of the positive gains of the blocks from `start` to `end`."""
        return float(self.gain_sums[end] - self.gain_sums[start])
