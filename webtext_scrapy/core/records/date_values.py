"""Parse the date that one text node of a record shows, and read its label."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
from lxml import etree

from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.metadata.dates.context import DateContext, build_date_context
from webtext_scrapy.core.metadata.dates.parsing import parse_date, parse_date_attributes
from webtext_scrapy.core.records.markers import PageMarkers
from webtext_scrapy.core.utils.text import normalize_whitespace

# Calendar widgets put the parts of a date into separate elements, in these orders.
_SPLIT_DATES = [
    re.compile(pattern.replace("_", r"[-./年月 ]{1,3}"))
    for pattern in (
        r"(?P<year>\d{4})_(?P<month>\d\d?)_(?P<day>\d\d?)日?",
        r"(?P<day>\d\d?)日?[ /]+(?P<year>\d{4})_(?P<month>\d\d?)月?",
        r"(?P<month>\d\d?) ?[-./月] ?(?P<day>\d\d?)日? (?P<year>\d{4})年?",
        r"(?P<day>\d\d?)日? (?P<month>\d\d?)(?:月 ?|[-./])(?P<year>\d{4})年?",
    )
]
# The limits on an element that contains the parts of one date.
_MAX_ANCESTOR_COUNT, _MAX_PART_COUNT, _MAX_JOINED_CHARACTERS = 3, 5, 40
_MAX_LABEL_CHARACTERS = 30
_NUMERIC_DATE = re.compile(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-](?:\d{4}|\d\d(?!\d))")
_MONTH_AND_DAY = re.compile(r"(?<![\d/.-])(\d\d?)[-/.月](\d\d?)(?![\d/.-])")
_URL_MONTH = re.compile(r"(?<!\d)(20\d\d)[-/_]?(0[1-9]|1[0-2]|[1-9](?=/))")
_US_DOMAINS = (".gov", ".mil", ".edu", ".us")
_DAY_LENGTH = len("YYYY-MM-DD")
_FIND_EMPTY_TIMES = etree.XPath(
    "descendant::*[not(node())][@datetime or contains(@class, 'time') or contains(@class, 'date')]"
)


class DateParser:
    def __init__(self, markers: PageMarkers) -> None:
        self._markers, self._nodes = markers, markers.paths.nodes
        self.context = _infer_date_order(markers, build_date_context(markers.document.dom))
        self._absolute_context = self.context._replace(fetched_at=None)
        self._headers: dict[int, list[str]] = {}

    def parse_text_node(self, text: int, url: str = "") -> str | None:
        """`url` can supply the year of a date that is displayed without one."""
        nodes, ancestors = (
            self._nodes,
            [*islice(self._iterate_ancestors(text), _MAX_ANCESTOR_COUNT)],
        )
        for node in ancestors[:2]:
            element = nodes.elements[node]
            # The `title` of a link with more than the date is a headline.
            if element.tag != "a" or nodes.text_ends[node] - nodes.text_starts[node] == 1:
                date = parse_date_attributes(element, self._absolute_context)
                if len(date) >= _DAY_LENGTH:
                    return date
        values = [nodes.text_nodes[text], *filter(None, map(self._join_parts, ancestors))]
        dates = [parse_date(value, self._absolute_context) or "" for value in values]
        if date := next((date for date in dates if len(date) >= _DAY_LENGTH), ""):
            # The time can be in an element of its own.
            return max((item for item in dates if item.startswith(date)), key=len)
        if shown := _MONTH_AND_DAY.search(values[0]):
            for year, month in _URL_MONTH.findall(url):
                if int(month) == int(shown[1]):
                    return parse_date(f"{year}-{month}-{shown[2]}", self._absolute_context)
        if any(dates) or self.context.fetched_at is None:
            return None
        return next(filter(None, (parse_date(value, self.context) for value in values)), None)

    def parse_empty_elements(self, root: Element) -> str | None:
        """Return the date of the first element in `root` whose text a script would fill in."""
        elements = _FIND_EMPTY_TIMES(root)
        dates = (parse_date_attributes(element, self._absolute_context) for element in elements)
        return next(filter(None, dates), None)

    def read_label(self, text: int) -> str:
        """Return the text node `text`, a label before it, its class and its column's header."""
        nodes, markers, parent = self._nodes, self._markers, self._nodes.text_parents[text]
        parts = [
            nodes.text_nodes[text],
            nodes.get_signature(parent).classes[:_MAX_JOINED_CHARACTERS],
        ]
        if text and nodes.text_lengths[text - 1] < _MAX_LABEL_CHARACTERS:
            previous = nodes.text_nodes[text - 1].strip()
            is_same_line = markers.text_blocks[text - 1] == markers.text_blocks[text]
            is_term = nodes.get_tag(nodes.text_parents[text - 1]) in {"dt", "th"}
            is_linked = nodes.get_ancestor_cache("a")[nodes.text_parents[text - 1]]
            if not is_linked and (is_same_line or is_term or previous.endswith((":", "："))):
                parts.append(previous)
        if cell := nodes.get_ancestor_cache("td")[parent]:
            column = markers.paths.columns[cell]
            parts += self._get_headers(nodes.get_ancestor_cache("table")[cell])[column - 1 : column]
        return " ".join(parts).lower()

    def _get_headers(self, table: int) -> list[str]:
        if table not in self._headers:
            nodes = self._nodes
            cells = (
                nodes.element_indexes.get(cell)
                for cell in next(nodes.elements[table].iter("tr"), ())
            )
            self._headers[table] = [
                nodes.get_text(cell, _MAX_LABEL_CHARACTERS) if cell else "" for cell in cells
            ]
        return self._headers[table]

    def _iterate_ancestors(self, text: int) -> Iterator[int]:
        nodes, node = self._nodes, self._nodes.text_parents[text]
        while node and nodes.text_ends[node] - nodes.text_starts[node] <= _MAX_PART_COUNT:
            yield node
            node = nodes.parents[node]

    def _join_parts(self, node: int) -> str:
        """Return the text of `node` as one date, or "" if it is too long or has only one part."""
        start, end = self._nodes.text_starts[node], self._nodes.text_ends[node]
        if end - start < 2 or self._nodes.text_lengths[start:end].sum() > _MAX_JOINED_CHARACTERS:
            return ""
        value = normalize_whitespace(" ".join(self._nodes.text_nodes[start:end]))
        match = next(filter(None, (pattern.fullmatch(value) for pattern in _SPLIT_DATES)), None)
        return match.expand(r"\g<year>-\g<month>-\g<day>") if match else value


def _infer_date_order(markers: PageMarkers, context: DateContext) -> DateContext:
    """An unambiguous date on the page, such as 13/04/2025, tells more than the page's locale."""
    texts = np.array(markers.paths.nodes.text_nodes, object)[markers.is_date]
    pairs = [(int(a), int(b)) for a, b in _NUMERIC_DATE.findall(" ".join(texts))]
    balance = sum((12 < first <= 31) - (12 < second <= 31) for first, second in pairs)
    if not balance and context.is_day_first is None:
        # The records of one page differ in the day more often than in the month.
        balance = len({first for first, _ in pairs}) - len({second for _, second in pairs})
        balance *= abs(balance) > 1
        balance = balance or -markers.document.dom.hostname.endswith(_US_DOMAINS)
    return context._replace(is_day_first=balance > 0) if balance else context
