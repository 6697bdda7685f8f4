"""Render segments as plain text."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from webtext_scrapy.core.content.list_numbers import format_item_number
from webtext_scrapy.core.content.segments import (
    CodeBlock,
    Definition,
    DefinitionList,
    Footnote,
    Formula,
    Heading,
    InlineContent,
    ListBlock,
    ListItem,
    Paragraph,
    Quote,
    Segment,
    Table,
    TableCell,
)
from webtext_scrapy.core.content.spans import STRUCK, Span, SpanType
from webtext_scrapy.core.content.superscripts import flatten_shifted_spans


def render_text(segments: Iterable[Segment]) -> str:
    """Separate segments by blank lines, list items and table rows by newlines, cells by tabs."""
    return "\n\n".join(filter(None, map(_render_segment, segments)))


def _render_segment(segment: Segment) -> str:
    if isinstance(segment, (Paragraph, Heading)):
        return segment.content.plain_text or _render_inline(segment.content)
    match segment:
        case ListBlock():
            return _render_list(segment)
        case CodeBlock():
            return segment.text
        case Table():
            return "\n".join(filter(None, map(_render_row, segment.rows)))
        case Quote():
            return render_text(segment.segments)
        case DefinitionList():
            return "\n\n".join(map(_render_definition, segment.definitions))
        case Formula():
            return f"$${segment.tex}$$"
        case Footnote():
            return f"[{segment.label}] {render_text(segment.segments)}".rstrip()


def _render_list(segment: ListBlock) -> str:
    """Number the items unless their order implies it, as it does for 1, 2, 3."""
    items = segment.items
    texts = [*map(_render_item, items)]
    if segment.numbering and (
        segment.numbering != "1" or any(item.number != i for i, item in enumerate(items, 1))
    ):
        for index, item in enumerate(items):
            if item.number is not None:
                label = format_item_number(item.number, segment.numbering)
                separator = " " if isinstance(item.segments[0], Paragraph) else "\n"
                texts[index] = f"{label}.{separator}{texts[index]}"
    return "\n".join(texts)


def _render_item(item: ListItem) -> str:
    if len(item.segments) == 1:
        return _render_segment(item.segments[0])
    is_compact = not any(isinstance(segment, (CodeBlock, Table)) for segment in item.segments)
    return ("\n" if is_compact else "\n\n").join(map(_render_segment, item.segments))


def _render_definition(definition: Definition) -> str:
    lines = (*map(_render_inline, definition.terms), render_text(definition.segments))
    return "\n".join(filter(None, lines))


def _render_row(row: Sequence[TableCell]) -> str:
    texts = [""] * (row[-1].column + 1)
    for cell in row:
        texts[cell.column] = _render_inline(cell.content).replace("\n", " ")
    return "\t".join(texts).rstrip("\t")


def _render_inline(content: InlineContent) -> str:
    if content.plain_text is not None:
        return content.plain_text
    texts = []
    spans = flatten_shifted_spans(content.load_spans())
    for is_struck, group in groupby(spans, lambda span: span.style & STRUCK):
        text = "".join(map(_render_span, group))
        texts.append(f"~~{text}~~" if is_struck else text)
    return "".join(texts)


def _render_span(span: Span) -> str:
    match span.type:
        case SpanType.FORMULA | SpanType.DISPLAY_FORMULA:
            return f"${span.text}$"
        case SpanType.NOTE_REFERENCE:
            return f"[{span.text}]"
        case _:
            return span.text
