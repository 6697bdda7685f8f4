"""Text that a reader gets without a second request is body. Controls are not."""

from itertools import compress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.annotated_pages import build_annotated_page, parse_document
from tests.pages import BEES

PARAGRAPH = f"<p>{BEES[0]}</p>"


def get_visible_text(markup):
    document = parse_document(f"<body><p>Before</p>{markup}")
    return "".join(compress(document.dom.nodes.block_texts, ~document.blocks.is_hidden))


@pytest.mark.parametrize(
    "markup",
    [
        f'<div hidden="until-found">{PARAGRAPH}</div>',
        f'<div style="display:none">{PARAGRAPH}</div><a href="javascript:;">展开全文</a>',
        f"<p>{BEES[0][:50]}…</p><div hidden>{PARAGRAPH}</div><button>Show more</button>",
        f'<button aria-controls="x"></button><div id="x" hidden>{PARAGRAPH}</div>',
        f'<div style="font-size:0"><p style="font-size:1rem">{BEES[0]}</p></div>',
        f'<x-a><template shadowrootmode="closed">{PARAGRAPH}</template></x-a>',
        f'<iframe srcdoc="<title>Frame</title><script>a()</script>{PARAGRAPH}"></iframe>',
    ],
    ids=lambda markup: markup[:30],
)
def test_deferred_text_is_body(markup):
    assert get_visible_text(markup) == f"Before{BEES[0]}"


@pytest.mark.parametrize(
    "markup",
    [
        f'<div hidden>{PARAGRAPH}</div><a href="/other-story">Read more</a>',
        f'<button aria-controls="x"></button><div id="x" role="dialog" hidden>{PARAGRAPH}</div>',
        f'<div style="font-size:0">{PARAGRAPH}</div>',
        f"<template>{PARAGRAPH}</template>",
    ],
    ids=lambda markup: markup[:30],
)
def test_hidden_text_stays_hidden(markup):
    assert BEES[0] not in get_visible_text(markup)


def test_shadow_root_places_children_in_slots():
    page = build_annotated_page(
        '<x-a><template shadowrootmode="open"><h2><slot name="title">Untitled</slot></h2>'
        '<p><slot></slot></p><p><slot name="end">End</slot></p></template>'
        'One <b>two</b> three<span slot="title">Title</span></x-a>'
    )
    assert page.markdown == "## Title\n\nOne **two** three\n\nEnd"


def test_streamed_segments_replace_only_their_fallback():
    page = build_annotated_page(
        '<p>1</p><!--$?--><template id="B:0"></template>Wait<p>Loading</p><!--/$--><p>5</p>',
        after='<div hidden id="S:0"><p>2</p><template id="P:1"></template><p>4</p></div>'
        '<div hidden id="S:1"><p>3</p></div>',
    )
    assert page.text.split() == ["1", "2", "3", "4", "5"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('Setup<a href="#setup">¶</a>', "Setup"),
        ('<a href="#setup">#</a> Setup', "Setup"),
        ('Setup <span><a href="/page#setup"><span>🔗</span></a></span>', "Setup"),
        ('历史<span>[<a href="/w?action=edit">编辑源代码</a>]</span>', "历史"),
        ('<a href="#edit">Edit</a>', "Edit"),
        ('Learn <a href="/c">C#</a>', "Learn C#"),
    ],
)
def test_heading_controls_are_removed(markup, text):
    assert build_annotated_page(f"<h2>{markup}</h2>").text == text


TOKENS = [
    *("<pre>", "</pre>", "<code>", "</code>", "<table>", "<tr>", "<td>", "</table>", "<br>", "<p>"),
    *("<div class=code>", "<div class=line>", "<span class=linenos>", "</div>", "</span>", "<h2>"),
    *("<math>", "<mfrac>", "<mover>", "<mi>", "</math>", "<span class='math inline'>", "<sup>"),
    *(
        "<template shadowrootmode=open>",
        "</template>",
        "<slot>",
        "<template id=B:0>",
        "<div id=S:0>",
    ),
    *("<a href=#n>", "</a>", "<li id=n>", "<dt id=n>", "<dd>", "<span class=sidenote>", "<button>"),
    *("<script type=math/tex>", "</script>", "<iframe srcdoc='<p>a'></iframe>", "<div hidden>"),
    *("<!--$?-->", "<!--/$-->", "1", "2", "word " * 15, "\n", "\x01", "$", "\\", "¶", "Read more"),
]


@given(st.lists(st.sampled_from(TOKENS), max_size=30).map("".join))
def test_arbitrary_markup_raises_no_error(markup):
    page = build_annotated_page(f"<p>Text</p>{markup}")
    assert all((page.text, page.markdown, page.html))
