"""A training example: a parsed page, with a label and a weight for each block."""

from dataclasses import dataclass

import numpy as np

from benchmarks.corpus import Sample
from training.labels import find_ambiguous_blocks, label_by_snippets, label_by_text
from training.weights import CORPUS_CONTEXT_EXPONENT, compute_block_weights
from webtext_scrapy.core.dom.document import parse_html
from webtext_scrapy.core.layout.document import ParsedDocument, analyze_layout
from webtext_scrapy.core.source.preprocess import preprocess_html
from webtext_scrapy.core.status import PageType
from webtext_scrapy.core.utils.arrays import FloatArray


@dataclass(frozen=True, slots=True)
class Example:
    # The corpus page that the example derives from.
    sample: Sample
    document: ParsedDocument
    labels: FloatArray
    block_weights: FloatArray
    weight: float
    # None for a site's template with no content.
    page_type: PageType | None
    # None if it is unknown.
    title: str | None
    is_fully_labelled: bool = True
    is_generated: bool = False


def parse_document(html: str, url: str | None = None) -> ParsedDocument | None:
    """Run stages 1 to 3. Return None for a page without text."""
    source = preprocess_html(html)
    if source.rejection_status:
        return None
    dom = parse_html(source, url)
    return analyze_layout(dom) if dom.nodes.block_nodes else None


def build_corpus_example(sample: Sample, weight: float) -> Example | None:
    document = parse_document(sample.read_html(), sample.url)
    if document is None:
        return None
    if sample.text is not None:
        labels = label_by_text(document.blocks, sample.text)
        weights = compute_block_weights(document, labels, CORPUS_CONTEXT_EXPONENT)
        weights *= ~find_ambiguous_blocks(document, labels)
    elif sample.expected_snippets:
        labels, weights = label_by_snippets(document.blocks, sample)
    else:
        labels = weights = np.zeros(document.blocks.count)
    is_fully_labelled = sample.text is not None
    return Example(
        sample, document, labels, weights, weight, sample.page_type, sample.title, is_fully_labelled
    )
