"""One article in its document: the input of the metadata finders and the renderers."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.dom.index import AncestorCache, NodeIndex
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.layout.document import ParsedDocument


@dataclass(frozen=True, eq=False)
class ArticleRegion:
    document: ParsedDocument
    title: str | None
    # The blocks that display the title, or an empty range at the start of the content.
    title_blocks: range
    # In document order.
    content_blocks: list[int]
    # The blocks that belong to no other article of the page.
    owned_blocks: range
    is_only_article: bool = True
    is_listing: bool = False
    # On a page of articles of equal rank, the main region contains all of these.
    members: tuple[ArticleRegion, ...] = ()
    # The body, if it comes from script data and therefore has a document of its own.
    embedded_body: ArticleRegion | None = None
    # The scanned pages or the embedded document of a notice that has little or no text.
    facsimiles: tuple[Element, ...] = ()

    @property
    def body(self) -> ArticleRegion:
        """The region to render."""
        return self.embedded_body or self

    @cached_property
    def dom(self) -> Dom:
        return self.document.dom

    @cached_property
    def nodes(self) -> NodeIndex:
        return self.document.dom.nodes

    @cached_property
    def content_range(self) -> range:
        """From the first content block to the last; without content, empty after the title."""
        blocks, title_end = self.content_blocks, self.title_blocks.stop
        return range(blocks[0], blocks[-1] + 1) if blocks else range(title_end, title_end)

    @cached_property
    def content_length(self) -> float:
        """The weighted length of the content blocks."""
        return float(self.document.blocks.lengths.take(self.content_blocks).sum())

    @cached_property
    def container_node(self) -> int:
        """The smallest node that contains every content block."""
        return self.nodes.find_container(self.content_range or self.title_blocks)

    def is_content_block(self, block: int) -> bool:
        blocks = self.content_blocks
        return block in self.content_range and blocks[bisect_left(blocks, block)] == block

    def has_content(self, node: int) -> bool:
        """Whether `node` overlaps any content block."""
        nodes, blocks = self.nodes, self.content_blocks
        index = bisect_left(blocks, bisect_right(nodes.block_offsets, nodes.text_starts[node]) - 1)
        return index < len(blocks) and nodes.block_offsets[blocks[index]] < nodes.text_ends[node]

    def build_exclusion_test(self, predicate: Callable[[int], object]) -> Callable[[int], bool]:
        """Return a test for nodes in an element that satisfies `predicate` and has no content."""
        has_content = self.has_content
        ancestors = AncestorCache(self.nodes.parents, lambda n: has_content(n) or predicate(n))
        return lambda node: bool(ancestors[node]) and not has_content(ancestors[node])

    def get_following_blocks(self, max_characters: int) -> range:
        """Return the owned blocks that start within `max_characters` after the content."""
        end = self.content_range.stop
        while end < self.owned_blocks.stop and max_characters > 0:
            max_characters -= len(self.nodes.block_texts[end].strip())
            end += 1
        return range(self.content_range.stop, end)
