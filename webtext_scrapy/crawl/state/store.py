"""The state file: an SQLite database of visited pages and unfinished requests."""

import re
import sqlite3
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from w3lib.url import canonicalize_url

APPLICATION_ID = int.from_bytes(b"WTXT")
FORMAT_VERSION = 1
KEY_BYTES = 16
# The pages of a site share most of their links.
MAX_CACHED_KEYS = 20_000
# A pending request is no longer repeated after its page was missing this many times.
MAX_MISSING_COUNT = 5
# A server adds these to its links until the client has a cookie, so they differ between runs.
SESSION_ID = re.compile(r"(?i);jsessionid=[^?#/]*|(?<=[?&])(?:jsessionid|phpsessid)=[^&#]*")
SCHEMA = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE pages (key BLOB PRIMARY KEY, state INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE pending (
    key BLOB PRIMARY KEY,
    root BLOB NOT NULL,
    request BLOB NOT NULL,
    missing_count INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX pending_by_root ON pending (root);
CREATE TABLE finished_roots (root BLOB PRIMARY KEY) WITHOUT ROWID;
COMMIT;
"""


class StateError(Exception):
    """The crawl cannot use WEBTEXT_STATE. The message names the file and the cause."""


class PageState(IntEnum):
    """The values are stored, and a page's state only increases."""

    UNKNOWN = 0
    DISCOVERED = 1  # linked to, but it has produced no article
    WRITTEN = 2
    WRITTEN_WITH_LINKS = 3  # its callback also yielded requests
    WRITTEN_LISTING = 4  # it also has entries, so each run fetches it for its links


@lru_cache(MAX_CACHED_KEYS)
def compute_key(url: str, method: str = "GET", body: bytes = b"") -> bytes:
    url = SESSION_ID.sub("", url)
    data = f"{method} {canonicalize_url(url, keep_fragments=True)} ".encode() + body
    return blake2b(data, digest_size=KEY_BYTES).digest()


class StateStore:
    """Changes take effect at `commit`. A root is the key of a start request."""

    def __init__(self, path: Path) -> None:
        """Lock and validate the file, or create it. A `StateError` leaves it unchanged."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(path, timeout=0)
        except (OSError, sqlite3.Error) as error:
            raise StateError(f"{path}: cannot open the state file: {error}") from None
        try:
            self._prepare_database()
        except (sqlite3.Error, ValueError) as error:
            self._connection.close()
            raise StateError(f"{path}: {_describe_error(error)}") from None

    def get_state(self, key: bytes) -> PageState:
        row = self._connection.execute("SELECT state FROM pages WHERE key = ?", (key,)).fetchone()
        return PageState(row[0]) if row else PageState.UNKNOWN

    def set_state(self, keys: Iterable[bytes], state: PageState) -> None:
        self._connection.executemany(
            "INSERT INTO pages VALUES (?, ?) "
            "ON CONFLICT DO UPDATE SET state = excluded.state WHERE state < excluded.state",
            ((key, state) for key in keys),
        )

    def add_pending(self, key: bytes, root: bytes, request: bytes) -> None:
        statement = "INSERT OR IGNORE INTO pending (key, root, request) VALUES (?, ?, ?)"
        self._connection.execute(statement, (key, root, request))

    def remove_pending(self, keys: Iterable[bytes]) -> None:
        self._connection.executemany("DELETE FROM pending WHERE key = ?", zip(keys, strict=True))

    def count_missing(self, key: bytes) -> None:
        execute = self._connection.execute
        execute("UPDATE pending SET missing_count = missing_count + 1 WHERE key = ?", (key,))
        execute(
            "DELETE FROM pending WHERE key = ? AND missing_count >= ?", (key, MAX_MISSING_COUNT)
        )

    def list_pending(self, root: bytes) -> list[tuple[bytes, bytes]]:
        """Return the key and the serialized request of each unfinished page below `root`."""
        query = "SELECT key, request FROM pending WHERE root = ? ORDER BY rowid"
        return self._connection.execute(query, (root,)).fetchall()

    def start_root(self, root: bytes) -> bool:
        """Mark `root` as unfinished, and return whether its previous crawl had finished."""
        statement = "DELETE FROM finished_roots WHERE root = ?"
        return bool(self._connection.execute(statement, (root,)).rowcount)

    def finish_roots(self, roots: Iterable[bytes]) -> None:
        statement = "INSERT OR IGNORE INTO finished_roots VALUES (?)"
        self._connection.executemany(statement, zip(roots, strict=True))

    def commit_changes(self) -> None:
        self._connection.commit()

    def close(self) -> None:
        """Discard the uncommitted changes, and release the lock."""
        self._connection.close()

    def _prepare_database(self) -> None:
        execute = self._connection.execute
        # The lock lasts until the connection closes or the process ends.
        self._connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        [application_id], [version], [table_count] = (
            execute(query).fetchone()
            for query in (
                "PRAGMA application_id",
                "PRAGMA user_version",
                "SELECT count(*) FROM sqlite_schema",
            )
        )
        if table_count and application_id != APPLICATION_ID:
            raise ValueError("it is another program's database, not a state file")
        if version > FORMAT_VERSION:
            raise ValueError(
                f"its format version {version} is newer than {FORMAT_VERSION}: "
                "upgrade webtext-scrapy"
            )
        if (result := execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(result.splitlines()[-1])
        if not table_count:
            self._connection.executescript(SCHEMA)
        execute("SELECT 1 FROM pages, pending, finished_roots LIMIT 0")
        # A commit needs no fsync: after a power failure, the last pages are written again.
        self._connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")


def _describe_error(error: Exception) -> str:
    if isinstance(error, sqlite3.OperationalError) and error.sqlite_errorname != "SQLITE_ERROR":
        is_locked = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        reason = "another process is using it" if is_locked else error
        return f"cannot open the state file: {reason}"
    if isinstance(error, sqlite3.DatabaseError):
        return f"it is damaged, or is not a state file ({error}). Restore it, or use a new file"
    return str(error)
