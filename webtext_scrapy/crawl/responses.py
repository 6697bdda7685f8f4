"""The preprocessed copy of each response, stored for the response's lifetime."""

import sys
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from time import time
from weakref import WeakKeyDictionary, ref

from scrapy import Request
from scrapy.http import BodyFileResponse, HtmlResponse, Response, TextResponse
from w3lib.encoding import html_encoding, http_content_type_encoding, resolve_encoding

from webtext_scrapy.core.source.preprocess import SourceDocument, preprocess_html
from webtext_scrapy.core.source.sniffing import starts_like_html
from webtext_scrapy.core.status import Status
from webtext_scrapy.crawl.compat import has_explicit_encoding
from webtext_scrapy.crawl.constants import ENABLED_META_KEY, PUBLISHED_META_KEY, TITLE_META_KEYS
from webtext_scrapy.crawl.urls import get_page_url

BLOCKING_HTTP_STATUSES = frozenset({401, 403, 429})


@dataclass(frozen=True, eq=False)
class ResponseRecord:
    """The input of extraction. It omits the response, since live responses block downloads."""

    url: str
    urls: tuple[str, ...]  # `url`, the requested URL and the URLs that redirected to it
    source: SourceDocument
    size_bytes: int
    titles: tuple[str, ...]
    supplied_date: str | None  # fills `published` if the page shows no date
    fetched_at: datetime
    request: ref[Request]  # weak, because its meta may reference the response
    referrer_policy: bytes | None  # the response's header
    has_splash_session: bool  # Splash returned cookies, which its session now stores
    id: int = field(default_factory=count().__next__)


# Not in meta, which is pickled into disk and Redis queues.
response_records: WeakKeyDictionary[Response, ResponseRecord] = WeakKeyDictionary()


def is_opted_out(request: Request) -> bool:
    return not request.meta.get(ENABLED_META_KEY, True)


def create_record(
    response: Response, request: Request, max_size: int, *, is_downloaded: bool = False
) -> ResponseRecord:
    """Preprocess `response`. `is_downloaded` means that its encoding is not yet corrected."""
    cached_at = request.meta.get("cache_timestamp") if "cached" in response.flags else None
    return ResponseRecord(
        url=response.url,
        urls=(response.url, get_page_url(request), *request.meta.get("redirect_urls", ())),
        source=_preprocess_response(response, max_size, is_downloaded),
        size_bytes=0 if isinstance(response, BodyFileResponse) else len(response.body),
        titles=get_strings(*map(request.meta.get, TITLE_META_KEYS)),
        supplied_date=next(iter(get_strings(request.meta.get(PUBLISHED_META_KEY))), None),
        fetched_at=datetime.fromtimestamp(cached_at or time()).astimezone(),
        request=ref(request),
        referrer_policy=response.headers.get("Referrer-Policy"),
        has_splash_session=getattr(response, "cookiejar", None) is not None,
    )


def get_strings(*values: object) -> tuple[str, ...]:
    """Return the non-blank strings in `values`, flattening lists such as item loaders make."""
    lists = (value if isinstance(value, list | tuple) else [value] for value in values)
    return tuple(str(s) for strings in lists for s in strings if isinstance(s, str) and s.strip())


def get_content_type(response: Response) -> str:
    return (response.headers.get("Content-Type") or b"").decode("latin-1")


def _preprocess_response(response: Response, max_size: int, is_downloaded: bool) -> SourceDocument:
    content_type = get_content_type(response)
    is_html = isinstance(response, HtmlResponse) or "html" in content_type.lower()
    # The body is sniffed too: the HTML that a Splash script returns is labelled text/plain.
    if isinstance(response, BodyFileResponse) or not (is_html or starts_like_html(response.body)):
        return SourceDocument(rejection_status=Status.NOT_HTML)
    if len(response.body) > max_size:
        return SourceDocument(rejection_status=Status.TOO_LARGE)
    if isinstance(response, TextResponse) and has_explicit_encoding(response):
        # replace(body=...) also sets the encoding, to the label's, which may still be wrong.
        label_encoding = html_encoding(content_type, response.body, url=response.url)
        if not is_downloaded or resolve_encoding(response.encoding) != resolve_encoding(
            label_encoding
        ):
            return preprocess_html(response.text, encoding=response.encoding, max_size=sys.maxsize)
    label = http_content_type_encoding(content_type)
    return preprocess_html(response.body, encoding=label, url=response.url, max_size=max_size)
