"""Stage 1: convert a page to UTF-8 and strip its noise, before any tree is built (claim 9)."""

from codecs import BOM_UTF8
from dataclasses import dataclass

from webtext_scrapy.core.source.encoding import choose_encoding, convert_to_utf8
from webtext_scrapy.core.source.noise import Script, strip_noise
from webtext_scrapy.core.source.sniffing import can_be_html
from webtext_scrapy.core.status import Status

MAX_SIZE_BYTES = 32 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class SourceDocument:
    """UTF-8 HTML without its noise, or the `rejection_status` of input that is not parsed."""

    html: bytes = b""
    style_sheets: tuple[bytes, ...] = ()
    scripts: tuple[Script, ...] = ()
    has_scripts: bool = False
    # The codec of the page as it was served, if known.
    encoding: str | None = None
    rejection_status: Status | None = None


def preprocess_html(
    html: str | bytes,
    *,
    encoding: str | None = None,
    url: str | None = None,
    max_size: int = MAX_SIZE_BYTES,
) -> SourceDocument:
    """Decode `html` and strip its noise. `encoding` is the charset label that came with it."""
    if len(html) > max_size:
        return SourceDocument(rejection_status=Status.TOO_LARGE)
    if isinstance(html, str):
        data = html.encode("utf-8", "replace")
        if len(data) > max_size:
            return SourceDocument(rejection_status=Status.TOO_LARGE)
    else:
        encoding = choose_encoding(html, encoding, url)
        data = convert_to_utf8(html, encoding)
    data = data.removeprefix(BOM_UTF8)
    if not data or data.isspace():
        return SourceDocument(rejection_status=Status.EMPTY)
    if not can_be_html(data):
        return SourceDocument(rejection_status=Status.NOT_HTML)
    return SourceDocument(*strip_noise(data), encoding)
