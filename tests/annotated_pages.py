"""Pages whose title and content blocks are given, so that a test does not depend on the model."""

import json

from webtext_scrapy import Page, Status
from webtext_scrapy.core.dom.document import parse_html
from webtext_scrapy.core.extraction.assembly import Extraction
from webtext_scrapy.core.extraction.regions import build_region
from webtext_scrapy.core.layout.document import analyze_layout
from webtext_scrapy.core.source.preprocess import preprocess_html

URL = "https://example.com/news/story.html"
PARAGRAPHS = "<p>The ferry runs again, and the first crossing was full.</p>" * 3


def build_json_ld(**values):
    data = {"@type": "NewsArticle", **values}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def build_annotated_page(
    body=PARAGRAPHS, *, head="", above="", below="", after="", lang="", url=URL, **options
):
    """`above` and `below` surround the title, and `after` follows the body."""
    html = (
        f'<html lang="{lang}"><head>{head}</head><body>{above}<div>'
        "<h1 data-title>Ferry returns</h1>"
        f"{below}<div data-body>{body}</div>{after}</div></body></html>"
    )
    return parse_annotated_page(html, url, **options)


def parse_document(html, url=URL, fetched_at=None):
    """Run stages 1 to 3."""
    return analyze_layout(parse_html(preprocess_html(html), url, fetched_at=fetched_at))


def find_annotated_blocks(document, attribute):
    """Return the blocks that start in an element with `attribute`."""
    nodes = document.dom.nodes
    text_nodes, end = set(), 0
    for node, element in enumerate(nodes.elements):
        if element.get(attribute) is not None and nodes.text_starts[node] >= end:
            end = nodes.text_ends[node]
            text_nodes.update(range(nodes.text_starts[node], end))
    return {block for block, offset in enumerate(nodes.block_offsets) if offset in text_nodes}


def parse_annotated_page(html, url=URL, **options):
    """The content is in `data-body` but not in `data-drop`; the title is in `data-title`."""
    document = parse_document(html, url, **options)
    title, body, dropped = (
        find_annotated_blocks(document, f"data-{name}") for name in ("title", "body", "drop")
    )
    title_blocks = range(min(title), max(title) + 1) if title else range(0)
    region = build_region(document, "Ferry returns", title_blocks, sorted(body - dropped))
    return Page(Extraction(Status.OK, 1.0, region, (region,)))
