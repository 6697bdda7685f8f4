"""WEBTEXT_WORKERS."""

import asyncio
import json
import os
import subprocess
import sys
import threading

import psutil
import pytest

from tests.case_checks import CASES
from tests.crawl.harness import ROOT, TIMEOUT, build_article, find_article_names, wait_until
from webtext_scrapy.core.fields import FIELDS
from webtext_scrapy.core.source.preprocess import preprocess_html
from webtext_scrapy.crawl.executors import BACKLOG_PER_WORKER, InProcessExecutor
from webtext_scrapy.crawl.jobs import LARGE_PAGE_BYTES, MAX_CACHED_DOCUMENTS, Job, JobRunner

PAGE_COUNT = 200
CONCURRENCY = 8


def find_workers(crawl):
    children = psutil.Process(crawl.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def build_job(response_id, *, name="a", size_bytes=1, titles=()):
    source = preprocess_html(build_article(name))
    return Job(response_id, source, size_bytes, "https://example.com/", titles, ("text",))


def assert_items_complete(items, count):
    assert len(items) == count
    for item in items:
        assert find_article_names(item["body_text"]) == [item["url"].rpartition("/")[2]]


@pytest.fixture
def paused_crawl(site, start_crawl, release_event):
    """A crawl whose one worker has extracted a page. Its other pages wait for `release_event`."""
    urls = [site.add_route("/first", build_article("first"))]
    urls += site.add_articles(PAGE_COUNT - 1, release_event=release_event)
    settings = {
        "WEBTEXT_WORKERS": 1,
        "CONCURRENT_REQUESTS": CONCURRENCY,
        "EXTENSIONS": {"tests.crawl.project.WaitCountingExecutor": 0},
    }
    crawl = start_crawl("pages", {"pages": urls}, settings)
    wait_until(lambda: crawl.stats.get("item_scraped_count"))
    [crawl.worker] = find_workers(crawl)
    return crawl


def test_workers_give_the_same_output(site, crawl):
    urls = [site.add_route(f"/{case}", case.body, case.content_type) for case in CASES]
    settings = {"WEBTEXT_FIELDS": list(FIELDS)}
    in_process = crawl("pages", {"pages": urls}, settings)
    with_workers = crawl("pages", {"pages": urls}, settings | {"WEBTEXT_WORKERS": 2})
    assert with_workers.index_items("url") == in_process.index_items("url")


def test_jobs_of_one_response_share_document():
    runner = JobRunner(None)

    def extract_names(response_id, name):
        return find_article_names(runner.run_job(build_job(response_id, name=name)).values["text"])

    assert extract_names(0, "first") == ["first"]
    assert extract_names(1, "other") == ["other"]
    assert extract_names(0, "unparsed") == ["first"]
    for response_id in range(1, MAX_CACHED_DOCUMENTS + 1):
        extract_names(response_id, "other")
    assert extract_names(0, "reparsed") == ["reparsed"]


def test_full_backlog_blocks_downloads_and_killed_worker_loses_no_item(
    site, paused_crawl, release_event
):
    paused_crawl.worker.suspend()
    release_event.set()
    wait_until(lambda: paused_crawl.stats["test/waiting"] == CONCURRENCY)
    assert BACKLOG_PER_WORKER < len(site.requested_paths) < PAGE_COUNT / 2

    paused_crawl.worker.kill()

    assert_items_complete(paused_crawl.wait_for_success().items, PAGE_COUNT)
    assert paused_crawl.stats["webtext/workers/died"] == 1


def test_sigint_stops_crawl_and_workers(paused_crawl, release_event):
    paused_crawl.pause_engine()
    release_event.set()
    items = paused_crawl.wait_for_success().items
    assert 1 < len(items) < PAGE_COUNT
    assert_items_complete(items, len(items))
    assert "Traceback" not in paused_crawl.log
    assert not is_running(paused_crawl.worker)


def test_workers_exit_when_crawler_is_killed(paused_crawl):
    assert is_running(paused_crawl.worker)
    paused_crawl.process.kill()
    assert wait_until(lambda: not is_running(paused_crawl.worker))


def test_crashing_job_fails_alone(site, crawl):
    crashing_url = site.add_route("/crash", build_article("crash"))
    settings = {"WEBTEXT_WORKERS": 1, "EXTENSIONS": {"tests.crawl.project.CrashingExecutor": 0}}
    result = crawl("pages", {"pages": [crashing_url, *site.add_articles(10)]}, settings)
    items_by_key = result.index_items("url")
    assert items_by_key.pop(crashing_url)["body_text"] == ""
    assert_items_complete(items_by_key.values(), 10)
    assert "3 worker processes died on this page" in result.log


def test_large_page_does_not_block_other_workers(site, start_crawl, release_event):
    large = build_article("large", count=40_000)
    assert len(large) > max(LARGE_PAGE_BYTES, 5_000_000)  # and Scrapy's RESPONSE_MAX_ACTIVE_SIZE
    urls = [
        site.add_route("/large", large),
        *site.add_articles(PAGE_COUNT, release_event=release_event),
    ]
    crawl = start_crawl("pages", {"pages": urls}, {"WEBTEXT_WORKERS": 1})
    [busy_worker] = wait_until(lambda: find_workers(crawl))
    busy_worker.suspend()  # so that the page takes as long as the test needs
    release_event.set()
    wait_until(lambda: crawl.stats.get("item_scraped_count") == PAGE_COUNT)
    busy_worker.resume()
    assert_items_complete(crawl.wait_for_success().items, PAGE_COUNT + 1)


def test_large_page_does_not_block_event_loop():
    small_job_done = threading.Event()

    def wait_for_small_job():
        assert small_job_done.wait(TIMEOUT)
        yield "A title"

    async def run_jobs():
        executor = InProcessExecutor(None)
        large_job = build_job(0, size_bytes=LARGE_PAGE_BYTES, titles=wait_for_small_job())
        large_task = asyncio.create_task(executor.run_job(large_job))
        await asyncio.sleep(0)
        small_result = await executor.run_job(build_job(1))
        assert not large_task.done()
        small_job_done.set()
        return small_result.status, (await large_task).status

    assert asyncio.run(run_jobs()) == ("ok", "ok")


DAEMONIC_CALL = """
import multiprocessing
daemon = multiprocessing.get_context("fork").Process(target=run_crawl, daemon=True)
daemon.start()
daemon.join()
"""


@pytest.mark.parametrize("call", ["run_crawl()", DAEMONIC_CALL], ids=["no main guard", "daemonic"])
def test_script_with_workers_crawls_once(site, tmp_path, call):
    script = tmp_path / "script.py"
    script.write_text(f"""
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

class One(Spider):
    name = "one"
    start_urls = [{site.add_route("/a", build_article("a"))!r}]
    def parse(self, response):
        yield {{"url": response.url}}

def run_crawl():
    process = AsyncCrawlerProcess({{
        "ADDONS": {{"webtext_scrapy.Addon": 500}}, "WEBTEXT_WORKERS": 1,
        "FEEDS": {{"stdout:": {{"format": "jsonl"}}}},
        "REMOTE_CONTROL_ENABLED": False, "TELNETCONSOLE_ENABLED": False,
    }})
    process.crawl(One)
    process.start()

{call}
""")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "no_proxy": "*"}
    output = subprocess.check_output([sys.executable, script], env=environment, timeout=TIMEOUT)
    assert_items_complete([json.loads(line) for line in output.splitlines()], 1)
    assert site.requested_paths == ["/a"]
