"""Strip scripts, styles, comments and shapes, and repair what libxml2 reads unlike a browser.

The pass follows the token boundaries of the HTML standard, so markup inside an attribute value, a
comment or a script is never mistaken for a tag.
"""

import re
from typing import NamedTuple

from webtext_scrapy.core.source import tokens
from webtext_scrapy.core.source.tokens import NAME_END, TAG_NAME, TAG_REST

_DOCUMENT_TAGS = (b"html", b"head", b"body")
_SHAPE_TAGS = b"path|use|circle|rect|polygon|polyline|ellipse"
_SPECIAL_TAGS = b"|".join((b"script", b"plaintext", *tokens.RAW_TEXT_TAGS, *_DOCUMENT_TAGS))
# A browser breaks the line at </br>, and at a </p> that closes nothing. libxml2 ignores both.
_LINE_BREAK = rb"/(?i:br)%s|/[pP]>(?=\s*+[^<])" % NAME_END
_FREQUENT_TAGS = b"div|a|li|span|img|ul|meta|link|button|h[1-6]|strong|t[dr]"
# What stays in the HTML after a "<". The first alternatives are faster matches for frequent cases;
# removing an empty comment would cost more than parsing it.
_ORDINARY_TOKEN = b"|".join((
    rb"/(?:%s|p(?=>\s*+<))>" % _FREQUENT_TAGS,
    rb"(?:%s|p)%s" % (_FREQUENT_TAGS, tokens.SIMPLE_TAG_REST),
    rb"!--[ $/\[\]]?+-->",
    rb"(?!(?i:%s|svg)%s|%s)/?+%s%s" % (_SPECIAL_TAGS, NAME_END, _LINE_BREAK, TAG_NAME, TAG_REST),
    rb"(?![a-zA-Z!?/])",
))  # fmt: skip
_NEXT_SPECIAL_TOKEN = re.compile(
    rb"(?P<kept>[^<]*+(?:<(?:%s)[^<]*+)*+)" % _ORDINARY_TOKEN
    + rb"(?:%s" % tokens.COMMENT
    + rb"|(?P<svg><svg%s%s)(?:\s*+</?+(?:%s)%s%s)*+"
    % (NAME_END, TAG_REST, _SHAPE_TAGS, NAME_END, TAG_REST)
    + rb"|<(?P<name>/?+%s)(?P<attributes>%s)(?:%s)*+(?P<close>%s))?+"
    % (TAG_NAME, tokens.ATTRIBUTES, tokens.ATTRIBUTE, tokens.TAG_CLOSE)
)
_CONTENT_PATTERNS = {
    name: re.compile(
        rb"(%s)(</%s(?:%s)*+%s)?+"
        % (
            tokens.SCRIPT_TEXT if name == b"script" else tokens.build_raw_text_pattern(name),
            TAG_NAME,
            tokens.ATTRIBUTE,
            tokens.TAG_CLOSE,
        )
    )
    for name in (b"script", *tokens.RAW_TEXT_TAGS)
}
_REPLACEMENTS = {b"/br": b"<br>", b"/p": b"</p><br><br>"}
# A <template> with this id replaces the comment that ends the fallback of a React boundary.
SUSPENSE_END_ID = "/$"
# Later stages read these scripts from the tree.
_DATA_SCRIPT = re.compile(rb"ld\+json|math/")


class Script(NamedTuple):
    """An inline <script> whose content was removed from the HTML."""

    attributes: bytes
    content: bytes


class StrippedHtml(NamedTuple):
    html: bytes
    style_sheets: tuple[bytes, ...]
    scripts: tuple[Script, ...]
    has_scripts: bool


def strip_noise(html: bytes) -> StrippedHtml:
    parts: list[bytes] = []
    style_sheets, scripts = [], []
    # The index in `parts` of the first start tag of each of `_DOCUMENT_TAGS`.
    tag_indexes: dict[bytes, int] = {}
    offset, has_scripts, is_suspended = 0, False, False
    while offset < len(html):
        token = _NEXT_SPECIAL_TOKEN.match(html, offset)
        assert token is not None
        kept, svg_tag, name, attributes, close = token.groups()
        offset = token.end()
        parts.append(kept)
        if name is None:
            parts.append(svg_tag or _separate_comment(kept))
            is_suspended = is_suspended or html.endswith(b"<!--$?-->", 0, offset)
            if is_suspended and html.endswith(b"<!--/$-->", 0, offset):
                parts.append(b'<template id="%s"></template>' % SUSPENSE_END_ID.encode())
            continue
        name = name.lower()
        tag = b"<%s%s%s" % (name, attributes, close)
        if name in _CONTENT_PATTERNS and not close.endswith(b"/>"):
            element = _CONTENT_PATTERNS[name].match(html, offset)
            assert element is not None
            content, end_tag = element.groups()
            if end_tag is None and name in (b"iframe", b"textarea"):
                # Unclosed, it would make the rest of the page its text.
                html = _rename_tags(html, name, offset)
                continue
            offset = element.end()
            if name == b"style":
                style_sheets.append(content)
                content = b""
            elif name == b"script" and not _DATA_SCRIPT.search(attributes.lower()):
                has_scripts = True
                if content:
                    scripts.append(Script(attributes, content))
                content = b""
            # An empty element stays in the body, so that selectors count siblings as browsers do.
            if content or b"body" in tag_indexes or name not in (b"script", b"style"):
                parts.append(b"%s%s</%s>" % (tag, content, name))
        elif name == b"plaintext":
            parts.append(tag + html[offset:])
            break
        else:
            if name in _DOCUMENT_TAGS:
                tag_indexes.setdefault(name, len(parts))
            has_scripts = has_scripts or name == b"script"
            parts.append(_REPLACEMENTS.get(name, tag))
    html = b"".join(_move_prefix_into_body(parts, tag_indexes))
    return StrippedHtml(html, tuple(style_sheets), tuple(scripts), has_scripts)


def _separate_comment(preceding: bytes) -> bytes:
    """Return an empty comment where the texts on both sides could join into a tag or an entity."""
    tail = preceding[-32:]
    return b"<!---->" if tail.endswith(b"<") or tail.rfind(b"&") > tail.rfind(b";") else b""


def _rename_tags(html: bytes, name: bytes, offset: int) -> bytes:
    """Turn the start tags of `name` after `offset` into void tags, so none is scanned again."""
    return html[:offset] + re.sub(rb"(?i)<%s%s" % (name, NAME_END), b"<wbr", html[offset:])


def _move_prefix_into_body(parts: list[bytes], tag_indexes: dict[bytes, int]) -> list[bytes]:
    """After an element that precedes <html> or <head>, libxml2 ignores those tags and <body>."""
    body = tag_indexes.get(b"body", len(parts) - 1)
    indexes = [tag_indexes[tag] for tag in (b"html", b"head") if tag_indexes.get(tag, body) < body]
    if not indexes:
        return parts
    start = max(indexes)
    prefix = [part for index, part in enumerate(parts[:start]) if index not in indexes]
    if not b"".join(prefix).strip():
        return parts
    start_tags = [parts[index] for index in indexes]
    if b"body" not in tag_indexes:
        return [*start_tags, *prefix, *parts[start + 1 :]]
    return [*start_tags, *parts[start + 1 : body + 1], *prefix, *parts[body + 1 :]]
