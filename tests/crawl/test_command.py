"""`webtext crawl`."""

import csv
import json
import os
import pty
import signal
import termios
from xml.etree import ElementTree

import psutil
import pytest

from tests.crawl.harness import (
    TIMEOUT,
    build_article,
    build_body,
    build_headline,
    find_free_port,
    read_items,
    run_webtext_crawl,
    wait_until,
)
from tests.crawl.portal import BLOCKED_PAGE, Portal, list_names


@pytest.fixture
def output(tmp_path):
    return tmp_path / "items.jsonl"


def test_command_replaces_output_and_prints_summary(site, output):
    portal = Portal(site, 5)
    site.add_route("/notices/n0x", status=403)
    output.write_text("{}\n")
    result = run_webtext_crawl(portal.url, "-o", output)
    assert (result.returncode, result.stdout) == (0, "")
    assert list_names(read_items(output)) == ["n1x", "n2x", "n3x", "n4x"]
    *messages, summary = result.stderr.splitlines()
    assert summary == "webtext: 4 articles written, 1 skipped (listing: 1), 1 blocked, 2 failed"
    assert f"webtext: Cannot fetch {site.url}/sport: HTTP 404" in messages
    assert len(messages) == 3


def test_default_output_is_json_lines_on_standard_output(site):
    url = site.add_route("/a", build_article("a"))
    result = run_webtext_crawl(url, "-s", "WEBTEXT_FIELDS=title", "-s", "LOG_LEVEL=INFO")
    assert json.loads(result.stdout) == {"url": url, "title": build_headline("a")}
    assert "Dumping Scrapy stats" in result.stderr


@pytest.mark.parametrize(
    ("name", "read_title"),
    [
        ("a.json", lambda file: json.load(file)[0]["title"]),
        ("new/a.csv", lambda file: next(csv.DictReader(file))["title"]),
        ("a.data:xml", lambda file: ElementTree.parse(file).findtext("item/title")),
    ],
)
def test_feed_format_follows_the_name(site, tmp_path, name, read_title):
    run_webtext_crawl(site.add_route("/a", build_article("a")), "-o", name, cwd=tmp_path)
    with (tmp_path / name.partition(":")[0]).open(encoding="utf-8") as file:
        assert read_title(file) == build_headline("a")


def test_failed_start_names_the_cause_and_keeps_the_output(site, output):
    site.add_route("/robots.txt", "User-agent: *\nDisallow: /private", "text/plain")
    causes = {
        (f"http://127.0.0.1:{find_free_port()}/",): "refused",
        (site.url.replace("http:", "https:"),): "TLS error: ",
        (f"{site.url}/missing",): "HTTP 404",
        (f"{site.url}/private",): "robots.txt",
        (site.add_route("/wall", BLOCKED_PAGE),): "blocked",
        (site.add_route("/a", build_article("a")), "--entries-only"): "no entries",
    }
    output.write_text("{}\n")
    for arguments, cause in causes.items():
        result = run_webtext_crawl(*arguments, "-o", output)
        assert result.returncode == 1
        assert cause in result.stderr.partition("nothing could be fetched: ")[2]
        assert "Traceback" not in result.stderr
    assert output.read_text() == "{}\n"


@pytest.mark.parametrize(
    ("arguments", "exit_code", "message"),
    [
        (["ftp://example.test"], 2, "not an HTTP(S) URL"),
        (["-s", "DEPTH_LIMIT"], 2, "not NAME=VALUE"),
        (["-s", "WEBTEXT_WORKER=2"], 1, "Did you mean WEBTEXT_WORKERS?"),
        (["-o", "items.txt"], 1, "not a feed format"),
        (["-o", "directory.csv"], 1, "cannot write"),
        (["-o", "items.json", "--state", "state"], 1, "would make JSON invalid"),
        (["-o", "items.jsonl", "--state", "./items.jsonl"], 1, "cannot also be a feed"),
    ],
)
def test_invalid_argument_is_reported_before_any_request(
    site, tmp_path, arguments, exit_code, message
):
    (tmp_path / "directory.csv").mkdir()
    result = run_webtext_crawl(site.url, *arguments, cwd=tmp_path)
    assert result.returncode == exit_code
    assert message in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
    assert site.requested_paths == []


def test_running_command_has_no_listening_port_and_stops_on_sigint(site, output, release_event):
    url = site.add_route("/a", build_article("a"), release_event=release_event)
    with run_webtext_crawl(url, "-o", output, is_awaited=False) as process:
        wait_until(lambda: "/a" in site.requested_paths)
        statuses = {c.status for c in psutil.Process(process.pid).net_connections()}
        process.send_signal(signal.SIGINT)
        release_event.set()
        assert process.wait(TIMEOUT) == 130
    assert psutil.CONN_LISTEN not in statuses
    assert list_names(read_items(output)) == ["a"]


def test_progress_is_shown_on_a_terminal(site, output):
    primary, secondary = pty.openpty()
    termios.tcsetwinsize(secondary, (24, 200))
    url = site.add_route("/a", build_article("a"))
    with run_webtext_crawl(url, "-o", output, is_awaited=False, stderr=secondary) as process:
        assert process.wait(TIMEOUT) == 0
    assert b"0 articles written, 0 skipped, 0 blocked, 0 failed in 00:" in os.read(primary, 4096)
    os.close(primary)
    os.close(secondary)


def test_entries_only_follows_entries_and_next_pages(site, output):
    portal = Portal(site, 12)
    dated_head = "<meta property=article:published_time content=2025-01-02>"
    site.add_route("/notices/n0x", build_article("n0x", head=dated_head))
    site.add_route(
        "/notices/n1x",
        f"<html><body><div><h2>Bees on the roof</h2>{build_body('other')}</div>"
        f"<div><h2>{build_headline('n1x')}</h2>{build_body('n1x')}</div></body></html>",
    )
    file_url = site.add_route("/notices/n2x", b"%PDF-1.7\x00", "application/pdf")

    result = run_webtext_crawl(portal.url, "--entries-only", "-o", output)

    assert result.stderr == "webtext: 12 articles written, 0 skipped, 0 blocked, 0 failed\n"
    expected_paths = [*map(portal.get_page_path, (1, 2, 3))]
    expected_paths += [f"/notices/{name}" for name in portal.names]
    assert portal.pop_requested_paths() == sorted(expected_paths)
    items = {item["url"].rpartition("/")[2]: item for item in read_items(output)}
    assert list_names(items.values()) == sorted(set(portal.names) - {"n2x"})
    assert items.pop("n0x")["published"].startswith("2025-01-02")
    for name, item in items.items():
        assert (item["title"], item["published"]) == (build_headline(name), "2026-03-17")
    assert items["n2x"]["attachments"] == [{"url": file_url, "text": build_headline("n2x")}]
    assert items["n2x"]["status"] == "ok"


def test_entries_on_another_site_are_reported_and_not_fetched(site, other_site, output):
    portal = Portal(site, 5)
    route = site.routes[portal.get_page_path(1)]
    route.content = route.content.replace("/notices/n0x", f"{other_site.url}/notices/n0x")
    result = run_webtext_crawl(portal.url, "--entries-only", "-o", output)
    assert "4 articles written, 1 skipped (offsite: 1)" in result.stderr
    assert other_site.requested_paths == []


def test_entries_only_reads_a_listing_with_a_long_introduction(site, output):
    portal = Portal(site, 5)
    route = site.routes[portal.get_page_path(1)]
    route.content = route.content.replace("</h1>", f"</h1>{build_body('introduction', 8)}")
    run_webtext_crawl(portal.url, "--entries-only", "-o", output)
    assert list_names(read_items(output)) == sorted(portal.names)


def test_credentials_in_the_url_reach_the_site_and_no_item(site, output):
    url = Portal(site, 3).url.replace("//", "//user:secret@")
    result = run_webtext_crawl(url, "-o", output)
    assert site.request_headers["/notices/n0x"]["Authorization"] == "Basic dXNlcjpzZWNyZXQ="
    assert len(read_items(output)) == 3
    assert "secret" not in output.read_text() + result.stderr


@pytest.mark.parametrize("has_state", [False, True])
def test_full_disk_stops_the_crawl(site, tmp_path, output, has_state):
    portal = Portal(site, 60)
    arguments = [portal.url, "--entries-only", *(["--state", tmp_path / "state"] * has_state)]
    result = run_webtext_crawl(*arguments, "-o", "/dev/full:jsonl")
    assert result.returncode == 1
    assert "No space left on device" in result.stderr
    assert len(site.requested_paths) < len(portal.names)
    run_webtext_crawl(*arguments, "-o", output)
    assert list_names(read_items(output)) == sorted(portal.names)


def test_file_in_a_feed_is_counted_or_with_entries_only_written(site, output):
    file_url = site.add_route("/a.pdf", b"%PDF-1.7\n\0", "application/pdf")
    feed = (
        f"<rss><channel><item><title>Budget</title><link>{file_url}</link></item></channel></rss>"
    )
    url = site.add_route("/feed", feed, "text/xml")
    assert "1 skipped (not_html: 1)" in run_webtext_crawl(url).stderr
    run_webtext_crawl(url, "--entries-only", "-o", output)
    [item] = read_items(output)
    assert item["attachments"] == [{"url": file_url, "text": "Budget"}]


@pytest.mark.parametrize("sidebar_count", [0, 6])
def test_entries_only_reads_a_last_page_with_one_entry(site, output, sidebar_count):
    def build_page(names, pager):
        cards = "".join(
            f"<div class=card><h3><a href={site.add_route(f'/{name}', build_article(name))}>"
            f"{build_headline(name)}</a></h3>{build_body(name, 1)}<small>2 days ago</small></div>"
            for name in names
        )
        sidebar = "".join(
            f"<li><a href=/popular/{n}>{build_headline(n)}</a></li>" for n in range(sidebar_count)
        )
        return f"<h1>News</h1><main>{cards}</main>{pager}<aside><ul>{sidebar}</ul></aside>"

    pager = "<div class=pages><a rel=next href=/news/page/2>Next page</a></div>"
    url = site.add_route("/news", build_page("abcdefgh", pager))
    site.add_route("/news/page/2", build_page("i", ""))
    run_webtext_crawl(url, "--entries-only", "-o", output)
    assert list_names(read_items(output)) == [*"abcdefghi"]


def test_date_of_a_feed_entry_fills_published(site):
    [url] = site.add_articles(1)
    entry = f"<item><link>{url}</link><pubDate>Tue, 03 Mar 2026 10:00:00 +0100</pubDate></item>"
    result = run_webtext_crawl(site.add_route("/feed", f"<rss><channel>{entry}</channel></rss>"))
    assert json.loads(result.stdout)["published"] == "2026-03-03T09:00:00+00:00"
