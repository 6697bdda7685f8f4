"""Superscripts, struck text, lists, notes, callouts, icons and players, in each format."""

import cmarkgfm
import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.annotated_pages import build_annotated_page
from tests.render.round_trip import assert_round_trip


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("modulo-2<sup>32</sup>", "modulo-2³²"),
        ("10<sup>−3</sup> H<sub>2</sub>O", "10⁻³ H₂O"),
        ("2<sup>n - 1</sup>", "2ⁿ⁻¹"),
        ("2<sup><i>n</i>+1</sup>", "2ⁿ⁺¹"),
        ("e<sup>i<i>π</i></sup> V<sub>dc</sub>", "e^(iπ) V_(dc)"),
        ('m<span style="vertical-align: super">2</span>', "m²"),
        ("1<sup>st</sup> Acme<sup>®</sup> fact<sup>[3]</sup>", "1st Acme® fact[3]"),
        ("<sub>Credit</sub>", "Credit"),
        ("Tickets <sub>(see the link)</sub>", "Tickets (see the link)"),
    ],
)
def test_superscripts_and_subscripts(html, text):
    page = build_annotated_page(f"<p>{html}</p>")
    assert page.text == text
    assert_round_trip(page)


def test_superscript_in_code_block():
    assert build_annotated_page("<pre>n &lt; 2<sup>64</sup></pre>").text == "n < 2⁶⁴"


@pytest.mark.parametrize(
    ("html", "text", "markdown"),
    [
        ("<del>£120</del>£80", "~~£120~~£80", "~~£120~~£80"),
        ("原价<s>¥12</s>现价", "原价~~¥12~~现价", "原价 ~~¥12~~现价"),
        ('<i style="text-decoration:line-through">a b</i> c', "~~a b~~ c", "~~*a b*~~ c"),
        ("<s>a<br>b</s> c", "~~a~~\n~~b~~ c", "~~a~~  \n~~b~~ c"),
    ],
)
def test_struck_text_is_marked(html, text, markdown):
    page = build_annotated_page(f"<p>{html}</p>")
    assert (page.text, page.markdown) == (text, markdown)
    assert_round_trip(page)


@pytest.mark.parametrize(
    ("html", "text", "markdown"),
    [
        ("<ol><li>a<li>b</ol>", "a\nb", "1. a\n2. b"),
        ("<ol start=5><li>a<li>b</ol>", "5. a\n6. b", "5. a\n6. b"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n1. b", "- 2. a\n- 1. b"),
        ("<ol><li>a<li value=7>b<li>c</ol>", "1. a\n7. b\n8. c", "- 1. a\n- 7. b\n- 8. c"),
        ("<ol><li data-drop>a<li>b<li>c</ol>", "2. b\n3. c", "2. b\n3. c"),
        ("<ol type=A><li>a<li>b</ol>", "A. a\nB. b", "- A. a\n- B. b"),
        ("<ol type=i start=14><li>a<li>b</ol>", "xiv. a\nxv. b", "- xiv. a\n- xv. b"),
    ],
)
def test_ordered_list_keeps_its_numbers(html, text, markdown):
    page = build_annotated_page(html)
    assert (page.text, page.markdown) == (text, markdown)
    assert build_annotated_page(page.html).text == text


REFERENCE = '<sup><a href="#n">1</a></sup>'


@pytest.mark.parametrize(
    ("reference", "note"),
    [
        (REFERENCE, '<ol><li id="n"><p>Source. <a href="#r">↩︎</a></p></li></ol>'),
        (REFERENCE, '<div id="n"><sup>1</sup><p>Source.</p></div>'),
        (REFERENCE, '<p id="n">1. Source.</p>'),
        (REFERENCE, '<dl><dt id="n">1</dt><dd>Source.</dd></dl>'),
        (REFERENCE, '<table id="n"><tr><td>[1]</td><td>Source.</td></tr></table>'),
        (REFERENCE, '<ol data-drop><li id="n"><b><a href="#r">^</a></b> Source.</li></ol>'),
        ('<a href="#n">[1]</a>', '<p><a name="n" href="#r">[1]</a> Source.</p>'),
        ('<a href="story.html#n"><sup>1</sup></a>', '<p><a id="n"></a>Source.</p>'),
        ('<span class="sidenote">Source.</span>', ""),
        ('<label>1</label><span class="marginnote"><sup>1</sup> Source.</span>', ""),
    ],
)
def test_footnote(reference, note):
    page = build_annotated_page(f"<p>Claim.{reference} Next.</p>{note}")
    assert page.markdown == "Claim.[^1] Next.\n\n[^1]: Source."
    assert page.text == "Claim.[1] Next.\n\n[1] Source."
    assert page.html == (
        '<p>Claim.<sup><a href="#footnote-1">1</a></sup> Next.</p>\n'
        '<div class="footnote" id="footnote-1"><sup>1</sup> Source.</div>'
    )


def test_footnotes_in_one_paragraph_stay_separate():
    page = build_annotated_page(
        '<p>A<a href="#a">[1]</a>(x) B<a href="#b">[2]</a> C<a href="#a">[1]</a></p>'
        '<p><a name="a"></a>[1] One <i>two</i><br><a name="b"></a>[2] Three</p>'
    )
    assert page.markdown == "A[^1]\\(x) B[^2] C[^1]\n\n[^1]: One *two*\n\n[^2]: Three"


def test_link_to_a_section_is_no_footnote():
    page = build_annotated_page(f'<p>See{REFERENCE}</p><h2 id="n">Usage</h2><p>Text</p>')
    assert page.text == "See¹\n\nUsage\n\nText"


@pytest.mark.parametrize(
    "callout",
    [
        '<div class="admonition warning"><p class="admonition-title">Warning</p><p>Hot.</p></div>',
        '<div class="bd-callout"><div class="callout-title">Warning</div><p>Hot.</p></div>',
        '<div class="caution"><h3>Warning</h3><p>Hot.</p></div>',
        '<aside role="note"><p><b>Warning</b></p>Hot.</aside>',
    ],
)
def test_callout_is_a_quotation_with_its_label(callout):
    page = build_annotated_page(f"<p>Text</p>{callout}")
    assert page.markdown == "Text\n\n> **Warning**\n>\n> Hot."
    assert_round_trip(page)


def test_definition_list_keeps_its_pairs():
    page = build_annotated_page(
        '<dl><dt class="sig"><b>open</b>(<em>a</em>, *)</dt><dd><p>Opens.</p><pre>x</pre></dd>'
        "<dt>-v<dt>--verbose<dd>Logs.</dl>"
    )
    assert page.text == "open(a, *)\nOpens.\n\nx\n\n-v\n--verbose\nLogs."
    assert page.markdown == (
        "- `open(a, *)`\n\n  Opens.\n\n  ```\n  x\n  ```\n\n- **-v**  \n  **--verbose**\n\n  Logs."
    )
    assert "<dt>-v</dt>\n<dt>--verbose</dt>\n<dd>Logs.</dd>" in page.html


@pytest.mark.parametrize(
    ("icon", "label"),
    [
        ('<img src="/y.png" alt="Yes" width="16">', "Yes"),
        ('<svg aria-label="Yes"><path d="M0"/></svg>', "Yes"),
        ("<svg><title>Yes</title></svg>", "Yes"),
        ('<i class="icon"></i><span class="sr-only">Yes</span>', "Yes"),
        ('<i class="fa fa-check"></i>', "✓"),
        ('<input type="checkbox" checked disabled>', "☑"),
    ],
)
def test_icon_in_cell_gives_its_label(icon, label):
    page = build_annotated_page(f"<table><tr><td>A<td>{icon}<tr><td>B<td>{icon}</table>")
    assert page.text == f"A\t{label}\nB\t{label}"
    assert page.markdown.endswith(f"| B | {label} |")


@pytest.mark.parametrize(
    ("player", "link"),
    [
        ('<iframe src="/embed/1" title="Film"></iframe>', "[Film](https://example.com/embed/1)"),
        (
            '<iframe data-src="/v" title="Film" allowfullscreen></iframe>',
            "[Film](https://example.com/v)",
        ),
        ('<video title="Film"><source src="/a.mp4"></video>', "[Film](https://example.com/a.mp4)"),
        ('<iframe src="/ad.html"></iframe>', ""),
        ('<video src="javascript:a()"></video>', ""),
    ],
)
def test_player_leaves_its_link(player, link):
    page = build_annotated_page(f"<p>A</p>{player}<p>B</p>")
    assert page.markdown == "\n\n".join(filter(None, ("A", link, "B")))
    assert page.text == "A\n\nB"


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("See https://a.example/b_c now", "See https://a.example/b_c now"),
        ("See https://a.example/~b/_c_.", "See <https://a.example/~b/_c_>."),
        ("See www.a.example/~b", "See [www.a.example/\\~b](http://www.a.example/~b)"),
    ],
)
def test_bare_url_has_no_backslash(text, markdown):
    assert build_annotated_page(f"<p>{text}</p>").markdown == markdown


URL_TOKENS = ["https://a.example/", "www.a.example/", "<b>", "</b>", "&lt;", *"_*~[]()\\|&`! a中."]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(URL_TOKENS), max_size=10).map("".join))
def test_github_reads_back_text_with_bare_urls(html):
    page = build_annotated_page(f"<p>See {html}</p>")
    rendered = cmarkgfm.github_flavored_markdown_to_html(page.markdown)
    assert lxml.html.fromstring(rendered).text_content() == page.text
