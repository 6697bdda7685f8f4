import json
import os
import sys
from importlib.metadata import version

import pytest
from markdown_it import MarkdownIt

from tests.cli.helpers import ENGLISH, URL, build_numbered_page, build_page
from webtext_scrapy import extract
from webtext_scrapy.core.fields import FIELDS


def test_json_line_keys_are_page_attributes(run_webtext, write_file):
    name = write_file("page.html", build_page())
    expected = {"source": name, "url": URL} | extract(build_page(), URL).to_dict()
    assert run_webtext("extract", name, "--url", URL, "--fields", "all").records == [expected]
    del expected["markdown"], expected["html"]
    result = run_webtext("extract", name, "--url", URL)
    assert result.records == [expected]
    assert "café" in result.output


def test_fields_option_selects_keys(run_webtext, write_file):
    [record] = run_webtext(
        "extract", write_file("page.html", build_page()), "--fields", "url, title"
    ).records
    assert record == {"source": "page.html", "url": None, "title": ENGLISH[0]}


def test_text_format_separates_pages_with_form_feed(run_webtext, write_file):
    names = [write_file(f"{number}.html", build_numbered_page(number)) for number in (1, 2)]
    result = run_webtext(
        "extract", names[0], write_file("blank.html", ""), names[1], "--format", "text"
    )
    body = extract(build_page()).text
    assert result.output == f"Story 1\n\n{body}\n\f\nStory 2\n\n{body}\n"
    assert result.messages == ["webtext: blank.html: no article here (empty)"]
    assert (result.exit_code, result.summary) == (0, "2 pages written, 1 skipped (no article: 1)")


def test_markdown_format_escapes_title(run_webtext, write_file):
    title = "Why &lt;b&gt; and *stars* [stay](x) &amp;amp; C #"
    name = write_file("page.html", build_page((title, *ENGLISH[1:])))
    html = MarkdownIt().render(run_webtext("extract", name, "--format", "markdown").output)
    assert html == f"<h1>{title}</h1>\n<p>{ENGLISH[1]}</p>\n<p>{ENGLISH[2]}</p>\n"


def test_title_option_selects_article(run_webtext, pytestconfig):
    path = pytestconfig.rootpath / "tests/cases/multi-article-a.html"
    assert run_webtext("extract", path, "--title", "社区食堂推出半份菜").titles == [
        "社区食堂推出半份菜"
    ]


def test_rules_option_accepts_file_or_json(run_webtext, write_file):
    rules = json.dumps({"example.com": {"drop": ["p + p"]}})
    name = write_file("page.html", build_page())
    for rules_argument in (rules, write_file("rules.json", rules.encode("utf-8-sig"))):
        [record] = run_webtext("extract", name, "--url", URL, "--rules", rules_argument).records
        assert record["text"] == ENGLISH[1]


def test_inapplicable_rule_gives_warning(run_webtext, write_file):
    arguments = [
        "extract",
        write_file("page.html", build_page()),
        "--rules",
        '{"example.com": {"body": "#x"}}',
    ]
    assert "give --url" in run_webtext(*arguments).errors
    assert "body selector matches nothing" in run_webtext(*arguments, "--url", URL).errors


def test_wildcard_rule_needs_no_url(run_webtext, write_file):
    rules = '{"*": {"drop": ["p + p"]}}'
    result = run_webtext("extract", write_file("page.html", build_page()), "--rules", rules)
    assert ([record["text"] for record in result.records], result.errors) == ([ENGLISH[1]], "")


@pytest.mark.parametrize("url", ["https://example.com/docs", "https://example.com/docs/#top"])
def test_each_page_of_directory_has_own_url(run_webtext, write_file, url):
    content = build_page((*ENGLISH[:2], f'{ENGLISH[2]} <a href="next.html">More</a>'))
    for name in ("a:b.html", "guide/first steps.html", "view.php?id=3", "新.html"):
        write_file(f"site/{name}", content)
    write_file("site/saved.html", f"<!-- saved from url=(0040){URL} -->{content}")
    records = run_webtext("extract", "site", "--url", url, "--fields", "markdown").records
    assert [record["url"] for record in records] == [
        "https://example.com/docs/a:b.html",
        "https://example.com/docs/guide/first%20steps.html",
        URL,
        "https://example.com/docs/view.php?id=3",
        "https://example.com/docs/%E6%96%B0.html",
    ]
    assert "(https://example.com/docs/guide/next.html)" in records[1]["markdown"]


def test_version_option(run_webtext):
    result = run_webtext("--version")
    assert (result.exit_code, result.output) == (0, f"webtext {version('webtext-scrapy')}\n")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_non_utf8_file_name_round_trips(run_webtext, write_file):
    name = write_file(os.fsdecode("新闻.html".encode("gbk")), build_page())
    assert run_webtext("extract", ".").records[0]["source"] == name


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        (["--fields", "title,body"], ", ".join(FIELDS)),
        (["--fields", "title", "--format", "text"], "JSON lines"),
        (["-o", "out/"], "--output-directory"),
        (["-o", "."], "--output-directory"),
        (["-o", "out", "--output-directory", "out"], "not both"),
        (["-", "--output-directory", "out"], "cannot read -"),
        (["--scheduler", "tcp://127.0.0.1:1"], "requires --output-directory"),
        (["--max-size", "0"], "64M"),
        (["--workers", "-1"], "number of processes"),
        (["--url", "example.com/page"], "https://"),
        (["--rules", "gone.json"], "gone.json: No such file"),
        (["--rules", "{broken"], "line 1"),
        (["--rules", '{"example.com": {"body": "p["}}'], "p["),
    ],
)
def test_invalid_option_is_usage_error(run_webtext, tmp_path, options, expected_message):
    result = run_webtext("extract", "page.html", *options)
    assert expected_message in result.errors
    assert (result.exit_code, result.output) == (2, "")
    assert list(tmp_path.iterdir()) == []
