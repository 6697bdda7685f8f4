"""Exchange a real page's content for content of the other type, keeping the site's template.

The corpus's listings and articles come from different sites. Without these examples, the type
classifier would learn the templates instead of the content.
"""

from random import Random

import numpy as np
from lxml import etree

from benchmarks.insertion import insert_html
from training.augmentation import apply_random_edits, truncate_body
from training.examples import Example, parse_document
from training.synthetic.layout import Layout
from training.synthetic.text import TextGenerator
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.status import PageType


def transplant_content(
    example: Example, text: str, random: Random, weight: float
) -> Example | None:
    """Turn an article into a listing, or a listing into an article, with sentences of `text`."""
    document = parse_document(example.sample.read_html())
    assert document is not None
    layout = Layout(TextGenerator(text, random), random)
    is_article = example.page_type is PageType.ARTICLE
    convert = _convert_to_listing if is_article else _convert_to_article
    if not (title := convert(document, example, layout)):
        return None
    root = document.dom.root
    etree.strip_elements(root, "meta", "script", "title", with_tail=False)
    site = layout.generator.site
    etree.SubElement(root, "title").text = layout.choose_one(title, f"{title} - {site}", site)
    if random.random() < 0.5:
        apply_random_edits(root, random)
    url = layout.choose_one(None, example.sample.url) if not is_article else None
    result = parse_document(etree.tostring(root, method="html", encoding="unicode"), url)
    if result is None:
        return None
    zeros = np.zeros(result.blocks.count)
    page_type = PageType.LISTING if is_article else PageType.ARTICLE
    return Example(
        example.sample, result, zeros, zeros, weight, page_type, None, is_fully_labelled=False
    )


def _convert_to_listing(document: ParsedDocument, example: Example, layout: Layout) -> str | None:
    nodes, blocks = document.dom.nodes, (example.labels > 0.5).nonzero()[0].tolist()
    if not blocks or truncate_body(nodes, blocks, 0):
        return None
    title = layout.generator.create_phrase(layout.choose_one("box", "menu"))
    for heading in document.dom.root.iter("h1"):
        del heading[:]
        heading.text = title
    entries = layout.build_entries(6, 25, teasers=0.4)
    return title if _insert_after(nodes.elements[nodes.block_nodes[blocks[0]]], entries) else None


def _convert_to_article(document: ParsedDocument, example: Example, layout: Layout) -> str | None:
    """The page's list stays, as a list of related articles."""
    generator, nodes = layout.generator, document.dom.nodes
    titles = [entry.get("title") or "\0" for entry in example.sample.label.get("entries", ())]
    blocks = [b for b, text in enumerate(nodes.block_texts) if any(t in text for t in titles[:5])]
    if len(blocks) < 2:
        return None
    container = nodes.elements[nodes.find_container(range(blocks[0], blocks[-1] + 1))]
    container = (
        next(container.iterancestors("table"), container) if container.tag == "tbody" else container
    )
    title = generator.create_words(5, 12)
    body = layout.repeat_part(lambda: layout.build_line(generator.create_prose()), 1, 6)
    byline = layout.build_container("byline", generator.create_phrase("byline"))
    article = f"<div>{layout.build_title(title)}{byline}<div>{body}</div></div>"
    if not _insert_after(container, article):
        return None
    if (inserted := container.getnext()) is not None:
        inserted.addnext(container)
    return title


def _insert_after(element: Element, html: str) -> bool:
    return element.getparent() is not None and bool(insert_html(element, html))
