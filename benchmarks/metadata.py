"""Score dates and authors, each page with models that were not trained on its site."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

from benchmarks.corpus import Sample, load_samples
from benchmarks.folds import OutOfSampleModels
from benchmarks.metrics import is_same_authors, is_same_date
from benchmarks.tables import print_table
from webtext_scrapy import Page

_SET_NAMES = ("chinese", "news", "snippets", "dates", "wcxb")


def extract_labelled_pages(
    description: str | None, set_names: tuple[str, ...], is_labelled: Callable[[Sample], object]
) -> Iterator[tuple[Sample, Page]]:
    """Extract the samples of the corpus that the command line names, with its fold models."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, required=True, help="the directory of fold models")
    arguments = parser.parse_args()
    models = OutOfSampleModels(arguments.corpus, arguments.folds)
    for sample in filter(is_labelled, load_samples(arguments.corpus, set_names)):
        if extractor := models.create_extractor(sample, sample.read_html()):
            yield sample, extractor.extract_page()


def main() -> None:
    results: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for sample, page in extract_labelled_pages(__doc__, _SET_NAMES, lambda s: s.date or s.author):
        is_wcxb = sample.set_name == "wcxb"
        for column in ("wcxb",) if is_wcxb else ("all but wcxb", sample.set_name):
            if sample.date:
                results["date"][column].append(is_same_date(page.published, sample.date))
            if sample.author:
                results["authors"][column].append(is_same_authors(page.authors, sample.author))
    for heading, aggregate, digits in (("Correct", fmean, 3), ("Pages", len, 0)):
        rows = {
            field: {column: aggregate(values) for column, values in columns.items()}
            for field, columns in results.items()
        }
        print_table(heading, rows, digits=digits)


if __name__ == "__main__":
    main()
