"""Position a body's images and embedded players between its text nodes."""

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.content.images import ImageFinder, PositionedImage
from webtext_scrapy.core.content.spans import Span, SpanType
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.utils.text import normalize_whitespace
from webtext_scrapy.core.utils.urls import UrlResolver

_PLAYER_TAGS = ("iframe", "embed", "video", "audio")
_PLAYER_URL = re.compile(r"embed|player|video|\.(?:mp[34]|webm|m3u8)\b", re.IGNORECASE)
_PLAYER_PERMISSION = re.compile(r"fullscreen|picture-in-picture|encrypted-media")
_SOURCE_ATTRIBUTE = re.compile(r"(?:data-(?:\w+-)?)?src")


class PositionedMedia(NamedTuple):
    # An image, or the link to a player.
    span: Span
    # The index of the text node that follows the element.
    offset: int
    # The innermost node that contains the element.
    node: int
    element: Element


def find_media(article: ArticleRegion, images: Sequence[PositionedImage]) -> list[PositionedMedia]:
    """Return `images` and the links to the players of `article`, in document order."""
    media = [
        PositionedMedia(Span(image.caption, 0, image.url, SpanType.IMAGE), offset, node, element)
        for image, offset, node, element in images
    ]
    return sorted([*media, *_find_players(article)], key=attrgetter("offset"))


def _find_players(article: ArticleRegion) -> Iterator[PositionedMedia]:
    nodes, finder, urls = article.nodes, None, set()
    # A player at the edge of a one-paragraph body is outside `container_node`.
    for element in nodes.elements[nodes.parents[article.container_node]].iter(*_PLAYER_TAGS):
        url = _get_player_url(element, article.dom.urls)
        if not url or url in urls or (offset := nodes.element_offsets.get(element)) is None:
            continue
        finder = finder or ImageFinder(article)
        if (node := finder.find_parent_node(offset, element)) is not None:
            urls.add(url)
            title = normalize_whitespace(element.get("title") or element.get("aria-label") or "")
            yield PositionedMedia(Span(title or url, 0, url), offset, node, element)


def _get_player_url(element: Element, urls: UrlResolver) -> str | None:
    is_native = element.tag in ("video", "audio")
    sources = (element, *element.iter("source")) if is_native else (element,)
    references = (
        value
        for source in sources
        for name, value in source.items()
        if _SOURCE_ATTRIBUTE.fullmatch(name)
    )
    url = next(filter(None, map(urls.resolve_url, references)), None)
    is_player = (
        is_native
        or element.get("allowfullscreen") is not None
        or _PLAYER_PERMISSION.search(element.get("allow", ""))
        or (url and _PLAYER_URL.search(url.partition("?")[0]))
    )
    return url if is_player else None
