"""The records in a report: their outlines in the block list, and the table of their fields."""

from collections.abc import Sequence
from string.templatelib import Template
from typing import NamedTuple

from webtext_scrapy import Page
from webtext_scrapy.core.extraction.assembly import Extraction
from webtext_scrapy.core.records.comments import find_comments
from webtext_scrapy.core.records.record_list import RecordList

MAX_LISTED_RECORDS = 50


class RecordOutline(NamedTuple):
    label: str
    blocks: range


def find_outlines(page: Page, extraction: Extraction) -> dict[int, RecordOutline]:
    """Map each block that is part of a record to the outline of that record."""
    stages, article = extraction.stages, extraction.main_article
    assert stages is not None
    record_lists: dict[str, RecordList] = {}
    if page.entries and (detection := stages.records.link_list):
        record_lists["Entry"] = detection.records
    if extraction.posts:
        record_lists["Post"] = extraction.posts.records
    if page.comments and article and (comments := find_comments(stages.records, article)):
        record_lists["Comment"] = comments.records
    outlines = (
        RecordOutline(label, records.markers.get_blocks(texts))
        for label, records in record_lists.items()
        for texts in records.ranges
    )
    return {block: outline for outline in outlines for block in outline.blocks}


def render_record_tables(page: Page) -> list[Template]:
    tables: dict[tuple[str, str, str], list[tuple[str | None, ...]]] = {
        ("Entries", "Title", "URL"): [(e.title, e.url, e.published) for e in page.entries],
        ("Posts", "Author", "Text"): [(p.author, p.text, p.published) for p in page.posts],
        ("Comments", "Author", "Text"): [(p.author, p.text, p.published) for p in page.comments],
    }
    return [_render_table(*headers, rows) for headers, rows in tables.items() if rows]


def _render_table(
    name: str, first_header: str, second_header: str, records: Sequence[Sequence[str | None]]
) -> Template:
    rows = [
        t"""<tr><td dir="auto">{first or ""}</td>
<td dir="auto"><span class="clamp">{second}</span></td><td>{(published or "")[:10]}</td></tr>"""
        for first, second, published in records[:MAX_LISTED_RECORDS]
    ]
    return t"""<section id="{name.lower()}"><h2>{name} <span class="hint">{len(rows)} of
{len(records):,}</span></h2><table><tr><th>{first_header}</th><th>{second_header}</th>
<th>Published</th></tr>{rows}</table></section>"""
