"""The model, and its file: plain NumPy arrays with no pickle."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from webtext_scrapy.core.model.archive import load_parts
from webtext_scrapy.core.model.linear import LinearRanker
from webtext_scrapy.core.model.ngram_weights import PREFIX_BYTES, NgramWeights
from webtext_scrapy.core.model.schema import ModelMismatchError
from webtext_scrapy.core.model.trees import ObliviousTreeEnsemble
from webtext_scrapy.core.utils import ngrams

DEFAULT_MODEL_PATH = Path(__file__).with_name("model.npz")
# The file is valid only for code with the same values.
HEADER_VALUES = {
    "format_version": 2,
    "hash_bits": ngrams.HASH_BITS,
    "hash_multiplier": ngrams.HASH_MULTIPLIER,
    "text_ngram_bytes": ngrams.TEXT_NGRAM_BYTES,
    "markup_ngram_bytes": ngrams.MARKUP_NGRAM_BYTES,
    "prefix_bytes": PREFIX_BYTES,
}


class ModelHeader:
    def __init__(self, **arrays: object) -> None:
        for name, expected in HEADER_VALUES.items():
            if (actual := arrays.get(name)) != expected:
                raise ModelMismatchError(
                    f"the model has {name}={actual}; this code needs {expected}"
                )
        self.arrays = arrays


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    header: ModelHeader
    ngram_weights: NgramWeights
    # The first shortlists blocks as titles, and the second chooses among them.
    title_ranker: LinearRanker
    title_classifier: ObliviousTreeEnsemble
    # Whether a block is content: from its own features, then also from its context's results.
    block_classifier: ObliviousTreeEnsemble
    context_classifier: ObliviousTreeEnsemble
    # The type of the page, and whether its extraction is correct.
    type_classifier: ObliviousTreeEnsemble
    confidence_classifier: ObliviousTreeEnsemble


@cache
def get_default_model() -> Model:
    return load_parts(Model, DEFAULT_MODEL_PATH)
