"""Byte streams: bounded reads, look-ahead on pipes, and access to local and remote files."""

import re
import sys
from collections.abc import Buffer, Callable
from io import SEEK_SET, RawIOBase, Reader
from pathlib import Path
from typing import TYPE_CHECKING, Any

from webtext_scrapy.batch.errors import translate_storage_errors

if TYPE_CHECKING:
    from fsspec import AbstractFileSystem

STANDARD_INPUT = "-"
# `read` allocates its whole argument, so the size limit is approached in steps.
READ_SIZE_BYTES = 1 << 20
_PROTOCOL = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^/?#\s]*@")


def strip_credentials(text: str) -> str:
    """Remove `user:password@` from every URL in `text`, which is a path or an error message."""
    return _CREDENTIALS.sub("", text)


def is_remote_path(path: str) -> bool:
    return _PROTOCOL.match(path) is not None


def open_filesystem(path: str) -> tuple[AbstractFileSystem, str]:
    """Return the fsspec file system of `path`, and the path within it."""
    import fsspec  # Slow to import, and not needed to read local files.

    if not is_remote_path(path):
        return fsspec.filesystem("file"), path
    filesystem, inner_path = fsspec.url_to_fs(path)
    # fsspec reuses instances, and a Dask worker outlives the job that cached a listing.
    filesystem.invalidate_cache()
    return filesystem, inner_path


def read_bounded(stream: Reader[bytes], max_size: int) -> bytes:
    """Read all of `stream`, or `max_size + 1` bytes, which show that it exceeds the limit."""
    chunks = []
    remaining_bytes = max_size + 1
    while remaining_bytes and (chunk := stream.read(min(remaining_bytes, READ_SIZE_BYTES))):
        chunks.append(chunk)
        remaining_bytes -= len(chunk)
    return b"".join(chunks)


class PeekableStream(RawIOBase):
    """Returns bytes as they arrive, so that a failed read discards no complete record."""

    def __init__(self, stream: Reader[bytes]) -> None:
        self._read_chunk: Callable[[int], bytes] = getattr(stream, "read1", stream.read)
        self._head = b""
        self._position = 0
        self.last_bytes = b""

    def peek(self, size: int) -> bytes:
        """Return the next `size` bytes, or all that remain, without consuming them."""
        while len(self._head) < size and (chunk := self._read_chunk(size - len(self._head))):
            self._head += chunk
        return self._head[:size]

    def read(self, size: int = READ_SIZE_BYTES) -> bytes:
        data, self._head = self._head[:size] or self._read_chunk(size), self._head[size:]
        self._position += len(data)
        self.last_bytes = (self.last_bytes + data[-4:])[-4:]
        return data

    def readinto(self, buffer: Buffer) -> int:
        return _fill_buffer(buffer, self.read)

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position


class StorageFile(RawIOBase):
    """Standard input, a local file or an fsspec file. Failures raise StorageError."""

    _file: Any = None

    def __init__(self, location: str, on_progress: Callable[[int], object]) -> None:
        self._location, self._on_progress = location, on_progress
        self.bytes_read = 0
        with translate_storage_errors(location):
            if location == STANDARD_INPUT:
                self._file = open(sys.stdin.fileno(), "rb", 0, closefd=False)  # noqa: SIM115
            elif is_remote_path(location):
                filesystem, path = open_filesystem(location)
                self._file = filesystem.open(path, "rb")
            else:
                self._file = Path(location).open("rb", 0)  # noqa: SIM115

    def readinto(self, buffer: Buffer) -> int:
        with translate_storage_errors(self._location):
            size = _fill_buffer(buffer, self._file.read)
        self.bytes_read += size
        self._on_progress(size)
        return size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return bool(self._file.seekable())

    def seek(self, offset: int, whence: int = SEEK_SET) -> int:
        return int(self._file.seek(offset, whence))

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
        super().close()


def _fill_buffer(buffer: Buffer, read: Callable[[int], bytes]) -> int:
    view = memoryview(buffer)
    data = read(len(view))
    view[: len(data)] = data
    return len(data)
