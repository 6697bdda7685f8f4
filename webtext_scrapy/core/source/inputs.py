"""Convert each input type of `extract` to HTML, without importing Scrapy or parsel."""

import sys
from typing import NamedTuple, Protocol

from lxml import etree

from webtext_scrapy.core.utils.urls import WEB_SCHEMES, get_scheme


class Response(Protocol):
    @property
    def url(self) -> str: ...
    @property
    def body(self) -> bytes: ...


class Selector(Protocol):
    @property
    def root(self) -> object: ...


type HtmlInput = str | bytes | Response | Selector | etree._Element | etree._ElementTree


class RawPage(NamedTuple):
    html: str | bytes
    url: str | None = None
    encoding: str | None = None


def read_input(value: object) -> RawPage:
    """A tree is serialized, so that the caller's tree stays unchanged."""
    if isinstance(value, str | bytes):
        return RawPage(value)
    if isinstance(value, bytearray | memoryview):
        return RawPage(bytes(value))
    # An instance of a class can exist only if its module is loaded.
    if (http := sys.modules.get("scrapy.http")) and isinstance(value, http.Response):
        return RawPage(value.body, value.url, getattr(value, "encoding", None))
    if (parsel := sys.modules.get("parsel")) and isinstance(value, parsel.Selector):
        value = value.root
    if isinstance(value, etree._ElementTree):
        value = value.getroot()
    if isinstance(value, etree._Element):
        html = etree.tostring(value, method="html", encoding="unicode", with_tail=False)
        base_url = value.getroottree().docinfo.URL or ""
        return RawPage(html, base_url if get_scheme(base_url) in WEB_SCHEMES else None)
    raise TypeError(
        "html must be str, bytes, a Scrapy response, an lxml element or tree, or a parsel Selector "
        f"of an element, not {type(value).__name__}"
    )
