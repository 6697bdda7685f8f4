"""Decode the HTTP transfer and content codings of a WARC record's body."""

import gzip
import re
import zlib
from collections.abc import Callable
from compression import zstd
from functools import partial
from io import BufferedIOBase, BytesIO

import brotli
from fastwarc.stream_io import ChunkedReader

from webtext_scrapy.batch.documents import InputDocument
from webtext_scrapy.batch.errors import DATA_ERRORS
from webtext_scrapy.batch.streams import READ_SIZE_BYTES, read_bounded
from webtext_scrapy.core.source.sniffing import has_html_root, starts_with_markup

CHUNK_HEADER = re.compile(rb"[0-9a-fA-F]+[ \t]*(?:;.*)?\r?\n")

# The decoded bytes, of which more than `max_size` mean too many, and whether the stream ended.
type Decoded = tuple[bytes, bool]


def decode_http_body(document: InputDocument, max_size: int) -> bytes:
    """Return the decoded body. Raise one of `DATA_ERRORS` if it is damaged or incomplete."""
    body = document.body
    is_complete = len(body) >= document.content_length or "chunked" in document.codings
    for coding in reversed(document.codings):
        if coding in DECODERS and 0 < len(body) <= max_size:
            body, is_complete = _decode_or_keep(body, coding, max_size) or (body, is_complete)
    # Some servers miscount Content-Length, or flush a compressor without closing it.
    has_end_tag = body[-64:].rstrip().lower().endswith(b"</html>")
    if is_complete or has_end_tag or document.is_truncated or len(body) > max_size:
        return body
    if len(document.body) < document.content_length:
        sizes = f"{len(document.body):,} bytes, and Content-Length is {document.content_length:,}"
        raise ValueError(f"cut off: the body has {sizes}")
    raise EOFError


def _decode_or_keep(body: bytes, coding: str, max_size: int) -> Decoded | None:
    """Return None if `body` is already decoded: many archivers keep the original headers."""
    if coding == "chunked":
        return DECODERS[coding](body, max_size) if CHUNK_HEADER.match(body) else None
    if starts_with_markup(body):
        return None
    try:
        return DECODERS[coding](body, max_size)
    except DATA_ERRORS:
        if has_html_root(body):
            return None
        raise


def _decode_chunked(body: bytes, max_size: int) -> Decoded:
    return read_bounded(ChunkedReader(BytesIO(body)), max_size), True


def _decode_file(
    open_file: Callable[[BytesIO], BufferedIOBase], body: bytes, max_size: int
) -> Decoded:
    decoded, file = bytearray(), open_file(BytesIO(body))
    try:
        while len(decoded) <= max_size and (chunk := file.read1(READ_SIZE_BYTES)):
            decoded += chunk
    except EOFError:
        return bytes(decoded), False
    return bytes(decoded), True


def _decode_deflate(body: bytes, max_size: int) -> Decoded:
    # The standard requires a zlib header (RFC 1950), which some servers omit.
    has_header = body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
    decompressor = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    return decompressor.decompress(body, max_size + 1), decompressor.eof


def _decode_brotli(body: bytes, max_size: int) -> Decoded:
    decompressor = brotli.Decompressor()
    decoded = bytearray(decompressor.process(body, output_buffer_limit=max_size + 1))
    # An unfinished stream gives its output in parts.
    while len(decoded) <= max_size and not decompressor.is_finished():
        if not (chunk := decompressor.process(b"", output_buffer_limit=READ_SIZE_BYTES)):
            break
        decoded += chunk
    return bytes(decoded), decompressor.is_finished()


# Browsers ignore any other coding name.
DECODERS: dict[str, Callable[[bytes, int], Decoded]] = {
    "chunked": _decode_chunked,
    "gzip": partial(_decode_file, gzip.open),
    "x-gzip": partial(_decode_file, gzip.open),
    "zstd": partial(_decode_file, zstd.open),
    "deflate": _decode_deflate,
    "br": _decode_brotli,
}
