"""The nodes of a page that may display a title (patent claim 7)."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from webtext_scrapy.core.dom.tags import HEADING, LINK
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.layout.typography import (
    HEADING_RANKS,
    MAX_TITLE_LINES,
    FontStyle,
    find_class_declarations,
    parse_font_style,
)
from webtext_scrapy.core.titles.candidates import MAX_TITLE_CHARACTERS, compute_title_key
from webtext_scrapy.core.utils.arrays import FloatArray
from webtext_scrapy.core.utils.text import normalize_whitespace

_NO_STYLE = FontStyle(0, is_bold=False, is_centered=False)
_TAGS_BY_RANK = {rank: tag for tag, rank in HEADING_RANKS.items()}
_HOME_URL = re.compile(r"(?:(?:https?:)?//[^/?#]++)?/?(?:(?:index|default)\.\w++)?")


@dataclass(frozen=True, slots=True)
class TitleNode:
    blocks: range
    text: str
    key: str
    # What marks it as a title: "h1" to "h6", "style", "class", or only its "text".
    source: str
    score: float
    href: str | None
    # From the style sheets, which are read only for a node that has no other title markup.
    class_style: FontStyle

    @property
    def is_eligible(self) -> bool:
        """A heading may link to its own page. One that links to the home page is a logo."""
        return not self.href or (self.source[0] == "h" and not _HOME_URL.fullmatch(self.href))


def sort_by_score(nodes: Iterable[TitleNode]) -> list[TitleNode]:
    return sorted(dict.fromkeys(nodes), key=attrgetter("score"), reverse=True)


class TitleNodeReader:
    """Reads the `TitleNode` of a block on demand."""

    def __init__(self, document: ParsedDocument, scores: FloatArray) -> None:
        self._document, self._scores = document, scores
        self._nodes: dict[int, TitleNode] = {}
        self._declarations: dict[str, str] = {}

    def get_node(self, block: int) -> TitleNode:
        if block not in self._nodes:
            self._nodes[block] = self._read_node(block)
        return self._nodes[block]

    def _read_node(self, block: int) -> TitleNode:
        blocks, typography = self._document.blocks, self._document.typography
        nodes, ranks = blocks.nodes, typography.heading_ranks
        end, max_end = block + 1, min(block + MAX_TITLE_LINES, blocks.count)
        style = _NO_STYLE
        if ranks[block]:
            source = _TAGS_BY_RANK[int(ranks[block])]
            while end < max_end and blocks.get_tag_ratio(HEADING)[end] and not ranks[end]:
                end += 1
        elif typography.size_scores[block] or typography.bold_ratios[block] > 0.5:
            source = "style"
            is_large = typography.size_scores[block]
            if is_large and end < max_end and nodes.block_offsets[end] in nodes.line_starts:
                end += int(blocks.first_text_parents[end] == blocks.first_text_parents[block])
        else:
            style = self._get_class_style(block)
            is_styled = typography.has_title_name[block] or style.size_score or style.is_bold
            source = "class" if is_styled else "text"
        text = normalize_whitespace("\n".join(nodes.block_texts[block:end]))
        key = compute_title_key(text[:MAX_TITLE_CHARACTERS])
        href = self._get_href(block) if blocks.get_tag_ratio(LINK)[block] > 0.5 else None
        return TitleNode(
            range(block, end), text, key, source, float(self._scores[block]), href, style
        )

    def _get_class_style(self, block: int) -> FontStyle:
        dom, declarations = self._document.dom, []
        for node in (self._document.blocks.first_text_parents[block], dom.nodes.block_nodes[block]):
            classes = dom.nodes.get_signature(node).classes
            if classes not in self._declarations:
                self._declarations[classes] = find_class_declarations(
                    dom.source.style_sheets, classes
                )
            declarations.append(self._declarations[classes])
        return parse_font_style(";".join(declarations))

    def _get_href(self, block: int) -> str:
        nodes = self._document.dom.nodes
        parents = nodes.text_parents[nodes.block_offsets[block] : nodes.block_offsets[block + 1]]
        node = next(node for node in parents if nodes.flags[node] & LINK)
        while nodes.flags[nodes.parents[node]] & LINK:
            node = nodes.parents[node]
        return nodes.elements[node].get("href", "").strip()
