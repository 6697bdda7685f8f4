"""Write a command's output to a file or standard output, without destroying other data."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from webtext_scrapy.batch.discovery import InputFile, find_inputs
from webtext_scrapy.batch.documents import ReadResult, SkipReason
from webtext_scrapy.batch.errors import StorageError
from webtext_scrapy.batch.reader import read_input
from webtext_scrapy.batch.streams import STANDARD_INPUT, is_remote_path


class OutputStream:
    """Opens `path` at the first successful page, so a mistyped input leaves an old file intact.

    The stream is binary, so that the output is UTF-8 in any locale.
    """

    def __init__(self, path: Path | None) -> None:
        self._path = None if path == Path("-") else path
        self._file: BinaryIO | None = None if self._path else sys.stdout.buffer
        self._deferred_chunks: list[bytes] = []

    @property
    def is_terminal(self) -> bool:
        return self._path is None and sys.stdout.isatty()

    def write_chunk(self, data: bytes, *, is_failure: bool = False) -> None:
        self._deferred_chunks.append(data)
        if self._file is None and self._path and not (is_failure and self._path.is_file()):
            self._file = self._path.open("wb")
        if self._file:
            self._file.writelines(self._deferred_chunks)
            self._file.flush()
            self._deferred_chunks.clear()

    def close(self) -> None:
        if self._path and self._file:
            self._file.close()


def check_output_is_not_input(
    output: Path | None, paths: Iterable[str | ReadResult], max_size: int
) -> None:
    """Raise StorageError if writing to `output` would destroy an input."""
    if output is None or not output.is_file():
        return
    local_paths = [path for path in paths if isinstance(path, str) and not is_remote_path(path)]
    for item in find_inputs(local_paths):
        if isinstance(item, InputFile) and _is_same_file(item, output):
            # An earlier output in an input directory is not a page, and may be replaced.
            results = read_input(item, max_size)
            if not item.relative_path or any(result != SkipReason.NOT_HTML for result in results):
                raise StorageError(str(output), "the output would overwrite this input")


def _is_same_file(file: InputFile, path: Path) -> bool:
    with suppress(OSError):  # Reading the input reports the error.
        is_standard_input = file.location == STANDARD_INPUT
        status = os.fstat(sys.stdin.fileno()) if is_standard_input else Path(file.location).stat()
        return os.path.samestat(status, path.stat())
    return False
