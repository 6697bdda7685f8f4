"""Find the readers' comments on an article."""

import numpy as np

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.tags import FORM, HEADING, TIME
from webtext_scrapy.core.layout.blocks import Blocks
from webtext_scrapy.core.records.authors import read_authors
from webtext_scrapy.core.records.bodies import PostGroup
from webtext_scrapy.core.records.detector import RecordDetector
from webtext_scrapy.core.records.markers import COMMENT_NAMES, MAX_FIELD_CHARACTERS, match_dates
from webtext_scrapy.core.utils.arrays import BoolArray, compute_prefix_sums, to_int_array
from webtext_scrapy.core.utils.ngrams import compile_patterns

# The lower probability suffices where the markup names the records as comments.
_MIN_NAMED_PROBABILITY, _MIN_UNNAMED_PROBABILITY = 0.15, 0.5
# The article has at least this much text before its comments.
_MIN_ARTICLE_LENGTH = 100
_MIN_AUTHOR_RATIO = 0.7
# A record with a link of this length outside its body is a teaser of another article.
_MIN_TITLE_LINK_LENGTH = 30
_COMMENT_NAMES = compile_patterns(COMMENT_NAMES)
# The shortest comment that shows the presence of others: in markup with such a name, and without.
_MIN_NAMED_LENGTH, _MIN_UNNAMED_LENGTH = 8, 15
# In blocks: a date is this near to its comment, or to the title of its teaser.
_MAX_COMMENT_DISTANCE, _MAX_TITLE_DISTANCE = 3, 2


def find_comments(detector: RecordDetector, article: ArticleRegion) -> PostGroup | None:
    if not article.content_blocks:
        return None
    blocks, content = article.document.blocks, to_int_array(article.content_blocks)
    length_sums = compute_prefix_sums(blocks.lengths[content])
    is_title_link = (blocks.lengths >= _MIN_TITLE_LINK_LENGTH) & (blocks.link_ratios > 0.9)
    is_title_link &= ~blocks.text.is_date_line
    middle_block = content[length_sums[1:].searchsorted(length_sums[-1] / 2)]
    if not _may_have_comments(blocks, content[0], middle_block, is_title_link):
        return None
    scored_groups, markers = detector.body_groups, detector.markers
    groups = scored_groups.groups
    lengths_before = length_sums[content.searchsorted(scored_groups.first_blocks)]
    # A name on an element that also contains the article says nothing about the records.
    is_comment = markers.match_names("comment") & (blocks.node_starts > content[0])
    is_comment = markers.paths.sum_over_ancestors(is_comment) > 0
    is_named = groups.compute_means(is_comment[groups.anchors]) > 0.5
    # Unnamed records can also be the article's sections, or teasers.
    is_valid = (lengths_before > 0.5 * length_sums[-1]) & (
        scored_groups.compute_coverage(is_title_link) < 0.5
    )
    is_valid = (is_valid | is_named) & (lengths_before >= min(_MIN_ARTICLE_LENGTH, length_sums[-1]))
    is_valid &= scored_groups.probabilities >= np.where(
        is_named, _MIN_NAMED_PROBABILITY, _MIN_UNNAMED_PROBABILITY
    )
    if (detection := scored_groups.select_group(is_valid)) is None:
        return None
    authors = read_authors(detection.records)
    has_authors = sum(map(bool, authors)) >= _MIN_AUTHOR_RATIO * len(authors)
    return PostGroup.from_records(detection.records) if has_authors else None


def _may_have_comments(
    blocks: Blocks, first_block: int, middle_block: int, is_title_link: BoolArray
) -> bool:
    """Spare most articles the detector: comments are named as such, or have dates beside them."""
    is_text = (blocks.link_ratios < 0.5) & ~blocks.text.is_date_line
    is_text &= blocks.get_tag_ratio(FORM) + blocks.get_tag_ratio(HEADING) < 0.5
    is_comment = blocks.markup_ngrams.match_any(_COMMENT_NAMES)[blocks.signature_ids]
    is_named = blocks.sum_over_nodes(is_comment & (blocks.node_starts > first_block)) > 0
    if is_named.sum() > 1 and (is_named & is_text & (blocks.lengths >= _MIN_NAMED_LENGTH)).any():
        return True
    is_header = blocks.indexes > middle_block
    is_header &= _is_near(is_text & (blocks.lengths >= _MIN_UNNAMED_LENGTH), _MAX_COMMENT_DISTANCE)
    is_header &= ~_is_near(is_title_link, _MAX_TITLE_DISTANCE)
    is_date = blocks.get_tag_ratio(TIME) > 0
    indexes = (is_header & (blocks.lengths <= MAX_FIELD_CHARACTERS)).nonzero()[0]
    is_date[indexes] |= match_dates([blocks.nodes.block_texts[index] for index in indexes.tolist()])
    is_header &= is_date
    return bool(np.bincount(blocks.parent_signature_ids, is_header).max() > 1)


def _is_near(mask: BoolArray, distance: int) -> BoolArray:
    """By block: whether a block of `mask` is within `distance` blocks."""
    return np.convolve(mask, np.ones(2 * distance + 1))[distance:-distance] > 0
