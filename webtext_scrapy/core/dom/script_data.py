"""Decode the data in a page's scripts and attributes. Nothing is executed."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from lxml import etree

from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.dom.script_literals import parse_literals

# Larger data is ignored. This bounds the time for one page.
_MAX_DATA_CHARACTERS = 2 << 20
_MAX_ENCODING_DEPTH = 3
_LONG_ATTRIBUTES = etree.XPath("//@*[string-length() > 150]", smart_strings=False)
_SERIALIZED_START = re.compile(r'\s*+(?:[\[{]\s*+["\[{]|%7B|%5B)')
_FLIGHT_CHUNK = re.compile(r'__next_f\.push\(\[1,\s*+("(?:[^"\\]++|\\.)*+")')
_FLIGHT_ROW = re.compile(rb"([0-9a-f]*+):(?:T([0-9a-f]{1,8}),|([^\n]*+))\n?")
_FLIGHT_REFERENCE = re.compile(r"\$L?([0-9a-f]+)")

type TextFilter = Callable[[str], object]


def read_script_data(dom: Dom, is_relevant: TextFilter) -> Iterator[Any]:
    """Decode the sources that satisfy `is_relevant`. The values may share parts, or be cyclic."""
    remaining_characters = _MAX_DATA_CHARACTERS
    for text, decode in _list_sources(dom):
        if len(text) <= remaining_characters and is_relevant(text):
            remaining_characters -= len(text)
            yield from _expand_strings(decode(text), is_relevant, _MAX_ENCODING_DEPTH)


def iterate_containers(value: Any) -> Iterator[dict[str, Any] | list[Any]]:
    """Yield each dictionary and list below `value` once, in document order."""
    stack, visited_ids = [value], set()
    while stack:
        container = stack.pop()
        if isinstance(container, dict | list) and id(container) not in visited_ids:
            visited_ids.add(id(container))
            stack.extend(reversed(get_values(container)))
            yield container


def get_values(container: dict[str, Any] | list[Any]) -> list[Any]:
    return [*container.values()] if isinstance(container, dict) else container


def _list_sources(dom: Dom) -> Iterator[tuple[str, Callable[[str], Any]]]:
    flight_chunks = []
    for script in dom.source.scripts:
        text = script.content.decode(errors="replace")
        if chunks := _FLIGHT_CHUNK.findall(text):
            flight_chunks += [chunk for chunk in map(_parse_json, chunks) if chunk]
        else:
            is_flattened = b"nuxt" in script.attributes.lower()
            yield text, _decode_flattened if is_flattened else _decode_script
    yield "".join(flight_chunks), _decode_flight
    for value in _LONG_ATTRIBUTES(dom.root):
        if _SERIALIZED_START.match(value):
            yield value, _decode_script


def _expand_strings(value: Any, is_relevant: TextFilter, depth: int) -> Iterator[Any]:
    """Also decode the strings that hold JSON, such as the argument of `JSON.parse`."""
    yield value
    items = (item for container in iterate_containers(value) for item in get_values(container))
    for text in dict.fromkeys(item for item in items if isinstance(item, str)):
        if depth and _SERIALIZED_START.match(text) and is_relevant(text):
            yield from _expand_strings(_decode_script(text), is_relevant, depth - 1)


def _parse_json(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    return None


def _decode_script(text: str) -> Any:
    text = unquote(text) if text.startswith("%") else text
    # The JSON parser is far faster, and reads most scripts that are one assignment.
    assigned_text = text.partition("=")[2].rstrip("; \t\r\n")
    return _parse_json(text) or _parse_json(assigned_text) or parse_literals(text)


def _replace_references(value: Any, resolve: Callable[[Any], Any]) -> None:
    for container in [*iterate_containers(value)]:
        if isinstance(container, dict):
            container.update({key: resolve(item) for key, item in container.items()})
        else:
            container[:] = map(resolve, container)


def _decode_flattened(text: str) -> Any:
    """Nuxt's format is a list, whose containers hold indexes into it in place of values."""
    entries = _decode_script(text)
    if isinstance(entries, list):
        indexes = range(len(entries))
        _replace_references(
            [*entries],
            lambda item: entries[item] if type(item) is int and item in indexes else item,
        )
    return entries


def _decode_flight(text: str) -> Any:
    """React's format is rows of `ID:JSON` or `ID:TLENGTH,TEXT`, which refer to each other."""
    data, offset, rows = text.encode(errors="replace"), 0, {}
    while match := _FLIGHT_ROW.match(data, offset):
        offset = match.end()
        if match[2]:
            start = match.end(2) + 1
            offset = start + int(match[2], 16)
            rows[match[1].decode()] = data[start:offset].decode(errors="replace")
        else:
            rows[match[1].decode()] = _parse_json(match[3].decode(errors="replace"))

    def resolve_value(item: Any) -> Any:
        if isinstance(item, str) and (reference := _FLIGHT_REFERENCE.fullmatch(item)):
            item = rows.get(reference[1])
        match item:
            case ["$", str(tag), _, dict(properties), *_]:  # An element.
                properties["tagName"] = tag
                return properties
        return item

    values = [*rows.values()]
    _replace_references(values, resolve_value)
    return values
