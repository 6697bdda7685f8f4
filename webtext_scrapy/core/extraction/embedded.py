"""Replace a missing visible body by the body that the page embeds as data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from html import unescape
from math import log
from pathlib import Path

import numpy as np

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.document import Dom, parse_fragment
from webtext_scrapy.core.dom.embedded import EmbeddedBody, find_json_ld_body, find_script_body
from webtext_scrapy.core.extraction.assembly import Extraction
from webtext_scrapy.core.extraction.regions import build_region
from webtext_scrapy.core.layout.document import analyze_layout
from webtext_scrapy.core.model.archive import load_parts
from webtext_scrapy.core.model.linear import LinearRanker
from webtext_scrapy.core.model.schema import FeatureMatrix, build_feature_matrix
from webtext_scrapy.core.status import PageType, Status
from webtext_scrapy.core.titles.candidates import (
    compute_title_key,
    get_declared_titles,
    get_site_keys,
)
from webtext_scrapy.core.utils.text import normalize_whitespace

EMBEDDED_MODEL_PATH = Path(__file__).with_name("embedded.npz")
# Scripts are decoded only if the visible body is at most this long.
_MAX_VISIBLE_LENGTH = 600
# A page with more blocks is an unfilled template only if it has no content or is an article.
_MAX_TEMPLATE_BLOCKS = 40
# The embedded body must be this many times as long as the visible body.
_MIN_LENGTH_RATIO = 2
# It is ignored if this fraction of its samples occurs anywhere in the visible text.
_MAX_VISIBLE_RATIO = 0.5
_SAMPLE_COUNT, _SAMPLE_CHARACTERS = 12, 20
_TRUNCATED_END = re.compile(r"(?:\.\.\.|…)\W*$|\w$")
_LONG_BODY_BYTES = 1000


@dataclass(frozen=True, slots=True, eq=False)
class EmbeddedModel:
    # The log odds that an embedded body is the page's whole body.
    confidence_regression: LinearRanker


@cache
def get_embedded_model() -> EmbeddedModel:
    return load_parts(EmbeddedModel, EMBEDDED_MODEL_PATH)


def apply_embedded_body(
    dom: Dom, extraction: Extraction, supplied_titles: Sequence[str] = ()
) -> Extraction:
    """Return `extraction`, with the embedded body if there is one and the markup lacks it."""
    article = extraction.main_article
    if len(extraction.articles) > 1 or (
        article and article.document.overrides.body_mask is not None
    ):
        return extraction
    if not (bodies := _find_missing_bodies(dom, extraction, supplied_titles)):
        return extraction
    body = max(bodies, key=estimate_confidence)
    fragment = parse_fragment(body.html, dom)
    title = _choose_title(dom, article, body)
    blocks = [*range(len(fragment.nodes.block_nodes))]
    if blocks and compute_title_key(fragment.nodes.block_texts[0]) == compute_title_key(
        title or ""
    ):
        del blocks[0]
    if not blocks:
        return extraction
    region = build_region(analyze_layout(fragment), title, range(0), blocks)
    article = replace(article or region, title=title, is_listing=False, embedded_body=region)
    return Extraction(Status.OK, estimate_confidence(body), article, (article,), extraction.stages)


def list_titles(dom: Dom, article: ArticleRegion | None = None) -> list[str]:
    """Return the visible title, the declared headlines, and the whole titles that contain them."""
    visible_titles = [article.title] if article and article.title else []
    titles = get_declared_titles(dom.structured_data, get_site_keys(dom.structured_data))
    return [
        *visible_titles,
        *(title.headline for title in titles),
        *(title.text for title in titles),
    ]


def compute_body_features(body: EmbeddedBody) -> FeatureMatrix:
    size_bytes = len(body.text.encode(errors="replace"))
    values = {
        "intercept": 1,
        "is_json_ld": body.title is None,
        "has_other_key": not body.has_body_key,
        "has_paragraphs": body.html.count("</p>") > 1,
        "is_truncated": _TRUNCATED_END.search(body.text[-8:]) is not None,
        "log_shortfall": log(_LONG_BODY_BYTES / min(size_bytes + 1, _LONG_BODY_BYTES)),
    }
    return build_feature_matrix({name: np.array([value]) for name, value in values.items()})


def estimate_confidence(body: EmbeddedBody) -> float:
    regression = get_embedded_model().confidence_regression
    logit = regression.compute_scores(compute_body_features(body)).item()
    return float(1 / (1 + np.exp(-logit)))


def _find_missing_bodies(
    dom: Dom, extraction: Extraction, supplied_titles: Sequence[str]
) -> list[EmbeddedBody]:
    article = extraction.main_article
    visible_length = article.content_length if article and not article.is_listing else 0
    bodies = [find_json_ld_body(dom, _MIN_LENGTH_RATIO * visible_length)]
    if visible_length <= _MAX_VISIBLE_LENGTH and _may_be_unfilled(dom, extraction):
        bodies.append(find_script_body(dom, [*list_titles(dom, article), *supplied_titles]))
    return [body for body in bodies if body and _is_missing(dom, article, body)]


def _may_be_unfilled(dom: Dom, extraction: Extraction) -> bool:
    """A large listing, or a product with a short description, is complete as it is."""
    data, stages = dom.structured_data, extraction.stages
    if stages is None or stages.document.blocks.count <= _MAX_TEMPLATE_BLOCKS:
        return True
    if extraction.status in (Status.NEEDS_JS, Status.EMPTY):
        return True
    declares_article = data.meta.get("og:type") == "article" or data.get_string_values("headline")
    return bool(declares_article) or stages.page.page_type is PageType.ARTICLE


def _choose_title(dom: Dom, article: ArticleRegion | None, body: EmbeddedBody) -> str | None:
    """The visible title of a page without a body may be the name of its site."""
    if article and article.document.overrides.title:
        return article.title
    titles = list_titles(dom, article)
    if body.title is None:
        declared_titles = list_titles(dom)
        declared_key = compute_title_key(" ".join(declared_titles))
        is_declared = titles and compute_title_key(titles[0]) in declared_key
        return next(iter(titles if is_declared or not declared_titles else declared_titles), None)
    tied_key = compute_title_key(unescape(body.title))
    matches = (
        title
        for title in titles
        if 2 * len(key := compute_title_key(title)) > len(tied_key) and key in tied_key
    )
    return next(matches, normalize_whitespace(unescape(body.title)))


def _is_missing(dom: Dom, article: ArticleRegion | None, body: EmbeddedBody) -> bool:
    """Whether `body` is much longer than `article`, and the markup shows little or none of it."""
    blocks = article.content_blocks if article and not article.is_listing else []
    min_length = _MIN_LENGTH_RATIO * sum(len(dom.nodes.block_texts[b].strip()) for b in blocks)
    if len(body.html) <= min_length or len(text := body.compact_text) <= min_length:
        return False
    visible_text = "".join("".join(dom.nodes.block_texts).split())
    offsets = range(0, len(text), len(text) // _SAMPLE_COUNT + 1)
    samples = (text[start : start + _SAMPLE_CHARACTERS] for start in offsets)
    return sum(sample in visible_text for sample in samples) < _MAX_VISIBLE_RATIO * len(offsets)
