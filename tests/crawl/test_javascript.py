"""Pages whose body a script writes, through a real Splash server and a real Chromium."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.crawl.harness import (
    build_article,
    build_article_page,
    build_body,
    build_headline,
    build_listing,
    find_article_names,
    find_free_port,
    wait_until,
)
from tests.crawl.portal import Portal, list_names

LUA_TEMPLATE = (
    "function main(splash, args) assert(splash:go(args.url)) splash:wait(0.1) return {} end"
)
FIELDS = {"WEBTEXT_FIELDS": ["status", "title", "text", "images"]}


def build_script_page(name, *, title=None, extra_html=""):
    """In GBK, so that the rendered page, which is in UTF-8, has a stale label."""
    content = f"<article><h1>{title or build_headline(name)}</h1>{build_body(name)}"
    content += "<p><img src=map.jpg alt=Map>"
    content += (
        f"<p>港口、市场和学校都需要维修，议会已承诺明年年底前拨款。</p>{extra_html}</article>"
    )
    script = f"document.getElementById('app').innerHTML = {json.dumps(content, ensure_ascii=False)}"
    page = "<!DOCTYPE html><html><head><meta charset=gbk><title>The Post</title></head><body>"
    return f"{page}<div id=app></div><script>{script}</script></body></html>".encode("gbk")


def add_script_page(site, path, name, **kwargs):
    return site.add_route(path, build_script_page(name, **kwargs), "text/html; charset=gbk")


def assert_rendered(item, site, name):
    assert (item["status"], item["title"]) == ("ok", build_headline(name))
    assert find_article_names(item["text"]) == [name]
    assert "港口、市场和学校都需要维修" in item["text"]
    assert [image["url"] for image in item["images"]] == [f"{site.url}/news/map.jpg"]


@pytest.fixture(scope="module")
def splash_url():
    if not find_spec("scrapy_splash"):
        pytest.skip("needs: pip install scrapy-splash")
    if not (python := os.environ.get("SPLASH_PYTHON")):
        pytest.skip("needs Splash: set SPLASH_PYTHON to a Python that has it, as .ci/run does")
    port = find_free_port()
    launcher = Path(__file__).with_name("splash_launcher.py")
    command = [python, launcher.name, "--ip", "127.0.0.1", "--port", str(port)]
    command += ["--browser-engines", "webkit", "--disable-ui"]
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+") as log:
        user = "nobody" if os.geteuid() == 0 else None  # Splash refuses to run as root
        if user:
            shutil.chown(home, user)
        launcher.copy_into(home).chmod(0o644)
        environment = {"PATH": os.defpath, "HOME": home, "XDG_RUNTIME_DIR": home}
        server = subprocess.Popen(
            command,
            cwd=home,
            env=environment,
            user=user,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )

        def is_listening():
            assert server.poll() is None, log.seek(0) or log.read()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_until(is_listening)
            yield f"http://127.0.0.1:{port}"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGTERM)  # its Xvfb too
            server.wait()


def test_unrendered_page_has_needs_js_status(site, crawl):
    result = crawl("pages", {"pages": [add_script_page(site, "/news/a", "a")]}, FIELDS)
    assert [(item["status"], item["text"]) for item in result.items] == [("needs_js", "")]
    assert "render it with Splash or Playwright" in result.log


@pytest.mark.parametrize(
    "old_setup",
    [
        {},
        {
            "DOWNLOADER_MIDDLEWARES": {"scrapy_splash.SplashMiddleware": 725},
            "SPIDER_MIDDLEWARES": {"scrapy_splash.SplashDeduplicateArgsMiddleware": 100},
        },
    ],
    ids=["one setting", "scrapy-splash's own settings"],
)
def test_splash_endpoints_are_extracted(site, other_site, crawl, splash_url, old_setup):
    requests = {
        "html": {"endpoint": "render.html"},
        "json": {"endpoint": "render.json", "args": {"html": 1}},
        "table": {
            "endpoint": "execute",
            "args": {"lua_source": LUA_TEMPLATE.format("{html=splash:html()}")},
        },
        "string": {
            "endpoint": "execute",
            "args": {"lua_source": LUA_TEMPLATE.format("splash:html()")},
        },
        "picture": {"endpoint": "render.png"},
    }
    # The site has another hostname than Splash, as in production.
    site.url = site.url.replace("127.0.0.1", "localhost")
    pages = [
        {"url": add_script_page(site, f"/news/{name}", name)} | r for name, r in requests.items()
    ]
    pages.append({"url": add_script_page(other_site, "/offsite", "offsite")})
    arguments = {"pages": pages, "allowed_domains": ["localhost"]}

    result = crawl("splash", arguments, FIELDS | old_setup | {"SPLASH_URL": splash_url})

    items_by_key = result.index_items("url")
    assert items_by_key.pop(f"{site.url}/news/picture")["status"] == "not_html"
    for name in ("html", "json", "table", "string"):
        assert_rendered(items_by_key.pop(f"{site.url}/news/{name}"), site, name)
    assert (items_by_key, other_site.requested_paths) == ({}, [])
    assert "Warning" not in result.log


def test_news_spider_renders_only_needs_js_pages(site, crawl, splash_url):
    title = build_headline("b")
    add_script_page(
        site, "/b.html", "b1", title=title, extra_html="<a rel=next href=b_2.html>Next page</a>"
    )
    add_script_page(site, "/b_2.html", "b2", title=title)
    site.add_route("/a.html", build_article("a"))
    front_url = site.add_route(
        "/", build_listing({"/a.html": build_headline("a"), "/b.html": title})
    )
    result = crawl("news", {"url": front_url}, {"SPLASH_URL": splash_url})
    texts = {
        url: find_article_names(item["body_text"])
        for url, item in result.index_items("url").items()
    }
    assert texts == {f"{site.url}/a.html": ["a"], f"{site.url}/b.html": ["b1", "b2"]}
    assert result.stats["splash/render.html/request_count"] == 2


def test_later_pages_keep_headers_and_cookies_through_splash(site, crawl, splash_url):
    script = (
        "function main(splash, args) splash:init_cookies(args.cookies) "
        "assert(splash:go{args.url, headers=args.headers}) return {html=splash:html()} end"
    )
    cookie = {"name": "session", "value": "1", "domain": "127.0.0.1", "path": "/"}
    requests = {
        "a": {"headers": {"X-Key": "mine", "Cookie": "session=1"}},
        "b": {"args": {"headers": {"X-Key": "mine", "Cookie": "session=1"}}},
        "c": {"endpoint": "execute", "args": {"lua_source": script, "cookies": [cookie]}},
    }
    requests["c"]["headers"] = {"X-Key": "mine"}
    pages = []
    for name, request in requests.items():
        url = site.add_route(f"/{name}.html", build_article_page(name, 1, f"/{name}_2.html"))
        site.add_route(f"/{name}_2.html", build_article_page(name, 2, None))
        pages.append({"url": url} | request)
    settings = {"SPLASH_URL": splash_url, "WEBTEXT_JOIN_PAGES": 2, "COOKIES_ENABLED": False}
    crawl("splash", {"pages": pages}, settings)
    for name in requests:
        headers = site.request_headers[f"/{name}_2.html"]
        assert (headers["X-Key"], headers["Cookie"]) == ("mine", "session=1")


def test_playwright_response_is_extracted(site, crawl):
    pytest.importorskip("scrapy_playwright", reason="needs: pip install scrapy-playwright")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium: apt-get install chromium")
    settings = {
        "DOWNLOAD_HANDLERS": {"http": "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"},
        "PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": chromium},
    }
    page = {"url": add_script_page(site, "/news/a", "a"), "meta": {"playwright": True}}
    [item] = crawl("pages", {"pages": [page]}, FIELDS | settings).items
    assert_rendered(item, site, "a")


def test_entries_only_renders_a_listing_and_its_entries(site, crawl, splash_url, tmp_path):
    portal = Portal(site, 4)
    add_script_page(site, "/notices/n0x", "n0x")
    route = site.routes[portal.get_page_path(1)]
    script = f"document.getElementById('app').innerHTML = {json.dumps(route.content)}"
    route.content = f"<html><body><div id=app></div><script>{script}</script></body></html>"
    arguments = {"url": portal.url, "entries_only": 1}
    settings = {"SPLASH_URL": splash_url, "WEBTEXT_STATE": str(tmp_path / "state")}
    assert list_names(crawl("news", arguments, settings).items) == sorted(portal.names)
    portal.pop_requested_paths()
    assert crawl("news", arguments, settings).items == []
    assert set(portal.pop_requested_paths()) == {portal.get_page_path(1)}
