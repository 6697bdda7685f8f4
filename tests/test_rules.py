import pytest

from tests.case_checks import CASES
from tests.pages import BEES, FERRY, build_page, build_paragraphs, join_paragraphs
from webtext_scrapy import extract

URL = "https://news.example.com/ferry"
HTML = build_page(
    f"<article><h1>The ferry returns</h1>{build_paragraphs(FERRY[:2])}"
    f'<p class="last">{FERRY[2]}<i class="ad"> Buy now!</i></p></article>'
    f'<aside><b>Bees</b><div class="box">{build_paragraphs(BEES)}</div></aside>'
)


def extract_with_rule(rule, domain="example.com"):
    return extract(HTML, URL, rules={domain: rule})


@pytest.mark.parametrize("selector", ["div.box", "//aside/div", ".box p::text", [".none", ".box"]])
def test_body_rule_selects_content(selector):
    result = extract_with_rule({"body": selector})
    assert (result.text, result.confidence, result.stale_selectors) == (
        join_paragraphs(BEES),
        1,
        (),
    )


@pytest.mark.parametrize("selector", ["aside b", "//aside/b/text()", "string(//aside/b)"])
def test_title_rule_selects_title(selector):
    assert extract_with_rule({"title": selector}).title == "Bees"


@pytest.mark.parametrize(("selector", "expected"), [(".last", FERRY[:2]), (".ad", FERRY)])
def test_drop_rule_removes_content(selector, expected):
    assert extract_with_rule({"drop": selector}).text == join_paragraphs(expected)


def test_stale_selectors_fall_back_and_are_reported():
    result = extract_with_rule({"body": ".gone", "title": ".gone"})
    assert (result.title, result.text) == (extract(HTML).title, extract(HTML).text)
    assert result.stale_selectors == ("body", "title")


def test_longest_domain_applies():
    rules = {"example.com": {"body": ".last"}, "news.example.com": {"body": ".box"}}
    assert extract(HTML, URL, rules=rules).text == join_paragraphs(BEES)
    assert extract_with_rule({"body": ".box"}, "ample.com").text.startswith(FERRY[0])


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"example.com": {"body": "div["}}, "no valid CSS or XPath"),
        ({"example.com": {"body": "//div["}}, "no valid CSS or XPath"),
        ({"example.com": {"text": "div"}}, "takes body, title, drop"),
        ({"https://example.com/": {"body": "div"}}, "is no domain"),
        (["div"], "must map domains"),
    ],
)
def test_invalid_rule_raises_value_error(rules, message):
    with pytest.raises(ValueError, match=message):
        extract(HTML, URL, rules=rules)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_title_rule_does_not_change_body(case):
    results = [
        extract(case.body, case.url, encoding=case.charset, rules=rules)
        for rules in (None, {"*": {"title": "title"}})
    ]
    assert results[0].text == results[1].text


def test_wildcard_rule_applies_without_url():
    assert extract(HTML, rules={"*": {"body": ".box"}}).text == join_paragraphs(BEES)
