"""Fitting a ranker, and selecting a value with it."""

import numpy as np
import pytest

from training.metadata.ranker import Query, fit_ranker
from webtext_scrapy.core.metadata.ranking import select_value
from webtext_scrapy.core.model.linear import LinearRanker

RANKER = LinearRanker(np.array(["strong", "weak", "negative"]), np.array([3.0, 0.5, -0.4]))


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        ([], None),
        ([[("a", ["negative", "unknown"])]], None),
        ([[("a", ["negative"]), ("a", ["negative"])]], "a"),
        ([[("a", ["weak"])], [("a", ["weak"]), ("b", ["strong"])]], "b"),
        ([[("a", ["strong"])], [("b", ["strong", "weak"])]], "a"),
    ],
    ids=["empty", "rejected", "summed", "wider-search", "early-exit"],
)
def test_select_value(rounds, expected):
    assert select_value(RANKER, rounds) == expected


def test_fitted_ranker_selects_and_rejects():
    queries = [
        Query("a", 1, [["byline"], ["comment"]], [True, False]),
        Query("b", 1, [["comment"]], [False]),
    ]
    ranker = fit_ranker(queries * 5)
    assert select_value(ranker, [[("x", ["comment"]), ("y", ["byline"])]]) == "y"
    assert select_value(ranker, [[("x", ["comment"])]]) is None
