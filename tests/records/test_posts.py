from dataclasses import replace

import numpy as np
import pytest
from markdown_it import MarkdownIt

from tests.annotated_pages import parse_document
from tests.case_checks import load_case
from tests.records.pages import (
    AUTHORS,
    MESSAGES,
    PARAGRAPHS,
    URL,
    build_article,
    build_posts,
    build_thread,
)
from webtext_scrapy import extract
from webtext_scrapy.core.fields import FIELD_SPECS
from webtext_scrapy.core.records.detector import RecordDetector
from webtext_scrapy.core.records.threads import select_posts

USER_LINK = '<a href="/members/{author}/">{author}</a>'
BOARD_POST = (
    '<div id="p{id}" class="post"><dl class="postprofile"><dt>' + USER_LINK + "</dt>"
    "<dd>Posts: {id}</dd><dd><b>Joined:</b> Mon Jan 04, 2016 9:00 am</dd></dl>"
    '<div class="postbody"><ul class="buttons"><li><a href="/quote?p={id}">Quote</a></ul>'
    '<p class="author">by ' + USER_LINK + " » Mar {day}, 2024 9:15 am</p>"
    '<div class="content">{message}</div><div class="signature">Keeper of ponds, {author}</div>'
    "</div></div>"
)
LAYOUTS = {
    "profile beside the body": (BOARD_POST, "<div>{}</div>"),
    "table for each post": (
        '<div id="post_{id}"><table><tr><td class="pls"><div class="authi">'
        '<a href="space-uid-{id}.html">{author}</a></div><p>积分 {id}</p>'
        '<dl><dt>注册时间<dd>2015-1-2</dl></td><td class="plc"><div class="pi">'
        '<em>发表于 <span title="2024-3-{day} 09:15">3 天前'
        '</span></em> <a href="?authorid={id}">只看该作者</a></div><table><tr><td class="t_f">'
        '<i class="pstatus">本帖最后由 {author} 于 2024-4-1 10:00 编辑</i><br>{message}</td></tr>'
        '</table></td></tr><tr><td><a href="?reply={id}">回复</a></td></tr></table></div>',
        "<div>{}</div>",
    ),
    "row pairs": (
        '<tr><td class="head">' + USER_LINK + " 2024-03-{day} 09:15</td></tr>"
        '<tr><td class="row"><div>{message}</div><p><a href="/like/{id}">Like</a></p></td></tr>',
        "<table>{}</table>",
    ),
    "author after the body": (
        '<article><div class="x1"><p>{message}</p></div><div class="x2"><b>{author}</b> '
        '<time datetime="2024-03-{day}T09:15">last spring</time> <button>Reply</button></div>'
        "</article>",
        "<div>{}</div>",
    ),
}
COMMENT = (
    '<li id="comment-{id}" class="comment"><div class="comment-meta"><b class="fn">{author}</b> '
    'says: <a href="#comment-{id}">March {day}, 2024 at 9:15 am</a></div>'
    '<div class="comment-content"><p>{message}</p></div><a href="?replytocom={id}">Reply</a>'
)
EXPECTED_FIELDS = [
    (author, f"2024-03-{10 + index}T09:15", message)
    for index, (author, message) in enumerate(zip(AUTHORS, MESSAGES, strict=True))
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_posts_have_author_date_and_text(layout):
    page = extract(build_thread(*LAYOUTS[layout]), URL)
    assert [post[:3] for post in page.posts] == EXPECTED_FIELDS
    assert page.text == "\n\n".join(MESSAGES)
    assert (page.page_type, page.comments, page.entries) == ("forum", (), ())


def test_markdown_shows_author_and_date():
    page = extract(build_thread(BOARD_POST), URL)
    assert "**heron42** · 2024-03-12 09:15\n\nSame here.\n\n---\n\n**marten**" in page.markdown
    assert page.posts[2].url == f"{URL}#p502"


def test_quotation_stays_in_its_post():
    messages = [
        *MESSAGES[:-1],
        f'<blockquote><div class="content">{MESSAGES[0]}</div></blockquote>No.',
    ]
    page = extract(build_thread(BOARD_POST, messages=messages), URL)
    assert page.posts[-1].markdown == f"> {MESSAGES[0]}\n\nNo."
    assert page.text.count(MESSAGES[0]) == 2


def test_identical_short_posts_are_kept():
    messages = [MESSAGES[0], *5 * ["Thanks!"]]
    page = extract(build_thread(BOARD_POST, messages=messages), URL)
    assert [post.text for post in page.posts] == messages


def test_author_and_text_are_escaped_in_markdown():
    authors = ["&lt;b&gt;x&lt;/b&gt;", "[a](b)", *AUTHORS[2:]]
    messages = ["&lt;script&gt;alert(1)&lt;/script&gt; is *not* [a link](c).", *MESSAGES[1:]]
    page = extract(build_thread(BOARD_POST, messages=messages, authors=authors), URL)
    assert [post.author for post in page.posts[:2]] == ["<b>x</b>", "[a](b)"]
    html = MarkdownIt().render(page.markdown)
    assert not any(tag in html for tag in ("<b>", "<a ", "<script", "<em>"))


def test_question_with_other_markup_is_the_first_post():
    case = load_case("records/qa-thread-b")
    posts = extract(case.body, case.url).posts
    assert [post.author for post in posts] == ["小满", "老周的菜园", "青禾", "阿岚", "小满"]
    assert posts[0].published == "2024-06-02T08:15"


def test_live_updates_are_posts():
    case = load_case("records/live-blog-a")
    page = extract(case.body, case.url)
    assert [post.published[11:16] for post in page.posts] == ["14:20", "13:05", "11:48", "09:30"]
    assert {post.author for post in page.posts} == {None}


@pytest.mark.parametrize(
    "closing_markup", ["</li>", '<ol class="children">'], ids=["flat", "nested"]
)
def test_comments_are_separate_from_the_body(closing_markup):
    comments = build_posts(COMMENT + closing_markup)
    page = extract(build_article(f'<div id="comments"><ol>{comments}</ol></div>'), URL)
    assert page.text == "\n\n".join(PARAGRAPHS)
    assert [comment[:3] for comment in page.comments] == EXPECTED_FIELDS
    assert page.comments[1].url == f"{URL}#comment-501"
    assert page.posts == ()


def test_header_inside_the_comment_element_is_not_text():
    template = '<div class="comment"><h4>' + USER_LINK + " 2024-03-{day} 09:15</h4>{message}</div>"
    page = extract(build_article(f'<div id="comments">{build_posts(template)}</div>'), URL)
    assert [comment[:3] for comment in page.comments] == EXPECTED_FIELDS


def test_single_comment_is_found():
    comment = build_posts(COMMENT, MESSAGES[:1], AUTHORS[:1])
    page = extract(build_article(f'<div id="comments"><ol>{comment}</ol></div>'), URL)
    assert [comment[:3] for comment in page.comments] == EXPECTED_FIELDS[:1]


def test_article_does_not_run_the_detector():
    page = extract(build_article(""), URL)
    assert page.text == "\n\n".join(PARAGRAPHS)
    assert "markers" not in vars(page._extraction.stages.records)
    assert page.comments == page.posts == ()


def test_body_rule_overrides_the_posts():
    page = extract(build_thread(BOARD_POST), URL, rules={"*": {"body": "#p501 .content"}})
    assert page.text == page.markdown == MESSAGES[1]


def test_drop_rule_applies_to_posts():
    page = extract(build_thread(BOARD_POST), URL, rules={"*": {"drop": "#p502"}})
    assert [post.text for post in page.posts] == MESSAGES[:2] + MESSAGES[3:]


def test_joining_extends_posts_without_repeating_one():
    posts = extract(build_thread(BOARD_POST), URL).to_dict(["posts"])["posts"]
    assert FIELD_SPECS["posts"].merge_pages(posts[:3], posts[:1] + posts[3:]) == posts


@pytest.mark.parametrize("date", ["2024-03-{day} 09:15", "{day} days ago", "{day}小时前"])
def test_comments_without_telling_names_are_found(date):
    template = f'<div class="x1"><div class="x2">{USER_LINK} <span>{date}</span></div>'
    template += '<div class="x3">{message}</div></div>'
    page = extract(build_article(f"<section>{build_posts(template)}</section>"), URL)
    assert [(comment.author, comment.text) for comment in page.comments] == [
        (author, text) for author, _, text in EXPECTED_FIELDS
    ]


def test_improbable_group_does_not_displace_an_acceptable_one():
    document = parse_document(build_thread(BOARD_POST))
    detector, content = RecordDetector(document), np.ones(document.blocks.count)
    scored, markers = detector.body_groups, detector.markers
    agreements = scored.groups.compute_f1(markers.paths, content[markers.text_blocks])
    probabilities = np.zeros(len(agreements))
    probabilities[[agreements.argmax(), agreements.argmin()]] = 0.1, 0.3
    detector.body_groups = replace(scored, probabilities=probabilities)
    assert select_posts(detector, content, 0.15).probability == 0.3
