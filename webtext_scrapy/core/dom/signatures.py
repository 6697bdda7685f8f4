"""Element signatures: the tag, classes, role attributes and style, and whether they hide it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count, islice, repeat
from operator import not_
from typing import NamedTuple

import numpy as np

from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.utils.arrays import IntArray
from webtext_scrapy.core.utils.text import find_containing_texts

_HIDDEN_STYLE = re.compile(
    r"display\s*+:\s*+none|visibility\s*+:\s*+hidden|(?:left|top|text-indent)\s*+:\s*+-\d{4}"
)
_ZERO_FONT_SIZE = re.compile(r"font-size\s*+:\s*+0(?:px|pt|em)?\s*+(?:[;!]|$)")
_MAX_FONT_DESCENDANTS = 20
# Beyond this length, a class attribute holds only utility classes.
MAX_NAME_CHARACTERS = 200
# Text for screen readers, permalink signs, edit links and tooltips.
_HIDDEN_CLASS_PARTS = (
    "sr-only", "visually-hidden", "visuallyhidden", "screen-reader", "headerlink", "editsection",
    "tooltiptext", "tooltip-text", "tooltip_text", "tooltip__text", "twoslash-popup",
)  # fmt: skip
_ROLE_ATTRIBUTES = frozenset({"id", "role", "itemprop", "data-testid", "data-component", "align"})
_SIGNATURE_ATTRIBUTES = _ROLE_ATTRIBUTES | {"style", "hidden"}

# A larger style sheet is a framework's, whose rules depend on the viewport and on scripts.
_MAX_STYLE_SHEET_BYTES = 2000
_CLASS_RULE = re.compile(r"(?:^|\})\s*+\.([\w-]++)\s*+\{([^{}]*+)")
_CLASS_SELECTOR = re.compile(r"\.([\w-]++)")


class ElementSignature(NamedTuple):
    tag: str
    classes: str
    # The values of `_ROLE_ATTRIBUTES`, joined by spaces.
    roles: str
    style: str
    is_hidden: bool

    def has_name(self, pattern: re.Pattern[str]) -> bool:
        """Whether `pattern` matches the lower-cased classes, id or roles."""
        names = self.classes[:MAX_NAME_CHARACTERS] + self.roles[:MAX_NAME_CHARACTERS]
        return bool(names and pattern.search(names.lower()))


def read_signatures(
    elements: Sequence[Element], tags: Iterable[str], style_sheets: Sequence[bytes]
) -> tuple[list[ElementSignature], IntArray]:
    """Return the distinct signatures, and the index of each element's signature."""
    ids: defaultdict[tuple[str, str, str, str, bool], int] = defaultdict(count().__next__)
    id_list = []
    for element, tag in zip(elements, tags, strict=True):
        names = element.keys()
        classes = element.get(b"class", "") if "class" in names else ""
        if _SIGNATURE_ATTRIBUTES.isdisjoint(names):
            id_list.append(ids[tag, classes, "", "", False])
        else:
            id_list.append(ids[tag, classes, *_read_roles_and_style(element, names)])
    signature_ids = np.fromiter(id_list, np.intp, len(id_list))
    signatures = [*map(tuple.__new__, repeat(ElementSignature), ids)]
    class_lists = [signature.classes for signature in signatures]
    hidden_indexes = find_containing_texts(class_lists, _HIDDEN_CLASS_PARTS)
    if hidden_classes := _find_hidden_classes(style_sheets):
        is_visible = map(hidden_classes.isdisjoint, map(str.split, class_lists))
        hidden_indexes.update(compress(count(), map(not_, is_visible)))
    for index in hidden_indexes:
        signatures[index] = signatures[index]._replace(is_hidden=True)
    return signatures, signature_ids


def _read_roles_and_style(element: Element, names: Iterable[str]) -> tuple[str, str, bool]:
    roles = style = ""
    is_hidden = False
    for name in names:
        if name in _ROLE_ATTRIBUTES:
            roles = f"{roles} {element.get(name)}"
        elif name == "style":
            style = element.get(b"style", "").lower()
            is_hidden = is_hidden or _HIDDEN_STYLE.search(style) is not None
            if "font-size" in style and _ZERO_FONT_SIZE.search(style):
                is_hidden = is_hidden or not _may_restore_font_size(element)
        elif name == "hidden":
            is_hidden = is_hidden or element.get(name) != "until-found"
    return roles, style, is_hidden or ("tooltip" in roles and element.get("role") == "tooltip")


def _may_restore_font_size(element: Element) -> bool:
    """Whether a descendant sets a font size, or has a class that could."""
    descendants = islice(element.iterdescendants(), _MAX_FONT_DESCENDANTS)
    return any(item.get("class") or "font" in item.get("style", "") for item in descendants)


def _find_hidden_classes(style_sheets: Sequence[bytes]) -> set[str]:
    """Return the classes whose only CSS rule hides them."""
    hidden_classes: set[str] = set()
    for style_sheet in style_sheets:
        if len(style_sheet) <= _MAX_STYLE_SHEET_BYTES and b"none" in style_sheet:
            css = style_sheet.decode(errors="replace")
            rules = _CLASS_RULE.findall(css.partition("@media")[0])
            if names := [name for name, style in rules if _HIDDEN_STYLE.search(style)]:
                selector_counts = Counter(_CLASS_SELECTOR.findall(css))
                hidden_classes.update(name for name in names if selector_counts[name] == 1)
    return hidden_classes
