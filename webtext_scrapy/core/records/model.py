"""The classifiers that score candidate groups, and their file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from webtext_scrapy.core.model.archive import load_parts
from webtext_scrapy.core.model.trees import ObliviousTreeEnsemble

DEFAULT_RECORD_MODEL_PATH = Path(__file__).with_name("model.npz")


@dataclass(frozen=True, slots=True, eq=False)
class RecordModel:
    # Whether a group of links is the page's main list.
    entry_classifier: ObliviousTreeEnsemble
    # Whether a group of nodes is the bodies of the page's posts or comments.
    post_classifier: ObliviousTreeEnsemble


@cache
def load_record_model(path: Path = DEFAULT_RECORD_MODEL_PATH) -> RecordModel:
    return load_parts(RecordModel, path)
