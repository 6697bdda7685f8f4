"""Assemble the posts of a thread."""

from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.records.bodies import PostGroup, select_body_blocks
from webtext_scrapy.core.records.detector import Detection, RecordDetector
from webtext_scrapy.core.records.markers import PageMarkers
from webtext_scrapy.core.records.record_list import RecordList
from webtext_scrapy.core.utils.arrays import FloatArray, to_int_array

# The weight of a group's agreement with the block classifier, against its own probability.
_AGREEMENT_EXPONENT = 3
_MIXED_GROUP_WEIGHT = 0.2
# Outside the group, a post has a block of running text with this length and content probability.
_MIN_BLOCK_LENGTH, _MIN_OPENING_PROBABILITY, _MIN_REPLY_PROBABILITY = 25, 0.5, 0.7
# Without a date beside it, shorter text is a notice of the site.
_MIN_UNDATED_LENGTH = 200
# The header or footer of such a post is within this many blocks of its body.
_MAX_HEADER_BLOCK_COUNT = 8


class _Row(NamedTuple):
    """One record of a `PostGroup`."""

    root: int
    texts: range
    anchor: range
    body: list[int]


def select_posts(
    detector: RecordDetector, probabilities: FloatArray, min_probability: float = 0
) -> Detection | None:
    """`probabilities` are the block classifier's. Groups below `min_probability` are ignored."""
    scored_groups, markers = detector.body_groups, detector.markers
    agreements = scored_groups.groups.compute_f1(markers.paths, probabilities[markers.text_blocks])
    # The comments on several answers are not posts of the same rank as those answers.
    groups = scored_groups.groups
    is_comment = markers.paths.sum_over_ancestors(markers.match_names("comment")) > 0
    comment_counts = groups.compute_means(is_comment[groups.anchors]) * groups.sizes
    is_mixed = (comment_counts > 0) & (groups.sizes - comment_counts > 1.5)
    weights = agreements**_AGREEMENT_EXPONENT * np.where(is_mixed, _MIXED_GROUP_WEIGHT, 1)
    return scored_groups.select_group(weights * (scored_groups.probabilities >= min_probability))


def build_thread(
    records: RecordList, article: ArticleRegion, probabilities: FloatArray
) -> PostGroup:
    """Add the content between `records`: a question's markup can differ from its answers'."""
    markers, blocks = records.markers, article.document.blocks
    bodies = select_body_blocks(records)
    rows = [
        *map(
            _Row, records.roots.tolist(), records.ranges, records.anchor_ranges, bodies, strict=True
        )
    ]
    ranges = [*map(markers.get_blocks, records.ranges)]
    gap_starts = [0, *(item.stop for item in ranges)]
    gap_ends = [*(item.start for item in ranges), blocks.count]
    content = to_int_array(article.content_blocks)
    content = content[~records.build_block_mask()[content] & (content >= article.title_blocks.stop)]
    is_prose = (blocks.lengths >= _MIN_BLOCK_LENGTH) & (blocks.link_ratios < 0.5)
    probabilities = probabilities * (is_prose & ~blocks.text.is_date_line)
    pairs = zip(np.searchsorted(gap_ends, content).tolist(), content.tolist(), strict=True)
    for gap, gap_pairs in groupby(pairs, itemgetter(0)):
        body = [block for _, block in gap_pairs]
        row = _build_row(markers, body, range(gap_starts[gap], gap_ends[gap]))
        is_dated = markers.is_date[row.texts.start : row.texts.stop].any()
        if probabilities[body].max() > (
            _MIN_REPLY_PROBABILITY if gap else _MIN_OPENING_PROBABILITY
        ) and (is_dated or blocks.lengths[body].sum() >= _MIN_UNDATED_LENGTH):
            rows.append(row)
    rows.sort(key=lambda row: row.texts.start)
    has_opening = rows[0].texts != records.ranges[0]
    return _build_group(markers, rows, article if has_opening else None)


def build_single_post(markers: PageMarkers, article: ArticleRegion) -> PostGroup | None:
    """Return the content as a thread without replies, unless dates divide it into several posts."""
    blocks, content = article.document.blocks, article.content_range
    is_header = blocks.text.is_date_line.copy()
    is_header[article.content_blocks] = False
    if not content or is_header[content.start : content.stop].any():
        return None
    row = _build_row(markers, article.content_blocks, range(blocks.count))
    return _build_group(markers, [row], article)


def _build_row(markers: PageMarkers, body: list[int], bounds: range) -> _Row:
    """`bounds` are the blocks that belong to no other record."""
    nodes = markers.paths.nodes
    offsets, start, end = nodes.block_offsets, body[0], body[-1] + 1
    texts = range(
        offsets[max(start - _MAX_HEADER_BLOCK_COUNT, bounds.start)],
        offsets[min(end + _MAX_HEADER_BLOCK_COUNT, bounds.stop)],
    )
    return _Row(
        nodes.find_container(range(start, end)), texts, range(offsets[start], offsets[end]), body
    )


def _build_group(
    markers: PageMarkers, rows: list[_Row], article: ArticleRegion | None
) -> PostGroup:
    """`article` is given if the first of `rows` is its opening post."""
    roots, ranges, anchors, bodies = map(list, zip(*rows, strict=True))
    records = RecordList(markers, to_int_array(roots), ranges, anchors)
    opening = article and replace(article, content_blocks=rows[0].body)
    return PostGroup(records, bodies, opening_article=opening)
