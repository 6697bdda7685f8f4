"""Fit the confidence of bodies in JSON-LD and script data: `python -m training.embedded CORPUS`.

The corpus pages show their bodies, so each label also tells whether the page's data has it right.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import optimize, special

from benchmarks.corpus import TRAINING_SETS, Sample, load_samples
from benchmarks.folds import FOLD_COUNT, get_fold
from benchmarks.metrics import score_text
from webtext_scrapy.core.dom.document import parse_html
from webtext_scrapy.core.dom.embedded import EmbeddedBody, find_json_ld_body, find_script_body
from webtext_scrapy.core.extraction.embedded import (
    EMBEDDED_MODEL_PATH,
    EmbeddedModel,
    compute_body_features,
    list_titles,
)
from webtext_scrapy.core.model.archive import save_parts
from webtext_scrapy.core.model.linear import LinearRanker
from webtext_scrapy.core.source.preprocess import preprocess_html
from webtext_scrapy.core.utils.arrays import FloatArray

_MIN_CORRECT_F1, _L2_PENALTY = 0.8, 0.5


def find_bodies(corpus: Path) -> Iterator[tuple[Sample, EmbeddedBody]]:
    for sample in load_samples(corpus, TRAINING_SETS):
        if sample.text:
            dom = parse_html(preprocess_html(sample.read_html()), sample.url)
            for body in (find_json_ld_body(dom), find_script_body(dom, list_titles(dom))):
                if body:
                    yield sample, body


def fit_weights(features: FloatArray, labels: FloatArray) -> FloatArray:
    def compute_loss(weights: FloatArray) -> float:
        logits = weights @ features
        log_loss = (np.logaddexp(0, logits) - labels * logits).sum()
        return float(log_loss + _L2_PENALTY / 2 * weights @ weights)

    return np.asarray(optimize.minimize(compute_loss, np.zeros(len(features))).x)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    examples = [*find_bodies(parser.parse_args().corpus)]
    columns = [compute_body_features(body) for _, body in examples]
    features = np.hstack([column.values for column in columns], dtype=np.float64)
    scores = np.array([score_text(sample, body.text).f1 for sample, body in examples])
    labels = 1.0 * (scores >= _MIN_CORRECT_F1)
    regression = LinearRanker(np.array(columns[0].names), fit_weights(features, labels))
    save_parts(EmbeddedModel(regression), EMBEDDED_MODEL_PATH)

    folds = np.array([get_fold(sample.site) for sample, _ in examples])
    confidences = np.empty(len(examples))
    for is_held_out in (folds == fold for fold in range(FOLD_COUNT)):
        weights = fit_weights(features[:, ~is_held_out], labels[~is_held_out])
        confidences[is_held_out] = special.expit(weights @ features[:, is_held_out])
    is_json_ld = np.array([body.title is None for _, body in examples])
    rows = {
        "JSON-LD": is_json_ld,
        "Script data": ~is_json_ld,
        "Confidence below 0.5": confidences < 0.5,
        "Confidence from 0.5": confidences >= 0.5,
    }
    print("| Bodies | Count | Mean confidence | Share correct |\n|---|---|---|---|")
    for name, mask in rows.items():
        confidence, accuracy = confidences[mask].mean(), labels[mask].mean()
        print(f"| {name} | {mask.sum()} | {confidence:.2f} | {accuracy:.2f} |")


if __name__ == "__main__":
    main()
