"""Convert inputs into an output directory, skipping those that an earlier run finished."""

import posixpath
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import Any

from webtext_scrapy.batch.discovery import COMPRESSION_SUFFIX, Input, InputFile
from webtext_scrapy.batch.documents import InputDocument, ReadFailure, SkipReason
from webtext_scrapy.batch.errors import StorageError, translate_storage_errors
from webtext_scrapy.batch.extraction import ConversionOptions, ConversionResult, convert_document
from webtext_scrapy.batch.formats import FILE_EXTENSIONS, Format
from webtext_scrapy.batch.output_directory import (
    Manifest,
    OutputDirectory,
    build_file_name,
    compute_hash,
)
from webtext_scrapy.batch.reader import ProgressCallback, read_input
from webtext_scrapy.batch.report import FAILED, UNCHANGED, WRITTEN, Report
from webtext_scrapy.batch.streams import READ_SIZE_BYTES, open_filesystem, strip_credentials

# The keys of fsspec's `info` that change with a file's content, across its backends.
VERSION_KEYS = ("size", "mtime", "ETag", "etag", "generation", "last_modified", "modify")

type MapFunction = Callable[[Callable[[Any], Any], Iterable[Any]], Generator[Any]]


@dataclass(frozen=True, slots=True)
class _Job:
    """An input to convert. In the item stream, its documents follow it, and then None."""

    source: str
    location: str
    key: str
    fingerprint: str
    previous_manifest: Manifest | None


def remove_duplicates(inputs: Iterable[Input]) -> Iterator[Input]:
    """Drop repeats of a file, which would be written to the same names."""
    locations = set()
    for item in inputs:
        if isinstance(item, InputFile):
            if item.location in locations:
                continue
            locations.add(item.location)
        yield item


def _map_serially[T, R](function: Callable[[T], R], items: Iterable[T]) -> Generator[R]:
    yield from map(function, items)


def convert_to_directory(
    inputs: Iterable[Input],
    options: ConversionOptions,
    output_location: str,
    map_function: MapFunction = _map_serially,
    on_progress: ProgressCallback = lambda size_bytes: None,
) -> Generator[Report]:
    """Yield a report for each input. Raise StorageError if the output cannot be written.

    The documents of all inputs pass through one `map_function`, so that a process pool is equally
    busy with one large archive and with many small files.
    """
    directory = OutputDirectory(output_location)
    items = _read_items(inputs, options, directory, on_progress)
    with closing(map_function(partial(_convert_item, options), items)) as results:
        for result in results:
            if isinstance(result, _Job):
                yield _write_output(result, iter(results.__next__, None), options.format, directory)
            else:
                yield result.report


def _convert_item(options: ConversionOptions, item: object) -> object:
    if isinstance(item, InputDocument | ReadFailure | SkipReason):
        return convert_document(options, item)
    return item


def _read_items(
    inputs: Iterable[Input],
    options: ConversionOptions,
    directory: OutputDirectory,
    on_progress: ProgressCallback,
) -> Iterator[object]:
    options_hash = compute_hash(version("webtext-scrapy"), options)
    for item in inputs:
        if isinstance(item, ReadFailure | SkipReason):
            yield item
            continue
        try:
            fingerprint = compute_hash(
                options_hash, item.source, item.relative_path, _get_version(item)
            )
        except StorageError as error:
            yield ReadFailure.from_error(item.source, error)
            continue
        location = strip_credentials(item.location) if isinstance(item, InputFile) else item.source
        key = f"{compute_hash(location, options.format.value)}.manifest"
        manifest = directory.read_manifest(key)
        if (
            manifest
            and manifest.fingerprint == fingerprint
            and directory.has_files(manifest.file_sizes)
        ):
            on_progress(item.size_bytes if isinstance(item, InputFile) else 0)
            # The failures recur in every run, so the exit code does not depend on earlier runs.
            counts = Counter({UNCHANGED: 1, FAILED: manifest.report.counts[FAILED]})
            yield ConversionResult(Report(counts, manifest.report.messages))
        else:
            yield _Job(item.source, location, key, fingerprint, manifest)
            yield from read_input(item, options.max_size, on_progress)
            yield None


def _get_version(item: InputFile | InputDocument) -> object:
    if isinstance(item, InputDocument):
        return item.url, item.charset, item.body
    with translate_storage_errors(item.location):
        filesystem, path = open_filesystem(item.location)
        details = filesystem.info(path)
    return [details.get(key) for key in VERSION_KEYS]


def _write_output(
    job: _Job,
    results: Iterator[ConversionResult],
    output_format: Format,
    directory: OutputDirectory,
) -> Report:
    previous = job.previous_manifest
    if previous:
        directory.write_manifest(job.key, replace(previous, fingerprint=""))
    report, is_retryable = Report(), False
    file_sizes: dict[str, int] = {}
    occurrences: Counter[str] = Counter()
    extension = FILE_EXTENSIONS[output_format]
    with SpooledTemporaryFile(READ_SIZE_BYTES) as shard:
        for result in results:
            report.merge_report(result.report)
            is_retryable |= result.is_retryable
            if output_format == Format.JSONL:
                shard.write(result.output)
            elif result.output:
                name = _build_page_name(job, result, occurrences, extension)
                directory.publish_file(job.key, name, BytesIO(result.output))
                file_sizes[name] = len(result.output)
        if is_retryable:
            # A shard with only part of its input must not appear.
            report.counts[WRITTEN] = len(file_sizes)
            return report
        if shard.tell():
            name = build_file_name(
                _get_stem(posixpath.basename(job.location)), job.location, extension
            )
            file_sizes[name] = shard.tell()
            directory.publish_file(job.key, name, shard)
    directory.remove_stale_files(
        job.key, set(previous.file_sizes if previous else ()) - set(file_sizes)
    )
    # A file that is not a page is skipped as quickly as its manifest could be read.
    if previous or report.counts.keys() != {SkipReason.NOT_HTML}:
        directory.write_manifest(job.key, Manifest(job.fingerprint, file_sizes, report))
    return report


def _build_page_name(
    job: _Job, result: ConversionResult, occurrences: Counter[str], extension: str
) -> str:
    """Return a name that depends on no other input. An archive may hold a URL more than once."""
    path = job.location + result.source.removeprefix(job.source)
    identity = compute_hash(path, result.record_url)
    occurrences[identity] += 1
    label = (
        result.record_url.partition("://")[2]
        if result.record_url
        else "/".join(path.split("/")[-2:])
    )
    return build_file_name(_get_stem(label), (identity, occurrences[identity]), extension)


def _get_stem(path: str) -> str:
    return posixpath.splitext(COMPRESSION_SUFFIX.sub("", path))[0]
