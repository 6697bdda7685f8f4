"""Find the links whose text or attributes indicate pagination."""

import re
from collections.abc import Iterator
from enum import IntFlag, auto
from functools import lru_cache
from typing import NamedTuple

from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.metadata.patterns import build_alternation


class PaginationSignal(IntFlag):
    NONE = 0
    # `rel=next`, "Next" or an arrow, which can lead to a page or to another article.
    NEXT = auto()
    NEXT_PAGE = auto()
    NUMBER = auto()
    # "Older posts" or "Load more", which continue a listing.
    MORE = auto()
    PREVIOUS = auto()
    OTHER_ARTICLE = auto()


class PagerLink(NamedTuple):
    element: Element
    # `element`, or the placeholder of the detached menu that contains it.
    anchor: Element
    url: str
    signal: PaginationSignal
    # The displayed page number, or 0.
    number: int


_NEXT_PAGE = build_alternation(
    r"[下后後]一?[页頁] 次の?(?:ページ|頁) 次の\d+件 다음_?페이지 next_?page continued?_on_page "
    "nächsten?_seite page_suivante p[aá]gina_(?:siguiente|seguinte|successiva|următoare) "
    "(?:siguiente|próxima)_página volgende_pagina następna_strona nästa_sida neste_side "
    "næste_side seuraava_sivu další_str[aá]n[ak]+ következő_oldal следующая_страница "
    "наступна_сторінка sonraki_sayfa trang_(?:sau|tiếp|kế) halaman_(?:berikut|selanjut)nya "
    "επόμενη_σελίδα الصفحة_التالية صفحه_بعدی? หน้าถัดไป अगला_(?:पेज|पृष्ठ)"
)
# Accessible pagers repeat this word in every link: "Page 2", "Page Next".
_PAGE_NOUN = build_alternation("page seite p[aá]gina strona sayfa sida side страница 第")
_LINK_PREFIX = build_alternation(
    r"(?:go|continue|skip)_to_(?:the_)? (?:weiter_)?zur_ (?:aller_à|ir_a)_la_ [一-鿿]{1,4}?"
)
_NEXT = build_alternation(
    r"next(?:_\d+(?:_\w+)?)? continue continue_reading weiter nächste[rs]? vor vorwärts suivante? "
    "siguiente seguinte próxim[ao] avanti successiv[ao] prossim[ao] volgende dalej następn[aey] "
    "nästa neste næste seuraava další ďalšia következő următo[ar]+e? înainte далее дальше "
    "впер[её]д след(?:ующая)? далі наступна напред sonraki ileri (?:berikut|selanjut)nya "
    "tiếp(?:_theo)? sau "
    "επόμεν[ηο] التالي[ة]? بعدی? הבא ถัดไป अगला 次へ? 다음"
)
_MORE = build_alternation(
    r"(?:older|earlier|previous|more|next)_(?:\w+_)?"
    "(?:posts|entries|articles|stories|news|results|events|items|products) older "
    r"(?:load|show)_more(?:_\w+)? ältere(?:_\w+)? mehr_laden \w+_plus_anciens "
    r"(?:entradas|publicações)_(?:más_|mais_)?an\w+ 加[载載]更多 [较較更][早旧舊]的?文章 過去の投稿"
)
_OTHER_ARTICLE = build_alternation(
    "[上下]一?[篇条條章则則] 次の記事 다음_?(?:글|기사) "
    "nächster_(?:artikel|beitrag) article_suivant "
    r"(?:next|older|newer)_(?:post|article|story|entry|chapter|topic|thread|day|week|month)\b"
)
_PREVIOUS = build_alternation(
    r"prev(?:ious)?(?:_page)? first zurück précédente? anterior "
    "[上前]一?[页頁] 首[页頁] 前へ 이전 назад"
)
# Matches from the start of a lower-cased label. Each group is named after its signal.
_LABEL = re.compile(
    rf"\W*+(?:(?P<OTHER_ARTICLE>{_OTHER_ARTICLE})"
    rf"|(?P<NEXT_PAGE>{_LINK_PREFIX}?{_NEXT_PAGE})"
    rf"|(?:(?P<MORE>{_MORE})|(?P<NEXT>(?:{_PAGE_NOUN} )?{_NEXT})|(?P<PREVIOUS>{_PREVIOUS}))\W*$)"
)
_ARROW_SIGNALS = dict.fromkeys((*">›»→＞❯〉▶►⟩", ">>", "››"), PaginationSignal.NEXT)
_ARROW_SIGNALS |= dict.fromkeys((*"<‹«←＜", "<<"), PaginationSignal.PREVIOUS)
_PAGE_NUMBER = re.compile(rf"\W*{_PAGE_NOUN}?\s*(\d{{1,3}}(?:[,.]?\d{{3}})?)\s*[页頁]?\W*")
_NEXT_CLASS = re.compile(r"next|pager?[_-]*(?:right|forward)")
_PAGE_REFERENCE_HINT = re.compile(r"[0-9?#(;]")
_MAX_FIRST_PAGE_CHARACTERS = 8
_SCRIPT_URL = re.compile(r"""['"]([^'"\s]*(?:\.s?html?|\?\w+=)[^'"\s]*)['"]""")
_MAX_LABEL_CHARACTERS, _MAX_INDENTED_CHARACTERS, _MAX_ICON_CHARACTERS = 40, 200, 2
# No browser or server accepts a longer URL.
MAX_URL_CHARACTERS = 8192


def find_pager_links(dom: Dom) -> list[PagerLink]:
    """Return the <link rel=next> elements, the links in the tree, and those in detached menus."""
    links = []
    for element, anchor in _iterate_links(dom):
        signal, number = _classify_link(element)
        if signal and (url := _resolve_target(dom, element)):
            links.append(PagerLink(element, anchor, url, signal, number))
    return links


def parse_page_number(label: str) -> int:
    match = _PAGE_NUMBER.fullmatch(label)
    return int(match[1].replace(",", "").replace(".", "")) if match else 0


def _iterate_links(dom: Dom) -> Iterator[tuple[Element, Element]]:
    for element in dom.structured_data.links:
        if element.get(b"rel") == "next":
            yield element, element
    for element in dom.root.iter("a"):
        # Only the link to the first page has a URL without a number, and its label is short.
        is_short = 0 < len(element.text or "") <= _MAX_FIRST_PAGE_CHARACTERS
        if is_short or _PAGE_REFERENCE_HINT.search(element.get(b"href", "#")):
            yield element, element
    for menu in dom.menus:
        # A pager ends with a number or "Next".
        elements = [element for child in menu.children for element in child.iter("a")]
        if any(_classify_link(element)[0] for element in elements[-3:]):
            yield from ((element, menu.placeholder) for element in elements)


def _classify_link(element: Element) -> tuple[PaginationSignal, int]:
    text = "".join(element.itertext()) if len(element) else element.text or ""
    text = text.strip()
    if "\n" in text:
        text = " ".join(text[:_MAX_INDENTED_CHARACTERS].split())
    text = text[:_MAX_LABEL_CHARACTERS]
    signal, number = _classify_label(text)
    if not signal and len(text) > _MAX_ICON_CHARACTERS:
        return _get_rel_signal(element), 0
    if number or signal not in (PaginationSignal.NONE, PaginationSignal.NEXT):
        return signal, number
    # An arrow, an icon or a bare "Next" can have a more specific accessible name.
    image = element.find("img") if len(element) else None
    alt_text = "" if image is None else image.get(b"alt", "")
    name = element.get(b"aria-label") or element.get(b"title") or alt_text
    signal = _classify_label(name[:_MAX_LABEL_CHARACTERS])[0] or signal
    if not signal and (parent := element.getparent()) is not None:
        class_names = f"{element.get(b'class', '')} {parent.get(b'class', '')}".lower()
        is_next = _NEXT_CLASS.search(class_names) and "prev" not in class_names
        signal = PaginationSignal.NEXT if is_next else signal
    is_direction = signal and signal is not PaginationSignal.NUMBER
    return signal if is_direction else _get_rel_signal(element), 0


def _get_rel_signal(element: Element) -> PaginationSignal:
    is_next = "next" in element.get(b"rel", "").lower()
    return PaginationSignal.NEXT if is_next else PaginationSignal.NONE


@lru_cache(maxsize=2048)
def _classify_label(text: str) -> tuple[PaginationSignal, int]:
    """Return the signal and the page number of the stripped `text`."""
    label = " ".join(text.lower().split())
    if match := _LABEL.match(label):
        return PaginationSignal[match.lastgroup or "NONE"], 0
    if number := parse_page_number(label):
        return PaginationSignal.NUMBER, number
    return _ARROW_SIGNALS.get(label, PaginationSignal.NONE), 0


def _resolve_target(dom: Dom, element: Element) -> str:
    reference = element.get("href", "").strip()
    if not reference or reference.startswith(("#", "javascript:")):
        match = _SCRIPT_URL.search(f"{reference} {element.get('onclick', '')}"[:MAX_URL_CHARACTERS])
        reference = match[1] if match else ""
    url = dom.urls.resolve_url(reference) or "" if len(reference) <= MAX_URL_CHARACTERS else ""
    return url.partition("#")[0]
