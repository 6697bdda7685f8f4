"""Render inline spans as Markdown."""

from itertools import groupby
from unicodedata import category

from webtext_scrapy.core.content.spans import (
    BOLD,
    CODE,
    ITALIC,
    LINE_BREAK,
    STRUCK,
    SUBSCRIPT,
    SUPERSCRIPT,
    Span,
    SpanType,
    get_link_url,
    merge_spans,
)
from webtext_scrapy.core.content.superscripts import flatten_shifted_spans
from webtext_scrapy.core.render.markdown_escaping import (
    build_fence,
    escape_destination,
    escape_text,
    escape_trailing_bang,
    escape_unlinked_text,
    sanitize_tex,
)

_DELIMITERS = {BOLD: "**", ITALIC: "*", BOLD | ITALIC: "***"}
_UNEMPHASIZED_TEXTS = frozenset(".,;:。，；：")


def render_spans(spans: list[Span], line_break: str) -> str:
    if len(spans) == 1:
        text, style, url, span_type = spans[0]
        if not style and not url and span_type is SpanType.TEXT:
            return escape_unlinked_text(text)
    styles = 0
    for span in spans:
        styles |= span.style
    if styles & (SUPERSCRIPT | SUBSCRIPT):
        spans = flatten_shifted_spans(spans)
    if styles:
        spans = merge_spans(map(_simplify_code_style, spans))
    if not styles & STRUCK:
        return _render_links(spans, line_break)
    groups = [(key, [*group]) for key, group in groupby(spans, lambda span: span.style & STRUCK)]
    texts = [_render_links(group, line_break, is_last=False) for _, group in groups]
    for index, (is_struck, _) in enumerate(groups):
        if is_struck:
            before = texts[index - 1][-1] if index else " "
            after = texts[index + 1][0] if index + 1 < len(texts) else " "
            text = texts[index]
            # A space makes a delimiter valid where it is between a letter and punctuation.
            left = "" if _is_flanking(before, text[0]) and before != "~" else " "
            right = "" if _is_flanking(after, text[-1]) else " "
            texts[index] = f"{left}~~{text}~~{right}"
    return "".join(texts)


def _simplify_code_style(span: Span) -> Span:
    """Code takes no emphasis, and in a link its "]:" could start a link definition."""
    if not span.style & CODE:
        return span
    code_style = 0 if span.url and "]:" in span.text else CODE
    return Span(span.text, span.style & STRUCK | code_style, span.url, span.type)


def _render_links(spans: list[Span], line_break: str, *, is_last: bool = True) -> str:
    parts: list[str] = []
    remaining_count = len(spans)
    for url, group in groupby(spans, get_link_url):
        link_spans = [*group]
        remaining_count -= len(link_spans)
        is_final = is_last and not remaining_count
        text = _render_styles(link_spans, line_break, is_final)
        if url and parts:
            parts[-1] = escape_trailing_bang(parts[-1])
        parts.append(f"[{text}]({escape_destination(url)})" if url else text)
    return "".join(parts)


def _render_styles(spans: list[Span], line_break: str, is_final: bool) -> str:
    parts: list[str] = []
    for index, span in enumerate(spans, 1):
        next_span = spans[index] if index < len(spans) else LINE_BREAK
        if span.type is not SpanType.TEXT:
            text = _render_object(span, line_break)
        elif span.style & CODE:
            text = _render_code(span.text)
        elif span.style & (BOLD | ITALIC):
            # The next span may or may not get a delimiter, so a letter is assumed.
            after = "a" if next_span.style & ~STRUCK else next_span.text[:1]
            if next_span.type not in (SpanType.TEXT, SpanType.LINE_BREAK):
                after = "!"
            text = _render_emphasis(span, parts[-1][-1] if parts else " ", after)
        elif span.url:
            text = escape_text(span.text)
        else:
            is_line_end = next_span is LINE_BREAK and (is_final or index < len(spans))
            text = escape_unlinked_text(span.text, is_followed_by_markup=not is_line_end)
        if parts:
            if text.startswith("["):
                parts[-1] = escape_trailing_bang(parts[-1])
            elif text.startswith("(") and spans[index - 2].type is SpanType.NOTE_REFERENCE:
                text = f"\\{text}"  # "[^1](x)" would be a link.
        parts.append(text)
    return "".join(parts)


def _render_object(span: Span, line_break: str) -> str:
    match span.type:
        case SpanType.LINE_BREAK:
            return line_break
        case SpanType.IMAGE:
            return f"![{escape_text(span.text)}]({escape_destination(span.url)})"
        case SpanType.NOTE_REFERENCE:
            return f"[^{span.text}]"
        case _:
            return f"${sanitize_tex(span.text)}$"


def _render_emphasis(span: Span, before: str, after: str) -> str:
    """Render `span`, which is between the characters `before` and `after`.

    A delimiter between a letter outside and punctuation inside is literal. Chinese has no spaces
    to separate them, so the punctuation moves out of the emphasis.
    """
    text = span.text
    start, end = 0, len(text)
    while start < end and not _is_flanking(before, text[start]):
        before, start = text[start], start + 1
    while start < end and not _is_flanking(after, text[end - 1]):
        after, end = text[end - 1], end - 1

    def escape_part(part: str) -> str:
        if span.url:
            return escape_text(part)
        return escape_unlinked_text(part, is_followed_by_markup=True)

    # Adjacent delimiters would be parsed as one.
    if start == end or text in _UNEMPHASIZED_TEXTS or (before == "*" and not start):
        return escape_part(text)
    inner = escape_part(text[start:end])
    # An explicit link at either edge puts punctuation next to the delimiter.
    if not (_is_flanking(before, inner[0]) and _is_flanking(after, inner[-1])):
        return escape_part(text)
    delimiter = _DELIMITERS[span.style & (BOLD | ITALIC)]
    return f"{escape_part(text[:start])}{delimiter}{inner}{delimiter}{escape_part(text[end:])}"


def _is_flanking(outside: str, inside: str) -> bool:
    """Whether a delimiter between these characters is valid in every version of CommonMark."""
    if category(inside)[0] not in "PSZ":
        return True
    is_boundary = not outside.isalnum() and (outside.isascii() or category(outside)[0] in "PZ")
    return is_boundary and inside != " "


def _render_code(text: str) -> str:
    fence = build_fence(text)
    padding = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"
