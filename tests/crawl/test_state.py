"""WEBTEXT_STATE and `webtext crawl --state`."""

import csv
import gzip
import json
import random
import sqlite3
from contextlib import closing

import pytest

from tests.crawl.harness import (
    Route,
    build_article,
    build_article_page,
    build_body,
    build_headline,
    build_listing,
    read_items,
    run_webtext_crawl,
    wait_until,
)
from tests.crawl.portal import BLOCKED_PAGE, Portal, list_names
from webtext_scrapy.crawl.state.paging import Listing
from webtext_scrapy.crawl.state.store import (
    FORMAT_VERSION,
    MAX_MISSING_COUNT,
    PageState,
    StateStore,
    compute_key,
)

GZIP_PLUGIN = "scrapy.extensions.postprocessing.GzipPlugin"


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state.sqlite"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "items.jsonl"


@pytest.fixture(params=[["--entries-only"], []], ids=["entries only", "whole site"])
def mode(request, site):
    site.add_route("/sport", build_listing({}))
    return request.param


@pytest.fixture
def crawl_new(state, output):
    """Run the command to its end, and return the names of the articles that it appended."""

    def run_crawl(*arguments):
        previous_count = output.read_bytes().count(b"\n") if output.exists() else 0
        result = run_webtext_crawl(*arguments, "--state", state, "-o", output)
        assert result.returncode == 0, result.stderr
        return list_names(read_items(output)[previous_count:])

    return run_crawl


def list_notice_requests(portal):
    return [path for path in portal.pop_requested_paths() if path.startswith("/notices")]


def test_second_run_fetches_only_new_articles_and_stops_paging(site, crawl_new, mode):
    portal = Portal(site, 25, pinned_count=1)
    assert crawl_new(portal.url, *mode) == sorted([*portal.names, "pinned0"])
    portal.pop_requested_paths()

    assert crawl_new(portal.url, *mode) == []
    assert list_notice_requests(portal) == [portal.get_page_path(1)]

    new_names = portal.publish_notices(7)
    assert crawl_new(portal.url, *mode) == new_names
    paths = list_notice_requests(portal)
    assert [path[9:] for path in paths if "list" not in path] == new_names
    if mode:  # The whole-site crawl follows every number in the pager of a page with new entries.
        assert [path for path in paths if "list" in path] == [*map(portal.get_page_path, (1, 2, 3))]


@pytest.mark.parametrize("published_count", [0, 10])
def test_run_killed_on_page_3_is_completed(
    site, state, output, crawl_new, mode, release_event, published_count
):
    portal = Portal(site, 50)
    for number in range(3, 11):
        site.routes[portal.get_page_path(number)].release_event = release_event
    arguments = [portal.url, *mode, "--state", state, "-o", output]
    with run_webtext_crawl(*arguments, is_awaited=False) as process:
        wait_until(lambda: portal.get_page_path(3) in site.requested_paths and output.exists())
        process.kill()
    release_event.set()
    portal.publish_notices(published_count)
    crawl_new(portal.url, *mode)
    assert set(list_names(read_items(output))) == set(portal.names)


def test_sigkill_at_any_moment_loses_no_article(site, state, output, crawl_new, mode):
    portal = Portal(site, 60)
    generator, kill_count = random.Random(0), 8
    arguments = [portal.url, *mode, "--state", state, "-o", output]
    for _ in range(kill_count):
        site.requested_paths.clear()
        count = generator.randint(2, 14)
        with run_webtext_crawl(*arguments, is_awaited=False) as process:
            wait_until(lambda n=count: len(site.requested_paths) >= n or process.poll() is not None)
            process.kill()
    crawl_new(portal.url, *mode)
    names = list_names(read_items(output))
    assert set(names) == set(portal.names)
    assert len(names) <= len(portal.names) + kill_count


def test_article_linked_only_from_a_known_article_is_not_lost(site, crawl_new):
    site.add_route("/a", build_article("a", extra_html="<a href=/b>Earlier report</a>"))
    site.add_route("/b", status=500)
    url = site.add_route("/", build_listing({"/a": build_headline("a")}))
    assert crawl_new(url) == ["a"]
    site.add_route("/b", build_article("b"))
    assert crawl_new(url) == ["b"]
    assert site.requested_paths.count("/a") == 1


def test_listing_that_is_written_as_an_article_is_fetched_again(site, crawl_new):
    portal = Portal(site, 5)
    url = site.add_route("/", build_listing({portal.url: "Notices"}))

    def add_introduction():
        route = site.routes[portal.get_page_path(1)]
        route.content = route.content.replace("</h1>", f"</h1>{build_body('introduction', 8)}")

    add_introduction()
    assert crawl_new(url) == ["introduction", *sorted(portal.names)]
    new_names = portal.publish_notices(2)
    add_introduction()
    assert crawl_new(url) == new_names


def test_failed_and_blocked_pages_are_tried_again(site, crawl_new):
    portal = Portal(site, 25)
    failures = {
        "/notices/n10x": Route(status=500),
        "/notices/n11x": Route(status=None),
        "/notices/n12x": Route(BLOCKED_PAGE),
        "/notices/n13x": Route(status=404),
        portal.get_page_path(4): Route(BLOCKED_PAGE),
    }
    routes = dict(site.routes)
    site.routes |= failures
    first_names = crawl_new(portal.url, "--entries-only")
    assert len(first_names) == 11
    site.routes = routes
    assert sorted(first_names + crawl_new(portal.url, "--entries-only")) == sorted(portal.names)
    portal.pop_requested_paths()
    assert crawl_new(portal.url, "--entries-only") == []
    assert portal.pop_requested_paths() == [portal.get_page_path(1)]


@pytest.mark.parametrize(
    "template",
    [
        "<rss><channel><item><link>{}</link></item></channel></rss>",
        "<urlset><url><loc>{}</loc></url></urlset>",
    ],
    ids=["feed", "sitemap"],
)
def test_feed_entries_are_fetched_once(site, crawl_new, template):
    old_url, new_url = site.add_articles(2)
    url = site.add_route(
        "/index.xml", template.format(site.add_redirect("/go", old_url)), "text/xml"
    )
    assert crawl_new(url) == ["a0x"]
    assert crawl_new(url) == []
    for entry_url, expected in ((old_url, []), (new_url, ["a1x"])):
        site.add_route("/index.xml", template.format(entry_url), "text/xml")
        assert crawl_new(url) == expected
    assert [site.requested_paths.count(path) for path in ("/go", "/a0x")] == [1, 1]


def test_later_pages_and_copies_of_known_articles_are_not_written(site, crawl_new):
    site.add_route("/story.html", build_article_page("story", 1, "/story_2.html"))
    site.add_route("/story_2.html", build_article_page("story", 2, None))
    site.add_route("/a", build_article("a"))
    site.add_route("/print", build_article("a"))
    url = site.add_route("/", build_listing({"/story.html": "Story", "/a": "A"}))
    assert crawl_new(url) == ["a", "story1", "story2"]
    site.add_route("/", build_listing({"/story_2.html": "Story", "/print": "A"}))
    assert crawl_new(url) == crawl_new(url) == []
    assert [site.requested_paths.count(path) for path in ("/story_2.html", "/print")] == [1, 1]


def test_partial_line_is_removed_before_appending(site, output, crawl_new):
    first_url, second_url = site.add_articles(2)
    crawl_new(first_url)
    with output.open("a") as file:
        file.write('{"url": "http')
    assert crawl_new(second_url) == ["a1x"]


@pytest.mark.parametrize("tail", ['\r\nhttp://partial,"a cell\nthat', "\r\nhttp://partial", ""])
def test_csv_is_appended_with_one_header(site, state, tmp_path, tail):
    first_url, second_url = site.add_articles(2)
    output = tmp_path / "items.csv"
    run_webtext_crawl(first_url, "--state", state, "-o", output)
    output.write_bytes(output.read_bytes().removesuffix(b"\r\n") + tail.encode())
    run_webtext_crawl(second_url, "--state", state, "-o", output)
    with output.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["url"] for row in rows] == [first_url, second_url]
    assert list_names(rows) == ["a0x", "a1x"]


def test_feed_that_is_stored_at_its_end_records_nothing_before(
    site, state, tmp_path, release_event
):
    portal = Portal(site, 5)
    site.routes["/notices/n0x"].release_event = release_event
    output = tmp_path / "items.jsonl.gz"
    options = {"format": "jsonl", "mode": "overwrite", "postprocessing": [GZIP_PLUGIN]}
    feeds = json.dumps({str(output): options})
    arguments = [portal.url, "--entries-only", "--state", state, "-s", f"FEEDS={feeds}"]
    with run_webtext_crawl(*arguments, is_awaited=False) as process:
        wait_until(lambda: output.exists() and "/notices/n0x" in site.requested_paths)
        process.kill()
    release_event.set()
    for expected_count in (5, 0):
        run_webtext_crawl(*arguments)
        assert gzip.decompress(output.read_bytes()).count(b"\n") == expected_count


def test_item_that_cannot_be_exported_is_not_recorded(site, start_crawl, crawl, state):
    [url] = site.add_articles(1)
    settings = {"WEBTEXT_STATE": str(state), "FEED_EXPORT_ENCODING": "ascii"}
    pages = [{"url": url, "items": [{}, {"note": "地图"}]}]
    assert (
        len(start_crawl("pages", {"pages": pages}, settings).wait_for_success(errors=1).items) == 1
    )
    assert len(crawl("pages", {"pages": [url]}, settings).items) == 1
    assert crawl("pages", {"pages": [url]}, settings).items == []
    assert site.requested_paths == ["/a0x", "/a0x"]


@pytest.mark.parametrize("workers", [0, 1])
def test_state_works_in_any_spider(site, crawl, state, reactor, workers):
    portal = Portal(site, 15)
    settings = reactor | {"WEBTEXT_STATE": str(state), "WEBTEXT_WORKERS": workers}
    assert list_names(crawl("links", {"front_url": portal.url}, settings).items) == sorted(
        portal.names
    )
    [name] = portal.publish_notices(1)
    portal.pop_requested_paths()
    result = crawl("links", {"front_url": portal.url}, settings)
    assert list_names(result.items) == [name]
    assert portal.pop_requested_paths() == [*map(portal.get_page_path, (1, 2)), f"/notices/{name}"]
    assert result.stats["webtext/state/paging_stopped"] == 1


def test_carried_item_records_its_own_page(site, crawl, state):
    stories = site.add_articles(2)
    author = site.add_route("/author", build_article("author"))
    settings = {"WEBTEXT_STATE": str(state)}
    cases = [
        {"origin": url, "target": author, "container": "dict", "fields": {"url": url}}
        for url in stories
    ]
    for count in (1, 2):
        result = crawl("carrying", {"cases": cases[:count]}, settings)
        assert [item["url"] for item in result.items] == [stories[count - 1]]


def test_second_process_is_refused(site, state, output, release_event):
    url = site.add_route("/a", build_article("a"), release_event=release_event)
    arguments = [url, "--state", state, "-o", output]
    with run_webtext_crawl(*arguments, is_awaited=False):
        wait_until(lambda: "/a" in site.requested_paths)
        result = run_webtext_crawl(*arguments)
        assert not output.exists()
        release_event.set()
    assert result.returncode == 1
    assert (
        result.stderr
        == f"webtext: {state}: cannot open the state file: another process is using it\n"
    )
    assert list_names(read_items(output)) == ["a"]


def execute_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(statement)


def overwrite_middle(path):
    content = path.read_bytes()
    offset = len(content) // 8192 * 4096
    path.write_bytes(content[:offset] + bytes(4096) + content[offset + 4096 :])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_text("url\n" * 100), "not a state file"),
        (lambda path: path.write_bytes(path.read_bytes()[:30_000]), "damaged"),
        (overwrite_middle, "damaged"),
        (lambda path: execute_sql(path, "DROP TABLE pending"), "damaged"),
        (lambda path: execute_sql(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}"), "newer"),
        (lambda path: execute_sql(path, "PRAGMA application_id = 0"), "another program's"),
    ],
)
def test_bad_state_file_is_refused_and_nothing_changes(site, state, output, damage, message):
    with closing(StateStore(state)) as store:
        store.set_state((compute_key(f"{site.url}/{n}") for n in range(3000)), PageState.WRITTEN)
        store.commit_changes()
    damage(state)
    output.write_text('{"partial')
    contents = {path: path.read_bytes() for path in state.parent.iterdir()}
    result = run_webtext_crawl(site.url, "--state", state, "-o", output)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert line.startswith(f"webtext: {state}: ")
    assert message in line
    assert {path: path.read_bytes() for path in state.parent.iterdir()} == contents
    assert site.requested_paths == []


def test_missing_page_is_repeated_a_limited_number_of_times(state):
    with closing(StateStore(state)) as store:
        store.add_pending(b"key", b"root", b"request")
        for _ in range(MAX_MISSING_COUNT):
            assert store.list_pending(b"root") == [(b"key", b"request")]
            store.count_missing(b"key")
        assert store.list_pending(b"root") == []


def test_repeated_later_page_waits_for_its_first_page(site, crawl_new):
    url = site.add_route("/", build_listing({"/story_2.html": "Story", "/story.html": "Story"}))
    assert crawl_new(url) == []
    site.add_route("/story.html", build_article_page("story", 1, "/story_2.html"))
    site.add_route("/story_2.html", build_article_page("story", 2, None))
    site.requested_paths.clear()
    assert crawl_new(url) == ["story1", "story2"]
    assert site.requested_paths.count("/story_2.html") == 1


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ({"/entry?utm_source=list": False, "/sidebar": True}, True),
        ({"/entry": True, "/sidebar": False}, False),
        ({"/api/1": False}, True),
        ({"/api/1": False, "/api/2": True}, False),
        ({}, False),
    ],
)
def test_listing_has_only_old_links(links, expected):
    site = "https://example.com"
    listing = Listing(frozenset({f"{site}/entry"}), f"{site}/list/2")
    for path, is_new in links.items():
        listing.add_link(site + path, is_new=is_new)
    assert listing.has_only_old_links() is expected


@pytest.mark.parametrize("is_restored", [True, False])
def test_article_with_a_failed_later_page_is_tried_once_more(site, crawl_new, is_restored):
    url = site.add_route("/a.html", build_article_page("a", 1, "/a_2.html"))
    feed_url = site.add_route("/map.xml", f"<urlset><url><loc>{url}</loc></url></urlset>")
    assert crawl_new(feed_url) == ["a1"]
    if is_restored:
        site.add_route("/a_2.html", build_article_page("a", 2, None))
    assert crawl_new(feed_url) == (["a1", "a2"] if is_restored else [])
    assert crawl_new(feed_url) == []
    assert site.requested_paths.count("/a.html") == 2


@pytest.mark.parametrize("template", ["/a;jsessionid={}?id=1", "/a?PHPSESSID={}&id=1"])
def test_session_id_is_no_part_of_a_key(template):
    assert compute_key(f"http://host{template.format('F00')}") == compute_key("http://host/a?id=1")


def test_index_of_whole_posts_is_not_written_and_is_fetched_again(site, crawl_new):
    def publish_posts(names):
        posts = "".join(
            f"<article><h2><a href={site.add_route(f'/{name}', build_article(name))}>"
            f"{build_headline(name)}</a></h2>{build_body(name)}</article>"
            for name in names
        )
        site.add_route("/blog/", f"<html lang=en><title>Blog</title>{posts}</html>")

    url = site.add_route("/", build_listing({"/blog/": "Blog"}))
    publish_posts("cba")
    assert crawl_new(url) == ["a", "b", "c"]
    publish_posts("edc")
    assert crawl_new(url) == ["d", "e"]


def test_entries_that_are_files_or_file_lists_are_written_once(site, state, output):
    file_links = {f"/annex{n}.pdf": f"Annex {n} to the tender for the school" for n in range(8)}
    urls = [
        site.add_route("/plain", "Road closures", "text/plain"),
        site.add_route("/mislabelled", b"%PDF-1.7\n\xff\0"),
        site.add_route("/large", bytes(3 << 20), "application/zip"),
        site.add_route("/tender", build_listing(file_links)),
    ]
    listing = build_listing({url: build_headline(n) for n, url in enumerate(urls)})
    arguments = [site.add_route("/notices", listing), "--entries-only", "--state", state]
    for _ in range(2):
        run_webtext_crawl(*arguments, "-o", output, "-s", f"DOWNLOAD_MAXSIZE={2 << 20}")
        counts = sorted((item["url"], len(item["attachments"])) for item in read_items(output))
        assert counts == sorted(zip(urls, (1, 1, 1, 8), strict=True))
    assert site.requested_paths.count("/tender") == 1
