"""`description`, `site_name`, `canonical_url`, `top_image` and `tags`."""

import pytest

from tests.annotated_pages import PARAGRAPHS, build_annotated_page, build_json_ld
from webtext_scrapy import extract

SITE = "https://example.com"


def build_meta(name, content):
    return f'<meta name="{name}" content="{content}">'


@pytest.mark.parametrize(
    ("name", "head", "expected"),
    [
        ("description", build_meta("Description", " Ships &amp;amp;\n tides"), "Ships & tides"),
        ("description", build_json_ld(description="<p>Ships</p>"), "Ships"),
        ("description", build_meta("description", " "), None),
        ("site_name", build_meta("og:site_name", "Harbour News"), "Harbour News"),
        ("site_name", build_json_ld(publisher={"name": "Harbour News"}), "Harbour News"),
        ("site_name", "<title>Ferry returns | Ports | Harbour News</title>", "Harbour News"),
        ("site_name", "<title>Harbour News - Ferry returns</title>", "Harbour News"),
        ("site_name", "<title>Ferry returns - Page 2</title>", None),
        ("canonical_url", '<link rel="Canonical" href="/ferry">', f"{SITE}/ferry"),
        ("canonical_url", build_meta("og:url", f"{SITE}/ferry"), f"{SITE}/ferry"),
        ("canonical_url", '<link rel="canonical" href="javascript:go()">', None),
        ("top_image", build_meta("og:image", "/a.jpg"), f"{SITE}/a.jpg"),
        ("top_image", build_json_ld(image=[{"url": "/a.jpg"}]), f"{SITE}/a.jpg"),
        ("top_image", build_meta("og:image", "data:image/png;base64,AA"), None),
        ("tags", build_meta("article:tag", "A, B") + build_meta("article:tag", "C"), ("A, B", "C")),
        ("tags", build_json_ld(keywords=["Ships", "ships", "Tides"]), ("Ships", "Tides")),
        ("tags", build_meta("keywords", "渡轮，复航 码头"), ("渡轮", "复航", "码头")),
    ],
)
def test_declared_value(name, head, expected):
    assert getattr(build_annotated_page(head=head), name) == expected


def test_top_image_falls_back_to_first_body_image():
    page = build_annotated_page(f'{PARAGRAPHS}<img src="/a.jpg">{PARAGRAPHS}')
    assert page.top_image == f"{SITE}/a.jpg"


def test_tag_links_have_priority_over_keywords():
    after = '<p><a rel="tag" href="/t/1">#ships</a> <a href="/tag/tides/">tides</a></p>'
    after += '<aside><a href="/tag/bees/">bees</a></aside>'
    page = build_annotated_page(head=build_meta("keywords", "news"), after=after)
    assert page.tags == ("ships", "tides")


def test_page_without_text_has_declared_values():
    assert extract("<html>" + build_meta("description", "Ships")).description == "Ships"
