"""Turn a group of post bodies into `Post` records."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.content.segments import InlineContent, Paragraph
from webtext_scrapy.core.content.spans import BOLD, Span
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.metadata.authors.declared import read_json_ld_authors
from webtext_scrapy.core.metadata.authors.selection import find_authors
from webtext_scrapy.core.metadata.dates.selection import find_published
from webtext_scrapy.core.records.authors import read_authors
from webtext_scrapy.core.records.bodies import PostGroup
from webtext_scrapy.core.records.dates import read_post_dates
from webtext_scrapy.core.records.record_list import RecordList
from webtext_scrapy.core.render.body import BodyRenderer
from webtext_scrapy.core.render.markdown import render_markdown
from webtext_scrapy.core.utils.urls import join_url

# Joins the posts of a thread in Markdown.
POST_SEPARATOR = "\n\n---\n\n"
_POST_NUMBER = re.compile(r"#\s?\d+|\d+\s?[#楼樓]")
_DIGIT = re.compile(r"\d")
# A post's own id is on one of the first elements of its root.
_MAX_ID_ELEMENT_COUNT = 4

# This many posts show which of their fields is the author.
_AUTHOR_SAMPLE_COUNT = 4


class Post(NamedTuple):
    """One post of a thread, or one comment. `published` is in ISO 8601."""

    author: str | None
    published: str | None
    text: str
    markdown: str
    # The post's permanent link, if the page has one.
    url: str | None


def find_thread_authors(article: ArticleRegion, group: PostGroup) -> tuple[str, ...]:
    """Return the declared authors, who are the same on every page, or the first post's author."""
    if names := read_json_ld_authors(article)[0]:
        return tuple(names)
    records, head = group.records, slice(_AUTHOR_SAMPLE_COUNT)
    sample = RecordList(
        records.markers, records.roots[head], records.ranges[head], records.anchor_ranges[head]
    )
    return tuple(filter(None, read_authors(sample)[:1]))


def build_posts(group: PostGroup | None) -> tuple[Post, ...]:
    if group is None:
        return ()
    records, posts = group.records, []
    authors, dates = read_authors(records, is_optional=group.is_live_blog), read_post_dates(records)
    if article := group.opening_article:
        authors[0] = authors[0] or next(iter(find_authors(article)), None)
        dates[0] = dates[0] or find_published(article)
    for record, body in enumerate(group.bodies):
        if body:
            owned_blocks = records.markers.get_blocks(records.ranges[record])
            region = ArticleRegion(
                records.markers.document, None, range(body[0], body[0]), body, owned_blocks, False
            )
            renderer, url = BodyRenderer(region), _find_permalink(records, record)
            texts = renderer.text, renderer.render_markdown()
            posts.append(Post(authors[record], dates[record], *texts, url))
    return tuple(posts)


def render_thread_markdown(posts: Iterable[Post]) -> str:
    """Return each post below a line with its author and date."""
    return POST_SEPARATOR.join(
        "\n\n".join(filter(None, (_render_header(post), post.markdown))) for post in posts
    )


def _render_header(post: Post) -> str:
    spans = [Span(post.author, BOLD)] if post.author else []
    if post.published:
        spans.append(Span(" · " * bool(spans) + post.published.replace("T", " ")))
    return render_markdown([Paragraph(InlineContent.from_spans(spans))]) if spans else ""


def _find_permalink(records: RecordList, record: int) -> str | None:
    """Return the link on the post's date or number, else the page's URL with the post's id."""
    nodes, urls = records.nodes, records.markers.document.dom.urls
    links = nodes.get_ancestor_cache("a")
    for text in records.ranges[record]:
        link = links[nodes.text_parents[text]]
        if link and text not in records.anchor_ranges[record]:
            is_label = records.markers.is_date[text] or _POST_NUMBER.fullmatch(
                nodes.get_text(link, 12)
            )
            href = nodes.elements[link].get("href", "")
            is_candidate = (
                is_label and _DIGIT.search(href) and not records.markers.is_user_link[link]
            )
            if is_candidate and "revision" not in href and (url := urls.resolve_url(href)):
                return url
    root = records.get_own_root(record)
    name = None if root is None else _find_id(root)
    return join_url(urls.page_url, f"#{name}") if name else None


def _find_id(root: Element) -> str | None:
    names = (
        item.get("id") or item.get("name", "")
        for item in islice(root.iter(), _MAX_ID_ELEMENT_COUNT)
    )
    return next(filter(_DIGIT.search, names), None)
