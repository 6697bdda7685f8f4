"""Render segments as GitHub Flavored Markdown, without raw HTML."""

import re
from collections.abc import Iterable, Sequence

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
    Paragraph,
    Quote,
    Segment,
    Table,
)
from webtext_scrapy.core.content.spans import BOLD, Span, SpanType
from webtext_scrapy.core.render.markdown_escaping import build_fence, sanitize_tex
from webtext_scrapy.core.render.markdown_inline import render_spans

# What would make a line a heading, a quotation, an item, a rule or a table's delimiter row.
_BLOCK_START = re.compile(r"[0-9]{1,9}(?=[.)](?: |$))|\[\^\w+\](?=:)|(?=[#>+=:|-])")
_HARD_BREAK = "  \n"
_MIN_FENCE_LENGTH = 3
_FOOTNOTE_INDENT = "    "
# A pipe table has no spans, so its rows are padded. Beyond this ratio it becomes paragraphs.
_MAX_SLOTS_PER_CELL = 16


def render_markdown(segments: Iterable[Segment], *, is_list_item: bool = False) -> str:
    parts: list[str] = []
    previous_marker, is_alternate = "", False
    for segment in segments:
        marker = _get_list_marker(segment)
        # Adjacent lists stay separate only if their markers differ.
        is_alternate = bool(marker) and marker == previous_marker and not is_alternate
        text = _render_segment(segment, is_alternate)
        if parts:
            # An ordered list can interrupt a paragraph only if it starts at 1.
            is_tight = is_list_item and marker and text.startswith(("-", "+", "1.", "1)"))
            parts.append("\n" if is_tight and not parts[-1].endswith("|") else "\n\n")
        parts.append(text)
        previous_marker = marker
    return "".join(parts)


def render_heading(text: str, level: int) -> str:
    """Return a heading of the plain `text`."""
    return render_markdown([Heading(InlineContent.from_spans([Span(text)]), level)])


def _render_segment(segment: Segment, is_alternate: bool) -> str:
    match segment:
        case Paragraph():
            return _render_paragraph(segment.content.load_spans())
        case Heading(content, level):
            text = render_spans(content.load_spans(), " ")
            # A trailing "#" would be parsed as part of the marker.
            return f"{'#' * level} {text[:-1] + r'\#' if text.endswith('#') else text}"
        case ListBlock():
            return _render_list(segment, is_alternate)
        case CodeBlock(text, language):
            fence = build_fence(text, _MIN_FENCE_LENGTH)
            return f"{fence}{language}\n{text}\n{fence}"
        case Formula(tex):
            return f"$${sanitize_tex(tex)}$$"
        case Table():
            return _render_table(segment)
        case Quote(segments):
            return _indent_lines(render_markdown(segments), "> ", "> ")
        case DefinitionList(definitions):
            bullet = "+ " if is_alternate else "- "
            items = (_indent_lines(_render_definition(item), bullet, "  ") for item in definitions)
            return "\n\n".join(items)
        case Footnote(label, segments):
            return _indent_lines(render_markdown(segments), f"[^{label}]: ", _FOOTNOTE_INDENT)


def _render_paragraph(spans: list[Span]) -> str:
    return _HARD_BREAK.join(map(_escape_block_start, render_spans(spans, "\n").split("\n")))


def _escape_block_start(line: str) -> str:
    match = _BLOCK_START.match(line)
    return f"{match[0]}\\{line[match.end() :]}" if match else line


def _indent_lines(text: str, first_prefix: str, prefix: str) -> str:
    first_line, *lines = text.split("\n")
    indented_lines = (prefix + line if line else prefix.rstrip() for line in lines)
    return "\n".join([first_prefix + first_line, *indented_lines])


def _get_list_marker(segment: Segment) -> str:
    """Return "." if `segment` is rendered as an ordered list, "-" if unordered, and else ""."""
    if not isinstance(segment, ListBlock):
        return "-" if isinstance(segment, DefinitionList) else ""
    # A Markdown parser counts up from the first number, and ignores the others.
    start = segment.items[0].number
    if segment.numbering != "1" or start is None or start < 0:
        return "-"
    is_consecutive = all(item.number == number for number, item in enumerate(segment.items, start))
    return "." if is_consecutive else "-"


def _render_list(segment: ListBlock, is_alternate: bool) -> str:
    is_ordered = _get_list_marker(segment) == "."
    lines = []
    for item in segment.items:
        text = render_markdown(item.segments, is_list_item=True)
        if is_ordered:
            marker = f"{item.number}{')' if is_alternate else '.'} "
        else:
            marker = "+ " if is_alternate else "- "
            if item.number is not None:
                label = format_item_number(item.number, segment.numbering)
                if label.isdigit():
                    marker += f"{label}. "
                else:
                    separator = " " if isinstance(item.segments[0], Paragraph) else "\n\n"
                    text = f"{label}.{separator}{text}"
        lines.append(_indent_lines(text, marker, " " * len(marker)))
    return "\n".join(lines)


def _render_definition(definition: Definition) -> str:
    """Markdown has no definition lists, so each is a list item that starts with its bold terms."""
    terms = (
        _render_paragraph([_make_bold(span) for span in term.load_spans()])
        for term in definition.terms
    )
    parts = (_HARD_BREAK.join(terms), render_markdown(definition.segments))
    return "\n\n".join(filter(None, parts))


def _make_bold(span: Span) -> Span:
    return span._replace(style=span.style | BOLD) if span.type is SpanType.TEXT else span


def _render_table(table: Table) -> str:
    """The first row is the header. A cell that spans several slots is written in the first."""
    width = max(row[-1].column for row in table.rows) + 1
    if width * len(table.rows) > _MAX_SLOTS_PER_CELL * sum(map(len, table.rows)):
        cell_spans = (cell.content.load_spans() for row in table.rows for cell in row)
        return "\n\n".join(map(_render_paragraph, filter(None, cell_spans)))
    rows = []
    for row in table.rows:
        texts = [""] * width
        for cell in row:
            texts[cell.column] = render_spans(cell.content.load_spans(), " ").replace("|", r"\|")
        rows.append(texts)
    return "\n".join(map(_render_row, (rows[0], ["---"] * width, *rows[1:])))


def _render_row(texts: Sequence[str]) -> str:
    return f"| {' | '.join(texts)} |"
