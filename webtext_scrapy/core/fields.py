"""The table of result fields. It drives `to_dict`, option validation and page joining."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter, itemgetter, or_
from typing import Any, NamedTuple

from webtext_scrapy.core.status import Status


def _keep_value(value: Any) -> Any:
    return value


def _keep_first(first: Any, later: Any) -> Any:
    return first


def _keep_later(first: Any, later: Any) -> Any:
    return later


def _join_with(separator: str) -> Callable[[str, str], str]:
    return lambda first, later: first.rstrip("\n") + separator + later


def _merge_by_url(first: list[dict[str, Any]], later: list[dict[str, Any]]) -> list[dict[str, Any]]:
    urls = {record["url"] for record in first}
    return first + [record for record in later if record["url"] not in urls]


def _merge_posts(first: list[dict[str, Any]], later: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Some sites repeat the opening post, or all comments, on every page."""
    get_key = itemgetter("author", "published", "text")
    keys = set(map(get_key, first))
    return first + [post for post in later if get_key(post) not in keys]


def _merge_articles(
    first: list[dict[str, Any]], later: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    join_text = FIELD_SPECS["text"].merge_pages
    pairs = zip(first, later, strict=False)
    return [
        left | {"text": join_text(left["text"], right["text"])} for left, right in pairs
    ] or first


def _serialize_records(records: tuple[NamedTuple, ...]) -> list[dict[str, Any]]:
    return [record._asdict() for record in records]


def _serialize_articles(articles: tuple[Any, ...]) -> list[dict[str, Any]]:
    return [{"title": article.title, "text": article.text} for article in articles]


@dataclass(frozen=True, slots=True)
class FieldSpec:
    # The value where there is no content, or where computing it fails.
    default: Any
    # Converts the value to JSON types.
    serialize: Callable[[Any], Any] = _keep_value
    # Combines the serialized values of an article's earlier pages and of its next page.
    merge_pages: Callable[[Any, Any], Any] = _keep_first


# Each name is an attribute of `Page`, whose method computes the value.
FIELD_SPECS = {
    "status": FieldSpec(Status.EMPTY, attrgetter("value")),
    "title": FieldSpec(None),
    "text": FieldSpec("", merge_pages=_join_with("\n\n")),
    "published": FieldSpec(None),
    "authors": FieldSpec((), list),
    "language": FieldSpec(None),
    "markdown": FieldSpec("", merge_pages=_join_with("\n\n")),
    "html": FieldSpec("", merge_pages=_join_with("\n")),
    "images": FieldSpec((), _serialize_records, _merge_by_url),
    "attachments": FieldSpec((), _serialize_records, _merge_by_url),
    "xpath": FieldSpec(None),
    "articles": FieldSpec((), _serialize_articles, _merge_articles),
    "page_type": FieldSpec(None, lambda page_type: page_type and page_type.value),
    "next_page": FieldSpec(None, merge_pages=_keep_later),
    "entries": FieldSpec((), _serialize_records, _merge_by_url),
    "posts": FieldSpec((), _serialize_records, _merge_posts),
    "comments": FieldSpec((), _serialize_records, _merge_posts),
    "next_listing_page": FieldSpec(None),
    "description": FieldSpec(None),
    "site_name": FieldSpec(None),
    "canonical_url": FieldSpec(None),
    "top_image": FieldSpec(None),
    "tags": FieldSpec((), list),
    "modified": FieldSpec(None),
    "source_name": FieldSpec(None),
    "document_number": FieldSpec(None),
    "paywalled": FieldSpec(False, merge_pages=or_),
    "confidence": FieldSpec(0.0),
}
FIELDS = tuple(FIELD_SPECS)
