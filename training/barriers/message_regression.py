"""Fit the message classifier: multinomial logistic regression with an L2 penalty."""

from collections.abc import Sequence
from itertools import batched

import numpy as np
from scipy import optimize, sparse, special

from training.barriers.phrase_book import Phrase
from webtext_scrapy.core.barriers.messages import (
    HASH_BITS,
    MessageClassifier,
    MessageType,
    hash_messages,
    split_sentences,
)
from webtext_scrapy.core.utils.arrays import FloatArray

# Written phrases are few, and the closest to real pages.
_SOURCE_WEIGHTS = {"written": 16.0, "stock": 1.0, "catalog": 0.7, "corpus": 1.0}
_MAX_SENTENCES = 2
_L2_PENALTY, _MAX_ITERATIONS = 0.6, 70
# The bias is a feature of every text. At this value, L-BFGS converges in far fewer iterations.
_BIAS_SCALE = 0.05
# Coarse steps round most weights to zero, which keeps the file small.
_QUANTIZATION_STEP = 0.08


def fit_message_classifier(phrases: Sequence[Phrase]) -> MessageClassifier:
    phrases = [
        phrase._replace(text=sentence)
        for phrase in phrases
        for sentence in split_sentences(phrase.text)[:_MAX_SENTENCES]
    ]
    batches = batched((phrase.text for phrase in phrases), 2000, strict=False)
    matrix = sparse.vstack([*map(_build_count_matrix, batches)], "csr")
    class_count = len(MessageType)
    targets = np.eye(class_count)[[phrase.message_type for phrase in phrases]]
    sample_weights = np.array([[_SOURCE_WEIGHTS[phrase.source]] for phrase in phrases])

    def compute_loss(parameters: FloatArray) -> tuple[float, FloatArray]:
        rows = parameters.reshape(-1, class_count)
        weights, bias = rows[:-1], _BIAS_SCALE * rows[-1]
        log_probabilities = special.log_softmax(matrix @ weights.astype(np.float32) + bias, axis=1)
        errors = sample_weights * (np.exp(log_probabilities) - targets)
        loss = _L2_PENALTY / 2 * np.square(weights).sum()
        loss -= (sample_weights * targets * log_probabilities).sum()
        gradient = matrix.T @ errors.astype(np.float32) + _L2_PENALTY * weights
        return loss, np.append(gradient, _BIAS_SCALE * errors.sum(0))

    initial = np.zeros(((1 << HASH_BITS) + 1) * class_count)
    options = {"maxiter": _MAX_ITERATIONS, "maxcor": 5}
    result = optimize.minimize(compute_loss, initial, jac=True, method="L-BFGS-B", options=options)
    rows = result.x.reshape(-1, class_count).astype(np.float32)
    weights = np.round(rows[:-1] / _QUANTIZATION_STEP).clip(-127, 127).astype(np.int8)
    return MessageClassifier(
        weights, np.array(_QUANTIZATION_STEP, np.float32), _BIAS_SCALE * rows[-1]
    )


def _build_count_matrix(texts: Sequence[str]) -> sparse.csr_array:
    """Scale each row as `MessageClassifier.predict_probabilities` does."""
    hashes, starts = hash_messages(texts)
    offsets = np.append(starts * hashes.shape[1], hashes.size).astype(np.int32)
    counts = np.diff(offsets)
    values = (1 / np.sqrt(counts, dtype=np.float32)).repeat(counts)
    indexes = hashes.ravel().astype(np.int32)
    return sparse.csr_array((values, indexes, offsets), (len(texts), 1 << HASH_BITS))
