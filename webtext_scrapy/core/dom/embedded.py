"""Find a body that a page carries only as data, for a script to render."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import unescape
from itertools import islice
from typing import Any
from urllib.parse import quote

from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.dom.rich_text import (
    BODY_KEY,
    EXCLUDED_KEY,
    RichTextConverter,
    convert_text,
    has_link,
)
from webtext_scrapy.core.dom.script_data import get_values, iterate_containers, read_script_data
from webtext_scrapy.core.utils.text import normalize_whitespace

_ANY_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_WORD = re.compile(r"[^\W_]+")
_TITLE_KEYS = ("title", "headline", "subject", "name", "heading")
_DESCRIPTION_META_NAMES = ("description", "og:description")
_MAX_TITLE_CHARACTERS, _MAX_TESTED_ITEMS, _MAX_PROBE_COUNT = 400, 5, 4
# A title is in its article's object, or in a wrapper such as {"rendered": ...} or an element.
_MAX_OWNER_DISTANCE, _MAX_OWNER_COUNT, _MAX_BODY_DEPTH = 2, 12, 3
# In UTF-8 bytes without white space. A value under another key may be a site's description.
_MIN_BODY_BYTES, _MIN_UNNAMED_BODY_BYTES = 120, 500
_SENTENCE_END = re.compile(r"[。！？।\u0e01-\u0e30]|\w[.!?؟](?:\s|$)")


class EmbeddedBody:
    def __init__(self, html: str, title: str | None = None, *, has_body_key: bool = True) -> None:
        """`title` is the value that ties script data to the page. It is None for JSON-LD."""
        self.html, self.title, self.has_body_key = html, title, has_body_key

    @cached_property
    def text(self) -> str:
        return normalize_whitespace(unescape(_ANY_TAG.sub(" ", self.html)))

    @cached_property
    def compact_text(self) -> str:
        return self.text.replace(" ", "")


def find_json_ld_body(dom: Dom, min_length: float = 0) -> EmbeddedBody | None:
    """`min_length` is a weighted length, which a text's size in UTF-8 never falls below."""
    body = max(dom.structured_data.get_string_values("articleBody"), key=len, default="")
    return (
        EmbeddedBody(convert_text(body))
        if len(body.encode(errors="replace")) > min_length
        else None
    )


def find_script_body(dom: Dom, titles: Sequence[str]) -> EmbeddedBody | None:
    """Return the longest prose in an object that also holds one of `titles`."""
    title_words = [words for title in titles if (words := _split_words(title))]
    if not title_words:
        return None
    title_probes = [*map(_build_probes, dict.fromkeys(titles))]

    def may_hold_title(text: str) -> bool:
        return any(
            all(any(form in text for form in forms) for forms in probes) for probes in title_probes
        )

    bodies = [
        body
        for value in read_script_data(dom, may_hold_title)
        for body in _find_tied_bodies(value, title_words)
        if not _is_description(body, dom)
    ]
    return max(bodies, key=lambda body: len(body.text) * (1 + body.has_body_key), default=None)


def _split_words(title: str) -> list[str]:
    return _WORD.findall(unescape(title).casefold())


def _build_probes(title: str) -> list[set[str]]:
    """A script that holds `title`, however it is escaped, contains one string of each set."""
    words = sorted(re.findall("[A-Za-z]{4,}", title), key=len)[-_MAX_PROBE_COUNT:]
    characters = [char for char in title if char.isalpha() and not char.isascii()]
    if words:
        return [{word, word.lower(), word.title()} for word in words]
    return [
        {char, f"u{ord(char):04x}", f"u{ord(char):04X}", quote(char)}
        for char in characters[:_MAX_PROBE_COUNT]
    ]


def _find_tied_bodies(root: Any, title_words: list[list[str]]) -> Iterator[EmbeddedBody]:
    parents: dict[int, Any] = {}
    matches = []
    for container in iterate_containers(root):
        for value in get_values(container):
            if isinstance(value, dict | list):
                parents.setdefault(id(value), container)
            elif _is_title(value, title_words):
                matches.append((container, value))
    for owner, title in islice(matches, _MAX_OWNER_COUNT):
        for _ in range(_MAX_OWNER_DISTANCE + 1):
            bodies = [*_list_bodies(owner, title, title_words)]
            yield from bodies
            if any(body.has_body_key for body in bodies):
                break
            # A list item with a link and a title is a teaser or a breadcrumb, not a wrapper.
            parent = parents.get(id(owner))
            if parent is None or (has_link(owner) and isinstance(parent, list)):
                break
            owner = parent


def _list_bodies(owner: Any, title: str, title_words: list[list[str]]) -> Iterator[EmbeddedBody]:
    converter, objects = RichTextConverter(), [owner] if isinstance(owner, dict) else []
    for _ in range(_MAX_BODY_DEPTH):
        items = [
            (key, value)
            for item in {id(item): item for item in objects}.values()
            if item is owner or not _has_other_title(item, title_words)
            for key, value in item.items()
            if not EXCLUDED_KEY.search(key)
        ]
        for key, value in sorted(items, key=lambda item: not BODY_KEY.search(item[0])):
            has_body_key = BODY_KEY.search(key) is not None
            values = value[:_MAX_TESTED_ITEMS] if isinstance(value, list) else [value]
            is_teaser_list = any(has_link(v) and _has_other_title(v, title_words) for v in values)
            is_markup = isinstance(value, str) and "</p>" in value
            if (has_body_key or is_markup) and not is_teaser_list:
                body = EmbeddedBody(
                    converter.convert_value(value), title, has_body_key=has_body_key
                )
                if _is_prose(body):
                    yield body
        objects = [value for _, value in items if isinstance(value, dict)]


def _is_title(value: Any, title_words: list[list[str]]) -> bool:
    is_short_string = isinstance(value, str) and len(value) <= _MAX_TITLE_CHARACTERS
    return is_short_string and _split_words(value) in title_words


def _has_other_title(item: dict[str, Any], title_words: list[list[str]]) -> bool:
    titles = [*filter(None, map(item.get, _TITLE_KEYS))]
    return bool(titles) and not any(_is_title(title, title_words) for title in titles)


def _is_description(body: EmbeddedBody, dom: Dom) -> bool:
    """Whether `body` is little more than the summary that the page declares."""
    meta = dom.structured_data.meta
    summaries = (normalize_whitespace(meta.get(name, "")) for name in _DESCRIPTION_META_NAMES)
    return any(len(body.text) < 1.2 * len(text) and text[:40] in body.text for text in summaries)


def _is_prose(body: EmbeddedBody) -> bool:
    min_bytes = _MIN_BODY_BYTES if body.has_body_key else _MIN_UNNAMED_BODY_BYTES
    text = body.text
    is_code = text.startswith(("{", "[{", '["')) or sum(map(text.count, "{<")) > len(text) / 100
    is_code &= "<pre" not in body.html
    is_long = len(body.compact_text.encode(errors="replace")) >= min_bytes
    return is_long and not is_code and _SENTENCE_END.search(text) is not None
