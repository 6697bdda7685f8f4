"""Items that a spider starts on one page and carries to another, in meta or cb_kwargs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from itemadapter import ItemAdapter, is_item
from itemloaders import ItemLoader
from scrapy import Request

from webtext_scrapy.crawl.compat import get_loader_values
from webtext_scrapy.crawl.responses import get_strings

# The fields that name an item's page, in order of precedence.
URL_FIELDS = ("url", "link", "permalink", "href", "uri")
# An HTTP(S) URL, or a relative reference: no other scheme and no white space.
URL_REFERENCE = re.compile(r"\s*(?:https?://.+|(?![a-z]+:)\S+\s*)", re.IGNORECASE | re.DOTALL)
# Meta keys whose dicts configure a download.
OPTION_KEY_PREFIXES = ("splash", "playwright", "proxy", "zyte_api")
# These bound the search of a request, which may carry all the results of a crawl.
MAX_NESTING_DEPTH, MAX_MEMBER_COUNT = 2, 32


@dataclass(frozen=True, slots=True)
class CarriedItem:
    """A carried item, with a snapshot of its string values."""

    item: Any
    urls: tuple[str, ...]
    titles: tuple[str, ...]
    strings: frozenset[str]

    def is_source_of(self, other: CarriedItem) -> bool:
        """Return whether `other` is this item or a copy, and was not given a title since."""
        is_derived = other.item is self.item or self.strings <= other.strings
        return is_derived and bool(self.titles or not other.titles)


def build_snapshot(item: Any, title_field: str) -> CarriedItem:
    """Return the snapshot of an item or an `ItemLoader`."""
    is_loader = isinstance(item, ItemLoader)
    values = get_loader_values(item) if is_loader else ItemAdapter(item)
    return CarriedItem(
        item=item.item if is_loader else item,
        urls=get_item_urls(values),
        titles=get_strings(values.get(title_field)),
        strings=frozenset(get_strings(*values.values())),
    )


def find_carried_items(request: Request, title_field: str) -> list[CarriedItem]:
    """Return the snapshots of the non-empty items and loaders that `request` carries."""
    values = (
        value
        for key, value in (*request.cb_kwargs.items(), *request.meta.items())
        if not str(key).startswith(OPTION_KEY_PREFIXES)
    )
    snapshots = (
        build_snapshot(item, title_field) for item in _find_items(values, MAX_NESTING_DEPTH)
    )
    return [snapshot for snapshot in snapshots if snapshot.strings]


def _find_items(values: Iterable[Any], max_depth: int) -> Iterator[Any]:
    """Yield the items and loaders in `values`, and in their lists and dicts to `max_depth`."""
    for value in values:
        if isinstance(value, int | float | str):  # most of meta, and is_item() is slow
            continue
        if isinstance(value, ItemLoader) or is_item(value):
            yield value
        if max_depth and isinstance(value, list | tuple | dict):
            members = value.values() if isinstance(value, dict) else value
            yield from _find_items(islice(members, MAX_MEMBER_COUNT), max_depth - 1)


def get_item_urls(values: Mapping[str, Any]) -> tuple[str, ...]:
    """Return the URLs in the first of `URL_FIELDS` that has any."""
    for field in URL_FIELDS:
        if urls := tuple(filter(URL_REFERENCE.fullmatch, get_strings(values.get(field)))):
            return urls
    return ()
