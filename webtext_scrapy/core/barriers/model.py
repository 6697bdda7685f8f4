"""The barrier model, and its file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from webtext_scrapy.core.barriers.features import (
    PageSummary,
    compute_barrier_features,
    may_be_article,
)
from webtext_scrapy.core.barriers.messages import MessageClassifier
from webtext_scrapy.core.model.archive import load_parts
from webtext_scrapy.core.model.trees import ObliviousTreeEnsemble
from webtext_scrapy.core.status import Status

BARRIER_MODEL_PATH = Path(__file__).with_name("model.npz")
# A short article can resemble a wall, most of all in a language that the corpus lacks.
_THRESHOLD, _STRICT_THRESHOLD = 0.5, 0.75


@dataclass(frozen=True, slots=True, eq=False)
class BarrierModel:
    message_classifier: MessageClassifier
    # Whether the page is a wall or an error message, and if so, whether it is a wall.
    barrier_classifier: ObliviousTreeEnsemble
    blocked_classifier: ObliviousTreeEnsemble

    def predict_status(self, summary: PageSummary) -> Status | None:
        """Return None if the page is neither a wall nor an error message."""
        features = compute_barrier_features(summary, self.message_classifier)
        threshold = _STRICT_THRESHOLD if may_be_article(features) else _THRESHOLD
        if self.barrier_classifier.predict_probabilities(features).item() < threshold:
            return None
        is_blocked = self.blocked_classifier.predict_probabilities(features).item() > 0.5
        return Status.BLOCKED if is_blocked else Status.ERROR_PAGE


@cache
def get_barrier_model() -> BarrierModel:
    return load_parts(BarrierModel, BARRIER_MODEL_PATH)
