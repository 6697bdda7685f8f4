import ast
import os
import re

import lxml.html
import pytest
from parsel import Selector

from tests.case_checks import CASES
from tests.cli.helpers import ENGLISH, URL, build_numbered_records, build_page, start_process
from tests.crawl.harness import ROOT
from webtext_scrapy import extract

ARTICLE_CASES = [
    case for case in CASES if not case.expected.get("empty") and "jsonld" not in case.name
]


def get_suggested_rules(report):
    setting = lxml.html.fromstring(report).findtext(".//*[@id='rule']/pre")
    return ast.literal_eval(setting.removeprefix("WEBTEXT_RULES = "))


def build_site_page(number, wrapper, before=""):
    paragraphs = "".join(f"<p>{text} Part {number}.</p>" for text in ENGLISH[1:])
    return (
        f"<html><head><title>Story number {number}</title></head><body>{before}"
        f'<div class="menu"><div class="text"><a href="/">Home</a></div></div>'
        f"<h1>Story number {number}</h1>{wrapper.format(n=number, body=paragraphs)}</body></html>"
    )


def test_report_shows_each_stage(run_webtext, write_file):
    result = run_webtext(
        "explain", write_file("page.html", build_page()), "--title", "Something else entirely"
    )
    report = Selector(result.output)
    assert report.css(".region .kept p::text").getall() == list(ENGLISH[1:])
    assert report.css(".block.title p::text").getall() == [ENGLISH[0]]
    assert report.css(".dropped p::text").getall() == ["Home Sport"]
    assert [row.css("td").xpath("string()").getall() for row in report.css("#titles tr")[1:4]] == [
        ["supplied", "Something else entirely", "no match"],
        ["<title>", ENGLISH[0], "1"],
        ["h1", ENGLISH[0], "1"],
    ]
    assert report.css("#nodes code::text").get() == "article"
    assert "replace * with" in result.output
    assert (result.exit_code, result.errors) == (0, "")


@pytest.mark.parametrize("case", ARTICLE_CASES, ids=str)
def test_suggested_rule_selects_body(run_webtext, write_file, case):
    report = run_webtext("explain", write_file("page.html", case.body), "--url", case.url).output
    automatic = extract(case.body, case.url)
    with_rule = extract(case.body, case.url, rules=get_suggested_rules(report))
    assert with_rule.stale_selectors == ()
    assert (with_rule.title, with_rule.published) == (automatic.title, automatic.published)
    body = [text for text in case.expected["with"] if text in automatic.text]
    assert [text for text in body if text in with_rule.text] == body
    assert ("gives the same text" in report) == (with_rule.text == automatic.text)


@pytest.mark.parametrize(
    ("wrapper", "selector"),
    [
        ('<div id="story" class="text">{body}</div>', "#story"),
        ('<div id="post-{n}" class="post-{n} tag-x{n} entry">{body}</div>', "div.entry"),
        (
            '<div class="css-1a{n}b md:flex" itemprop="articleBody">{body}</div>',
            "div[itemprop=articleBody]",
        ),
        ('<div class="wide"><div class="HqYCr left post-body">{body}</div></div>', "div.post-body"),
        ('<article class="bg-white HqYCr">{body}</article>', "article"),
        ('<div class="story"><div><div>{body}</div></div></div>', "div.story"),
        ('<main><a href="/">Back</a><div class="text">{body}</div></main>', "main div.text"),
        (
            '<main><div><a href="/">Back</a></div><div>{body}</div></main>',
            "main > div:nth-of-type(2)",
        ),
    ],
)
def test_suggested_rule_applies_to_other_page_of_site(run_webtext, write_file, wrapper, selector):
    name = write_file("page.html", build_site_page(4471, wrapper))
    rules = get_suggested_rules(run_webtext("explain", name, "--url", URL).output)
    assert rules == {"news.example.com": {"body": selector, "title": "h1"}}
    other = extract(build_site_page(4472, wrapper, "<div>Breaking</div>"), URL, rules=rules)
    assert other.stale_selectors == ()
    assert re.findall(r"Part (\d+)", other.text) == ["4472", "4472"]


def test_suggested_rule_drops_boilerplate(run_webtext, write_file):
    share = '<div class="share"><a href="/mail">Email</a> <a href="/print">Print</a></div>'
    name = write_file("page.html", build_page().replace("</p>\n<p>", f"</p>{share}<p>"))
    assert get_suggested_rules(run_webtext("explain", name).output)["*"]["drop"] == ["div.share"]


@pytest.mark.parametrize("case", [case for case in CASES if case not in ARTICLE_CASES], ids=str)
def test_no_rule_is_suggested_without_body_element(run_webtext, write_file, case):
    report = Selector(run_webtext("explain", write_file("page.html", case.body)).output)
    assert report.css(".status::text").get() == extract(case.body).status
    assert not report.css("#rule pre")


def test_empty_page_has_report(run_webtext, write_file):
    assert (
        "No body text was found"
        in run_webtext("explain", write_file("page.html", "<p></p>")).output
    )


def test_url_option_selects_warc_record(run_webtext, write_file):
    name = write_file("crawl.warc", b"".join(build_numbered_records(4)))
    assert "choose a record with --url" in run_webtext("explain", name).errors
    assert "no page has the URL" in run_webtext("explain", name, "--url", URL).errors
    report = Selector(run_webtext("explain", name, "--url", f"{URL}?n=3").output)
    assert report.css("h1::text").get() == "Story 3"


@pytest.mark.parametrize(("name", "reason"), [("gone", "No such file"), ("file.pdf", "not HTML")])
def test_invalid_file_gives_error_and_no_report(run_webtext, write_file, tmp_path, name, reason):
    write_file("file.pdf", "%PDF-1.7")
    result = run_webtext("explain", name, "-o", "report.html")
    assert result.errors.startswith(f"webtext: {name}: {reason}")
    assert result.exit_code == 1
    assert not (tmp_path / "report.html").exists()


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_report_is_written_to_file_if_stdout_is_terminal(write_file, tmp_path):
    controller, terminal = os.openpty()
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    name = write_file("page.html", build_page())
    with start_process("explain", name, stdout=terminal, cwd=tmp_path, env=environment) as process:
        errors = process.stderr.read().decode()
    os.close(controller)
    os.close(terminal)
    report = tmp_path / "webtext-explain.html"
    assert errors == f"Wrote {report.as_uri()}\n"
    assert ENGLISH[1] in report.read_text("utf-8")
