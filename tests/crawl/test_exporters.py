"""CSV and XML feeds of a project that has no exporter settings."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.settings import Settings

import webtext_scrapy
from tests.crawl.harness import build_article, build_thread_page
from tests.crawl.portal import Portal
from webtext_scrapy import Addon
from webtext_scrapy.crawl.exporters import CsvExporter

TITLE = "=SUM(A1:A9) is what the council's report says"
FIELDS = ["title", "text", "images", "attachments", "next_page", "authors"]
PROJECT_FIELDS = {"formula": "=1+1", "missing": None, "record": {"title": "=2"}}


@pytest.fixture
def arguments(site):
    html = build_article("a", title=TITLE, extra_html="<p><img src=/map.jpg alt=地图></p>")
    return {"pages": [{"url": site.add_route("/a", html), "items": [PROJECT_FIELDS]}]}


@pytest.mark.parametrize("column", ["title", "Headline"])
def test_csv_escapes_only_addon_fields(site, crawl, arguments, column):
    settings = {"WEBTEXT_FIELDS": FIELDS}
    if column != "title":
        columns = {name: name for name in [*FIELDS, *PROJECT_FIELDS]}
        settings["FEED_EXPORT_FIELDS"] = columns | {"title": column}
    feed = crawl("pages", arguments, settings, feed="items.csv").feed
    [row] = csv.DictReader(io.StringIO(feed.read_text("utf-8")))
    assert row[column] == f"'{TITLE}"
    assert json.loads(row["images"]) == [{"url": f"{site.url}/map.jpg", "caption": "地图"}]
    assert (row["attachments"], row["next_page"], row["authors"]) == ("", "", "")
    assert (row["formula"], row["record"]) == ("=1+1", "{'title': '=2'}")


def test_xml_writes_missing_addon_values_as_empty_elements(site, crawl, arguments):
    feed = crawl("pages", arguments, {"WEBTEXT_FIELDS": FIELDS}, feed="items.xml").feed
    [item] = ElementTree.parse(feed).getroot()
    assert (item.findtext("title"), item.findtext("next_page")) == (TITLE, "")
    assert item.findtext("images/value/url") == f"{site.url}/map.jpg"
    assert item.findtext("missing") == "None"


def test_project_exporter_is_preserved():
    settings = Settings({"FEED_EXPORTERS": {"csv": "project.Exporter", "xml": None}})
    Addon().update_settings(settings)
    assert settings.getdict("FEED_EXPORTERS") == {"csv": "project.Exporter", "xml": None}


@given(st.text("=+-@＝\t\r\n ,\"'a1"), st.booleans())
def test_no_cell_starts_a_formula(text, is_list):
    file = io.BytesIO()
    exporter = CsvExporter(file, addon_fields={"cell"}, include_headers_line=False)
    exporter.export_item({"cell": [text] if is_list else text})
    [[cell]] = csv.reader(io.StringIO(file.getvalue().decode(), newline=""))
    assert cell in {text, f"'{text}"}
    assert not cell.lstrip().startswith(tuple("=+-@＝"))


@pytest.mark.parametrize("feed_format", ["csv", "xml"])
def test_every_field_is_exported_without_python_syntax(site, crawl, feed_format):
    urls = [Portal(site, 8).url, site.add_route("/thread", build_thread_page([1, 2, 3], None))]
    settings = {"WEBTEXT_FIELDS": list(webtext_scrapy.FIELDS)}
    feed = crawl("pages", {"pages": urls}, settings, feed=f"items.{feed_format}").feed
    content = feed.read_text("utf-8")
    assert "sailor3" in content
    assert "/notices/n7x" in content
    assert not re.search(r"\bNone\b|\{'|\['|(?:Post|Entry)\(", content)
