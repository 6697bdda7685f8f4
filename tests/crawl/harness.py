"""A web server on loopback, and real `scrapy crawl` processes that crawl it."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).parents[2]
# In seconds. Only a hung process reaches it.
TIMEOUT = 180
# With this, Scrapy's cookie middleware does not download the Public Suffix List.
os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
HTML = "text/html; charset=utf-8"
REACTORS = {
    "asyncio": {},
    "twisted": {"TWISTED_REACTOR": "twisted.internet.pollreactor.PollReactor"},
    "reactorless": {"TWISTED_REACTOR_ENABLED": False},
}


def build_headline(name):
    return f"Council publishes its report on {name}"


def build_paragraphs(name, count=3):
    return [
        f"Finding {number} on {name} is that the harbour, the market and the school all need "
        f"repairs, and the council has promised to pay for them before the end of next year."
        for number in range(1, count + 1)
    ]


def build_body(name, count=3):
    return "".join(f"<p>{text}</p>" for text in build_paragraphs(name, count))


def build_article(name, *, title=None, extra_html="", head="", count=3):
    """Return a page whose body contains `on NAME is`, and no other name."""
    title = title or build_headline(name)
    return (
        f"<!DOCTYPE html><html lang=en><head><title>{title} | The Post</title>{head}</head><body>"
        f"<nav><a href='/'>Home</a></nav><article><h1>{title}</h1>"
        f"{build_body(name, count)}{extra_html}"
        f"</article><footer>All rights reserved</footer></body></html>"
    )


def build_article_page(name, number, next_url):
    pager = (
        f"<div class=pages><a rel=next href='{next_url}'>Next page</a></div>" if next_url else ""
    )
    return build_article(f"{name}{number}", title=build_headline(name), extra_html=pager)


def build_thread_page(post_numbers, next_url):
    posts = "".join(
        f"<div class=post id=p{n}><div class=author><a href=/member/{n}>sailor{n}</a></div>"
        f"<time datetime=2026-03-{n + 10}>March {n + 10}, 2026</time>"
        f"<div class=content>{build_body(f'p{n}', 2)}</div><a href=/reply/{n}>Reply</a></div>"
        for n in post_numbers
    )
    pager = f"<div class=pages><a rel=next href={next_url}>Next page</a></div>" if next_url else ""
    title = "Which ferry takes bicycles?"
    return f"<html lang=en><title>{title} - Forum</title><h1>{title}</h1><div>{posts}</div>{pager}"


def build_listing(links):
    rows = "".join(f"<li><a href='{url}'>{text}</a></li>" for url, text in links.items())
    return f"<!DOCTYPE html><html><title>The Post</title><h1>The Post</h1><ul>{rows}</ul></html>"


def find_article_names(text):
    """Return the names of the test articles whose bodies are in `text`, in order."""
    return [part.split(" is ")[0] for part in text.split("Finding 1 on ")[1:]]


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline, f"condition not met within {TIMEOUT} s"
        time.sleep(0.02)
    return value


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@dataclass
class Route:
    content: str | bytes = b""
    content_type: str | None = HTML
    status: int | None = 200  # None closes the connection without a response
    headers: dict = field(default_factory=dict)
    release_event: threading.Event | None = None  # the response is sent once it is set


class Site(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = {}
        self.requested_paths = []
        self.request_headers = {}
        self.request_times = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add_route(self, path, *args, **kwargs):
        self.routes[path] = Route(*args, **kwargs)
        return self.url + path

    def add_articles(self, count, **kwargs):
        return [self.add_route(f"/a{n}x", build_article(f"a{n}x"), **kwargs) for n in range(count)]

    def add_redirect(self, path, target):
        return self.add_route(path, status=302, headers={"Location": target})

    def handle_error(self, request, client_address):
        """Ignore the connection resets of interrupted crawls."""

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.request_times.append(time.monotonic())
        self.server.requested_paths.append(self.path)
        self.server.request_headers[self.path] = self.headers
        route = self.server.routes.get(self.path) or Route(build_article("missing"), status=404)
        if route.release_event:
            route.release_event.wait(TIMEOUT)
        if route.status is None:
            return
        content = route.content.encode() if isinstance(route.content, str) else route.content
        self.send_response(route.status)
        headers = {"Content-Type": route.content_type, "Content-Length": len(content)}
        for name, value in (headers | route.headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


def run_webtext_crawl(*arguments, is_awaited=True, **options):
    """Run `webtext crawl` with no delays, and return the completed or the running process."""
    command = [sys.executable, "-m", "webtext_scrapy", "crawl", *map(str, arguments)]
    for setting in ("DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=0", "RETRY_ENABLED=0"):
        command += ["-s", setting]
    options = {"env": os.environ | {"PYTHONPATH": str(ROOT), "no_proxy": "*"}} | options
    if is_awaited:
        return subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, **options)
    return subprocess.Popen(command, **{"stderr": subprocess.DEVNULL} | options)


def read_items(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


class Crawl:
    """A crawler process. `news` runs in the example project, other spiders in project.py."""

    def __init__(self, directory, spider, arguments, settings, feed="items.jsonl", prelude=""):
        self.feed = directory / feed
        self._stats = directory / "stats.json"
        self._log = directory / "log"
        if spider == "news":
            project = "from spiders.settings import *\n"
            settings = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False} | settings
        else:
            project = "from tests.crawl.project import *\n"
            # Too long for a command line.
            (directory / "arguments.json").write_text(json.dumps(arguments))
            arguments = {"arguments_path": directory / "arguments.json"}
        settings = settings | {
            "EXTENSIONS": {"tests.crawl.project.Observer": 0} | settings.get("EXTENSIONS", {}),
            "STATS_FILE": str(self._stats),
        }
        lines = "".join(f"{name} = {value!r}\n" for name, value in settings.items())
        (directory / "test_settings.py").write_text(prelude + project + lines)
        command = [sys.executable, "-m", "scrapy", "crawl", spider, "-O", self.feed]
        for name, value in arguments.items():
            command += ["-a", f"{name}={value}"]
        environment = {"PYTHONPATH": str(ROOT), "SCRAPY_SETTINGS_MODULE": "test_settings"}
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                command,
                cwd=directory,
                env=os.environ | environment | {"no_proxy": "*"},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def wait_for_success(self, *, errors=0):
        """Scrapy exits with 0 after an error in a callback or a pipeline, so read the stats too."""
        assert self.process.wait(TIMEOUT) == 0, self.log
        assert self.stats.get("log_count/ERROR", 0) == errors, self.log
        return self

    def wait_for_failure(self):
        assert self.process.wait(TIMEOUT) != 0, self.log
        return self.log

    def send_interrupt(self):
        """Send SIGINT to the process group, as a terminal does on Ctrl-C."""
        os.killpg(self.process.pid, signal.SIGINT)

    def pause_engine(self):
        """Interrupt the crawl, and wait until its engine takes no more requests."""
        self.send_interrupt()
        wait_until(lambda: self.stats.get("test/is_closing"))

    def kill_processes(self):
        if self.process.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    @property
    def items(self):
        return read_items(self.feed)

    def index_items(self, key):
        items = self.items
        items_by_key = {item[key]: item for item in items}
        assert len(items_by_key) == len(items), "an item was written twice"
        return items_by_key

    @property
    def stats(self):
        return json.loads(self._stats.read_text()) if self._stats.exists() else {}

    @property
    def log(self):
        return self._log.read_text("utf-8")
