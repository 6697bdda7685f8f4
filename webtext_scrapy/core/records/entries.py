"""Read the entries of a listing."""

from typing import NamedTuple

import numpy as np

from webtext_scrapy.core.records.dates import read_entry_dates
from webtext_scrapy.core.records.detector import Detection, RecordDetector
from webtext_scrapy.core.records.titles import read_titles
from webtext_scrapy.core.utils.arrays import BoolArray
from webtext_scrapy.core.utils.urls import FILE_SCHEMES

# Below this, the best group of links is a menu, even on a page that is known to be a listing.
_MIN_PROBABILITY = 0.04


class Entry(NamedTuple):
    """One item of a listing. `published` is in ISO 8601."""

    url: str
    title: str
    published: str | None


def find_entries(detector: RecordDetector) -> tuple[Entry, ...]:
    """Return one entry for each distinct URL, in document order."""
    detection = detector.link_list
    if detection is None or detection.probability < _MIN_PROBABILITY:
        return ()
    links, items = detection.markers.links, detection.items.tolist()
    resolver = detection.markers.document.dom.urls
    urls = [resolver.resolve_url(links.references[item], FILE_SCHEMES) or "" for item in items]
    titles = read_titles(detection.records, [links.elements[item] for item in items])
    entries: dict[str, Entry] = {}
    dates = read_entry_dates(detection.records, urls)
    rows = zip(urls, titles, dates, _match_menu_items(detection).tolist(), strict=True)
    for url, title, published, is_menu_item in rows:
        if url and (published or not is_menu_item):
            entries.setdefault(url, Entry(url, title, published))
    return tuple(entries.values())


def _match_menu_items(detection: Detection) -> BoolArray:
    """By record: whether it is in a menu that has the same tag path as the list."""
    markers, paths = detection.markers, detection.markers.paths
    menu_depths = paths.sum_over_ancestors(markers.match_names("navigation", "aside"))
    depths = menu_depths[paths.parents[detection.roots]]
    is_menu_item: BoolArray = depths > np.median(depths)
    return is_menu_item
