"""Read the pages of a WARC archive. Bodies stay encoded, so that worker processes decode them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus

from fastwarc.warc import ArchiveIterator, HeaderMap, WarcRecord, WarcRecordType
from w3lib.encoding import http_content_type_encoding

from webtext_scrapy.batch.documents import InputDocument, ReadFailure, ReadResult, SkipReason
from webtext_scrapy.batch.streams import PeekableStream, read_bounded, strip_credentials

RECORD_END = b"\r\n\r\n"
HTML_TYPES = ("text/html", "application/xhtml+xml")
# Other responses are redirects, error pages or byte ranges.
COMPLETE_STATUSES = (HTTPStatus.OK, HTTPStatus.NON_AUTHORITATIVE_INFORMATION)
MAX_HEADER_BYTES = 32 << 10
MAX_INTERIM_RESPONSES = 8
# Each holds up to `max_size` bytes. Crawlers write one segmented record at a time.
MAX_OPEN_RECORDS = 8


@dataclass(slots=True)
class _Capture:
    """A response or resource record, with the segments that were read so far."""

    record_type: WarcRecordType
    headers: HeaderMap
    block: bytearray
    segment_count: int = 0


def read_warc(source: str, stream: PeekableStream, max_size: int) -> Iterator[ReadResult]:
    """Raise EOFError after the last complete record of a truncated archive."""
    max_block_bytes = max_size + MAX_HEADER_BYTES
    open_captures: dict[str | None, _Capture] = {}
    for record in ArchiveIterator(stream, parse_http=False, stream_detect=False):
        is_continuation = record.record_type == WarcRecordType.continuation
        is_capture = record.record_type in (WarcRecordType.response, WarcRecordType.resource)
        block = (
            read_bounded(record.reader, max_block_bytes) if is_capture or is_continuation else b""
        )
        # FastWARC treats the end of the file as the end of the record.
        if len(block) + record.consume() < record.content_length:
            raise EOFError
        headers = record.headers
        if is_continuation:
            origin_id = headers.get("WARC-Segment-Origin-ID")
            capture = open_captures.get(origin_id)
            if not capture or headers.get("WARC-Segment-Number") != str(capture.segment_count + 1):
                yield SkipReason.RECORD_TYPE
                continue
            capture.block += block[: max_block_bytes + 1 - len(capture.block)]
            capture.segment_count += 1
            if "WARC-Truncated" in headers:
                capture.headers.set("WARC-Truncated", "unspecified")
            if "WARC-Segment-Total-Length" in headers:
                yield _parse_capture(source, open_captures.pop(origin_id), max_size)
        elif not is_capture:
            yield SkipReason.RECORD_TYPE
        elif "WARC-Segment-Number" not in headers or "WARC-Segment-Total-Length" in headers:
            yield _parse_capture(
                source, _Capture(record.record_type, headers, bytearray(block)), max_size
            )
        else:
            record_id = headers.get("WARC-Record-ID")
            if record_id in open_captures or len(open_captures) == MAX_OPEN_RECORDS:
                evicted_id = record_id if record_id in open_captures else next(iter(open_captures))
                yield _reject_capture(source, open_captures.pop(evicted_id), max_size)
            open_captures[record_id] = _Capture(record.record_type, headers, bytearray(block), 1)
    for capture in open_captures.values():
        yield _reject_capture(source, capture, max_size)
    if stream.last_bytes != RECORD_END:
        raise EOFError


def _reject_capture(source: str, capture: _Capture, max_size: int) -> ReadResult:
    """Report a page whose last segment is missing."""
    result = _parse_capture(source, capture, max_size)
    if not isinstance(result, InputDocument):
        return result
    reason = "a segment of this record is missing: concatenate the WARC files that hold it"
    return ReadFailure(result.source_label, reason)


def _parse_capture(source: str, capture: _Capture, max_size: int) -> ReadResult:
    url = strip_credentials((capture.headers.get("WARC-Target-URI") or "").strip("<>")) or None
    content_type = (capture.headers.get("Content-Type") or "").lower()
    body, http_headers = bytes(capture.block), HeaderMap()
    is_oversized = len(body) > max_size + MAX_HEADER_BYTES
    if capture.record_type == WarcRecordType.response and body.startswith(b"HTTP/"):
        try:
            http_headers, payload = _parse_http_response(body)
        except OSError as error:
            return ReadFailure.from_error(f"{source}: {url}", error)
        if http_headers.status_code not in COMPLETE_STATUSES:
            return SkipReason.HTTP_STATUS
        body = body if is_oversized else payload
        content_type = (http_headers.get("Content-Type") or HTML_TYPES[0]).lower()
    if not content_type.startswith(HTML_TYPES):
        return SkipReason.NOT_HTML
    content_length = http_headers.get("Content-Length") or ""
    return InputDocument(
        source,
        body,
        url,
        http_content_type_encoding(content_type),
        fetched_at=_parse_date(capture.headers.get("WARC-Date") or ""),
        is_warc_record=True,
        codings=tuple(
            coding.strip().lower()
            for name in ("Content-Encoding", "Transfer-Encoding")
            for value in http_headers.get_multiple(name)
            for coding in value.split(",")
        ),
        content_length=int(content_length[:20]) if content_length.isdecimal() else 0,
        is_truncated="WARC-Truncated" in capture.headers,
    )


def _parse_http_response(message: bytes) -> tuple[HeaderMap, bytes]:
    """Return the headers and body of the final response, which follows any 1xx responses."""
    for _ in range(MAX_INTERIM_RESPONSES + 1):
        record = WarcRecord()
        record.init_headers(WarcRecordType.response)
        record.set_bytes_content(message)
        record.is_http = True
        record.parse_http(auto_decode="none", max_header_len=MAX_HEADER_BYTES, quirks_mode=True)
        message = record.reader.read()
        status_code = record.http_headers.status_code or 0
        if status_code >= HTTPStatus.OK or not message.startswith(b"HTTP/"):
            break
    return record.http_headers, message


def _parse_date(value: str) -> datetime | None:
    with suppress(ValueError):
        date = datetime.fromisoformat(value)
        return date.replace(tzinfo=date.tzinfo or UTC)
    return None
