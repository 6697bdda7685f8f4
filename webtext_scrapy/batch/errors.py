"""The exceptions of damaged data and of failing storage, and their messages."""

import zlib
from collections.abc import Iterator
from compression.zstd import ZstdError
from contextlib import contextmanager
from lzma import LZMAError
from tarfile import TarError
from zipfile import BadZipFile

import brotli

# What decompressing or unpacking damaged data raises. `zipfile` raises RuntimeError for an
# encrypted member or an unknown compression method, and `email` for excessive nesting.
DATA_ERRORS: tuple[type[Exception], ...] = (
    *(OSError, EOFError, ValueError, RuntimeError),
    *(zlib.error, brotli.error, ZstdError, LZMAError, TarError, BadZipFile),
)


class StorageError(Exception):
    """A file system failed. This is not an OSError, which decoders treat as damaged data."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(path, reason)
        self.path, self.reason = path, reason

    def __str__(self) -> str:
        return self.reason


@contextmanager
def translate_storage_errors(path: str) -> Iterator[None]:
    """Raise StorageError for any exception: each fsspec backend has exception types of its own."""
    try:
        yield
    except FileNotFoundError as error:
        raise StorageError(path, "No such file or directory") from error
    except Exception as error:
        raise StorageError(path, describe_error(error)) from error


def describe_error(error: Exception) -> str:
    if isinstance(error, EOFError):
        return "cut off: the data ends early"
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


def describe_size_limit(max_size: int) -> str:
    return f"larger than {max_size:,} bytes: raise --max-size to read it"
