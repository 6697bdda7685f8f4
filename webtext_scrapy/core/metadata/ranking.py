"""Choose among the candidates for a field, with linear rankers over named binary features."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from math import exp
from pathlib import Path

from webtext_scrapy.core.model.archive import load_parts
from webtext_scrapy.core.model.linear import LinearRanker

DEFAULT_METADATA_MODEL_PATH = Path(__file__).with_name("model.npz")
# The search for further candidates ends when a value has this probability.
_MIN_EXIT_PROBABILITY = 0.85

# A value, and the names of the features that are true for one of its occurrences.
type Candidate[T] = tuple[T, Sequence[str]]


@dataclass(frozen=True, slots=True, eq=False)
class MetadataModel:
    date_ranker: LinearRanker
    author_ranker: LinearRanker
    pager_ranker: LinearRanker


@cache
def load_metadata_model(path: Path = DEFAULT_METADATA_MODEL_PATH) -> MetadataModel:
    return load_parts(MetadataModel, path)


def select_value[T: Hashable](
    ranker: LinearRanker, rounds: Iterable[Sequence[Candidate[T]]]
) -> T | None:
    """Return the most probable value, or None if it is more probable that all are wrong.

    Each of `rounds` replaces the previous one with the results of a wider search. The scores are
    log odds against None, and the odds of the candidates with one value are summed.
    """
    best_value, get_weight = None, ranker.weights.get
    for candidates in filter(None, rounds):
        odds: defaultdict[T | None, float] = defaultdict(float, {None: 1.0})
        for value, features in candidates:
            odds[value] += exp(sum(map(get_weight, features, repeat(0.0))))
        best_value = max(odds, key=odds.__getitem__)
        if best_value and odds[best_value] >= _MIN_EXIT_PROBABILITY * sum(odds.values()):
            break
    return best_value


def select_features(**conditions: object) -> list[str]:
    """Return the names of the true `conditions`."""
    return [name for name, is_true in conditions.items() if is_true]
