"""Fit the title ranker, which shortlists blocks, and the classifier that chooses among them."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from training.cross_fitting import CrossFitter, TrainingRows
from training.examples import Example
from training.trees import TreeSettings
from webtext_scrapy.core.model.linear import LinearRanker
from webtext_scrapy.core.model.trees import ObliviousTreeEnsemble
from webtext_scrapy.core.titles.block_features import compute_title_block_features
from webtext_scrapy.core.titles.candidates import compute_similarity, compute_title_key
from webtext_scrapy.core.titles.shortlist import DeclaredTitles, TitleShortlist
from webtext_scrapy.core.utils.arrays import BoolArray, FloatArray, compute_prefix_counts

_CLASSIFIER_SETTINGS = TreeSettings(150, 6, 0.12)
_RANKER_PENALTY = 2.0
# A label may come from a meta tag, so a text of this similarity to it displays the title too.
_MIN_SIMILARITY = 0.6
# Breadcrumbs and share bars repeat the title, so markup decides between equal texts.
_HEADING_BONUS = 0.03
# The ranker learns from at most this many blocks of a page, nearest to the title.
_MAX_BLOCK_COUNT = 300


def fit_title_models(
    examples: Sequence[Example], fitter: CrossFitter
) -> tuple[list[LinearRanker], list[ObliviousTreeEnsemble]]:
    targets = [*map(_find_title_block, examples)]
    rankers = _fit_rankers(examples, targets, fitter)
    rows = [
        _build_classifier_rows(example, target, rankers[fold])
        for example, target, fold in zip(examples, targets, fitter.folds, strict=True)
    ]
    return rankers, fitter.fit_classifier("title classifier", rows, _CLASSIFIER_SETTINGS)


def _get_weight(example: Example) -> float:
    """Most corpus pages have an <h1> that equals their <title>, and so teach little."""
    return 1 if example.is_generated else example.weight / 2


def _find_title_block(example: Example) -> int | None:
    """Return the block that displays the example's title, if the title is known and displayed."""
    if not example.title:
        return None
    document, key = example.document, compute_title_key(example.title)
    blocks, typography = document.blocks, document.typography
    scores = np.zeros(blocks.count)
    for block in (blocks.text.compute_overlap([example.title]) > 0.3).nonzero()[0]:
        scores[block] = compute_similarity(compute_title_key(blocks.nodes.block_texts[block]), key)
    scores *= (scores >= _MIN_SIMILARITY) & (typography.is_heading | (blocks.link_ratios < 0.5))
    markup = typography.heading_ranks + typography.has_title_name + typography.size_scores
    markup += typography.bold_ratios - 3 * blocks.is_hidden - 2 * blocks.link_ratios
    # Of equal texts with equal markup, the last before the content is the title.
    offsets = blocks.indexes - (example.labels > 0.5).argmax()
    distances = np.where(offsets <= 0, -offsets, 5 * offsets)
    totals = scores + _HEADING_BONUS * (markup - np.log1p(distances) / 4)
    return int(np.where(scores > 0, totals, -np.inf).argmax()) if scores.any() else None


def _fit_rankers(
    examples: Sequence[Example], targets: Sequence[int | None], fitter: CrossFitter
) -> list[LinearRanker]:
    """Maximize the likelihood of each title under a softmax over its page's blocks."""
    owners, matrices, title_columns = [], [], []
    for index, (example, target) in enumerate(zip(examples, targets, strict=True)):
        if target is not None:
            overlaps = DeclaredTitles(example.document).overlaps
            names, values = compute_title_block_features(example.document, overlaps)
            start = max(0, target - _MAX_BLOCK_COUNT // 2)
            owners.append(index)
            matrices.append(values[:, start : start + _MAX_BLOCK_COUNT])
            title_columns.append(values[:, target])
    features, title_features = np.concatenate(matrices, 1), np.array(title_columns).T
    counts = np.array([matrix.shape[1] for matrix in matrices])
    starts = compute_prefix_counts(counts)[:-1]
    example_weights = np.array([_get_weight(examples[index]) for index in owners])

    def fit_subset(is_used: BoolArray) -> LinearRanker:
        weights = example_weights * is_used[owners]

        def compute_loss(vector: FloatArray) -> tuple[float, FloatArray]:
            scores = vector.astype(np.float32) @ features
            maxima = np.maximum.reduceat(scores, starts)
            odds = np.exp(scores - maxima.repeat(counts))
            totals = np.add.reduceat(odds, starts)
            loss = weights @ (np.log(totals) + maxima - vector @ title_features)
            expected = features @ (odds * (weights / totals).astype(np.float32).repeat(counts))
            gradient = expected - title_features @ weights + _RANKER_PENALTY * vector
            return loss + _RANKER_PENALTY * vector @ vector / 2, gradient

        result = minimize(compute_loss, np.zeros(len(names)), jac=True, method="L-BFGS-B")
        return LinearRanker(np.array(names), result.x)

    return fitter.fit_part("title ranker", fit_subset)


def _build_classifier_rows(
    example: Example, target: int | None, ranker: LinearRanker
) -> TrainingRows | None:
    # A page with a label that it does not display may still have a differently worded heading.
    # Only a generated page surely has none.
    if target is None and not (example.title and example.is_generated):
        return None
    shortlist = TitleShortlist(example.document, ranker)
    if not (nodes := shortlist.eligible_nodes):
        return None
    labels = np.array([target in node.blocks for node in nodes], np.float64)
    return TrainingRows(
        shortlist.compute_features(), labels, np.full(len(nodes), _get_weight(example))
    )
