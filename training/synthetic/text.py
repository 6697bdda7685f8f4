"""Text for generated pages: one training page's sentences, and fixed phrases in its script."""

import re
import tomllib
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from random import Random

_SENTENCE = re.compile(r"[^\n.!?。！？]{12,300}[.!?。！？]")
_HAN = re.compile("[\u4e00-\u9fff]")
_SLOT = re.compile(r"\{(\w+)\}")
_PUNCTUATION = re.compile(r"[^\w ]")
# A text with fewer sentences would repeat itself on every page made from it.
MIN_SENTENCE_COUNT = 12
_FIRST_DAY, _MINUTES = datetime(2005, 1, 1), 20 * 365 * 24 * 60


@cache
def _load_phrases(language: str) -> dict[str, list[str]]:
    table = tomllib.loads(
        (Path(__file__).parent / "phrases" / f"{language}.toml").read_text("utf-8")
    )
    return {
        category: [entry.strip() for entry in text.split("¦")] for category, text in table.items()
    }


def choose_phrase(language: str, category: str, random: Random) -> str:
    """Return a phrase with its {slots} unfilled."""
    return random.choice(_load_phrases(language)[category])


def split_sentences(text: str) -> list[str]:
    return list(dict.fromkeys(re.sub("[<&]", "", s).strip() for s in _SENTENCE.findall(text)))


def is_chinese(text: str) -> bool:
    return 3 * len(_HAN.findall(text)) > len(text)


class TextGenerator:
    def __init__(self, text: str, random: Random) -> None:
        self._random = random
        self._sentences = split_sentences(text)
        self._next_index = random.randrange(len(self._sentences))
        self.is_chinese = is_chinese(text)
        self._language = "zh" if self.is_chinese else "en"
        self._date_format = choose_phrase(self._language, "dates", random)
        self.site = self.create_phrase("sites")

    def create_prose(self, minimum: int = 1, maximum: int = 3) -> str:
        first = self._next_index
        self._next_index += self._random.randint(minimum, maximum)
        chosen = [
            self._sentences[index % len(self._sentences)]
            for index in range(first, self._next_index)
        ]
        return ("" if self.is_chinese else " ").join(chosen)

    def create_words(self, minimum: int = 4, maximum: int = 10) -> str:
        """Return a run of words with no punctuation, as in a headline."""
        text = _PUNCTUATION.sub("", " ".join(self._random.sample(self._sentences, 2)))
        count = self._random.randint(minimum, maximum)
        words = re.findall(r"\S\S?", text) if self.is_chinese else text.split()
        start = self._random.randint(0, max(0, len(words) - count))
        return ("" if self.is_chinese else " ").join(words[start : start + count]).capitalize()

    def create_date(self) -> str:
        moment = _FIRST_DAY + timedelta(minutes=self._random.randrange(_MINUTES))
        return moment.strftime(self._date_format)

    def create_number(self) -> str:
        return str(self._random.randrange(10 ** self._random.randint(1, 5)))

    def create_phrase(self, category: str) -> str:
        phrase = choose_phrase(self._language, category, self._random)
        return _SLOT.sub(lambda slot: self._fill_slot(slot[1]), phrase)

    def _fill_slot(self, slot: str) -> str:
        match slot:
            case "date":
                return self.create_date()
            case "n":
                return self.create_number()
            case "words":
                return self.create_words(2, 7)
        return self.create_phrase(f"{slot}s")
