"""Format the messages that go to standard error."""

from collections import Counter

from webtext_scrapy.batch.documents import SkipReason
from webtext_scrapy.batch.report import FAILED, UNCHANGED, WRITTEN
from webtext_scrapy.batch.streams import strip_credentials


def sanitize_message(text: str) -> str:
    """Return one line, without credentials or control characters: names and URLs are untrusted."""
    text = strip_credentials(text)
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def format_message(source_label: str, reason: str) -> str:
    return sanitize_message(f"webtext: {source_label}: {reason}")


def format_summary(counts: Counter[str]) -> str:
    parts = [f"{format_count(counts[WRITTEN], 'page')} written"]
    if counts[UNCHANGED]:
        parts.append(f"{format_count(counts[UNCHANGED], 'input')} already finished")
    if counts[FAILED]:
        parts.append(f"{counts[FAILED]:,} failed")
    if skip_counts := {reason: counts[reason] for reason in SkipReason if counts[reason]}:
        details = ", ".join(f"{reason}: {count:,}" for reason, count in skip_counts.items())
        parts.append(f"{sum(skip_counts.values()):,} skipped ({details})")
    return f"webtext: {', '.join(parts)}"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
