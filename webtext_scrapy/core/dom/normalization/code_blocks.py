"""Give each code block one <pre> whose text has the lines and indentation that a browser shows."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from lxml import etree

from webtext_scrapy.core.dom.normalization.code_controls import (
    is_gutter,
    is_number_sequence,
    remove_adjacent_controls,
    remove_inner_controls,
)
from webtext_scrapy.core.dom.normalization.elements import (
    get_short_text,
    has_own_text,
    is_blank,
    replace_content,
    sanitize_text,
)
from webtext_scrapy.core.dom.parser import Element

LINE_CLASS = re.compile(r"(?:^|[ _-]|code)(?:line|blob-code)(?:$| |\d)", re.IGNORECASE)
_LINE_TAGS = ("div", "li", "tr", "p")
_PROSE_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6", "img", "blockquote", "th", "form", "input")
_NON_RENDERED_TAGS = ("script", "style", "button", "svg", "textarea")
_SOURCE_WHITESPACE = re.compile(r"[ \t]*+\n[ \t\n]*+")
_MAX_CELL_DEPTH = 3


def normalize_pre_elements(pre_elements: Sequence[Element]) -> None:
    _merge_line_tables(pre_elements)
    nested_elements: set[Element] = set()
    for pre in pre_elements:
        if pre in nested_elements:
            continue
        nested_elements.update(pre.iterdescendants("pre"))
        remove_adjacent_controls(pre)
        if len(pre):
            remove_inner_controls(pre)
            _separate_lines(pre)


def normalize_code_elements(code_elements: Iterable[Element]) -> None:
    """Convert each <code> that has several lines and no inline content next to it."""
    standalone_elements = [*filter(_is_standalone, code_elements)]
    _merge_line_tables(standalone_elements)
    for code in standalone_elements:
        if (parent := code.getparent()) is None:
            continue
        text = read_code_text(code)
        # Without <br>, inline code may be wrapped once in the source, and a signature many times.
        is_inline = code.find(".//br") is None and (
            code.find(".//a") is not None or text.strip().count("\n") < 2
        )
        if not is_inline and parent.tag != "td" and "\n" in text.strip():
            convert_to_pre(code, text)


def _is_standalone(code: Element) -> bool:
    if not is_blank(code.tail) or (parent := code.getparent()) is None:
        return False
    return (
        parent.tag in ("div", "p", "td", "figure", "blockquote")
        and is_blank(parent.text)
        and _ends_line(code.getprevious())
        and _ends_line(code.getnext())
        and next(code.iterancestors("pre", "code"), None) is None
    )


def _ends_line(sibling: Element | None) -> bool:
    return sibling is None or (sibling.tag in ("div", "p", "button") and is_blank(sibling.tail))


def convert_line_container(container: Element) -> bool:
    """Convert `container` if it has an element for each line. Return whether it has."""
    lines = []
    walker = etree.iterwalk(container, ("start",))
    for _, element in islice(walker, 1, None):
        if is_gutter(element):
            walker.skip_subtree()
        elif LINE_CLASS.search(element.get("class", "")):
            lines.append(element)
            walker.skip_subtree()
        elif element.tag in ("p", "pre", *_PROSE_TAGS):
            return False
    if not lines or (lines[0].tag == "span" and len(lines) == 1):
        return False
    first_ancestors = set(lines[0].iterancestors())
    target = next(
        ancestor
        for ancestor in lines[-1].iterancestors()
        if ancestor in first_ancestors and ancestor.tag not in ("tr", "tbody")
    )
    if has_own_text(target):
        return False
    convert_to_pre(target, _join_lines(lines))
    return True


def is_multiline_text(element: Element) -> bool:
    """Whether `element` has several lines of text, and no markup that code would not have."""
    if (
        next(element.iter("pre", "table", "ul", "a", "script", "iframe", *_PROSE_TAGS), None)
        is not None
    ):
        return False
    return "\n" in read_code_text(element).strip()


def convert_to_pre(element: Element, text: str) -> None:
    remove_adjacent_controls(element)
    replace_content(element)
    etree.SubElement(element, "pre").text = sanitize_text(text)


def read_code_text(root: Element, *, is_preformatted: bool = False) -> str:
    """Return the text of `root`. Outside <pre>, line elements override the source's newlines."""
    has_line_elements = next(root.iterdescendants("br", *_LINE_TAGS), None) is not None
    parts: list[str] = []
    # For each open block-level element: the length of `parts` at its start.
    starts: list[int] = []

    def append_text(text: str | None) -> None:
        if text and has_line_elements and not is_preformatted:
            is_line_start = not parts or parts[-1].endswith("\n")
            text = _SOURCE_WHITESPACE.sub("" if is_line_start or text.isspace() else " ", text)
        if text:
            parts.append(text)

    walker = etree.iterwalk(root, ("start", "end"))
    for event, element in walker:
        is_line = element.tag in _LINE_TAGS and element is not root
        if event == "start":
            if is_line:
                if parts and not parts[-1].endswith("\n"):
                    parts.append("\n")
                starts.append(len(parts))
            if element.tag in _NON_RENDERED_TAGS or (element is not root and is_gutter(element)):
                walker.skip_subtree()
            else:
                append_text(element.text)
        elif element is not root:
            is_empty_line = is_line and starts.pop() == len(parts) and not is_gutter(element)
            if (
                element.tag == "br"
                or is_empty_line
                or (is_line and parts and parts[-1][-1] != "\n")
            ):
                parts.append("\n")
            if not (is_line and is_blank(element.tail)):
                append_text(element.tail)
    return "".join(parts)


def _join_lines(lines: Iterable[Element]) -> str:
    return "\n".join(read_code_text(line).strip("\n").rstrip() for line in lines)


def _separate_lines(pre: Element) -> None:
    """Insert the newlines that `pre` leaves to block-level elements or to CSS."""
    parent = pre[0] if len(pre) == 1 and pre[0].tag == "code" else pre
    if next(pre.iter("li", "tr"), None) is not None or parent.find("div") is not None:
        if pre.find(".//p") is None:
            replace_content(parent, read_code_text(parent, is_preformatted=True))
        return
    if len(parent) < 2 or not is_blank(parent.text):
        return
    lines = [line for line in parent if line.tag not in _NON_RENDERED_TAGS]
    if all(
        not line.tail
        and (
            (line.tag == "code" and not line.get("class"))
            or line.get("data-line") is not None
            or LINE_CLASS.search(line.get("class", ""))
        )
        for line in lines
    ) and not any("\n" in read_code_text(line, is_preformatted=True) for line in lines[:2]):
        replace_content(parent, _join_lines(lines))


def _merge_line_tables(code_elements: Sequence[Element]) -> None:
    """Convert each table whose rows are a line number and one of `code_elements`."""
    cells_by_table: dict[Element, list[Element]] = {}
    for code in code_elements:
        ancestors = islice(code.iterancestors(), _MAX_CELL_DEPTH)
        cell = next((item for item in ancestors if item.tag == "td"), None)
        if cell is not None and (table := next(cell.iterancestors("table"), None)) is not None:
            cells_by_table.setdefault(table, []).append(cell)
    for table, cells in cells_by_table.items():
        if len(cells) < 2 or next(table.iterdescendants("table", *_PROSE_TAGS), None) is not None:
            continue
        rows = [[*row] for row in table.iter("tr")]
        if any(len(row) != 2 for row in rows) or 2 * len(cells) < len(rows):
            continue
        numbers = [get_short_text(row[0], 8) for row in rows]
        if all(number == "" for number in numbers) or is_number_sequence(
            [n or "" for n in numbers]
        ):
            convert_to_pre(table, _join_lines(row[1] for row in rows))
