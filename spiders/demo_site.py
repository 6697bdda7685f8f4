"""Serve the demo site on loopback."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

SITE_DIRECTORY = Path(__file__).parent / "demo"


class _UnloggedHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        """Scrapy's log already has each request."""


def serve_demo_site() -> str:
    """Serve the site until the process ends, and return the URL of its front page."""
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(_UnloggedHandler, directory=SITE_DIRECTORY)
    )
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"
