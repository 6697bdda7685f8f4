"""Find the images that belong to a body, with their captions."""

import re
from bisect import bisect_left, bisect_right
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.content.image_urls import IMAGE_EXTENSION, LAZY_ATTRIBUTE, find_image_url
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.dom.tags import ASIDE, CAPTION, FIGURE, LINK, NAV
from webtext_scrapy.core.utils.text import normalize_whitespace

_DECORATION_NAME = re.compile(
    r"avatar|emoji|smil(?:ey|ie)|(?:icon|logo|share|social)s?(?![a-z])|ad(?<![a-z]ad)s?(?![a-z])"
    r"|advert|related|recommend|author|byline|rating|qr-?code"
)
_CAPTION_NAME = re.compile("caption")
_FIGURE_NAME = re.compile(r"caption|figure|photo|image|img|pic(?!k)|media|gallery|video|embed")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none")
_PIXEL_SIZE = re.compile(r"\s*(\d{1,5})(?:px)?\s*")
_MAX_ICON_PIXELS, _MAX_SEPARATOR_PIXELS = 48, 3
_MAX_CAPTION_CHARACTERS = 600
# The number of ancestors without text that an image may have.
_MAX_WRAPPER_COUNT = 16


class Image(NamedTuple):
    url: str
    # The caption that the page shows, else the `alt` text, else "".
    caption: str


class PositionedImage(NamedTuple):
    image: Image
    # The index of the text node that follows the element.
    offset: int
    # The innermost node that contains the element.
    node: int
    element: Element


def find_images(article: ArticleRegion) -> tuple[PositionedImage, ...]:
    """Return the images from the title to the end of the body, in document order."""
    if not article.content_blocks and not article.title_blocks:
        return ()
    elements, offsets = article.nodes.images, _get_offset_range(article)
    if article.facsimiles:
        return tuple(
            PositionedImage(
                Image(url, normalize_whitespace(element.get("alt", ""))), offset, 0, element
            )
            for offset, element in elements
            if element in article.facsimiles and (url := find_image_url(element, article.dom.urls))
        )
    start = bisect_left(elements, offsets.start, key=itemgetter(0))
    end = bisect_right(elements, offsets[-1], key=itemgetter(0))
    if start == end:
        return ()
    finder = ImageFinder(article)
    images: list[PositionedImage] = []
    for offset, element in elements[start:end]:
        if not (image := finder.read_image(offset, element)):
            continue
        previous = images[-1] if images and images[-1].offset == offset else None
        if previous and _is_noscript_copy(element, previous.element):
            # Without a lazy attribute, the first `src` is a low-resolution preview.
            if not any(map(LAZY_ATTRIBUTE.fullmatch, previous.element.keys())):
                images[-1] = image
        elif not previous or previous.image.url != image.image.url:
            images.append(image)
    return tuple(images)


def is_icon(element: Element) -> bool:
    """Whether the declared size of the <img> `element` is that of an icon or a separator."""
    matches = (_PIXEL_SIZE.fullmatch(element.get(name, "")) for name in ("width", "height"))
    sizes = [int(match[1]) for match in matches if match]
    if not sizes or (max(sizes) > _MAX_ICON_PIXELS and min(sizes) > _MAX_SEPARATOR_PIXELS):
        return False
    # A lazy image may declare the size of its placeholder.
    return max(sizes) > 1 or not any(map(LAZY_ATTRIBUTE.fullmatch, element.keys()))


class ImageFinder:
    """Decides whether elements without text are part of the body of `article`."""

    def __init__(self, article: ArticleRegion) -> None:
        self._article = article
        self._nodes = nodes = article.nodes
        boilerplate_flags = (NAV | ASIDE) & ~nodes.flags[article.container_node]
        self._is_boilerplate = article.build_exclusion_test(
            lambda node: (
                nodes.flags[node] & boilerplate_flags or nodes.has_name(node, _DECORATION_NAME)
            )
        )
        self._offsets = _get_offset_range(article)
        self._captions: dict[int, str | None] = {}

    def read_image(self, offset: int, element: Element) -> PositionedImage | None:
        if is_icon(element) or (node := self.find_parent_node(offset, element)) is None:
            return None
        if (url := find_image_url(element, self._article.dom.urls)) is None:
            return None
        caption = self._captions[node] or normalize_whitespace(element.get("alt", ""))
        return PositionedImage(Image(url, caption), offset, node, element)

    def find_parent_node(self, offset: int, element: Element) -> int | None:
        """Return the innermost node around `element`, or None if it is not part of the body."""
        wrappers = []
        for ancestor in islice(element.iterancestors(), _MAX_WRAPPER_COUNT):
            if (node := self._nodes.element_indexes.get(ancestor)) is not None:
                break
            wrappers.append(ancestor)
        else:
            return None
        if offset not in self._offsets or self._is_boilerplate(node):
            return None
        if any(map(_is_decoration, (element, *wrappers))):
            return None
        if node not in self._captions:
            self._captions[node] = self._find_caption(node)
        is_content = self._captions[node] is not None and self._is_in_body(offset, node, wrappers)
        return node if is_content else None

    def _is_in_body(self, offset: int, node: int, wrappers: list[Element]) -> bool:
        """At the edges of the body, exclude links to other pages and what follows the container."""
        nodes, article = self._nodes, self._article
        start, end = nodes.block_offsets[article.content_range.start], self._offsets[-1]
        if start < offset < end:
            return True
        hrefs = (wrapper.get("href", "") for wrapper in wrappers if wrapper.tag == "a")
        if not all(map(IMAGE_EXTENSION.search, hrefs)):
            return False
        if not article.content_blocks:
            return nodes.text_starts[node] < end
        container = article.container_node
        if offset <= start:
            return bool(article.title_blocks) or node >= container
        if nodes.get_tag(container) == "p":
            container = nodes.parents[container]
        return node >= container and nodes.text_starts[node] < nodes.text_ends[container]

    def _find_caption(self, node: int) -> str | None:
        """Return the caption of the images in `node`, or None if they are not part of the body."""
        nodes, article = self._nodes, self._article
        has_content, is_figure = article.has_content(node), nodes.flags[node] & FIGURE
        if node <= article.container_node and (has_content or not article.content_blocks):
            return ""
        if has_content and not is_figure and not nodes.has_name(node, _CAPTION_NAME):
            return ""
        start = nodes.text_starts[node]
        end = min(nodes.text_ends[node], start + _MAX_CAPTION_CHARACTERS)
        parents = nodes.text_parents[start:end]
        for parent in parents if is_figure else ():
            if nodes.flags[parent] & CAPTION:
                caption_node = nodes.get_ancestor_cache("figcaption")[parent]
                return nodes.get_text(caption_node, _MAX_CAPTION_CHARACTERS)
        if not has_content:
            if all(nodes.flags[parent] & LINK for parent in parents):
                return None  # A teaser.
            # An unnamed figure must be between two paragraphs and have one image.
            is_enclosed = start < self._offsets[-1] and node > article.container_node
            has_one_image = len([*islice(nodes.elements[node].iter("img"), 2)]) == 1
            if not (
                is_figure or nodes.has_name(node, _FIGURE_NAME) or (is_enclosed and has_one_image)
            ):
                return None
        return nodes.get_text(node, _MAX_CAPTION_CHARACTERS)


def _get_offset_range(article: ArticleRegion) -> range:
    """Return the text node offsets from the end of the title to the end of the body, inclusive."""
    blocks, title, offsets = (
        article.content_range,
        article.title_blocks,
        article.nodes.block_offsets,
    )
    start = min(title.stop, blocks.start) if title else blocks.start
    return range(offsets[start], offsets[blocks.stop] + 1)


def _is_noscript_copy(element: Element, original: Element) -> bool:
    parent = element.getparent()
    if parent is None or parent.tag != "noscript":
        return False
    return original in islice(parent.itersiblings(preceding=True), 2)


def _is_decoration(element: Element) -> bool:
    classes, style = element.get("class"), element.get("style")
    return bool(
        (classes and _DECORATION_NAME.search(classes.lower()))
        or (style and _HIDDEN_STYLE.search(style))
    )
