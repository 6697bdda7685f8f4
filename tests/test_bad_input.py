"""For any input, `extract` raises nothing, truncates nothing and is deterministic."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.fuzz import ATTRIBUTES, FRAGMENTS, MUTATIONS, TAGS, VALUES
from benchmarks.shapes import (
    AROUND_AN_ARTICLE,
    CLOSING,
    OPENING,
    WITH_ENTRIES,
    build_article,
    create_entry,
)
from tests.case_checks import CASES, CASES_DIRECTORY
from webtext_scrapy import Status, extract

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
# The shapes that occur at full size on real pages.
# The other shapes only need to pass libxml2's depth limit.
FULL_SIZE = ("paragraphs", "headings", "table rows", "unclosed <p><font>")
FULL_COUNT, COUNT = 20_000, 2_500

any_text = st.text(st.characters(exclude_categories=()))  # Lone surrogates too.
values = st.sampled_from(VALUES) | any_text
tags = st.sampled_from(TAGS)
soup = st.lists(
    st.one_of(
        tags.map("<{}>".format),
        tags.map("</{}>".format),
        st.builds('<{} {}="{}">'.format, tags, st.sampled_from(ATTRIBUTES), values),
        st.sampled_from([fragment.decode("latin-1") for fragment in FRAGMENTS]),
        st.sampled_from([OPENING, "发布时间：2025年3月17日　作者：邵知秋", "下一页"]),
        values,
    ),
    min_size=5,
    max_size=40,
).map("".join)
JSON_LD_KEYS = (
    "@graph",
    "@type",
    "@id",
    "articleBody",
    "author",
    "datePublished",
    "headline",
    "name",
)
json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | values,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(JSON_LD_KEYS), inner),
    max_leaves=5,
)


def assert_valid_page(page):
    fields = page.to_dict()
    assert page.status != Status.ERROR, page.error
    assert json.loads(json.dumps(fields, ensure_ascii=False).encode()) == fields
    assert not CONTROL.search(page.text + (page.title or ""))
    assert page.text or page.status != Status.OK
    assert 0 <= page.confidence <= 1


@given(st.binary() | any_text)
def test_extract_accepts_any_bytes_or_string(html):
    assert_valid_page(extract(html))


@given(st.binary(), st.none() | values)
def test_extract_accepts_any_bytes_in_a_page_under_any_label(noise, label):
    assert_valid_page(extract(build_article("@").encode().replace(b"@", noise), encoding=label))


@given(soup)
def test_extract_accepts_tag_soup(markup):
    assert_valid_page(extract(markup))
    assert_valid_page(extract(build_article(markup), "https://example.com/a/1.html"))


@given(st.sampled_from(CASES), st.none() | values, values | st.lists(values, max_size=3))
def test_extract_accepts_any_url_and_titles(case, url, titles):
    assert_valid_page(extract(case.body, url, titles))


@given(st.dictionaries(st.sampled_from(JSON_LD_KEYS), json_values, max_size=4))
def test_extract_accepts_any_json_ld(data):
    script = (
        f'<script type="application/ld+json">{json.dumps({"@type": "Article"} | data)}</script>'
    )
    assert_valid_page(extract(script))
    assert_valid_page(extract(build_article(head=script)))


@pytest.mark.parametrize("case", CASES, ids=str)
def test_extract_accepts_mutated_pages(case):
    random = Random(case.name)
    for mutate in MUTATIONS:
        assert_valid_page(extract(mutate(case.body, random), case.url))


@pytest.mark.parametrize("shape", WITH_ENTRIES)
def test_long_body_is_not_truncated(shape):
    count = FULL_COUNT if shape in FULL_SIZE else COUNT
    page = extract(WITH_ENTRIES[shape](count))
    assert_valid_page(page)
    for output in (page.text, page.markdown, page.html):
        assert re.findall(r"Entry (\d+)", output) == [str(number) for number in range(count)]
    assert create_entry(count - 1) in page.text
    assert CLOSING in page.text


@pytest.mark.parametrize("shape", AROUND_AN_ARTICLE)
def test_repeated_markup_leaves_article_intact(shape):
    page = extract(AROUND_AN_ARTICLE[shape](COUNT))
    assert_valid_page(page)
    assert OPENING in page.text
    assert CLOSING in page.text


@pytest.mark.parametrize("encode", [str, str.encode])
def test_size_limit_counts_bytes(encode):
    html = build_article("<p>岚溪</p>")
    size = len(html.encode())
    assert extract(encode(html), max_size=size).status == Status.OK
    rejected = extract(encode(html), max_size=size - 1)
    assert (rejected.status, rejected.text) == (Status.TOO_LARGE, "")


def test_output_does_not_depend_on_the_hash_seed(pytestconfig):
    command = [sys.executable, "-m", "webtext_scrapy", "extract", "--fields=all", CASES_DIRECTORY]
    first, *others = (
        subprocess.check_output(
            command, cwd=pytestconfig.rootpath, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    )
    assert len(first.splitlines()) == len([*CASES_DIRECTORY.rglob("*.html")])
    assert others == [first, first]


def test_output_does_not_depend_on_threads_or_earlier_pages():
    def extract_fields(case):
        return extract(case.body, case.url, case.hints).to_dict()

    expected = [extract_fields(case) for case in reversed(CASES)][::-1]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)  # Otherwise a small page is done before another thread runs.
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(extract_fields, CASES * 4)) == expected * 4
    finally:
        sys.setswitchinterval(interval)
