"""Render segments as HTML. No tag or attribute is copied from the page."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby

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
    TableCell,
)
from webtext_scrapy.core.content.spans import (
    BOLD,
    CODE,
    ITALIC,
    STRUCK,
    SUBSCRIPT,
    SUPERSCRIPT,
    Span,
    SpanType,
    get_link_url,
)

_TAGS_BY_STYLE = {
    CODE: "code",
    ITALIC: "em",
    BOLD: "strong",
    SUBSCRIPT: "sub",
    SUPERSCRIPT: "sup",
    STRUCK: "del",
}


def render_html(segments: Iterable[Segment]) -> str:
    return "\n".join(map(_render_segment, segments))


def _render_segment(segment: Segment) -> str:
    match segment:
        case Paragraph(content):
            return f"<p>{_render_inline(content)}</p>"
        case Heading(content, level):
            return f"<h{level}>{_render_inline(content)}</h{level}>"
        case CodeBlock(text, language):
            attribute = f' class="language-{escape(language)}"' if language else ""
            return f"<pre><code{attribute}>{escape(text, quote=False)}</code></pre>"
        case Formula(tex):
            return f'<p class="math">$${escape(tex, quote=False)}$$</p>'
        case Table(rows):
            lines = (f"<tr>{''.join(map(_render_cell, row))}</tr>\n" for row in rows)
            return f"<table>\n{''.join(lines)}</table>"
        case Quote(segments):
            return f"<blockquote>\n{render_html(segments)}\n</blockquote>"
        case ListBlock():
            return _render_list(segment)
        case DefinitionList(definitions):
            return f"<dl>\n{''.join(map(_render_definition, definitions))}</dl>"
        case Footnote(label, segments):
            content_html = f"<sup>{label}</sup> {_render_item_content(segments)}"
            return f'<div class="footnote" id="footnote-{label}">{content_html}</div>'


def _render_list(segment: ListBlock) -> str:
    tag = "ol" if segment.numbering else "ul"
    attributes = f' type="{segment.numbering}"' if segment.numbering not in ("", "1") else ""
    expected_number = segment.items[0].number
    if expected_number not in (None, 1):
        attributes += f' start="{expected_number}"'
    lines = []
    for item in segment.items:
        value = "" if item.number in (None, expected_number) else f' value="{item.number}"'
        lines.append(f"<li{value}>{_render_item_content(item.segments)}</li>\n")
        expected_number = None if item.number is None else item.number + 1
    return f"<{tag}{attributes}>\n{''.join(lines)}</{tag}>"


def _render_definition(definition: Definition) -> str:
    lines = [f"<dt>{_render_inline(term)}</dt>\n" for term in definition.terms]
    if definition.segments:
        lines.append(f"<dd>{_render_item_content(definition.segments)}</dd>\n")
    return "".join(lines)


def _render_item_content(segments: Sequence[Segment]) -> str:
    """The only paragraph of an item needs no <p>."""
    match segments:
        case [Paragraph(content), *rest] if not any(isinstance(item, Paragraph) for item in rest):
            return "\n".join([_render_inline(content), *map(_render_segment, rest)])
        case _:
            return render_html(segments)


def _render_cell(cell: TableCell) -> str:
    tag = "th" if cell.is_header else "td"
    spans = {"colspan": cell.colspan, "rowspan": cell.rowspan}
    attributes = "".join(f' {name}="{value}"' for name, value in spans.items() if value > 1)
    return f"<{tag}{attributes}>{_render_inline(cell.content)}</{tag}>"


def _render_inline(content: InlineContent) -> str:
    parts = []
    for url, spans in groupby(content.load_spans(), get_link_url):
        html = "".join(map(_render_span, spans))
        parts.append(f'<a href="{escape(url)}">{html}</a>' if url else html)
    return "".join(parts)


def _render_span(span: Span) -> str:
    html = escape(span.text, quote=False)
    match span.type:
        case SpanType.LINE_BREAK:
            return "<br>\n"
        case SpanType.IMAGE:
            return f'<img src="{escape(span.url)}" alt="{escape(span.text)}">'
        case SpanType.NOTE_REFERENCE:
            return f'<sup><a href="#footnote-{span.text}">{html}</a></sup>'
        case SpanType.FORMULA | SpanType.DISPLAY_FORMULA:
            html = f'<span class="math">${html}$</span>'
    for style, tag in _TAGS_BY_STYLE.items() if span.style else ():
        if span.style & style:
            html = f"<{tag}>{html}</{tag}>"
    return html
