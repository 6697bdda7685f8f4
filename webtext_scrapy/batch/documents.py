"""The results of reading an input: documents, failures and skipped files or records."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from webtext_scrapy.batch.errors import StorageError, describe_error


@dataclass(frozen=True, slots=True)
class InputDocument:
    source: str
    body: bytes
    url: str | None = None
    charset: str | None = None
    # The path below the directory or archive that the user named, if any.
    relative_path: str | None = None
    fetched_at: datetime | None = None
    # The rest describe a WARC record. `codings` are in the order that the server applied them.
    is_warc_record: bool = False
    codings: tuple[str, ...] = ()
    content_length: int = 0
    is_truncated: bool = False

    @property
    def source_label(self) -> str:
        return f"{self.source}: {self.url}" if self.is_warc_record else self.source


@dataclass(frozen=True, slots=True)
class ReadFailure:
    """An input, or the remainder of one, that could not be read."""

    source_label: str
    reason: str
    # True if the storage failed, and False if the data is damaged.
    is_retryable: bool = False

    @classmethod
    def from_error(cls, source_label: str, error: Exception) -> ReadFailure:
        return cls(source_label, describe_error(error), isinstance(error, StorageError))


class SkipReason(StrEnum):
    """Why a file or record has no output. The values appear in the closing summary."""

    NOT_HTML = "not HTML"
    HIDDEN = "hidden"
    RESOURCE = "resources of a saved page"
    SPECIAL_FILE = "link or special file"
    RECORD_TYPE = "WARC record without a response"
    HTTP_STATUS = "redirect or HTTP error"
    NO_ARTICLE = "no article"


type ReadResult = InputDocument | ReadFailure | SkipReason
