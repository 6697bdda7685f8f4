"""Collect, in one pass over the tree, the elements that the steps before indexing examine."""

from typing import NamedTuple

from webtext_scrapy.core.dom.parser import Element

MENU_TAGS = ("nav", "footer", "ul")


class ElementGroups(NamedTuple):
    """Each group is in source order."""

    iframes: list[Element]
    templates: list[Element]
    scripts: list[Element]
    math: list[Element]
    pre: list[Element]
    code: list[Element]
    headings: list[Element]
    widgets: list[Element]
    menus: list[Element]


_TAGS_BY_GROUP = {
    "iframes": ("iframe",),
    "templates": ("template",),
    "scripts": ("script",),
    "math": ("math",),
    "pre": ("pre",),
    "code": ("code",),
    "headings": ("h1", "h2", "h3", "h4", "h5", "h6", "dt"),
    "widgets": ("select", "svg"),
    "menus": MENU_TAGS,
}
_GROUP_INDEXES = {
    tag: ElementGroups._fields.index(name) for name, tags in _TAGS_BY_GROUP.items() for tag in tags
}


def group_elements(root: Element) -> ElementGroups:
    groups = ElementGroups._make([[] for _ in ElementGroups._fields])
    for element in root.iter(*_GROUP_INDEXES):
        groups[_GROUP_INDEXES[element.tag]].append(element)  # type: ignore[index]
    return groups
