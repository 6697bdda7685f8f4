"""Correct an article's content blocks with its live updates and its comments.

The record detector runs only where cheap evidence suggests them, so an ordinary article skips it.
"""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.tags import CELL, TIME
from webtext_scrapy.core.layout.text_statistics import COLON, DIGIT
from webtext_scrapy.core.records.bodies import PostGroup
from webtext_scrapy.core.records.comments import find_comments
from webtext_scrapy.core.records.detector import RecordDetector
from webtext_scrapy.core.records.live_blogs import (
    MAX_UPDATE_DISTANCE,
    MIN_UPDATE_COUNT,
    find_updates,
    is_declared_live,
)
from webtext_scrapy.core.utils.arrays import BoolArray

_MAX_TIMESTAMP_LENGTH, _MAX_INTRODUCTION_LENGTH = 50, 600
_COMMENT_NAME = re.compile("comment|cmt|reply|review")
_CLOCK = re.compile(r"(?<![\d:])(?:[01]?\d|2[0-3])[:：][0-5]\d")
# If all content is comments, this much located text before them is the article.
_MIN_LOCATED_LENGTH = 400


def correct_article(
    detector: RecordDetector, article: ArticleRegion, located_mask: BoolArray
) -> tuple[ArticleRegion, PostGroup | None]:
    """Return `article` with all of its live updates and none of its comments, and the updates.

    `located_mask` is the content according to the title locator.
    """
    if _has_timed_sections(article) or is_declared_live(article):
        is_timestamp = np.zeros_like(located_mask)
        is_timestamp[_find_timestamps(article, slice(0, None))] = True
        if updates := find_updates(detector, article, is_timestamp):
            is_button = updates.records.build_block_mask()
            is_button &= article.document.blocks.link_ratios > 0.5
            blocks = sorted({*_exclude_blocks(article, is_button), *updates.blocks})
            return replace(article, content_blocks=blocks), updates
    if (start := _find_comments_start(article)) is not None:
        article = _remove_comments(detector, article, located_mask, start) or article
    return article, None


def _has_timed_sections(article: ArticleRegion) -> bool:
    """Whether several timestamps with the same markup each precede text that is no link."""
    blocks, content = article.document.blocks, article.content_range
    # The block classifier can miss all updates of a page that has a short introduction.
    is_short = blocks.lengths[content.start : content.stop].sum() <= _MAX_INTRODUCTION_LENGTH
    stop = min(content.stop + 2 * MAX_UPDATE_DISTANCE * bool(is_short), blocks.count - 1)
    timestamps = _find_timestamps(article, slice(max(content.start - 2, 0), stop))
    paths = Counter(blocks.tag_path_ids[b] for b in timestamps if blocks.link_ratios[b + 1] < 0.5)
    return max(paths.values(), default=0) >= MIN_UPDATE_COUNT


def _find_timestamps(article: ArticleRegion, window: slice) -> list[int]:
    """Return the short blocks in `window` that show a time, outside tables."""
    blocks, texts = article.document.blocks, article.nodes.block_texts
    counts, time_ratios = blocks.text.class_counts[:, window], blocks.get_tag_ratio(TIME)
    is_candidate = ((counts[COLON] > 0) & (counts[DIGIT] > 2)) | (time_ratios[window] > 0)
    is_candidate &= blocks.lengths[window] < _MAX_TIMESTAMP_LENGTH
    return [
        block
        for block in blocks.indexes[window][is_candidate].tolist()
        if not blocks.get_tag_ratio(CELL)[block]
        and (time_ratios[block] or _CLOCK.search(texts[block]))
    ]


def _find_comments_start(article: ArticleRegion) -> int | None:
    """Return the first block of the outermost comment element around the last content block."""
    starts, nodes = article.document.blocks.node_starts, article.nodes
    node, start = nodes.block_nodes[article.content_blocks[-1]], None
    while starts[node] > article.title_blocks.stop:
        if nodes.has_name(node, _COMMENT_NAME):
            start = int(starts[node])
        node = nodes.parents[node]
    return start


def _remove_comments(
    detector: RecordDetector, article: ArticleRegion, located_mask: BoolArray, start: int
) -> ArticleRegion | None:
    lengths = article.document.blocks.lengths
    if start <= article.content_blocks[0]:
        located_blocks = located_mask[:start].nonzero()[0]
        located_blocks = located_blocks[located_blocks >= article.title_blocks.stop]
        if lengths[located_blocks].sum() < _MIN_LOCATED_LENGTH:
            return None
        article = replace(article, content_blocks=located_blocks.tolist() + article.content_blocks)
    comments = find_comments(detector, article)
    # An article can quote reviews, which have authors too, but rarely dates.
    if comments is None or not comments.records.has_dates():
        return None
    blocks = _exclude_blocks(article, comments.records.build_block_mask())
    return replace(article, content_blocks=blocks)


def _exclude_blocks(article: ArticleRegion, is_excluded: BoolArray) -> list[int]:
    return [block for block in article.content_blocks if not is_excluded[block]]
