"""Stage 5: classify each block as content or boilerplate, in two rounds."""

from dataclasses import dataclass

from webtext_scrapy.core.classification.postprocessing import select_content
from webtext_scrapy.core.features.blocks import compute_block_features
from webtext_scrapy.core.features.context import compute_context_features, find_confident_gaps
from webtext_scrapy.core.features.page import compute_page_features
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.model.ngram_weights import NgramWeights
from webtext_scrapy.core.model.schema import FeatureMatrix, join_columns
from webtext_scrapy.core.model.trees import ObliviousTreeEnsemble
from webtext_scrapy.core.titles.regions import ArticleLocation
from webtext_scrapy.core.utils.arrays import BoolArray, FloatArray, IntArray

# The second round skips the blocks with a lower probability, except between paragraphs.
_MIN_UNCERTAIN_PROBABILITY = 0.03
# The second round copies the features of this many blocks at a time.
_BATCH_SIZE = 4096


@dataclass(frozen=True, slots=True)
class BlockClassification:
    probabilities: FloatArray
    content_mask: BoolArray
    page_features: FeatureMatrix


def classify_blocks(
    document: ParsedDocument,
    location: ArticleLocation,
    weights: NgramWeights,
    block_classifier: ObliviousTreeEnsemble,
    context_classifier: ObliviousTreeEnsemble,
) -> BlockClassification:
    features = compute_block_features(document, location, weights)
    probabilities = block_classifier.predict_probabilities(features) * ~location.title_mask
    uncertain_blocks, context = prepare_second_round(document, probabilities)
    for start in range(0, len(uncertain_blocks), _BATCH_SIZE):
        batch = uncertain_blocks[start : start + _BATCH_SIZE]
        matrix = join_columns(features, context, batch)
        probabilities[batch] = context_classifier.predict_probabilities(matrix)
    mask = select_content(document, probabilities, location.title_mask)
    page_features = compute_page_features(
        document, location, weights, features, probabilities, mask
    )
    blocks, overrides = document.blocks, document.overrides
    if overrides.body_mask is not None:
        mask = blocks.exclude_blocks(overrides.body_mask, blocks.is_hidden)
        probabilities = 1.0 * mask
    return BlockClassification(probabilities, overrides.remove_dropped_blocks(mask), page_features)


def prepare_second_round(
    document: ParsedDocument, probabilities: FloatArray
) -> tuple[IntArray, FeatureMatrix]:
    """Return the blocks that the second round classifies, and the context features of all."""
    gaps = find_confident_gaps(document, probabilities)
    blocks = ((probabilities > _MIN_UNCERTAIN_PROBABILITY) | gaps.is_enclosed).nonzero()[0]
    return blocks, compute_context_features(document, probabilities, gaps)
