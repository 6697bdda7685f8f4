"""The main text of web pages: `extract` for any program, `Addon` for Scrapy."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from webtext_scrapy.addon import Addon
    from webtext_scrapy.core.content.images import Image
    from webtext_scrapy.core.extractor import extract
    from webtext_scrapy.core.fields import FIELDS
    from webtext_scrapy.core.metadata.attachments import Attachment
    from webtext_scrapy.core.page import Article, Page
    from webtext_scrapy.core.records.entries import Entry
    from webtext_scrapy.core.records.posts import Post
    from webtext_scrapy.core.status import PageType, Status

__all__ = [
    "FIELDS",
    "Addon",
    "Article",
    "Attachment",
    "Entry",
    "Image",
    "Page",
    "PageType",
    "Post",
    "Status",
    "extract",
]
# Imported on demand, so that `extract` does not load Scrapy, nor `webtext --version` NumPy.
_MODULE_NAMES = {
    "FIELDS": "core.fields",
    "Addon": "addon",
    "Article": "core.page",
    "Attachment": "core.metadata.attachments",
    "Entry": "core.records.entries",
    "Image": "core.content.images",
    "Page": "core.page",
    "PageType": "core.status",
    "Post": "core.records.posts",
    "Status": "core.status",
    "extract": "core.extractor",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_NAMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
