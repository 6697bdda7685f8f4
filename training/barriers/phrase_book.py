"""Labelled lines of text, indexed for the page generator. phrases/ is model-written."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from benchmarks.folds import normalize_site
from webtext_scrapy.core.barriers.messages import MessageType

# Most topics have three phrases in a language, so more folds would leave some empty.
FOLD_COUNT = 3
BLOCKED_TOPICS = ("challenge", "login", "consent", "denied")
ERROR_TOPICS = ("missing", "failure", "maintenance")
MESSAGE_TYPES = {
    **dict.fromkeys(BLOCKED_TOPICS, MessageType.BLOCKED),
    **dict.fromkeys(ERROR_TOPICS, MessageType.ERROR),
    "paywall": MessageType.PAYWALL,
    "script": MessageType.SCRIPT,
}


class Phrase(NamedTuple):
    text: str
    # A key of `MESSAGE_TYPES`, or any other name for `MessageType.OTHER`.
    topic: str
    language: str
    is_title: bool
    fold: int
    # "written", "catalog", "stock" or "corpus".
    source: str

    @property
    def message_type(self) -> MessageType:
        return MESSAGE_TYPES.get(self.topic, MessageType.OTHER)


def compute_fold(key: str) -> int:
    return crc32(key.encode()) % FOLD_COUNT


def compute_site_fold(site: str) -> int:
    return compute_fold(normalize_site(site))


def load_written_phrases() -> Iterator[Phrase]:
    for path in sorted(Path(__file__).with_name("phrases").glob("*.toml")):
        for topic, groups in tomllib.loads(path.read_text("utf-8")).items():
            for group, texts in groups.items():
                for index, text in enumerate(texts):
                    # Rotated by language, so that no fold lacks a phrase in every language.
                    fold = (index + compute_fold(path.stem + topic + group)) % FOLD_COUNT
                    yield Phrase(text, topic, path.stem, group == "titles", fold, "written")


class PhraseBook:
    """The phrases of one fold."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._texts: dict[tuple[str, str, str, bool], list[str]] = defaultdict(list)
        for phrase in phrases:
            key = phrase.source, phrase.language, phrase.topic, phrase.is_title
            self._texts[key].append(phrase.text)

    def get_texts(self, source: str, language: str, topic: str, is_title: bool) -> list[str]:
        return self._texts.get((source, language, topic, is_title), [])

    def get_languages(self, source: str) -> list[str]:
        return sorted({key[1] for key in self._texts if key[0] == source})
