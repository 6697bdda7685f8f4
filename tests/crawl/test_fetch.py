"""`fetch_urls`, in a subprocess because it runs Twisted's reactor."""

import gzip
import os
import pickle
import subprocess
import sys

from tests.crawl.harness import ROOT, TIMEOUT, find_free_port

SCRIPT = """
import pickle, sys
from webtext_scrapy.crawl.fetch import fetch_urls
pickle.dump(fetch_urls(sys.argv[1:], max_size=1000), sys.stdout.buffer)
"""


def test_fetch_urls_returns_results_in_input_order(site):
    page_url = site.add_route("/page", b"caf\xe9", "text/html; charset=windows-1252")
    urls = [
        site.add_redirect("/old", "/page"),
        page_url,
        f"{site.url}/missing",
        site.add_route("/large", b"x" * 1001),
        site.add_route("/gzip", gzip.compress(b"x" * 5000), headers={"Content-Encoding": "gzip"}),
        f"http://127.0.0.1:{find_free_port()}/",
        "http://[invalid",
    ]
    process = subprocess.run(
        [sys.executable, "-c", SCRIPT, *urls],
        cwd=ROOT,
        env=os.environ | {"no_proxy": "*"},
        capture_output=True,
        timeout=TIMEOUT,
    )
    assert process.stderr == b""
    redirected, direct, *failures = pickle.loads(process.stdout)
    for result in (redirected, direct):
        assert (result.url, result.body, result.encoding) == (page_url, b"caf\xe9", "cp1252")
    assert [failure.url for failure in failures] == urls[2:]
    expected_reasons = ["HTTP 404", "1000", "1000", "refused", "IPv6"]
    for failure, expected in zip(failures, expected_reasons, strict=True):
        assert expected in failure.reason
