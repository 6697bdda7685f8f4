"""Select the field that holds each record's publication date."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np

from webtext_scrapy.core.dom.tags import HEADING
from webtext_scrapy.core.records.date_values import DateParser
from webtext_scrapy.core.records.markers import MAX_FIELD_CHARACTERS
from webtext_scrapy.core.records.record_list import Field, RecordList, sample_field
from webtext_scrapy.core.utils.arrays import BoolArray

type Dates = list[str | None]

_PUBLICATION_LABEL = re.compile(
    r"publi|post|filed|decided|decision|releas|issued|creat|asked|answered|发[布表]|發[布佈表]"
)
_OTHER_LABEL = re.compile(
    r"join|regist|since|seit|dabei|inscri|\bedit|\bupdat|modif|argu|deadline|expir|mitglied"
    r"|\blast.?(?:post|repl|seen|login|activ|visit|online|edit|updat)"
    r"|closing|bearbeitet|注[册冊]|註冊|加入|登[录錄]|[编編][辑輯]|更新|截止|最[后後]|регистр"
)
_MAX_FIELD_COUNT = 20
# A field has a date in at least this fraction of the records.
_MIN_DATE_RATIO = 0.3
# A longer text is a title or a sentence, whose date is that of something else.
_MAX_DATE_BYTES = 35
# A date that applies to the following records is at most this many text nodes before the first.
_MAX_SECTION_DISTANCE = 12


def read_entry_dates(records: RecordList, urls: Sequence[str]) -> Dates:
    reader = _DateReader(records, urls)
    dates = reader.read_fields(reader.find_candidates(), is_thread=False)
    return dates if 2 * dates.count(None) < len(dates) else reader.fill_section_dates(dates)


def read_post_dates(records: RecordList) -> Dates:
    reader = _DateReader(records, [""] * records.count)
    candidates = reader.exclude_other_dates(reader.find_candidates())
    return reader.fill_irregular_dates(reader.read_fields(candidates, is_thread=True), candidates)


class _DateReader:
    def __init__(self, records: RecordList, urls: Sequence[str]) -> None:
        self._records, self._urls, self._nodes = records, urls, records.nodes
        self._markers = records.markers
        self._parser = DateParser(records.markers)

    def find_candidates(self) -> BoolArray:
        """Return a mask of the text nodes that can show a date."""
        markers, nodes = self._markers, self._nodes
        is_named = markers.match_names("date")
        is_named = (is_named | is_named[markers.paths.parents])[markers.text_parents]
        is_year = np.fromiter(map(str.isdecimal, markers.stripped_texts), np.bool_)
        is_year &= nodes.text_lengths == len("YYYY")
        return markers.is_date | is_year | (is_named & (nodes.text_lengths <= MAX_FIELD_CHARACTERS))

    def exclude_other_dates(self, candidates: BoolArray) -> BoolArray:
        """Remove the dates on which users joined and posts were edited."""
        for text in candidates.nonzero()[0].tolist():
            label = self._parser.read_label(text)
            if match := _OTHER_LABEL.search(label):
                # "3 May 2024 (edited)" starts with the date of publication.
                own_text = self._nodes.text_nodes[text]
                candidates[text] = match.end() <= len(own_text) and any(
                    map(str.isdigit, own_text[: match.start()])
                )
        return candidates

    def read_fields(self, candidates: BoolArray, *, is_thread: bool) -> Dates:
        dates = self._read_best_fields(candidates, is_thread)
        if None in dates and self._parser.context.fetched_at and not any(dates):
            # Relative dates in most languages are not among the candidates.
            is_short = self._nodes.text_lengths < _MAX_DATE_BYTES
            dates = self._read_best_fields(
                is_short & ~candidates & ~self._markers.is_date, is_thread
            )
        return dates

    def fill_irregular_dates(self, dates: Dates, candidates: BoolArray) -> Dates:
        """Give each post without the group's date field the first date outside its body."""
        records, parser = self._records, self._parser
        for record, anchor in enumerate(records.anchor_ranges):
            if dates[record] is None:
                texts = (
                    text
                    for text in records.ranges[record]
                    if candidates[text] and text not in anchor
                )
                root = records.get_own_root(record)
                date = None if root is None else parser.parse_empty_elements(root)
                # A relative date that is not resolved must not give way to some other date.
                first_text = next((text for text in texts if self._markers.is_date[text]), None)
                dates[record] = date or (
                    None if first_text is None else parser.parse_text_node(first_text)
                )
        return dates

    def fill_section_dates(self, dates: Dates) -> Dates:
        """Give each entry without a date that of the heading above its section."""
        ranges, nodes = self._records.ranges, self._nodes
        gaps = [range(max(ranges[0].start - _MAX_SECTION_DISTANCE, 0), ranges[0].start)]
        gaps += [range(left.stop, right.start) for left, right in pairwise(ranges)]
        headings = {
            text: date
            for gap in gaps
            for text in gap
            if self._markers.is_date[text] and (date := self._parser.parse_text_node(text))
        }
        texts = [*headings]
        if not texts:
            return dates
        # A lone date that is no heading can be the current date or the page's.
        if texts[-1] < ranges[0].start and not nodes.flags[nodes.text_parents[texts[-1]]] & HEADING:
            return dates
        section_dates = [None, *headings.values()]
        return [
            date or section_dates[bisect_right(texts, record.start)]
            for date, record in zip(dates, ranges, strict=True)
        ]

    def _read_best_fields(self, candidates: BoolArray, is_thread: bool) -> Dates:
        fields = self._records.find_fields(candidates)[:_MAX_FIELD_COUNT]
        scores = [self._score_field(field, is_thread) for field in fields]
        min_score = max(max(scores, default=0) - 1, 0)
        dates: Dates = [None] * self._records.count
        for index in sorted(range(len(fields)), key=lambda index: -round(scores[index], 1)):
            for record, text in fields[index].items() if scores[index] > min_score else ():
                dates[record] = dates[record] or self._parser.parse_text_node(
                    text, self._urls[record]
                )
        return dates

    def _score_field(self, field: Field, is_thread: bool) -> float:
        records, parser, sample = self._records, self._parser, sample_field(field)
        dates = [
            date
            for record, text in sample
            if (date := parser.parse_text_node(text, self._urls[record]))
        ]
        coverage = len(dates) / len(sample) * len(field) / records.count
        if coverage < _MIN_DATE_RATIO:
            return 0
        labels = [parser.read_label(text) for _, text in sample[:3]]
        score = 2 * coverage + 0.5 * any(map(_PUBLICATION_LABEL.search, labels))
        texts = [text for _, text in sample]
        if not is_thread:
            score -= 0.7 * all(map(_OTHER_LABEL.search, labels))
            byte_count = fmean(len(self._nodes.text_nodes[text].strip().encode()) for text in texts)
            return score - min(max(byte_count / _MAX_DATE_BYTES - 1, 0), 1.5)
        block_lengths = self._markers.document.blocks.lengths[self._markers.text_blocks[texts]]
        score -= 0.5 * fmean(text in records.anchor_ranges[record] for record, text in sample)
        score -= 2 * bool(block_lengths.mean() > MAX_FIELD_CHARACTERS)
        score += 0.5 * fmean("T" in date for date in dates)
        return score + 0.5 * (dates in (sorted(dates), sorted(dates, reverse=True)))
