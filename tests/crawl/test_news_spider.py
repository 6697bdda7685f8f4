"""The news spider, in the example project."""

import csv
import gzip
import json
import subprocess
import sys
from itertools import pairwise
from urllib.parse import urlsplit

import pytest

from tests.crawl.harness import (
    ROOT,
    TIMEOUT,
    build_article,
    build_article_page,
    build_body,
    build_headline,
    build_listing,
    find_article_names,
)
from webtext_scrapy.core.fields import FIELDS
from webtext_scrapy.crawl.news import settings
from webtext_scrapy.crawl.news.spider import NewsSpider


def list_written_articles(result):
    return sorted(find_article_names(item["body_text"]) for item in result.items)


def test_spider_crawls_demo_site_by_default(tmp_path):
    feed = tmp_path / "articles.jsonl"
    command = [sys.executable, "-m", "scrapy", "crawl", "news", "-O", feed]
    log = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=TIMEOUT).stderr
    assert "ERROR" not in log
    lines = feed.read_text("utf-8").splitlines()
    items_by_key = {urlsplit(item["url"]).path: item for item in map(json.loads, lines)}
    assert sorted(items_by_key) == [
        "/en/bees.html",
        "/en/ferry.html",
        "/zh/notice.html",
        "/zh/river.html",
    ]
    assert len(lines) == len(items_by_key)
    assert any("白鹭重回城区" in line for line in lines)
    ferry, river = items_by_key["/en/ferry.html"], items_by_key["/zh/river.html"]
    assert set(ferry) == {"url", "body_text", *FIELDS} - {"text"}
    assert (ferry["published"][:10], ferry["authors"]) == ("2026-03-17", ["Mara Quill"])
    assert (river["published"][:10], river["authors"]) == ("2026-03-15", ["林晓舟"])
    assert river["body_text"].startswith("清晨六点")
    assert river["body_text"].endswith("不设亲水平台。")
    assert "sold 61 jars" in items_by_key["/en/bees.html"]["body_text"]
    assert items_by_key["/zh/notice.html"]["attachments"][0]["url"].endswith("/files/streets.csv")


def test_scrapy_parse_shows_the_fields(site):
    command = [sys.executable, "-m", "scrapy", "parse", "--pipelines", "--spider=news"]
    command += ["-a", f"url={site.url}", site.add_route("/a", build_article("a"))]
    output = subprocess.check_output(command, cwd=ROOT, text=True, timeout=TIMEOUT)
    assert "Finding 1 on a is" in output


def test_front_page_crawl_writes_only_onsite_articles(site, other_site, crawl):
    site.add_route("/robots.txt", "User-agent: *\nDisallow: /private", "text/plain")
    for name in ("a", "deep", "private", "about"):
        site.add_route(f"/{name}", build_article(name))
    site.add_route("/print/a", build_article("a"))
    site.add_route(
        "/section", build_listing({f"/deep#{n}": build_headline("deep") for n in range(12)})
    )
    site.add_route("/download", b"%PDF-1.7\x00", "application/pdf")
    site.add_route("/api", "{}", "application/json")
    offsite_url = other_site.add_route("/abroad", build_article("abroad")).replace(
        "127.0.0.1", "localhost"
    )
    site.add_redirect("/out", offsite_url)
    links = ["/a", "/a?utm_source=front", "/print/a", "/section", "/private", "/about", "/gone"]
    links += [
        "/download",
        "/api",
        "/out",
        offsite_url,
        other_site.url,
        "mailto:x",
        "http://[broken",
    ]
    front_url = site.add_route("/", build_listing({link: f"A link to {link}" for link in links}))
    assert list_written_articles(crawl("news", {"url": front_url})) == [["a"], ["deep"]]
    assert other_site.requested_paths == []
    assert not {"/private", "/a?utm_source=front"} & set(site.requested_paths)


def test_feeds_and_sitemaps_supply_urls_and_titles(site, crawl):
    def add_entry(name):
        """Only the title from the index picks this page's second article."""
        page = (
            f"<div><h2>Bees on the roof</h2>{build_body('other')}</div><a href=/unlisted>More</a>"
        )
        page += f"<div><h2>{build_headline(name)}</h2>{build_body(name)}</div>"
        return site.add_route(f"/{name}", f"<html><body>{page}</body></html>")

    rss = (
        "<?xml version='1.0' encoding='gbk'?><rss><channel><title>新闻</title><link>/</link>"
        f"<item><title><![CDATA[{build_headline('rss')}]]></title>"
        f"<link> {add_entry('rss')} </link></item>"
        f"<item><title>{build_headline('guid')}</title><guid>{add_entry('guid')}</guid></item>"
        "<item><link>file:///article.html</link></item></channel></rss>"
    )
    atom = (
        f"\n<feed xmlns='http://www.w3.org/2005/Atom'><entry><title>{build_headline('atom')}</title>"
        f"<link rel='edit' href='/edit'/><link href='{add_entry('atom')}'/></entry></feed>"
    )
    sitemap = (
        "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9' "
        "xmlns:n='http://www.google.com/schemas/sitemap-news/0.9'>"
        f"<url><loc>{add_entry('map')}</loc><n:news><n:title>{build_headline('map')}</n:title></n:news></url>"
        "</urlset>"
    )
    gzipped_url = site.add_route("/map.xml.gz", gzip.compress(sitemap.encode()), "application/gzip")
    index = f"<sitemapindex><sitemap><loc>{gzipped_url}</loc></sitemap></sitemapindex>"
    urls = [
        site.add_route("/rss.xml", rss.encode("gbk"), "application/rss+xml"),
        site.add_route("/atom.xml", atom, "text/html"),
        site.add_route("/sitemap.xml", index, "text/xml"),
    ]
    result = crawl("news", {"url": ",".join(urls)})
    assert list_written_articles(result) == [["atom"], ["guid"], ["map"], ["rss"]]
    assert not {"/unlisted", "/edit", "/"} & set(site.requested_paths)


def test_later_pages_are_not_written_again_even_if_listed_first(site, crawl):
    paths = ["/story.html", "/story_2.html", "/story_3.html"]
    for number, (path, link) in enumerate(zip(paths, [*paths[1:], None], strict=True), 1):
        site.add_route(path, build_article_page("story", number, link))
    site.add_route("/news-12.html", build_article("numbered"))
    links = dict.fromkeys([*reversed(paths), "/news-12.html"], build_headline("story"))
    result = crawl("news", {"url": site.add_route("/", build_listing(links))})
    assert list_written_articles(result) == [["numbered"], ["story1", "story2", "story3"]]
    assert [site.requested_paths.count(path) for path in paths] == [1, 1, 1]


def test_deferred_requests_keep_their_depth(site, crawl):
    for page in range(1, 5):
        site.add_route(f"/list_{page}", build_listing({f"/list_{page + 1}": "Older"}))
    crawl("news", {"url": f"{site.url}/list_1"}, {"DEPTH_LIMIT": 2})
    assert site.requested_paths == ["/robots.txt", "/list_1", "/list_2", "/list_3"]


def test_spider_obeys_crawl_delay(site, crawl):
    assert settings.AUTOTHROTTLE_ENABLED
    assert settings.DOWNLOAD_DELAY > 0
    site.add_route("/robots.txt", "User-agent: *\nCrawl-delay: 0.2", "text/plain")
    throttle = {"AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 0}
    crawl("news", {"url": " ".join(site.add_articles(8))}, throttle)
    # A lower bound, which a slow machine cannot violate.
    assert min(later - earlier for earlier, later in pairwise(site.request_times)) >= 0.2


def test_crawl_without_items_logs_warning(site, crawl):
    assert "No article was written" in crawl("news", {"url": site.url}).log


def test_url_argument_is_parsed():
    spider = NewsSpider("www.example.com/a,b.html https://feeds.example.org/rss", "example.net")
    assert spider.start_urls == [
        "https://www.example.com/a,b.html",
        "https://feeds.example.org/rss",
    ]
    assert spider.allowed_domains == ["example.com", "example.org", "example.net"]
    for invalid in ("", "ftp://example.com"):
        with pytest.raises(ValueError, match="such as https://"):
            NewsSpider(invalid)


def test_csv_feed_keeps_formulas_as_text(site, crawl):
    titles = [f"{sign}SUM(A1:A9) is what the council's report says" for sign in "=+-@"]
    links = {
        site.add_route(f"/{n}x", build_article(n, title=title)): title
        for n, title in enumerate(titles)
    }
    result = crawl("news", {"url": site.add_route("/", build_listing(links))}, feed="items.csv")
    with result.feed.open(encoding="utf-8", newline="") as feed:
        rows = list(csv.DictReader(feed))
    assert sorted(row["title"] for row in rows) == sorted(f"'{title}" for title in titles)
    assert json.loads(rows[0]["articles"])[0]["title"] == rows[0]["title"][1:]


def build_notice(date, extra_html):
    return (
        "<html lang=zh><title>关于停水的通知</title><h1>关于停水的通知</h1>"
        f"<div>发布时间：{date}</div><div class=content>{extra_html}</div></html>"
    )


def test_notices_with_the_same_text_differ_by_date_or_files(site, crawl):
    text = "<p>详见附件</p>"
    pages = {
        "/a": ("2026-03-17", "/a.doc"),
        "/b": ("2026-03-17", "/b.doc"),
        "/c": ("2026-04-02", "/a.doc"),
        "/copy": ("2026-03-17", "/a.doc"),
    }
    for path, (date, file) in pages.items():
        site.add_route(path, build_notice(date, f"{text}<p><a href={file}>附件.doc</a></p>"))
    result = crawl("news", {"url": " ".join(site.url + path for path in pages)})
    actual = [(item["published"][:10], item["attachments"][0]["url"]) for item in result.items]
    assert sorted(actual) == sorted({(date, site.url + file) for date, file in pages.values()})
    assert result.stats["news/dropped/duplicate"] == 1


def test_copy_without_a_date_is_a_duplicate(site, crawl):
    head = "<meta property=article:published_time content=2026-03-17>"
    urls = [site.add_route("/a", build_article("a", head=head))]
    urls.append(site.add_route("/print", build_article("a")))
    assert list_written_articles(crawl("news", {"url": " ".join(urls)})) == [["a"]]


def test_chapters_linked_by_next_are_separate_items(site, crawl):
    for number in range(1, 5):
        link = f"<div class=pages><a rel=next href=/manual_{number + 1}.html>Next page</a></div>"
        html = build_article(f"ch{number}", extra_html=link if number < 4 else "")
        site.add_route(f"/manual_{number}.html", html)
    result = crawl("news", {"url": f"{site.url}/manual_1.html"})
    assert list_written_articles(result) == [["ch1"], ["ch2"], ["ch3"], ["ch4"]]


def test_filter_works_without_the_status_field(site, crawl, reactor):
    links = {site.add_route(f"/{n}x", build_article(n)): build_headline(n) for n in range(12)}
    url = site.add_route("/section", build_listing(links))
    result = crawl("news", {"url": url}, reactor | {"WEBTEXT_FIELDS": ["text"]})
    assert sorted(result.index_items("url")) == sorted(links)


def test_notices_that_are_only_scans_are_written(site, crawl):
    urls = [
        site.add_route(
            f"/{name}",
            build_notice("2026-03-17", f"<p><img src=/{name}.jpg width=800 height=1100></p>"),
        )
        for name in "ab"
    ]
    items = crawl("news", {"url": " ".join(urls)}).index_items("url")
    assert {url: item["images"][0]["url"] for url, item in items.items()} == {
        url: f"{url}.jpg" for url in urls
    }
