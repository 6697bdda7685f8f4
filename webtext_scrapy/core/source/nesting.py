"""Rewrite HTML whose tags nest without bound, so that a parser's stack stays shallow."""

import re
from collections import Counter

from webtext_scrapy.core.source import tokens

# At the first depth, the open elements below the second are closed.
_MAX_DEPTH, _FLATTENED_DEPTH = 200, 196
_VOID_TAGS = frozenset(b"area base basefont br col frame hr img input link meta param".split())
# The next start tag of the same name closes these.
_SELF_TERMINATING_TAGS = frozenset(b"p li dd dt td th tr option".split())
_TAG = re.compile(rb"<(/?+)(%s)%s" % (tokens.TAG_NAME, tokens.TAG_REST))


def limit_nesting(html: bytes) -> bytes:
    """Return noise-free `html` with the same text, no stray end tags and bounded depth."""
    parts: list[bytes] = []
    # The elements that the input has open, and the indexes of those that the output has open.
    names: list[bytes] = []
    open_indexes: list[int] = []
    name_counts: Counter[bytes] = Counter()

    def close_output(min_index: int) -> None:
        while open_indexes and open_indexes[-1] >= min_index:
            parts.append(b"</%s>" % names[open_indexes.pop()])

    def close_element(name: bytes) -> None:
        index = next(index for index in reversed(range(len(names))) if names[index] == name)
        is_open = bool(open_indexes) and index in open_indexes[index - len(names) :]
        close_output(index)
        if not is_open:  # It was closed early, but its end still separates two blocks.
            parts.append(b"<%s></%s>" % (name, name))
        name_counts.subtract(names[index:])
        del names[index:]

    offset = 0
    while tag := _TAG.search(html, offset):
        parts.append(html[offset : tag.start()])
        offset, name = tag.end(), tag[2].lower()
        if tag[1]:
            if name_counts[name]:
                close_element(name)
        elif name in _VOID_TAGS or tag[0].endswith((b'"/>', b" />", name + b"/>")):
            parts.append(tag[0])
        elif name == b"script" or name in tokens.RAW_TEXT_TAGS:
            offset = html.find(b"</%s>" % name, offset) % (len(html) + 1)
            parts.append(b"%s</%s>" % (html[tag.start() : offset], name))
        else:
            if name in _SELF_TERMINATING_TAGS and names[-1:] == [name]:
                close_element(name)
            if len(open_indexes) >= _MAX_DEPTH:
                close_output(open_indexes[_FLATTENED_DEPTH])
            open_indexes.append(len(names))
            names.append(name)
            name_counts[name] += 1
            parts.append(tag[0])
    return b"".join((*parts, html[offset:]))
