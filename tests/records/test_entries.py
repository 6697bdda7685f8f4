from datetime import UTC, datetime

import pytest

from tests.records.pages import CHINESE_TITLES, TITLES, URL, build_article, build_listing
from webtext_scrapy import Entry, Status, extract

LINK = '<a href="{url}">{title}</a>'
ITEM = f"<li>{LINK}<span>2024-03-{{day}}</span></li>"
LAYOUTS = {
    "list": (ITEM, "<ul>{}</ul>"),
    "named as a menu": (ITEM, '<ul class="nav-list">{}</ul>'),
    "category link": (
        f'<li><a href="/c/">[News]</a>{LINK}<span>2024/03/{{day}}</span></li>',
        "<ul>{}</ul>",
    ),
    "date in the link": (
        '<li><a href="{url}"><span class="t">2024-03-{day}</span>{title}</a></li>',
        "<ul>{}</ul>",
    ),
    "card": (
        '<a href="{url}"><div><b>{day}</b><p>2024-03</p></div><div><h3>{title}</h3>'
        "<p>A summary of item {index}, which is longer than its title is.</p></div></a>",
        "<div>{}</div>",
    ),
    "definition list": (f"<dt>March {{day}}, 2024</dt><dd>{LINK}</dd>", "<dl>{}</dl>"),
    "row pairs": (
        f'<tr><td class="a">{LINK}</td></tr><tr><td class="b">2024年3月{{day}}日</td></tr>',
        "<table>{}</table>",
    ),
    "line breaks": (f"{LINK} (2024-03-{{day}})<br>", "<div>{}</div>"),
    "icon link": (
        "<tr><td>24-{index}</td><td>{title}</td><td>01/{day}/2024</td><td>03/{day}/2024</td>"
        '<td><a href="{url}"><img src="pdf.png"></a></td></tr>',
        "<table><tr><th>No.<th>Case<th>Argued<th>Decided<th>File</tr>{}</table>",
    ),
    "script link": (
        '<li><a href="#" onclick="window.open(\'{url}\')">{title}</a> 2024.03.{day}</li>',
        "<ul>{}</ul>",
    ),
    "truncated title": (
        '<li><a href="{url}" title="{title}">{short_title}...</a><i>2024-03-{day}</i></li>',
        "<ul>{}</ul>",
    ),
    "title with a suffix": (
        '<li><a href="{url}" title="{title} (new window)">{title}</a><i>2024-03-{day}</i></li>',
        "<ul>{}</ul>",
    ),
}


def build_expected_entries(titles):
    return tuple(
        Entry(f"{URL}{1000 + index}.html", title, f"2024-03-{20 - index}")
        for index, title in enumerate(titles)
    )


@pytest.mark.parametrize("titles", [TITLES, CHINESE_TITLES], ids=["en", "zh"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_entries_have_url_title_and_date(layout, titles):
    page = extract(build_listing(*LAYOUTS[layout], titles), URL)
    assert page.status is Status.LISTING
    assert page.entries == build_expected_entries(titles)


@pytest.mark.parametrize(
    ("date", "expected"), [("03-{day}", "2024-03-20"), ("{day} days ago", "2024-03-12")]
)
def test_fetched_at_resolves_dates(date, expected):
    html = build_listing(f"<li>{LINK}<span>{date}</span></li>")
    assert extract(html, URL).entries[0].published is None
    page = extract(html, URL, fetched_at=datetime(2024, 4, 1, 12, tzinfo=UTC))
    assert page.entries[0].published == expected


def test_url_supplies_the_year():
    html = build_listing(
        '<li><a href="/201903/t{index}.html">{title}</a><span>03-{day}</span></li>'
    )
    page = extract(html, URL, fetched_at=datetime(2024, 4, 1, tzinfo=UTC))
    assert page.entries[0].published == "2019-03-20"


def test_section_heading_supplies_the_date():
    items = [f'<li><a href="/{index}.pdf">{title}</a></li>' for index, title in enumerate(TITLES)]
    sections = "".join(
        f"<h2>May {day}, 2024</h2><ul>{''.join(items[start : start + 5])}</ul>"
        for day, start in ((9, 0), (2, 5))
    )
    page = extract(build_listing("", sections), URL)
    assert [entry.published for entry in page.entries] == 5 * ["2024-05-09"] + 5 * ["2024-05-02"]


def test_current_date_above_the_list_is_not_used():
    html = build_listing(f"<li>{LINK}</li>", "<p>Today is 2024-06-01</p><ul>{}</ul>")
    assert {entry.published for entry in extract(html, URL).entries} == {None}


def test_article_with_related_links_has_no_entries():
    links = "".join(ITEM.format(url=f"/{i}.html", title=t, day=10) for i, t in enumerate(TITLES))
    page = extract(build_article(f"<h2>Related</h2><ul>{links}</ul>"), URL)
    assert (page.status, page.entries) == (Status.OK, ())


def test_entries_serialize_as_dicts():
    record = extract(build_listing(ITEM), URL).to_dict(["entries"])["entries"][0]
    assert record == {"url": f"{URL}1000.html", "title": TITLES[0], "published": "2024-03-20"}


def test_long_list_is_complete():
    titles = [f"{TITLES[index % 10]} {index}" for index in range(3000)]
    page = extract(build_listing(f"<li>{LINK}<span>2024-03-01</span></li>", titles=titles), URL)
    assert [entry.title for entry in page.entries] == titles
