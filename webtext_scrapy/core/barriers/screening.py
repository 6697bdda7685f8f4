"""Quick tests that spare most pages the barrier classifiers and the search for a prompt."""

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.barriers.features import HTTP_ERROR_CODE
from webtext_scrapy.core.barriers.messages import MessageClassifier, MessageType, split_sentences
from webtext_scrapy.core.dom.tags import CODE, HEADING, PRE
from webtext_scrapy.core.extraction.assembly import Extraction
from webtext_scrapy.core.status import PageType, Status

# A longer body is no wall or error message.
_MAX_BARRIER_LENGTH = 2000
# A page with at most this many blocks is cheap to classify, so it is not screened.
_MAX_UNSCREENED_BLOCKS = 25
_MAX_KEY_LINE_CHARACTERS = 160
_MAX_ORDINARY_PROBABILITY = 0.4
_MIN_REFERENCE_CODE_BLOCKS = 3
_MIN_HEADLINE_COUNT, _MIN_HEADLINE_LENGTH = 4, 30


def is_short(extraction: Extraction) -> bool:
    article = extraction.main_article
    if extraction.status is not Status.OK or article is None:
        return True
    return article.content_length <= _MAX_BARRIER_LENGTH


def is_reference_page(extraction: Extraction) -> bool:
    """A short page of a manual has no date, and is often about errors or permissions."""
    stages = extraction.stages
    if stages is None or stages.page.page_type is not PageType.DOCUMENTATION:
        return False
    blocks = stages.document.blocks
    has_code = blocks.get_tag_ratio(CODE) + blocks.get_tag_ratio(PRE) > 0
    return bool(has_code.sum() >= _MIN_REFERENCE_CODE_BLOCKS)


def list_key_sentences(extraction: Extraction) -> list[str]:
    """Return the titles, and the edges of the body. A small page has none, unless it is a list."""
    article = extraction.main_article
    if article is None:
        return []
    if article.document.blocks.count <= _MAX_UNSCREENED_BLOCKS and not _lists_headlines(article):
        return []
    blocks = (article.document.blocks.get_tag_ratio(HEADING) > 0.5).nonzero()[0][:2].tolist()
    if not article.is_listing:
        title_end = min(article.title_blocks.stop, article.document.blocks.count - 1)
        blocks += [title_end, *article.content_blocks[:1], *article.content_blocks[-2:]]
    texts = (article.nodes.block_texts[block].strip() for block in blocks)
    lines = dict.fromkeys((article.dom.structured_data.title, article.title or "", *texts))
    return [text for line in lines for text in split_sentences(line[:_MAX_KEY_LINE_CHARACTERS])]


def _lists_headlines(article: ArticleRegion) -> bool:
    if not article.is_listing:
        return False
    is_headline = article.document.blocks.match_long_links(_MIN_HEADLINE_LENGTH)
    return int(is_headline.sum()) >= _MIN_HEADLINE_COUNT


def is_ordinary(key_sentences: list[str], classifier: MessageClassifier) -> bool:
    """Whether there are `key_sentences`, and none has an HTTP error code or a known message."""
    if not key_sentences or HTTP_ERROR_CODE.search(" ".join(key_sentences)):
        return False
    probabilities = classifier.predict_probabilities(key_sentences)[:, MessageType.OTHER]
    return bool(probabilities.min() > _MAX_ORDINARY_PROBABILITY)
