"""Read the translated messages of web software, and label each by its English original."""

import json
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from itertools import chain, pairwise
from pathlib import Path
from zlib import crc32

from babel.messages.mofile import read_mo

from training.barriers.phrase_book import Phrase, compute_fold

# A language, an English message and its translation.
type Translation = tuple[str, str, str]

# The first match decides.
_TOPIC_PATTERNS = {
    "script": r"(?:enable|requires?|without) javascript|^loading\W*$",
    "challenge": r"captcha|not a robot|against automated|automated (?:spam|queries)",
    "login": r"(?:must|need to|please) (?:be )?(?:log|sign)(?:ged|ed)? ?in\b|^(?:log|sign) ?in$"
    r"|login required|password.protected|enter your password|session (?:has )?expired",
    "denied": r"(?:access|permission)\b.*\bdenied|^forbidden"
    r"|you(?:r ip address)? ha\w+ been blocked"
    r"|(?:not|n.t) have (?:the )?(?:permission|authori[sz]ation)|permission error"
    r"|not (?:allowed|authori[sz]ed) to (?:access|view|read)|too many (?:requests|times)"
    r"|(?:page|site|access|request)\b.*\b(?:is|was|been) blocked",
    "missing": r"(?:page|file|site|url|address|post|content)\b.*(?:not(?: be)? found|n.t be found"
    r"|(?:not|n.t) exist|no longer (?:exists|available)|may have been (?:moved|deleted))"
    r"|^(?:not|nothing) found|no such (?:page|special page|file)",
    "maintenance": r"(?:for|under) (?:\w+ )*maintenance|temporarily (?:down|unavailable)",
    "failure": r"^error\W*$|error (?:has )?occurred|went wrong|try again later|timed out|time-?out"
    r"|(?:internal|server|database|fatal|critical|network|unknown|unexpected|connection) error"
    r"|(?:server|site|page|proxy|host|connection|request|url)\b.*(?:(?:not|n.t) be (?:reached"
    r"|loaded|displayed|processed|completed|established)|unreachable|unavailable|overloaded"
    r"|refused|was (?:reset|interrupted|closed)|(?:isn.t|not) (?:working|responding)|failed"
    r"|invalid response|too long to respond)|(?:not|n.t|unable to|failed to) (?:connect|reach)"
    r"|contact (?:your|the|a) (?:\w+ )?administrator",
}
_TOPIC_REGEXES = {topic: re.compile(pattern) for topic, pattern in _TOPIC_PATTERNS.items()}
# A message with one of these words and no topic is ambiguous, and is left out.
_AMBIGUOUS = re.compile(
    r"not\b|n.t\b|\bno\b|error|fail|unable|invalid|block|log.?in|sign|password|cookie|sorry|again"
    r"|access|permi|verif|unavailable|problem|load|privacy|subscri|secur|denied|expire|wait"
)
_MARKUP = re.compile(r"<[^<>]*>|%(?:\d\$|\(\w+\))?[sd]|\$\d|\[\[[^\]|]*\||\[\[|\]\]|''+")
_TEMPLATE = re.compile(r"[{}\n]|https?:")
_MAX_TITLE_WORDS, _MAX_CHARACTERS = 5, 240
# For each language.
_MAX_TOPIC_PHRASES, _MAX_NEUTRAL_PHRASES = 150, 700
_LANGUAGE_ALIASES = {"zh-tw": "zh-Hant", "zh-hant": "zh-Hant", "zh-hk": "zh-Hant", "fil": "tl"}


def load_catalog_phrases(root: Path) -> Iterator[Phrase]:
    """`root` holds the unpacked packages. The languages are those that Chromium ships."""
    chromium = [*_read_chromium(root)]
    languages = {_normalize_language(language) for language, _, _ in chromium}
    topics: dict[str, str | None] = {}
    groups: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for code, english, text in chain(chromium, _read_gettext(root), _read_mediawiki(root)):
        language = _normalize_language(code)
        if language in languages and (text != english or language == "en"):
            if english not in topics:
                topics[english] = find_topic(_strip_markup(english).lower())
            if (topic := topics[english]) and not _TEMPLATE.search(text):
                groups[language, topic][english] = text
    for (language, topic), texts in groups.items():
        limit = _MAX_NEUTRAL_PHRASES if topic == "neutral" else _MAX_TOPIC_PHRASES
        for english in sorted(texts, key=lambda text: crc32(text.encode()))[:limit]:
            is_title = len(english.split()) <= _MAX_TITLE_WORDS
            fold = compute_fold(re.sub(r"\W", "", english.lower()))
            yield Phrase(_strip_markup(texts[english]), topic, language, is_title, fold, "catalog")


def find_topic(english: str) -> str | None:
    if not 3 < len(english) <= _MAX_CHARACTERS:
        return None
    topic = next((name for name, regex in _TOPIC_REGEXES.items() if regex.search(english)), None)
    return topic or (None if _AMBIGUOUS.search(english) else "neutral")


def _strip_markup(text: str) -> str:
    return " ".join(unescape(_MARKUP.sub("", text)).split())


def _normalize_language(code: str) -> str:
    code = code.lower().replace("_", "-")
    return _LANGUAGE_ALIASES.get(code, code.partition("-")[0])


def _read_chromium(root: Path) -> Iterator[Translation]:
    directory = root / "usr/lib/chromium/locales"
    originals = _read_pak(directory / "en-GB.pak")
    for path in sorted(directory.glob("*.pak")):
        if "_" not in path.stem:  # The others are variants for grammatical gender.
            for key, text in _read_pak(path).items():
                yield path.stem, originals.get(key, ""), text


def _read_pak(path: Path) -> dict[int, str]:
    """Read the uncompressed strings of a version 5 data pack."""
    data = path.read_bytes()
    (count,) = struct.unpack_from("<H", data, 8)
    texts = {}
    for (key, start), (_, end) in pairwise(struct.iter_unpack("<HI", data[12 : 18 + 6 * count])):
        with suppress(UnicodeDecodeError):
            texts[key] = data[start:end].decode()
    return texts


def _read_gettext(root: Path) -> Iterator[Translation]:
    wordpress = root.glob("usr/share/wordpress/wp-content/languages/[a-z][a-z][._]*")
    django = root.glob("usr/lib/python3/dist-packages/django/**/LC_MESSAGES/django.mo")
    for path in sorted(path for path in (*wordpress, *django) if path.suffix == ".mo"):
        language = path.parts[-3] if path.stem == "django" else path.stem
        # Babel rejects the headers of some catalogs.
        with path.open("rb") as file, suppress(ValueError):
            for message in read_mo(file):
                if isinstance(message.id, str) and isinstance(message.string, str):
                    yield language, message.id, message.string
                    yield "en", message.id, message.id


def _read_mediawiki(root: Path) -> Iterator[Translation]:
    for name in ("languages", "extensions-core/ConfirmEdit"):
        directory = root / "usr/share/mediawiki" / name / "i18n"
        originals = json.loads((directory / "en.json").read_bytes())
        for path in sorted(directory.glob("*.json")):
            if len(path.stem) == 2 or path.stem.startswith(("zh-han", "pt-")):
                for key, text in json.loads(path.read_bytes()).items():
                    if isinstance(text, str):
                        yield path.stem, originals.get(key, ""), text
