import pytest

from tests.annotated_pages import build_json_ld
from tests.pages import BEES, FERRY, build_page, build_paragraphs, join_paragraphs
from webtext_scrapy import extract

TITLE = "The ferry returns to the sound"


def extract_title(heading, head):
    return extract(
        build_page(f"<div>{heading}<div>{build_paragraphs(FERRY)}</div></div>", head)
    ).title


@pytest.mark.parametrize(
    ("heading", "declared", "title"),
    [
        (f"<h1>{TITLE}</h1>", f"{TITLE} | Harbour News", TITLE),
        (f"<h1>{TITLE}</h1>", "Harbour News", TITLE),
        ("", f"{TITLE} - Harbour News", TITLE),
        ("<h1>Sound - Ferry returns</h1>", "Sound - Ferry returns - Post", "Sound - Ferry returns"),
        (f'<h1><a href="/">Harbour News</a></h1><h3>{TITLE}</h3>', "Harbour News", TITLE),
        (f'<h1><a href="/ferry">{TITLE}</a></h1>', TITLE, TITLE),
        ("<h1>The ferry returns<br>to the sound</h1>", TITLE, TITLE),
        (
            "<h1>关于渡轮恢复</h1><p>运营的通知</p>",
            "关于渡轮恢复运营的通知",
            "关于渡轮恢复运营的通知",
        ),
        (f'<h1><span class="k">Travel</span>{TITLE}</h1>', f"Travel: {TITLE}", TITLE),
        (f"<h1>{TITLE} <small>17 March</small></h1>", TITLE, TITLE),
        (f"<h1><small>Travel</small> {TITLE}</h1>", "Harbour News", TITLE),
        (f"<h1><b>{TITLE}</b><b>After six long years, it sails again</b></h1>", TITLE, TITLE),
        (f"<h1>Harbour News</h1><h2>{TITLE}</h2>", f"{TITLE} : Harbour News", TITLE),
        (
            '<h1><a href="#m"><code class="py">tides</code></a> — Predict high water</h1>',
            "tides — Predict high water — Harbour 3.1 documentation",
            "tides — Predict high water",
        ),
        (
            "<h1>The Harbour Programming Handbook</h1><h2>Tide tables</h2>",
            "Tide tables - The Harbour Programming Handbook",
            "Tide tables",
        ),
        (f"<h1>Review: <em>{TITLE}</em></h1>", f"Review: {TITLE}", f"Review: {TITLE}"),
    ],
)
def test_title_is_displayed_headline(heading, declared, title):
    assert extract_title(heading, f"<title>{declared}</title>") == title


def test_declared_headline_overrides_minor_heading():
    assert extract_title("<h4>Most read</h4>", build_json_ld(headline=TITLE)) == TITLE


def test_supplied_title_overrides_site_name():
    body = f"<h1>Harbour News</h1><div><h3>{TITLE}</h3>{build_paragraphs(FERRY)}</div>"
    result = extract(build_page(body, "<title>Harbour News</title>"), titles=TITLE)
    assert (result.title, result.text) == (TITLE, join_paragraphs(FERRY))


@pytest.mark.parametrize("count", [1, 2])
def test_supplied_subheading_is_ignored(count):
    sections = "".join(f"<h2>Bees, part {n}</h2><p>{BEES[n]}</p>" for n in range(count))
    html = build_page(f"<div><h1>{TITLE}</h1>{build_paragraphs(FERRY)}{sections}</div>")
    assert extract(html, titles="Bees, part 0") == extract(html)


@pytest.mark.parametrize("markup", ["<div>{}</div>", "<p><b>{}</b></p>", "<h4>{}</h4>"])
def test_displayed_supplied_title_wins(markup):
    heading = "Announcements of the harbour authority"
    body = f"<h1>{heading}</h1><div>{markup.format(TITLE)}{build_paragraphs(FERRY)}</div>"
    result = extract(build_page(body, f"<title>{heading}</title>"), titles=TITLE)
    assert (result.title, result.text) == (TITLE, join_paragraphs(FERRY))
