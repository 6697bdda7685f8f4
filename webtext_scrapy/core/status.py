"""The enumerations of the public API."""

from enum import StrEnum


class Status(StrEnum):
    """The outcome of an extraction."""

    OK = "ok"
    LISTING = "listing"
    EMPTY = "empty"
    NEEDS_JS = "needs_js"
    BLOCKED = "blocked"
    ERROR_PAGE = "error_page"
    NOT_HTML = "not_html"
    TOO_LARGE = "too_large"
    ERROR = "error"


class PageType(StrEnum):
    """The kind of content that a page has."""

    ARTICLE = "article"
    DOCUMENTATION = "documentation"
    FORUM = "forum"
    PRODUCT = "product"
    LISTING = "listing"
    LANDING = "landing"
