"""`Page` and `Article` as values, and `xpath`."""

import json
import pickle
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parsel import Selector

from tests.annotated_pages import (
    PARAGRAPHS,
    build_annotated_page,
    build_json_ld,
    parse_annotated_page,
)
from tests.case_checks import CASES, load_case
from webtext_scrapy import Page, Status, extract
from webtext_scrapy.core import page as page_module
from webtext_scrapy.core.extraction.assembly import Extraction
from webtext_scrapy.core.fields import FIELDS


@pytest.mark.parametrize("case", CASES, ids=str)
def test_page_compares_and_pickles_by_value(case):
    page, second_page = (extract(case.body, case.url, encoding=case.charset) for _ in range(2))
    copy = pickle.loads(pickle.dumps(page))
    assert copy == second_page
    assert hash(copy) == hash(second_page)
    assert copy != Page(Extraction(Status.ERROR))
    assert json.loads(json.dumps(copy.to_dict())) == second_page.to_dict()


def test_repr():
    assert (
        repr(build_annotated_page("<p>Short.</p>"))
        == "<Page status='ok' title='Ferry returns' text='Short.'>"
    )
    assert len(repr(build_annotated_page(PARAGRAPHS * 100).articles[0])) < 120


def test_empty_page_has_every_field():
    values = Page(Extraction(Status.TOO_LARGE)).to_dict()
    assert tuple(values) == FIELDS
    assert {name for name, value in values.items() if value} == {"status"}


def test_each_article_has_own_authors():
    page = extract(load_case("multi-article-a").body)
    assert [article.authors for article in page.articles] == [("芮一帆",), ("郗雨桐",), ("卞知秋",)]
    assert page.authors == ("芮一帆", "郗雨桐", "卞知秋")
    assert page.markdown.startswith("## 西岭隧道提前两个月贯通\n\n")


def test_each_article_has_own_date():
    html = "".join(
        f"<article><h1>{title}</h1><p>{day} March 2025</p>"
        f"{PARAGRAPHS.replace('ferry', title) * 3}</article>"
        for day, title in ((3, "Harbour reopens after storm"), (9, "New bridge gets its name"))
    )
    dates = [article.published for article in extract(html).articles]
    assert dates == ["2025-03-03", "2025-03-09"]


def test_failing_field_is_logged_and_isolated(monkeypatch, caplog):
    monkeypatch.setattr(page_module, "find_authors", lambda article: 1 / 0)
    page = build_annotated_page(below="17 March 2025")
    assert (page.authors, page.published) == ((), "2025-03-17")
    assert "Could not compute authors" in caplog.text
    caplog.clear()


FRAGMENTS = [
    *"0139 -/.:,年月日十〇廿T+Z[]()İ²٣\n\x00\ud800",
    *(
        "2025",
        "March",
        "By ",
        "作者：",
        "记者",
        "民國",
        "http://",
        "//[",
        "?page=",
        "10:30",
        ".pdf",
    ),
]
ARBITRARY_TEXT = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)
KEYS = st.sampled_from(
    [
        "@type",
        "@id",
        "name",
        "author",
        "datePublished",
        "headline",
        "inLanguage",
        "image",
        "keywords",
        "publisher",
        "url",
        "description",
        "dateModified",
    ]
)
ARBITRARY_JSON = st.recursive(
    st.none() | st.integers() | ARBITRARY_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=6,
)


@given(
    ARBITRARY_TEXT,
    ARBITRARY_TEXT,
    st.none() | ARBITRARY_TEXT,
    st.dictionaries(KEYS, ARBITRARY_JSON),
)
def test_no_field_raises(text, value, url, json_ld_object):
    """conftest.py fails the test if an attribute logs an exception."""
    value = escape(value)
    page = build_annotated_page(
        f'{PARAGRAPHS}<img srcset="{value}" width="{value}"><ol start="{value}"><li>a</ol>'
        f'<table><td colspan="{value}">a<td>b</table>',
        head=f'<base href="{value}"><meta name="date" content="{value}">'
        + build_json_ld(**json_ld_object),
        below=f'<p>{text}</p><p class="author"><time datetime="{value}">{text}</time></p>',
        after=f'<a rel="next" href="{value}">{text}</a>',
        lang=value,
        url=url,
    )
    assert json.dumps(page.to_dict(), ensure_ascii=False).encode()


BODY = "<p data-body>One</p><p data-body>Two</p>"


@pytest.mark.parametrize(
    ("html", "xpath"),
    [
        (
            f'<div id="story"><div>Menu</div><div data-it>{BODY}</div></div>',
            '//div[@id="story"]/div[2]',
        ),
        (f'<div id="post-8812" class="text" data-it>{BODY}</div>', '//div[@class="text"]'),
        (f'<div class="a">Menu</div><div class="a" data-it>{BODY}</div>', "/html/body/div[2]"),
        (f"<div id='a\"b' data-it>{BODY}</div>", "/html/body/div[1]"),
        (
            f"<table><tr><td>Menu<tr><td data-it>{BODY}</table>",
            "/html/body/table[1]/descendant::tr[2]/td[1]",
        ),
        (f"<div>Menu</div><o:x><div data-it>{BODY}</div></o:x>", "/descendant::div[2]"),
        (f"<div data-it><o:x\x01>{BODY}</div>", "/html/body/div[1]"),
        (f"<body data-it>{BODY}", "/html/body"),
    ],
)
def test_xpath(html, xpath):
    assert parse_annotated_page(html).xpath == xpath
    # Browsers add <tbody>.
    for source in (html, html.replace("<table>", "<table><tbody>")):
        assert ["data-it" in match.attrib for match in Selector(source).xpath(xpath)] == [True]
