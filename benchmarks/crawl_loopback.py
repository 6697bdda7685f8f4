"""Helpers of the crawl benchmarks: corpus pages on loopback, and `scrapy crawl` over them."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from benchmarks.corpus import Sample

ROOT = Path(__file__).parents[1]


@contextmanager
def serve_samples(samples: Sequence[Sample]) -> Iterator[str]:
    """Serve the samples as /0, /1 and so on, cyclically, and yield the server's URL."""
    pages = [(sample.read_bytes(), sample.encoding) for sample in samples]

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"  # keeps connections open, as real servers do
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            content, encoding = pages[int(self.path[1:]) % len(pages)]
            self.send_response_only(200)
            self.send_header("Content-Type", f"text/html; charset={encoding}")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def run_crawl(
    spider: str, site: str, pages: int, feed: Path, settings: Mapping[str, object]
) -> dict[str, Any]:
    """Run a spider of crawl_spiders.py in a process of its own, and return what it measured."""
    command = [sys.executable, "-m", "scrapy", "crawl", spider, "-O", f"{feed}:jsonl"]
    command += ["-a", f"site={site}", "-a", f"pages={pages}"]
    command += [f"--set={name}={value}" for name, value in settings.items()]
    environment = {"SCRAPY_SETTINGS_MODULE": "benchmarks.crawl_spiders", "no_proxy": "*"}
    output = subprocess.check_output(command, cwd=ROOT, env=os.environ | environment)
    measurements: dict[str, Any] = json.loads(output)
    return measurements


def read_feed(feed: Path) -> Iterator[dict[str, Any]]:
    with feed.open("rb") as lines:
        yield from map(json.loads, lines)
