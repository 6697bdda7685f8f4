"""The typed segments of a body, from which every output format is rendered."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from webtext_scrapy.core.content.spans import Span


@dataclass(slots=True)
class InlineContent:
    """The content of a paragraph, a heading or a table cell."""

    load_spans: Callable[[], list[Span]]
    # The text, if it has no formula, note, superscript or struck part. Reading it loads no spans.
    plain_text: str | None = None

    @classmethod
    def from_spans(cls, spans: list[Span]) -> Self:
        return cls(lambda: spans)


@dataclass(slots=True)
class Paragraph:
    content: InlineContent


@dataclass(slots=True)
class Heading:
    content: InlineContent
    level: int


@dataclass(slots=True)
class CodeBlock:
    text: str
    language: str


@dataclass(slots=True)
class Formula:
    """A display formula."""

    tex: str


@dataclass(slots=True)
class TableCell:
    content: InlineContent
    is_header: bool
    column: int
    colspan: int
    rowspan: int


@dataclass(slots=True)
class Table:
    rows: list[list[TableCell]]


@dataclass(slots=True)
class Quote:
    """A quotation or a callout."""

    segments: list[Segment] = field(default_factory=list)


@dataclass(slots=True)
class ListItem:
    # The ordinal that a browser shows; None in an unordered list.
    number: int | None = None
    segments: list[Segment] = field(default_factory=list)


@dataclass(slots=True)
class ListBlock:
    # The `type` of an ordered list ("1", "a", "A", "i" or "I"), or "" for an unordered list.
    numbering: str = ""
    items: list[ListItem] = field(default_factory=list)


@dataclass(slots=True)
class Definition:
    terms: list[InlineContent] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)


@dataclass(slots=True)
class DefinitionList:
    definitions: list[Definition] = field(default_factory=list)


@dataclass(slots=True)
class Footnote:
    label: str
    segments: list[Segment]


type Segment = (
    Paragraph
    | Heading
    | CodeBlock
    | Formula
    | Table
    | Quote
    | ListBlock
    | DefinitionList
    | Footnote
)
