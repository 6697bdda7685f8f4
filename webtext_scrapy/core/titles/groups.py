"""Group titles with the same markup, and distinguish article titles from subheadings."""

import re
from itertools import pairwise

from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.titles.nodes import TitleNode, TitleNodeReader

type TitleNodes = tuple[TitleNode, ...]

_MIN_BODY_LENGTH = 30
# After this much text under a title, the next heading is a subheading.
_MIN_LEAD_LENGTH = 120
# A date line is within this many blocks after its title.
_DATE_LINE_MAX_DISTANCE, _DATE_LINE_MAX_LENGTH = 3, 100
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class TitleGroups:
    def __init__(self, document: ParsedDocument, reader: TitleNodeReader) -> None:
        self._document, self._reader = document, reader
        self._blocks, self._density = document.blocks, document.density
        self._groups_by_path: dict[int, TitleNodes] = {}

    def get_siblings(self, node: TitleNode) -> TitleNodes:
        """Return the titles with the tag path of `node` and a body, if it is one of several."""
        if node.source == "text":
            return ()
        path_id = int(self._blocks.tag_path_ids[node.blocks.start])
        if path_id not in self._groups_by_path:
            self._groups_by_path[path_id] = self._build_group(path_id, node.source)
        siblings = self._groups_by_path[path_id]
        return siblings if len(siblings) > 1 and node in siblings else ()

    def _build_group(self, path_id: int, source: str) -> TitleNodes:
        blocks = (self._blocks.tag_path_ids == path_id).nonzero()[0].tolist()
        nodes: dict[str, TitleNode] = {}
        for block, end in pairwise([*blocks, self._blocks.count]):
            if len(blocks) > 1 and self._density.sum_gains(block + 1, end) >= _MIN_BODY_LENGTH:
                node = self._reader.get_node(block)
                # A reply repeats the title of its thread, and a duplicate that of the original.
                is_repeat = bool(nodes) and node.key.endswith(next(iter(nodes)))
                if node.source == source and node.key and not is_repeat:
                    nodes.setdefault(node.key, node)
        return tuple(nodes.values())

    def find_child_articles(self, node: TitleNode) -> TitleNodes:
        """Return the titles of the articles that directly follow a page heading `node`."""
        for block in self._get_following_blocks(node):
            if self._document.typography.is_heading[block]:
                siblings = self.get_siblings(self._reader.get_node(block))
                if siblings and not self.has_lead(node, block) and self.are_articles(siblings):
                    return siblings
        return ()

    def has_lead(self, node: TitleNode, end: int) -> bool:
        """Whether substantial text lies between `node` and the block `end`."""
        return self._density.sum_gains(node.blocks.stop, end) >= _MIN_LEAD_LENGTH

    def starts_container(self, node: TitleNode) -> bool:
        subtrees, block = self._document.subtrees, node.blocks.start
        container_start = subtrees.starts[subtrees.by_block[block]]
        return self._density.sum_gains(container_start, block) < _MIN_BODY_LENGTH

    def are_articles(self, siblings: TitleNodes) -> bool:
        """Whether each title has what a subheading lacks: a date line or its own <article>."""
        return all(map(self.has_date_line, siblings)) or all(
            self._find_article_end(node) <= following.blocks.start
            for node, following in pairwise(siblings)
        )

    def has_date_line(self, node: TitleNode) -> bool:
        lengths, texts = self._blocks.lengths, self._blocks.nodes.block_texts
        return any(
            lengths[block] <= _DATE_LINE_MAX_LENGTH and _YEAR.search(texts[block])
            for block in self._get_following_blocks(node)
        )

    def _get_following_blocks(self, node: TitleNode) -> range:
        start = node.blocks.stop
        return range(start, min(start + _DATE_LINE_MAX_DISTANCE, self._blocks.count))

    def _find_article_end(self, node: TitleNode) -> int:
        nodes = self._blocks.nodes
        article = nodes.get_ancestor_cache("article")[nodes.block_nodes[node.blocks.start]]
        return int(self._blocks.node_ends[article])
