"""Normalizations that classes and styles trigger. The node index has read those already."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count

import numpy as np

from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.normalization.code_blocks import (
    LINE_CLASS,
    convert_line_container,
    convert_to_pre,
    is_multiline_text,
    read_code_text,
)
from webtext_scrapy.core.dom.normalization.collapsed import expand_if_collapsed
from webtext_scrapy.core.dom.normalization.formulas import (
    convert_attribute_formulas,
    convert_marked_formula,
    read_formula_source,
)
from webtext_scrapy.core.dom.signatures import ElementSignature
from webtext_scrapy.core.dom.tags import PRE
from webtext_scrapy.core.utils.arrays import to_int_array

# Each match of `_CODE_CLASS` or `_HIGHLIGHTER_CLASS` contains one of these.
_CODE_KEYWORDS = ("code", "highlight", "fragment", "terminal", "cm-c", "-lines", "mono", "ce-pre")
_CODE_CLASS = re.compile(
    r"(?:^| )(?:(?:source|block)?[-_]?code(?:[-_]?(?:block|box|sample|snippet|listing))?|terminal"
    r"|font-mono(?= .*whitespace-pre)|whitespace-pre(?:-wrap)?(?= .*font-mono))(?: |$)"
)
_HIGHLIGHTER_CLASS = re.compile(r"(?<!qr)code|highlight|fragment|terminal|cm-content|view-lines")
_CODE_STYLE = re.compile(
    r"white-space\s*:\s*pre\s*(?:[;!]|$)|font(?:-family)?\s*:[^;]{0,200}(?:monospace|consolas|menlo)"
)
_PRESERVED_WHITESPACE = re.compile(r"white-space\s*:\s*pre")
_FORMULA_CLASS = re.compile(r"(?:^|[ -])math(?:$|[ -])")
_CLASS_RULE = re.compile(r"\.([\w-]++)(?:\s++code)?\s*+\{([^{}]*+)")
_MAX_STYLE_SHEET_BYTES = 4000
# The number of nested candidates that are examined. Each examination reads the whole subtree.
_MAX_CANDIDATE_DEPTH = 4


def normalize_styled_elements(nodes: NodeIndex, style_sheets: Sequence[bytes]) -> bool:
    """Edit the tree that `nodes` indexes. Return whether it changed, which invalidates `nodes`."""
    _, class_values, _, styles, _ = zip(*nodes.signatures, strict=True)
    # One search in these strings rules out a rewrite for the whole page.
    all_classes, all_styles = "\0".join(class_values).lower(), "".join(styles)
    keywords = [*filter(all_classes.__contains__, _CODE_KEYWORDS)]
    has_code_style = any(map(all_styles.__contains__, ("pre", "mono", "consolas")))
    code_classes = _find_code_classes(style_sheets)
    results = [*map(expand_if_collapsed, nodes.find_hidden_prose())]
    if keywords or has_code_style or code_classes:
        results += _convert_code_blocks(nodes, all_classes, keywords, code_classes, has_code_style)
    if "math" in all_classes:
        matches = map(_FORMULA_CLASS.search, all_classes.split("\0"))
        marked_nodes = _select_nodes(nodes, {*compress(count(), matches)})
        results += (convert_marked_formula(nodes.elements[node]) for node in marked_nodes)
    if any(map(read_formula_source, nodes.find_empty_prose_elements())):
        convert_attribute_formulas(nodes.elements[0])
        return True
    return any(results)


def _convert_code_blocks(
    nodes: NodeIndex,
    all_classes: str,
    keywords: list[str],
    code_classes: set[str],
    has_code_style: bool,
) -> Iterator[bool]:
    classes = all_classes.split("\0")

    def is_code(signature: ElementSignature) -> bool:
        return signature.tag not in ("html", "body", "table", "tr") and bool(
            (signature.style and _CODE_STYLE.search(signature.style))
            or (signature.tag == "code" and _PRESERVED_WHITESPACE.search(signature.style))
            or (keywords and _CODE_CLASS.search(signature.classes.lower()))
            or (code_classes and not code_classes.isdisjoint(signature.classes.split()))
        )

    # A highlighter's container is a candidate only if it may have line elements.
    line_names = (names for names in classes if "line" in names or "blob" in names)
    has_lines = any(map(LINE_CLASS.search, line_names))
    candidate_ids = {
        index
        for keyword in keywords
        for index, names in enumerate(classes)
        if keyword in names
        and (_CODE_CLASS.search(names) or (has_lines and _HIGHLIGHTER_CLASS.search(names)))
    }
    if code_classes or has_code_style:
        candidate_ids.update(compress(count(), map(is_code, nodes.signatures)))

    converted_end, open_ends = 0, list[int]()
    for node in _select_nodes(nodes, candidate_ids):
        start, end = nodes.text_starts[node], nodes.text_ends[node]
        open_ends = [open_end for open_end in open_ends if open_end > start]
        if start < converted_end or len(open_ends) >= _MAX_CANDIDATE_DEPTH:
            continue
        if nodes.flags[node] & PRE or (end - start == 1 and "\n" not in nodes.text_nodes[start]):
            continue
        open_ends.append(end)
        element = nodes.elements[node]
        if has_lines and convert_line_container(element):
            converted_end = end
        elif is_code(nodes.get_signature(node)) and is_multiline_text(element):
            convert_to_pre(element, read_code_text(element))
            converted_end = end
        yield converted_end == end


def _select_nodes(nodes: NodeIndex, signature_ids: set[int]) -> list[int]:
    if not signature_ids:
        return []
    is_match = np.zeros(len(nodes.signatures), np.bool_)
    is_match[[*signature_ids]] = True
    indexes: list[int] = is_match[to_int_array(nodes.signature_ids)].nonzero()[0].tolist()
    return indexes


def _find_code_classes(style_sheets: Sequence[bytes]) -> set[str]:
    """Return the classes to which a small style sheet gives the white space and font of code."""
    return {
        name
        for sheet in style_sheets
        if len(sheet) <= _MAX_STYLE_SHEET_BYTES and b"white-space" in sheet
        for name, style in _CLASS_RULE.findall(sheet.decode(errors="replace"))
        if _PRESERVED_WHITESPACE.search(style) and _CODE_STYLE.search(style.lower())
    }
