"""`attachments`."""

import pytest

from tests.annotated_pages import PARAGRAPHS, build_annotated_page

SITE = "https://example.com"


def test_attachments_in_and_after_body():
    page = build_annotated_page(
        '<p>See <a href="a.PDF#page=2">the <b>plan</b></a> at <a href="https://plan.zip">home</a>.',
        after='<ul><li><a href="/get?file=b.xlsx&v=1">Costs</a><li><a href="/d/7">名单.docx</a>'
        '<li><a href="/download.jsp?id=8">附件3</a><li><a href="a.PDF">Again</a>'
        '<li><a href="/about-pdf.html">About report.pdf</a></ul>'
        '<footer><a href="/terms.pdf">Terms</a></footer>'
        f'{PARAGRAPHS * 3}<a href="/far.pdf">Far away</a>',
    )
    assert page.to_dict(["attachments"])["attachments"] == [
        {"url": f"{SITE}/news/a.PDF", "text": "the plan"},
        {"url": f"{SITE}/get?file=b.xlsx&v=1", "text": "Costs"},
        {"url": f"{SITE}/d/7", "text": "名单.docx"},
        {"url": f"{SITE}/download.jsp?id=8", "text": "附件3"},
    ]


@pytest.mark.parametrize(
    ("url", "head", "expected"),
    [
        (SITE, '<base href="https://cdn.example.com/x/">', "https://cdn.example.com/x/a.pdf"),
        (SITE, '<base href="javascript:x/">', f"{SITE}/a.pdf"),
        (None, f'<link rel="canonical" href="{SITE}/y/z">', f"{SITE}/y/a.pdf"),
        (None, "", "a.pdf"),
    ],
)
def test_attachment_resolves_against_base_url(url, head, expected):
    page = build_annotated_page('<p>Read <a href="a.pdf">this</a>.</p>', head=head, url=url)
    assert page.attachments == ((expected, "this"),)


@pytest.mark.parametrize(
    ("html", "count"),
    [
        ('<a href="/download.jsp?fileId=1">Award notice</a>', 1),
        ('Attachments<ul><li><a href="/file/1">Plan</a><li><a href="/file/2">Costs</a></ul>', 2),
        ('<a href="/download/">Download our app</a>', 0),
        ('<p>Attachments</p><a href="/contact">Contact</a>', 0),
    ],
)
def test_download_link_without_extension(html, count):
    assert len(build_annotated_page(after=f"<div>{html}</div>").attachments) == count
