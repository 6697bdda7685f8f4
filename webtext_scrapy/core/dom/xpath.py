"""Build an XPath that selects the same element in lxml's tree and in a browser's."""

import re
from collections import Counter
from functools import cache
from itertools import chain

from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.dom.tags import BLOCK, TAG_FLAGS

# Parsers disagree on the extent of these elements, and browsers insert <tbody>.
_UNSTABLE_TAGS = frozenset({"html", "body", "head", "p", "form", "tbody", "thead", "tfoot"})
# An element with any other name is represented by its parent.
_XPATH_NAME = re.compile(r"[a-z][a-z0-9-]*")
# A value that needs no escaping. One with a long number identifies a page, not a template.
_REUSABLE_VALUE = re.compile(r"(?!.*\d{3})[\w :.-]{1,80}")


class XPathBuilder:
    """Memoizes its counts, so the paths of all articles of a page take linear time in total."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._count_values = cache(_count_values)
        self._count_positions = cache(_count_positions)

    def build_path(self, element: Element) -> str:
        """Start at the nearest element with a unique id or class, else at the root."""
        lineage = chain([element], element.iterancestors())
        element = next((e for e in lineage if _XPATH_NAME.fullmatch(str(e.tag))), self._root)
        if element.tag in ("html", "body"):
            return "/html" if element.tag == "html" else "/html/body"
        steps = []
        while not (anchor := self._build_anchor(element)):
            parent = element.getparent()
            ancestor = next(filter(_is_stable, element.iterancestors()), None)
            if ancestor is None and parent is self._root.find("body") and _is_stable(element):
                anchor = f"/html/body{self._build_step(parent, element, 'child')}"
                break
            is_child = ancestor is parent and element.tag != "tr"
            steps.append(self._build_step(ancestor, element, "child" if is_child else "descendant"))
            if ancestor is None:
                break
            element = ancestor
        return anchor + "".join(reversed(steps))

    def _build_anchor(self, element: Element) -> str:
        tag = str(element.tag)
        for name in ("id", "class"):
            value = element.get(name, "")
            is_reusable = _REUSABLE_VALUE.fullmatch(value)
            if is_reusable and self._count_values(self._root, tag, name)[value] == 1:
                return f'//{tag}[@{name}="{value}"]'
        return ""

    def _build_step(self, ancestor: Element | None, element: Element, axis: str) -> str:
        tag = str(element.tag)
        positions = self._count_positions(self._root if ancestor is None else ancestor, tag, axis)
        return f"/{axis}::{tag}[{positions[element]}]".replace("child::", "")


def _count_values(root: Element, tag: str, name: str) -> Counter[str | None]:
    return Counter(element.get(name) for element in root.iter(tag))


def _count_positions(ancestor: Element, tag: str, axis: str) -> dict[Element, int]:
    elements = ancestor.iterchildren(tag) if axis == "child" else ancestor.iterdescendants(tag)
    return {element: position for position, element in enumerate(elements, start=1)}


def _is_stable(element: Element) -> bool:
    return element.tag not in _UNSTABLE_TAGS and bool(TAG_FLAGS.get(str(element.tag), 0) & BLOCK)
