"""Expand paths into the files to read."""

import os
import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from webtext_scrapy.batch.documents import ReadFailure, ReadResult, SkipReason
from webtext_scrapy.batch.errors import StorageError, describe_error, translate_storage_errors
from webtext_scrapy.batch.streams import (
    STANDARD_INPUT,
    is_remote_path,
    open_filesystem,
    strip_credentials,
)

COMPRESSION_SUFFIX = re.compile(r"\.(?:gz|zst|bz2|xz)$", re.IGNORECASE)
PAGE_NAME = re.compile(
    r"(.*)\.(?:[sx]?html?|mht(?:ml)?|webarchive|warc)(?:\.(?:gz|zst|bz2|xz))?",
    re.IGNORECASE | re.DOTALL,
)
# "Webpage, complete" saves a page's frames in a directory with a localized suffix.
RESOURCE_DIRECTORY_NAME = re.compile(
    r"(.*)[-_.](?:files?|Dateien|fichiers|archivos|arquivos|ficheiros|bestanden|filer|pliki"
    r"|soubory|tiedostot|dosyalar|elemei)"
)


@dataclass(frozen=True, slots=True)
class InputFile:
    # The path for output and messages: as the user gave it, without credentials.
    source: str
    # The path to open, which does not depend on the working directory.
    location: str
    # The path below the directory that the user named. None if the user named this file.
    relative_path: str | None = None
    size_bytes: int = 0


# A downloaded page or a failed listing needs no more reading.
type Input = InputFile | ReadResult


def find_inputs(paths: Iterable[str | ReadResult], output: str | None = None) -> Iterator[Input]:
    """Yield the files below `paths` in name order, except the file or directory `output`."""
    excluded_location = output and get_location(output)
    for path in paths:
        if not isinstance(path, str) or isinstance(path, SkipReason):
            yield path
        elif is_remote_path(path):
            yield from _list_remote_path(path, excluded_location)
        elif path != STANDARD_INPUT and Path(path).is_dir():
            yield from _walk_directory(Path(path), "", excluded_location)
        else:
            yield _describe_local_file(path, None)


def get_location(path: str) -> str:
    if path == STANDARD_INPUT or is_remote_path(path):
        return path.rstrip("/")
    directory, name = os.path.split(path)
    return os.path.normpath(Path(directory).resolve() / name)


def get_page_stems(paths: Iterable[str]) -> set[str]:
    """Return the paths of saved pages, without their extensions."""
    return {match[1] for path in paths if (match := PAGE_NAME.fullmatch(path))}


def find_skip_reason(path: str, page_stems: Container[str]) -> SkipReason | None:
    """Return why to skip the relative `path`. The path of a directory ends with a slash."""
    if any(name.startswith(".") and name not in (".", "..") for name in path.split("/")):
        return SkipReason.HIDDEN
    for separator in re.finditer("/", path):
        match = RESOURCE_DIRECTORY_NAME.fullmatch(path, 0, separator.start())
        if match and match[1] in page_stems:
            return SkipReason.RESOURCE
    return None


def _describe_local_file(path: str, relative_path: str | None) -> InputFile:
    size_bytes = 0
    with suppress(OSError):  # Opening the file reports the error.
        size_bytes = 0 if path == STANDARD_INPUT else Path(path).stat().st_size
    return InputFile(path, get_location(path), relative_path, size_bytes)


def _walk_directory(directory: Path, prefix: str, excluded_location: str | None) -> Iterator[Input]:
    try:
        with os.scandir(directory) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield ReadFailure(str(directory), describe_error(error))
        return
    page_stems = get_page_stems(entry.name for entry in entries)
    resolved_directory = directory.resolve()
    for entry in entries:
        if str(resolved_directory / entry.name) == excluded_location:
            continue
        path, is_directory = directory / entry.name, entry.is_dir(follow_symlinks=False)
        name = f"{entry.name}/" if is_directory else entry.name
        if reason := find_skip_reason(name, page_stems):
            yield reason
        elif is_directory:
            yield from _walk_directory(path, prefix + name, excluded_location)
        elif path.is_file() or (PAGE_NAME.fullmatch(name) and not path.exists()):
            yield _describe_local_file(str(path), prefix + name)
        else:
            yield SkipReason.SPECIAL_FILE


def _list_remote_path(path: str, excluded_location: str | None) -> Iterator[Input]:
    """Expand an fsspec path: a file, a directory, or a pattern with `*`."""
    root = path.partition("*")[0].rpartition("/")[0] if "*" in path else path.rstrip("/")
    try:
        with translate_storage_errors(path):
            filesystem, inner_root = open_filesystem(root)
            if "*" in path:
                listing = filesystem.glob(inner_root + path.removeprefix(root), detail=True)
            else:
                listing = filesystem.find(inner_root, detail=True)
            if not listing:
                raise FileNotFoundError
    except StorageError as error:
        yield ReadFailure.from_error(strip_credentials(path), error)
        return
    sizes = {
        name.removeprefix(inner_root).lstrip("/"): details["size"] or 0
        for name, details in listing.items()
        if details["type"] == "file" and not name.endswith("/")
    }
    page_stems = get_page_stems(sizes)
    for name in sorted(sizes, key=lambda name: name.split("/")):
        location = f"{root}/{name}".rstrip("/")
        if excluded_location not in (None, root) and location.startswith(f"{excluded_location}/"):
            continue
        file = InputFile(strip_credentials(location), location, name or None, sizes[name])
        yield find_skip_reason(name, page_stems) or file
