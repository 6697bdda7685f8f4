"""WEBTEXT_JOIN_PAGES."""

import pytest

from tests.crawl.harness import (
    build_article,
    build_article_page,
    build_headline,
    build_thread_page,
    find_article_names,
)
from tests.crawl.portal import BLOCKED_PAGE
from webtext_scrapy.crawl.continuation import is_same_location, is_same_title

SETTINGS = {
    "WEBTEXT_JOIN_PAGES": 4,
    "WEBTEXT_FIELDS": ["text", "title", "markdown", "html", "articles", "images", "next_page"],
}


def add_story(site, name, pages, *, last_link=None):
    paths = [f"/{name}.html", *(f"/{name}_{number}.html" for number in range(2, pages + 1))]
    for number, (path, link) in enumerate(zip(paths, [*paths[1:], last_link], strict=True), 1):
        images = f"<p><img src=/map.jpg alt=Map><img src=/{name}{number}.jpg alt=Photo></p>"
        site.add_route(
            path, build_article_page(name, number, link).replace("</p>", "</p>" + images, 1)
        )
    return site.url + paths[0]


@pytest.mark.parametrize("workers", [0, 1])
def test_pages_are_joined_once_for_all_items(site, crawl, reactor, workers):
    page = {"url": add_story(site, "a", 3), "items": [{}, {}], "headers": {"X-Key": "mine"}}
    result = crawl("pages", {"pages": [page]}, SETTINGS | reactor | {"WEBTEXT_WORKERS": workers})
    first, second = result.items
    assert first == second
    for name in ("text", "markdown", "html"):
        assert find_article_names(first[name]) == ["a1", "a2", "a3"]
    assert build_headline("a") not in first["text"]
    assert first["articles"] == [{"title": build_headline("a"), "text": first["text"]}]
    images = [image["url"].rpartition("/")[2] for image in first["images"]]
    assert images == ["map.jpg", "a1.jpg", "a2.jpg", "a3.jpg"]
    assert first["next_page"] is None
    assert site.requested_paths == ["/a.html", "/a_2.html", "/a_3.html"]
    assert site.request_headers["/a_3.html"]["X-Key"] == "mine"
    assert result.stats["webtext/join/pages"] == 2


def test_joining_is_disabled_by_default(site, crawl):
    [item] = crawl("pages", {"pages": [add_story(site, "a", 3)]}).items
    assert find_article_names(item["body_text"]) == ["a1"]
    assert site.requested_paths == ["/a.html"]


def test_join_failure_keeps_earlier_pages(site, other_site, crawl):
    stories = [
        "missing",
        "reset",
        "binary",
        "loop",
        "repeat",
        "offsite",
        "moved",
        "disallowed",
        "chain",
    ]
    urls = [add_story(site, name, 2, last_link=f"/{name}_3.html") for name in stories]
    site.add_route("/reset_3.html", status=None)
    site.add_route("/binary_3.html", b"%PDF-1.7", "application/pdf")
    site.add_redirect("/loop_3.html", "/loop.html")
    site.add_route("/repeat_3.html", build_article_page("repeat", 2, "/repeat_4.html"))
    site.add_redirect(
        "/offsite_3.html",
        other_site.add_route("/offsite_3.html", build_article_page("offsite", 3, None)),
    )
    site.add_redirect(
        "/moved_3.html", site.add_route("/end/moved_3.html", build_article_page("moved", 3, None))
    )
    site.add_route("/disallowed_3.html", build_article_page("disallowed", 3, None))
    site.add_route("/robots.txt", "User-agent: *\nDisallow: /disallowed_3", "text/plain")
    site.add_redirect("/chain_3.html", "/0/chain_3.html")
    for number in range(20):
        site.add_redirect(
            "/0" * (number + 1) + "/chain_3.html", "/0" * (number + 2) + "/chain_3.html"
        )
    urls += [
        add_story(site, "long", 9),
        add_story(site, "external", 2, last_link=other_site.url + "/external_3.html"),
    ]

    result = crawl("pages", {"pages": urls}, SETTINGS | {"ROBOTSTXT_OBEY": True})

    items_by_key = result.index_items("url")
    for name, count in (dict.fromkeys([*stories, "external"], 2) | {"moved": 3, "long": 4}).items():
        item = items_by_key[f"{site.url}/{name}.html"]
        assert find_article_names(item["text"]) == [
            f"{name}{number + 1}" for number in range(count)
        ]
    assert items_by_key[f"{site.url}/long.html"]["next_page"] == f"{site.url}/long_5.html"
    assert items_by_key[f"{site.url}/missing.html"]["next_page"] == f"{site.url}/missing_3.html"
    assert other_site.requested_paths == []
    assert not {"/long_5.html", "/disallowed_3.html", "/0/0/0/0/chain_3.html"} & set(
        site.requested_paths
    )
    assert result.stats["webtext/join/failed"] >= len(stories) - 3
    assert result.stats["webtext/join/rejected"] == 2
    assert f"Kept 2 page(s) of {site.url}/missing.html" in result.log


def build_dated_page(name, title, date, next_url=None):
    head = f"<meta property=article:published_time content={date}>"
    pager = f"<div class=pages><a rel=next href={next_url}>Next page</a></div>" if next_url else ""
    return build_article(name, title=title, head=head, extra_html=pager)


def test_page_with_own_title_date_or_location_is_not_joined(site, crawl):
    title, date = "Harbour repairs begin in spring", "2026-03-17"
    second_pages = {
        "same": (title, date),
        "numbered": (f"{title} (2)", date),
        "title": ("Night ferry returns to the islands", date),
        "date": (title, "2026-03-18"),
        "redirect": (title, date),
    }
    urls = []
    for name, second_page in second_pages.items():
        first_html = build_dated_page(f"{name}1", title, date, f"/{name}_2.html")
        urls.append(site.add_route(f"/{name}.html", first_html))
        site.add_route(f"/{name}_2.html", build_dated_page(f"{name}2", *second_page))
    site.routes["/elsewhere.html"] = site.routes["/redirect_2.html"]
    site.add_redirect("/redirect_2.html", "/elsewhere.html")

    result = crawl("pages", {"pages": urls}, SETTINGS)

    assert sorted(find_article_names(item["text"]) for item in result.items) == [
        ["date1"], ["numbered1", "numbered2"], ["redirect1"], ["same1", "same2"], ["title1"],
    ]  # fmt: skip
    assert {item["next_page"] for item in result.items} == {None}
    assert result.stats["webtext/join/rejected"] == 3
    assert "webtext/join/failed" not in result.stats


@pytest.mark.parametrize(
    ("first", "later", "expected"),
    [
        ("青川河治理三年", "青川河治理三年（2）", True),
        ("青川河治理三年_第1页", "青川河治理三年_第3页", True),
        ("青川河治理三年", "青川河治理三年（二）", True),
        ("Fähre kehrt zurück", "Fähre kehrt zurück - Seite 2 von 3", True),
        ("Ferry returns (1/3)", "FERRY RETURNS (2/3)", True),
        ("Ferry returns", "Page 2: Ferry returns", True),
        ("Ferry returns", "Ferry returns, continued", True),
        ("Ferry returns", "Ferry returns - 2", True),
        ("Ferry returns", "Re: Ferry returns", True),
        ("Chapter 1", "Chapter 2", False),
        ("1. Installation", "2. Installation", False),
        ("Minutes of 2026-03-17", "Minutes of 2026-03-18", False),
        ("公告（2026年第1号）", "公告（2026年第2号）", False),
        ("Ferry returns", "Ferry returns to port", False),
    ],
)
def test_is_same_title(first, later, expected):
    assert is_same_title(first, later) is expected


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("https://www.example.com/story/?page=2", True),
        ("http://example.com/story/page/2/", True),
        ("http://example.com/en/story?page=2&session=1", True),
        ("http://example.com/story", False),
        ("http://example.com/other?page=2", False),
        ("http://example.com/login?next=/story?page=2", False),
    ],
)
def test_is_same_location(target, expected):
    assert is_same_location("http://example.com/story?page=2", target) is expected


@pytest.mark.parametrize(
    ("settings", "has_referer"),
    [({}, True), ({"REFERER_ENABLED": False}, False), ({"REFERRER_POLICY": "no-referrer"}, False)],
)
def test_later_page_follows_referer_settings(site, crawl, settings, has_referer):
    url = add_story(site, "a", 2)
    crawl("pages", {"pages": [url]}, SETTINGS | settings)
    assert site.request_headers["/a_2.html"]["Referer"] == (url if has_referer else None)


def test_later_page_keeps_proxy_credentials_and_headers_when_www_changes(site, crawl):
    """`site` is the proxy, so it receives absolute URLs, and no hostname is resolved."""
    first_url, second_url = "http://news.test/a.html", "http://www.news.test/a_2.html"
    site.add_route(first_url, build_article_page("a", 1, second_url))
    site.add_route(second_url, build_article_page("a", 2, None))
    page = {
        "url": first_url,
        "meta": {"proxy": site.url.replace("//", "//user:secret@")},
        "headers": {"Accept-Language": "cy", "Authorization": "Bearer token"},
    }
    [item] = crawl("pages", {"pages": [page]}, SETTINGS).items
    assert find_article_names(item["text"]) == ["a1", "a2"]
    first, second = site.request_headers[first_url], site.request_headers[second_url]
    assert second["Proxy-Authorization"] == first["Proxy-Authorization"] == "Basic dXNlcjpzZWNyZXQ="
    assert (second["Accept-Language"], second["Authorization"]) == ("cy", None)


def test_joining_stops_at_blocked_and_error_pages(site, crawl):
    error_page = (
        "<html><title>404 Not Found</title><h1>Page not found</h1>"
        "<p>Sorry, the page that you are looking for does not exist.</p></html>"
    )
    urls = []
    for name, html in {"wall": BLOCKED_PAGE, "error": error_page}.items():
        urls.append(add_story(site, name, 1, last_link=site.add_route(f"/{name}_2.html", html)))
    result = crawl("pages", {"pages": urls}, SETTINGS)
    assert len(result.items) == 2
    for item in result.items:
        assert item["text"].endswith("the end of next year.")
        assert item["next_page"] == item["url"].replace(".html", "_2.html")
    assert result.stats["webtext/join/failed/blocked"] == 1
    assert result.stats["webtext/join/failed/error_page"] == 1


@pytest.mark.parametrize("repeated_posts", [[], [1]], ids=["plain", "opening post on every page"])
def test_joining_a_thread_extends_posts(site, crawl, repeated_posts):
    url = site.add_route("/thread/7", build_thread_page([1, 2, 3], "/thread/7?page=2"))
    site.add_route("/thread/7?page=2", build_thread_page([*repeated_posts, 4, 5, 6], None))
    settings = SETTINGS | {"WEBTEXT_FIELDS": ["text", "markdown", "html", "posts"]}
    [item] = crawl("pages", {"pages": [url]}, settings).items
    assert [post["author"] for post in item["posts"]] == [f"sailor{n}" for n in range(1, 7)]
    for name in ("text", "markdown", "html"):
        assert find_article_names(item[name]) == [f"p{n}" for n in range(1, 7)]
