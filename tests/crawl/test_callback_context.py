"""An item never gets another page's text."""

from collections import Counter
from types import SimpleNamespace

import pytest
from itemadapter import ItemAdapter
from scrapy import Request
from scrapy.http import HtmlResponse
from scrapy.settings import Settings

from tests.crawl.harness import build_article, build_headline, build_listing, find_article_names
from webtext_scrapy.crawl.callback_context import CallbackContext, UnmatchedReason
from webtext_scrapy.crawl.responses import ResponseRecord
from webtext_scrapy.crawl.service import ExtractionService

SITE = "https://example.com"
ROUND_COUNT = 8
ITEMS_PER_ROUND = {
    "start": 1,
    "errback": 3,
    "plain": 1,
    "slow": 3,
    "before reuse": 1,
    "reused": 1,
    "awaited no page": 1,
    "awaited": 1,
    "awaited by the engine": 1,
    "own, after awaiting": 1,
    "ambiguous": 1,
    "carried to its page": 1,
    "carried from its page": 2,
}


@pytest.fixture
def service():
    return ExtractionService(SimpleNamespace(settings=Settings(), stats=None))


def build_response(path, meta=None):
    head = "<link rel=canonical href=/canonical>"
    body = b"%PDF-1.7" if path.endswith(".pdf") else build_article(path, head=head).encode()
    return HtmlResponse(SITE + path, body=body, request=Request(SITE + path, meta=meta))


# The callback's request meta (None: no response), the awaited paths, the item, the match.
MATCH_CASES = {
    "plain": ({}, [], {}, "/own"),
    "url of the response": ({}, [], {"url": f"{SITE}/own"}, "/own"),
    "opted out": ({"webtext": False}, [], {}, None),
    "opted out, names awaited": ({"webtext": False}, ["/a"], {"url": f"{SITE}/a"}, "/a"),
    "no response": (None, [], {}, UnmatchedReason.NO_RESPONSE),
    "no response, names awaited": (None, ["/a"], {"url": f"{SITE}/a"}, "/a"),
    "awaited a file": ({}, ["/a.pdf"], {}, "/own"),
    "awaited a page": ({}, ["/a"], {}, UnmatchedReason.AMBIGUOUS),
    "url names awaited": ({}, ["/a", "/b"], {"url": [f"{SITE}/a"]}, "/a"),
    "url names own": ({}, ["/a"], {"url": f"{SITE}/own", "see": f"{SITE}/a"}, "/own"),
    "one field names a page": ({}, ["/a", "/b"], {"source": f"{SITE}/b"}, "/b"),
    "two fields name pages": (
        {}, ["/a", "/b"], {"x": f"{SITE}/a", "y": f"{SITE}/b"}, UnmatchedReason.AMBIGUOUS,
    ),
    "url of another story": ({}, [], {"url": f"{SITE}/a"}, UnmatchedReason.OTHER_PAGE),
    "relative url of another story": ({}, [], {"url": "/a"}, UnmatchedReason.OTHER_PAGE),
    "url with another id": ({}, [], {"url": f"{SITE}/own?id=2"}, UnmatchedReason.OTHER_PAGE),
    "link to another story": ({}, [], {"link": f"{SITE}/a"}, UnmatchedReason.OTHER_PAGE),
    "url outranks link": ({}, [], {"url": f"{SITE}/own", "link": f"{SITE}/a"}, "/own"),
    "url in another form": ({}, [], {"url": "http://www.example.com:80/own/#top"}, "/own"),
    "url with tracking": ({}, [], {"url": f"{SITE}/own?utm_source=x"}, "/own"),
    "relative url": ({}, [], {"url": "../own"}, "/own"),
    "url without scheme": ({}, [], {"url": "example.com/own"}, "/own"),
    "canonical url": ({}, [], {"url": f"{SITE}/canonical"}, "/own"),
    "url before a redirect": ({"redirect_urls": [f"{SITE}/a"]}, [], {"url": f"{SITE}/a"}, "/own"),
    "link that is no url": ({}, [], {"link": "Read more"}, "/own"),
    "carried": (
        {"_webtext_item_url": f"{SITE}/a"}, [], {"url": f"{SITE}/a"}, UnmatchedReason.CARRIED,
    ),
    "new item beside a carried one": (
        {"_webtext_item_url": f"{SITE}/a"}, [], {"url": f"{SITE}/own"}, "/own",
    ),
}  # fmt: skip


@pytest.mark.parametrize(
    ("meta", "awaited_paths", "item", "expected"), MATCH_CASES.values(), ids=MATCH_CASES
)
def test_match_item(service, meta, awaited_paths, item, expected):
    response = None if meta is None else build_response("/own", meta)
    context = CallbackContext(service, response)
    for awaited in map(build_response, awaited_paths):
        context.add_awaited_record(service.get_record(awaited))
    match = context.match_item(ItemAdapter(item))
    actual = match.url.removeprefix(SITE) if isinstance(match, ResponseRecord) else match
    assert actual == expected


def test_match_item_rejects_http_error_response(service):
    response = build_response("/own")
    context = CallbackContext(service, response, is_http_error=True)
    assert context.match_item(ItemAdapter({})) is UnmatchedReason.HTTP_ERROR


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"WEBTEXT_WORKERS": 2, "ITEM_PIPELINES": {"tests.crawl.project.SlowCopyingPipeline": -1}},
    ],
    ids=["plain", "workers behind a pipeline that copies"],
)
def test_concurrent_scenarios_never_get_other_text(site, crawl, reactor, settings):
    callbacks = ("parse_plain", "parse_slowly", "reuse_item", "await_pages", "carry_items")
    names = [f"{callback}{number}" for callback in callbacks for number in range(ROUND_COUNT)]
    for name in [*names, "second", "inline", "aside", "target"]:
        site.add_route(f"/{name}", build_article(name))
    site.add_route("/data.json", "{}", "application/json")
    site.add_route("/disconnect", status=None)
    site.add_redirect("/moved", "/target")
    rejecting = {"DOWNLOADER_MIDDLEWARES": {"tests.crawl.project.RejectingMiddleware": 950}}

    result = crawl(
        "scenarios", {"site": site.url, "round_count": ROUND_COUNT}, reactor | settings | rejecting
    )

    mismatches = [
        (item["scenario"], item["expected"], find_article_names(item["body_text"]))
        for item in result.items
        if find_article_names(item["body_text"]) != ([item["expected"]] if item["expected"] else [])
    ]
    assert mismatches == []
    expected = {how: count * ROUND_COUNT for how, count in ITEMS_PER_ROUND.items()}
    assert Counter(item["scenario"] for item in result.items) == expected | {"awaited in start": 1}
    for reason, count in {"no_response": 3, "http_error": 1, "ambiguous": 1, "carried": 2}.items():
        assert result.stats[f"webtext/no_page/{reason}"] == count * ROUND_COUNT
    assert result.log.count("Give the item a url field") == 1


def test_carried_item_gets_text_only_if_it_describes_the_target(site, crawl):
    story = site.add_route("/story", build_article("story"))
    author = site.add_route("/author", build_article("author"))
    title = build_headline("story")
    index = site.add_route("/", build_listing({story: title, author: build_headline("author")}))
    cases = {
        "loader with url": (story, author, "loader", {"url": story}, []),
        "loader with title": (story, author, "loader", {"title": title}, []),
        "loader without either": (story, author, "loader", {}, []),
        "dict with link": (story, author, "dict", {"link": story, "author_url": author}, []),
        "dict with another name": (story, author, "dict", {"article": story}, []),
        "copy with title": (story, author, "copy", {"title": f"{title} | The Post"}, []),
        "nested dict": (story, author, "nested", {"headline": title}, []),
        "nested index dict": (index, story, "nested", {"headline": title}, ["story"]),
        "index loader": (index, story, "loader", {"title": title}, ["story"]),
        "index dict": (index, story, "dict", {"found_on": index}, ["story"]),
        "index link": (index, story, "copy", {"link": "story"}, ["story"]),
        "related story": (author, story, "dict", {"title": title}, ["story"]),
        "context of a new item": (author, story, "context", {}, ["story"]),
    }
    arguments = [
        {"origin": origin, "target": target, "container": container, "fields": fields | {"id": key}}
        for key, (origin, target, container, fields, _) in cases.items()
    ]
    result = crawl("carrying", {"cases": arguments})
    actual = {"".join(item["id"]): find_article_names(item["body_text"]) for item in result.items}
    assert actual == {key: case[-1] for key, case in cases.items()}
    assert result.stats["webtext/no_page/carried"] == 7


def test_responses_are_garbage_collected(site, crawl, reactor):
    """Live responses over RESPONSE_MAX_ACTIVE_SIZE would stall the crawl and set the stat."""
    urls = [site.add_route(f"/{number}x", build_article(number, count=60)) for number in range(100)]
    result = crawl("pages", {"pages": urls}, reactor | {"RESPONSE_MAX_ACTIVE_SIZE": 50_000})
    assert len(result.items) == len(urls)
    assert "response_max_active_size/bypass_count" not in result.stats
