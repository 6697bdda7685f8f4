"""Replace each formula, with all of its renderings, by one element that contains its LaTeX."""

import re
from collections.abc import Iterable
from itertools import islice

from lxml import etree

from webtext_scrapy.core.dom.normalization.elements import (
    has_own_text,
    is_blank,
    replace_content,
    sanitize_text,
)
from webtext_scrapy.core.dom.normalization.mathml import convert_mathml
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.dom.tags import BLOCK, FORMULA_TAG, TAG_FLAGS

_MAX_WRAPPER_COUNT = 4
_MAX_RENDERING_COUNT = 3
_WRAPPER_TAG = re.compile(r"span|div|mjx-.*")
_TEX_ATTRIBUTES = ("data-math", "data-tex", "data-latex", "data-formula", "data-equation")
_FORMULA_CLASS = re.compile(r"(?:^|[ _-])(?:(?:la|ka)?tex|math|equation|formula)(?:$|[ _-])", re.I)
_FORMULA_IMAGE_URL = re.compile(r"latex|mathtex|mimetex|[?&](?:tex|math)=|/math/")
_DISPLAY_CLASS = re.compile(r"display|(?<!inline-)block|formulaDsp")
_IMAGE_DESCRIPTION = re.compile(r"^[^\\^_={}]*[^\W\d]{4}[^\\^_={}]*$|\.(?:png|gif|svg|jpg)$")
_DELIMITED_TEX = re.compile(r"\$\$(.*)\$\$|\\\[(.*)\\\]|\$(.*)\$|\\\((.*)\\\)", re.DOTALL)
_STYLE_GROUP = re.compile(r"\{\\(?:display|text)style(?![A-Za-z])(.*)\}", re.DOTALL)
_TEX_COMMENT = re.compile(r"(?<!\\)%.*")
_CDATA_MARKER = re.compile(r"%?\s?<!\[CDATA\[|%?\]\]>")
_UNESCAPED_DOLLAR = re.compile(r"(?<!\\)\$")


def convert_tex_scripts(scripts: Iterable[Element]) -> None:
    """Convert MathJax 2's <script type="math/tex">, and remove the renderings that precede it."""
    for script in scripts:
        script_type = script.get(b"type", "")
        if not script_type.startswith("math/tex"):
            continue
        sibling = script.getprevious()
        for _ in range(_MAX_RENDERING_COUNT):
            if sibling is None or not is_blank(sibling.tail):
                break
            if not sibling.get("class", "").startswith(("MathJax", "mjx-", "MJX")):
                break
            sibling.clear(keep_tail=True)
            sibling = sibling.getprevious()
        _replace_with_formula(script, script.text or "", is_display="display" in script_type)


def convert_math_elements(elements: Iterable[Element]) -> None:
    """Convert each <math>, which KaTeX, MathJax and wikis pair with a visual rendering."""
    nested_elements: set[Element] = set()
    for math in elements:
        if math in nested_elements:
            continue
        nested_elements.update(math.iterdescendants("math"))
        annotations = (
            item
            for item in math.iter("annotation")
            if "tex" in item.get("encoding", "").lower().replace("text", "")
        )
        tex = next((item.text for item in annotations), None) or math.get("alttext")
        tex = tex or math.get("data-latex") or convert_mathml(math)
        is_display = math.get("display") == "block"
        target = math
        for parent in [*islice(math.iterancestors(), _MAX_WRAPPER_COUNT)]:
            if not _is_formula_wrapper(parent, target):
                break
            target = parent
            is_display |= "katex-display" in parent.get("class", "")
        _replace_with_formula(target, tex, is_display=is_display)


def _is_formula_wrapper(parent: Element, child: Element) -> bool:
    """Whether `parent` has nothing but `child` and other renderings of the same formula."""
    children = [*islice(parent, _MAX_RENDERING_COUNT + 1)]
    if len(children) > _MAX_RENDERING_COUNT or not _WRAPPER_TAG.fullmatch(str(parent.tag)):
        return False
    return not has_own_text(parent) and all(
        item is child
        or item.tag == "meta"
        or item.get("aria-hidden") == "true"
        or item.get("class") == "katex-html"
        or (item.tag == "img" and read_formula_source(item))
        for item in children
    )


def read_formula_source(element: Element) -> str | None:
    """Return the LaTeX in an attribute of `element`, an image or a script's placeholder."""
    if tex := next(filter(None, map(element.get, _TEX_ATTRIBUTES)), None):
        return tex
    if element.tag != "img" or not (alt := element.get("alt")):
        return None
    parent = element.getparent()
    is_formula = (
        _FORMULA_CLASS.search(element.get("class", ""))
        or element.get("class") in ("formulaInl", "formulaDsp")
        or _FORMULA_IMAGE_URL.search(element.get("src", ""))
        or (parent is not None and _FORMULA_CLASS.search(parent.get("class", "")))
    )
    return alt if is_formula and not _IMAGE_DESCRIPTION.search(alt[:200]) else None


def convert_attribute_formulas(root: Element) -> None:
    """Convert each element of which `read_formula_source` finds the LaTeX."""
    for element in [*root.iter("img", "span", "div")]:
        if not len(element) and (tex := read_formula_source(element)):
            _replace_with_formula(element, tex, is_display=_is_display(element))


def convert_marked_formula(element: Element) -> bool:
    """Convert `element`, whose class marks it as a formula, if its text is LaTeX."""
    text = (element.text or "").strip()
    tex = read_formula_source(element)
    names = element.get("class", "").split()
    if not tex and (
        len(element) or not (_DELIMITED_TEX.fullmatch(text) or {"inline", "display"} & {*names})
    ):
        return False
    _replace_with_formula(element, tex or text, is_display=_is_display(element))
    return True


def _is_display(element: Element) -> bool:
    return element.tag == "div" or bool(_DISPLAY_CLASS.search(element.get("class", "")))


def _replace_with_formula(element: Element, tex: str, *, is_display: bool) -> None:
    tex = _CDATA_MARKER.sub("", tex).strip()
    if match := _DELIMITED_TEX.fullmatch(tex):
        group = match.lastindex or 0
        tex, is_display = match[group], is_display or group <= 2
    if (match := _STYLE_GROUP.fullmatch(tex)) and _has_balanced_braces(match[1]):
        tex = match[1]
    if "\n" in tex:
        tex = _TEX_COMMENT.sub("", tex)
    # In `\text{if $x$}`, a dollar sign would end the formula.
    parts = _UNESCAPED_DOLLAR.split(" ".join(sanitize_text(tex).split()))
    tex = parts[0] + "".join(("\\(", "\\)")[i % 2] + part for i, part in enumerate(parts[1:]))
    tex = tex.rstrip("\\ ") if tex.endswith("\\") else tex
    element.clear(keep_tail=True)
    if TAG_FLAGS.get(str(element.tag), 0) & BLOCK:
        element = etree.SubElement(element, FORMULA_TAG)
    element.tag = FORMULA_TAG
    delimiter = "$$" if is_display else "$"
    replace_content(element, tex and f"{delimiter}{tex}{delimiter}")


def _has_balanced_braces(tex: str) -> bool:
    depth = 0
    for token in re.findall(r"\\.|[{}]", tex):
        depth += (token == "{") - (token == "}")
        if depth < 0:
            return False
    return depth == 0
