"""Links from pages, feeds and sitemaps."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import HtmlResponse, Response

from webtext_scrapy.crawl.news.feeds import read_feed
from webtext_scrapy.crawl.news.links import normalize_link, read_page_links
from webtext_scrapy.crawl.news.spider import NewsSpider

SITE = "https://example.com"
TEMPLATES = {
    "rss": ("<rss><channel>{}</channel></rss>", "<item><title>{}</title><link>{}</link></item>"),
    "atom": (
        "<feed xmlns='http://www.w3.org/2005/Atom'>{}</feed>",
        "<entry><title>{}</title><link href='{}'/></entry>",
    ),
    "sitemap": (
        "<urlset xmlns:n='urn:news'>{}</urlset>",
        "<url><n:news><n:title>{}</n:title></n:news><loc>{}</loc></url>",
    ),
}


def read_links(body):
    body = body.encode() if isinstance(body, str) else body
    feed = read_feed(Response(f"{SITE}/feed", body=body, headers={"Content-Type": "text/xml"}))
    return feed and feed.links


def build_feed(kind, entries):
    document, entry = TEMPLATES[kind]
    return document.format("".join(entry.format(*values) for values in entries))


@pytest.mark.parametrize("kind", TEMPLATES)
@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Tides&nbsp;rise", "Tides rise"),
        ("Q&A on R&amp;D", "Q&A on R&D"),
        ("Caf&eacute; opens", "Café opens"),
        ("<![CDATA[Fish & chips]]>", "Fish & chips"),
    ],
)
def test_undefined_entity_does_not_change_later_urls(kind, title, expected):
    entries = [(title, "/a"), ("B", "/b?cat=1&amp;id=7"), ("C", "/c?cat=1&copy=8")]
    assert read_links(build_feed(kind, entries)) == {
        f"{SITE}/a": [expected],
        f"{SITE}/b?cat=1&id=7": ["B"],
        f"{SITE}/c?cat=1&copy=8": ["C"],
    }


@pytest.mark.parametrize("kind", TEMPLATES)
@pytest.mark.parametrize(
    ("label", "encoding"), [("gb2312", "gbk"), ("utf-16", "utf-16"), ("utf-8", "utf-8-sig")]
)
def test_feed_is_decoded_as_a_browser_decodes_it(kind, label, encoding):
    xml = build_feed(kind, [("朱镕基视察", "/a"), ("停水通知", "/b")])
    links = read_links(f"<?xml version='1.0' encoding='{label}'?>{xml}".encode(encoding))
    assert links == {f"{SITE}/a": ["朱镕基视察"], f"{SITE}/b": ["停水通知"]}


def test_xml_base_resolves_links():
    xml = (
        "<feed xmlns='http://www.w3.org/2005/Atom' xml:base='/news/'>"
        "<entry><link href='a'/></entry><entry xml:base='2026/'>"
        "<title type='html'>&lt;b>B&lt;/b></title><link href='b'/></entry></feed>"
    )
    assert read_links(xml) == {f"{SITE}/news/a": [], f"{SITE}/news/2026/b": ["B"]}


@pytest.mark.parametrize("kind", TEMPLATES)
@pytest.mark.parametrize(
    "warning", ["Notice: x in a.php\n", "<br />\n<b>Warning</b>: x in <b>a.php</b><br />\n"]
)
def test_server_warning_before_a_feed_is_ignored(kind, warning):
    xml = f"{warning}<?xml version='1.0'?>{build_feed(kind, [('Café', f'{SITE}/a')])}"
    assert read_links(xml) == {f"{SITE}/a": ["Café"]}


@pytest.mark.parametrize("body", ["<!-- <rss> --><html><p>rss", "{}", "", b"\x1f\x8b"])
def test_other_document_is_no_feed(body):
    assert read_links(body) is None


def test_page_links_are_resolved_as_a_browser_resolves_them():
    html = (
        "<link type=application/rss+xml href=/feed.rss><a href='view?name=名单'>名单<b>公示</b></a>"
        "<a href=/a//b>B</a><a href=/a//b?utm_source=x#top>Top</a><a href=/map.JPG>Map</a>"
        "<a href=//example.zip>Host</a><a href=mailto:x>Mail</a><a href=//[>Invalid</a><a>None</a>"
    )
    response = HtmlResponse(f"{SITE}/news/", body=html.encode("gbk"), encoding="gbk")
    assert read_page_links(response) == {
        f"{SITE}/feed.rss": [],
        response.follow("view?name=名单").url: ["名单公示"],
        f"{SITE}/a//b": ["B", "Top"],
        "https://example.zip/": ["Host"],
    }


def test_default_port_is_the_same_site():
    assert normalize_link(SITE, "https://example.com:443/a#b") == f"{SITE}/a"
    for start_url in (SITE, f"{SITE}:443"):
        spider = NewsSpider(start_url)
        assert spider.is_onsite("https://example.com:443/a")
        assert spider.is_onsite("http://www.example.com:80/a")
        assert not spider.is_onsite("https://example.com:8443/a")


@given(
    st.sampled_from([b"", b"\x1f\x8b", b"<rss><item><link>", b"<urlset><url><loc>"]), st.binary()
)
def test_malformed_feed_gives_only_http_urls(start, rest):
    assert all(url.startswith(("http:", "https:")) for url in read_links(start + rest) or ())
