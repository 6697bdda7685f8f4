"""A notice that is only scanned pages or an embedded document."""

import pytest

from webtext_scrapy import Status, extract

URL = "https://town.example/notices/7"
TITLE = "Notice of the closure of Weir Road for resurfacing"


def extract_notice(body):
    menu = '<nav><a href="/">Home</a> <a href="/notices">Notices</a></nav>'
    article = f"<main><h1>{TITLE}</h1><div>2025-03-17</div>{body}</main>"
    return extract(f'<title>{TITLE}</title>{menu}{article}<script src="/a.js"></script>', URL)


@pytest.mark.parametrize(
    "body",
    [
        '<iframe src="/files/7.pdf#page=1"></iframe>',
        '<embed src="../files/7.pdf">',
        '<iframe src="/pdfjs/viewer.html?file=%2Ffiles%2F7.pdf"></iframe>',
        '<p>The order below takes effect on Monday.</p><iframe src="/files/7.pdf"></iframe>',
    ],
)
def test_embedded_document_is_attachment(body):
    page = extract_notice(body)
    assert page.status == Status.OK
    assert [attachment.url for attachment in page.attachments] == [
        "https://town.example/files/7.pdf"
    ]


def test_scan_is_in_images_and_markdown():
    page = extract_notice('<p><img data-src="/7.jpg" alt="Page 1" class="lazyload"></p>')
    assert (page.status, page.images) == (Status.OK, (("https://town.example/7.jpg", "Page 1"),))
    assert "![Page 1](https://town.example/7.jpg)" in page.markdown


@pytest.mark.parametrize(
    "body",
    [
        '<img src="/7.jpg" width="1200" height="630">',
        '<img src="/7.jpg"><div id="article-body"></div>',
        '<a href="/shop"><img src="/7.jpg"></a>',
        '<iframe src="https://ads.example/frame.html"></iframe>',
    ],
)
def test_illustration_without_body_needs_js(body):
    assert extract_notice(body).status == Status.NEEDS_JS
