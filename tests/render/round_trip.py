"""Parse the Markdown and HTML outputs back, and compare them with the plain text."""

from html import escape
from urllib.parse import urlsplit

import lxml.html
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tests.annotated_pages import build_annotated_page

ALLOWED_TAGS = {
    *("a", "img", "strong", "em", "code", "sup", "sub", "del", "s", "span", "br"),
    *("div", "p", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "thead", "tbody", "tr", "th", "td"),
}
ALLOWED_ATTRIBUTES = {
    *("href", "src", "alt", "class", "id", "start", "type", "value", "colspan", "rowspan")
}
ALLOWED_SCHEMES = ("", "http", "https", "ftp", "mailto")


def build_parser():
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # The parser's own rejection of dangerous URLs would mask a fault in the renderer.
    parser.validateLink = lambda url: True
    return parser


PARSER = build_parser()
FORMULA_PARSER = build_parser().use(dollarmath_plugin, allow_space=False, allow_digits=False)
FORMULA_PARSER.add_render_rule("math_inline", lambda _, t, i, *__: f"${escape(t[i].content)}$")
FORMULA_PARSER.add_render_rule("math_block", lambda _, t, i, *__: f"$${escape(t[i].content)}$$")


def assert_is_inert(html):
    for element in lxml.html.fromstring(f"<div>{html}</div>").iter():
        assert element.tag in ALLOWED_TAGS
        assert set(element.keys()) <= ALLOWED_ATTRIBUTES
        url = element.get("href") or element.get("src") or ""
        assert urlsplit(url.partition("/")[0]).scheme in ALLOWED_SCHEMES


def assert_round_trip(page):
    """Both outputs are inert, and converting them to text gives the words of `page.text`."""
    assert_is_inert(page.html)
    assert_is_inert(PARSER.render(page.markdown))
    parser = FORMULA_PARSER if 'class="math"' in page.html else PARSER
    for html in (page.html, parser.render(page.markdown)):
        actual, expected = build_annotated_page(html).text.split(), page.text.split()
        if "~~" in page.text:  # Markdown may need a space next to this delimiter.
            actual, expected = "".join(actual), "".join(expected)
        assert actual == expected
