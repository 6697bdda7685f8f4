"""Read the metadata that a page declares: <title>, meta tags, links and JSON-LD."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.utils.text import normalize_whitespace

type JsonLdObject = dict[str, Any]

# The keys under which a JSON-LD object nests others that describe the same page.
_NESTING_KEYS = ("@graph", "mainEntity", "mainEntityOfPage")
_JSON_DECODER = json.JSONDecoder(strict=False)  # Sites put raw line breaks in strings.
# A value starts here. CDATA markers, comments and semicolons around it are skipped.
_JSON_START = re.compile(r"\{|(?<!CDATA)\[(?=\s*\{)")
_TRAILING_COMMA = re.compile(r",(?=\s*+[}\]])")
# The microdata types whose `itemprop` values do not describe the page.
_PART_ITEM_TYPE = re.compile(r"(?:Object|Review|Comment|Answer|Event|Organization|Person)/?$")
_MAX_SCOPE_LEVELS = 4
_PAGE_PROPERTIES = frozenset({"author", "datePublished", "dateCreated", "dateModified"})


@dataclass(frozen=True)
class StructuredData:
    title: str
    # The first content of each lower-cased name, property, itemprop or http-equiv.
    meta: dict[str, str]
    # Every <link> and <base>.
    links: list[Element]
    # In document order. Values can have any JSON type.
    json_ld_objects: list[JsonLdObject]
    # The contents after the first, for each name that occurs more than once.
    repeated_meta: dict[str, list[str]]

    def get_meta_values(self, name: str) -> list[str]:
        """Return the content of every meta tag with `name`."""
        return [self.meta[name], *self.repeated_meta.get(name, ())] if name in self.meta else []

    def get_string_values(self, key: str) -> list[str]:
        """Return the string values of `key` in all JSON-LD objects."""
        return [value for item in self.json_ld_objects if isinstance(value := item.get(key), str)]

    def list_canonical_references(self) -> list[str]:
        """Return the URL references that the page declares as its own, the most reliable first."""
        links = (link for link in self.links if link.get("rel", "").lower() == "canonical")
        return [*(link.get("href", "") for link in links), *self.get_meta_values("og:url")]

    @cached_property
    def objects_by_id(self) -> dict[str, JsonLdObject]:
        named_objects = (item for item in self.json_ld_objects if "name" in item)
        return {key: item for item in named_objects if isinstance(key := item.get("@id"), str)}

    @cached_property
    def objects_by_headline(self) -> dict[str, list[JsonLdObject]]:
        return {
            normalize_whitespace(headline): [item]
            for item in self.json_ld_objects
            if isinstance(headline := item.get("headline"), str)
        }


def read_structured_data(elements: Iterable[Element]) -> StructuredData:
    title, links = "", []
    meta: dict[str, str] = {}
    repeated_meta: dict[str, list[str]] = {}
    json_ld_objects: list[JsonLdObject] = []
    for element in elements:
        tag = element.tag
        if tag == "meta":
            get = element.get
            name = get(b"property") or get(b"name") or get(b"itemprop") or get(b"http-equiv")
            if not name or not (content := get(b"content")):
                continue
            if name in _PAGE_PROPERTIES and _describes_part(element):
                continue
            if (name := name.lower()) in meta:
                repeated_meta.setdefault(name, []).append(content)
            else:
                meta[name] = content
        elif tag == "script":
            if (text := element.text) and "ld+json" in element.get(b"type", "").lower():
                json_ld_objects.extend(_parse_json_ld(text))
        elif tag != "title":
            links.append(element)
        elif not title and next(element.iterancestors("svg"), None) is None:
            title = element.text or ""
    return StructuredData(title, meta, links, json_ld_objects, repeated_meta)


def _describes_part(meta_element: Element) -> bool:
    ancestors = islice(meta_element.iterancestors(), _MAX_SCOPE_LEVELS)
    item_type = next(filter(None, (element.get("itemtype") for element in ancestors)), "")
    return _PART_ITEM_TYPE.search(item_type) is not None


def _decode_json_values(script: str) -> Iterator[Any]:
    """Yield the consecutive JSON values in `script`, up to the first invalid one."""
    offset, is_repaired = 0, False
    while start := _JSON_START.search(script, offset):
        try:
            value, offset = _JSON_DECODER.raw_decode(script, start.start())
        except ValueError, RecursionError:
            if is_repaired:
                return
            script, offset, is_repaired = _TRAILING_COMMA.sub("", script[offset:]), 0, True
        else:
            yield value


def _parse_json_ld(script: str) -> Iterator[JsonLdObject]:
    stack: list[Any] = [[*_decode_json_values(script)]]
    while stack:
        value = stack.pop()
        if isinstance(value, list):
            stack.extend(reversed(value))
        elif isinstance(value, dict):
            yield value
            stack.extend(value[key] for key in _NESTING_KEYS if key in value)
