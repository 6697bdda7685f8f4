"""Build the stock error pages of server software from its unpacked packages."""

import re
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from training.barriers.phrase_book import FOLD_COUNT
from webtext_scrapy.core.barriers.features import HTTP_DENIAL_CODES

_ERROR_STATUSES = [status for status in HTTPStatus if status >= HTTPStatus.BAD_REQUEST]


class StockPage(NamedTuple):
    software: str
    html: str | bytes
    is_blocked: bool
    fold: int


type _Pages = Iterator[tuple[str | bytes, bool]]


def load_stock_pages(root: Path) -> Iterator[StockPage]:
    """All pages of one program are in one fold."""
    readers = {
        "apache": _read_apache,
        "tomcat": _read_tomcat,
        "e2guardian": _read_e2guardian,
        "nginx": _read_nginx,
        "haproxy": _read_haproxy,
        "trafficserver": _read_traffic_server,
        "varnish": _read_varnish,
        "http.server": _read_python,
    }
    for index, (software, read_pages) in enumerate(readers.items()):
        for html, is_blocked in read_pages(root):
            yield StockPage(software, html, is_blocked, index % FOLD_COUNT)


def _read_apache(root: Path) -> _Pages:
    directory = root / "usr/share/apache2/error"
    contacts = _split_languages(directory / "contact.html.var")
    for path in sorted(directory.glob("HTTP_*.var")):
        for language, body in _split_languages(path).items():
            title = re.findall(r'var="TITLE"\s+value="([^"]*)"', body)[0]
            # One branch of each server-side condition remains.
            text = re.sub(r"(?s)<!--#if.*?<!--#else\s*-->|<!--#.*?-->", "", body)
            contact = re.sub(r"(?s)<!--#.*?-->", "", contacts.get(language, ""))
            html = f"<title>{title}</title><h1>{title}</h1><p>{text}</p><p>{contact}</p>"
            is_blocked = "FORBIDDEN" in path.name or "UNAUTHORIZED" in path.name
            yield f"{html}<address><a href=/>localhost</a><br>Apache</address>", is_blocked


def _split_languages(path: Path) -> dict[str, str]:
    text = path.read_text("utf-8", "replace")
    return dict(re.findall(r"(?s)Body:-+([\w-]+?)--\n(.*?)\n-{10}", text))


def _read_tomcat(root: Path) -> _Pages:
    for path in sorted(root.glob("usr/share/java/tomcat*-[ci][a1][t8]*[a-zA-Z].jar")):
        with ZipFile(path) as jar:
            names = [name for name in jar.namelist() if "valves/LocalStrings" in name]
            text = jar.read(names[0]).decode("unicode_escape") if names else ""
        values = dict(re.findall(r"(?m)^([\w.]+)=(.*)", text))
        for code in map(int, re.findall(r"http\.([45]\d\d)\.desc", text)):
            reason = values.get(f"http.{code}.reason", "")
            title = values.get("errorReportValve.statusHeader", "{0} {1}").format(code, reason)
            label = values.get("errorReportValve.description", "")
            body = f"<p><b>{label}</b> {values[f'http.{code}.desc']}</p><hr><h3>Apache Tomcat</h3>"
            yield f"<title>{title}</title><h1>{title}</h1><hr>{body}", code in HTTP_DENIAL_CODES


def _read_e2guardian(root: Path) -> _Pages:
    for path in sorted(root.glob("etc/e2guardian/languages/*/template.html")):
        yield re.sub(rb"-[A-Z]{2,}-", b"", path.read_bytes()), True


def _read_nginx(root: Path) -> _Pages:
    binary = (root / "usr/sbin/nginx").read_bytes()
    for match in re.finditer(rb"<html>\r\n<head><title>([45]\d\d)[^\0]*", binary):
        yield match[0] + b"<hr><center>nginx</center>", int(match[1]) in HTTP_DENIAL_CODES


def _read_haproxy(root: Path) -> _Pages:
    for path in sorted(root.glob("etc/haproxy/errors/*.http")):
        yield path.read_text().partition("\n\n")[2], int(path.stem) in HTTP_DENIAL_CODES


def _read_traffic_server(root: Path) -> _Pages:
    for path in sorted(root.glob("etc/trafficserver/body_factory/default/*#*")):
        if not path.name.startswith("redirect"):
            yield path.read_bytes(), path.name.startswith("access")


def _read_varnish(root: Path) -> _Pages:
    binary = (root / "usr/sbin/varnishd").read_text("latin-1")
    template = re.findall(r"(?s)<!DOCTYPE html>.*?</html>", binary)[0]
    for status in _ERROR_STATUSES:
        html = template.replace('"} + resp.status + " " + ', f'{status.value} "}} + ')
        html = html.replace('"} + resp.reason + {"', status.phrase)
        yield html.replace('"} + req.xid + {"', "32770"), status in HTTP_DENIAL_CODES


def _read_python(root: Path) -> _Pages:
    for status in _ERROR_STATUSES:
        values = {"code": status, "message": status.phrase, "explain": status.description}
        yield BaseHTTPRequestHandler.error_message_format % values, status in HTTP_DENIAL_CODES
