"""Train the barrier model, and print its results on held-out sites, phrases and software.

PACKAGES is a directory into which the Debian packages of packages.txt were unpacked:

    apt-get download $(cat training/barriers/packages.txt)
    for package in *.deb; do dpkg-deb -x "$package" PACKAGES; done
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.corpus import TRAINING_SETS, load_samples
from training.barriers.catalogs import load_catalog_phrases
from training.barriers.corpus_pages import read_corpus_page
from training.barriers.examples import (
    Example,
    build_corpus_example,
    build_stock_example,
    generate_examples,
    get_stock_phrases,
)
from training.barriers.message_regression import fit_message_classifier
from training.barriers.phrase_book import FOLD_COUNT, Phrase, load_written_phrases
from training.barriers.stock_pages import load_stock_pages
from training.trees import TreeSettings, fit_trees
from webtext_scrapy.core.barriers.features import compute_barrier_features
from webtext_scrapy.core.barriers.messages import MessageClassifier
from webtext_scrapy.core.barriers.model import BARRIER_MODEL_PATH, BarrierModel
from webtext_scrapy.core.barriers.screening import is_ordinary
from webtext_scrapy.core.model.archive import save_parts
from webtext_scrapy.core.model.schema import FeatureMatrix
from webtext_scrapy.core.status import Status

_BARRIER_SETTINGS, _BLOCKED_SETTINGS = TreeSettings(400, 5, 0.08), TreeSettings(100, 4, 0.1)


def fit_message_classifiers(phrases: Sequence[Phrase]) -> list[MessageClassifier]:
    """Return the classifier that excludes each fold, and then one that excludes none."""
    return [
        fit_message_classifier([phrase for phrase in phrases if phrase.fold != fold])
        for fold in range(FOLD_COUNT + 1)
    ]


def fit_models(
    examples: Sequence[Example], classifiers: Sequence[MessageClassifier]
) -> list[BarrierModel]:
    """The trees learn from the probabilities of text that the message classifier never saw."""
    examples = [example for example in examples if example.summary]
    columns = [
        compute_barrier_features(example.summary, classifiers[example.fold])
        for example in examples
        if example.summary
    ]
    names, values = columns[0].names, np.hstack([column.values for column in columns])
    folds = np.array([example.fold for example in examples])
    weights = np.array([example.weight for example in examples])
    is_barrier = np.array([example.status is not None for example in examples])
    is_blocked = np.array([example.status is Status.BLOCKED for example in examples])
    models = []
    for fold, classifier in enumerate(classifiers):
        tasks = (
            (folds != fold, is_barrier, _BARRIER_SETTINGS),
            ((folds != fold) & is_barrier, is_blocked, _BLOCKED_SETTINGS),
        )
        ensembles = [
            fit_trees(
                FeatureMatrix(names, values[:, mask]), 1.0 * labels[mask], weights[mask], settings
            )
            for mask, labels, settings in tasks
        ]
        models.append(BarrierModel(classifier, *ensembles))
    return models


def print_report(examples: Sequence[Example], models: Sequence[BarrierModel]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        model, status = models[example.fold], None
        if example.summary and not is_ordinary(example.key_sentences, model.message_classifier):
            status = model.predict_status(example.summary)
        for group in {example.group, example.group.partition(":")[0]}:
            counts[group].update(
                total=1, barrier=status is not None, correct=status is example.status
            )
    print("| Pages | Count | Blocked or error page | Right status |\n|---|---|---|---|")
    for group, count in sorted(counts.items()):
        barrier_ratio, accuracy = (count[key] / count["total"] for key in ("barrier", "correct"))
        print(f"| {group} | {count['total']:,} | {barrier_ratio:.3f} | {accuracy:.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("packages", type=Path)
    parser.add_argument("--model", type=Path, default=BARRIER_MODEL_PATH)
    arguments = parser.parse_args()
    corpus = [*map(read_corpus_page, load_samples(arguments.corpus, TRAINING_SETS))]
    examples = [*map(build_stock_example, load_stock_pages(arguments.packages))]
    phrases = [
        *load_written_phrases(),
        *load_catalog_phrases(arguments.packages),
        *sorted(set().union(*map(get_stock_phrases, examples))),
        *(phrase for page in corpus for phrase in page.phrases),
    ]
    examples += [*map(build_corpus_example, corpus), *generate_examples(phrases, corpus)]
    models = fit_models(examples, fit_message_classifiers(phrases))
    save_parts(models[-1], arguments.model)
    print_report(examples, models)


if __name__ == "__main__":
    main()
