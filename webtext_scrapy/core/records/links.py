"""The links of a page that can be entries, including links that contain only an image."""

import re

import numpy as np

from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.utils.arrays import to_int_array

_NO_TARGET = re.compile(r"\s*+(?:#(?![!/])|javascript:|mailto:|tel:|$)", re.IGNORECASE)
# A quoted URL in an event handler, such as `window.open('/notice/12.html')`.
_SCRIPT_URL = re.compile(
    r"""['"]((?:https?:|\.{0,2})/[^'"\s]++|[\w/-]++\.(?:s?html?|aspx?|jsp|php|pdf)[^'"\s]*+)['"]"""
    r"(?!\s*\+)"
)
# A link without text belongs to an ancestor at most this many levels up.
_MAX_ANCESTOR_DISTANCE = 6


def read_reference(element: Element) -> str | None:
    """Return the URL reference that the <a> `element` opens, if it is another document."""
    href = element.get("href", "")
    if not _NO_TARGET.match(href):
        return href
    match = _SCRIPT_URL.search(href) or _SCRIPT_URL.search(element.get("onclick", ""))
    return match[1] if match else None


class Links:
    """Sequences with one entry for each link, in document order."""

    def __init__(self, dom: Dom) -> None:
        indexes = dom.nodes.element_indexes
        self.elements: list[Element] = []
        self.references: list[str] = []
        nodes, distances = [], []
        for element in dom.root.iter("a"):
            if (reference := read_reference(element)) is None:
                continue
            ancestor: Element | None = element
            for distance in range(_MAX_ANCESTOR_DISTANCE):
                if ancestor is None:
                    break
                if ancestor in indexes:
                    self.elements.append(element)
                    self.references.append(reference)
                    nodes.append(indexes[ancestor])
                    distances.append(distance)
                    break
                ancestor = ancestor.getparent()
        # The link's node, or for a link without text its nearest ancestor that is a node.
        self.nodes = to_int_array(nodes)
        self.ancestor_distances = to_int_array(distances)
        self.has_text = self.ancestor_distances == 0
        self.indexes = np.arange(len(nodes))
