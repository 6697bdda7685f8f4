"""Find a date that a byline does not display as one piece of text."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.metadata.bylines import get_text_parents, get_text_parts
from webtext_scrapy.core.metadata.dates.absolute import find_dates
from webtext_scrapy.core.metadata.dates.context import DateContext
from webtext_scrapy.core.metadata.dates.parsing import (
    MAX_DATE_CHARACTERS,
    parse_date_attributes,
    parse_date_value,
)

# Calendar widgets display "17 2025-03" or "2025 03/17".
_WIDGET_PATTERNS = (
    re.compile(r"(?P<day>\d\d?) (?P<year>\d{4})[-/.](?P<month>\d\d?)"),
    re.compile(r"(?P<year>\d{4}) (?P<month>\d\d?)[-/.](?P<day>\d\d?)"),
)
_YEAR = re.compile(r"20\d\d")
_MAX_PART_CHARACTERS, _MAX_TOOLTIP_CHARACTERS = 10, 40
_MAX_TIME_ELEMENTS = 3


def find_title_dates(article: ArticleRegion, context: DateContext) -> Iterator[str]:
    """Yield a date that has its own element at either end of the title's block."""
    for block in article.title_blocks:
        parts = get_text_parts(article, block)
        for part in (parts[-1], parts[0]) if len(parts) > 1 else ():
            yield from _parse_whole_date(part, context)


def find_split_dates(
    article: ArticleRegion, blocks: list[int], context: DateContext
) -> Iterator[str]:
    """Yield a date whose day, month and year are in consecutive elements."""
    if not any(_YEAR.search(article.nodes.block_texts[block]) for block in blocks):
        return
    parts = (part for block in sorted(blocks) for part in get_text_parts(article, block))
    for is_short, group in groupby(parts, lambda part: len(part) <= _MAX_PART_CHARACTERS):
        texts = [*group]
        for index in range(len(texts) - 1) if is_short else ():
            if texts[index].isdecimal() or texts[index + 1].isdecimal():
                yield from _parse_whole_date(" ".join(texts[index : index + 3]), context)
                yield from _parse_whole_date(" ".join(texts[index : index + 2]), context)


def find_tooltip_dates(
    article: ArticleRegion, blocks: list[int], context: DateContext
) -> Iterator[str]:
    """Yield the date in the `title` of a text such as "last week"."""
    for node in (node for block in blocks for node in get_text_parents(article, block)):
        tooltip = article.nodes.elements[node].get("title", "")
        if 0 < len(tooltip) <= _MAX_TOOLTIP_CHARACTERS and (
            iso := parse_date_value(tooltip, context)
        ):
            yield iso


def find_empty_time_dates(article: ArticleRegion, context: DateContext) -> Iterator[str]:
    """Yield the date of a <time> in the article whose text a script writes."""
    start = min(article.title_blocks.start, article.content_range.start)
    container = article.nodes.find_container(range(start, article.content_range.stop))
    if not container:
        return
    times = [*islice(article.nodes.elements[container].iter("time"), _MAX_TIME_ELEMENTS)]
    # Teasers and comments come in groups.
    for element in times if len(times) < _MAX_TIME_ELEMENTS else ():
        if not len(element) and not element.text:
            yield from filter(None, [parse_date_attributes(element, context)])


def _parse_whole_date(text: str, context: DateContext) -> Iterator[str]:
    for pattern in _WIDGET_PATTERNS:
        if match := pattern.fullmatch(text):
            text = match.expand(r"\g<year>-\g<month>-\g<day>")
    for start, end, iso in find_dates(text[:MAX_DATE_CHARACTERS], context):
        if iso and end - start == len(text):
            yield iso
