"""Plain text: white space, hidden and repeated content, and malformed markup."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.annotated_pages import build_annotated_page
from tests.pages import BEES, FERRY, MENU, build_paragraphs, build_story, join_paragraphs
from webtext_scrapy import extract
from webtext_scrapy.core.dom.document import parse_html
from webtext_scrapy.core.source.preprocess import preprocess_html


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>One</p><p>Two<br>lines</p>", "One\n\nTwo\nlines"),
        ("<ul><li>Tea<li>Milk</ul>", "Tea\nMilk"),
        ("<p><b>F</b>er<i>ry</i> <b>re</b>turns</p>", "Ferry returns"),
        ("<p><b>one</b>\n<b>two</b></p>", "one two"),
        ("<p>渡轮<b>恢复</b>\n   运营</p>", "渡轮恢复运营"),
        ("<p>여객선\n운항</p>", "여객선 운항"),
        ("<p>fer\xadry\u200b\x07&nbsp; now</p>", "ferry now"),
        ("<pre>if a:\n\n    b()<br>c()</pre>", "if a:\n\n    b()\nc()"),
        ("<p><ruby>渡<rt>dù</rt></ruby>轮</p>", "渡轮"),
        ('<p>Ferry<span style="display:none">spam</span> now</p>', "Ferry now"),
        ('<p title="<!-- a">Ferry</p><p>now --></p>', "Ferry\n\nnow -->"),
    ],
)
def test_render_text(html, text):
    assert build_annotated_page(html).text == text


@pytest.mark.parametrize(
    "template",
    [
        "<html><body>{menu}</body></html>{story}",
        "<html><body><form>{menu}{story}</form></body></html>",
        "{menu}" + "<div><font>" * 3000 + "{story}",
        "{menu}<iframe src='/ad'>{story}",
        "{menu}<nav><ul>" + "<li><a href='/a'>Link</a>" * 20 + "</ul>{story}",
    ],
    ids=["after </html>", "in a form", "unclosed tags", "unclosed iframe", "unclosed menu"],
)
def test_malformed_markup_loses_no_text(template):
    body = f"<article><h1>The ferry returns</h1>{build_paragraphs(FERRY)}</article>"
    assert extract(template.format(menu=MENU, story=body)).text == join_paragraphs(FERRY)


TAGS = st.sampled_from(["<p>", "</p>", "<div>", "</div>", "<b>", "</b>", "<br>", "<li>", "<td>"])


@given(st.lists(TAGS | st.sampled_from(["word", " ", "字"])).map("".join))
def test_blocks_contain_all_text_in_order(html):
    nodes = parse_html(preprocess_html(f"<body>{html}")).nodes
    assert "".join(nodes.block_texts).replace(" ", "") == re.sub("<[^>]+>| ", "", html)


def test_responsive_duplicate_is_dropped():
    copies = "".join(
        f'<div class="{name}">{build_paragraphs(BEES)}</div>' for name in ("wide", "narrow")
    )
    assert extract(build_story(copies)).text == join_paragraphs((*FERRY[:2], *BEES, FERRY[2]))


def test_repeated_line_is_kept():
    refrain = "Row, boys, row, for the tide is running home."
    verses = [line for verse in BEES for line in (verse, refrain)]
    assert extract(build_story(build_paragraphs(verses))).text.count(refrain) == len(BEES)


def test_hidden_text_is_dropped_unless_it_is_the_whole_body():
    assert extract(build_story(f"<div hidden><p>{BEES[0]}</p></div>")).text == join_paragraphs(
        FERRY
    )
    hidden_page = build_story().replace("<article>", '<article style="display:none">')
    assert extract(hidden_page).text == join_paragraphs(FERRY)


@pytest.mark.parametrize("header", ["", "<tr><th>Leaves</th><th>Arrives</th></tr>"])
def test_numeric_table_keeps_all_rows(header):
    rows = [(f"{hour}:15", f"{hour}:55") for hour in range(6, 23)]
    table = "".join(f"<tr><td>{leaves}</td><td>{arrives}</td></tr>" for leaves, arrives in rows)
    text = extract(build_story(f"<table>{header}{table}</table>")).text
    assert "\n".join(map("\t".join, rows)) in text
