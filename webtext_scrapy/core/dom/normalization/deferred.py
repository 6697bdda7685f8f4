"""Move content that a browser renders from elsewhere in the markup to where it is displayed."""

import re
from collections.abc import Sequence
from itertools import islice

from lxml import etree

from webtext_scrapy.core.dom.normalization.elements import replace_content, sanitize_text
from webtext_scrapy.core.dom.parser import Element, build_tree
from webtext_scrapy.core.source.noise import SUSPENSE_END_ID, strip_noise

# React streams the content for <template id="B:1"> or "P:1" in a hidden element with id "S:1".
_PLACEHOLDER_ID = re.compile(r"(.*)([BP]):([0-9a-f]+)")
_FIND_SEGMENTS = etree.XPath("//*[contains(@id, 'S:')]")
# Moving an element visits its subtree, so deeper shadow roots keep their children in source order.
_MAX_SHADOW_DEPTH = 8


def expand_srcdoc(iframes: Sequence[Element]) -> bool:
    """Replace each <iframe srcdoc> with its document's body. Return whether there was one."""
    is_changed = False
    for iframe in iframes:
        if srcdoc := iframe.get(b"srcdoc"):
            body = build_tree(strip_noise(srcdoc.encode()).html).find("body")
            if body is not None:
                replace_content(iframe)
                del iframe.attrib["srcdoc"]
                iframe.tag = body.tag = "section"
                iframe.append(body)
                is_changed = True
    return is_changed


def attach_shadow_roots(templates: Sequence[Element]) -> None:
    """Render each declarative shadow root, with the children of its host in their slots."""
    for template in reversed(templates):
        host = template.getparent()
        if host is None or not (template.get(b"shadowrootmode") or template.get(b"shadowroot")):
            continue
        template.tag = "shadow-root"
        if not [*islice(template.iterancestors("template"), _MAX_SHADOW_DEPTH - 1, None)]:
            _fill_slots(host, template)


def _fill_slots(host: Element, shadow_root: Element) -> None:
    slots = {slot.get("name", ""): slot for slot in reversed([*shadow_root.iter("slot")])}
    if not slots:
        return
    filled_names = set()

    def get_cleared_slot(name: str) -> Element:
        if name not in filled_names:  # Assigned content replaces the slot's fallback content.
            filled_names.add(name)
            slots[name].text = None
            for fallback in slots[name]:
                fallback.tag, fallback.tail = "template", None
        return slots[name]

    def assign_text(text: str | None) -> None:
        if text and (not text.isspace() or "" in filled_names):
            etree.SubElement(get_cleared_slot(""), "span").text = sanitize_text(text)

    if "" in slots:
        assign_text(host.text)
        host.text = None
    for child in [*host]:
        tail = None
        if "" in slots:
            tail, child.tail = child.tail, None
        if child is not shadow_root and (name := child.get("slot", "")) in slots:
            get_cleared_slot(name).append(child)
        assign_text(tail)


def insert_streamed_segments(root: Element, templates: Sequence[Element]) -> None:
    """Replace each of React's placeholders, and its fallback content, with its segment."""
    matches = [(item, _PLACEHOLDER_ID.fullmatch(item.get(b"id", ""))) for item in templates]
    if not any(match for _, match in matches):
        return
    segments: dict[str, Element] = {item.get("id"): item for item in _FIND_SEGMENTS(root)}
    for template, match in matches:
        segment = segments.pop(f"{match[1]}S:{match[3]}", None) if match else None
        if match is None or segment is None or segment in template.iterancestors():
            continue
        if match[2] == "B":
            _remove_fallback(template)
        if (parent := template.getparent()) is None:
            continue
        text_element = parent.makeelement("span")
        text_element.text, segment.text = sanitize_text(segment.text), None
        for child in [text_element, *segment] if text_element.text else [*segment]:
            template.addprevious(child)


def _remove_fallback(template: Element) -> None:
    siblings: list[Element] = []
    for sibling in template.itersiblings():
        if sibling.tag == "template":
            if sibling.get("id") == SUSPENSE_END_ID:
                template.tail = None
                for element in siblings:
                    element.clear()
            return
        siblings.append(sibling)
