"""Weight each block of a labelled page by about what a mistake on it costs of the page's F1."""

import numpy as np

from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.utils.arrays import FloatArray

# Added to each block's length, so that a stray "Share" is worth dropping.
_BLOCK_OVERHEAD = 30
# A mistake costs more on a page with a short body. Normalizing by the body alone would teach that
# every body is short, so the page's other text has this exponent in a geometric mean.
CORPUS_CONTEXT_EXPONENT, SYNTHETIC_CONTEXT_EXPONENT = 0.5, 0.3
# A body counts as at least this long, so that the boilerplate of tiny pages does not dominate.
_MIN_BODY_LENGTH = 200
_MAX_BLOCK_WEIGHT = 0.5
# The weight of a page that does not contain its reference: often the labeller saw another page.
_UNMATCHED_PAGE_WEIGHT = 0.3


def compute_block_weights(
    document: ParsedDocument, labels: FloatArray, context_exponent: float
) -> FloatArray:
    blocks = document.blocks
    sizes = blocks.lengths + _BLOCK_OVERHEAD
    body_size = (sizes * labels).sum()
    text_size = (sizes * (1 - blocks.link_ratios) * ~document.density.is_boilerplate).sum()
    total = max(body_size, _MIN_BODY_LENGTH) ** (1 - context_exponent)
    total *= max(text_size, _MIN_BODY_LENGTH) ** context_exponent
    weights: FloatArray = np.minimum(sizes / total, _MAX_BLOCK_WEIGHT)
    return weights if body_size else weights * _UNMATCHED_PAGE_WEIGHT
