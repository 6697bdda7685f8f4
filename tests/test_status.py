"""Which pages have a body, and what is said of those that have none."""

from pathlib import Path

import pytest

from tests.annotated_pages import build_json_ld
from tests.pages import BEES, FERRY, build_page, build_paragraphs, build_story, join_paragraphs
from webtext_scrapy import Status, extract

SCRIPT = '<script src="/app.js"></script>'
HEADLINES = [text.partition(",")[0] for text in (*FERRY, *BEES)]
LINKS = "".join(
    f'<li><a href="/{n}">{text}</a> 2025-03-1{n}</li>' for n, text in enumerate(HEADLINES)
)


@pytest.mark.parametrize(
    ("html", "status"),
    [
        ("", Status.EMPTY),
        ("<html><body> </body></html>", Status.EMPTY),
        (build_page("<div></div>"), Status.EMPTY),
        (f'<div id="app"></div>{SCRIPT}', Status.NEEDS_JS),
        (build_page(f'<div id="app">Loading…</div>{SCRIPT}'), Status.NEEDS_JS),
        (build_page(f"<h1>Latest news</h1><ul>{LINKS}</ul>{SCRIPT}"), Status.LISTING),
        (b"%PDF-1.7\n<</Type /Page>>", Status.NOT_HTML),
        ('{"body": "<p>Ferry</p>"}', Status.NOT_HTML),
        ('<?xml version="1.0"?><rss><channel/></rss>', Status.NOT_HTML),
        (b"\x89PNG\r\n\x1a\n\x00\x00<b>", Status.NOT_HTML),
    ],
)
def test_no_article_is_invented(html, status):
    found = extract(html)
    assert (found.status, found.text, found.articles, found.confidence) == (status, "", (), 0)


def test_a_plain_article_is_ok_and_trusted():
    found = extract(build_story(SCRIPT))
    assert (found.status, found.text) == (Status.OK, join_paragraphs(FERRY))
    assert found.confidence > 0.8


@pytest.mark.parametrize("body", ["\n".join(FERRY), build_paragraphs(FERRY)])
@pytest.mark.parametrize("shown", ["", f"<h1>Ferry</h1><p>{FERRY[0][:40]}…</p>"])
def test_a_body_that_only_json_ld_has(body, shown):
    found = extract(build_page(shown + SCRIPT, build_json_ld(headline="Ferry", articleBody=body)))
    assert (found.status, found.title, found.text) == (Status.OK, "Ferry", join_paragraphs(FERRY))
    assert found.xpath is None


def test_the_shown_body_beats_its_copy_in_json_ld():
    assert extract(
        build_story(head=build_json_ld(articleBody=" ".join(FERRY)))
    ).text == join_paragraphs(FERRY)


def test_one_sentence_page_beside_long_menu_is_ok():
    links = "".join(f'<li><a href="{n}.html">feature_{n}</a></li>' for n in range(60))
    text = "The tracking entry for this feature is: "
    body = f'<h1><code>slack_tide</code></h1><p>{text}<a href="/4">#4</a></p>'
    head = "<title>slack_tide - The Harbour Book</title>"
    page = extract(f"<head>{head}</head><nav><ol>{links}</ol></nav><main>{body}</main>{SCRIPT}")
    assert (page.status, page.text) == (Status.OK, f"{text}#4")


@pytest.mark.parametrize(
    ("heading", "status"),
    [("Harbour Post 港湾邮报", Status.LISTING), ("404: Page not found", Status.ERROR_PAGE)],
)
def test_small_list_of_headlines_is_error_page_only_by_its_heading(heading, status):
    html = (Path(__file__).parents[1] / "spiders/demo/index.html").read_text("utf-8")
    assert extract(html.replace("Harbour Post 港湾邮报", heading)).status is status
