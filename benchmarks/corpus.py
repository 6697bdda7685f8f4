"""Read a directory of labelled pages. docs/benchmarks.md describes its layout."""

import gzip
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from webtext_scrapy.core.status import PageType

# The sets with a labelled body.
TEXT_SETS = ("chinese", "daniel", "news", "snippets", "wcxb", "magic", "docs", "harvest")
ALL_SETS = (*TEXT_SETS, "lists", "pagination", "dates")
# An allowlist, so that a new set is never trained on by accident.
TRAINING_SETS = ("news", "snippets", "wcxb", "magic", "docs", "harvest", "lists")

_LABEL_FILE = "labels.jsonl.gz"
# By the name of a set, or by the first word of a group. Every other page is an article.
_PAGE_TYPES = {
    "docs": PageType.DOCUMENTATION,
    "harvest": PageType.FORUM,
    "lists": PageType.LISTING,
    "collection": PageType.LISTING,
    "service": PageType.LANDING,
    **{page_type.value: page_type for page_type in PageType},
}


@dataclass(frozen=True, slots=True)
class Sample:
    """One page with its labels. `text` is None where the whole body is not labelled."""

    set_name: str
    id: str
    url: str | None
    site: str
    group: str | None
    path: Path
    encoding: str
    text: str | None
    expected_snippets: tuple[str, ...]
    forbidden_snippets: tuple[str, ...]
    title: str | None
    date: str | None
    author: str | None
    # The whole label, for the keys of single sets: code, posts, entries, kind, next_page.
    label: dict[str, Any] = field(compare=False, repr=False)

    @property
    def page_type(self) -> PageType:
        group = (self.group or "").partition("-")[0]
        return _PAGE_TYPES.get(self.set_name) or _PAGE_TYPES.get(group, PageType.ARTICLE)

    def read_bytes(self) -> bytes:
        return gzip.decompress(self.path.read_bytes())

    def read_html(self) -> str:
        return self.read_bytes().decode(self.encoding, "replace")


def load_samples(directory: Path, set_names: Iterable[str] = TEXT_SETS) -> list[Sample]:
    """Return the samples of those of `set_names` that `directory` contains."""
    samples = [
        _build_sample(directory / name, json.loads(line))
        for name in set_names
        if (directory / name).is_dir()
        for line in gzip.decompress((directory / name / _LABEL_FILE).read_bytes()).split(b"\n")
        if line
    ]
    if not samples:
        raise SystemExit(f"{directory} has no labelled pages: expected SET/{_LABEL_FILE}")
    return samples


def compute_corpus_hash(directory: Path) -> str:
    """Return a SHA-256 digest of the labels and pages of all sets."""
    digest = hashlib.sha256()
    for sample in load_samples(directory, ALL_SETS):
        digest.update(json.dumps(sample.label, sort_keys=True).encode() + sample.read_bytes())
    return digest.hexdigest()


def _build_sample(set_directory: Path, label: dict[str, Any]) -> Sample:
    has_text = set_directory.name in TEXT_SETS and "with" not in label
    return Sample(
        set_name=set_directory.name,
        id=label["id"],
        url=label.get("url") or None,
        site=label.get("site") or label["id"],
        group=label.get("group"),
        path=set_directory / "pages" / f"{label['id']}.html.gz",
        encoding=label["encoding"],
        text=label.get("text") or "" if has_text else None,
        expected_snippets=tuple(label.get("with", ())),
        forbidden_snippets=tuple(label.get("without", ())),
        title=label.get("title") or None,
        date=label.get("date") or None,
        author=label.get("author") or None,
        label=label,
    )
