"""Match a title to the node that displays it (patent claims 4 and 5)."""

from collections.abc import Sequence
from operator import itemgetter

from webtext_scrapy.core.titles.candidates import TitleCandidate
from webtext_scrapy.core.titles.nodes import TitleNode

# The minimum relevance in each pass. The first pass takes the first node that reaches it; the
# later passes take the most relevant node.
EXACT_RELEVANCE, LIKELY_RELEVANCE, MIN_RELEVANCE = 0.9, 0.75, 0.6


def match_title(
    title: TitleCandidate, nodes: Sequence[TitleNode]
) -> tuple[TitleNode, float] | None:
    """Return the node that displays `title`, and its relevance. A link never matches."""
    matches = [(node, title.compute_relevance(node.key)) for node in nodes if node.href is None]
    for node, relevance in matches:
        if relevance >= EXACT_RELEVANCE:
            return node, relevance
    for threshold in (LIKELY_RELEVANCE, MIN_RELEVANCE):
        if relevant_matches := [match for match in matches if match[1] >= threshold]:
            return max(relevant_matches, key=itemgetter(1))
    return None
