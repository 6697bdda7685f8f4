"""Decide which titles of a page have a body of their own, and which one is the main title."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.model.linear import LinearRanker
from webtext_scrapy.core.model.trees import ObliviousTreeEnsemble
from webtext_scrapy.core.titles.affixes import strip_title_affixes
from webtext_scrapy.core.titles.candidates import SUPPLIED, TitleCandidate, build_candidate
from webtext_scrapy.core.titles.groups import TitleGroups, TitleNodes
from webtext_scrapy.core.titles.matching import EXACT_RELEVANCE, LIKELY_RELEVANCE, match_title
from webtext_scrapy.core.titles.nodes import TitleNode, sort_by_score
from webtext_scrapy.core.titles.shortlist import TitleShortlist
from webtext_scrapy.core.utils.arrays import FloatArray
from webtext_scrapy.core.utils.text import normalize_whitespace

# Without a node of this probability, the page displays no title.
_MIN_TITLE_PROBABILITY = 0.15


@dataclass(frozen=True, slots=True)
class TitleSelection:
    candidates: list[TitleCandidate]
    # The nodes that were compared with the candidates.
    shortlist: list[TitleNode]
    # By block: its n-gram overlap with the declared titles.
    overlaps: FloatArray
    # The titles that have a body of their own, in document order.
    article_nodes: TitleNodes
    # The requested one of `article_nodes`; None if they are of equal rank.
    main_node: TitleNode | None
    title: str | None
    # How well the main node matches the candidates, from 0 to 1.
    relevance: float


class TitleSelector:
    """Holds what is computed once for a document, whichever titles are supplied."""

    def __init__(
        self, document: ParsedDocument, ranker: LinearRanker, classifier: ObliviousTreeEnsemble
    ) -> None:
        self._document = document
        self._shortlist = shortlist = TitleShortlist(document, ranker)
        self._declared_titles = shortlist.declared.titles
        self._groups = TitleGroups(document, shortlist.reader)
        self._default_node = None
        if shortlist.eligible_nodes:
            probabilities = classifier.predict_probabilities(shortlist.compute_features())
            best = shortlist.eligible_nodes[probabilities.argmax()]
            is_only_choice = best.source == "h1" and not self._declared_titles
            if is_only_choice or probabilities.max() >= _MIN_TITLE_PROBABILITY:
                self._default_node = best

    def select_titles(self, supplied_texts: Sequence[str]) -> TitleSelection:
        selection = self._select_automatically(supplied_texts)
        overrides = self._document.overrides
        if overrides.body_mask is not None and selection.main_node is None:
            return replace(selection, article_nodes=())
        return selection

    def _select_automatically(self, supplied_texts: Sequence[str]) -> TitleSelection:
        groups, declared_titles = self._groups, self._declared_titles
        declared = self._shortlist.declared
        candidates = (
            build_candidate(text, SUPPLIED, declared.site_keys) for text in supplied_texts
        )
        supplied_titles = [*filter(None, candidates)]
        matches = self._match_supplied_titles(supplied_titles)
        shortlist = sort_by_score((*self._shortlist.nodes, *matches))
        build = partial(
            TitleSelection, supplied_titles + declared_titles, shortlist, declared.overlaps
        )
        main_node = self._choose_main_node(matches)
        if main_node is None:
            return build((), None, declared_titles[0].headline if declared_titles else None, 0)

        is_requested = matches.get(main_node, 0) >= EXACT_RELEVANCE
        siblings = groups.get_siblings(main_node)
        if is_requested and siblings and not self._is_subheading(main_node):
            return build(siblings, main_node, main_node.text, 1)
        # A supplied title that only confirms the default node must not change the result.
        titles = declared_titles + supplied_titles * (main_node is not self._default_node)
        main_node = self._join_next_line(main_node)
        relevance, siblings = _compute_relevance(main_node, titles), groups.get_siblings(main_node)
        title = strip_title_affixes(self._document.dom.nodes, main_node, declared_titles)
        if siblings and relevance >= LIKELY_RELEVANCE:
            if groups.are_articles(siblings):
                return build(siblings, main_node, title, relevance)
        elif siblings and groups.starts_container(siblings[0]):
            return build(siblings, None, None, 1)
        elif children := groups.find_child_articles(main_node):
            return build(children, None, title, 1)
        return build((main_node,), main_node, title, relevance)

    def _match_supplied_titles(self, titles: list[TitleCandidate]) -> dict[TitleNode, float]:
        """Return the relevance of each matched node. A title that matches no node is ignored."""
        if not titles:
            return {}
        nodes = self._shortlist.find_similar_nodes(titles)
        return dict(filter(None, (match_title(title, nodes) for title in titles)))

    def _join_next_line(self, node: TitleNode) -> TitleNode:
        """Extend `node` by the next block if the two together equal a declared title."""
        titles, end = self._declared_titles, node.blocks.stop
        if end < self._document.blocks.count and _compute_relevance(node, titles) < EXACT_RELEVANCE:
            next_node = self._shortlist.reader.get_node(end)
            key = node.key + next_node.key
            if any(key == title.headline_key for title in titles):
                blocks = range(node.blocks.start, next_node.blocks.stop)
                text = normalize_whitespace(f"{node.text}\n{next_node.text}")
                return replace(node, blocks=blocks, text=text, key=key)
        return node

    def _choose_main_node(self, matches: dict[TitleNode, float]) -> TitleNode | None:
        """A supplied title that the page displays wins, unless that would cut the article."""
        default = self._default_node
        for node, relevance in matches.items():
            # Among the articles of one page, the earliest supplied title takes precedence.
            if default in matches and default not in self._groups.get_siblings(node):
                continue
            if default is None or node == default or self._can_replace(default, node, relevance):
                return node
        return default

    def _can_replace(self, default: TitleNode, node: TitleNode, relevance: float) -> bool:
        groups, block = self._groups, node.blocks.start
        if self._is_subheading(node) or self._document.blocks.is_hidden[block]:
            return False
        if groups.get_siblings(node) or (default.href is not None and default.key == node.key):
            return True
        is_declared = _compute_relevance(default, self._declared_titles) >= LIKELY_RELEVANCE
        if (is_declared or default.source == "h1") and groups.has_lead(default, block):
            # After the default's text, only a heading with text of its own starts an article.
            is_heading = node.source != "text" and not self._document.density.is_boilerplate[block]
            if not is_heading or not groups.has_lead(node, self._document.blocks.count):
                return False
        return relevance >= EXACT_RELEVANCE or not is_declared

    def _is_subheading(self, node: TitleNode) -> bool:
        """Whether `node` only introduces a section of the default node's article."""
        groups, default = self._groups, self._default_node
        siblings = groups.get_siblings(node)
        if default is None or (siblings and groups.are_articles(siblings)):
            return False
        is_declared = _compute_relevance(default, self._declared_titles) >= LIKELY_RELEVANCE
        if default in siblings:
            return is_declared
        is_lower = default.source == "h1" != node.source and default.score > node.score
        if siblings:
            return (is_declared or is_lower) and groups.has_lead(default, siblings[0].blocks.start)
        is_undated_heading = node.source[0] == "h" and not groups.has_date_line(node)
        return is_lower and is_undated_heading and groups.has_lead(default, node.blocks.start)


def _compute_relevance(node: TitleNode, titles: Sequence[TitleCandidate]) -> float:
    return max((title.compute_relevance(node.key) for title in titles), default=0)
