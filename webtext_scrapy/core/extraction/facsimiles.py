"""Recognize a notice whose body is only scanned pages or an embedded document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.content.documents import DOCUMENT_TAGS, find_document_url
from webtext_scrapy.core.content.image_urls import IMAGE_EXTENSION, find_image_url
from webtext_scrapy.core.content.images import find_images, is_icon
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.extraction.assembly import Extraction
from webtext_scrapy.core.status import Status
from webtext_scrapy.core.titles.matching import LIKELY_RELEVANCE

# Only a byline and a toolbar lie between the title and the facsimile.
_MAX_BYLINE_CHARACTERS, _MAX_ELEMENT_COUNT = 200, 400
_ILLUSTRATION_NAME = re.compile(
    r"hero|cover|banner|featured|lead|thumb|logo|avatar|author|icon|share|qr|load|spinner"
)
_PLACEHOLDER_NAME = re.compile(r"content|body|article|text|skeleton|loading|placeholder")
_MAX_ASPECT_RATIO = 1.45
_MIN_HEADLINE_LENGTH = 30


def apply_facsimiles(extraction: Extraction) -> Extraction:
    article, stages = extraction.main_article, extraction.stages
    if not (article and stages and article.title_blocks) or article.embedded_body:
        return extraction
    if extraction.status in (Status.BLOCKED, Status.ERROR_PAGE) or stages.page.is_confirmed_listing:
        return extraction
    is_ok = extraction.status is Status.OK
    if is_ok and (article.content_length > _MAX_BYLINE_CHARACTERS or article.members):
        return extraction
    blocks, title_end = article.document.blocks, article.title_blocks.stop
    has_date = blocks.text.is_date_line[title_end : title_end + 3].any()
    is_declared = stages.location.titles.relevance >= LIKELY_RELEVANCE
    if extraction.status is Status.LISTING:
        # A list has a heading, dates and images too, but its heading is a section's name.
        is_headline = blocks.lengths[article.title_blocks].sum() >= _MIN_HEADLINE_LENGTH
        is_notice = is_declared and has_date and is_headline and blocks.link_ratios[title_end] < 0.5
    else:
        is_notice = has_date or is_declared
    if not is_notice or not (facsimiles := _find_facsimiles(article)):
        return extraction
    if is_ok:
        if facsimiles[-1].tag == "img" and find_images(article):
            return extraction
        article = replace(article, facsimiles=facsimiles)
        return replace(extraction, main_article=article, articles=(article,))
    article = replace(article, content_blocks=[], is_listing=False, facsimiles=facsimiles)
    return Extraction(Status.OK, stages.page.empty_probability, article, (article,), stages)


def _find_facsimiles(article: ArticleRegion) -> tuple[Element, ...]:
    nodes, urls = article.nodes, article.dom.urls
    title = nodes.elements[nodes.block_nodes[article.title_blocks[-1]]]
    facsimiles: list[Element] = []
    text_length, has_placeholder = 0, False
    for element in islice(_iterate_following(title), _MAX_ELEMENT_COUNT):
        if element.tag in DOCUMENT_TAGS and find_document_url(element, urls):
            return (*facsimiles, element)
        if element.tag == "img" and _is_scan(element, article):
            facsimiles.append(element)
        has_placeholder |= _is_placeholder(element)
        length = len((element.text or "").strip()) + len((element.tail or "").strip())
        text_length += length * (element.tag != "script")
        if text_length > _MAX_BYLINE_CHARACTERS or (facsimiles and length):
            break
    # A photograph above a placeholder illustrates an article that a script loads.
    return () if has_placeholder and article.dom.source.has_scripts else tuple(facsimiles)


def _iterate_following(element: Element) -> Iterator[Element]:
    for ancestor in (element, *element.iterancestors()):
        for sibling in ancestor.itersiblings("*"):
            if sibling.tag in ("footer", "aside", "nav"):
                return
            yield from sibling.iter("*")


def _is_scan(image: Element, article: ArticleRegion) -> bool:
    url = find_image_url(image, article.dom.urls)
    if url is None or is_icon(image) or url.lower().endswith((".svg", ".gif")):
        return False
    width, height = (image.get(name, "").removesuffix("px")[:5] for name in ("width", "height"))
    if width.isdecimal() and height.isdecimal() and int(width) > _MAX_ASPECT_RATIO * int(height):
        return False
    for element in (image, *islice(image.iterancestors(), 3)):
        if element.tag == "header" or _ILLUSTRATION_NAME.search(_get_names(element)):
            return False
        if element.tag == "a" and not IMAGE_EXTENSION.search(element.get("href", "")):
            return False
    preview_reference = article.dom.structured_data.meta.get("og:image")
    is_preview = url == article.dom.urls.resolve_url(preview_reference)
    return not is_preview and not _ILLUSTRATION_NAME.search(url.rpartition("/")[2].lower())


def _is_placeholder(element: Element) -> bool:
    is_empty = element.tag in ("div", "section", "article") and not len(element)
    return element.get("aria-busy") == "true" or (
        is_empty
        and not (element.text or "").strip()
        and bool(_PLACEHOLDER_NAME.search(_get_names(element)))
    )


def _get_names(element: Element) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}".lower().replace("lazyload", "")
