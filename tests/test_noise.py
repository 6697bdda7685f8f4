"""Preprocessing removes only what an HTML parser treats as noise."""

import html5lib
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.pages import FERRY, build_story, join_paragraphs
from webtext_scrapy import extract
from webtext_scrapy.core.source.nesting import limit_nesting
from webtext_scrapy.core.source.noise import strip_noise
from webtext_scrapy.core.source.tokens import MAX_ATTRIBUTE_COUNT

# An unclosed <iframe> or <textarea>, and a self-closing <script/>, are repaired on purpose.
FRAGMENTS = (
    "<script>", "</script>", "<SCRIPT src=a>", "</script ", "<style>", "</STYLE>", "<!--", "-->",
    "--!>", "<!-->", "<?", "<!x", "</ ", "<p>", "<div ", "<a b=", "<b ", " c='", ' d="', "'", '"',
    "=", ">", "<", "&am", "p;", "-", " ", "word", "字", "<svg>", "</svg>", "<path d=1>",
    "<title>", "</title>", "<xmp>", "</xmp>", "<i title='<iframe>'>", "<scripts>",
)  # fmt: skip


def parse_visible_text(html):
    """Return the text outside scripts, styles and comments, according to html5lib."""

    def iterate_texts(element):
        if isinstance(element.tag, str) and element.tag not in ("script", "style"):
            yield element.text or ""
            for child in element:
                yield from iterate_texts(child)
        yield element.tail or ""

    root = html5lib.parse(f"<body>{html}", namespaceHTMLElements=False)
    return "".join("".join(iterate_texts(root)).split())


# libxml2 has no foreign content mode, so it reads <style> and <title> in <svg> as HTML's.
@settings(max_examples=1500)
@given(
    st.sampled_from([("<svg>",), ("<title>", "<xmp>", "<style>", "<script>", "<SCRIPT src=a>")])
    .map(lambda excluded: [item for item in FRAGMENTS if item not in excluded])
    .flatmap(lambda fragments: st.lists(st.sampled_from(fragments), max_size=14))
    .map("".join)
)
@example("<script><!-- <script></script> hidden --></script>shown")
@example('<a title="<!--">shown<!-- hidden -->')
def test_strip_noise_preserves_visible_text(html):
    html += "end"
    stripped = strip_noise(html.encode()).html.decode()
    assert parse_visible_text(stripped) == parse_visible_text(html)


def test_strip_noise_keeps_script_and_style_content_aside():
    result = strip_noise(b"<body><script id=a>x < 1</script><style>p{}</style><!-- c --><p>t")
    assert result.html == b"<body><script id=a></script><style></style><p>t"
    assert (result.scripts, result.style_sheets) == (((b" id=a", b"x < 1"),), (b"p{}",))


@pytest.mark.parametrize("value", ["1", '">"', "'<p>'"])
def test_attribute_count_is_limited(value):
    attributes = [f" a{index}={value}" for index in range(3 * MAX_ATTRIBUTE_COUNT)]
    result = strip_noise(f"<p{''.join(attributes)}>text".encode())
    assert result.html.decode() == f"<p{''.join(attributes[:MAX_ATTRIBUTE_COUNT])}>text"


@pytest.mark.parametrize(
    "prefix",
    ['<meta charset="utf-8">', "<script>a()</script>", "<link href=a>", "<br><b>Notice</b>: x<br>"],
)
@pytest.mark.parametrize("doctype", ["", "<!doctype html>"])
def test_element_before_document_changes_nothing(prefix, doctype):
    html = doctype + build_story().replace("<html>", '<html lang="cy">').replace(
        "<body>", "<body id=b>"
    )
    actual, expected = extract(prefix + html), extract(html)
    assert actual.text == join_paragraphs(FERRY)
    names = ["title", "language", "xpath"]
    assert actual.to_dict(names) == expected.to_dict(names)


@given(
    st.lists(st.sampled_from(["<b>" * 90, "<div>" * 90, "</b>", "</div>" * 50, "<p>", "a", "b"]))
)
def test_limit_nesting_preserves_text(parts):
    html = "".join(parts)
    assert parse_plain_text(limit_nesting(html.encode()).decode()) == parse_plain_text(html)


def parse_plain_text(html):
    return "".join(part.rpartition(">")[2] for part in html.split("<"))
