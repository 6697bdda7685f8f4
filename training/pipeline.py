"""Fit the model part by part. Each part learns from the out-of-fold output of those before it."""

from collections.abc import Sequence

import numpy as np

from training.cross_fitting import CrossFitter, TrainingRows
from training.examples import Example
from training.ngram_weights import create_ngram_fitter
from training.titles import fit_title_models
from training.trees import TreeSettings
from webtext_scrapy.core.classification.blocks import (
    BlockClassification,
    classify_blocks,
    prepare_second_round,
)
from webtext_scrapy.core.classification.page import PAGE_CLASSES
from webtext_scrapy.core.features.blocks import compute_block_features
from webtext_scrapy.core.model.ngram_weights import NgramWeights
from webtext_scrapy.core.model.schema import FeatureMatrix, join_columns
from webtext_scrapy.core.model.storage import HEADER_VALUES, Model, ModelHeader
from webtext_scrapy.core.model.trees import ObliviousTreeEnsemble
from webtext_scrapy.core.titles.regions import ArticleLocation, locate_articles
from webtext_scrapy.core.titles.selection import TitleSelector
from webtext_scrapy.core.utils.arrays import IntArray

BLOCK_SETTINGS = TreeSettings(200, 7, 0.17)
CONTEXT_SETTINGS = TreeSettings(280, 8, 0.08)
TYPE_SETTINGS = TreeSettings(200, 5, 0.15, len(PAGE_CLASSES), l2_penalty=5)
CONFIDENCE_SETTINGS = TreeSettings(100, 5, 0.1)
# Blocks below the first weight are subsampled; links outside the region, below the second.
_SAMPLING_WEIGHT, _EASY_SAMPLING_WEIGHT = 0.015, 0.3
# An extraction is correct from this F1 on.
_MIN_CORRECT_F1 = 0.8

type Classifiers = list[ObliviousTreeEnsemble]


def fit_models(examples: Sequence[Example]) -> list[Model]:
    """Return one model without each fold, followed by the model of all examples."""
    fitter = CrossFitter(examples)
    rankers, title_classifiers = fit_title_models(examples, fitter)
    locations = []
    for example, fold in zip(examples, fitter.folds, strict=True):
        selector = TitleSelector(example.document, rankers[fold], title_classifiers[fold])
        locations.append(locate_articles(example.document, selector.select_titles(())))
    weights = fitter.fit_part("n-gram weights", create_ngram_fitter(examples, locations))
    block_rounds = fit_block_classifiers(examples, locations, fitter, weights)
    page_classifiers = fit_page_classifiers(examples, locations, fitter, weights, *block_rounds)
    parts = (weights, rankers, title_classifiers, *block_rounds, *page_classifiers)
    return [
        Model(ModelHeader(**HEADER_VALUES), *fold_parts) for fold_parts in zip(*parts, strict=True)
    ]


def fit_block_classifiers(
    examples: Sequence[Example],
    locations: Sequence[ArticleLocation],
    fitter: CrossFitter,
    weights: list[NgramWeights],
) -> tuple[Classifiers, Classifiers]:
    members = [*zip(examples, locations, fitter.folds, strict=True)]
    random = np.random.default_rng(0)
    matrices, rows = [], []
    for example, location, fold in members:
        matrices.append(compute_block_features(example.document, location, weights[fold]))
        blocks = example.document.blocks.indexes
        rows.append(_sample_rows(example, location, blocks, matrices[-1], random))
    classifiers = fitter.fit_classifier("block classifier", rows, BLOCK_SETTINGS)

    rows = []
    for (example, location, fold), matrix in zip(members, matrices, strict=True):
        probabilities = classifiers[fold].predict_probabilities(matrix) * ~location.title_mask
        blocks, context = prepare_second_round(example.document, probabilities)
        context = join_columns(matrix, context, blocks)
        rows.append(_sample_rows(example, location, blocks, context, random))
    return classifiers, fitter.fit_classifier("context classifier", rows, CONTEXT_SETTINGS)


def fit_page_classifiers(
    examples: Sequence[Example],
    locations: Sequence[ArticleLocation],
    fitter: CrossFitter,
    weights: list[NgramWeights],
    block_classifiers: Classifiers,
    context_classifiers: Classifiers,
) -> tuple[Classifiers, Classifiers]:
    type_rows, confidence_rows = [], []
    for example, location, fold in zip(examples, locations, fitter.folds, strict=True):
        parts = weights[fold], block_classifiers[fold], context_classifiers[fold]
        result = classify_blocks(example.document, location, *parts)
        label, weight = PAGE_CLASSES.index(example.page_type), min(example.weight, 1)
        type_rows.append(
            TrainingRows(result.page_features, np.array([1.0 * label]), np.array([weight]))
        )
        is_correct = _compute_f1(example, location, result) >= _MIN_CORRECT_F1
        # Confidence must be calibrated on real pages, and the others are easier.
        weight *= weight**2 * (example.is_fully_labelled and example.page_type is not None)
        confidence_rows.append(
            TrainingRows(result.page_features, np.array([1.0 * is_correct]), np.array([weight]))
        )
    return (
        fitter.fit_classifier("type classifier", type_rows, TYPE_SETTINGS),
        fitter.fit_classifier("confidence classifier", confidence_rows, CONFIDENCE_SETTINGS),
    )


def _sample_rows(
    example: Example,
    location: ArticleLocation,
    blocks: IntArray,
    matrix: FeatureMatrix,
    random: np.random.Generator,
) -> TrainingRows:
    """Most blocks have little weight. A sample of them, with greater weights, represents all."""
    labels = example.labels[blocks]
    weights = (example.block_weights * ~location.title_mask)[blocks] * example.weight
    is_outer_link = (example.document.blocks.link_ratios > 0.9) & ~location.region_mask
    is_easy = is_outer_link[blocks] & (labels < 0.5)
    min_weights = np.where(is_easy, _EASY_SAMPLING_WEIGHT, _SAMPLING_WEIGHT)
    mask = random.random(len(weights)) * min_weights < weights
    features = FeatureMatrix(matrix.names, matrix.values[:, mask])
    return TrainingRows(features, labels[mask], np.maximum(weights, min_weights)[mask])


def _compute_f1(example: Example, location: ArticleLocation, result: BlockClassification) -> float:
    lengths, mask = example.document.blocks.lengths, result.content_mask
    content_lengths = lengths * example.labels * ~location.title_mask
    return float(
        2 * content_lengths[mask].sum() / (content_lengths.sum() + lengths[mask].sum() + 1)
    )
