"""Counts and messages about converted inputs, for the caller to print."""

from collections import Counter
from dataclasses import dataclass, field

# The keys of `Report.counts`, besides the values of `SkipReason`.
WRITTEN = "written"
FAILED = "failed"
UNCHANGED = "unchanged"


@dataclass(frozen=True, slots=True)
class Report:
    counts: Counter[str] = field(default_factory=Counter)
    # Pairs of a source label and a warning or error.
    messages: list[tuple[str, str]] = field(default_factory=list)

    @classmethod
    def from_failure(cls, source_label: str, reason: str) -> Report:
        return cls(Counter([FAILED]), [(source_label, reason)])

    def merge_report(self, other: Report) -> None:
        self.counts.update(other.counts)
        self.messages.extend(other.messages)
