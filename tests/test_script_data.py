"""Bodies that only a script or an attribute holds."""

import json
from html import escape
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webtext_scrapy import Status, extract
from webtext_scrapy.core.dom.script_literals import parse_literals

TITLE = "Café reopens on the quay"
PARAGRAPHS = [
    "The café on the north quay reopened on Saturday, a year after a storm took off its roof.",
    "Its owners rebuilt the kitchen themselves, and they will now stay open through the winter.",
]
HTML = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
OTHER_HTML = "<p>The lifeboat crew was called out twice on Sunday, and nobody was hurt.</p>" * 4
STORY = {"title": TITLE, "content": HTML}
OTHER_STORY = {"title": "Busy day for the lifeboat", "url": "/2", "content": OTHER_HTML}


def extract_shell(markup, title=f"{TITLE} | Harbour News", **options):
    html = f'<title>{title}</title><h1><a href="/">Harbour News</a></h1><div id="app"></div>'
    return extract(f'{html}{markup}<script src="/app.js"></script>', **options)


def build_script(value):
    return f'<script type="application/json">{json.dumps(value)}</script>'


def build_flight(*rows):
    text = "".join(f"{index:x}:{json.dumps(row)}\n" for index, row in enumerate(rows))
    return f"<script>self.__next_f.push([1,{json.dumps(text)}])</script>"


SOURCES = {
    "json": build_script({"list": [OTHER_STORY], "story": STORY | {"more": OTHER_STORY}}),
    "assignment": f"<script>window.__STATE__ = {json.dumps(STORY)};</script>",
    "literal": f"<script>// It's here.\ns = {{a: !0, title: '{TITLE}', body: `{HTML}`}}</script>",
    "parse": f"<script>window.s = JSON.parse({json.dumps(json.dumps(STORY))})</script>",
    "percent": f"<script>{quote(json.dumps(STORY))}</script>",
    "attribute": f'<div data-page="{escape(json.dumps({"props": STORY}))}"></div>',
    "nuxt2": "<script>window.__NUXT__=(function(a,b){return {data:[{post:"
    f'{{id:a,title:b,body:"{HTML}"}}}}]}}}}(void 0,"{TITLE}"));</script>',
    "nuxt3": '<script id="__NUXT_DATA__" type="application/json">'
    f"{json.dumps([['Reactive', 1], {'title': 2, 'body': 3, 'parent': 1}, TITLE, HTML])}</script>",
    "wrapped": build_script({"title": {"rendered": TITLE}, "content": {"rendered": HTML}}),
    "plain": build_script({"headline": TITLE, "text": "\n\n".join(PARAGRAPHS)}),
    "strings": build_script({"title": TITLE, "paragraphs": PARAGRAPHS}),
    "nodes": build_script({"title": TITLE, "body": [
        {"type": "paragraph", "children": [{"text": text[:9]}, {"type": "em", "text": text[9:]}]}
        for text in PARAGRAPHS
    ]}),
    "elements": build_flight(
        ["$", "article", None, {"children": [["$", "h1", None, {"children": TITLE}], "$L1"]}],
        [["$", "p", None, {"children": text}] for text in PARAGRAPHS],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", SOURCES)
def test_body_is_found_by_its_title(name):
    page = extract_shell(SOURCES[name])
    assert (page.status, page.title, page.text) == (Status.OK, TITLE, "\n\n".join(PARAGRAPHS))
    assert 0 < page.confidence < 1


def test_supplied_title_selects_body():
    page = extract_shell(build_script([OTHER_STORY, STORY]), "Harbour News", titles=TITLE)
    assert (page.title, page.text) == (TITLE, "\n\n".join(PARAGRAPHS))


@pytest.mark.parametrize(
    "value",
    [
        OTHER_STORY,
        {"title": TITLE, "related": [OTHER_STORY], "comments": [{"text": OTHER_HTML}]},
        {"breadcrumbs": [{"name": TITLE, "url": "/1"}], "content": OTHER_HTML},
        {"title": TITLE, "content": "U2FsdGVkX1" * 40},
    ],
)
def test_other_text_is_not_body(value):
    page = extract_shell(build_script(value))
    assert (page.status, page.text) == (Status.NEEDS_JS, "")


def test_visible_body_takes_precedence():
    script = build_script({"title": TITLE, "content": HTML + "<p>A draft.</p>"})
    assert extract_shell(f"<h2>{TITLE}</h2>{HTML}{script}").text == "\n\n".join(PARAGRAPHS)


def test_markup_in_data_is_sanitized():
    content = f'{HTML}<p onclick="run()">Next <a href="javascript:run()">week</a>.</p>'
    page = extract_shell(build_script({"title": TITLE, "content": content}))
    assert "Next week." in page.text
    assert "run()" not in page.html + page.markdown


def test_truncated_json_ld_body_has_lower_confidence():
    scripts = (
        f'<script type="application/ld+json">{json.dumps({"articleBody": body})}</script>'
        for body in (f"{PARAGRAPHS[0][:60]}…", "\n".join(PARAGRAPHS * 10))
    )
    truncated, whole = (extract_shell(script).confidence for script in scripts)
    assert truncated < 0.5 < whole < 1


def test_shared_references_are_not_expanded():
    entries = [{"title": 1, "body": 2}, TITLE, *([index + 1] * 9 for index in range(2, 30)), HTML]
    script = f'<script id="__NUXT_DATA__">{json.dumps(entries)}</script>'
    assert extract_shell(script).text == "\n\n".join(PARAGRAPHS)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(), st.booleans())
def test_string_literal_round_trips(text, is_ascii):
    literal = json.dumps(text.replace("\b", "").replace("\f", ""), ensure_ascii=is_ascii)
    assert parse_literals(f"f({literal})")[0][0][-1] == [json.loads(literal)]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*"{}[](),:;='`\\\n", '"', "a.b", "/*", "(function(a){", "0:T9,"])))
def test_malformed_script_is_no_error(fragments):
    source = f'title:"{TITLE}",'.join(("".join(fragments),) * 2)
    flight = f"self.__next_f.push([1,{json.dumps(source)}])"
    assert (
        extract_shell(f'<script id="nuxt">{source}</script><script>{flight}</script>').error is None
    )
