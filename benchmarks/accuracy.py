"""Score webtext-scrapy, and optionally its peers, on a directory of labelled pages."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks import metrics
from benchmarks.corpus import TEXT_SETS, Sample, load_samples
from benchmarks.extractors import OURS, PEERS, Output, read_output, run_extractor
from benchmarks.folds import OutOfSampleModels
from benchmarks.metrics import Overlap
from benchmarks.tables import print_table
from webtext_scrapy import Page, PageType, Status

SCORED_SETS = (*TEXT_SETS, "lists")
_MIN_CORRECT_F1 = 0.8
# The fraction of least confident pages that a user might discard.
_DISCARDED_RATIO = 0.1
_CONFIDENCE_BIN_COUNT = 5
# The fields of these sets are not part of the overall figures.
_SETS_WITHOUT_FIELDS = ("wcxb", "docs")


@dataclass(frozen=True, slots=True)
class Result:
    sample: Sample
    output: Output
    overlap: Overlap
    status: Status = Status.OK
    confidence: float = 0
    page_type: PageType | None = None


def score_output(sample: Sample, output: Output) -> Result:
    return Result(sample, output, metrics.score_text(sample, output.text))


def score_page(sample: Sample, page: Page) -> Result:
    overlap = metrics.score_text(sample, page.text)
    return Result(sample, read_output(page), overlap, page.status, page.confidence, page.page_type)


def score_groups(
    results: Iterable[Result], get_group: Callable[[Sample], str | None]
) -> dict[str, float]:
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.sample.set_name in TEXT_SETS and (name := get_group(result.sample)):
            groups[name].append(result)
    return {
        name: metrics.score_set(members[0].sample.set_name, [item.overlap for item in members])
        for name, members in groups.items()
    }


def score_sets(results: Iterable[Result]) -> dict[str, float]:
    return score_groups(results, lambda sample: sample.set_name)


def score_fields(results: Sequence[Result]) -> dict[str, float]:
    """Return the fraction of labelled pages on which each field is correct."""
    docs = [(r.sample, r.output) for r in results if r.sample.set_name == "docs"]
    pairs = [(r.sample, r.output) for r in results if r.sample.set_name not in _SETS_WITHOUT_FIELDS]
    return _average_checks({
        "title": [metrics.is_same_title(o.title, s.title) for s, o in pairs if s.title],
        "title, docs": [metrics.is_same_title(o.title, s.title) for s, o in docs if s.title],
        "date": [metrics.is_same_date(o.date, s.date) for s, o in pairs if s.date],
        "author": [metrics.is_same_authors(o.authors, s.author) for s, o in pairs if s.author],
        "code blocks": [
            metrics.contains_code(o.text, code) for s, o in docs for code in s.label.get("code", ())
        ],
    })  # fmt: skip


def score_statuses(results: Sequence[Result]) -> dict[str, float]:
    def select_set(name: str) -> list[Result]:
        return [result for result in results if result.sample.set_name == name]

    articles = [r for r in results if r.sample.page_type is PageType.ARTICLE and r.sample.text]
    return _average_checks({
        "articles with status ok": [result.status is Status.OK for result in articles],
        "lists with status listing": [r.status is Status.LISTING for r in select_set("lists")],
        "page type, wcxb": [r.page_type is r.sample.page_type for r in select_set("wcxb")],
    })  # fmt: skip


def _average_checks(checks: dict[str, list[bool]]) -> dict[str, float]:
    return {name: fmean(values) for name, values in checks.items() if values}


def print_calibration(results: Sequence[Result]) -> None:
    """Compare `confidence` with the fraction of correct pages, by bin and by predicted type."""
    labelled = [result for result in results if result.sample.text is not None]
    ranked = [result.overlap.f1 for result in sorted(labelled, key=lambda r: r.confidence)]
    for limit in (_MIN_CORRECT_F1, 0.5):
        is_wrong = [f1 < limit for f1 in ranked]
        count = sum(is_wrong[: round(_DISCARDED_RATIO * len(ranked))])
        print(f"The least confident tenth has {count} of {sum(is_wrong)} pages under F1 {limit}")
    print()
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in labelled:
        index = min(int(result.confidence * _CONFIDENCE_BIN_COUNT), _CONFIDENCE_BIN_COUNT - 1)
        groups[f"from {index / _CONFIDENCE_BIN_COUNT}"].append(result)
        if result.page_type:
            groups[result.page_type].append(result)
    rows = {
        f"{name} ({len(members)} pages)": {
            "mean confidence": fmean(result.confidence for result in members),
            "correct": fmean(result.overlap.f1 >= _MIN_CORRECT_F1 for result in members),
        }
        for name, members in sorted(groups.items())
    }
    print_table("Confidence", rows)


def print_worst_pages(results: Sequence[Result], count: int) -> None:
    print("Worst pages: F1, extra tokens, missed tokens")
    for result in sorted(results, key=lambda result: result.overlap.f1)[:count]:
        sample, (_, extra, missed) = result.sample, result.overlap
        name = f"{sample.set_name}/{sample.id} {sample.group or ''} {sample.url or ''}"
        print(f"{result.overlap.f1:.3f} +{extra:<6} -{missed:<6} {result.status:8} {name}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, help="the fold models that training wrote")
    parser.add_argument("--sets", nargs="+", choices=SCORED_SETS, default=SCORED_SETS)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=(), help="score these too")
    parser.add_argument("--titles", action="store_true", help="supply right and wrong titles too")
    parser.add_argument("--worst", type=int, default=30, help="how many of our worst pages to list")
    args = parser.parse_args()
    samples = load_samples(args.corpus, args.sets)
    models = OutOfSampleModels(args.corpus, args.folds)
    titles, random = [sample.title for sample in samples if sample.title], Random(0)

    runs: dict[str, list[Result]] = defaultdict(list)
    for sample in samples:
        html = sample.read_html()
        if extractor := models.create_extractor(sample, html):
            supplied_titles: dict[str, str | None] = {OURS: None}
            if args.titles:
                supplied_titles["with the right title"] = sample.title
                supplied_titles["with a wrong title"] = random.choice(titles)
            for name, title in supplied_titles.items():
                runs[name].append(score_page(sample, extractor.extract_page(title)))
        for name in args.peers:
            runs[name].append(score_output(sample, run_extractor(PEERS[name], html, sample.url)))

    if len(runs[OURS]) < len(samples):
        print("Without --folds, pages of the sites that the model was trained on are skipped.\n")
    print_table("Text", {name: score_sets(run) for name, run in runs.items()})
    groups = {
        name: score_groups(run, lambda sample: sample.group and f"{sample.set_name} {sample.group}")
        for name, run in runs.items()
    }
    print_table("By language and type", groups, transposed=True)
    print_table("Fields", {name: score_fields(run) for name, run in runs.items()})
    print_table("Status", {OURS: score_statuses(runs[OURS])})
    print_calibration(runs[OURS])
    print_worst_pages(runs[OURS], args.worst)


if __name__ == "__main__":
    main()
