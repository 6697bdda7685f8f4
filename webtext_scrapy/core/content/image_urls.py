"""Find the real URL of an <img>, which lazy loaders keep outside `src`."""

import re

from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.utils.urls import UrlResolver

IMAGE_EXTENSION = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)\b", re.IGNORECASE)
LAZY_ATTRIBUTE = re.compile(
    r"(?:data-)?(?:(?:lazy|original|orig|actual|real|full|hi-res)[-_]?(?:src|load|url)?"
    r"|_?src|url|echo)(?<!^src)|zoomfile|file"
)
_SRCSET_ATTRIBUTES = ("data-srcset", "data-lazy-srcset", "srcset")
# A URL in a `srcset` may contain commas, but neither starts nor ends with one.
_SRCSET_CANDIDATE = re.compile(r"([^\s,]\S*+)(?:(?<=,)|\s*+(\d{1,5}(?:\.\d+)?)?[^,]*+)")
_PLACEHOLDER_FILENAME = re.compile(
    r"(?:blank|spacer|pixel|transparent|clear|1x1|loading|placeholder|gr[ae]y)\.\w+"
)


def find_image_url(element: Element, urls: UrlResolver) -> str | None:
    lazy_values = [
        element.get(name, "") for name in filter(LAZY_ATTRIBUTE.fullmatch, element.keys())
    ]
    references = [value for value in lazy_values if "." in value or "/" in value]
    if lazy_srcset := element.get("data-srcset"):
        references.append(_select_widest_url(lazy_srcset))
    for reference in (*references, element.get("src")):
        url = reference and urls.resolve_url(reference)
        if url and not _PLACEHOLDER_FILENAME.fullmatch(url.rpartition("/")[2]):
            return url
    # libxml2 parses <source> as a container.
    neighbors = (element.getparent(), element.getprevious())
    sources = [item for item in neighbors if item is not None and item.tag == "source"]
    values = [item.get(name, "") for item in (element, *sources) for name in _SRCSET_ATTRIBUTES]
    # An unknown lazy loader still has the URL in some data attribute.
    values += (
        value
        for name, value in element.items()
        if name.startswith("data-") and IMAGE_EXTENSION.search(value) and '"' not in value
    )
    return next(filter(None, map(urls.resolve_url, map(_select_widest_url, values))), None)


def _select_widest_url(srcset: str) -> str:
    candidates = _SRCSET_CANDIDATE.findall(srcset)
    url: str = max(candidates, key=lambda candidate: float(candidate[1] or 1), default=("",))[0]
    return url.rstrip(",")
