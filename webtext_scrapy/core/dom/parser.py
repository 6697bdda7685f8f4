"""Parse preprocessed HTML into one lxml tree, without losing text to parser limits."""

import re

from lxml import etree

from webtext_scrapy.core.source.nesting import limit_nesting

type Element = etree._Element

INVALID_XML_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def build_tree(html: bytes) -> Element:
    # At 256 levels or 10 MB of text in one node, libxml2 drops the rest without an exception.
    # `huge_tree` is not the default because each stray end tag costs time in the depth.
    parser = _create_parser(huge_tree=False)
    root: Element | None = etree.fromstring(html, parser) if html else None
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        root = etree.fromstring(limit_nesting(html), _create_parser(huge_tree=True))
    if root is None:
        return etree.Element("html")
    # What follows </html> is parsed into further roots.
    root.extend(list(root.itersiblings(etree.Element)))
    return root


def _create_parser(*, huge_tree: bool) -> etree.HTMLParser:
    # One for each page, because threads cannot share a parser.
    return etree.HTMLParser(
        encoding="utf-8",
        huge_tree=huge_tree,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
