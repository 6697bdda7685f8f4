"""The features of the page classifiers."""

import re
from functools import cache

import numpy as np

from webtext_scrapy.core.dom.tags import HEADING
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.layout.text_statistics import hash_texts
from webtext_scrapy.core.model.ngram_weights import NgramWeights
from webtext_scrapy.core.model.schema import FeatureMatrix, FeatureNames, prefix_names
from webtext_scrapy.core.status import PageType
from webtext_scrapy.core.titles.regions import ArticleLocation
from webtext_scrapy.core.utils.arrays import BoolArray, FloatArray, IntArray
from webtext_scrapy.core.utils.ngrams import BUCKET_COUNT, MARKUP_NGRAM_BYTES, HashedNgrams

# A link of this length is the title of another page, not a menu item.
_MIN_TEASER_LENGTH = 21
# Distances from the title, in blocks.
_NEAR_DISTANCE, _LEAD_DISTANCE, _ADJACENT_DISTANCE = 40, 10, 2
_MIN_PROSE_LENGTH = 100
_VOCABULARY_META_NAMES = ("og:url", "og:type", "og:site_name", "generator")
_MAX_URL_CHARACTERS = 200
_URL_WORD = re.compile("[a-zA-Z]+")
_URL_NAMES = prefix_names("url_score", tuple(PageType))
_prefix_names = cache(prefix_names)


def hash_page_vocabulary(document: ParsedDocument) -> IntArray:
    """Return the distinct n-gram hashes of the class names, first words and declarations."""
    data, ngrams = document.dom.structured_data, document.blocks.text.ngrams
    texts = [data.title, *(data.meta.get(name, "") for name in _VOCABULARY_META_NAMES)]
    texts += [str(item.get("@type")) for item in data.json_ld_objects]
    is_present = np.zeros(BUCKET_COUNT, np.bool_)
    is_present[document.blocks.markup_ngrams.hashes] = True
    is_present[ngrams.hashes[ngrams.starts + 1]] = True
    is_present[hash_texts(texts).hashes] = True
    return is_present.nonzero()[0]


def hash_url(url: str | None) -> IntArray:
    """Return the n-gram hashes of the words and the punctuation of `url`."""
    address = (url or "").partition("//")[2][:_MAX_URL_CHARACTERS].removeprefix("www.")
    shape = _URL_WORD.sub("a", address)
    data = f"\0 {address} {shape} ".encode("utf-8", "replace")
    return HashedNgrams(data, MARKUP_NGRAM_BYTES).hashes


def compute_page_features(
    document: ParsedDocument,
    location: ArticleLocation,
    weights: NgramWeights,
    block_features: FeatureMatrix,
    probabilities: FloatArray,
    content_mask: BoolArray,
) -> FeatureMatrix:
    """Return one column: page totals, and the mean of each block feature over the content."""
    blocks, text_lengths = document.blocks, document.density.text_lengths
    content_lengths, expected_lengths = (
        blocks.lengths * content_mask,
        probabilities * blocks.lengths,
    )
    is_link = (blocks.link_ratios > 0.5) & ~document.density.is_boilerplate
    is_teaser = is_link & blocks.match_long_links(_MIN_TEASER_LENGTH)
    linked_headings = is_link * blocks.get_tag_ratio(HEADING)
    distances = blocks.indexes - location.anchors
    is_near = (distances > 0) & (distances < _NEAR_DISTANCE)
    is_prose = text_lengths > _MIN_PROSE_LENGTH
    rows = {
        "content_length": content_lengths,
        "expected_length": expected_lengths,
        "expected_correct_length": expected_lengths * content_mask,
        "uncertain_length": expected_lengths * (1 - probabilities),
        "teaser_length": is_teaser * blocks.lengths,
        "expected_teaser_length": is_teaser * expected_lengths,
        "located_content_length": content_lengths * location.content_mask,
        "located_length": blocks.lengths * location.content_mask,
        "content_text_length": text_lengths * content_mask,
        "text_length": text_lengths,
        "content_blocks": content_mask,
        "title_length": blocks.lengths * location.title_mask,
        "lead_length": text_lengths * is_prose * (is_near & (distances <= _LEAD_DISTANCE)),
        "prose_length": content_lengths * is_prose,
        "date_lines": blocks.text.is_date_line & is_near,
        "teasers": is_teaser,
        "near_teasers": is_teaser & is_near,
        "linked_headings": linked_headings,
        "near_linked_headings": linked_headings * is_near,
        "region_linked_headings": linked_headings * location.region_mask,
        "adjacent_teasers": is_teaser & is_near & (distances <= _ADJACENT_DISTANCE),
        "sibling_teasers": is_teaser & (location.ancestor_distances <= 1),
        "region_teasers": is_teaser & location.region_mask,
    }
    sums = np.array([*rows.values()]).sum(1)
    total = sums[0] + 1
    run_count = np.count_nonzero(content_mask[1:] > content_mask[:-1])
    scalars = {
        "max_content_length": content_lengths.max(),
        "max_probability": probabilities.max(),
        "run_count": run_count,
        "run_ratio": run_count / total,
        "has_scripts": document.dom.source.has_scripts,
        "has_url": bool(document.dom.url),
        **dict(zip(_URL_NAMES, weights.score_url(hash_url(document.dom.url)), strict=True)),
    }
    # The second term gives a page without content the means of all its blocks.
    shares = content_lengths + 1 / blocks.count
    means = np.einsum("fb,b->f", block_features.values, (shares / total).astype(np.float32))
    values = np.concatenate((sums, sums / total, [*scalars.values()], means), dtype=np.float32)
    names: FeatureNames = (*rows, *_prefix_names("relative", tuple(rows)), *scalars)
    return FeatureMatrix(names + _prefix_names("mean", block_features.names), values[:, None])
