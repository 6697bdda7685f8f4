"""Decide whether a page is a thread."""

from statistics import fmean

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.classification.blocks import BlockClassification
from webtext_scrapy.core.classification.page import PageClassification
from webtext_scrapy.core.dom.tags import HEADING, TIME
from webtext_scrapy.core.layout.text_statistics import COLON
from webtext_scrapy.core.records.authors import read_authors
from webtext_scrapy.core.records.bodies import PostGroup
from webtext_scrapy.core.records.detector import Detection, RecordDetector
from webtext_scrapy.core.records.threads import build_single_post, build_thread, select_posts
from webtext_scrapy.core.status import PageType

# Probabilities of a forum. From the first on, the detector runs if the page may have post headers,
# and from the second on it always runs.
_MIN_PLAUSIBLE_PROBABILITY, _MIN_UNCHECKED_PROBABILITY = 0.03, 0.2
# From this on, posts suffice even if they are named as comments or follow a long text.
_MIN_LIKELY_PROBABILITY = 0.25
# The probability that the posts need if the page is classified as a forum, if that is plausible,
# and if it is not.
_MIN_POST_PROBABILITIES = (0.15, 0.45, 0.7)
# Without a group of posts, the content is one post from this probability of a forum on.
_MIN_SINGLE_POST_PROBABILITY = 0.6
_MIN_AUTHOR_RATIO = 0.75
# A longer text before the posts is an article, and the posts are its comments.
_MAX_QUESTION_LENGTH, _MAX_LIKELY_QUESTION_LENGTH = 300, 1500
# A heading of this length in a record is a headline, not a user name.
_MIN_HEADLINE_LENGTH = 20
# The headers of the first posts lie within this many blocks of the content.
_BLOCKS_BEFORE, _BLOCKS_AFTER = 5, 12


def find_thread(
    detector: RecordDetector,
    article: ArticleRegion,
    blocks: BlockClassification,
    page: PageClassification,
) -> PostGroup | None:
    forum_probability = page.type_probabilities[PageType.FORUM]
    is_plausible = forum_probability >= _MIN_PLAUSIBLE_PROBABILITY
    is_forum = page.page_type is PageType.FORUM
    # The block classifier can take a question for a short article, and miss its answers.
    is_short = article.document.blocks.lengths[blocks.content_mask].sum() <= _MAX_QUESTION_LENGTH
    is_doubtful = is_plausible or is_short or page.listing_probability >= _MIN_LIKELY_PROBABILITY
    is_possible = forum_probability >= _MIN_UNCHECKED_PROBABILITY
    if not is_possible and not (is_doubtful and _has_post_headers(article, page)):
        return None
    min_probability = _MIN_POST_PROBABILITIES[0 if is_forum else 1 if is_plausible else 2]
    # On other pages, an improbable group that matches the content best shows that it is no thread.
    detection = select_posts(detector, blocks.probabilities, min_probability if is_forum else 0)
    if detection is None or detection.probability < min_probability:
        is_certain = forum_probability >= _MIN_SINGLE_POST_PROBABILITY
        return build_single_post(detector.markers, article) if is_certain else None
    if not is_forum and not _is_thread(detection, article, page):
        return None
    if is_forum and not detection.records.has_dates() and not any(read_authors(detection.records)):
        return None  # Paragraphs repeat too, but have neither dates nor authors.
    # Search results have authors and dates too.
    links = page.page_type is PageType.LISTING and detector.link_list
    if links and links.probability > detection.probability:
        return None
    thread = build_thread(detection.records, article, blocks.probabilities)
    return thread if any(thread.bodies) else None


def _has_post_headers(article: ArticleRegion, page: PageClassification) -> bool:
    """A cheap precondition: the content has dates around it, and fewer linked headlines."""
    blocks, content = article.document.blocks, article.content_range
    window = slice(max(content.start - _BLOCKS_BEFORE, 0), content.stop + _BLOCKS_AFTER)
    is_date = blocks.text.is_date_line[window]
    if page.page_type is PageType.LISTING:
        # Prices have as many digits as dates, but not the colon of a time.
        is_date = is_date & (blocks.text.class_counts[COLON, window] > 0)
    is_date = is_date | (blocks.get_tag_ratio(TIME)[window] > 0)
    # A row of buttons has more text nodes than a headline.
    is_headline = blocks.match_long_links(_MIN_HEADLINE_LENGTH)[window] & ~is_date
    is_headline &= blocks.text_node_counts[window] == 1
    date_count = int(is_date.sum())
    return date_count >= 2 and date_count > int(is_headline.sum())


def _is_thread(detection: Detection, article: ArticleRegion, page: PageClassification) -> bool:
    """Whether the posts outweigh the page's classification as something else."""
    records, markers, blocks = detection.records, detection.markers, article.document.blocks
    is_likely = page.type_probabilities[PageType.FORUM] >= _MIN_LIKELY_PROBABILITY
    comment_counts = markers.paths.sum_over_ancestors(markers.match_names("comment"))
    if records.count < 2 or (
        (comment_counts[detection.anchors] > 0).mean() > 0.5 and not is_likely
    ):
        return False
    first_block = markers.get_blocks(records.ranges[0]).start
    question = [block for block in article.content_blocks if block < first_block]
    max_length = _MAX_LIKELY_QUESTION_LENGTH if is_likely else _MAX_QUESTION_LENGTH
    # Articles and teasers have authors too, but each has a headline of its own.
    is_headline = blocks.get_tag_ratio(HEADING) + blocks.link_ratios > 0.9
    is_headline &= (blocks.lengths >= _MIN_HEADLINE_LENGTH) & ~blocks.text.is_date_line
    is_headline &= blocks.text.first_occurrences == blocks.indexes
    headers = (
        markers.text_blocks[texts.start : anchor.start + 1]
        for texts, anchor in zip(records.ranges, records.anchor_ranges, strict=True)
    )
    return (
        bool(blocks.lengths[question].sum() <= max_length)
        and fmean(is_headline[header].any() for header in headers) <= 0.5
        and fmean(map(bool, read_authors(records))) >= _MIN_AUTHOR_RATIO
    )
