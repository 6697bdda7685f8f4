import pytest
from scrapy.http import HtmlResponse

from tests.pages import build_story
from webtext_scrapy import extract
from webtext_scrapy.core.utils.urls import join_url

URL = "https://example.com/a//b/page.html"


def build_page_with_link(href):
    return build_story(
        f'<p>The full list of berths is in <a href="{href}">this file</a>, as usual.</p>'
    )


@pytest.mark.parametrize("codec", ["gbk", "big5", "shift_jis"])
def test_query_is_encoded_as_response_follow_does(codec):
    href = "/文件/download.jsp?name=名文.doc"
    body = build_page_with_link(href).encode(codec, "replace")
    response = HtmlResponse(URL, body=body, encoding=codec)
    assert f'href="{response.follow(href).url}"' in extract(response).html


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("c.pdf", "https://example.com/a//b/c.pdf"),
        ("x//y.pdf?u=http://z//", "https://example.com/a//b/x//y.pdf?u=http://z//"),
        ("/x//y/../z", "https://example.com/x//z"),
        ("../c", "https://example.com/a//c"),
        ("//cdn.example/x//y", "https://cdn.example/x//y"),
    ],
)
def test_join_url_keeps_empty_segments(reference, expected):
    assert join_url(URL, reference) == expected


def test_credentials_are_not_copied_into_links():
    page = extract(build_page_with_link("list.pdf"), "https://ann:p@ss@example.com/@a/")
    assert "https://example.com/@a/list.pdf" in page.markdown
    assert "ann:" not in str(page.to_dict())
