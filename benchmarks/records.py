"""Score entries and posts out of sample, and time `Page.entries` against Gerapy."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean, median
from time import process_time
from typing import Any
from urllib.parse import unquote

from benchmarks import metrics
from benchmarks.corpus import Sample, load_samples
from benchmarks.folds import OutOfSampleModels
from benchmarks.tables import print_table
from webtext_scrapy import Page, Status, extract

# A metric's name and one observation of it.
type Observations = Iterator[tuple[str, float]]

_MIN_POST_F1 = 0.8


def normalize_url(url: str) -> str:
    return unquote(url.partition("#")[0])


def score_entries(sample: Sample, page: Page) -> Observations:
    actual = {normalize_url(entry.url): entry for entry in page.entries}
    expected = {normalize_url(entry["url"]): entry for entry in sample.label["entries"]}
    yield "Status listing", page.status is Status.LISTING
    yield "F1", metrics.compute_overlap(actual.keys(), expected.keys()).f1
    for url in actual.keys() & expected.keys():
        # The courts' scrapers rewrite titles.
        if sample.group != "courts":
            yield "Title", metrics.is_same_title(actual[url].title, expected[url]["title"])
        if date := expected[url].get("date"):
            yield "Date", metrics.is_same_date(actual[url].published, date)


def score_posts(sample: Sample, page: Page) -> Observations:
    unmatched = [(post, _build_ngrams(post.text)) for post in page.posts]
    labels: list[dict[str, Any]] = sample.label["posts"]
    for label in labels:
        expected = _build_ngrams(label["text"])
        scores = [metrics.compute_overlap(ngrams, expected).f1 for _, ngrams in unmatched]
        if max(scores, default=0) >= _MIN_POST_F1:
            post, _ = unmatched.pop(scores.index(max(scores)))
            if author := label.get("author"):
                yield "Author", metrics.is_same_authors([post.author or ""], author)
            if date := label.get("date"):
                yield "Date", metrics.is_same_date(post.published, date)
    yield "F1", 2 * (len(page.posts) - len(unmatched)) / (len(page.posts) + len(labels))
    yield "Text F1", metrics.score_text(sample, page.text).f1


def _build_ngrams(text: str) -> list[tuple[str, ...]]:
    return metrics.build_ngrams(metrics.tokenize_text(text))


def measure_accuracy(corpus_directory: Path, fold_directory: Path) -> dict[str, dict[str, float]]:
    models = OutOfSampleModels(corpus_directory, fold_directory)
    values: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for set_name, score in (("lists", score_entries), ("harvest", score_posts)):
        for sample in load_samples(corpus_directory, [set_name]):
            extractor = models.create_extractor(sample, sample.read_html())
            assert extractor is not None
            page = extractor.extract_page()
            for metric, value in score(sample, page):
                values[set_name][metric].append(value)
                values[f"{set_name}: {sample.group}"][metric].append(value)
    return {
        row: {name: fmean(item) for name, item in values[row].items()} for row in sorted(values)
    }


def measure_speed(samples: Sequence[Sample]) -> dict[str, dict[str, float]]:
    from gerapy_auto_extractor import extract_list

    extractors: dict[str, Callable[[str, str | None], object]] = {
        "webtext-scrapy": lambda html, url: extract(html, url).entries,
        "Gerapy": lambda html, url: extract_list(html, base_url=url),
    }
    times: dict[str, list[float]] = defaultdict(list)
    # The first page is also the warm-up.
    for sample in [samples[0], *samples]:
        html = sample.read_html()
        for name, run_extractor in extractors.items():
            start = process_time()
            with suppress(Exception):  # Gerapy raises on some pages.
                run_extractor(html, sample.url)
            times[name].append(1000 * (process_time() - start))
    return {
        name: {"Mean ms": fmean(items[1:]), "Median ms": median(items[1:])}
        for name, items in times.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.records", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, help="the fold models of both training commands")
    parser.add_argument("--speed", action="store_true", help="needs gerapy-auto-extractor")
    args = parser.parse_args()
    if not args.folds and not args.speed:
        parser.error("pass --folds, --speed or both")
    if args.folds:
        print_table("Set", measure_accuracy(args.corpus, args.folds))
    if args.speed:
        print_table("Extractor", measure_speed(load_samples(args.corpus, ["lists"])), digits=1)


if __name__ == "__main__":
    main()
