"""Derive a page's `Status` from its classification."""

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.classification.blocks import BlockClassification
from webtext_scrapy.core.classification.page import PageClassification
from webtext_scrapy.core.dom.tags import LINK
from webtext_scrapy.core.source.preprocess import SourceDocument
from webtext_scrapy.core.status import Status
from webtext_scrapy.core.titles.candidates import SUPPLIED
from webtext_scrapy.core.titles.selection import TitleSelection
from webtext_scrapy.core.utils.arrays import compute_prefix_sums, to_int_array
from webtext_scrapy.core.utils.text import normalize_whitespace

# A page is no article from this probability on, which fewer than one article in 200 reaches.
REJECTION_PROBABILITY = 0.6
# An article has at least one block with this probability.
_MIN_CONTENT_PROBABILITY = 0.2
_CONFIDENT_PROBABILITY = 0.8
_MIN_LISTING_PROBABILITY, _MIN_LIST_ITEM_COUNT = 0.2, 3
# Below this, text that is no list is the body, and no browser is needed.
_MAX_STATIC_EMPTY_PROBABILITY = 0.5
# A listing keeps its text if it has this much besides its titles and dates.
_MIN_LISTING_TEXT_LENGTH = 200
# A longer link contains a teaser, not only a title.
_MAX_TITLE_LINK_LENGTH = 110


def resolve_status(
    article: ArticleRegion,
    titles: TitleSelection,
    blocks: BlockClassification,
    page: PageClassification,
) -> Status:
    source, texts = article.dom.source, article.nodes.block_texts
    max_probability = blocks.probabilities.max()
    has_text = max_probability >= _MIN_CONTENT_PROBABILITY and any(
        normalize_whitespace(texts[block]) for block in article.content_blocks
    )
    # A listing may contain whole articles, and a title may select one of them.
    is_selected = len(titles.article_nodes) > 1 and titles.main_node is not None
    # Where the entries confirm a listing, only a title from the caller selects one of them.
    if page.is_confirmed_listing and not (
        is_selected and any(title.source == SUPPLIED for title in titles.candidates)
    ):
        return Status.LISTING
    # Without a script that could render another body, probable text is the body, however short.
    may_be_empty = source.has_scripts or max_probability < REJECTION_PROBABILITY
    probabilities = page.listing_probability, page.empty_probability * may_be_empty
    # Against a confident block, two weak and opposite suspicions do not add up.
    is_confident = max_probability >= _CONFIDENT_PROBABILITY
    rejection_probability = max(probabilities) if is_confident else sum(probabilities)
    if has_text and (is_selected or rejection_probability < REJECTION_PROBABILITY):
        return Status.OK
    threshold = max(page.empty_probability / 2 * source.has_scripts, _MIN_LISTING_PROBABILITY)
    if page.listing_probability > threshold and _has_list_items(article, blocks):
        return Status.LISTING
    is_static = has_text and page.empty_probability < _MAX_STATIC_EMPTY_PROBABILITY
    return Status.OK if is_static else get_empty_status(source)


def _has_list_items(article: ArticleRegion, blocks: BlockClassification) -> bool:
    """A page with only a menu is no listing, even if its script would load one."""
    document = article.document
    is_item = (document.blocks.link_ratios > 0) | document.blocks.text.is_date_line
    is_item &= blocks.content_mask | ~document.density.is_boilerplate
    return bool(is_item.sum() >= _MIN_LIST_ITEM_COUNT)


def get_empty_status(source: SourceDocument) -> Status:
    """Return the status of a page that has no content."""
    return source.rejection_status or (Status.NEEDS_JS if source.has_scripts else Status.EMPTY)


def is_link_list(article: ArticleRegion) -> bool:
    """Whether the content of a listing is little more than links and dates."""
    blocks = article.document.blocks
    sums = compute_prefix_sums(blocks.lengths)
    is_teaser = (to_int_array(blocks.nodes.flags) & LINK > 0) & blocks.is_node_dominant
    is_teaser &= sums[blocks.node_ends] - sums[blocks.node_starts] > _MAX_TITLE_LINK_LENGTH
    is_text = (blocks.link_ratios < 0.5) & ~blocks.text.is_date_line
    is_text |= blocks.sum_over_nodes(is_teaser) > 0
    return bool((blocks.lengths * is_text)[article.content_blocks].sum() < _MIN_LISTING_TEXT_LENGTH)
