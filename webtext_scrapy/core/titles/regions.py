"""Stage 4: locate each title's body from its ancestors and position (patent claims 1 and 2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.layout.subtrees import Subtrees
from webtext_scrapy.core.titles.selection import TitleSelection
from webtext_scrapy.core.utils.arrays import BoolArray, IntArray, compute_prefix_sums

# A block's gain is multiplied by this for each ancestor between the block and its title.
_ANCESTOR_DECAY = 0.75
# A subtree's score is halved if this much other text lies between the title and the subtree.
_HALF_WEIGHT_DISTANCE = 1500
# The weight of a subtree that ends before the title, in case the title is wrong.
_BEFORE_TITLE_WEIGHT = 0.2
_MAX_LINK_RATIO = 0.6


@dataclass(frozen=True, slots=True)
class ArticleLocation:
    titles: TitleSelection
    # One range of blocks for each of `titles.article_nodes`, or one for a page without a title.
    regions: list[range]
    region_mask: BoolArray
    title_mask: BoolArray
    # The regions without their links, boilerplate and hidden text: the locator's own result.
    content_mask: BoolArray
    # By block: the last block of the preceding title (else of the first title), and how many
    # levels lie between that title and their common ancestor.
    anchors: IntArray
    ancestor_distances: IntArray


def locate_articles(document: ParsedDocument, titles: TitleSelection) -> ArticleLocation:
    blocks = document.blocks
    title_ranges = [node.blocks for node in titles.article_nodes]
    if len(title_ranges) > 1:
        regions = _split_at_titles(document, title_ranges)
    else:
        regions = [_find_best_region(document, title_ranges[0] if title_ranges else None)]
    region_mask, title_mask = (_build_mask(item, blocks.count) for item in (regions, title_ranges))
    content_mask = region_mask & (blocks.link_ratios <= _MAX_LINK_RATIO)
    content_mask = blocks.exclude_blocks(content_mask, document.density.is_boilerplate)
    content_mask = blocks.exclude_blocks(content_mask, blocks.is_hidden)
    title_ends = np.array([title[-1] for title in title_ranges] or [regions[0].start])
    anchors = title_ends[np.maximum(title_ends.searchsorted(blocks.indexes, "right") - 1, 0)]
    distances = _compute_ancestor_distances(document.subtrees, title_ends.tolist())
    return ArticleLocation(
        titles, regions, region_mask, title_mask, content_mask, anchors, distances
    )


def _build_mask(ranges: Sequence[range], block_count: int) -> BoolArray:
    mask = np.zeros(block_count, np.bool_)
    for blocks in ranges:
        mask[blocks.start : blocks.stop] = True
    return mask


def _compute_ancestor_distances(subtrees: Subtrees, title_blocks: list[int]) -> IntArray:
    depths, common_depths = subtrees.block_depths, subtrees.common_depths
    distances = np.zeros(len(depths), np.intp)
    first = title_blocks[0]
    distances[:first] = depths[first] - np.minimum.accumulate(common_depths[first:0:-1])[::-1]
    for title, end in pairwise([*title_blocks, len(depths)]):
        following = slice(title + 1, end)
        distances[following] = depths[title] - np.minimum.accumulate(common_depths[following])
    return distances


def _find_best_region(document: ParsedDocument, title: range | None) -> range:
    subtrees, density = document.subtrees, document.density
    if title is None:
        best = density.scores.argmax()
        return range(subtrees.starts[best], subtrees.ends[best])
    decays = _ANCESTOR_DECAY ** _compute_ancestor_distances(subtrees, [title.start])
    sums = compute_prefix_sums(np.where(density.gains > 0, density.gains * decays, density.gains))
    is_after_title = subtrees.ends > title.stop
    starts = np.where(is_after_title, np.maximum(subtrees.starts, title.stop), subtrees.starts)
    distances = abs(density.gain_sums[starts] - density.gain_sums[title.stop])
    weights = _HALF_WEIGHT_DISTANCE / (_HALF_WEIGHT_DISTANCE + distances)
    weights[~is_after_title] = _BEFORE_TITLE_WEIGHT
    best = ((sums[subtrees.ends] - sums[starts]) * density.compactness * weights).argmax()
    return range(starts[best], subtrees.ends[best])


def _split_at_titles(document: ParsedDocument, titles: Sequence[range]) -> list[range]:
    """Each region extends to the next title, or to the end of its title's own container."""
    subtrees, sum_gains = document.subtrees, document.density.sum_gains
    starts, ends, parents = (a.tolist() for a in (subtrees.starts, subtrees.ends, subtrees.parents))
    bounds = [-1, *(title.start for title in titles), ends[0]]
    regions = []
    for previous_start, title, next_start in zip(bounds, titles, bounds[2:], strict=False):
        own_end, subtree = None, subtrees.by_block[title.start]
        while subtree and previous_start < starts[subtree] and ends[subtree] <= next_start:
            own_end, subtree = ends[subtree], parents[subtree]
        end = min(next_start, ends[subtree])
        # A container with little more than the title is a header, and the body follows it.
        if own_end is not None and sum_gains(title.stop, own_end) > sum_gains(own_end, end):
            end = own_end
        regions.append(range(title.stop, end))
    return regions
