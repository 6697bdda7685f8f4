"""The add-on with default components, in real crawls."""

import gzip
import hashlib
import json
import pickle
from datetime import date, datetime, timedelta
from urllib.parse import urlsplit

import pytest

from tests.case_checks import CASES
from tests.crawl.harness import (
    Crawl,
    Site,
    build_article,
    build_body,
    build_headline,
    build_paragraphs,
    find_article_names,
)
from tests.crawl.portal import BLOCKED_PAGE
from webtext_scrapy import extract
from webtext_scrapy.core.fields import FIELDS

CHINESE_HTML = (
    "<html><head>{meta}<title>青川河治理三年</title><script>var kept = 1</script></head><body>"
    "<h1>青川河治理三年</h1><p>清晨六点，青川河下游的浅滩上站着十几只白鹭。三年前，这里还是一条居民绕着走的河道。</p>"
    "<p>治理从地下开始。施工队排查了沿河四十七个排水口，把生活污水全部接进了处理厂。</p></body></html>"
)


@pytest.fixture(scope="module")
def crawled_cases(tmp_path_factory):
    with Site() as site:
        pages = [
            {
                "url": site.add_route(
                    f"/{case}{urlsplit(case.url).path}", case.body, case.content_type
                ),
                "meta": {"webtext_title": case.hints},
                "items": [{"case": case.name}],
            }
            for case in CASES
        ]
        directory = tmp_path_factory.mktemp("cases")
        crawl = Crawl(directory, "pages", {"pages": pages}, {"WEBTEXT_FIELDS": list(FIELDS)})
        return crawl.wait_for_success().index_items("case")


def test_item_fields_equal_extract_result(crawled_cases):
    for case in CASES:
        item = crawled_cases[case.name]
        page = extract(case.body, item["url"], case.hints, encoding=case.charset)
        assert item == {"url": item["url"], "case": case.name} | page.to_dict()


def test_pipeline_fills_only_empty_fields(site, crawl):
    url = site.add_route("/a", build_article("a"))
    items = [
        {"id": "bare"},
        {"id": "empty", "title": "", "body_text": None},
        {"id": "titled", "title": "My own title"},
        {"id": "bodied", "body_text": "My own text"},
    ]
    result = crawl("pages", {"pages": [{"url": url, "items": items}]})
    items_by_key = result.index_items("id")
    text = extract(build_article("a")).text
    assert build_paragraphs("a")[0] in text
    assert items_by_key["bare"] == {
        "id": "bare",
        "url": url,
        "title": build_headline("a"),
        "body_text": text,
    }
    assert items_by_key["empty"] == items_by_key["bare"] | {"id": "empty"}
    assert items_by_key["titled"] == items_by_key["bare"] | {
        "id": "titled",
        "title": "My own title",
    }
    assert items_by_key["bodied"] == items_by_key["bare"] | {
        "id": "bodied",
        "body_text": "My own text",
    }
    assert result.stats["webtext/response_count"] == 1
    assert result.stats["webtext/status/ok"] == 4
    assert "Warning" not in result.log


def test_pipeline_adds_undeclared_fields_to_every_item_type(site, start_crawl):
    result = start_crawl(
        "item_types", {"pages": [site.add_route("/a", build_article("a"))]}
    ).wait_for_success(errors=1)
    items_by_key = result.index_items("label")
    assert items_by_key.pop("FinalItem") == {"label": "FinalItem"}
    assert "Cannot add fields to FinalItem" in result.log
    assert len(items_by_key) == 5
    for item in items_by_key.values():
        assert (item["title"], find_article_names(item["body_text"])) == (
            build_headline("a"),
            ["a"],
        )


@pytest.mark.parametrize("workers", [0, 2])
def test_supplied_title_selects_body(site, crawl, workers):
    titles = {"ferry": "Night ferry returns", "bees": "Bees on the roof", "tide": "Causeway shut"}
    page = "".join(
        f"<div><h2>{title}</h2>{build_body(name)}</div>" for name, title in titles.items()
    )
    url = site.add_route("/paper", f"<html><title>The Post</title><body>{page}</body></html>")
    pages = [
        {
            "url": url,
            "meta": {"title": titles["ferry"]},  # stale; the item's title takes precedence
            "items": [{"expected": name, "title": title} for name, title in titles.items()]
            + [{"expected": "tide", "title": [titles["tide"]]}],
        }
    ]
    pages += [
        {
            "url": url,
            "meta": {key: titles["bees"]},
            "items": [{"expected": "bees"}],
            "dont_filter": 1,
        }
        for key in ("webtext_title", "title", "link_text")
    ]
    items = crawl("pages", {"pages": pages}, {"WEBTEXT_WORKERS": workers}).items
    assert len(items) == 7
    assert [find_article_names(item["body_text"]) for item in items] == [
        [item["expected"]] for item in items
    ]


def test_middleware_corrects_encoding_and_preserves_body(site, crawl):
    latin = "text/html; charset=ISO-8859-1"
    served = {
        "/utf8-as-latin": (CHINESE_HTML.format(meta="").encode(), latin),
        "/gbk-as-latin": (CHINESE_HTML.format(meta="<meta charset=gbk>").encode("gbk"), latin),
        "/stale-meta": (CHINESE_HTML.format(meta="<meta charset=gb2312>").encode(), "text/html"),
        "/undeclared": (CHINESE_HTML.format(meta="").encode("gbk"), "text/html"),
        "/utf16": (CHINESE_HTML.format(meta="").encode("utf-16"), "text/html"),
    }
    urls = [site.add_route(path, *route) for path, route in served.items()]
    result = crawl("responses", {"pages": urls})
    for path, (content, _) in served.items():
        item = result.index_items("url")[site.url + path]
        assert item["digest"] == hashlib.sha256(content).hexdigest()
        assert (item["h1"], item["script"]) == ("青川河治理三年", "var kept = 1")
        assert item["body_text"].startswith("清晨六点，青川河下游")
    assert result.stats["webtext/encoding_corrected"] == 3


@pytest.mark.parametrize("priority", [100, 580], ids=["after the add-on", "before the add-on"])
def test_encoding_set_by_project_is_used(site, crawl, priority):
    html = build_article("a", title="Příliš žluťoučký kůň v přístavu")
    encodings = {"cp1250": "cp1250", "iso-8859-2": "iso-8859-2", "utf-8": "cp1252"}
    pages = [
        {
            "url": site.add_route(f"/{actual}", html.encode(actual), "text/html; charset=koi8-r"),
            "meta": {"encoding": forced},
        }
        for actual, forced in encodings.items()
    ]
    settings = {"DOWNLOADER_MIDDLEWARES": {"tests.crawl.project.EncodingMiddleware": priority}}
    items = crawl("responses", {"pages": pages}, settings).index_items("url")
    for actual, forced in encodings.items():
        expected = "Př".encode(actual).decode(forced)
        item = items[f"{site.url}/{actual}"]
        assert item["h1"].startswith(expected)
        assert item["title"].startswith(expected)


def test_html_is_detected_under_any_content_type_or_redirect(site, crawl):
    site.add_route("/moved", build_article("moved"))
    site.add_route("/refreshed", build_article("refreshed"))
    urls = [
        site.add_route(
            "/zip",
            gzip.compress(build_article("zip").encode()),
            headers={"Content-Encoding": "gzip"},
        ),
        site.add_route("/plain", build_article("plain"), "text/plain"),
        site.add_route("/unlabelled", build_article("unlabelled"), None),
        site.add_route("/xml", "<?xml version='1.0'?>" + build_article("xml"), "application/xml"),
        site.add_redirect("/old", "/moved"),
        site.add_route("/refresh", "<meta http-equiv=refresh content='0;url=/refreshed'>"),
    ]
    items = crawl("pages", {"pages": urls}).items
    assert len(items) == len(urls)
    for item in items:
        assert find_article_names(item["body_text"]) == [item["url"].rpartition("/")[2]]


def test_response_without_article_gives_empty_fields(site, crawl):
    statuses = {
        site.add_route(
            "/api", json.dumps({"html": build_article("a")}), "application/json"
        ): "not_html",
        site.add_route("/pdf", b"%PDF-1.7\n\x00\x01", "text/html"): "not_html",
        site.add_route("/png", b"\x89PNG\r\n\x1a\n", "image/png"): "not_html",
        site.add_route("/blank", ""): "empty",
        site.add_route("/large", build_article("a", count=100)): "too_large",
    }
    pages = [{"url": url, "items": [{}, {}]} for url in statuses]
    settings = {"WEBTEXT_FIELDS": "text,title,status", "WEBTEXT_MAX_SIZE": 5000}
    result = crawl("pages", {"pages": pages}, settings)
    for url, status in statuses.items():
        assert result.items.count({"url": url, "text": "", "title": None, "status": status}) == 2
        assert result.log.count(f"No article in {url} ({status})") == 1
    assert result.stats["webtext/status/not_html"] == 6
    assert "larger than WEBTEXT_MAX_SIZE" in result.log


def test_body_file_response_is_not_extracted(site, crawl, tmp_path):
    page = {
        "url": site.add_route("/a", build_article("a")),
        "meta": {"body_file": str(tmp_path / "body")},
    }
    assert crawl("pages", {"pages": [page]}).items[0]["body_text"] == ""


def test_executor_exception_gives_error_status(site, crawl):
    url = site.add_route("/a", build_article("a"))
    result = crawl(
        "pages", {"pages": [url]}, {"EXTENSIONS": {"tests.crawl.project.FailingExecutor": 0}}
    )
    assert result.items == [{"url": url, "body_text": "", "title": None}]
    assert result.stats["webtext/status/error"] == 1
    assert result.log.count("extraction failed: ZeroDivisionError") == 1


def test_meta_key_disables_extraction(site, crawl):
    url = site.add_route("/a", build_article("a"))
    assert crawl("pages", {"pages": [{"url": url, "meta": {"webtext": False}}]}).items == [
        {"url": url}
    ]


def test_setting_disables_extraction(site, crawl):
    url = site.add_route("/a", build_article("a"))
    assert crawl("pages", {"pages": [url]}, {"WEBTEXT_ENABLED": False}).items == [{"url": url}]


def test_replaced_response_body_is_extracted(site, crawl):
    settings = {"DOWNLOADER_MIDDLEWARES": {"tests.crawl.project.ReplacingMiddleware": 100}}
    [item] = crawl("pages", {"pages": [site.add_route("/a", build_article("a"))]}, settings).items
    assert "the airport, the market" in item["body_text"]


def test_allowed_http_error_response_is_extracted(site, crawl):
    [item] = crawl("pages", {"pages": [site.url]}, {"HTTPERROR_ALLOWED_CODES": [404]}).items
    assert find_article_names(item["body_text"]) == ["missing"]


@pytest.mark.parametrize("workers", [0, 1])
def test_rules_apply_and_stale_selectors_are_counted(site, crawl, workers):
    box_html = "<div class=box><b>Box</b><p>Only this.</p><p class=ad>Not this.</p></div>"
    urls = [
        site.add_route("/a", build_article("a", extra_html=box_html)),
        site.add_route("/b", build_article("b")),
    ]
    rules = {"127.0.0.1": {"body": ".box p", "title": "//div/b", "drop": [".ad"]}}
    result = crawl("pages", {"pages": urls}, {"WEBTEXT_RULES": rules, "WEBTEXT_WORKERS": workers})
    with_rule, automatic = (result.index_items("url")[url] for url in urls)
    assert (with_rule["title"], with_rule["body_text"]) == ("Box", "Only this.")
    assert (automatic["title"], find_article_names(automatic["body_text"])) == (
        build_headline("b"),
        ["b"],
    )
    for part in ("body", "title", "drop"):
        assert result.stats[f"webtext/rules/stale/{part}"] == 1


def test_attachments_feed_the_files_pipeline(site, crawl, tmp_path):
    site.add_route("/files/plan.pdf", b"%PDF-1.7 the plan", "application/pdf")
    url = site.add_route(
        "/a", build_article("a", extra_html="<p>See <a href=files/plan.pdf>the plan</a>.</p>")
    )
    settings = {
        "WEBTEXT_FIELDS": ["text", "attachments"],
        "ITEM_PIPELINES": {"tests.crawl.project.AttachmentsPipeline": 1},
        "FILES_STORE": str(tmp_path),
    }
    [item] = crawl("pages", {"pages": [url]}, settings).items
    assert item["attachments"] == [{"url": f"{site.url}/files/plan.pdf", "text": "the plan"}]
    assert (tmp_path / item["files"][0]["path"]).read_bytes() == b"%PDF-1.7 the plan"


@pytest.mark.parametrize("status", [200, 403])
def test_site_that_keeps_blocking_gets_one_warning(site, crawl, status):
    urls = [site.add_route(f"/{number}", BLOCKED_PAGE, status=status) for number in range(8)]
    result = crawl("pages", {"pages": urls})
    assert result.log.count("127.0.0.1 keeps blocking this crawl") == 1
    assert result.stats.get("webtext/status/blocked", 0) == (8 if status == 200 else 0)


def test_occasional_blocked_page_gets_no_warning(site, crawl):
    urls = []
    for number, url in enumerate(site.add_articles(4)):
        urls += [url, site.add_route(f"/private{number}", status=403)]
    assert "keeps blocking" not in crawl("pages", {"pages": urls}, {"CONCURRENT_REQUESTS": 1}).log


def test_relative_date_is_resolved_against_the_download_time(site, crawl, tmp_path):
    html = build_article("a").replace("</h1>", "</h1><p class=date>Published 3 days ago</p>")
    arguments = {"pages": [site.add_route("/a", html)]}
    settings = {
        "WEBTEXT_FIELDS": ["published"],
        "HTTPCACHE_ENABLED": True,
        "HTTPCACHE_DIR": str(tmp_path),
    }
    earliest = date.today() - timedelta(days=3)
    [item] = crawl("pages", arguments, settings).items
    assert earliest <= date.fromisoformat(item["published"][:10]) <= earliest + timedelta(days=1)
    [path] = tmp_path.rglob("pickled_meta")
    timestamp = datetime(2026, 3, 17, 12).timestamp()
    path.write_bytes(pickle.dumps(pickle.loads(path.read_bytes()) | {"timestamp": timestamp}))
    [item] = crawl("pages", arguments, settings).items
    assert item["published"].startswith("2026-03-14")
