"""Read the title of each entry of a list."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from math import log1p, sqrt
from statistics import fmean

from webtext_scrapy.core.dom.index import AncestorCache
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.dom.tags import HEADING
from webtext_scrapy.core.records.record_list import Field, RecordList, sample_field
from webtext_scrapy.core.utils.text import normalize_whitespace

_EMPHASIS_TAGS = frozenset({"b", "strong", "i", "em", "font", "mark", "u", "sub", "sup", "span"})
_HIGHLIGHT_CLASS = re.compile(r"light|keyword|match|red|\bhl|caps", re.IGNORECASE)
_NON_LETTERS = re.compile(r"[\W\d_]++")
_DATE_ONLY = re.compile(r"\W*+\d[\d\W年月日]{3,}")
_ELLIPSES = ("..", "…", "。。。", "···")
_TITLE_ATTRIBUTES = ("title", "data-title", "data-original-title", "aria-label", "alt")
_LIST_MARKERS = "·•▪■◆●»›> "
# In UTF-8. A title scores no higher beyond the first length, and beyond the second is a summary.
_FULL_TITLE_BYTES, _MAX_TITLE_BYTES = 30, 200
_MAX_FIELD_COUNT = 40
# Without an ellipsis, only a text near the length of the list's longest can be truncated.
_MIN_TRUNCATED_LENGTH_RATIO = 0.6


def read_titles(records: RecordList, links: Sequence[Element]) -> list[str]:
    """`links` is each record's <a>. A record with no title has an empty one."""
    reader = _TitleReader(records, links)
    titles = reader.read_visible_titles()
    min_length = _MIN_TRUNCATED_LENGTH_RATIO * max(map(len, titles))
    completions = [
        _find_completion(title, link)
        if title.endswith(_ELLIPSES) or not 0 < len(title) < min_length
        else title
        for title, link in zip(titles, links, strict=True)
    ]
    # A suffix that recurs, such as "(opens in a new window)", is not the rest of a title.
    suffixes = [
        _NON_LETTERS.sub("", new[len(old) :]) for old, new in zip(titles, completions, strict=True)
    ]
    counts = Counter(suffixes)
    return [
        new
        if not old or old.endswith(_ELLIPSES) or 2 * counts[suffix] <= max(len(titles), 2)
        else old
        for old, new, suffix in zip(titles, completions, suffixes, strict=True)
    ]


def _find_completion(title: str, link: Element) -> str:
    """Return the attribute value near `link` that continues `title`, or else `title`."""
    prefix = title.rstrip(title[-1]).rstrip() if title.endswith(_ELLIPSES) else title
    for line in _iterate_attribute_lines(link):
        start = line.find(prefix)
        if start >= 0 and len(line) - start > len(prefix):
            return line[start:]
    return title


def _iterate_attribute_lines(link: Element) -> Iterator[str]:
    for element in chain(islice(link.iter(), 8), islice(link.iterancestors(), 2)):
        for name in _TITLE_ATTRIBUTES:
            if value := element.get(name):
                yield from map(normalize_whitespace, value.splitlines())


class _TitleReader:
    def __init__(self, records: RecordList, links: Sequence[Element]) -> None:
        self._records, self._links, self._nodes = records, links, records.nodes
        self._is_title_named = records.markers.match_names("title")
        self._link_ancestors = records.nodes.get_ancestor_cache("a")
        # A text node's *owner* is its nearest ancestor that is more than emphasis.
        self._owners = AncestorCache(self._nodes.parents, self._is_owner)

    def read_visible_titles(self) -> list[str]:
        records = self._records
        fields = records.find_fields(self._nodes.text_lengths > 1)[:_MAX_FIELD_COUNT]
        scores = [*map(self._score_field, fields)]
        min_score = 0.7 * max(scores, default=0)
        ranking = sorted(range(len(fields)), key=lambda index: -scores[index])
        fields = [fields[index] for index in ranking if scores[index] >= min_score]
        titles = []
        for record, anchor in enumerate(records.anchor_ranges):
            text = next((field[record] for field in fields if record in field), None)
            if text is None:
                text = max(anchor, key=self._nodes.text_lengths.__getitem__)
            titles.append(self._read_title(record, text))
        return titles

    def _is_owner(self, node: int) -> bool:
        tag, classes, *_ = self._nodes.get_signature(node)
        if tag not in _EMPHASIS_TAGS:
            return True
        return not _HIGHLIGHT_CLASS.search(classes) and bool(classes or tag == "span")

    def _read_title(self, record: int, text: int) -> str:
        """Return the text around the text node `text` that has the same owner."""
        nodes, markers, bounds = self._nodes, self._records.markers, self._records.ranges[record]
        owner = self._owners[nodes.text_parents[text]]
        start, end = nodes.text_starts[owner], nodes.text_ends[owner]
        if nodes.get_tag(owner) != "a" and not nodes.flags[owner] & HEADING:
            block = markers.text_blocks[text]
            start, end = (
                max(start, nodes.block_offsets[block]),
                min(end, nodes.block_offsets[block + 1]),
            )
        start, end = max(start, bounds.start), min(end, bounds.stop)
        while start < text and not self._is_title_part(start, owner):
            start += 1
        while end > text + 1 and not self._is_title_part(end - 1, owner):
            end -= 1
        blocks = markers.text_blocks
        parts = (
            " " * (index > start and int(blocks[index] != blocks[index - 1]))
            + nodes.text_nodes[index]
            for index in range(start, end)
        )
        return normalize_whitespace("".join(parts)).lstrip(_LIST_MARKERS)

    def _is_title_part(self, text: int, owner: int) -> bool:
        value = self._nodes.text_nodes[text].strip()
        is_label = value.endswith((":", "：")) and self._records.markers.repeat_counts[text] > 1
        is_owned = self._owners[self._nodes.text_parents[text]] == owner
        is_date = self._records.markers.is_date[text] and _DATE_ONLY.fullmatch(value)
        return is_owned and not is_label and not is_date

    def _score_field(self, field: Field) -> float:
        sample = sample_field(field)
        titles = [self._read_title(record, text) for record, text in sample]
        letters = [_NON_LETTERS.sub("", title) for title in titles]
        byte_count = fmean(len(item.encode(errors="replace")) for item in letters)
        is_date = fmean(self._records.markers.is_date[text] for _, text in sample) > 0.8
        score: float = log1p(min(byte_count, _FULL_TITLE_BYTES)) - 2 * (
            byte_count > _MAX_TITLE_BYTES
        )
        score += fmean(self._score_markup(record, text) for record, text in sample)
        score -= 2 * (is_date and byte_count < _FULL_TITLE_BYTES / 2)
        distinct_ratio = (len(set(letters)) + len(set(titles)) / 4) / (1.25 * len(titles))
        return max(score, 0) * sqrt(distinct_ratio * len(field) / self._records.count)

    def _score_markup(self, record: int, text: int) -> float:
        nodes = self._nodes
        parent = nodes.text_parents[text]
        link = self._link_ancestors[parent]
        href = self._links[record].get("href")
        is_linked = bool(link and nodes.elements[link].get("href") == href)
        is_named = self._is_title_named[parent] or self._is_title_named[nodes.parents[parent]]
        return 1.5 * is_linked + bool(nodes.flags[parent] & HEADING) + 0.7 * bool(is_named)
