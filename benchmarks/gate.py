"""Fail if an out-of-sample score is below its floor in gate.toml."""

import argparse
import tomllib
from collections.abc import Mapping
from pathlib import Path

from benchmarks.accuracy import SCORED_SETS, score_fields, score_page, score_sets, score_statuses
from benchmarks.corpus import compute_corpus_hash, load_samples
from benchmarks.folds import OutOfSampleModels
from benchmarks.insertion import compute_kept_ratio, measure_insertions
from benchmarks.tables import print_table


def compute_scores(corpus_directory: Path, fold_directory: Path) -> dict[str, float]:
    samples = load_samples(corpus_directory, SCORED_SETS)
    models = OutOfSampleModels(corpus_directory, fold_directory)
    results = [
        score_page(sample, extractor.extract_page())
        for sample in samples
        if (extractor := models.create_extractor(sample, sample.read_html()))
    ]
    scores = score_sets(results) | score_fields(results) | score_statuses(results)
    if insertions := measure_insertions(samples, models.extract_text):
        scores["inserted structures"] = compute_kept_ratio(insertions)
    return scores


def find_failures(scores: Mapping[str, float], floors: Mapping[str, float]) -> list[str]:
    """A floor without a score fails too."""
    return [name for name, floor in floors.items() if scores.get(name, 0) < floor]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gate", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, required=True, help="the fold models of training")
    parser.add_argument("--floors", type=Path, default=Path(__file__).with_name("gate.toml"))
    args = parser.parse_args()
    gate = tomllib.loads(args.floors.read_text("utf-8"))
    if (corpus_hash := compute_corpus_hash(args.corpus)) != gate["corpus_hash"]:
        raise SystemExit(
            f"{args.corpus} has the hash {corpus_hash}; the floors are for {gate['corpus_hash']}"
        )
    scores, floors = compute_scores(args.corpus, args.folds), gate["floors"]
    print_table("Measure", {"score": scores, "floor": floors}, transposed=True)
    if failures := find_failures(scores, floors):
        raise SystemExit(f"Below the floor: {'; '.join(failures)}")


if __name__ == "__main__":
    main()
