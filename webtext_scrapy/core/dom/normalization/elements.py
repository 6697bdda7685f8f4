"""Read and edit lxml elements. An edited element stays in the tree, so selectors still count it."""

from webtext_scrapy.core.dom.parser import INVALID_XML_CHARACTERS, Element


def sanitize_text(text: str | None) -> str:
    """Remove the characters that the HTML parser accepts but lxml's setters reject."""
    return INVALID_XML_CHARACTERS.sub("", text or "")


def replace_content(element: Element, text: str = "") -> None:
    """Make `text` the only content of `element`."""
    del element[:]
    element.text = sanitize_text(text) or None


def is_blank(text: str | None) -> bool:
    return not text or text.isspace()


def has_own_text(element: Element) -> bool:
    """Whether `element` has text outside its children."""
    return not is_blank(element.text) or not all(is_blank(child.tail) for child in element)


def get_short_text(element: Element, max_length: int) -> str | None:
    """Return the stripped text of `element`, or None if it exceeds `max_length` characters."""
    if not len(element):
        text = (element.text or "").strip()
        return text if len(text) <= max_length else None
    texts, length = [], 0
    for index, text in enumerate(element.itertext()):
        texts.append(text)
        length += len(text.strip())
        if max(length, index // 2) > max_length:
            return None
    return "".join(texts).strip()
