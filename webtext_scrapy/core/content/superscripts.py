"""Write superscripts and subscripts in plain text."""

import re
from itertools import groupby

from webtext_scrapy.core.content.spans import SUBSCRIPT, SUPERSCRIPT, Span, SpanType

_SHIFTED = SUPERSCRIPT | SUBSCRIPT

_SUPERSCRIPTS = str.maketrans(
    "0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ",
)
_SUBSCRIPTS = str.maketrans(
    "0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
)
_PROSE = re.compile(r"[^\W\d]{3} [^\W\d]{3}")
_SPACED_OPERATOR = re.compile(" ([-+−=]) ")
_ORDINAL_SUFFIX = re.compile(r"st|nd|rd|th|er|[èe]?re|[èe]me|[ºª]|[ηο]ς?|ου|[а-я]{1,3}")


def flatten_shifted_spans(spans: list[Span]) -> list[Span]:
    """Replace each superscript and subscript in `spans` with one span of its plain text."""
    result: list[Span] = []
    for shift, group in groupby(spans, _get_shift):
        if not shift:
            result += group
            continue
        first, *rest = group
        text = format_shifted_text("".join([span.text for span in (first, *rest)]), shift)
        result.append(Span(text, first.style & ~_SHIFTED, first.url))
    return result


def _get_shift(span: Span) -> int:
    return span.style & _SHIFTED if span.type is SpanType.TEXT else 0


def format_shifted_text(text: str, style: int) -> str:
    """Return `text`, a superscript or subscript according to `style`, as plain text."""
    table, operator = (_SUPERSCRIPTS, "^") if style & SUPERSCRIPT else (_SUBSCRIPTS, "_")
    content = text.strip()
    if not content or (style & SUPERSCRIPT and _ORDINAL_SUFFIX.fullmatch(content)):
        return text
    compact_content = _SPACED_OPERATOR.sub(r"\1", content)
    if all(ord(character) in table for character in compact_content):
        return text.replace(content, compact_content.translate(table))
    # Signs such as "®" and citations such as "[3]" mean the same on the baseline.
    if not any(map(str.isalnum, content)) or (content[0], content[-1]) == ("[", "]"):
        return text
    if _PROSE.search(content):  # Small print.
        return text
    return text.replace(content, f"{operator}({content})")
