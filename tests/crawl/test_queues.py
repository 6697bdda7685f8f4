"""Data stored outside the process: Redis queues, JOBDIR and the HTTP cache."""

import pickle
import shutil
import subprocess
from hashlib import blake2b
from pathlib import Path

import pytest
from scrapy import Request

from tests.crawl.harness import (
    build_article,
    build_article_page,
    build_body,
    build_headline,
    build_listing,
    build_paragraphs,
    find_article_names,
    find_free_port,
    wait_until,
)
from tests.crawl.portal import Portal, list_names

ARTICLE_COUNT = 40


@pytest.fixture
def front_url(site, release_event):
    """Every page has two articles, so only the link's title selects the expected one."""
    links = {}
    for number in range(ARTICLE_COUNT):
        title = f"Ferry number {number} returns to the islands"
        page = f"<div><h2>Bees on the roof</h2>{build_body('other')}</div>"
        page += f"<div><h2>{title}</h2>{build_body(f'a{number}x')}</div>"
        links[
            site.add_route(
                f"/a{number}x", f"<html><body>{page}</body></html>", release_event=release_event
            )
        ] = title
    return site.add_route("/", build_listing(links))


def assert_each_article_once(items):
    actual = sorted(
        (item["url"].rpartition("/")[2], find_article_names(item["body_text"])) for item in items
    )
    assert actual == sorted((f"a{number}x", [f"a{number}x"]) for number in range(ARTICLE_COUNT))


@pytest.fixture
def redis_settings(tmp_path):
    pytest.importorskip("scrapy_redis", reason="needs: pip install scrapy-redis")
    if not shutil.which("redis-server"):
        pytest.skip("needs Redis: apt-get install redis-server")
    port = find_free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        assert any("Ready to accept connections" in line for line in server.stdout)
        yield {
            "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
            "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
            "SCHEDULER_PERSIST": True,
            "REDIS_URL": f"redis://127.0.0.1:{port}",
        }
        server.terminate()


@pytest.mark.parametrize("spider", ["links", "news"])
def test_two_crawlers_share_a_redis_queue(
    site, front_url, release_event, redis_settings, start_crawl, spider
):
    settings = redis_settings | {"CONCURRENT_REQUESTS": 1}
    arguments = {"url" if spider == "news" else "front_url": front_url}
    crawls = []
    for count in (1, 2):
        crawls.append(start_crawl(spider, arguments, settings))
        wait_until(
            lambda count=count: sum(path[:2] == "/a" for path in site.requested_paths) == count
        )
    release_event.set()
    first, second = (crawl.wait_for_success().items for crawl in crawls)
    assert first
    assert second
    assert_each_article_once(first + second)


@pytest.mark.parametrize("spider", ["links", "news"])
def test_paused_crawl_resumes_from_jobdir(
    site, front_url, release_event, start_crawl, tmp_path, spider
):
    arguments = {"url" if spider == "news" else "front_url": front_url}
    settings = {"JOBDIR": str(tmp_path), "CONCURRENT_REQUESTS": 4}
    paused = start_crawl(spider, arguments, settings)
    wait_until(lambda: any(path.startswith("/a") for path in site.requested_paths))
    paused.pause_engine()
    release_event.set()
    assert 0 < len(paused.wait_for_success().items) < ARTICLE_COUNT
    resumed = start_crawl(spider, arguments, settings).wait_for_success()
    assert_each_article_once(paused.items + resumed.items)
    assert "scheduler/unserializable" not in paused.stats


def test_http_cache_stores_original_body_and_gives_same_items(
    site, front_url, release_event, crawl, tmp_path
):
    release_event.set()
    settings = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)}
    site.routes["/a0x"].content += "<script>noise()</script>"
    live = crawl("links", {"front_url": front_url}, settings)
    site.requested_paths.clear()
    cached = crawl("links", {"front_url": front_url}, settings)
    assert site.requested_paths == []
    assert cached.index_items("url") == live.index_items("url")
    assert_each_article_once(cached.items)
    stored = {path.read_text() for path in tmp_path.rglob("response_body")}
    assert stored == {route.content for route in site.routes.values()}


@pytest.fixture(params=["jobdir", "redis"])
def queue_settings(request, tmp_path):
    if request.param == "redis":
        return request.getfixturevalue("redis_settings") | {
            "SCHEDULER_QUEUE_KEY": "requests",
            "SCHEDULER_DUPEFILTER_KEY": "seen",
        }
    return {"JOBDIR": str(tmp_path), "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue"}


def test_deferred_requests_survive_a_pause(site, release_event, start_crawl, queue_settings):
    urls = [site.add_route(f"/news-{number}.html", build_article(number)) for number in range(5)]
    urls.append(site.add_route("/story_2.html", build_article_page("story", 2, None)))
    urls.append(site.add_route("/story.html", build_article_page("story", 1, urls[-1])))
    urls.append(site.add_route("/slow", build_article("slow"), release_event=release_event))
    arguments = {"url": site.add_route("/", build_listing(dict.fromkeys(urls, "A story")))}
    paused = start_crawl("news", arguments, queue_settings)
    wait_until(lambda: "/slow" in site.requested_paths)
    paused.pause_engine()
    release_event.set()
    assert not any("news-" in item["url"] for item in paused.wait_for_success().items)
    resumed = start_crawl("news", arguments, queue_settings).wait_for_success()
    actual = sorted(find_article_names(item["body_text"]) for item in paused.items + resumed.items)
    assert actual == [*map(list, "01234"), ["slow"], ["story1", "story2"]]


@pytest.mark.parametrize("spider", ["links", "news"])
def test_persistent_queue_does_not_filter_an_incremental_run(
    site, crawl, queue_settings, tmp_path, spider
):
    portal = Portal(site, 10)
    arguments = {"url" if spider == "news" else "front_url": portal.url}
    settings = queue_settings | {"WEBTEXT_STATE": str(tmp_path / "state.sqlite")}
    missing_route = site.routes.pop("/notices/n0x")
    assert len(crawl(spider, arguments, settings).items) == 9
    site.routes["/notices/n0x"] = missing_route
    expected = ["n0x", *portal.publish_notices(7)]
    assert list_names(crawl(spider, arguments, settings).items) == expected


def test_queue_of_version_0_1_resumes(site, front_url, release_event, crawl, queue_settings):
    """The literals here are what that version stored, so they must never be updated."""
    release_event.set()
    requests = [
        {
            "url": f"{site.url}/a{n}x",
            "meta": {"webtext_title": [f"Ferry number {n} returns to the islands"], "depth": 1},
            "cb_kwargs": {"follow": True},
        }
        for n in range(ARTICLE_COUNT)
    ]
    deferred = Request(**requests.pop()).to_dict()  # which that version did not store in Redis
    if job_directory := queue_settings.get("JOBDIR"):
        requests.append({"url": site.add_route("/copy", build_article("copy"))})
        requests.append({"url": site.add_route("/joined", build_article("joined"))})
    crawl("enqueuing", {"requests": requests, "seen_url": front_url}, queue_settings)
    if job_directory:
        content = f"{build_headline('copy')}\n" + "\n\n".join(build_paragraphs("copy"))
        state = {
            "held": {(5, 0): {deferred["url"]: deferred}},
            "joined": {f"{site.url}/joined"},
            "digests": {blake2b(content.encode(), digest_size=12).digest()},
        }
        Path(job_directory, "spider.state").write_bytes(pickle.dumps(state))
    assert_each_article_once(crawl("news", {"url": front_url}, queue_settings).items)
