"""Fit the n-gram weights: logistic regressions over hashed n-grams of text, markup and URLs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from training.examples import Example
from webtext_scrapy.core.features.page import hash_page_vocabulary, hash_url
from webtext_scrapy.core.model.ngram_weights import PREFIX_BYTES, NgramWeights, get_prefix_hashes
from webtext_scrapy.core.status import PageType
from webtext_scrapy.core.titles.regions import ArticleLocation
from webtext_scrapy.core.utils.arrays import (
    BoolArray,
    Float32Array,
    FloatArray,
    IntArray,
    compute_prefix_sums,
)
from webtext_scrapy.core.utils.ngrams import BUCKET_COUNT, HashedNgrams

# An n-gram that occurs on fewer sites is specific to them, and gets no weight.
_MIN_SITE_COUNT = 5
_ITERATION_COUNT = 30
# The L2 penalty of each regression.
_TEXT_PENALTY, _PREFIX_PENALTY, _MARKUP_PENALTY, _PAGE_PENALTY, _URL_PENALTY = (
    0.8,
    10,
    1.2,
    0.02,
    0.1,
)
# A row has at most the first weight. Rows below the second are subsampled.
_MAX_WEIGHT, _SAMPLING_WEIGHT = 0.1, 0.03
# A node is the container of the content from this F1 on.
_CONTAINER_F1 = 0.85
_EPSILON = 1e-9


@dataclass(frozen=True, slots=True)
class _Rows:
    ngrams: sparse.csr_array
    # Features that the trees have anyway. They are fitted too, so the n-grams learn the residual.
    controls: FloatArray
    labels: FloatArray
    weights: FloatArray


class _Regression:
    """One regression's rows from all examples, to be fitted on any subset of the examples."""

    def __init__(self, examples: Sequence[Example], rows: Sequence[_Rows], penalty: float) -> None:
        weights = np.concatenate(
            [row.weights * example.weight for row, example in zip(rows, examples, strict=True)]
        )
        mask = np.random.default_rng(0).random(len(weights)) * _SAMPLING_WEIGHT < weights
        self._weights = np.maximum(weights[mask], _SAMPLING_WEIGHT)
        self._ngrams = sparse.vstack([row.ngrams for row in rows], format="csr")[mask]
        self._controls = np.concatenate([row.controls for row in rows])[mask]
        self._labels = np.concatenate([row.labels for row in rows])[mask]
        self._owners = np.arange(len(rows)).repeat([len(row.labels) for row in rows])[mask]
        sites = [example.sample.site for example in examples]
        self._site_ids = np.unique(sites, return_inverse=True)[1][self._owners]
        self._penalty = penalty

    def fit_weights(self, is_used: BoolArray) -> Float32Array:
        """Return one row for each hash bucket, and one column for each column of the labels."""
        rows = is_used[self._owners].nonzero()[0]
        ngrams, controls = self._ngrams[rows], self._controls[rows]
        labels, weights = self._labels[rows], self._weights[rows]
        table = np.zeros((BUCKET_COUNT, *labels.shape[1:]), np.float16)  # As the file stores it.
        if not len(rows):
            return table.astype(np.float32)
        sites = sparse.csr_array((np.ones(len(rows)), (self._site_ids[rows], np.arange(len(rows)))))
        is_common = ((sites @ ngrams) > 0).sum(0) >= _MIN_SITE_COUNT
        design = sparse.hstack([ngrams[:, is_common], controls], format="csr", dtype=np.float32)
        penalties = np.append(np.full(is_common.sum(), self._penalty), np.zeros(controls.shape[1]))
        # Scaling each column by its curvature lets few iterations suffice.
        scales = 1 / np.sqrt(design.power(2).T @ weights / 8 + penalties + 1e-6)

        def compute_loss(scaled: FloatArray, targets: FloatArray) -> tuple[float, FloatArray]:
            values = scaled * scales
            logits = design @ values.astype(np.float32)
            errors = (weights * (expit(logits) - targets)).astype(np.float32)
            loss = weights @ (np.logaddexp(0, logits) - targets * logits)
            gradient = design.T @ errors + penalties * values
            return loss + penalties @ values**2 / 2, gradient * scales

        start, options = np.zeros(len(scales)), {"maxiter": _ITERATION_COUNT}
        columns = table.reshape(BUCKET_COUNT, -1).T
        for column, targets in zip(columns, labels.reshape(len(rows), -1).T, strict=True):
            result = minimize(compute_loss, start, (targets,), "L-BFGS-B", True, options=options)
            column[is_common] = (result.x * scales)[: is_common.sum()]
        return table.astype(np.float32)


def create_ngram_fitter(
    examples: Sequence[Example], locations: Sequence[ArticleLocation]
) -> Callable[[BoolArray], NgramWeights]:
    """Return a function that fits the weights on the examples that a mask selects."""
    penalties = (
        _TEXT_PENALTY,
        _PREFIX_PENALTY,
        _PAGE_PENALTY,
        _URL_PENALTY,
        *[_MARKUP_PENALTY] * 3,
    )
    rows = (
        (*_build_text_rows(*pair), *_build_page_rows(pair[0]), *_build_markup_rows(*pair))
        for pair in zip(examples, locations, strict=True)
    )
    regressions = [
        _Regression(examples, regression_rows, penalty)
        for regression_rows, penalty in zip(zip(*rows, strict=True), penalties, strict=True)
    ]

    def fit_subset(is_used: BoolArray) -> NgramWeights:
        text, prefix, page, url, *markup = (item.fit_weights(is_used) for item in regressions)
        return NgramWeights(
            text=text, prefix=prefix, markup=np.stack(markup, 1), page=page, url=url
        )

    return fit_subset


def _build_matrix(hashes: IntArray, lengths: IntArray, values: FloatArray) -> sparse.csr_array:
    offsets = compute_prefix_sums(lengths).astype(np.int32)
    arrays = values.astype(np.float32), hashes.astype(np.int32), offsets
    return sparse.csr_array(arrays, shape=(len(lengths), BUCKET_COUNT))


def _build_bags(hashes: IntArray, lengths: IntArray) -> sparse.csr_array:
    return _build_matrix(hashes, lengths, (lengths**-0.5).repeat(lengths))


def _build_text_rows(example: Example, location: ArticleLocation) -> tuple[_Rows, _Rows]:
    blocks = example.document.blocks
    ngrams: HashedNgrams = blocks.text.ngrams
    controls = np.array([
        np.ones(blocks.count), location.content_mask, location.region_mask,
        np.log(blocks.lengths) / 4,
    ]).T  # fmt: skip
    weights = np.minimum(example.block_weights, _MAX_WEIGHT)
    hashes = get_prefix_hashes(ngrams).ravel()
    prefixes = _build_matrix(hashes, np.full(blocks.count, PREFIX_BYTES), np.ones(len(hashes)))
    return (
        _Rows(_build_bags(ngrams.hashes, ngrams.lengths), controls, example.labels, weights),
        _Rows(prefixes, controls, example.labels, weights),
    )


def _build_page_rows(example: Example) -> list[_Rows]:
    """Return the row of `NgramWeights.page` and the row of `NgramWeights.url`."""
    url = example.document.dom.url
    labels = np.array([[example.page_type is page_type for page_type in PageType]], np.float64)
    weight = min(1, 1 / example.weight)
    pairs = ((hash_page_vocabulary(example.document), weight), (hash_url(url), weight * bool(url)))
    return [
        _Rows(_build_bags(hashes, np.array([len(hashes)])), np.ones((1, 1)), labels, np.array([w]))
        for hashes, w in pairs
    ]


def _build_markup_rows(example: Example, location: ArticleLocation) -> tuple[_Rows, _Rows, _Rows]:
    """Return one row for each signature, for each column of `NgramWeights.markup`."""
    blocks, weights = example.document.blocks, example.block_weights
    masks = (1, example.labels, location.content_mask)
    sums = compute_prefix_sums(np.array([weights * mask for mask in masks]))
    by_node = (sums[:, blocks.node_ends] - sums[:, blocks.node_starts]) * blocks.is_node_dominant
    count, signature_ids = len(blocks.nodes.signatures), blocks.signature_ids
    totals, contents, located = (np.bincount(signature_ids, row, count) for row in by_node)
    f1_scores = np.zeros(count)
    np.maximum.at(f1_scores, signature_ids, 2 * by_node[1] / (by_node[0] + sums[1, -1] + _EPSILON))
    bags = _build_bags(blocks.markup_ngrams.hashes, blocks.markup_ngrams.lengths)
    ones = np.ones(count)
    content_ratios, located_ratios = contents / (totals + _EPSILON), located / (totals + _EPSILON)
    row_weights = np.minimum(totals, 2 * _MAX_WEIGHT)
    container_weights = (totals > 0.3) * 2 * _MAX_WEIGHT * example.is_fully_labelled
    return (
        _Rows(bags, ones[:, None], content_ratios, row_weights),
        _Rows(bags, np.array([ones, located_ratios]).T, content_ratios, row_weights),
        _Rows(bags, ones[:, None], 1.0 * (f1_scores > _CONTAINER_F1), container_weights),
    )
