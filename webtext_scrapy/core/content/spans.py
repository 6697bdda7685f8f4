"""Inline spans: the parts of a paragraph, each with one style and one link."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

BOLD, ITALIC, CODE, STRUCK, SUPERSCRIPT, SUBSCRIPT = (1 << bit for bit in range(6))


class SpanType(Enum):
    TEXT = auto()
    LINE_BREAK = auto()
    # `text` is the caption.
    IMAGE = auto()
    # `text` is LaTeX without delimiters.
    FORMULA = auto()
    DISPLAY_FORMULA = auto()
    # `text` is the label of the footnote.
    NOTE_REFERENCE = auto()


class Span(NamedTuple):
    text: str
    # The style flags of this module.
    style: int = 0
    # The target of the link, or the source of the image.
    url: str = ""
    type: SpanType = SpanType.TEXT


LINE_BREAK = Span("\n", type=SpanType.LINE_BREAK)


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    """Join adjacent text spans that have the same style and URL, and drop empty ones."""
    groups: list[tuple[Span, list[str]]] = []
    previous_key = None
    for span in spans:
        key = span[1:] if span.type is SpanType.TEXT else None
        if key and not span.text:
            continue
        if key and key == previous_key:
            groups[-1][1].append(span.text)
        else:
            groups.append((span, [span.text]))
        previous_key = key
    return [span if len(texts) == 1 else Span("".join(texts), *span[1:]) for span, texts in groups]


def strip_spans(spans: list[Span]) -> list[Span]:
    """Remove the spaces and line breaks at both ends of `spans`."""
    indexes = [
        i for i, span in enumerate(spans) if span.type is SpanType.IMAGE or span.text.strip()
    ]
    if not indexes:
        return []
    spans = spans[indexes[0] : indexes[-1] + 1]
    spans[0] = spans[0]._replace(text=spans[0].text.lstrip())
    spans[-1] = spans[-1]._replace(text=spans[-1].text.rstrip())
    return spans


def get_link_url(span: Span) -> str:
    return span.url if span.type is SpanType.TEXT else ""
