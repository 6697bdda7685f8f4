"""The guarantees of `select_content`, with given probabilities in place of the model's."""

import re
from itertools import compress

import numpy as np
import pytest

from tests.annotated_pages import parse_document
from tests.pages import BEES, FERRY
from webtext_scrapy.core.classification.postprocessing import select_content

PROBABILITY = re.compile(r"@([\d.]+)")


def select_texts(middle, after=""):
    """A block has the probability after its "@", or 0.95. Return what is kept of the arguments."""
    document = parse_document(f"<div><p>{FERRY[0]}</p>{middle}<p>{FERRY[1]}</p></div>{after}")
    texts = document.dom.nodes.block_texts
    probabilities = np.array([float((PROBABILITY.findall(t) or [0.95])[0]) for t in texts])
    mask = select_content(document, probabilities, np.zeros(len(texts), np.bool_))
    return [PROBABILITY.sub("", text) for text in compress(texts, mask) if text not in FERRY]


@pytest.mark.parametrize(
    "template",
    [
        "<table><tr><td>one@{}<td>two@{}<tr><td>six@{}<td>ten@{}</table>",
        "<ul><li>one@{}<li>two@{}<li>six@{}<li>ten@{}</ul>",
        "<dl><dt>one@{}<dd>two@{}<dt>six@{}<dd>ten@{}</dl>",
        "<blockquote><p>one@{}<p>two@{}<p>six@{}</p><footer>ten@{}</footer></blockquote>",
    ],
)
def test_structure_is_kept_or_dropped_whole(template):
    assert select_texts("", template.format(0.9, 0.01, 0.9, 0.9)) == ["one", "two", "six", "ten"]
    assert select_texts("", template.format(0.01, 0.7, 0.01, 0.01)) == []


def test_uncertain_structure_is_kept_only_between_paragraphs():
    callout = "<div><p>Warning@0.05</p><p>Do not lean on the rail.@0.35</p></div>"
    assert select_texts(callout) == ["Warning", "Do not lean on the rail."]
    assert select_texts("", callout) == []


def test_boilerplate_between_paragraphs_is_dropped():
    assert select_texts("<div>Advertisement@0.01</div>") == []


def test_code_between_paragraphs_is_always_kept():
    assert select_texts("<pre>1\n2\n3@0.0</pre>") == ["1\n2\n3"]


def test_heading_of_kept_content_is_kept():
    assert select_texts("", f"<h2>Bees@0.15</h2><p>{BEES[0]}</p><h2>More@0.15</h2>") == [
        "Bees",
        BEES[0],
    ]


@pytest.mark.parametrize(
    ("attributes", "control", "is_kept"),
    [
        ("", "", False),
        ('id="x7"', "", False),
        ('id="x7"', '<a href="#x7"></a>', True),
        ('class="accordion"', "", True),
    ],
)
def test_hidden_text_is_kept_only_if_expandable(attributes, control, is_kept):
    html = f'{control}<div {attributes} style="display:none"><p>{BEES[0]}</p></div>'
    assert select_texts(html) == [BEES[0]] * is_kept


def test_placeholder_is_dropped_but_prose_about_it_is_kept():
    prose = "Write {{ name }} where the greeting goes."
    assert select_texts(f"<p>By {{{{ post.author }}}}</p><p>{prose}</p>") == [prose]


def test_duplicate_is_dropped_but_repeated_cells_are_kept():
    assert select_texts(f"<p>{BEES[0]}</p>", f"<section>{BEES[0]}</section>") == [BEES[0]]
    cell = BEES[1][:65]
    table = f'<table><tr><td>a<td>{cell}<tr class="odd"><td>b<td>{cell}</table>'
    assert select_texts(table) == ["a", cell, "b", cell]


def test_uncertain_box_outside_container_is_dropped():
    assert select_texts("", "<section><h2>Hours@0.6</h2><p>Open on Fridays@0.7</p></section>") == []
    assert select_texts("", "<section><p>Open on Fridays@0.9</p></section>") == ["Open on Fridays"]


def test_remark_repeated_in_later_section_is_kept():
    lines = [BEES[0], "One", "Two", "Six", "Ten", BEES[0]]
    html = "".join(f"<p>{line}</p>" for line in lines[:-1]) + f"<section>{BEES[0]}</section>"
    assert select_texts(html) == lines
