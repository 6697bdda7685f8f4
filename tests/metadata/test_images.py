"""`images`."""

import pytest

from tests.annotated_pages import PARAGRAPHS, build_annotated_page

SITE = "https://example.com"


@pytest.mark.parametrize(
    ("html", "caption"),
    [
        ('<img src="../a.jpg" alt="A  ferry">', "A ferry"),
        ('<img src="data:image/gif;base64,R0" data-src="/a.jpg" width="1">', ""),
        ('<img src="/grey.gif" data-original="//example.com/a.jpg">', ""),
        ('<img srcset="/s,1.jpg 300w, /a.jpg 900w,/m.jpg 600w">', ""),
        ('<img src="/blank.gif" data-flickity-lazyload="/a.jpg">', ""),
        ('<picture><source srcset="/a.jpg"><img alt="x"></picture>', "x"),
        ('<img data-src="/a.jpg"><noscript><img src="/a.jpg?w=9"></noscript>', ""),
        (
            '<figure><img src="/a.jpg" alt="x"><figcaption>At <b>sea</b></figcaption></figure>',
            "At sea",
        ),
        ('<div data-drop><a href="/big.jpg"><img src="/a.jpg"></a><p>At sea</p></div>', "At sea"),
    ],
)
def test_image_url_and_caption(html, caption):
    assert build_annotated_page(PARAGRAPHS + html + PARAGRAPHS).images == (
        (f"{SITE}/a.jpg", caption),
    )


@pytest.mark.parametrize(
    "html",
    [
        '<img src="/count.gif" width="1" height="1">',
        '<img src="/smile.png" class="emoji">',
        '<img src="javascript:alert(1)"><img src="data:image/png;base64,AA"><img src="//[">',
        '<img src="file:///etc/hostname">',
        '<div data-drop><a href="/other"><img src="/a.jpg">Another story</a></div>',
        '<aside data-drop><img src="/a.jpg">Subscribe</aside>',
    ],
)
def test_non_content_image_is_excluded(html):
    assert build_annotated_page(PARAGRAPHS + html + PARAGRAPHS).images == ()


def test_images_at_body_edges_are_included():
    page = build_annotated_page(
        PARAGRAPHS + '<p><img src="/last.jpg"></p>',
        above='<img src="/logo.png">',
        below='<img src="/lead.jpg">',
        after='<div><img src="/banner.jpg"></div>',
    )
    assert [image.url for image in page.images] == [f"{SITE}/lead.jpg", f"{SITE}/last.jpg"]
