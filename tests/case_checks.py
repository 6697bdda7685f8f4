"""Load the pages of tests/cases, and compare a `Page.to_dict()` result with their expectations."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from w3lib.encoding import http_content_type_encoding

CASES_DIRECTORY = Path(__file__).parent / "cases"


@dataclass(frozen=True)
class Case:
    name: str
    body: bytes = field(repr=False)
    url: str
    content_type: str
    hints: list[str]
    expected: dict = field(repr=False)

    @property
    def charset(self):
        return http_content_type_encoding(self.content_type)

    def __str__(self):
        return self.name


def load_case(name):
    expected = json.loads((CASES_DIRECTORY / f"{name}.json").read_bytes())
    body = (CASES_DIRECTORY / f"{name}.html").read_bytes()
    return Case(name, body, expected["url"], expected["content_type"], expected["hints"], expected)


def load_cases(pattern):
    paths = sorted(CASES_DIRECTORY.glob(f"{pattern}.json"))
    return [
        load_case(path.relative_to(CASES_DIRECTORY).with_suffix("").as_posix()) for path in paths
    ]


CASES = load_cases("*")


def find_mismatches(case, page):
    """Return a description of each difference between `page` and `case.expected`."""
    expected = case.expected
    mismatches = [*_compare_article(expected, page), *_compare_status(expected, page)]
    if "articles" in expected:
        if len(expected["articles"]) != len(page["articles"]):
            mismatches.append(f"{len(page['articles'])} articles")
        for pair in zip(expected["articles"], page["articles"], strict=False):
            mismatches += _compare_article(*pair)
    if expected.get("date") and not (page["published"] or "").startswith(expected["date"]):
        mismatches.append(f"published is {page['published']!r}, not {expected['date']!r}")
    for name in ("authors", "next_page"):
        if name in expected and (page[name] or None) != (expected[name] or None):
            mismatches.append(f"{name} is {page[name]!r}, not {expected[name]!r}")
    for name in ("images", "attachments"):
        for url in expected.get(name, ()):
            if url not in [record["url"] for record in page[name]]:
                mismatches.append(f"{name} lacks {url!r}")
    if expected.keys() & {"markdown_with", "markdown_without"}:
        mismatches += _compare_snippets(expected, page["markdown"], "markdown_")
    return mismatches


def _compare_status(expected, page):
    status = page["status"]
    if "status" in expected:
        is_correct = status == expected["status"]
    else:
        is_correct = (status != "ok") == bool(
            expected.get("empty") or expected.get("status_not_ok")
        )
    if not is_correct or (expected.get("empty") and page["text"] and status != "listing"):
        yield f"status is {status}, with the text {page['text'][:80]!r}"


def _compare_article(expected, article):
    if expected.get("title") is not None and article["title"] != expected["title"]:
        yield f"title is {article['title']!r}, not {expected['title']!r}"
    yield from _compare_snippets(expected, article["text"])
    counts = dict.fromkeys(expected.get("once", ()), 1) | expected.get("counts", {})
    for snippet, expected_count in counts.items():
        count = _collapse_whitespace(article["text"]).count(_collapse_whitespace(snippet))
        if count != expected_count:
            yield f"{count} occurrences, not {expected_count}: {snippet!r}"
    for snippet in expected.get("verbatim", ()):
        if snippet not in article["text"]:
            yield f"not verbatim: {snippet!r}"


def _compare_snippets(expected, text, prefix=""):
    text = _collapse_whitespace(text)
    for snippet in expected.get(f"{prefix}with", ()):
        if _collapse_whitespace(snippet) not in text:
            yield f"{prefix}missing: {snippet!r}"
    for snippet in expected.get(f"{prefix}without", ()):
        if _collapse_whitespace(snippet) in text:
            yield f"{prefix}forbidden: {snippet!r}"


def _collapse_whitespace(text):
    return " ".join(text.split())
