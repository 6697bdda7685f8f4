"""Read title styling from tags, inline styles, class names and CSS rules (patent claim 7)."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webtext_scrapy.core.dom.tags import BOLD
from webtext_scrapy.core.layout.blocks import Blocks
from webtext_scrapy.core.utils.arrays import BoolArray, FloatArray, IntArray
from webtext_scrapy.core.utils.ngrams import compile_patterns

HEADING_RANKS = {"h1": 6, "h2": 5, "h3": 4, "h4": 3, "h5": 2, "h6": 1}
MAX_TITLE_LINES = 3

# "bt" and "biaoti" are pinyin for title.
_TITLE_NAMES = compile_patterns(r"tit(?!y|ud|ut|io) headline heading subject biaoti bt\b")
_FONT_SIZE = re.compile(r"font(?:-size)?\s*:[^;}\d]{0,40}?(\d{1,3}(?:\.\d{1,9})?)(px|pt|r?em|%)")
_PIXELS_PER_UNIT = {"px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "%": 0.16}
_BOLD = re.compile(r"font(?:-weight)?\s*:\s*(?:bold|[6-9]00)")
_CENTERED = re.compile(r"text-align\s*:\s*center")
# Font sizes between these limits map to a size score from 0 to 1.
_BODY_PIXELS, _TITLE_PIXELS = 15, 22
_RANK, _TITLE_NAME, _SIZE, _WEIGHT, _ALIGNMENT = _COLUMNS = range(5)
_RULE_BODY = re.compile(rb"\s*+(?:,[^{}]{0,200}+)?\{([^{}]{0,1000}+)")
_MAX_CLASS_LOOKUPS = 3


class FontStyle(NamedTuple):
    size_score: float
    is_bold: bool
    is_centered: bool


def parse_font_style(declarations: str) -> FontStyle:
    size = _FONT_SIZE.search(declarations)
    pixels = float(size[1]) * _PIXELS_PER_UNIT[size[2]] if size else 0
    score = min(1, max(0, (pixels - _BODY_PIXELS) / (_TITLE_PIXELS - _BODY_PIXELS)))
    return FontStyle(score, bool(_BOLD.search(declarations)), bool(_CENTERED.search(declarations)))


def find_class_declarations(style_sheets: Sequence[bytes], classes: str) -> str:
    """Return the declarations of the first CSS rule for each of `classes`."""
    declarations = []
    for name in classes.split(maxsplit=_MAX_CLASS_LOOKUPS)[:_MAX_CLASS_LOOKUPS]:
        selector = b"." + name.encode()
        for css in style_sheets:
            start = css.find(selector)
            if start >= 0 and (rule := _RULE_BODY.match(css, start + len(selector))):
                declarations.append(rule[1])
    return b";".join(declarations).decode(errors="replace").lower()


class Typography:
    """Arrays with one entry for each block. Only nodes of up to `MAX_TITLE_LINES` blocks count."""

    def __init__(self, blocks: Blocks) -> None:
        signatures, signature_ids = blocks.nodes.signatures, blocks.signature_ids
        by_signature = np.zeros((len(signatures), len(_COLUMNS)))
        by_signature[:, _TITLE_NAME] = blocks.markup_ngrams.match_any(_TITLE_NAMES)
        for index, (tag, _, roles, style, _) in enumerate(signatures):
            if tag in HEADING_RANKS:
                by_signature[index, _RANK] = HEADING_RANKS[tag]
            if "font" in style or "center" in style:
                by_signature[index, _SIZE:] = parse_font_style(style)
            if tag == "center" or "center" in roles:
                by_signature[index, _ALIGNMENT] = 1
        is_short = blocks.node_ends - blocks.node_starts <= MAX_TITLE_LINES
        nodes = (is_short & blocks.is_node_dominant & by_signature.any(1)[signature_ids]).nonzero()[
            0
        ]
        values = np.zeros((blocks.count, len(_COLUMNS)))
        np.maximum.at(values, blocks.node_starts[nodes], by_signature[signature_ids[nodes]])
        # The `HEADING_RANKS` value on a heading's first block, else 0.
        self.heading_ranks: FloatArray = values[:, _RANK]
        self.has_title_name: FloatArray = values[:, _TITLE_NAME]
        self.size_scores: FloatArray = values[:, _SIZE]
        self.bold_ratios: FloatArray = np.maximum(values[:, _WEIGHT], blocks.get_tag_ratio(BOLD))
        self.is_centered: FloatArray = values[:, _ALIGNMENT]
        self.is_heading: BoolArray = self.heading_ranks + self.has_title_name > 0
        # The first block of the latest h1 to h6, or 0.
        heading_blocks = blocks.indexes * (self.heading_ranks > 0)
        self.previous_headings: IntArray = np.maximum.accumulate(heading_blocks)
