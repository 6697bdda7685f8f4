"""Zip, WACZ and tar archives, and compressed files."""

import bz2
import gzip
import lzma
import tarfile
import tracemalloc
import zipfile
from compression import zstd
from functools import partial
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cli.helpers import (
    CHINESE,
    build_numbered_page,
    build_numbered_records,
    build_page,
    get_story,
    run_process,
)
from webtext_scrapy.batch.documents import InputDocument, ReadFailure
from webtext_scrapy.batch.extraction import ConversionOptions, convert_document
from webtext_scrapy.batch.formats import Format
from webtext_scrapy.batch.reader import read_documents

MEGABYTE = 1 << 20


def build_zip(members):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def build_tar(members, compress=bytes):
    buffer = BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, BytesIO(content))
    return compress(buffer.getvalue())


compress_gzip = partial(gzip.compress, mtime=0)
ARCHIVE_BUILDERS = {
    "zip": build_zip,
    "tar": build_tar,
    "tgz": partial(build_tar, compress=compress_gzip),
    "tar.zst": partial(build_tar, compress=zstd.compress),
    "tar.xz": partial(build_tar, compress=lzma.compress),
    "tar.bz2": partial(build_tar, compress=bz2.compress),
}
PAGES = {f"{number}.html": build_numbered_page(number) for number in range(3)}


@pytest.mark.parametrize("extension", ARCHIVE_BUILDERS)
def test_archive_is_read_like_a_directory(run_webtext, write_file, extension):
    members = {
        "./site/a.html": build_numbered_page(1),
        "./site/a_files/frame.html": build_numbered_page(9),
        "__MACOSX/site/._a.html": b"\0\5\26\7",
        "site/logo.png": b"\x89PNG",
        "site/view.php": b"Notice<br>" + build_numbered_page(2),
        "crawl.wacz": build_zip({"archive/1.warc.gz": gzip.compress(build_numbered_records(1)[0])}),
    }
    name = write_file(f"saved/all.{extension}", ARCHIVE_BUILDERS[extension](members))
    result = run_webtext("extract", "saved", "--url", "https://example.com/")
    assert result.titles == ["Story 1", "Story 2", "Story 0"]
    assert result.records[0]["source"] == f"{name}/site/a.html"
    assert result.records[0]["url"] == "https://example.com/site/a.html"
    skipped = "not HTML: 1, hidden: 1, resources of a saved page: 1"
    assert (result.exit_code, result.summary) == (0, f"3 pages written, 3 skipped ({skipped})")


@pytest.mark.parametrize("module", [gzip, zstd, lzma, bz2], ids=lambda module: module.__name__)
def test_compressed_page(run_webtext, write_file, module):
    name = write_file("page", module.compress(build_page(CHINESE).encode("gbk")))
    assert [get_story(record) for record in run_webtext("extract", name).records] == [CHINESE]


def test_zip_on_standard_input():
    assert run_process("extract", "-", stdin=build_zip(PAGES)).titles[-1] == "Story 2"


@pytest.mark.parametrize("extension", ["zip", "tgz", "tar.zst"])
def test_member_is_not_decompressed_past_max_size(run_webtext, write_file, extension):
    members = {"large.html": b"<p> " * 5 * MEGABYTE} | PAGES
    name = write_file("pages", ARCHIVE_BUILDERS[extension](members))
    run_webtext("extract", write_file("load-model.html", build_page()))
    tracemalloc.start()
    result = run_webtext("extract", name, "--max-size", "1M")
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 8 * MEGABYTE
    assert [record["status"] for record in result.records] == ["too_large", "ok", "ok", "ok"]


def test_deep_nesting_is_rejected(run_webtext, write_file):
    content = build_numbered_page(1)
    for _ in range(50):
        content = gzip.compress(content)
    assert "nested more than 6 levels" in run_webtext("extract", write_file("a.gz", content)).errors


def test_damaged_member_does_not_stop_archive(run_webtext, write_file):
    members = {"cut.html.gz": gzip.compress(build_numbered_page(9))[:-30]} | PAGES
    result = run_webtext(
        "extract", write_file("a.zip", build_zip(members)), write_file("a.tar", build_tar(members))
    )
    assert result.messages == [
        f"webtext: a.{extension}/cut.html.gz: cut off: the data ends early"
        for extension in ("zip", "tar")
    ]
    assert (result.exit_code, result.summary) == (1, "6 pages written, 2 failed")


def test_archive_without_pages_is_a_failure(run_webtext, write_file):
    result = run_webtext("extract", write_file("a.docx", build_zip({"document.xml": b"<w:p/>"})))
    assert (result.exit_code, result.messages) == (
        1,
        ["webtext: a.docx: no saved pages in this archive"],
    )


@pytest.mark.parametrize("extension", ARCHIVE_BUILDERS)
def test_truncation_is_reported_and_yields_no_partial_page(tmp_path, extension):
    archive, path = ARCHIVE_BUILDERS[extension](PAGES), tmp_path / "cut"
    for length in range(300, min(len(archive), 4000), 16):
        path.write_bytes(archive[:length])
        results = list(read_documents([str(path)], MEGABYTE))
        bodies = [result.body for result in results if isinstance(result, InputDocument)]
        assert bodies == list(PAGES.values())[: len(bodies)], length
        assert len(bodies) == len(PAGES) or isinstance(results[-1], ReadFailure), length


@given(
    st.sampled_from(list(ARCHIVE_BUILDERS)), st.integers(0, 3000), st.binary(min_size=1, max_size=4)
)
def test_corruption_raises_no_exception(tmp_path_factory, extension, offset, replacement):
    archive = bytearray(
        ARCHIVE_BUILDERS[extension]({"a.warc": build_numbered_records(1)[0]} | PAGES)
    )
    offset %= len(archive)
    archive[offset : offset + len(replacement)] = replacement
    path = tmp_path_factory.getbasetemp() / "corrupt"
    path.write_bytes(archive)
    options = ConversionOptions(Format.JSONL, (), False, None, [], None, MEGABYTE)
    results = [convert_document(options, item) for item in read_documents([str(path)], MEGABYTE)]
    assert {result.report.counts.total() for result in results} == {1}
