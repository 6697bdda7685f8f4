"""Select the blocks of each post's body: its anchor without signatures, buttons and notices."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.tags import CODE, CONTROL, PRE, QUOTE
from webtext_scrapy.core.records.paths import combine_hashes, concatenate_ranges
from webtext_scrapy.core.records.record_list import RecordList
from webtext_scrapy.core.utils.arrays import BoolArray, IntArray, to_int_array

# The markup of what forum software adds to a post.
_NOTICE_NAME = re.compile(
    r"signat|\bsig(?:n|line)?\b|last-?edit|edited|pstatus|modified|expand-?link|onebox|unfurl"
    r"|\btip\b|\bad(?:s|vert)?\b"
)
_EDIT_NOTICE = re.compile(
    r"\W*(?:(?:last )?edited (?:by|on|\d|\w+ \d)|last edit(?:ed)?:"
    r"|(?:zuletzt )?(?:bearbeitet|geändert) (?:von|am)"
    r"|dernière (?:modification|édition)|本帖最[后後]由|最后由.*编辑)",
    re.IGNORECASE,
)
_MAX_LABEL_LENGTH = 100


@dataclass(frozen=True, slots=True)
class PostGroup:
    records: RecordList
    # By record: the blocks of its body.
    bodies: list[list[int]]
    is_live_blog: bool = False
    # The first post, if its markup differs from the others'. The page's metadata describes it.
    opening_article: ArticleRegion | None = None

    @classmethod
    def from_records(cls, records: RecordList) -> Self:
        return cls(records, select_body_blocks(records))

    @property
    def blocks(self) -> list[int]:
        return sorted({*chain.from_iterable(self.bodies)})


def select_body_blocks(records: RecordList) -> list[list[int]]:
    markers, blocks = records.markers, records.markers.document.blocks
    ranges = [*map(markers.get_blocks, records.anchor_ranges)]
    sizes = to_int_array([*map(len, ranges)])
    indexes = concatenate_ranges(to_int_array([item.start for item in ranges]), sizes)
    owners = np.arange(records.count).repeat(sizes)
    is_noise = _match_inner_markup(records)[indexes] | _match_template(records, indexes, owners)
    is_noise |= _match_headers(records, indexes, owners)
    is_noise |= (blocks.get_tag_ratio(CONTROL) > 0.5)[indexes]
    texts = records.nodes.block_texts
    for position in (blocks.lengths[indexes] < _MAX_LABEL_LENGTH).nonzero()[0].tolist():
        is_noise[position] |= _EDIT_NOTICE.match(texts[indexes[position]]) is not None
    is_noise &= ((blocks.get_tag_ratio(QUOTE) < 0.5) | (blocks.link_ratios > 0.5))[indexes]
    is_noise &= (blocks.get_tag_ratio(PRE) + blocks.get_tag_ratio(CODE))[indexes] < 0.5
    if (drop_mask := markers.document.overrides.drop_mask) is not None:
        is_noise |= drop_mask[indexes]
    bodies: list[list[int]] = [[] for _ in ranges]
    for owner, block in zip(owners[~is_noise].tolist(), indexes[~is_noise].tolist(), strict=True):
        bodies[owner].append(block)
    return bodies


def _match_inner_markup(records: RecordList) -> BoolArray:
    """By block: whether an element inside an anchor marks it as a notice or as a toolbar."""
    markers, paths, blocks = records.markers, records.markers.paths, records.markers.document.blocks
    starts = to_int_array([item.start for item in records.anchor_ranges])
    ends = to_int_array([item.stop for item in records.anchor_ranges])
    owners = starts.searchsorted(paths.starts, "right") - 1
    is_inner = (owners >= 0) & (paths.ends <= ends[owners]) & blocks.is_node_dominant
    is_inner &= paths.ends - paths.starts < (ends - starts)[owners]
    is_notice = markers.match_markup(_NOTICE_NAME, is_inner)
    is_short = blocks.lengths < _MAX_LABEL_LENGTH
    is_toolbar = blocks.sum_over_nodes(is_inner & markers.match_names("control")) > 0
    is_hidden = (
        blocks.sum_over_nodes(is_inner & records.nodes.is_signature_hidden[paths.signature_ids]) > 0
    )
    is_match: BoolArray = (blocks.sum_over_nodes(is_notice) > 0) | (
        (is_toolbar | is_hidden) & is_short
    )
    return is_match


def _match_template(records: RecordList, indexes: IntArray, owners: IntArray) -> BoolArray:
    """For each of `indexes`: whether it is a label that most posts repeat beside their own text."""
    blocks = records.markers.document.blocks
    keys = combine_hashes(blocks.text.first_occurrences, blocks.parent_signature_ids)[
        indexes
    ].tolist()
    post_counts = Counter(key for key, _ in set(zip(keys, owners.tolist(), strict=True)))
    counts = to_int_array([*map(post_counts.__getitem__, keys)])
    is_link = blocks.link_ratios[indexes] > 0.5
    is_repeated = (counts >= np.where(is_link, 2, 4)) & (counts >= 0.6 * records.count)
    # Many posts can consist of the same words of thanks.
    has_own_text = np.bincount(owners, ~is_repeated)[owners] > 0
    is_match: BoolArray = is_repeated & has_own_text
    return is_match


def _match_headers(records: RecordList, indexes: IntArray, owners: IntArray) -> BoolArray:
    """For each of `indexes`: whether it shows the author or date inside the anchor."""
    markers, blocks = records.markers, records.markers.document.blocks
    is_author = markers.is_user_link | markers.match_names("author")
    is_field = markers.is_date | is_author[markers.text_parents]
    is_header = (np.bincount(markers.text_blocks, is_field) > 0) & (
        blocks.lengths < _MAX_LABEL_LENGTH
    )
    is_outside = records.build_block_mask()
    is_outside[indexes] = False
    if 2 * (is_header & is_outside).sum() >= records.count:
        return np.zeros(len(indexes), np.bool_)
    is_header, keys = is_header[indexes], blocks.parent_signature_ids[indexes]
    is_match: BoolArray = is_header & (np.bincount(keys, is_header)[keys] >= 0.8 * records.count)
    return is_match & (np.bincount(owners, ~is_match)[owners] > 0)
