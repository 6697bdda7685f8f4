"""Text, Markdown and HTML of given blocks."""

from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.annotated_pages import URL, build_annotated_page
from tests.case_checks import CASES
from tests.render.round_trip import assert_round_trip
from webtext_scrapy import extract


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>C#</h2><p>One<br>two<br><br>three</p>", "## C\\#\n\nOne  \ntwo\n\nthree"),
        (
            "<p>a <b>bold </b>and <i>italic</i> <code>x`y</code></p>",
            "a **bold** and *italic* ``x`y``",
        ),
        (
            "<p>他说<b>“你好”</b>就走了，<b>注意：</b>别动</p>",
            "他说“**你好**”就走了，**注意**：别动",
        ),
        ("<p><b>Note:</b> snake_case &amp; 2 * 3</p>", "**Note:** snake_case & 2 \\* 3"),
        (
            "<p>1. no list</p><p># no heading</p><p>&lt;b&gt;</p>",
            "1\\. no list\n\n\\# no heading\n\n\\<b>",
        ),
        (
            '<p>Go! <a href="a (1).html">far <b>away</b></a></p>',
            "Go! [far **away**](https://example.com/news/a%20%281%29.html)",
        ),
        ('<p>a <a href=" JaVa\tScript:alert(1)">b</a></p>', "a b"),
        ("<ul><li>a<ol><li>b<li>c</ol><li>d</ul>", "- a\n  1. b\n  2. c\n- d"),
        ("<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"),
        ('<ol start="9"><li>a<li><p>b<p>c</ol><ol><li>d</ol>', "9. a\n10. b\n\n    c\n\n1) d"),
        ("<p>a</p><blockquote><p>b<blockquote>c</blockquote></blockquote>", "a\n\n> b\n>\n> > c"),
        (
            '<pre><code class="language-py">if x:\n\n  ```</code></pre>',
            "````py\nif x:\n\n  ```\n````",
        ),
        ('<div class="highlight-sh"><div><pre>ls</pre></div></div>', "```sh\nls\n```"),
        (
            "<table><tr><th>a<th>b|c<tr><td><td><b>d</b></table>",
            "| a | b\\|c |\n| --- | --- |\n|  | **d** |",
        ),
        (
            '<p>a</p><img data-src="/i.png" src="data:," alt="[x]"><p>b</p>',
            "a\n\n![\\[x\\]](https://example.com/i.png)\n\nb",
        ),
        ('<h2><a href="#a">A</a></h2><p>a | b &lt;= c</p>', "## A\n\na | b <= c"),
        ("<dl><dt>a<dd>b</dl><dl><dt>c<dd>d</dl>", "- **a**\n\n  b\n\n- **c**\n\n  d"),
        (
            "<p>a</p><table><thead><tr><th>b<th>c</thead><tr><td>d<td><pre>e</pre><tr><td>f</table>",
            "a\n\n- b\n\n  c\n- d\n\n  ```\n  e\n  ```\n- f",
        ),
        ('<p>a <img src="/i.png"> b</p>', "a ![](https://example.com/i.png) b"),
    ],
)
def test_render_markdown(html, markdown):
    page = build_annotated_page(html)
    assert page.markdown == markdown
    assert_round_trip(page)


def test_html_has_only_structural_markup():
    page = build_annotated_page(
        '<h3 onclick="x()">H<sub>2</sub>O</h3><ul class="x"><li><a href="b" target="_top">b</a>'
        '</ul><table><tr><th colspan="2">&lt;c&gt;<tr><td rowspan="2">d<td>e<tr><td>f</table>',
        head='<base href="/docs/">',
    )
    assert page.html == (
        '<h3>H<sub>2</sub>O</h3>\n<ul>\n<li><a href="https://example.com/docs/b">b</a></li>\n'
        '</ul>\n<table>\n<tr><th colspan="2">&lt;c&gt;</th></tr>\n'
        '<tr><td rowspan="2">d</td><td>e</td></tr>\n<tr><td>f</td></tr>\n</table>'
    )


LONG_TEXT = "A long sentence of the page's main column. " * 12


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ("<tr><td><td>b<td>c<tr><td>d<td>&nbsp;<td>f", "\tb\tc\nd\t\tf"),
        ("<tr><td><p>a<p>b<td>c<br>d<tr><td>e<td><ul><li>f<li>g</ul>", "a b\tc d\ne\tf g"),
        ("<tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>d<td>e<td>f", "a\tb\t\tc\n\td\te\tf"),
        ("<tr><td rowspan=2>a<td>b<tr><td><tr><td>c<td>d", "a\tb\nc\td"),
        ("<thead><tr><th rowspan=0>a<th>b<tbody><tr><td>c<td>d", "a\tb\nc\td"),
        ("<tr><td colspan=999999999 rowspan=999999999>a<td>b<tr><td>c", "a\tb\n\tc"),
        ("<tr><td>one<tr><td>column", "one\n\ncolumn"),
        (f"<tr><td>Aside<td>{LONG_TEXT}", f"Aside\n\n{LONG_TEXT.strip()}"),
        ("<tr><td>a<br>b<td><pre>x\n y</pre>", "a\nb\n\nx\n y"),
        ("<tr><td>a<td><table><tr><td>b<td>c</table>", "a\n\nb\tc"),
    ],
)
def test_tables_as_text(rows, text):
    page = build_annotated_page(f"<table>{rows}</table>")
    assert page.text == text
    assert ("<table>" in page.html) == ("---" in page.markdown) == ("\t" in text)
    assert_round_trip(page)


@pytest.mark.parametrize(
    "html",
    [
        "<table>" + "<tr><td rowspan=9999 colspan=999>a<td>b" * 2000,
        "<table><tr>" + "<td>a" * 1000 + "<tr><td colspan=999>b<td>c" * 1000,
        "<table><tr>" + "<td>a" * 200 + "<tr><td>b" * 200,
        "<blockquote>a" * 1500,
        "<ul><li>a" * 900,
        "<ul>a" * 1500,
        "<b>a <i>b " * 3000,
    ],
    ids=lambda html: html[:30],
)
def test_output_size_is_linear(html):
    page = build_annotated_page(html)
    assert max(map(len, (page.text, page.markdown, page.html))) < 20 * len(html)
    assert_round_trip(page)


SPECIAL_TOKENS = [
    *"\\`*_[]()<>#+-=~|!&;:.\"' \n\xa0\u200ba1中，“”€é",
    "1. ",
    "]:",
    "| - |",
    "&amp;",
    "&#35;",
    "<script>",
    "---",
    "https://a.example/",
    "www.a.example",
]
TEXTS = st.lists(st.sampled_from(SPECIAL_TOKENS), max_size=5).map("".join)
URLS = st.sampled_from(
    [
        "",
        "javascript:",
        " java\nscript:",
        "data:",
        "vbscript:",
        "javascript&colon;",
        "/",
        "#",
        "//[",
    ]
).flatmap(lambda prefix: TEXTS.map(lambda suffix: escape(prefix + suffix)))
TAGS = [
    *("div", "p", "h1", "h3", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd"),
    *("table", "tr", "th", "td", "b", "i", "code", "sup", "sub", "s", "span"),
]


def build_parent_strategy(children):
    inner = st.lists(children, max_size=4).map("".join)
    return st.one_of(
        st.builds('<{0} onclick="x()">{1}</{0}>'.format, st.sampled_from(TAGS), inner),
        st.builds('<a href="{}">{}</a>'.format, URLS, inner),
        st.builds(
            "<table><tr><td>{}<td rowspan=2>{}<tr><td>{}</table>".format, inner, inner, inner
        ),
        inner,
    )


IMAGES = st.builds('<img src="{}" alt="{}" onerror="x()">'.format, URLS, TEXTS.map(escape))
MARKUP = st.recursive(
    TEXTS.map(escape) | st.just("<br>") | IMAGES, build_parent_strategy, max_leaves=14
)
STYLED = st.builds(
    "<{0}>{1}</{0}>".format, st.sampled_from(["b", "i", "code", "u", "s"]), TEXTS.map(escape)
)


@settings(max_examples=300)
@given(MARKUP | st.lists(STYLED).map("".join), st.sampled_from([URL, None]))
def test_arbitrary_markup_round_trips(html, url):
    assert_round_trip(build_annotated_page(html, url=url))


def test_text_between_list_items_keeps_its_position():
    assert build_annotated_page("<ol>a<li>b</li>c<li>d</li></ol>").text == "a\n\nb\nc\nd"


@pytest.mark.parametrize("case", CASES, ids=str)
def test_case_round_trips(case):
    assert_round_trip(extract(case.body, case.url, case.hints, encoding=case.charset))
