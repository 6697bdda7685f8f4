"""Convert a page's reference text, or its snippets, into a label for each block."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from benchmarks.corpus import Sample
from benchmarks.metrics import NGRAM_SIZE, build_ngrams, tokenize_text
from webtext_scrapy.core.layout.blocks import Blocks
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.utils.arrays import BoolArray, FloatArray, compute_prefix_sums
from webtext_scrapy.core.utils.text import normalize_whitespace

# The weight of a block that contains a snippet, and the total of all blocks with its tag path.
_SNIPPET_WEIGHT, _SAME_PATH_WEIGHT = 0.08, 0.25
# A lead has this length, and is within this many blocks after a heading.
_MIN_LEAD_LENGTH, _MAX_LEAD_DISTANCE = 60, 3
# A reference is truncated if more than this fraction of the paragraphs follows its end.
_TRUNCATION_RATIO = 0.25


def label_by_text(blocks: Blocks, reference: str) -> FloatArray:
    """Return the fraction of each block's tokens that `reference` contains."""
    tokens = [tokenize_text(normalize_whitespace(text)) for text in blocks.nodes.block_texts]
    counts = np.array([*map(len, tokens)])
    page_tokens = [token for block_tokens in tokens for token in block_tokens]
    sums = compute_prefix_sums(_match_tokens(page_tokens, tokenize_text(reference)))
    ends = counts.cumsum()
    labels: FloatArray = (sums[ends] - sums[ends - counts]) / np.maximum(counts, 1)

    # A block too short for an n-gram is content if it is a line of the reference near content.
    lines = {tuple(tokenize_text(line)) for line in reference.splitlines()}
    is_near_content = np.convolve(labels > 0.5, np.ones(5))[2:-2] > 0
    for block in ((counts < NGRAM_SIZE) & is_near_content).nonzero()[0]:
        if tokens[block] and tuple(tokens[block]) in lines:
            labels[block] = 1
    return labels


def find_ambiguous_blocks(document: ParsedDocument, labels: FloatArray) -> BoolArray:
    """Return the blocks that the reference omits, although they are content by our definition."""
    blocks, is_content = document.blocks, labels > 0.5
    if not is_content.any():
        return is_content
    indexes, path_ids = blocks.indexes, blocks.tag_path_ids
    first, last = is_content.nonzero()[0][[0, -1]]
    is_prose = (blocks.link_ratios < 0.5) & ~document.density.is_boilerplate
    is_heading = document.typography.is_heading[:first]
    distances = indexes - (is_heading * indexes[:first]).max(initial=0)
    is_lead = (distances > 0) & (distances <= _MAX_LEAD_DISTANCE) & (indexes < first) & is_prose
    is_lead &= (blocks.lengths > _MIN_LEAD_LENGTH) & ~blocks.text.is_date_line

    is_paragraph = path_ids == np.bincount(path_ids, blocks.lengths * labels).argmax()
    rest = (is_paragraph & (indexes > last)).nonzero()[0]
    if blocks.lengths[rest].sum() > _TRUNCATION_RATIO * blocks.lengths[is_paragraph].sum():
        is_lead |= (indexes > last) & (indexes <= rest[-1])
    is_ambiguous: BoolArray = is_lead
    return is_ambiguous


def _match_tokens(page_tokens: list[str], reference_tokens: list[str]) -> FloatArray:
    """Return 1 for each page token of the reference. Of two copies, the longer run matches."""
    remaining = Counter(build_ngrams(reference_tokens))
    ngrams = build_ngrams(page_tokens)
    groups = groupby(range(len(ngrams)), lambda index: ngrams[index] in remaining)
    runs = [list(run) for is_known, run in groups if is_known]
    matches = np.zeros(len(page_tokens))
    for run in sorted(runs, key=len, reverse=True):
        for index in run:
            if remaining[ngrams[index]] > 0:
                remaining[ngrams[index]] -= 1
                matches[index : index + NGRAM_SIZE] = 1
    return matches


def label_by_snippets(blocks: Blocks, sample: Sample) -> tuple[FloatArray, FloatArray]:
    """Return labels and weights. Only blocks with a snippet, or its tag path, have a weight."""
    texts = [*map(normalize_whitespace, blocks.nodes.block_texts)]

    def find_matches(snippets: Sequence[str]) -> list[list[int]]:
        normalized = map(normalize_whitespace, snippets)
        matches = ([b for b, text in enumerate(texts) if item in text] for item in normalized)
        return [*filter(None, matches)]

    positives = [
        max(matches, key=lambda block: blocks.lengths[block])
        for matches in find_matches(sample.expected_snippets)
    ]
    forbidden = (b for matches in find_matches(sample.forbidden_snippets) for b in matches[:3])
    negatives = [block for block in forbidden if block not in positives]
    labels, weights = np.zeros(blocks.count), np.zeros(blocks.count)
    if not positives:
        return labels, weights
    path_ids = blocks.tag_path_ids
    has_positive_path = np.isin(path_ids, path_ids[positives])
    has_negative_path = np.isin(path_ids, path_ids[negatives]) & ~has_positive_path
    has_positive_path &= (blocks.indexes >= min(positives)) & (blocks.indexes <= max(positives))
    has_positive_path &= blocks.link_ratios < 0.5
    for mask in (has_positive_path, has_negative_path):
        weights[mask] = _SAME_PATH_WEIGHT * blocks.lengths[mask] / blocks.lengths[mask].sum()
    weights[positives + negatives] += _SNIPPET_WEIGHT
    labels[has_positive_path] = labels[positives] = 1
    labels[negatives] = 0
    return labels, weights
