"""Fit a linear ranker by maximizing the total probability of each query's correct candidates."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from webtext_scrapy.core.metadata.ranking import Candidate
from webtext_scrapy.core.model.linear import LinearRanker
from webtext_scrapy.core.utils.arrays import FloatArray, compute_prefix_counts

_L2_PENALTY = 0.5
# A feature of fewer queries has no weight.
_MIN_QUERY_COUNT = 3


class Query(NamedTuple):
    """The candidates of one page. If none is correct, the expected result is None."""

    # None for a generated page, which is in the training set of every fold.
    site: str | None
    weight: float
    features: Sequence[Sequence[str]]
    is_correct: Sequence[bool]


def build_query[T](
    site: str | None,
    weight: float,
    candidates: Sequence[Candidate[T]],
    is_expected: Callable[[T], bool],
) -> Query:
    values, features = zip(*candidates, strict=True)
    return Query(site, weight, features, [*map(is_expected, values)])


def fit_ranker(queries: Sequence[Query]) -> LinearRanker:
    counts = Counter(str(name) for query in queries for name in set().union(*query.features))
    names = sorted(name for name, count in counts.items() if count >= _MIN_QUERY_COUNT)
    columns = {name: index for index, name in enumerate(names)}
    # Each query ends with a row without features, which stands for None.
    rows = [
        [columns[name] for name in features if name in columns]
        for query in queries
        for features in (*query.features, ())
    ]
    row_offsets = compute_prefix_counts(np.array([*map(len, rows)]))
    indexes = [index for row in rows for index in row]
    matrix = csr_array((np.ones(len(indexes)), indexes, row_offsets), (len(rows), len(names)))
    is_correct = np.concatenate([[*q.is_correct, not any(q.is_correct)] for q in queries])
    row_counts = np.array([len(query.features) + 1 for query in queries])
    starts = compute_prefix_counts(row_counts)[:-1]
    weights = np.array([query.weight for query in queries])

    def compute_loss(vector: FloatArray) -> tuple[float, FloatArray]:
        odds = np.exp(matrix @ vector)
        totals, correct_totals = (np.add.reduceat(x, starts) for x in (odds, odds * is_correct))
        loss = weights @ np.log(totals / correct_totals) + _L2_PENALTY * vector @ vector / 2
        factors = (weights / totals).repeat(row_counts)
        factors -= is_correct * (weights / correct_totals).repeat(row_counts)
        return loss, matrix.T @ (odds * factors) + _L2_PENALTY * vector

    result = minimize(compute_loss, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return LinearRanker(np.array(names), result.x)
