"""`next_listing_page`, from a pager's labels, numbers, URLs and scripts."""

import pytest

from tests.case_checks import load_case
from webtext_scrapy import extract

SITE = "https://example.com"
ENTRIES = "".join(
    f'<li><a href="/notice/{number}.html">Notice {number} on the ferry timetable</a> 2025-03-17'
    for number in range(10, 22)
)


def get_next_listing_page(path, pager):
    return extract(f"<h1>Notices</h1><ul>{ENTRIES}</ul>{pager}", SITE + path).next_listing_page


def build_number_links(template, numbers):
    return "".join(f'<a href="{template.format(number)}">{number}</a> ' for number in numbers)


@pytest.mark.parametrize(
    ("path", "pager", "expected"),
    [
        ("/n/", '<a href="index_1.html">下一页</a>', "/n/index_1.html"),
        (
            "/n/page/3/",
            '<a href="../2/">Newer posts</a><a href="../4/">Older posts</a>',
            "/n/page/4/",
        ),
        ("/n/page/3/", '<a href="../4/">Previous</a><a href="../2/">Next</a>', "/n/page/4/"),
        ("/n", '<a rel="next" href="?after=x7">More</a>', "/n?after=x7"),
        ("/news.htm", '<a href="news/9.htm">下页</a>', "/news/9.htm"),
        ("/news/9.htm", '<a href="8.htm">下页</a>', "/news/8.htm"),
        ("/n?start=20", '<a href="?start=40">Weiter</a>', "/n?start=40"),
        ("/n?page=6", '<a class="next" href="?page=7"><i></i></a>', "/n?page=7"),
        ("/n", '<a href="?after=x7" aria-label="Next page">›</a>', "/n?after=x7"),
        ("/n", '<a href="?p=2"><i>Página</i>\n          <i>Próximo</i></a>', "/n?p=2"),
        ("/", '<a href="/events?page=1">More upcoming events</a>', "/events?page=1"),
        ("/n", '<b>1</b><a href="?page=2&x=1">2</a><a href="?page=2&x=2">›</a>', "/n?page=2&x=2"),
        ("/n", '<link rel="next" href="?page=2">', "/n?page=2"),
        ("/n/", """<a href="#" onclick="go('list_2.html')">下页</a>""", "/n/list_2.html"),
        ("/n/9.htm", '<div><b>1</b> <a href="8.htm">2</a> <a href="7.htm">3</a></div>', "/n/8.htm"),
        ("/n", f"<nav><b>1</b>{build_number_links('?p={}', range(2, 14))}</nav><p>End", "/n?p=2"),
        ("/n/", '<script>createPageHTML(9, 0, "index", "html")</script>', "/n/index_1.html"),
        (
            "/n/",
            "<script>createPageHTML('p', 2, 1, 'list', 'shtml', 40)</script>",
            "/n/list_2.shtml",
        ),
        (
            "/n/index_1.htm",
            "<script>var currentPage = 1; var countPage = 3;\n"
            'write("index" + "_" + nextPage + "." + "htm")</script>',
            "/n/index_2.htm",
        ),
    ],
)
def test_next_page_is_found(path, pager, expected):
    assert get_next_listing_page(path, pager) == SITE + expected


@pytest.mark.parametrize(
    ("path", "pager"),
    [
        ("/n?page=3", f"<div>{build_number_links('?page={}', (1, 2))}<b>3</b></div>"),
        ("/n?page=3", '<a href="?page=3">Next page</a><a href="?page=2">Previous</a>'),
        ("/n/index_8.html", '<script>createPageHTML(9, 8, "index", "html")</script>'),
        ("/n/2025/03/", '<a href="/n/2025/04/">Next</a>'),
        ("/n/2024/", '<a href="/n/2025/">Next page</a>'),
        ("/n?page=3", '<a href="?page=1">Next page</a>'),
        ("/n?p=41", '<a rel="next" href="?p=45">Next</a>'),
        ("/n/41", '<a href="/n/42">Next</a>'),
        ("/n", '<div class="carousel"><a href="?page=2">Next</a></div>'),
        ("/n", '<a href="javascript:next()">Next page</a>'),
        ("/n", f"<div><b>1</b>{build_number_links('https://example.org/ref/{}x', (2, 3))}</div>"),
    ],
)
def test_other_link_is_rejected(path, pager):
    assert get_next_listing_page(path, pager) is None


def test_article_pager_is_next_page_only():
    case = load_case("faults/long-pager-a")
    page = extract(case.body, case.url)
    assert (page.next_page, page.next_listing_page) == (f"{case.url}?page=2", None)
