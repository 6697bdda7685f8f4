"""Open each input, and choose a reader for it by its first bytes."""

import bz2
import gzip
import lzma
import posixpath
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from compression import zstd
from dataclasses import dataclass, replace
from io import BufferedReader, BytesIO, Reader
from pathlib import Path
from typing import IO, Any

from fastwarc.stream_io import ZstdReader

from webtext_scrapy.batch.containers import is_browser_archive
from webtext_scrapy.batch.discovery import (
    COMPRESSION_SUFFIX,
    PAGE_NAME,
    Input,
    InputFile,
    find_inputs,
    find_skip_reason,
    get_page_stems,
)
from webtext_scrapy.batch.documents import InputDocument, ReadFailure, ReadResult, SkipReason
from webtext_scrapy.batch.errors import DATA_ERRORS, StorageError, describe_size_limit
from webtext_scrapy.batch.streams import PeekableStream, StorageFile, read_bounded
from webtext_scrapy.batch.warc import read_warc
from webtext_scrapy.core.source.sniffing import can_be_html, has_html_root, starts_with_markup

type ProgressCallback = Callable[[int], object]

DECOMPRESSORS: dict[tuple[bytes, ...], Callable[[Any], Reader[bytes]]] = {
    (b"\x1f\x8b",): gzip.open,
    # The second signature is the skippable frame that `pzstd` starts with.
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): zstd.open,
    # A .warc.zst file may start with a skippable frame that holds its dictionary.
    (b"\x5d\x2a\x4d\x18",): ZstdReader,
    (b"\xfd7zXZ",): lzma.open,
    (b"BZh",): bz2.open,
}
READ_ERRORS: tuple[type[Exception], ...] = (StorageError, *DATA_ERRORS)
WARC_SIGNATURE = b"WARC/"
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
TAR_SIGNATURE, TAR_SIGNATURE_OFFSET = b"ustar", 257
# Each compression and archive is a level: a WARC file in a WACZ file in a .tar.gz is at 4.
MAX_NESTING_DEPTH = 6
# A mirror names a dynamic page after its URL: `index.php?id=3`, `view.aspx@id=3` or `about`.
DYNAMIC_PAGE_NAME = re.compile(
    r"[^.]*(?:\?|$)|.*\.(?:php\d?|[ps]?html?|jspx?|as[ph]x?|cfml?|cgi|do|action)(?:[?@;.]|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class _StreamContext:
    source: str
    relative_path: str | None
    max_size: int
    depth: int = 0

    def enter_member(self, name: str) -> _StreamContext:
        name = posixpath.normpath(name).lstrip("/")
        relative_path = posixpath.join(posixpath.dirname(self.relative_path or ""), name)
        return _StreamContext(f"{self.source}/{name}", relative_path, self.max_size, self.depth + 1)


def read_documents(
    paths: Iterable[str | ReadResult],
    max_size: int,
    on_progress: ProgressCallback = lambda size_bytes: None,
    output: str | None = None,
) -> Iterator[ReadResult]:
    """Read every input below `paths` in order, calling `on_progress` with each byte count."""
    for path in paths:
        inputs = find_inputs([path], output)
        results: Iterator[ReadResult] = (
            result for item in inputs for result in read_input(item, max_size, on_progress)
        )
        if isinstance(path, str) and Path(path).is_dir():
            results = _require_page(results, path, "directory")
        yield from results


def read_input(
    item: Input, max_size: int, on_progress: ProgressCallback = lambda size_bytes: None
) -> Iterator[ReadResult]:
    if not isinstance(item, InputFile):
        yield item
        return
    try:
        raw_file = StorageFile(item.location, on_progress)
        with BufferedReader(raw_file) as file:
            context = _StreamContext(item.source, item.relative_path, max_size)
            yield from _read_stream(file, context, file if file.seekable() else None)
        on_progress(item.size_bytes - raw_file.bytes_read)
    except READ_ERRORS as error:
        yield ReadFailure.from_error(item.source, error)


def _require_page(
    results: Iterable[ReadResult], source: str, container_name: str
) -> Iterator[ReadResult]:
    is_all_skipped = True
    for result in results:
        is_all_skipped &= isinstance(result, SkipReason)
        yield result
    if is_all_skipped:
        yield ReadFailure(source, f"no saved pages in this {container_name}")


def _read_stream(
    file: Reader[bytes], context: _StreamContext, seekable_file: IO[bytes] | None = None
) -> Iterator[ReadResult]:
    if context.depth > MAX_NESTING_DEPTH:
        raise ValueError(f"archives are nested more than {MAX_NESTING_DEPTH} levels deep")
    stream = PeekableStream(file)
    signature = stream.peek(len(WARC_SIGNATURE))
    for signatures, decompress in DECOMPRESSORS.items():
        if signature.startswith(signatures):
            path = context.relative_path and COMPRESSION_SUFFIX.sub("", context.relative_path)
            context = replace(context, relative_path=path, depth=context.depth + 1)
            return _read_stream(decompress(BufferedReader(stream)), context)
    if signature == WARC_SIGNATURE:
        return read_warc(context.source, stream, context.max_size)
    if signature.startswith(ZIP_SIGNATURES):
        members = _read_zip(seekable_file or _buffer_zip(stream, context.max_size), context)
    elif stream.peek(tarfile.BLOCKSIZE).startswith(TAR_SIGNATURE, TAR_SIGNATURE_OFFSET):
        members = _read_tar(stream, context)
    else:
        return iter([_read_page(stream, context)])
    return members if context.relative_path else _require_page(members, context.source, "archive")


def _read_page(stream: PeekableStream, context: _StreamContext) -> ReadResult:
    """Read a file that the user named or that has a page's name. Test any other by content."""
    name = posixpath.basename(context.relative_path or "")
    requires_sniffing = bool(name) and not PAGE_NAME.fullmatch(name)
    # Scripts and notes may quote a whole page, so two of three signs are required.
    has_markup_start = requires_sniffing and starts_with_markup(stream.peek(tarfile.BLOCKSIZE))
    has_dynamic_name = DYNAMIC_PAGE_NAME.match(name) is not None
    if requires_sniffing and not (has_markup_start or has_dynamic_name):
        return SkipReason.NOT_HTML
    body = read_bounded(stream, context.max_size)
    if requires_sniffing and not (
        (has_markup_start and has_dynamic_name and can_be_html(body))
        or has_html_root(body)
        or is_browser_archive(body)
    ):
        return SkipReason.NOT_HTML
    return InputDocument(context.source, body, relative_path=context.relative_path)


def _buffer_zip(stream: PeekableStream, max_size: int) -> BytesIO:
    """A zip file's index is at its end, so one in a pipe or an archive is read into memory."""
    if len(data := read_bounded(stream, max_size)) > max_size:
        raise ValueError(f"a piped or nested zip file {describe_size_limit(max_size)}")
    return BytesIO(data)


def _read_zip(file: IO[bytes], context: _StreamContext) -> Iterator[ReadResult]:
    try:
        archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile as error:
        raise ValueError(f"a zip file that is cut off or damaged: {error}") from error
    page_stems = get_page_stems(archive.namelist())
    for member in archive.infolist():
        if member.is_dir():
            continue
        member_context = context.enter_member(member.filename)
        if reason := find_skip_reason(member.filename, page_stems):
            yield reason
            continue
        try:
            with archive.open(member) as member_file:
                yield from _read_stream(member_file, member_context)
        except DATA_ERRORS as error:
            is_encrypted = member.flag_bits & 1
            cause = ValueError("encrypted: unpack it first") if is_encrypted else error
            yield ReadFailure.from_error(member_context.source, cause)


def _read_tar(stream: PeekableStream, context: _StreamContext) -> Iterator[ReadResult]:
    page_stems: set[str] = set()
    # `stream=True`, which typeshed lacks, stops `tarfile` from caching every member.
    with tarfile.open(fileobj=stream, mode="r|", stream=True) as archive:  # type: ignore[call-overload]
        while member := archive.next():
            if member.isdir():
                continue
            member_context = context.enter_member(member.name)
            page_stems |= get_page_stems([member.name])
            if reason := find_skip_reason(member.name, page_stems):
                yield reason
            elif member.isfile() and (member_file := archive.extractfile(member)):
                try:
                    yield from _read_stream(member_file, member_context)
                except DATA_ERRORS as error:
                    yield ReadFailure.from_error(member_context.source, error)
            else:
                yield SkipReason.SPECIAL_FILE
        # `tarfile` also stops at a truncated or invalid header. An archive ends in two NUL blocks.
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise ValueError("a tar file that is cut off or damaged: it has no end marker")
