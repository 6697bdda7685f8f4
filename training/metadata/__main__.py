"""Rebuild the metadata model from a directory of labelled pages."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.corpus import Sample, load_samples
from benchmarks.folds import FOLD_COUNT, get_fold, get_metadata_fold_path
from training.metadata.authors import build_author_queries, generate_author_queries
from training.metadata.dates import build_date_queries, generate_date_queries
from training.metadata.pagers import build_pager_queries, generate_pager_queries
from training.metadata.ranker import Query, fit_ranker
from webtext_scrapy.core.extractor import DocumentExtractor
from webtext_scrapy.core.metadata.dates.times import DAY
from webtext_scrapy.core.metadata.ranking import DEFAULT_METADATA_MODEL_PATH, MetadataModel
from webtext_scrapy.core.model.archive import save_parts
from webtext_scrapy.core.source.preprocess import preprocess_html

# The weight of each set's pages. The metadata labels of wcxb are the least consistent.
_SET_WEIGHTS = {"news": 1.0, "snippets": 1.0, "dates": 1.0, "wcxb": 0.5, "pagination": 1.0}
_SETS_WITH_AUTHORS = ("news", "snippets", "wcxb")
_GENERATED_PAGE_COUNT = 2000


class _TrainingSet(NamedTuple):
    """In the order of the fields of `MetadataModel`."""

    dates: list[Query]
    authors: list[Query]
    pagers: list[Query]


def build_training_set(samples: Sequence[Sample]) -> _TrainingSet:
    dates, authors, pagers = training_set = _TrainingSet([], [], [])
    for sample in samples:
        extractor = DocumentExtractor(preprocess_html(sample.read_html()), sample.url)
        site, weight = sample.site, _SET_WEIGHTS[sample.set_name]
        if sample.set_name == "pagination":
            if sample.label["kind"] != "numbers-only":
                pagers += build_pager_queries(
                    extractor.dom, sample.label.get("next_page"), site, weight
                )
        elif article := extractor.run_stages().main_article:
            if sample.date:
                dates += build_date_queries(article, sample.date[DAY], site, weight)
            if sample.set_name in _SETS_WITH_AUTHORS:
                authors += build_author_queries(article, sample.author or "", site, weight)
    generators = (generate_date_queries, generate_author_queries, generate_pager_queries)
    for queries, generate_queries in zip(training_set, generators, strict=True):
        random = Random(0)
        for _ in range(_GENERATED_PAGE_COUNT):
            queries += generate_queries(random)
    return training_set


def fit_metadata_model(training_set: _TrainingSet, excluded_fold: int | None) -> MetadataModel:
    return MetadataModel(*(
        fit_ranker([q for q in queries if q.site is None or get_fold(q.site) != excluded_fold])
        for queries in training_set
    ))  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.metadata", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", type=Path, default=DEFAULT_METADATA_MODEL_PATH)
    parser.add_argument("--folds", type=Path, help="an output directory for each fold's model")
    args = parser.parse_args()
    training_set = build_training_set(load_samples(args.corpus, _SET_WEIGHTS))
    save_parts(fit_metadata_model(training_set, None), args.model)
    for fold in range(FOLD_COUNT) if args.folds else ():
        args.folds.mkdir(parents=True, exist_ok=True)
        save_parts(fit_metadata_model(training_set, fold), get_metadata_fold_path(args.folds, fold))


if __name__ == "__main__":
    main()
