"""Read the inline spans of a body's blocks."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.content.media import PositionedMedia
from webtext_scrapy.core.content.roles import INLINE_ROLES, Role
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
    merge_spans,
)
from webtext_scrapy.core.content.superscripts import format_shifted_text
from webtext_scrapy.core.dom import tags
from webtext_scrapy.core.utils.text import normalize_code, normalize_whitespace
from webtext_scrapy.core.utils.urls import LINK_SCHEMES

_STYLES_BY_FLAG = {tags.BOLD: BOLD, tags.ITALIC: ITALIC, tags.CODE: CODE}
_STYLES_BY_ROLE = {Role.SUPERSCRIPT: SUPERSCRIPT, Role.SUBSCRIPT: SUBSCRIPT, Role.STRUCK: STRUCK}
_STYLE_FLAGS = tags.BOLD | tags.ITALIC | tags.CODE
_LINK_FLAGS = tags.LINK | tags.FRAGMENT | tags.ATTACHMENT
_PERMALINK_FLAGS = tags.HEADING | tags.FRAGMENT
# A longer <sup> or <sub> is small print.
_MAX_SHIFTED_CHARACTERS = 40


class SpanReader:
    def __init__(
        self, article: ArticleRegion, roles: dict[int, Role], replacements: Mapping[int, Span]
    ) -> None:
        self._article, self._nodes, self._roles = article, article.nodes, roles
        self.replacements = replacements
        # A style that covers the whole body emphasizes nothing, and is often an unclosed tag.
        self._flag_mask = _STYLE_FLAGS & ~article.nodes.flags[article.container_node]
        self._node_styles: dict[int, tuple[int, str]] = {}
        self._role_styles: dict[int, int] = {}
        offsets = article.nodes.block_offsets
        # The blocks whose plain text differs from the concatenation of their text nodes.
        self.rewritten_blocks = {bisect_right(offsets, index) - 1 for index in replacements}
        self._mark_inline_roles()

    def _mark_inline_roles(self) -> None:
        nodes, offsets = self._nodes, self._nodes.block_offsets
        outer_end = struck_end = 0
        for node, role in self._roles.items():
            if role not in INLINE_ROLES or node == self._article.container_node:
                continue
            start, end = nodes.text_starts[node], nodes.text_ends[node]
            blocks = range(bisect_right(offsets, start) - 1, bisect_left(offsets, end))
            if start >= outer_end:
                outer_end = end
                self.rewritten_blocks.update(blocks)
            if role is Role.STRUCK:
                if start < struck_end:
                    continue
                struck_end = end
            elif role not in _STYLES_BY_ROLE or not self._is_shifted(start, end, blocks):
                continue
            for index in range(start, end):
                self._role_styles[index] = self._role_styles.get(index, 0) | _STYLES_BY_ROLE[role]

    def _is_shifted(self, start: int, end: int, blocks: range) -> bool:
        """Whether the text nodes from `start` to `end` are short, and only a part of one block."""
        offsets = self._nodes.block_offsets
        return bool(
            len(blocks) == 1
            and end - start < min(offsets[blocks.stop] - offsets[blocks.start], 20)
            and self._nodes.text_lengths[start:end].sum() <= _MAX_SHIFTED_CHARACTERS
        )

    def read_code(self, block: int) -> str:
        """Return the text of the preformatted `block`."""
        nodes = self._nodes
        if block not in self.rewritten_blocks:
            return normalize_code(nodes.block_texts[block])
        spans = merge_spans(
            Span(nodes.text_nodes[index], self._role_styles.get(index, 0) & ~STRUCK)
            for index in range(nodes.block_offsets[block], nodes.block_offsets[block + 1])
        )
        texts = (format_shifted_text(text, style) if style else text for text, style, *_ in spans)
        return normalize_code("".join(texts))

    def read_lines(self, blocks: Sequence[int], media: Sequence[PositionedMedia]) -> list[Span]:
        """Return the spans of `blocks`, one line each."""
        if len(blocks) == 1:
            return self._read_block(blocks[0], media)
        spans: list[Span] = []
        start = end = 0
        for block in blocks:
            while end < len(media) and media[end].offset < self._nodes.block_offsets[block + 1]:
                end += 1
            if line := self._read_block(block, media[start:end]):
                spans += (LINE_BREAK, *line) if spans else line
            start = end
        return spans

    def _read_block(self, block: int, media: Sequence[PositionedMedia]) -> list[Span]:
        """Return the spans of `block`, with `media` at their offsets between its text nodes."""
        nodes = self._nodes
        start, end = nodes.block_offsets[block], nodes.block_offsets[block + 1]
        if end - start == 1 and not media and block not in self.rewritten_blocks:
            text = normalize_whitespace(nodes.block_texts[block])
            return [Span(text, *self._get_style(nodes.text_parents[start]))] if text else []
        return self.read_range(range(start, end), media, self.replacements)

    def read_range(
        self, indexes: range, media: Sequence[PositionedMedia], replacements: Mapping[int, Span]
    ) -> list[Span]:
        """Return the spans of the text nodes `indexes`, which are in one block."""
        nodes = self._nodes
        text_nodes, parents = nodes.text_nodes, nodes.text_parents
        text = normalize_whitespace("".join(text_nodes[indexes.start : indexes.stop]))
        pending_media = [*reversed(media)]
        spans: list[Span] = []
        position, has_space = 0, False
        for index in indexes:
            while pending_media and pending_media[-1].offset <= index:
                if spans and text.startswith(" ", position) and text_nodes[index - 1][-1].isspace():
                    spans.append(Span(" "))
                spans.append(pending_media.pop().span)
            if not (length := len(normalize_whitespace(text_nodes[index]))):
                continue
            if text.startswith(" ", position):
                position, has_space = position + 1, True
            style, url = self._get_style(parents[index])
            style |= self._role_styles.get(index, 0)
            span = Span(text[position : position + length], style, url)
            position += length
            if index in replacements:
                if not (span := replacements[index]).text:
                    continue
            elif self._roles.get(parents[index]) is Role.FORMULA:
                span = _parse_formula(span)
            if has_space and spans:
                spans.append(_build_space(spans[-1], span))
            spans.append(span)
            has_space = False
        return merge_spans(spans)

    def _get_style(self, node: int) -> tuple[int, str]:
        if (result := self._node_styles.get(node)) is None:
            nodes, style, url = self._nodes, 0, None
            flags = nodes.flags[node]
            # A fragment link in a heading is the heading's permalink.
            if flags & _LINK_FLAGS and flags & _PERMALINK_FLAGS != _PERMALINK_FLAGS:
                link = nodes.elements[nodes.get_ancestor_cache("a")[node]]
                url = self._article.dom.urls.resolve_url(link.get("href"), LINK_SCHEMES)
            if flags := flags & self._flag_mask:
                style = sum(value for flag, value in _STYLES_BY_FLAG.items() if flags & flag)
            result = self._node_styles[node] = (style, url or "")
        return result


@dataclass(slots=True)
class LineLoader:
    """A deferred and cached `SpanReader.read_lines`, in far less memory than a `partial`."""

    reader: SpanReader
    blocks: Sequence[int]
    media: Sequence[PositionedMedia]
    _spans: list[Span] | None = None

    def __call__(self) -> list[Span]:
        if self._spans is None:
            self._spans = self.reader.read_lines(self.blocks, self.media)
        return self._spans


def _parse_formula(span: Span) -> Span:
    """Convert the text of a formula element, which includes the dollar signs."""
    if span.text.startswith("$$"):
        return Span(span.text[2:-2], span.style, type=SpanType.DISPLAY_FORMULA)
    return Span(span.text[1:-1], span.style, type=SpanType.FORMULA)


def _build_space(left: Span, right: Span) -> Span:
    """A space has only the style and the link that both adjacent spans have."""
    is_same_link = left.url == right.url and left.type is right.type
    return Span(" ", left.style & right.style, left.url if is_same_link else "")
