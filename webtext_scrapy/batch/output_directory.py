"""A local or remote directory of output files, with a manifest for each input."""

import json
import posixpath
import re
import shutil
import uuid
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from typing import IO

from webtext_scrapy.batch.errors import translate_storage_errors
from webtext_scrapy.batch.report import Report
from webtext_scrapy.batch.streams import open_filesystem

MANIFEST_DIRECTORY = ".webtext"
TEMPORARY_DIRECTORY = f"{MANIFEST_DIRECTORY}/tmp"
# Common file systems allow 255 bytes in a name.
MAX_SLUG_BYTES = 100
OUTPUT_NAME = re.compile(r"[\w-]+-[0-9a-f]{16}\.\w+")


@dataclass(frozen=True, slots=True)
class Manifest:
    """What was written for one input."""

    # A hash of the input's version and the options. Empty while the output is being replaced.
    fingerprint: str
    file_sizes: dict[str, int]
    report: Report


def compute_hash(*values: object) -> str:
    return sha256(ascii(values).encode()).hexdigest()[:16]


def build_file_name(label: str, identity: object, extension: str) -> str:
    """Return a name that is valid on any file system, readable by `label`, unique by `identity`."""
    slug = "-".join(re.findall(r"\w+", label.lower()))
    slug = slug.encode()[:MAX_SLUG_BYTES].decode(errors="ignore").rstrip("-")
    return f"{slug or 'page'}-{compute_hash(identity)}{extension}"


class OutputDirectory:
    """All methods raise StorageError. `key` identifies an input and an output format."""

    def __init__(self, location: str) -> None:
        self._location = location
        with translate_storage_errors(location):
            self._filesystem, self._root = open_filesystem(location)
            # An object store has no directories, and publishes an object when its upload completes.
            self._is_object_store = bool(self._filesystem.async_impl)
            if not self._is_object_store:
                self._filesystem.makedirs(self._join_path(TEMPORARY_DIRECTORY), exist_ok=True)

    def read_manifest(self, key: str) -> Manifest | None:
        """Return None if the manifest is missing or damaged."""
        with (
            translate_storage_errors(self._location),
            suppress(FileNotFoundError, ValueError, KeyError, TypeError),
        ):
            data = json.loads(self._filesystem.cat_file(self._join_path(MANIFEST_DIRECTORY, key)))
            # These files may be deleted, so accept only names that `build_file_name` returns.
            sizes = {
                name: data["files"][name] for name in filter(OUTPUT_NAME.fullmatch, data["files"])
            }
            messages = [(label, text) for label, text in data["messages"]]
            return Manifest(data["fingerprint"], sizes, Report(Counter(data["counts"]), messages))
        return None

    def write_manifest(self, key: str, manifest: Manifest) -> None:
        data = {
            "fingerprint": manifest.fingerprint,
            "files": manifest.file_sizes,
            "counts": manifest.report.counts,
            "messages": manifest.report.messages,
        }
        self.publish_file(key, f"{MANIFEST_DIRECTORY}/{key}", BytesIO(json.dumps(data).encode()))

    def has_files(self, file_sizes: dict[str, int]) -> bool:
        with translate_storage_errors(self._location), suppress(FileNotFoundError):
            return all(
                self._filesystem.size(self._join_path(name)) == size
                for name, size in file_sizes.items()
            )
        return False

    def publish_file(self, key: str, name: str, content: IO[bytes]) -> None:
        """Create or replace the file `name` atomically."""
        path = self._join_path(name)
        temporary_path = self._join_path(TEMPORARY_DIRECTORY, f"{key}.{uuid.uuid4().hex}")
        content.seek(0)
        with translate_storage_errors(self._location):
            if self._is_object_store:
                # Without autocommit, a failed upload is not completed when the file closes.
                with self._filesystem.open(path, "wb", autocommit=False) as file:
                    shutil.copyfileobj(content, file)
                file.commit()
            else:
                with self._filesystem.open(temporary_path, "wb") as file:
                    shutil.copyfileobj(content, file)
                self._filesystem.mv(temporary_path, path)

    def remove_stale_files(self, key: str, names: set[str]) -> None:
        """Remove the files `names`, and the temporary files of `key` from a killed process."""
        with translate_storage_errors(self._location):
            paths = [self._join_path(name) for name in names]
            if not self._is_object_store:
                listing = self._filesystem.ls(self._join_path(TEMPORARY_DIRECTORY), detail=False)
                paths += [path for path in listing if posixpath.basename(path).startswith(key)]
            for path in paths:
                with suppress(FileNotFoundError):
                    self._filesystem.rm_file(path)

    def _join_path(self, *names: str) -> str:
        return posixpath.join(self._root, *names)
