"""Detach large menus before the tree is indexed. They hold a third of a page's elements."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, islice

from lxml import etree

from webtext_scrapy.core.dom.element_groups import MENU_TAGS
from webtext_scrapy.core.dom.parser import INVALID_XML_CHARACTERS, Element

# A menu has more links than the first limit, and less text per link than the second.
_MIN_LINK_COUNT, _MAX_BYTES_PER_LINK = 8, 50
_MENU_NAME = re.compile(r"menu|nav|dropdown|footer", re.IGNORECASE)
_COUNT_LINKS = etree.XPath("count(descendant::a)")
_READ_TEXT = etree.XPath("normalize-space()", smart_strings=False)
_MAX_BYLINE_CHARACTERS = 400
_DAY_AND_YEAR = re.compile(r"20\d\d[-/.年]\d\d?\D|(?<!\d)\d\d?[^\d©]{1,20}20\d\d")
_DATE_PART = re.compile(r"\d(?:[-/.月]\d\d|\d{3})")


@dataclass(frozen=True)
class DetachedMenu:
    """The content of a menu, and the empty `placeholder` element that remains in the tree."""

    placeholder: Element
    class_and_id: str
    text: str
    children: list[Element]

    @cached_property
    def element(self) -> Element:
        """The menu as a separate tree."""
        element = self.placeholder.makeelement(self.placeholder.tag)
        element.set("class", INVALID_XML_CHARACTERS.sub("", self.class_and_id))
        element.text = INVALID_XML_CHARACTERS.sub("", self.text)
        element.extend(self.children)
        return element


def detach_menus(candidates: Iterable[Element]) -> tuple[DetachedMenu, ...]:
    menus = []
    nested_elements: set[Element] = set()
    for element in filterfalse(nested_elements.__contains__, candidates):
        class_and_id = f"{element.get(b'class', '')} {element.get(b'id', '')}"
        if _is_menu(element, class_and_id):
            nested_elements.update(element.iterdescendants(*MENU_TAGS))
            menus.append(DetachedMenu(element, class_and_id, element.text or "", [*element]))
            element.clear(keep_tail=True)
    return tuple(menus)


def empty_widgets(widgets: Iterable[Element]) -> None:
    """Remove the options of lists and the labels of drawings, which are not running text."""
    for element in widgets:
        if len(element):
            etree.strip_elements(element, "option", "text", "defs", "metadata")


def _is_menu(element: Element, class_and_id: str) -> bool:
    is_pager = "pag" in class_and_id.lower()
    if is_pager or (element.tag == "ul" and not _MENU_NAME.search(class_and_id)):
        return False
    if next(islice(element.iter("a"), _MIN_LINK_COUNT, None), None) is None:
        return False
    if element.tag == "footer" and _is_article_footer(element):
        return False
    # An unclosed menu contains the rest of its parent, and is therefore the last child.
    may_be_unclosed = element.getnext() is None and element.tag != "footer"
    content_tags = ("h1", "main", "article", *(("h2", "p", "td") if may_be_unclosed else ()))
    return next(element.iter(*content_tags), None) is None and _has_only_labels(element)


def _is_article_footer(footer: Element) -> bool:
    """An article's footer has its byline among the links to its tags."""
    if next(footer.iterancestors("article"), None) is not None:
        return True
    text = _READ_TEXT(footer)
    return len(text) <= _MAX_BYLINE_CHARACTERS and _DAY_AND_YEAR.search(text) is not None


def _has_only_labels(element: Element) -> bool:
    """Long titles or dates make `element` a listing's entries, whatever its name."""
    text, link_count = _READ_TEXT(element), _COUNT_LINKS(element)
    is_short: bool = len(text.encode()) < _MAX_BYTES_PER_LINK * link_count
    return is_short and 2 * len(_DATE_PART.findall(text)) < link_count
