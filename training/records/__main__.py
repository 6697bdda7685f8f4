"""Rebuild the record model from a directory of labelled pages."""

import argparse
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np

from benchmarks.corpus import TRAINING_SETS, load_samples
from benchmarks.folds import FOLD_COUNT, get_fold, get_record_fold_path
from training.records.examples import Example, build_corpus_examples, build_generated_examples
from training.trees import TreeSettings, fit_trees
from webtext_scrapy.core.model.archive import save_parts
from webtext_scrapy.core.model.schema import FeatureMatrix
from webtext_scrapy.core.model.trees import ObliviousTreeEnsemble
from webtext_scrapy.core.records.model import (
    DEFAULT_RECORD_MODEL_PATH,
    RecordModel,
)

_GENERATED_PAGE_COUNT = 1500
_SETTINGS = TreeSettings(tree_count=400, depth=5, learning_rate=0.08)
# Most groups are obvious negatives. A page contributes about this many, more if it is a real page
# with a positive group.
_NEGATIVE_COUNT, _LABELLED_NEGATIVE_COUNT = 20, 80


def fit_classifier(examples: Sequence[Example]) -> ObliviousTreeEnsemble:
    random = np.random.default_rng(0)
    columns = []
    for _, site, features, targets, weights in examples:
        negative_count = _LABELLED_NEGATIVE_COUNT if site and targets.any() else _NEGATIVE_COUNT
        mask = (targets > 0) | (random.random(len(targets)) < negative_count / len(targets))
        columns.append((features.values[:, mask], targets[mask], weights[mask]))
    values, targets, weights = (np.concatenate(part, -1) for part in zip(*columns, strict=True))
    return fit_trees(FeatureMatrix(examples[0].features.names, values), targets, weights, _SETTINGS)


def fit_record_model(examples: Sequence[Example]) -> RecordModel:
    return RecordModel(*(
        fit_classifier([example for example in examples if example.classifier == field.name])
        for field in fields(RecordModel)
    ))  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.records", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", type=Path, default=DEFAULT_RECORD_MODEL_PATH)
    parser.add_argument("--folds", type=Path, help="an output directory for each fold's model")
    args = parser.parse_args()
    samples = load_samples(args.corpus, TRAINING_SETS)
    examples = [example for sample in samples for example in build_corpus_examples(sample)]
    examples += build_generated_examples(samples, _GENERATED_PAGE_COUNT)
    save_parts(fit_record_model(examples), args.model)
    for fold in range(FOLD_COUNT) if args.folds else ():
        subset = [item for item in examples if item.site is None or get_fold(item.site) != fold]
        args.folds.mkdir(parents=True, exist_ok=True)
        save_parts(fit_record_model(subset), get_record_fold_path(args.folds, fold))


if __name__ == "__main__":
    main()
