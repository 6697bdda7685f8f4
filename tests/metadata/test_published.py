"""`published`: date formats, and the selection among a page's dates."""

from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.annotated_pages import PARAGRAPHS, build_annotated_page, build_json_ld
from webtext_scrapy import extract
from webtext_scrapy.core.metadata.dates.context import DateContext
from webtext_scrapy.core.metadata.dates.parsing import parse_date

FETCHED_AT = datetime(2025, 3, 20, 18, tzinfo=UTC)


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        ("2025年3月17日 08:05 来源：本报", "2025-03-17T08:05"),
        ("2025年03月17日 星期一 下午3:20", "2025-03-17T15:20"),
        ("二〇二五年三月十七日", "2025-03-17"),
        ("二○○九年十二月三十一日", "2009-12-31"),
        ("中華民國114年3月17日", "2025-03-17"),
        ("民國九十八年七月廿一日", "2009-07-21"),
        ("發布日期：114/03/17", "2025-03-17"),
        ("<span>202</span><span>5</span>年3月17日", "2025-03-17"),
        ("令和7年3月17日", "2025-03-17"),
        ("2025년 3월 17일", "2025-03-17"),
        ("17 มีนาคม 2568", "2025-03-17"),
        ("2025-3-7 9:05:03", "2025-03-07T09:05:03"),
        ("March 17th, 2025 at 12:30 a.m. EDT", "2025-03-17T00:30-04:00"),
        ("Sept. 3, 2025, 1:05 PM CST", "2025-09-03T13:05"),
        ("17 Mar 2025 10:00 GMT+8", "2025-03-17T10:00+08:00"),
        ("17 March 2025 10:00-12:00", "2025-03-17T10:00"),
        ("17. März 2025, 14:30 Uhr", "2025-03-17T14:30"),
        ("07.03.25", "2025-03-07"),
        ("le 1er août 2025 à 9h05", "2025-08-01T09:05"),
        ("17 de marzo de 2025", "2025-03-17"),
        ("17 марта 2025 г.", "2025-03-17"),
        ("17 Μαρτίου 2025", "2025-03-17"),
        ("2025. március 17.", "2025-03-17"),
        ("ngày 17 tháng 3 năm 2025", "2025-03-17"),
        ("17 มี.ค. 2568", "2025-03-17"),
        ("2025 m. kovo 17 d.", "2025-03-17"),
        ("2025. gada 17. marts", "2025-03-17"),
        ("17 במרץ 2025", "2025-03-17"),
        ("17 de març del 2025", "2025-03-17"),
        ("১৭ মার্চ ২০২৫", "2025-03-17"),
        ("17 آذار 2025", "2025-03-17"),
        ("۲۷ اسفند ۱۴۰۳", "2025-03-17"),
        ("۱۴۰۴/۰۱/۰۱", "2025-03-21"),
        ("17 رمضان 1446", "2025-03-17"),
        ("Mon Mar 17 08:00:00 UTC 2025", "2025-03-17"),
        ("17 آذار (مارس) 2025", "2025-03-17"),
        ("17 Tháng Ba, 2025", "2025-03-17"),
        ("25年3月17日", "2025-03-17"),
        ("2025. 3. 17. 오후 3:20", "2025-03-17T15:20"),
        ("Mar 17 '25", "2025-03-17"),
        ("<b>17</b><i>2025-03</i>", "2025-03-17"),
        ("<div>17</div><div>Mar</div><div>2025</div>", "2025-03-17"),
        ("Max Born 17 March 2025", "2025-03-17"),
        ('<time datetime="2025-03-17"></time>', "2025-03-17"),
        ('<relative-time datetime="2025-03-17">last week</relative-time>', "2025-03-17"),
        ('<span title="17 March 2025">last week</span>', "2025-03-17"),
        ("<script>document.write('2025-03-17 10:00'.slice(0))</script>", "2025-03-17T10:00"),
        ("17-Mar-25", "2025-03-17"),
        ("By Ann Osborne 17 March 2025", "2025-03-17"),
        ("By Max Born, 17 March 2025", "2025-03-17"),
        ("By Ann Rowe, USA Today, 17 March 2025", "2025-03-17"),
        ('<span title="2025-03-17 08:00">2 days ago</span>', "2025-03-17T08:00"),
        (
            '<span class="date" data-timestamp="1742198400">Monday</span>',
            "2025-03-17T08:00:00+00:00",
        ),
        ("17/03/2025", "2025-03-17"),
        ("March 2025", "2025-03"),
        ('<time datetime="2025-03-17T08:00:00.5Z">2 hours ago</time>', "2025-03-17T08:00:00+00:00"),
        ("03/04/2025", None),
        ("2025-02-30", None),
        ("Version 1.2.25", None),
        ("March 17", None),
        ("Yesterday", None),
    ],
)
def test_date_format(byline, expected):
    assert build_annotated_page(below=f"<p>{byline}</p>").published == expected


@pytest.mark.parametrize(("lang", "expected"), [("en-US", "2025-03-04"), ("fr", "2025-04-03")])
def test_language_determines_day_and_month_order(lang, expected):
    assert build_annotated_page(below="03/04/2025", lang=lang).published == expected


@pytest.mark.parametrize(
    "parts",
    [
        {"head": build_json_ld(datePublished="2025-03-17", dateModified="2025-06-01")},
        {"head": build_json_ld(datePublished="1970-01-01T00:00:00Z"), "below": "17 March 2025"},
        {"head": build_json_ld(datePublished="2025-09-09T10:00:00Z"), "below": "17 March 2025"},
        {"head": build_json_ld(datePublished="2025-03-17"), "below": "Updated 1 June 2025"},
        {"head": '<meta name="PubDate" content="20250317">'},
        {"head": '<meta name="last-modified" content="2025-06-01">', "below": "17 March 2025"},
        {"head": build_json_ld(datePublished="2025-03-17"), "above": "（2025年1月9日市议会通过）"},
        {"url": "https://example.com/2025/03/17/ferry"},
        {"url": "https://example.com/2025/mar/17/ferry"},
        {"url": "https://example.com/2025/03/16/ferry", "below": "17 March 2025"},
        {"head": '<meta name="published" content="March 17, 2025">'},
        {"after": "<script>var publish_time = '2025-03-17';</script>"},
        {"after": f"<div>Posted on 17 March 2025 in {'News, ' * 40}</div>"},
        {"url": "https://example.com/202503/t20250317_88.html"},
        {"below": "Updated 1 June 2025 | Published 17 March 2025"},
        {"below": "<dl><dt>更新时间<dd>2025-06-01<dt>发布时间<dd>2025-03-17</dl>"},
        {"below": "<figure><figcaption>2 May 2019</figcaption></figure>17 March 2025"},
        {"above": "<p>今天是2025年6月1日</p>", "body": PARAGRAPHS * 3 + "<p>2025年3月17日</p>"},
        {"above": "<p>17 March 2025</p>", "after": '<div class="comment">1 June 2025</div>'},
        {"body": f"<p>Berlin, 17 March 2025 – {'The ferry runs again. ' * 12}</p>"},
        {
            "head": build_json_ld(datePublished="2026-09-09"),
            "url": "https://example.com/2025/03/17/a",
        },
        {
            "head": build_json_ld(datePublished="2025-03-17"),
            "url": "https://example.com/2025/03/02/a",
        },
        {"after": '<div class="sidebar">Published on 17 March 2025</div>'},
        {"after": PARAGRAPHS * 6 + "<p>Published on 17 March 2025</p>"},
    ],
    ids=str,
)
def test_publication_date_is_selected(parts):
    assert build_annotated_page(**parts).published == "2025-03-17"


@pytest.mark.parametrize(
    "parts",
    [
        {"body": "<p>定于2025年3月17日闭馆，敬请谅解。</p>"},
        {"body": "<p>The pier was opened on 17 March 1925 by the mayor.</p>"},
        {"after": "<aside><p>Another story</p><p>17 March 2025</p></aside>"},
        {"after": '<div class="comment">Posted on 17 March 2025</div>'},
        {"after": '<div class="teaser">Another story<p>Published 17 March 2025</div>' * 2},
        {"after": '<script>[{"pubDate":"2025-03-17"},{"pubDate":"2025-03-01"}]</script>'},
        {"head": build_json_ld(datePublished="2025-03-17", **{"@type": "VideoObject"})},
        {"after": "<p>© 2025 Harbour News</p>"},
        {"url": "https://example.com/item/2025031799"},
    ],
    ids=str,
)
def test_unrelated_date_is_ignored(parts):
    assert build_annotated_page(**parts).published is None


def test_byline_adds_time_or_local_day():
    day, instant = (
        build_json_ld(datePublished=value) for value in ("2025-03-17", "2025-03-18T02:41:09Z")
    )
    byline = "17 March 2025, 22:41"
    assert build_annotated_page(head=day, below=byline).published == "2025-03-17T22:41"
    assert build_annotated_page(head=instant, below=byline).published == "2025-03-17T22:41:09-04:00"
    assert (
        build_annotated_page(head=instant, below="17 March 2025").published
        == "2025-03-18T02:41:09+00:00"
    )


@pytest.mark.parametrize(
    ("lang", "expected"), [("pl", "2025-11-17"), ("cs", "2025-11-17"), ("hr", "2025-10-17")]
)
def test_language_resolves_ambiguous_month_name(lang, expected):
    assert build_annotated_page(below="17 listopad 2025", lang=lang).published == expected


@pytest.mark.parametrize(
    ("lang", "byline", "expected"),
    [
        ("en", "By Ann Rowe · 3 hours ago", "2025-03-20T15:00+00:00"),
        ("en", "Posted 2 weeks ago", "2025-03-06"),
        ("en", "4 months ago", "2024-11"),
        ("en", "Yesterday at 9:05 PM", "2025-03-19T21:05"),
        ("en", "March 17", "2025-03-17"),
        ("en", "December 30", "2024-12-30"),
        ("de", "vor 2 Tagen", "2025-03-18"),
        ("ru", "5 минут назад", "2025-03-20T17:55+00:00"),
        ("fr", "Publié : hier", "2025-03-19"),
        # 18:00 UTC is 02:00 on 21 March in China.
        ("zh", "昨天 08:30", "2025-03-20T08:30"),
        ("zh", "发表于 3小时前", "2025-03-20T15:00+00:00"),
        ("zh", "03-17 08:30", "2025-03-17T08:30"),
        ("zh", "3月17日", "2025-03-17"),
        ("de", "hier", None),
        ("en", "USA Today", None),
        ("en", "Today", None),
        ("en", "5 min read", None),
        ("en", "The score was 10-12 when the rain stopped play on the last day", None),
    ],
)
def test_fetched_at_resolves_relative_date(lang, byline, expected):
    page = build_annotated_page(below=f"<p>{byline}</p>", lang=lang, fetched_at=FETCHED_AT)
    assert page.published == expected


@pytest.mark.parametrize(
    ("lang", "byline"),
    [
        ("de", "17-03-25"),
        ("zh", "25/03/17"),
        ("th", "17/03/68"),
        ("th", "17 มี.ค. 68"),
        ("fa", "۰۳/۱۲/۲۷"),
    ],
)
def test_language_determines_two_digit_year(lang, byline):
    assert build_annotated_page(below=byline, lang=lang).published == "2025-03-17"


def test_declared_date_has_priority_over_relative_date():
    head = build_json_ld(datePublished="2025-03-17")
    page = build_annotated_page(head=head, below="1 week ago", fetched_at=FETCHED_AT)
    assert page.published == "2025-03-17"


def test_page_without_text_has_declared_date():
    page = extract('<html><meta property="article:published_time" content="2025-03-17">')
    assert page.published == "2025-03-17"


@given(
    st.dates(date(1971, 1, 1), date(2059, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%Y年%m月%d日", "%Y%m%d"]),
)
def test_formatted_date_round_trips(day, date_format):
    assert parse_date(day.strftime(date_format), DateContext()) == day.isoformat()


DATE_FRAGMENTS = [*"01-/: 月日年十前天²٣", "29", "02", "999", "1403", "years ago", "May", "today"]


@given(st.lists(st.sampled_from(DATE_FRAGMENTS)))
def test_parse_date_never_raises(fragments):
    result = parse_date("".join(fragments), DateContext("", None, FETCHED_AT))
    assert result is None or result[:4].isdecimal()


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"head": build_json_ld(dateModified="2025-06-01")}, "2025-06-01"),
        ({"head": '<meta property="article:modified_time" content="2025-06-01">'}, "2025-06-01"),
        ({"below": "Published 17 March 2025 | Updated 1 June 2025"}, "2025-06-01"),
        ({"after": "<p>更新时间：2025-06-01 09:00</p>"}, "2025-06-01T09:00"),
        ({"after": '<div class="comment">Edited 1 June 2025</div>'}, None),
        ({"below": "17 March 2025"}, None),
    ],
    ids=str,
)
def test_modified(parts, expected):
    assert build_annotated_page(**parts).modified == expected
