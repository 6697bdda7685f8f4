"""The documented names, and the input types of `extract`."""

import logging
import subprocess
import sys

import lxml.html
import pytest
from lxml import etree
from parsel import Selector
from scrapy.http import HtmlResponse, Response
from scrapy.utils.misc import load_object

import webtext_scrapy
from tests.pages import FERRY, build_story, join_paragraphs
from webtext_scrapy import PageType, Status, extract

URL = "https://example.com/news/ferry"
HTML = build_story(
    '<p>Café tables on <a href="deck">the upper deck</a> open at noon every day.</p>'
)


def test_package_exports_documented_names():
    names = "FIELDS Addon Article Attachment Entry Image Page PageType Post Status extract"
    assert webtext_scrapy.__all__ == names.split()
    assert all(hasattr(webtext_scrapy, name) for name in webtext_scrapy.__all__)


@pytest.mark.parametrize(
    "path",
    ["middlewares.CleaningMiddleware", "middlewares.VisitMiddleware", "pipelines.WebtextPipeline"],
)
def test_component_path_is_stable(path):
    assert isinstance(load_object(f"webtext_scrapy.{path}"), type)


def test_logger_name_is_stable():
    assert "webtext_scrapy.core.page" in logging.root.manager.loggerDict


def test_enumeration_values_are_stable():
    statuses = "ok listing empty needs_js blocked error_page not_html too_large error"
    assert [*Status] == statuses.split()
    assert [*PageType] == ["article", "documentation", "forum", "product", "listing", "landing"]


def test_extract_does_not_import_scrapy():
    code = "import sys, webtext_scrapy as w; w.extract('<p>a').to_dict(); print(*sys.modules)"
    assert "scrapy" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


@pytest.mark.parametrize(
    "value",
    [
        HtmlResponse(URL, body=HTML.encode("cp1252"), encoding="cp1252"),
        Response(URL, body=HTML.encode()),
        HtmlResponse(URL, body=HTML.encode()).selector,
        Selector(HTML, base_url=URL),
        lxml.html.fromstring(HTML, base_url=URL),
        etree.HTML(HTML, base_url=URL).getroottree(),
    ],
    ids=lambda value: type(value).__name__,
)
def test_extract_reads_html_and_url_from_input(value):
    assert extract(value).markdown == extract(HTML, URL).markdown


def test_extract_leaves_tree_unchanged():
    root = etree.HTML(build_story("<script>a()</script><!-- note -->"))
    before = etree.tostring(root)
    assert extract(root, URL).text == join_paragraphs(FERRY)
    assert etree.tostring(root) == before


@pytest.mark.parametrize("value", [None, 3, ["<p>"], Selector(HTML).css("p")])
def test_extract_rejects_other_types(value):
    with pytest.raises(TypeError, match=f"not {type(value).__name__}"):
        extract(value)
