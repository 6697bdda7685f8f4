"""Stage 8: reject a wall or an error message, and remove a paywall's prompt from a body."""

import re
from dataclasses import replace

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.barriers.features import summarize_page
from webtext_scrapy.core.barriers.messages import MessageType
from webtext_scrapy.core.barriers.model import get_barrier_model
from webtext_scrapy.core.barriers.paywall import (
    declares_paywall,
    find_prompt_start,
    has_paywall_markup,
)
from webtext_scrapy.core.barriers.screening import (
    is_ordinary,
    is_reference_page,
    is_short,
    list_key_sentences,
)
from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.extraction.assembly import Extraction
from webtext_scrapy.core.status import Status

_REDIRECT, _MAX_REDIRECT_BLOCKS = re.compile(r"\s*0\s*[;,]\s*\S"), 3
_MAX_SCRIPT_MESSAGE_BLOCKS, _MIN_SCRIPT_PROBABILITY = 3, 0.5


def apply_barriers(dom: Dom, extraction: Extraction) -> Extraction:
    article = extraction.main_article
    if article and (article.embedded_body or article.document.overrides.body_mask is not None):
        return extraction
    if extraction.posts:  # A thread may ask about an error message.
        return extraction
    if _is_redirect(dom):
        return _reject_content(extraction, Status.EMPTY)
    is_suspect = (
        is_short(extraction)
        and not is_reference_page(extraction)
        and not is_ordinary(list_key_sentences(extraction), get_barrier_model().message_classifier)
    )
    if is_suspect and (
        status := get_barrier_model().predict_status(summarize_page(dom, extraction.stages))
    ):
        return _reject_content(extraction, status)
    if article is None or article.is_listing or len(extraction.articles) > 1:
        return extraction
    if is_suspect and _is_script_message(article):
        return _reject_content(extraction, Status.NEEDS_JS)
    if is_suspect or has_paywall_markup(article):
        return _remove_prompt(extraction, article)
    return extraction


def _remove_prompt(extraction: Extraction, article: ArticleRegion) -> Extraction:
    # Unless the page declares a paywall, its script may still load the body.
    if extraction.status is Status.NEEDS_JS and not declares_paywall(article.dom.structured_data):
        return extraction
    if (prompt_start := find_prompt_start(article)) is None:
        return extraction
    if not (blocks := [block for block in article.content_blocks if block < prompt_start]):
        return _reject_content(extraction, Status.BLOCKED)
    article = replace(article, content_blocks=blocks)
    return replace(extraction, main_article=article, articles=(article,))


def _is_redirect(dom: Dom) -> bool:
    """Whether the page only forwards to another URL, and says so."""
    refresh = dom.structured_data.meta.get("refresh", "")
    return len(dom.nodes.block_texts) <= _MAX_REDIRECT_BLOCKS and bool(_REDIRECT.match(refresh))


def _is_script_message(article: ArticleRegion) -> bool:
    """Whether the whole body only says that it is loading, or that it needs JavaScript."""
    blocks = article.content_blocks
    if not 0 < len(blocks) <= _MAX_SCRIPT_MESSAGE_BLOCKS or not article.dom.source.has_scripts:
        return False
    texts = [article.nodes.block_texts[block] for block in blocks]
    probabilities = get_barrier_model().message_classifier.predict_probabilities(texts)
    return bool(probabilities[:, MessageType.SCRIPT].mean() >= _MIN_SCRIPT_PROBABILITY)


def _reject_content(extraction: Extraction, status: Status) -> Extraction:
    article = extraction.main_article
    article = article and replace(article, content_blocks=[], members=(), is_listing=False)
    return Extraction(status, main_article=article, stages=extraction.stages)
