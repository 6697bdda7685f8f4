"""Label the candidate groups of corpus pages and of generated pages."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.corpus import Sample
from benchmarks.metrics import build_ngrams, tokenize_text
from benchmarks.records import normalize_url
from training.records.generated import (
    generate_article,
    generate_listing,
    generate_live_blog,
    generate_thread,
)
from training.records.markup import LABEL_ATTRIBUTE, Site, split_sentences
from webtext_scrapy.core.dom.document import parse_html
from webtext_scrapy.core.layout.document import analyze_layout
from webtext_scrapy.core.model.schema import FeatureMatrix
from webtext_scrapy.core.records.candidates import find_body_groups, find_link_groups
from webtext_scrapy.core.records.features import compute_entry_features, compute_post_features
from webtext_scrapy.core.records.markers import PageMarkers
from webtext_scrapy.core.source.preprocess import preprocess_html
from webtext_scrapy.core.utils.arrays import (
    BoolArray,
    Float32Array,
    FloatArray,
)

# A page is skipped if no group matches its label this well.
_MIN_BEST_F1 = 0.7
# A group's target falls by the factor e for this much F1 below the page's best group.
_ENTRY_F1_SCALE, _POST_F1_SCALE = 0.1, 0.04
_WEAK_LABEL_WEIGHT, _GENERATED_WEIGHT = 0.4, 0.3
_MIN_SENTENCE_COUNT = 20
_COMMENT_BODY_CLASS = re.compile(r"comment[-_]*(?:content|text|body|message)(?![\w-])", re.I)


class Example(NamedTuple):
    """The candidate groups of one page, for one classifier."""

    classifier: str
    # None for a generated page, which belongs to no fold.
    site: str | None
    features: FeatureMatrix
    targets: FloatArray
    weights: FloatArray


def build_corpus_examples(sample: Sample) -> Iterator[Example]:
    if (markers := _analyze_html(sample.read_html(), sample.url)) is None:
        return
    group, site = sample.group or "", sample.site
    if sample.set_name == "lists":
        urls = {normalize_url(entry["url"]) for entry in sample.label["entries"]}
        yield from _label_links(markers, site, urls, 1)
        yield from _label_bodies(markers, site, None, _WEAK_LABEL_WEIGHT)
    elif sample.set_name == "harvest" or group.startswith("forum"):
        yield from _label_links(markers, site, set(), _WEAK_LABEL_WEIGHT)
        weight = 2 if sample.set_name == "harvest" else 1
        yield from _label_bodies(markers, site, _match_texts(markers, sample.text or ""), weight)
    elif group in {"listing", "collection"}:
        if len(urls := _find_labelled_urls(markers, sample.text or "")) > 4:
            yield from _label_links(markers, site, urls, _WEAK_LABEL_WEIGHT)
    elif group not in {"product", "service"}:
        yield from _label_links(markers, site, set(), _WEAK_LABEL_WEIGHT / 2)
        yield from _label_comments(markers, site)


def build_generated_examples(samples: Sequence[Sample], page_count: int) -> Iterator[Example]:
    """The pages take their sentences from `samples`, and half of them are in Chinese."""
    random = Random(0)
    texts = [split_sentences(sample.text or "") for sample in samples]
    texts = [sentences for sentences in texts if len(sentences) >= _MIN_SENTENCE_COUNT]
    pools = [[s for s in texts if Site(s, random).is_chinese == value] for value in (False, True)]
    generators = [generate_listing, generate_thread, generate_listing, generate_article] * 2
    generators.append(generate_live_blog)
    for index in range(page_count):
        generate = generators[index % len(generators)]
        site = Site(random.choice(random.choice([*filter(None, pools)])), random)
        markers = _analyze_html(generate(site), "https://www.example.com/news/")
        assert markers is not None
        if generate is generate_listing:
            pairs = zip(markers.links.elements, _resolve_urls(markers), strict=True)
            urls = {url for element, url in pairs if LABEL_ATTRIBUTE in element.attrib}
            yield from _label_links(markers, None, urls, _GENERATED_WEIGHT)
            yield from _label_bodies(markers, None, None, _GENERATED_WEIGHT / 3)
        else:
            yield from _label_links(markers, None, set(), _GENERATED_WEIGHT)
            is_body = np.array([LABEL_ATTRIBUTE in e.attrib for e in markers.paths.nodes.elements])
            ratios = _select_texts(markers, is_body) if is_body.any() else None
            yield from _label_bodies(markers, None, ratios, _GENERATED_WEIGHT)


def _analyze_html(html: str, url: str | None) -> PageMarkers | None:
    dom = parse_html(preprocess_html(html), url)
    return PageMarkers(analyze_layout(dom)) if dom.nodes.block_nodes else None


def _resolve_urls(markers: PageMarkers) -> list[str]:
    resolve = markers.document.dom.urls.resolve_url
    return [normalize_url(resolve(reference) or "") for reference in markers.links.references]


def _find_labelled_urls(markers: PageMarkers, text: str) -> set[str]:
    """Return the URLs of the links whose text is part of the labelled `text`."""
    labelled_text, links = " ".join(tokenize_text(text)), markers.links
    titles = (tokenize_text(markers.paths.nodes.get_text(node, 300)) for node in links.nodes)
    return {
        url
        for url, tokens, has_text in zip(
            _resolve_urls(markers), titles, links.has_text, strict=True
        )
        if has_text and len(tokens) > 2 and " ".join(tokens[:8]) in labelled_text
    }


def _label_links(
    markers: PageMarkers, site: str | None, expected_urls: set[str], weight: float
) -> Iterator[Example]:
    groups, urls = find_link_groups(markers), np.array(_resolve_urls(markers), object)
    if not len(groups.sizes):
        return
    url_sets = (set(urls[groups.items[groups.get_slice(g)]]) for g in range(len(groups.sizes)))
    scores = np.array(
        [2 * len(s & expected_urls) / (len(s) + len(expected_urls)) for s in url_sets]
    )
    if not expected_urls or scores.max() >= _MIN_BEST_F1:
        features = compute_entry_features(markers, groups)
        targets = _compute_targets(scores, _ENTRY_F1_SCALE)
        yield Example("entry_classifier", site, features, targets, _weigh_groups(targets, weight))


def _label_bodies(
    markers: PageMarkers, site: str | None, ratios: FloatArray | None, weight: float
) -> Iterator[Example]:
    """`ratios` is the fraction of each text node that is in a post; None if there are no posts."""
    groups = find_body_groups(markers)
    if not len(groups.sizes):
        return
    scores = (
        np.zeros(len(groups.sizes)) if ratios is None else groups.compute_f1(markers.paths, ratios)
    )
    if ratios is None or scores.max() >= _MIN_BEST_F1:
        features = compute_post_features(markers, groups)
        # Paragraphs, and wrappers of several posts, can cover the same text as the bodies.
        rows = _get_rows(features)
        date_ratios = np.maximum(rows["context_has_date"], rows["gap_has_date"])
        is_plausible = (scores >= scores.max() - 0.1) & (date_ratios > 0.8)
        if is_plausible.any():
            post_count = groups.sizes[is_plausible].max()
            scores *= np.where(abs(groups.sizes / post_count - 1) > 0.5, 0.8, 1)
        targets = _compute_targets(scores, _POST_F1_SCALE)
        yield Example("post_classifier", site, features, targets, _weigh_groups(targets, weight))


def _label_comments(markers: PageMarkers, site: str) -> Iterator[Example]:
    """No set labels comments, so the innermost elements with a comment body's class stand in."""
    paths = markers.paths
    is_match = [bool(_COMMENT_BODY_CLASS.search(item.classes)) for item in paths.nodes.signatures]
    matches = np.array(is_match)[paths.signature_ids].nonzero()[0]
    if len(matches):
        is_body = np.zeros(len(paths.parents), np.bool_)
        is_body[matches[np.append(paths.starts[matches[1:]] >= paths.ends[matches[:-1]], True)]] = 1
        yield from _label_bodies(markers, site, _select_texts(markers, is_body), _WEAK_LABEL_WEIGHT)
        return
    for example in _label_bodies(markers, site, None, _WEAK_LABEL_WEIGHT):
        rows = _get_rows(example.features)
        is_unknown = rows["container_named_comment"] + rows["record_named_comment"] > 0
        is_unknown &= rows["root_has_date"] > 0.5
        yield example._replace(weights=example.weights * ~is_unknown)


def _get_rows(features: FeatureMatrix) -> dict[str, Float32Array]:
    return dict(zip(features.names, features.values, strict=True))


def _select_texts(markers: PageMarkers, is_selected: BoolArray) -> FloatArray:
    return 1.0 * (markers.paths.sum_over_ancestors(is_selected)[markers.text_parents] > 0)


def _match_texts(markers: PageMarkers, text: str) -> FloatArray:
    """By text node: the fraction of its tokens that are in an n-gram of the labelled `text`."""
    expected_ngrams = set(build_ngrams(tokenize_text(text)))
    expected_lines = {tuple(tokenize_text(line)) for line in text.splitlines()}
    ratios = []
    for block_text in markers.paths.nodes.block_texts:
        ngrams = build_ngrams(tokens := tokenize_text(block_text))
        ratio = sum(ngram in expected_ngrams for ngram in ngrams) / max(len(ngrams), 1)
        ratios.append(max(ratio, len(tokens) > 1 and tuple(tokens) in expected_lines))
    # Some labels include the title and each post's header.
    blocks = markers.document.blocks
    is_field = markers.is_date | markers.is_user_link[markers.text_parents]
    is_header = (np.bincount(markers.text_blocks, is_field) > 0) & (blocks.lengths < 70)
    is_header |= blocks.sum_over_nodes(blocks.nodes.match_tags("h1")) > 0
    text_ratios: FloatArray = (np.array(ratios, np.float64) * ~is_header)[markers.text_blocks]
    return text_ratios


def _compute_targets(scores: FloatArray, scale: float) -> FloatArray:
    targets: FloatArray = np.exp((scores - scores.max()) / scale) * (scores > 0.5)
    return targets


def _weigh_groups(targets: FloatArray, page_weight: float) -> FloatArray:
    """A page's weight is independent of how many equivalent groups it has."""
    return page_weight * (1 + 3 * targets / max(targets.sum(), 1))
