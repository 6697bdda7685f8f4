"""Show hidden text that a control on the page expands: "read more" parts, accordions and tabs."""

import re
from collections.abc import Iterator
from itertools import islice

from webtext_scrapy.core.dom.normalization.elements import get_short_text, replace_content
from webtext_scrapy.core.dom.parser import Element

_CONTROL_TEXT = re.compile(
    r"\b(?:(?:read|show|see|view) (?:more|all|the (?:rest|full)|full)|(?:continue|keep) reading"
    r"|expand|weiterlesen|mehr (?:an)?(?:zeigen|lesen)|lire (?:la suite|plus)|voir plus"
    r"|(?:leer|ver|mostrar|leia|ler) (?:más|mais)|seguir leyendo|leggi (?:tutto|di più)|lees meer"
    r"|czytaj (?:dalej|więcej)|читать (?:далее|дальше|полностью)|показать (?:полностью|ещ[её]))\b"
    r"|展[开開]|全文|[余餘]下|剩[余餘]|[继繼][续續][阅閱]|(?:[阅閱][读讀]|[显顯]示|查看)(?:更多|全部)"
    r"|続きを|もっと見る|더 ?보기",
    re.IGNORECASE,
)
_COLLAPSED_NAME = re.compile(r"read-?_?more|more-?_?(?:text|content)|full-?_?text| more |tabpanel")
_POPUP_NAME = re.compile(r"menu|modal|dialog|popover|popup|dropdown|listbox|tooltip")
_FORM_TAGS = ("input", "form", "nav", "select", "textarea")
_MAX_CONTROL_CHARACTERS = 40
_MAX_CONTROL_ELEMENTS = 6
# A preview is compared with the full text by this many characters.
_PREVIEW_PREFIX_CHARACTERS = 30
_MAX_PREVIEW_CHARACTERS = 2000


def expand_if_collapsed(element: Element) -> bool:
    """Show the hidden `element` if a reader can expand it. Return whether it was shown."""
    names = " ".join([element.get(name, "") for name in ("class", "id", "role")]).lower()
    if _POPUP_NAME.search(names) or next(element.iter(*_FORM_TAGS), None) is not None:
        return False
    is_collapsed = _COLLAPSED_NAME.search(names) is not None
    for neighbor in _iterate_neighbors(element):
        candidates = [*islice(neighbor.iter(), _MAX_CONTROL_ELEMENTS)]
        text = get_short_text(neighbor, _MAX_CONTROL_CHARACTERS)
        if text and _CONTROL_TEXT.search(text) and not any(map(_is_page_link, candidates)):
            replace_content(neighbor)
            is_collapsed = True
        elif element_id := element.get("id"):
            is_collapsed |= any(item.get("aria-controls") == element_id for item in candidates)
    if is_collapsed:
        _remove_preview(element)
        for name in ("hidden", "style", "class"):
            element.attrib.pop(name, "")
    return is_collapsed


def _iterate_neighbors(element: Element) -> Iterator[Element]:
    """Yield the elements next to `element`, and after its parent if it is the last child."""
    yield from islice(element.itersiblings(preceding=True), 2)
    yield from islice(element.itersiblings(), 2)
    if element.getnext() is None and (parent := element.getparent()) is not None:
        yield from islice(parent.itersiblings(), 1)


def _is_page_link(element: Element) -> bool:
    return not element.get("href", "#").startswith(("#", "javascript:"))


def _remove_preview(element: Element) -> None:
    """Remove the ellipsis, or the truncated copy of its text, that precedes `element`."""
    prefix = " ".join("".join(islice(element.itertext(), 20)).split())[:_PREVIEW_PREFIX_CHARACTERS]
    for sibling in islice(element.itersiblings(preceding=True), 2):
        text = " ".join((get_short_text(sibling, _MAX_PREVIEW_CHARACTERS) or "").split())
        if text in ("...", "…") or (prefix and text.startswith(prefix)):
            replace_content(sibling)
