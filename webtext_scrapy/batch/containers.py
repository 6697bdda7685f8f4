"""Unpack a document's HTML and URL from the formats that browsers and crawlers save it in."""

import email
import plistlib
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import replace
from email.errors import CloseBoundaryNotFoundDefect
from email.utils import collapse_rfc2231_value

from webtext_scrapy.batch.documents import InputDocument
from webtext_scrapy.batch.http_codings import decode_http_body
from webtext_scrapy.batch.warc import HTML_TYPES

# Any number of header fields, of any length, may precede the one that identifies MIME.
MIME_HEADER = re.compile(
    rb"(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?(?:MIME-Version:|Content-Type:\s*+multipart/)",
    re.IGNORECASE,
)
# RFC 2045 tells decoders to ignore this padding, and `email` does not.
PADDED_SOFT_LINE_BREAK = re.compile(rb"=[ \t]++(?=\r?\n)")
SAFARI_SIGNATURE = b"bplist00"
# Chrome, Edge and Internet Explorer write the first form, the SingleFile extension the second.
SOURCE_URL_COMMENT = re.compile(
    rb"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(https?://[!-~]+)\s"
)
SOURCE_URL_SEARCH_BYTES = 16 << 10


def unpack_document(document: InputDocument, max_size: int) -> InputDocument:
    """Return `document` with HTML as its body. Raise one of `DATA_ERRORS` if it is damaged."""
    if len(document.body) > max_size:
        return document
    if document.is_warc_record:
        return replace(document, body=decode_http_body(document, max_size))
    if document.body.startswith(SAFARI_SIGNATURE):
        return _unpack_safari_archive(document)
    if MIME_HEADER.match(message := _normalize_message(document.body)):
        return _unpack_mhtml(document, message)
    if not document.url and (
        comment := SOURCE_URL_COMMENT.search(message, 0, SOURCE_URL_SEARCH_BYTES)
    ):
        return replace(document, url=comment[1].decode())
    return document


def is_browser_archive(body: bytes) -> bool:
    is_safari_archive = body.startswith(SAFARI_SIGNATURE) and b"WebMainResource" in body
    return is_safari_archive or MIME_HEADER.match(_normalize_message(body)) is not None


def _normalize_message(body: bytes) -> bytes:
    """Return `body` ASCII-compatible, with LF in line ends and no leading white space."""
    if body.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        body = body.decode("utf-16", "replace").encode()
    if b"\n" not in body:
        body = body.replace(b"\r", b"\n")
    return body.removeprefix(BOM_UTF8).lstrip()


def _unpack_mhtml(document: InputDocument, message: bytes) -> InputDocument:
    archive = email.message_from_bytes(PADDED_SOFT_LINE_BREAK.sub(b"=", message))
    parts = list(archive.walk())
    # The root is the part that `start` names, or else the first (RFC 2387). Others are frames.
    start_id = collapse_rfc2231_value(archive.get_param("start", "")).strip("<> ")
    identified = (part for part in parts if str(part["Content-ID"]).strip("<> ") == start_id)
    root = next(identified, archive)
    part = next((part for part in root.walk() if part.get_content_type() in HTML_TYPES), None)
    is_truncated = any(
        isinstance(defect, CloseBoundaryNotFoundDefect) for defect in archive.defects
    )
    if is_truncated and (part in (None, parts[-1]) or (start_id and root is archive)):
        raise EOFError
    if part is None or not isinstance(body := part.get_payload(decode=True), bytes):
        raise ValueError("an MHTML file with no HTML part")
    location = part["Content-Location"] or archive["Snapshot-Content-Location"] or ""
    url = "".join(str(location).split()) or None
    return replace(document, body=body, url=url, charset=part.get_content_charset())


def _unpack_safari_archive(document: InputDocument) -> InputDocument:
    match plistlib.loads(document.body):
        case {
            "WebMainResource": {"WebResourceData": bytes(body), "WebResourceURL": str(url)} as main
        }:
            charset = main.get("WebResourceTextEncodingName")
            return replace(document, body=body, url=url, charset=charset and str(charset))
    raise ValueError("a property list with no web page in it")
