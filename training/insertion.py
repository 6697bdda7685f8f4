"""Insert content structures and boilerplate between the paragraphs of a real page."""

from random import Random

import numpy as np
from lxml import etree

from benchmarks.insertion import find_paragraph_pairs, insert_html
from training.synthetic.layout import Layout
from training.synthetic.structures import (
    build_boilerplate_structure,
    build_closing_lines,
    build_content_structure,
)
from training.synthetic.text import (
    MIN_SENTENCE_COUNT,
    TextGenerator,
    choose_phrase,
    split_sentences,
)
from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.parser import INVALID_XML_CHARACTERS, Element
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.utils.arrays import FloatArray

# No feature reads this attribute, which holds the label of an inserted element.
_LABEL_ATTRIBUTE = "data-training-label"
_MAX_INSERTION_COUNT = 4
_CONTENT_PROBABILITY, _CLOSING_PROBABILITY = 0.7, 0.2
# A short inserted line has at least this weight: F1 barely sees its loss, but a reader does.
_MIN_INSERTED_WEIGHT = 0.04


def insert_structures(nodes: NodeIndex, blocks: list[int], text: str, random: Random) -> bool:
    """Insert structures made of the sentences of `text`. Return whether there was a position."""
    pairs = find_paragraph_pairs(nodes, blocks)
    if not pairs or len(split_sentences(text)) < MIN_SENTENCE_COUNT:
        return False
    # Reversed words, so that an inserted sentence is no duplicate of a sentence of the page.
    generator = TextGenerator("\n".join(map(_reverse_sentence, split_sentences(text))), random)
    layout = Layout(generator, random)
    for paragraph, _ in random.sample(pairs, min(len(pairs), _MAX_INSERTION_COUNT)):
        if random.random() < _CONTENT_PROBABILITY:
            _insert_labelled(paragraph, build_content_structure(layout, str), "1")
        else:
            _insert_labelled(paragraph, build_boilerplate_structure(layout), "0")
    if random.random() < _CLOSING_PROBABILITY:
        _insert_labelled(pairs[-1][1], build_closing_lines(layout, str), "1")
    return True


def _reverse_sentence(sentence: str) -> str:
    words = sentence[:-1].split() if " " in sentence else [sentence[-2::-1]]
    return " ".join(reversed(words)).capitalize().ljust(12, "…") + sentence[-1]


def _insert_labelled(paragraph: Element, html: str, label: str) -> None:
    for element in insert_html(paragraph, html):
        element.set(_LABEL_ATTRIBUTE, label)


def apply_inserted_labels(
    document: ParsedDocument, labels: FloatArray, weights: FloatArray
) -> None:
    """Overwrite the `labels` and `weights` of the blocks that `insert_structures` added."""
    blocks = document.blocks
    for node, element in enumerate(document.dom.nodes.elements):
        if label := element.get(_LABEL_ATTRIBUTE):
            inserted = slice(blocks.node_starts[node], blocks.node_ends[node])
            labels[inserted] = float(label)
            min_weight = _MIN_INSERTED_WEIGHT * (4 / max(4, inserted.stop - inserted.start)) ** 0.5
            weights[inserted] = np.maximum(weights[inserted], min_weight)


def insert_promotions(nodes: NodeIndex, blocks: list[int], random: Random) -> None:
    """Insert lines such as "Read also", with the markup of the body's paragraphs."""
    elements = (nodes.elements[nodes.block_nodes[block]] for block in blocks)
    paragraphs = [element for element in elements if element.tag == "p"]
    for paragraph in [*random.sample(paragraphs, min(len(paragraphs), 1)), *paragraphs[-1:]]:
        words = INVALID_XML_CHARACTERS.sub("", random.choice(nodes.block_texts)).split()
        promotion = etree.Element("p")
        label = etree.SubElement(promotion, random.choice(("span", "strong", "em")))
        label.text = choose_phrase("en", "promo", random).replace("{words}", "")
        if label.text.endswith(" "):
            etree.SubElement(promotion, "a", href="/").text = " ".join(words[:12])
        if classes := INVALID_XML_CHARACTERS.sub("", paragraph.get("class", "")):
            promotion.set("class", classes)
        paragraph.addnext(promotion)
