"""Remove the line numbers, copy buttons and tooltips of a code block."""

import re
from itertools import islice, pairwise

from webtext_scrapy.core.dom.normalization.elements import get_short_text, replace_content
from webtext_scrapy.core.dom.parser import Element

_GUTTER_CLASS = re.compile(
    r"line[-_]?n[ou]|gutter|numbering|(?:^|[ _-])(?:ln[rt]?|nums?)(?:$|[ _-])", re.IGNORECASE
)
_NUMBER_LINES = re.compile(r"[\d\s.:|]*")
_CONTROL_CLASS = re.compile(
    r"copy(?!right)|clipboard|tooltip|test-arrow|hljs-button", re.IGNORECASE
)
_MAX_CONTROL_CHARACTERS = 30
_MAX_WRAPPER_COUNT = 3
_MAX_TOOLBAR_ELEMENTS = 12


def is_gutter(element: Element) -> bool:
    """Whether the attributes of `element` mark it as line numbers, and it has no other text."""
    style = element.get("style", "").replace(" ", "")
    is_marked = _GUTTER_CLASS.search(element.get("class", "")) or "user-select:none" in style
    return bool(is_marked) and all(map(_NUMBER_LINES.fullmatch, element.itertext()))


def is_number_sequence(texts: list[str]) -> bool:
    """Whether `texts` are consecutive integers."""
    return all(text.isdecimal() and len(text) < 8 for text in texts) and all(
        int(right) == int(left) + 1 for left, right in pairwise(texts)
    )


def remove_inner_controls(pre: Element) -> None:
    for element in [*pre.iter("button"), *islice(pre, 2), *islice(reversed(pre), 2)]:
        if _is_control(element) or (element.tag in ("ul", "div") and is_gutter(element)):
            replace_content(element)
    first_text = next((text for text in pre.itertext() if not text.isspace()), "")
    if first_text and _NUMBER_LINES.fullmatch(first_text):
        gutters = [item for item in pre.iterdescendants() if item.text and is_gutter(item)]
        numbers = [(item.text or "").strip(" \t\n\xa0.:|") for item in gutters]
        if is_number_sequence(" ".join(numbers).split()):
            for gutter in gutters:
                replace_content(gutter)


def remove_adjacent_controls(code: Element) -> None:
    """Remove the gutter and the buttons that are siblings of `code` or of its wrappers."""
    for wrapper in (code, *islice(code.iterancestors(), _MAX_WRAPPER_COUNT)):
        previous = wrapper.getprevious()
        if previous is not None and (
            is_gutter(previous) or (wrapper.tag == "td" and _is_gutter_cell(previous))
        ):
            replace_content(previous)
        siblings = [item for item in (previous, wrapper.getnext()) if item is not None]
        for sibling in siblings:
            if sibling.tag in ("div", "span", "button", "a", "figcaption", "clipboard-copy"):
                _remove_toolbar_controls(sibling)
        if any(sibling.tag == "p" for sibling in siblings):
            return


def _is_gutter_cell(cell: Element) -> bool:
    """Whether `cell` is the first of its row, and has the line numbers from 1."""
    if cell.getprevious() is not None or not all(map(_NUMBER_LINES.fullmatch, cell.itertext())):
        return False
    numbers = " ".join(cell.itertext()).split()
    is_block = len(numbers) > 1 or cell.find(".//pre") is not None
    return is_block and numbers[:1] == ["1"] and is_number_sequence(numbers)


def _remove_toolbar_controls(toolbar: Element) -> None:
    elements = [*islice(toolbar.iter(), _MAX_TOOLBAR_ELEMENTS)]
    if not any(element.tag in ("pre", "p") for element in elements):
        for element in filter(_is_control, elements):
            replace_content(element)


def _is_control(element: Element) -> bool:
    is_button = element.tag == "button" and element.get("role") != "tab"
    is_marked = is_button or _CONTROL_CLASS.search(element.get("class", ""))
    return (
        bool(is_marked)
        and next(element.iter("code", "pre"), None) is None
        and bool(get_short_text(element, _MAX_CONTROL_CHARACTERS))
    )
