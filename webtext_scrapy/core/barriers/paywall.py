"""Find a paywall's prompt, and decide whether a body is only the free part of its article."""

import re

import numpy as np

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.barriers.messages import MessageType
from webtext_scrapy.core.barriers.model import get_barrier_model
from webtext_scrapy.core.dom.structured_data import StructuredData
from webtext_scrapy.core.dom.tags import CONTROL, FRAGMENT

# A prompt is among this many last blocks of the body, or this many blocks after it.
_MAX_PROMPT_BLOCKS = 12
# A prompt has a line with the first probability. Its mean reaches the second.
_MIN_PEAK_PROBABILITY, _MIN_MEAN_PROBABILITY = 0.75, 0.4
# Shorter lines, such as "Subscribe", are also in every menu.
_MIN_PROMPT_LINE_LENGTH = 24
# Many sites declare a paywall, or show a prompt, and still serve the whole article. The maximum
# length of a free part, by whether the page has a prompt and whether it declares a paywall.
_MAX_FREE_LENGTHS = {(True, True): 6000, (True, False): 3000, (False, True): 1000}
_ELLIPSIS = re.compile(r"(?:\.\.\.|…)[\s)\]”\"]*$")
_PAYWALL_NAME = re.compile(r"wall|gate|subscri|premium|abo(?!ut|ve)|offer|lock(?<!block)|pay|vip")
_MAX_NAMED_ANCESTORS = 3


def declares_paywall(data: StructuredData) -> bool:
    values = (item.get("isAccessibleForFree") for item in data.json_ld_objects)
    return (
        any(value in (False, "false", "False") for value in values)
        or data.meta.get("article:content_tier") == "locked"
    )


def has_paywall_markup(article: ArticleRegion) -> bool:
    """A quick test that lets most long articles skip `find_prompt_start`."""
    if not article.content_blocks:
        return declares_paywall(article.dom.structured_data)
    nodes, starts = article.nodes, article.document.blocks.node_starts
    node = nodes.block_nodes[article.content_blocks[-1]]
    has_own_container = starts[nodes.parents[node]] > article.content_blocks[0]
    for _ in range(_MAX_NAMED_ANCESTORS):
        if starts[node] > article.content_blocks[0] and nodes.has_name(node, _PAYWALL_NAME):
            return True
        node = nodes.parents[node]
    return bool(has_own_container) and declares_paywall(article.dom.structured_data)


def find_prompt_start(article: ArticleRegion) -> int | None:
    """Return the first block of a prompt that ends the body or follows it."""
    blocks, nodes, end = article.document.blocks, article.nodes, article.content_range.stop
    tail = article.content_blocks[-_MAX_PROMPT_BLOCKS:]
    following = range(end, min(end + _MAX_PROMPT_BLOCKS, article.owned_blocks.stop))
    candidates = [*tail, *(block for block in following if not blocks.is_hidden[block])]
    if not candidates:
        return None
    texts = [nodes.block_texts[block] for block in candidates]
    classifier = get_barrier_model().message_classifier
    probabilities = classifier.predict_probabilities(texts)[:, MessageType.PAYWALL]
    lengths = blocks.lengths[candidates]
    is_peak = (probabilities >= _MIN_PEAK_PROBABILITY) & (lengths >= _MIN_PROMPT_LINE_LENGTH)

    def is_prompt(start: int, stop: int) -> bool:
        mean = np.average(probabilities[start:stop], weights=lengths[start:stop] + 1)
        return bool(mean >= _MIN_MEAN_PROBABILITY)

    for index in is_peak.nonzero()[0].tolist():
        stop = max(len(tail), index + 1)
        if not is_prompt(index, stop):
            continue
        container_start = _find_container_start(article, candidates[index])
        start = int(np.searchsorted(candidates, container_start))
        start = start if is_prompt(start, stop) else index
        while start and is_prompt(start - 1, start):
            start -= 1
        if _has_call_to_action(article, range(candidates[start], candidates[stop - 1] + 4)):
            return candidates[start]
    return None


def is_paywalled(article: ArticleRegion) -> bool:
    body, is_declared = article.body, declares_paywall(article.dom.structured_data)
    last_line = "".join(body.nodes.block_texts[block] for block in body.content_blocks[-1:])
    is_truncated = _ELLIPSIS.search(last_line.rstrip()[-8:]) is not None

    def is_free_part(*, has_prompt: bool) -> bool:
        return is_truncated or body.content_length <= _MAX_FREE_LENGTHS[has_prompt, is_declared]

    # The length is tested first, because the search for a prompt is slow.
    if article.is_listing or not is_free_part(has_prompt=True):
        return False
    if is_declared and is_free_part(has_prompt=False):
        return True
    return article.embedded_body is None and find_prompt_start(article) is not None


def _find_container_start(article: ArticleRegion, block: int) -> int:
    """Return the first block of the largest element that has `block` but not the body's start."""
    nodes, starts = article.nodes, article.document.blocks.node_starts
    node, start = nodes.block_nodes[block], block
    while node and starts[node] > article.content_range.start:
        node, start = nodes.parents[node], int(starts[node])
    return start


def _has_call_to_action(article: ArticleRegion, prompt_blocks: range) -> bool:
    """A prompt has a link or a button, which an article about subscriptions need not have."""
    blocks, indexes = article.document.blocks, slice(prompt_blocks.start, prompt_blocks.stop)
    ratios = (blocks.link_ratios, blocks.get_tag_ratio(CONTROL), blocks.get_tag_ratio(FRAGMENT))
    return any(values[indexes].any() for values in ratios)
