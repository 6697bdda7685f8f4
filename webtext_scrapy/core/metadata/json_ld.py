"""Select the JSON-LD objects that describe an article, and read their loosely typed values."""

import re
from html import unescape

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.dom.structured_data import JsonLdObject

_ARTICLE_TYPES = ("Article", "Posting", "Report", "Recipe", "Question", "Blog", "Post")
_PAGE_TYPES = ("Page", "CreativeWork")
# Objects of these types never describe the page, even if they have its title.
_PART_TYPES = ("Comment", "ImageObject", "WebSite", "Organization", "Person", "Book", "Movie")
_NON_WORD = re.compile(r"\W+")
_MAX_TITLE_CHARACTERS = 300


def find_own_objects(article: ArticleRegion, *keys: str) -> list[JsonLdObject]:
    """Return the objects that describe `article` and have one of `keys`, articles first."""
    data = article.dom.structured_data
    if not article.is_only_article:
        return data.objects_by_headline.get(article.title or "", [])
    objects = [item for item in data.json_ld_objects if not item.keys().isdisjoint(keys)]
    articles = [item for item in objects if has_type(item, _ARTICLE_TYPES)]
    others = [
        item
        for item in objects
        if not has_type(item, _ARTICLE_TYPES + _PART_TYPES)
        # A video or a review is the page's subject only if it has the page's title.
        and ("@type" not in item or has_type(item, _PAGE_TYPES) or _has_title(item, article))
    ]
    if len(articles) > 1:
        articles = [item for item in articles if _has_title(item, article)] or articles
    return [item for item in articles if not _is_teaser(item, article)] + others


def get_names(dom: Dom, value: object) -> list[str]:
    """Return the strings in `value`, and the `name` of each object in it."""
    items = (resolve_reference(dom, item) for item in to_list(value))
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    return [unescape(text) for name in names for text in to_list(name) if isinstance(text, str)]


def resolve_reference(dom: Dom, value: object) -> object:
    """Replace an object that only has an `@id` by the object that it refers to."""
    if isinstance(value, dict) and "name" not in value and isinstance(key := value.get("@id"), str):
        return dom.structured_data.objects_by_id.get(key, value)
    return value


def has_type(item: JsonLdObject, suffixes: tuple[str, ...]) -> bool:
    names = item.get("@type")
    if isinstance(names, str):
        return names.endswith(suffixes)
    return any(isinstance(name, str) and name.endswith(suffixes) for name in to_list(names))


def to_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _has_title(item: JsonLdObject, article: ArticleRegion) -> bool:
    name = item.get("headline") or item.get("name")
    if not isinstance(name, str) or not (name := _NON_WORD.sub("", unescape(name).lower())):
        return False
    titles = (article.title or "", article.dom.structured_data.title)
    keys = (_NON_WORD.sub("", title[:_MAX_TITLE_CHARACTERS].lower()) for title in titles)
    return any(key and (key in name or name in key) for key in keys)


def _is_teaser(item: JsonLdObject, article: ArticleRegion) -> bool:
    """Whether `item` has both the URL and the headline of another page."""
    url, headline = item.get("url"), item.get("headline")
    if not isinstance(url, str) or not headline or headline == article.title:
        return False
    slug = url.partition("?")[0].rstrip("/").rpartition("/")[2]
    own_urls = (article.dom.url or "", article.dom.structured_data.meta.get("og:url", ""))
    if url.count("/") < 3 or any(slug in own_url for own_url in own_urls):
        return False
    return any(own_urls) and not _has_title(item, article)
