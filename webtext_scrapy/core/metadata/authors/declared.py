"""Read the authors that a page declares in JSON-LD and meta tags."""

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.metadata.authors.parsing import parse_declared_names
from webtext_scrapy.core.metadata.json_ld import (
    find_own_objects,
    get_names,
    has_type,
    resolve_reference,
    to_list,
)

_META_NAMES = (
    "citation_author", "author", "article:author", "og:article:author", "dc.creator",
    "dcterms.creator", "parsely-author", "sailthru.author", "byl", "article:author_name",
    "cxenseparse:author", "lp:author", "authors",
)  # fmt: skip
_TWITTER_AUTHOR_LABELS = ("written by", "author", "verfasst von", "geschrieben von", "écrit par")


def read_json_ld_authors(article: ArticleRegion) -> tuple[list[str], list[str]]:
    """Return the people, and the organizations, which include the site itself."""
    people: list[str] = []
    organizations: list[str] = []
    values = (item.get("author") for item in find_own_objects(article, "author"))
    for reference in to_list(next(filter(None, values), None)):
        author = resolve_reference(article.dom, reference)
        is_organization = isinstance(author, dict) and has_type(author, ("Organization",))
        for value in get_names(article.dom, author):
            for name in parse_declared_names(value, is_organization=is_organization):
                is_person = not is_organization and not is_site_name(article, name)
                (people if is_person else organizations).append(name)
    return people, organizations


def read_meta_authors(article: ArticleRegion) -> list[str]:
    data = article.dom.structured_data
    has_twitter_author = data.meta.get("twitter:label1", "").lower() in _TWITTER_AUTHOR_LABELS
    meta_names = _META_NAMES + ("twitter:data1",) * has_twitter_author
    for meta_name in meta_names if article.is_only_article else ():
        if meta_name in data.meta:
            values = data.get_meta_values(meta_name)
            names = [name for value in values for name in parse_declared_names(value)]
            # A template can repeat the tag for the site and for the author.
            if names:
                return [name for name in names if not is_site_name(article, name)] or names
    return []


def is_site_name(article: ArticleRegion, name: str) -> bool:
    data, name = article.dom.structured_data, name.lower()
    if name == data.meta.get("og:site_name", "").lower():
        return True
    host = article.dom.hostname.removeprefix("www.")
    if name.replace(" ", "") in (host, *host.replace("-", "").split(".")):
        return True
    # A single word that <title> adds to the headline. A columnist there has two words.
    return " " not in name and name in data.title.replace(article.title or "", "").lower()
