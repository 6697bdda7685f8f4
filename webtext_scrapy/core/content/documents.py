"""Find the files that a page displays in a frame or an object."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.dom.tags import FILE_EXTENSIONS
from webtext_scrapy.core.utils.urls import UrlResolver

DOCUMENT_TAGS = ("iframe", "embed", "object")
_DOCUMENT_PATH = re.compile(rf"\.(?:{'|'.join(sorted(FILE_EXTENSIONS))})$", re.IGNORECASE)


def find_embedded_documents(article: ArticleRegion) -> Iterator[str]:
    """Yield the URLs of the files that are displayed in the body, or in place of it."""
    elements = [element for element in article.facsimiles if element.tag in DOCUMENT_TAGS]
    if article.content_blocks:
        nodes, node = article.nodes, article.container_node
        container = nodes.elements[nodes.parents[node] if nodes.get_tag(node) == "p" else node]
        elements += container.iter(*DOCUMENT_TAGS)
    return filter(None, (find_document_url(element, article.dom.urls) for element in elements))


def find_document_url(element: Element, urls: UrlResolver) -> str | None:
    """Return the URL of the file that a frame or object displays, directly or through a viewer."""
    url = urls.resolve_url(element.get("src") or element.get("data") or element.get("data-src"))
    if url is None:
        return None
    parts = urlsplit(url)
    if not _DOCUMENT_PATH.search(parts.path):
        for _, value in parse_qsl(parts.query):
            if "/" in value and _DOCUMENT_PATH.search(value.partition("?")[0]):
                return UrlResolver(url, url).resolve_url(value)
    is_document = _DOCUMENT_PATH.search(url.partition("#")[0]) or _DOCUMENT_PATH.search(parts.path)
    return url.partition("#")[0] if is_document or "pdf" in element.get("type", "") else None
