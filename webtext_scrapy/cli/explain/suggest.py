"""Suggest a rule that reproduces a page's result."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from webtext_scrapy.cli.explain.selectors import SelectorIndex, is_non_semantic, list_selectors
from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.extraction.assembly import Extraction
from webtext_scrapy.core.status import Status

type RuleSelectors = dict[str, str | list[str]]

# A rule with more selectors is too long to maintain.
MAX_DROP_SELECTORS = 12
# These tags may be boilerplate on this page and content on the next.
CONTENT_TAG = re.compile(r"article|figure|h[1-6]|header|time")
# Testing a wrapper can take a pass over the page, and unclosed tags make hundreds of them.
MAX_WRAPPERS = 8


def suggest_rule(extraction: Extraction, selectors: SelectorIndex) -> RuleSelectors | None:
    """Return None if no element contains the body."""
    article = extraction.main_article
    if extraction.status != Status.OK or not article or article.embedded_body:
        return None
    if not article.content_blocks:
        return None
    nodes = article.nodes
    container = _find_container(nodes, article.content_range)
    rule: RuleSelectors = {"body": build_node_selector(nodes, container, selectors)}
    if title_blocks := article.title_blocks:
        rule["title"] = build_node_selector(nodes, _find_container(nodes, title_blocks), selectors)
    content_elements = _find_ancestors(nodes, [*title_blocks, *article.content_blocks])
    drop_selectors = _find_drop_selectors(nodes, container, content_elements, selectors)
    if names := list(islice(drop_selectors, MAX_DROP_SELECTORS)):
        rule["drop"] = names
    return rule


def build_node_selector(nodes: NodeIndex, node: int, selectors: SelectorIndex) -> str:
    """Return a selector for `node`, or for another element with exactly its text."""
    starts, ends = nodes.text_starts, nodes.text_ends
    span = starts[node], ends[node]
    while node and (starts[nodes.parents[node]], ends[nodes.parents[node]]) == span:
        node = nodes.parents[node]
    # Nodes are in document order, so the wrappers of one text are adjacent.
    wrappers = []
    while node < len(starts) and (starts[node], ends[node]) == span:
        wrappers.append(nodes.elements[node])
        node += 1
    names = filter(None, map(selectors.find_named_selector, wrappers[:MAX_WRAPPERS]))
    best = min(names, key=lambda name: (" " in name, is_non_semantic(name)), default=None)
    return best or selectors.build_positional_selector(wrappers[0])


def _find_container(nodes: NodeIndex, blocks: range) -> int:
    """Return the smallest node that contains all of `blocks`, even if it is inline."""
    node = nodes.text_parents[nodes.block_offsets[blocks.start]]
    while nodes.text_ends[node] < nodes.block_offsets[blocks.stop]:
        node = nodes.parents[node]
    return node


def _find_ancestors(nodes: NodeIndex, blocks: Iterable[int]) -> set[Element]:
    """Return every element that contains some text of `blocks`."""
    ancestors = set()
    for block in blocks:
        for node in nodes.text_parents[nodes.block_offsets[block] : nodes.block_offsets[block + 1]]:
            while nodes.elements[node] not in ancestors:
                ancestors.add(nodes.elements[node])
                node = nodes.parents[node]
    return ancestors


def _find_drop_selectors(
    nodes: NodeIndex, container: int, content_elements: set[Element], selectors: SelectorIndex
) -> Iterator[str]:
    """Select boilerplate by name only: a position could match another page's content."""
    tested_names: set[str] = set()
    dropped_elements: set[Element] = set()
    for node in range(container + 1, len(nodes.elements)):
        element = nodes.elements[node]
        if nodes.text_starts[node] >= nodes.text_ends[container]:
            break
        if nodes.elements[nodes.parents[node]] in dropped_elements:
            dropped_elements.add(element)
        if element in content_elements or element in dropped_elements:
            continue
        for name in list_selectors(element):
            if name not in tested_names and not CONTENT_TAG.fullmatch(name):
                tested_names.add(name)
                if content_elements.isdisjoint(selectors.elements_by_selector[name]):
                    dropped_elements.update(selectors.elements_by_selector[name])
                    yield name
                    break
