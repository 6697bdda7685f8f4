"""Find the TeX that a page leaves in its text for a script to typeset."""

import re
from collections.abc import Iterator

from webtext_scrapy.core.content.spans import CODE, Span, SpanType, merge_spans

# Pandoc's rule: no space inside either dollar sign, and no digit after the closing one.
DOLLAR_PAIR = r"\$(?=[^\s$])(?P<dollar>(?:[^$\\\0\n]|\\[^\0\n]){1,500}+)(?<!\s)\$(?!\d)"
# No alternative reads past the next opening delimiter of its type, so the search is linear.
_FORMULA = re.compile(
    r"\$\$(?P<double_dollar>(?:[^$\\\0]|\\[^\0])++)\$\$"
    r"|\\\[(?P<bracket>(?:[^\\\0]|\\[^\[\]\0])++)\\\]"
    r"|\\\((?P<parenthesis>(?:[^\\\0]|\\[^()\0])++)\\\)"
    r"|(?P<environment>\\begin\{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}"
    r"(?:(?!\\(?:begin|end)\{(?P=name)\})[^\0])*+\\end\{(?P=name)\})"
    rf"|(?<![A-Za-z0-9\\$]){DOLLAR_PAIR}(?![A-Za-z_{{(])"
)
_DISPLAY_GROUPS = ("double_dollar", "bracket", "environment")
_TEX_SYNTAX = re.compile(r"\\[A-Za-z]|[\^_][{\\]|(?<![A-Za-z]{2})[\^_]\w")
_OPERATOR = re.compile(r"[\^_=]")
# Without TeX syntax, a formula has only short variable names and function calls.
_WORD = re.compile(r"[A-Za-z]{4}|[A-Za-z]{2} [A-Za-z]{2}|[^\x00-\u03ff\u2100-\u22ff]")
_SPACED_WORD = re.compile(r" [a-z]{2,3} ")
_INCOMPLETE_EXPRESSION = re.compile(r"^[,.;:/)]|[-+/,;:(=]$")


def may_contain_tex(text: str) -> bool:
    return (text.count("$") > 1 or "\\" in text) and any(_find_formulas(text))


def split_raw_tex(spans: list[Span]) -> list[Span]:
    """Replace each delimited formula in `spans` with a formula span. Code is left as it is."""
    text = "".join([span.text if _is_prose(span) else "\0" * len(span.text) for span in spans])
    matches = [*_find_formulas(text)][::-1]
    if not matches:
        return spans
    result = []
    span_start = position = 0
    for span in spans:
        span_end = span_start + len(span.text)
        while matches and matches[-1].start() < span_end:
            match = matches.pop()
            result.append(Span(text[position : match.start()], span.style, span.url))
            is_display = match.lastgroup in _DISPLAY_GROUPS
            span_type = SpanType.DISPLAY_FORMULA if is_display else SpanType.FORMULA
            result.append(Span(" ".join(_get_tex(match).split()), span.style, type=span_type))
            position = match.end()
        if position < span_end or not span.text:
            result.append(span._replace(text=span.text[position - span_start :]))
            position = max(position, span_end)
        span_start = span_end
    return merge_spans(result)


def _is_prose(span: Span) -> bool:
    return span.type in (SpanType.TEXT, SpanType.LINE_BREAK) and not span.style & CODE


def _get_tex(match: re.Match[str]) -> str:
    return match[match.lastgroup or 0].strip()


def _find_formulas(text: str) -> Iterator[re.Match[str]]:
    for match in _FORMULA.finditer(text):
        tex = _get_tex(match)
        # A single dollar sign is ambiguous, so that delimiter needs stronger evidence.
        has_operator = match.lastgroup != "dollar" and _OPERATOR.search(tex)
        if (
            has_operator
            or _TEX_SYNTAX.search(tex)
            or (
                any(map(str.isalnum, tex))
                and not _WORD.search(tex)
                and not _SPACED_WORD.fullmatch(match[match.lastgroup or 0])
                and not _INCOMPLETE_EXPRESSION.search(tex)
            )
        ):
            yield match
