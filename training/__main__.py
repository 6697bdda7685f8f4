"""Rebuild the model from a directory of labelled pages."""

import argparse
import gc
import logging
from pathlib import Path
from random import Random

from benchmarks.corpus import TRAINING_SETS, load_samples
from training.dataset import build_examples
from training.pipeline import fit_models
from webtext_scrapy.core.model.archive import save_parts
from webtext_scrapy.core.model.storage import DEFAULT_MODEL_PATH


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--model", type=Path, default=DEFAULT_MODEL_PATH, help="default: the package's model file"
    )
    parser.add_argument("--folds", type=Path, help="an output directory for each fold's model")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the generated examples")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    gc.disable()  # Millions of objects live until the end, and none is garbage.

    logging.info("Building examples")
    examples = build_examples(load_samples(args.corpus, TRAINING_SETS), Random(args.seed))
    *fold_models, model = fit_models(examples)
    save_parts(model, args.model)
    if args.folds:
        args.folds.mkdir(parents=True, exist_ok=True)
        for fold, fold_model in enumerate(fold_models):
            save_parts(fold_model, args.folds / f"{fold}.npz")
    logging.info("Wrote %s from %d examples", args.model, len(examples))


if __name__ == "__main__":
    main()
