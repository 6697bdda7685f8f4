"""Read the fields that summarize a page: description, site name, URL, image and tags."""

import re
from collections.abc import Iterable, Iterator
from html import unescape

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.dom.tags import ASIDE, NAV
from webtext_scrapy.core.metadata.bylines import (
    BylineZone,
    get_short_blocks,
    get_starting_nodes,
    is_in_teaser,
)
from webtext_scrapy.core.metadata.json_ld import find_own_objects, get_names, has_type, to_list
from webtext_scrapy.core.titles.candidates import compute_title_key
from webtext_scrapy.core.utils.text import normalize_whitespace

_DESCRIPTION_NAMES = ("og:description", "description", "twitter:description", "dc.description")
_SITE_NAMES = ("og:site_name", "sitename", "citation_journal_title")
_WEAK_SITE_NAMES = ("application-name", "apple-mobile-web-app-title", "dc.publisher")
_IMAGE_NAMES = (
    "og:image",
    "og:image:url",
    "og:image:secure_url",
    "twitter:image",
    "twitter:image:src",
)
_KEYWORD_NAMES = ("news_keywords", "keywords", "citation_keywords", "dc.subject", "parsely-tags")
_TITLE_SEPARATOR = re.compile(r"\s[-–—·•»:]+\s|\s*(?:[|｜_]|--+|——)\s*|(?<=[^\x00-\u2e7f])[-－—]")
_PAGE_LABEL = re.compile(r"(?:\w+ )?\d+(?: \w+ \d+)?|第\d+[页頁]")
_MARKUP = re.compile(r"</?(?:p|br|div|span|a|b|i|em|strong)\b[^<>]*+>")
_TAG_SEPARATOR = re.compile(r"[,;|，；、،]|(?<=[一-鿿])\s+(?=[一-鿿])")
_TAG_URL = re.compile(r"/(?:tags?|schlagwort|etiquetas?|label)/[^/]|[?&]tags?=")
_MAX_VALUE_CHARACTERS, _MAX_NAME_CHARACTERS = 5000, 60


def find_description(dom: Dom, article: ArticleRegion | None) -> str | None:
    objects = find_own_objects(article, "description") if article else []
    values = [
        *_get_meta_values(dom, _DESCRIPTION_NAMES),
        *(item.get("description") for item in objects),
    ]
    return next(_clean_values(values), None)


def find_site_name(dom: Dom, article: ArticleRegion | None) -> str | None:
    return next(_clean_values(_iterate_site_names(dom, article)), None)


def find_canonical_url(dom: Dom) -> str | None:
    return _resolve_first(dom, dom.structured_data.list_canonical_references())


def find_declared_image(dom: Dom, article: ArticleRegion | None) -> str | None:
    references: list[object] = [*_get_meta_values(dom, _IMAGE_NAMES)]
    for item in find_own_objects(article, "image") if article and not references else ():
        images = to_list(item.get("image"))
        references += [image.get("url") if isinstance(image, dict) else image for image in images]
    return _resolve_first(dom, references)


def find_tags(dom: Dom, article: ArticleRegion | None) -> tuple[str, ...]:
    """Return the tags of the first source that has any."""
    for values in _iterate_tag_sources(dom, article):
        tags: dict[str, str] = {}
        texts = [*_clean_values(values)]
        # In a list of tags, a comma is part of a tag.
        for text in _TAG_SEPARATOR.split(texts[0]) if len(texts) == 1 else texts:
            if 0 < len(tag := text.strip(" #")) <= _MAX_NAME_CHARACTERS:
                tags.setdefault(tag.casefold(), tag)
        if tags:
            return tuple(tags.values())
    return ()


def _iterate_site_names(dom: Dom, article: ArticleRegion | None) -> Iterator[object]:
    data = dom.structured_data
    yield from _get_meta_values(dom, _SITE_NAMES)
    yield from (item.get("name") for item in data.json_ld_objects if has_type(item, ("WebSite",)))
    for item in data.json_ld_objects:
        yield from get_names(dom, item.get("publisher"))
    yield from _get_meta_values(dom, _WEAK_SITE_NAMES)
    # The end of <title> that is not part of the headline.
    title_key = compute_title_key(article.title or "") if article else ""
    parts = _TITLE_SEPARATOR.split(normalize_whitespace(data.title[:_MAX_VALUE_CHARACTERS]))
    for part in (parts[-1], parts[0]) if len(parts) > 1 and title_key else ():
        key = compute_title_key(part)
        is_name = len(part) <= _MAX_NAME_CHARACTERS and not _PAGE_LABEL.fullmatch(part)
        if is_name and key not in title_key and title_key not in key:
            yield part


def _iterate_tag_sources(dom: Dom, article: ArticleRegion | None) -> Iterator[Iterable[object]]:
    yield dom.structured_data.get_meta_values("article:tag")
    if article:
        for item in find_own_objects(article, "keywords"):
            yield get_names(dom, item.get("keywords"))
        yield _iterate_tag_links(article)
    yield from map(dom.structured_data.get_meta_values, _KEYWORD_NAMES)


def _iterate_tag_links(article: ArticleRegion) -> Iterator[str]:
    nodes = article.nodes
    for block in sorted(set(get_short_blocks(article, *BylineZone))):
        for node in get_starting_nodes(article, block):
            if nodes.get_tag(node) != "a":
                continue
            link = nodes.elements[node]
            is_tag = link.get("rel") == "tag" or _TAG_URL.search(link.get("href", ""))
            is_aside = nodes.flags[node] & (ASIDE | NAV) & ~nodes.flags[article.container_node]
            if is_tag and not is_aside and not is_in_teaser(article, block):
                yield nodes.get_text(node, _MAX_NAME_CHARACTERS)


def _get_meta_values(dom: Dom, names: tuple[str, ...]) -> Iterator[str]:
    return filter(None, map(dom.structured_data.meta.get, names))


def _clean_values(values: Iterable[object]) -> Iterator[str]:
    """Yield the non-blank strings, without the markup and entities that templates leave in."""
    texts = (value[:_MAX_VALUE_CHARACTERS] for value in values if isinstance(value, str))
    return filter(None, (normalize_whitespace(unescape(_MARKUP.sub(" ", text))) for text in texts))


def _resolve_first(dom: Dom, references: Iterable[object]) -> str | None:
    urls = (dom.urls.resolve_url(item) for item in references if isinstance(item, str))
    return next(filter(None, urls), None)
