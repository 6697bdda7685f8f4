"""Derive further examples from a labelled page, by edits that keep its labels true."""

import string
from random import Random
from zlib import crc32

from lxml import etree

from training.examples import Example, parse_document
from training.insertion import apply_inserted_labels, insert_promotions, insert_structures
from training.labels import find_ambiguous_blocks, label_by_text
from training.weights import SYNTHETIC_CONTEXT_EXPONENT, compute_block_weights
from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.parser import INVALID_XML_CHARACTERS, Element
from webtext_scrapy.core.status import PageType

# Older pages have a <div> in place of these.
_HTML5_TAGS = ("article", "main", "nav", "aside", "header", "footer", "section", "figure")
_ROLE_ATTRIBUTES = ("role", "itemprop", "data-testid", "data-component")
_CYRILLIC_LETTERS = "абвгдежзиклмнопрстуфхцчшыя"
# The range of the length in bytes of a truncated body.
_TRUNCATED_LENGTHS = (80, 900)
# The probabilities that a body is truncated or emptied, that it is emptied, and that it gets
# promotions among its paragraphs.
_TRUNCATION_PROBABILITY, _EMPTYING_PROBABILITY, _PROMOTION_PROBABILITY = 0.55, 0.15, 0.4


def augment_example(
    example: Example, random: Random, weight: float, *, with_structures: bool = False
) -> Example | None:
    """Return a copy of `example` with random edits, or with structures inserted into its body."""
    sample, page_type, title = example.sample, example.page_type, example.title
    original = parse_document(sample.read_html())
    assert original is not None
    root, nodes = original.dom.root, original.dom.nodes
    is_content = (example.labels > 0.5) | find_ambiguous_blocks(original, example.labels)
    if not (blocks := is_content.nonzero()[0].tolist()):
        return None
    if with_structures:
        if not insert_structures(nodes, blocks, sample.text or "", random):
            return None
    elif page_type is PageType.ARTICLE:
        if (draw := random.random()) < _TRUNCATION_PROBABILITY:
            length = random.uniform(*_TRUNCATED_LENGTHS) * (draw >= _EMPTYING_PROBABILITY)
            blocks = truncate_body(nodes, blocks, length)
            page_type = page_type if blocks else None
        if random.random() < _PROMOTION_PROBABILITY:
            insert_promotions(nodes, blocks, random)
    reference = "\n".join(nodes.block_texts[block] for block in blocks)
    if not with_structures or random.random() < 0.25:
        apply_random_edits(root, random)
    if random.random() < (0.15 if with_structures else 0.4):
        cipher = _substitute_letters(root, random)
        reference, title = reference.translate(cipher), title and title.translate(cipher)
    # Short or edited bodies must not be told from originals by the presence of a URL.
    url = random.choice((sample.url, None))
    document = parse_document(etree.tostring(root, method="html", encoding="unicode"), url)
    if document is None:
        return None
    labels = label_by_text(document.blocks, reference)
    weights = compute_block_weights(document, labels, SYNTHETIC_CONTEXT_EXPONENT)
    if with_structures:
        apply_inserted_labels(document, labels, weights)
    return Example(sample, document, labels, weights, weight, page_type, title)


def apply_random_edits(root: Element, random: Random) -> None:
    edits = [_anonymize_classes, _use_legacy_markup, _remove_metadata]
    for edit in random.sample(edits, random.randint(1, len(edits))):
        edit(root, random)


def truncate_body(nodes: NodeIndex, blocks: list[int], max_length: float) -> list[int]:
    """Empty the elements of `blocks` after `max_length` bytes, and return the remaining blocks."""
    remaining = []
    for block in blocks:
        start, end = nodes.block_offsets[block : block + 2]
        node = nodes.block_nodes[block]
        if max_length > 0 or (nodes.text_starts[node], nodes.text_ends[node]) != (start, end):
            remaining.append(block)
            max_length -= len(nodes.block_texts[block].strip().encode())
        else:
            del nodes.elements[node][:]
            nodes.elements[node].text = None
    return remaining


def _anonymize_classes(root: Element, random: Random) -> None:
    """Replace class names by meaningless ones, or remove them."""
    keeps_classes, salt = random.random() < 0.7, random.getrandbits(32)
    for element in root.iter():
        classes = element.get("class", "").strip()
        for name in ("class", "id", *_ROLE_ATTRIBUTES):
            element.attrib.pop(name, None)
        if classes and keeps_classes:
            digest = crc32(classes.split()[0].encode(), salt).to_bytes(4)
            element.set("class", "".join(string.ascii_lowercase[byte % 26] for byte in digest[:3]))


def _use_legacy_markup(root: Element, random: Random) -> None:
    """Remove HTML5 tags, and at random use layout tables, styled headings and <br> paragraphs."""
    has_tables, has_fonts, has_breaks = (random.random() < 0.4 for _ in range(3))
    for element in list(root.iter()):
        for name in _ROLE_ATTRIBUTES:
            element.attrib.pop(name, None)
        if element.tag in (*_HTML5_TAGS, "figcaption"):
            element.tag = "div"
        elif has_fonts and element.tag in ("h1", "h2", "h3", "h4"):
            size = "22" if element.tag == "h1" else "14"
            element.set("style", f"font-weight:bold;font-size:{size}px")
            element.tag = "div"
        elif has_breaks and element.tag == "p" and not element.attrib:
            element.tag = "font"
            element.extend([etree.Element("br"), etree.Element("br")])
        elif has_tables and element.tag == "div" and len(element) > 1 and random.random() < 0.3:
            children = list(element)
            element.tag = "table"
            etree.SubElement(etree.SubElement(element, "tr"), "td").extend(children)


def _remove_metadata(root: Element, random: Random) -> None:
    """Remove meta tags and JSON-LD, and at random the <title>."""
    tags = ["meta", "script", *(["title"] if random.random() < 0.3 else [])]
    etree.strip_elements(root, *tags, with_tail=False)


def _substitute_letters(root: Element, random: Random) -> dict[int, int]:
    """Permute the page's letters, which makes it an unknown language. Return the mapping."""
    alphabet = string.ascii_lowercase
    letters = "".join(random.sample(random.choice((alphabet, _CYRILLIC_LETTERS)), len(alphabet)))
    cipher = str.maketrans(alphabet + alphabet.upper(), letters + letters.upper())
    etree.strip_elements(root, "meta", "script", with_tail=False)
    for element in root.iter():
        if element.text:
            element.text = INVALID_XML_CHARACTERS.sub("", element.text).translate(cipher)
        if element.tail:
            element.tail = INVALID_XML_CHARACTERS.sub("", element.tail).translate(cipher)
    return cipher
