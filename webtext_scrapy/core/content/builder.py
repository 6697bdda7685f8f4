"""Stage 8: convert the content blocks of an article into typed segments."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import filterfalse, groupby

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.content.code_language import find_code_language
from webtext_scrapy.core.content.images import is_icon
from webtext_scrapy.core.content.media import PositionedMedia
from webtext_scrapy.core.content.nesting import SegmentTree
from webtext_scrapy.core.content.notes import Note, find_notes, read_side_note_range
from webtext_scrapy.core.content.raw_tex import may_contain_tex, split_raw_tex
from webtext_scrapy.core.content.roles import Role, find_roles
from webtext_scrapy.core.content.segments import (
    CodeBlock,
    Footnote,
    Formula,
    Heading,
    InlineContent,
    Paragraph,
    Segment,
    Table,
    TableCell,
)
from webtext_scrapy.core.content.span_reader import LineLoader, SpanReader
from webtext_scrapy.core.content.spans import (
    BOLD,
    CODE,
    ITALIC,
    STRUCK,
    Span,
    SpanType,
    merge_spans,
    strip_spans,
)
from webtext_scrapy.core.content.tables import Grid, GridCell, find_data_tables, find_icon_label
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.dom.tags import HEADING, PRE
from webtext_scrapy.core.utils.text import normalize_whitespace

_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LIST_ROLES = (Role.LIST, Role.DEFINITION_LIST)
_LABEL_NAME = re.compile(r"title|heading|header|label")
_SIGNATURE_NAME = re.compile(r"(?:^|[ _-])sig(?:nature)?(?:$|[ _-])|code-header")


class SegmentBuilder:
    def __init__(self, article: ArticleRegion) -> None:
        self._article, self._nodes = article, article.nodes
        container = article.container_node
        self._roles = find_roles(article.nodes, container)
        self._notes = find_notes(article, self._roles)
        self._reader = SpanReader(article, self._roles, self._notes.replacements)
        self._footnotes = {note.blocks.start: note for note in self._notes.footnotes}
        self._blocks = cell_blocks = article.content_blocks
        if self._footnotes:
            # A note that the body refers to is part of it, whatever its classification.
            note_blocks = {block for note in self._notes.footnotes for block in note.blocks}
            cell_blocks = [*filterfalse(note_blocks.__contains__, article.content_blocks)]
            self._blocks = sorted([*cell_blocks, *self._footnotes])
        self._tables = find_data_tables(article.nodes, cell_blocks, container)
        # An element around the whole body is layout, unless it is a list of only content.
        is_list = self._roles.get(container) in _LIST_ROLES
        self._root_node = container - (is_list and len(self._blocks) == len(article.content_range))
        # On a page of articles of equal rank, their titles are headings of the body.
        self._title_blocks = {block for item in article.members for block in item.title_blocks}
        self._media: deque[PositionedMedia] = deque()
        self._cell_media: defaultdict[Element, deque[PositionedMedia]] = defaultdict(deque)

    def build_segments(self, media: Sequence[PositionedMedia] = ()) -> list[Segment]:
        """Return the segments of the body, with `media` among them."""
        grids, list_roles = self._tables
        self._distribute_media(media, set(grids.values()))
        tree = SegmentTree(self._nodes, self._roles | list_roles, self._root_node)
        self._append_blocks(tree, self._blocks, grids, self._footnotes)
        self._append_media(tree, len(self._nodes.text_nodes))
        return [*tree.segments, *map(self._build_side_note, self._notes.side_notes)]

    def _distribute_media(self, media: Sequence[PositionedMedia], grids: set[Grid]) -> None:
        cells = {cell.element for grid in grids if media for row in grid.rows for cell in row}
        for item in media:
            cell = next(item.element.iterancestors("td", "th"), None) if cells else None
            queue = self._cell_media[cell] if cell is not None and cell in cells else self._media
            queue.append(item)

    def _append_blocks(
        self,
        tree: SegmentTree,
        blocks: Sequence[int],
        grids: dict[int, Grid],
        footnotes: dict[int, Note],
    ) -> None:
        nodes = self._nodes
        block_nodes, offsets, media = nodes.block_nodes, nodes.block_offsets, self._media
        appended_grids: set[Grid] = set()
        # The blocks of the current paragraph, which single line breaks separate.
        lines: list[int] = []
        for block in blocks:
            node, offset = block_nodes[block], offsets[block]
            if lines:
                if (
                    node == block_nodes[lines[0]]
                    and offset in nodes.line_starts
                    and block not in footnotes
                    and (block in self._title_blocks) == (lines[0] in self._title_blocks)
                ):
                    lines.append(block)
                    continue
                self._append_paragraph(tree, lines)
                lines = []
            if (grid := grids.get(block)) in appended_grids:
                continue
            if media:
                self._append_media(tree, offset)
            if grid:
                appended_grids.add(grid)
                tree.append_segment(
                    grid.node, Table([[*map(self._build_cell, row)] for row in grid.rows])
                )
            elif block in footnotes:
                tree.append_segment(0, self._build_footnote(footnotes[block]))
            elif not nodes.flags[node] & PRE:
                lines = [block]
            elif code := self._reader.read_code(block):
                tree.append_segment(node, CodeBlock(code, find_code_language(nodes, node)))
        if lines:
            self._append_paragraph(tree, lines)

    def _append_media(self, tree: SegmentTree, max_offset: int) -> None:
        for item in _pop_media(self._media, max_offset + 1):
            tree.append_segment(item.node, Paragraph(InlineContent.from_spans([item.span])))

    def _append_paragraph(self, tree: SegmentTree, blocks: list[int]) -> None:
        nodes = self._nodes
        node = nodes.block_nodes[blocks[0]]
        content = self._build_content(blocks, self._media)
        if content is None:
            return
        role, level = tree.get_role(node), 2 if blocks[0] in self._title_blocks else 0
        if nodes.flags[node] & HEADING:
            heading = nodes.get_ancestor_cache(*_HEADING_TAGS)[node]
            if heading >= self._article.container_node:
                level = int(nodes.get_tag(heading)[1])
        elif role is None and not level and content.plain_text:
            tree.segments.append(Paragraph(content))
            return
        if role is Role.CALLOUT and (level or nodes.has_name(node, _LABEL_NAME)):
            content, level = _apply_style(content, BOLD), 0
        elif (level or role is Role.TERM) and nodes.has_name(node, _SIGNATURE_NAME):
            content = _apply_style(content, CODE)
        if level:
            tree.append_segment(node, Heading(content, level))
        elif content.plain_text is not None:
            tree.append_segment(node, Paragraph(content))
        else:
            for segment in _split_display_formulas(content.load_spans()):
                tree.append_segment(node, segment)

    def _build_content(
        self, blocks: list[int], media: deque[PositionedMedia]
    ) -> InlineContent | None:
        """Return the content of `blocks`, one line each. Consumes the `media` inside them."""
        texts = self._nodes.block_texts
        if len(blocks) == 1:
            text = normalize_whitespace(texts[blocks[0]])
        else:
            text = "\n".join(filter(None, [normalize_whitespace(texts[block]) for block in blocks]))
        if not text:
            return None
        end = self._nodes.block_offsets[blocks[-1] + 1]
        load_spans = LineLoader(self._reader, blocks, [*_pop_media(media, end)] if media else ())
        if self._reader.rewritten_blocks.isdisjoint(blocks) and not may_contain_tex(text):
            return InlineContent(load_spans, text)
        spans = split_raw_tex(load_spans())
        return InlineContent.from_spans(spans) if spans else None

    def _build_cell(self, cell: GridCell) -> TableCell:
        element = cell.element
        media = self._cell_media.pop(element, None) or deque()
        content = self._build_content(cell.blocks, media) if cell.blocks else None
        if content is None:
            label = find_icon_label(element) if len(element) else ""
            # An image that is not an icon stays an image, and has the label as its caption.
            is_image = any(not is_icon(item.element) for item in media)
            spans = [Span(label)] if label and not is_image else []
            content = InlineContent(lambda: spans, label)
        if media:
            spans = [*content.load_spans(), *(item.span for item in media)]
            content = InlineContent.from_spans(spans)
        return TableCell(content, element.tag == "th", cell.column, cell.colspan, cell.rowspan)

    def _build_footnote(self, note: Note) -> Footnote:
        tree = SegmentTree(self._nodes, self._roles, max(note.node, self._article.container_node))
        self._append_blocks(tree, note.blocks, {}, {})
        return Footnote(note.label, tree.segments)

    def _build_side_note(self, note: Note) -> Footnote:
        spans = self._reader.read_range(read_side_note_range(self._nodes, note), (), {})
        return Footnote(note.label, [*_split_display_formulas(split_raw_tex(spans))])


def _pop_media(media: deque[PositionedMedia], end: int) -> Iterator[PositionedMedia]:
    """Remove and yield the media that precede the text node `end`."""
    while media and media[0].offset < end:
        yield media.popleft()


def _split_display_formulas(spans: list[Span]) -> Iterator[Paragraph | Formula]:
    for is_formula, group in groupby(spans, _is_display_formula):
        if is_formula:
            yield from (Formula(span.text) for span in group)
        elif paragraph_spans := strip_spans([*group]):
            yield Paragraph(InlineContent.from_spans(paragraph_spans))


def _is_display_formula(span: Span) -> bool:
    # A struck formula stays inline, where it can be marked.
    return span.type is SpanType.DISPLAY_FORMULA and not span.style & STRUCK


def _apply_style(content: InlineContent, style: int) -> InlineContent:
    """Give all text in `content` the flag `style`. `CODE` replaces emphasis and links."""

    def restyle_span(span: Span) -> Span:
        if span.type is not SpanType.TEXT:
            return span
        if style == CODE:
            return Span(span.text, span.style & ~(BOLD | ITALIC) | CODE)
        return Span(span.text, span.style | style, span.url)

    return InlineContent(
        lambda: merge_spans(map(restyle_span, content.load_spans())), content.plain_text
    )
