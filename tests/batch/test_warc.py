import gzip
import struct
import zlib
from compression import zstd
from itertools import accumulate, pairwise

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cli.helpers import (
    CHINESE,
    ENGLISH,
    RUSSIAN,
    URL,
    build_http_response,
    build_numbered_page,
    build_numbered_records,
    build_page,
    build_warc_record,
    get_story,
)
from webtext_scrapy.batch.documents import InputDocument, ReadFailure
from webtext_scrapy.batch.reader import read_documents
from webtext_scrapy.core.source.preprocess import MAX_SIZE_BYTES

BODY = build_page().encode()
GZIP, CHUNKED = "Content-Encoding: gzip", "Transfer-Encoding: chunked"


def flush_brotli(body):
    compressor = brotli.Compressor()
    return compressor.process(body) + compressor.flush()


def compress_with_dictionary(records):
    """Return a .warc.zst file that starts with its compressed dictionary."""
    dictionary = zstd.train_dict(build_numbered_records(100), 2000)
    content = zstd.compress(dictionary.dict_content)
    frames = [zstd.compress(record, zstd_dict=dictionary) for record in records]
    return struct.pack("<II", 0x184D2A5D, len(content)) + content + b"".join(frames)


def build_segments(block, offsets, record_id="<urn:uuid:1>"):
    first, *others = (block[start:end] for start, end in pairwise([0, *offsets, len(block)]))
    headers = f"WARC-Record-ID: {record_id}\r\nWARC-Segment-Number: 1\r\n"
    records = [build_warc_record(first, headers=headers)]
    for number, segment in enumerate(others, 2):
        headers = f"WARC-Segment-Origin-ID: {record_id}\r\nWARC-Segment-Number: {number}\r\n"
        if number > len(others):
            headers += f"WARC-Segment-Total-Length: {len(block)}\r\n"
        records.append(build_warc_record(segment, record_type="continuation", headers=headers))
    return records


def encode_chunked(body):
    chunks = [body[start : start + 100] for start in range(0, len(body), 100)]
    return b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])


@pytest.mark.parametrize(
    "serialize",
    [
        pytest.param(b"".join, id="plain"),
        pytest.param(lambda records: b"".join(map(gzip.compress, records)), id="gzip-by-record"),
        pytest.param(lambda records: gzip.compress(b"".join(records)), id="gzip-whole"),
        pytest.param(lambda records: b"".join(map(zstd.compress, records)), id="zstd-by-record"),
        pytest.param(compress_with_dictionary, id="zstd-dictionary"),
    ],
)
def test_only_html_records_are_extracted(run_webtext, write_file, serialize):
    other = build_numbered_page(0)
    records = [
        build_warc_record(
            b"software: test", record_type="warcinfo", content_type="application/warc-fields"
        ),
        build_warc_record(b"GET / HTTP/1.1\r\n\r\n", record_type="request"),
        build_warc_record(build_http_response(build_numbered_page(1)), f"<{URL}>"),
        build_warc_record(build_http_response(other, status="404 Not Found")),
        build_warc_record(build_http_response(other, "Location: /", status="301 Moved")),
        build_warc_record(build_http_response(b"\x89PNG", content_type="image/png")),
        build_warc_record(
            b"example.com. 60 IN A 192.0.2.1", "dns:example.com", content_type="text/dns"
        ),
        build_warc_record(build_http_response(b""), record_type="revisit"),
        build_warc_record(build_numbered_page(2), record_type="resource", content_type="text/html"),
        build_warc_record(b"HTTP/1.0 200 OK\nServer: old\n\n" + build_numbered_page(3)),
    ]
    result = run_webtext("extract", write_file("crawl.warc", serialize(records)))
    assert result.titles == ["Story 1", "Story 2", "Story 3"]
    assert {(record["source"], record["url"]) for record in result.records} == {("crawl.warc", URL)}
    assert (result.exit_code, result.messages) == (0, [])
    skipped = "not HTML: 2, WARC record without a response: 3, redirect or HTTP error: 2"
    assert result.summary == f"3 pages written, 7 skipped ({skipped})"


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        pytest.param(encode_chunked(BODY), [CHUNKED], id="chunked"),
        pytest.param(encode_chunked(gzip.compress(BODY)), [CHUNKED, GZIP], id="chunked-gzip"),
        pytest.param(gzip.compress(BODY), ["content-encoding: X-GZIP"], id="x-gzip"),
        pytest.param(zlib.compress(BODY), ["Content-Encoding: deflate"], id="deflate"),
        pytest.param(brotli.compress(BODY), ["Content-Encoding: br"], id="br"),
        pytest.param(zstd.compress(BODY), ["Content-Encoding: zstd"], id="zstd"),
        pytest.param(BODY, [CHUNKED, GZIP], id="stored-decoded"),
        pytest.param(
            zlib.compress(BODY, wbits=-15), ["Content-Encoding: deflate"], id="raw-deflate"
        ),
        pytest.param(flush_brotli(BODY), ["Content-Encoding: br"], id="unfinished-br"),
        pytest.param(gzip.compress(BODY)[:-8], [GZIP], id="gzip-without-trailer"),
        pytest.param(gzip.compress(BODY), [CHUNKED, GZIP], id="stored-without-chunks"),
        pytest.param(encode_chunked(BODY), [CHUNKED, GZIP], id="stored-without-gzip"),
        pytest.param(b"Notice\n" + BODY, [GZIP], id="stored-decoded-after-notice"),
        pytest.param(brotli.compress(gzip.compress(BODY)), [f"{GZIP}, br"], id="two-codings"),
        pytest.param(BODY, [f"Content-Length: {len(BODY) + 9}"], id="miscounted-length"),
        pytest.param(BODY, ["Content-Encoding: utf-8"], id="no-such-coding"),
    ],
)
def test_http_codings_are_decoded(run_webtext, write_file, body, headers):
    result = run_webtext(
        "extract", write_file("crawl.warc", build_warc_record(build_http_response(body, *headers)))
    )
    assert [get_story(record) for record in result.records] == [ENGLISH]


@pytest.mark.parametrize(
    ("story", "encoding", "label"),
    [(RUSSIAN, "koi8-r", '"KOI8-R"'), (CHINESE, "utf-16-le", "utf-16"), (CHINESE, "gbk", "latin1")],
)
def test_http_charset_is_used(run_webtext, write_file, story, encoding, label):
    response = build_http_response(
        build_page(story).encode(encoding), content_type=f"text/html;charset={label}"
    )
    [record] = run_webtext("extract", write_file("crawl.warc", build_warc_record(response))).records
    assert get_story(record) == story


@pytest.mark.parametrize(
    ("body", "headers", "reason"),
    [
        (gzip.compress(BODY)[:-30], [GZIP], "cut off"),
        (zlib.compress(BODY)[:-30], ["Content-Encoding: deflate"], "cut off"),
        (brotli.compress(BODY)[:-30], ["Content-Encoding: br"], "cut off"),
        (zstd.compress(BODY)[:-30], ["Content-Encoding: zstd"], "cut off"),
        (BODY[:-80], [f"Content-Length: {len(BODY)}"], f"Content-Length is {len(BODY)}"),
        (b"not gzip", [GZIP], "Not a gzipped file"),
        (encode_chunked(BODY)[:-30], [CHUNKED], "end of file"),
        (gzip.compress(BODY * 1000), [GZIP], "larger than"),
        (brotli.compress(BODY * 1000), ["Content-Encoding: br"], "larger than"),
        (BODY * 1000, [], "larger than"),
        (BODY, [f"Set-Cookie: {'x' * 100_000}"], "eader"),
    ],
    ids=[
        "cut-gzip",
        "cut-deflate",
        "cut-br",
        "cut-zstd",
        "short-body",
        "not-gzip",
        "cut-chunk",
        "gzip-bomb",
        "br-bomb",
        "large",
        "long-header",
    ],
)
def test_damaged_record_is_reported_and_others_are_written(
    run_webtext, write_file, body, headers, reason
):
    first, last = build_numbered_records(2)
    name = write_file(
        "crawl.warc", first + build_warc_record(build_http_response(body, *headers)) + last
    )
    result = run_webtext("extract", name, "--max-size", "100K")
    assert [title for title in result.titles if title] == ["Story 0", "Story 1"]
    assert result.errors.startswith(f"webtext: crawl.warc: {URL}: ")
    assert reason in result.errors
    assert result.exit_code == 1


def test_record_declared_truncated_is_written_with_warning(run_webtext, write_file):
    record = build_warc_record(
        build_http_response(BODY[:-20]), headers="WARC-Truncated: length\r\n"
    )
    result = run_webtext("extract", write_file("crawl.warc", record))
    assert result.titles == [ENGLISH[0]]
    assert result.records[0]["truncated"] is True
    assert "only the start of this page" in result.errors
    assert result.exit_code == 0


def test_truncated_archive_is_reported_and_later_files_are_read(run_webtext, write_file):
    cut = b"".join(map(gzip.compress, build_numbered_records(3)))[:-100]
    result = run_webtext(
        "extract", write_file("cut.warc.gz", cut), write_file("next.html", build_numbered_page(9))
    )
    assert result.titles == ["Story 0", "Story 1", "Story 9"]
    assert result.messages == ["webtext: cut.warc.gz: cut off: the data ends early"]
    assert result.exit_code == 1


@pytest.mark.parametrize("serialize", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_truncation_at_any_offset_is_reported_and_loses_no_complete_record(tmp_path, serialize):
    first, last = build_numbered_records(2)
    other = build_warc_record(
        b"via: test", record_type="metadata", content_type="application/warc-fields"
    )
    records = [serialize(record) for record in (first, other, last)]
    archive, ends = b"".join(records), list(accumulate(map(len, records)))
    path = tmp_path / "cut.warc"
    for length in range(ends[0], len(archive) + 1):
        path.write_bytes(archive[:length])
        read = list(read_documents([str(path)], MAX_SIZE_BYTES))
        bodies = [item.body for item in read if isinstance(item, InputDocument)]
        assert bodies in (
            [build_numbered_page(0)],
            [build_numbered_page(0), build_numbered_page(1)],
        ), length
        assert isinstance(read[-1], ReadFailure) == (length not in ends), length


def test_final_response_follows_interim_responses(run_webtext, write_file):
    interim = b"HTTP/1.1 100 Continue\r\n\r\nHTTP/2 103\r\nLink: </style.css>\r\n\r\n"
    response = build_http_response(gzip.compress(build_page(CHINESE).encode()), GZIP)
    record = build_warc_record(interim + response, content_type="APPLICATION/HTTP")
    [actual] = run_webtext("extract", write_file("crawl.warc", record)).records
    assert get_story(actual) == CHINESE


RESPONSE = build_http_response(build_page(RUSSIAN).encode())


@given(st.sets(st.integers(1, len(RESPONSE) - 1), min_size=1, max_size=5))
def test_segments_are_joined_at_any_offsets(tmp_path_factory, offsets):
    first, *others = build_segments(RESPONSE, sorted(offsets))
    path = tmp_path_factory.getbasetemp() / "segments.warc"
    path.write_bytes(b"".join([first, *build_numbered_records(1), *others]))
    bodies = [document.body for document in read_documents([str(path)], MAX_SIZE_BYTES)]
    assert bodies == [build_numbered_page(0), build_page(RUSSIAN).encode()]


@pytest.mark.parametrize("missing_index", [1, 2])
def test_record_with_missing_segment_is_a_failure(run_webtext, write_file, missing_index):
    segments = build_segments(RESPONSE, [300, 400])
    del segments[missing_index]
    result = run_webtext("extract", write_file("crawl.warc", b"".join(segments)))
    assert (result.exit_code, result.output) == (1, "")
    assert f"{URL}: a segment of this record is missing" in result.errors


def test_size_limit_applies_to_joined_segments(run_webtext, write_file):
    segments = build_segments(build_http_response(BODY * 400), range(1000, 150_000, 1000))
    result = run_webtext(
        "extract", write_file("crawl.warc", b"".join(segments)), "--max-size", "2K"
    )
    assert [record["status"] for record in result.records] == ["too_large"]


def test_warc_date_is_fetch_time(tmp_path):
    path = tmp_path / "crawl.warc"
    path.write_bytes(build_warc_record(RESPONSE, headers="WARC-Date: 2025-03-17T08:30:00Z\r\n"))
    [document] = read_documents([str(path)], MAX_SIZE_BYTES)
    assert document.fetched_at.isoformat() == "2025-03-17T08:30:00+00:00"
