"""Remove permalink signs and edit links from headings."""

import re
from collections.abc import Iterable
from itertools import islice

from webtext_scrapy.core.dom.normalization.elements import get_short_text, is_blank, replace_content
from webtext_scrapy.core.dom.parser import Element

_MAX_LINK_CHARACTERS = 40
_CONTROL_TEXT = re.compile(
    r"[¶#§🔗⚓∞\u200b\ufe0e\ufe0f\ue000-\uf8ff]+|permalink|(?:direct link to|link to this) .*"
    r"|\W?(?:edit(?: source)?|bearbeiten|modifier|editar|modifica|править|编辑|編輯|編集|편집)\W?",
    re.IGNORECASE,
)
_EDIT_URL = re.compile(r"(?:action|do|cmd)=edit|[?&]edit\b")
_BRACKETED_TEXT = re.compile(r"[\[(【].*[\])】]", re.DOTALL)
_MAX_LINK_COUNT = 8


def remove_heading_controls(headings: Iterable[Element]) -> None:
    for heading in filter(len, headings):
        child = heading[0]
        if (
            child.tag == "a"
            and len(heading) == 1
            and is_blank(heading.text)
            and is_blank(child.tail)
        ):
            continue  # The link is the whole heading, as in a teaser.
        for link in [*islice(heading.iter("a"), _MAX_LINK_COUNT)]:
            text = get_short_text(link, _MAX_LINK_CHARACTERS)
            if not text or not (
                _CONTROL_TEXT.fullmatch(text) or _is_edit_url(link.get(b"href", ""))
            ):
                continue
            # A wiki puts the brackets of "[edit]" around the link.
            parent, control = link.getparent(), link
            if parent is not None and parent is not heading:
                parent_text = get_short_text(parent, len(text) + len("[  ]")) or ""
                if _BRACKETED_TEXT.fullmatch(parent_text):
                    control, text = parent, parent_text
            if get_short_text(heading, len(text)) != text:
                replace_content(control)


def _is_edit_url(href: str) -> bool:
    return "edit" in href and _EDIT_URL.search(href) is not None
