"""Parse the names in a byline, or in a value that a page declares."""

import re
from collections.abc import Iterator
from itertools import pairwise

from webtext_scrapy.core.metadata.authors.cjk import CJK_LABEL_CHARACTER, find_cjk_names
from webtext_scrapy.core.metadata.authors.vocabulary import (
    AMBIGUOUS_TERMINATORS,
    AUTHORSHIP_PATTERN,
    CONJUNCTIONS,
    LABEL_PATTERN,
    LABEL_WORDS,
    NEWS_AGENCIES,
    ORGANIZATION_CONNECTIVES,
    ORGANIZATION_NOUNS,
    OTHER_CREDIT_PATTERN,
    PARTICLES,
    PLACEHOLDER_PATTERN,
    PREPOSITION_PATTERN,
    ROLES,
    TERMINATORS,
)
from webtext_scrapy.core.metadata.dates.vocabulary import get_month_number
from webtext_scrapy.core.utils.text import normalize_whitespace

_LABEL = re.compile(
    rf"(?:^|[\n|·•/,–—-] ?|{AUTHORSHIP_PATTERN} ){PREPOSITION_PATTERN}(?:\s?:\s*|\s+)"
    rf"|(?:^|[\s(|·•]){LABEL_PATTERN}\s?[:：]\s*|^{LABEL_PATTERN}\n"
)
_OTHER_CREDIT_SUFFIX = re.compile(rf"{OTHER_CREDIT_PATTERN}[\w-]*\W{{0,3}}$")
_OTHER_CREDIT = re.compile(rf"(?:\w+[ -])?{OTHER_CREDIT_PATTERN}\w*(?::|\s{PREPOSITION_PATTERN}\b)")
_MAX_CREDIT_CHARACTERS = 20
_TOKEN = re.compile(r"[^\s,;&/|·•()\[\]+]+|[^ ]")
_PLACEHOLDER = re.compile(PLACEHOLDER_PATTERN)
_NON_NAME = re.compile(
    r"https?:|www\.|@|^/|[{}<>]|: |——|[^\x00-\x7f]_|[编編][辑輯]|^(?:foto|photo|bild)s?\b"
)
_LIST_SEPARATOR = re.compile(r"\s*(?:[,;|、，；]|\s(?:and|und|et|og|och|&|/)\s)\s*")
_NAME_SUFFIX = re.compile(r"(?:jr|sr|ii|iii)\.?")
_TRAILING_ADDRESS = re.compile(r" [<(][^<>()]*[>)]$")
# The fast path: most declared names are two or three plain words.
_PLAIN_NAME = re.compile(r"\w{2,20} \w{2,20}(?: \w{2,20})?", re.ASCII)
_SPECIAL_WORDS = LABEL_WORDS | CONJUNCTIONS | ROLES | {"user", "foto", "photo"}
_INNER_NAME_WORDS = PARTICLES | {"thu", "sun"}
# "d'Arcy", "al-Amin", or a word in Hebrew, Arabic or an Indic script, which have no letter case.
_UNCAPITALIZED_NAME = re.compile(
    r"(?:[dl]['’]|[ae]l-)[A-Z]|(?!\d)[\u05d0-\u05ea\u0620-\u06ff\u0904-\u0dff]"
)
_STOP_WORDS = TERMINATORS | AMBIGUOUS_TERMINATORS | CONJUNCTIONS | LABEL_WORDS
_MAX_NAME_WORDS, _MAX_ORGANIZATION_WORDS, _MAX_NAME_CHARACTERS = 5, 10, 80
_MAX_VALUE_CHARACTERS = 1000
# A period after a longer word ends a sentence.
_MAX_ABBREVIATION_CHARACTERS = len("Prof.")


def clean_author_name(text: str) -> str | None:
    """Return the name or user name in `text` without its label, or None if it is not one."""
    name = normalize_whitespace(text[:_MAX_VALUE_CHARACTERS])
    if label := _LABEL.match(_to_lower(name)):
        name = name[label.end() :]
    name = re.sub(r"\s*(?:\b(?:says|said|wrote|schrieb|sagt)|[说說]道?)?\s*[:：]$", "", name)
    name = name.strip(" ,|·•–—")
    is_name = len(name) <= _MAX_NAME_CHARACTERS and name.count(" ") < _MAX_NAME_WORDS
    return name if is_name and any(map(str.isalpha, name)) and "://" not in name else None


def parse_declared_names(value: str, *, is_organization: bool = False) -> list[str]:
    """Return the names in a `value` that is meant to contain nothing else."""
    value = " ".join(value[:_MAX_VALUE_CHARACTERS].split())
    if _PLAIN_NAME.fullmatch(value) and _SPECIAL_WORDS.isdisjoint(value.lower().split()):
        return [value]
    if names := parse_cjk_names(value):
        return names
    if label := _LABEL.match(_to_lower(value)):
        value = value[label.end() :]
    value = _TRAILING_ADDRESS.sub("", value)
    if _NON_NAME.search(value.lower()):
        return []
    parts = _LIST_SEPARATOR.split(value)
    return _filter_names(
        [value]
        if (is_organization and not {",", "|"} & set(value)) or _is_single_name(value, parts)
        else parts
    )


def has_label_word(text: str) -> bool:
    """A fast precondition of `parse_labelled_names`."""
    if not text.isascii() and CJK_LABEL_CHARACTER.search(text):
        return True
    return not LABEL_WORDS.isdisjoint(text.lower().replace(":", " ").split())


def parse_labelled_names(text: str, following_text: str = "") -> list[str]:
    """Return the names after a label such as "By", in `following_text` if `text` ends there."""
    if names := parse_cjk_names(text):
        return names
    lower = _to_lower(text) + "\n"
    for label in _LABEL.finditer(lower):
        start = label.start()
        if _OTHER_CREDIT_SUFFIX.search(lower, max(start - _MAX_CREDIT_CHARACTERS, 0), start + 1):
            continue
        if names := parse_leading_names(text[label.end() :] or following_text):
            # `parse_cjk_names` found no name, so a Chinese word here is the next label.
            return names if "作者" not in label[0] or names[0].isascii() else []
    return []


def parse_cjk_names(text: str) -> list[str]:
    names = [] if text.isascii() else find_cjk_names(text)
    return [] if any(map(str.isascii, names)) else _filter_names(names)


def is_other_credit(text: str) -> bool:
    """Whether `text` credits a photographer, a reviewer or another non-author."""
    return _OTHER_CREDIT.match(text.lower()) is not None


def parse_leading_names(text: str) -> list[str]:
    """Return the names at the start of `text`, in which a line break separates elements."""
    first = text.partition("\n")[0]
    # A user name can be in lower case, but it has its own element.
    if first and " " not in first and first[0].isalpha() and not first[0].isupper():
        is_name = first not in _STOP_WORDS and "：" not in first and not _NON_NAME.search(first)
        return _filter_names([first]) if is_name else []
    return _filter_names([*_iterate_capitalized_names(text.removeprefix("the "))])


def _is_single_name(value: str, parts: list[str]) -> bool:
    """Whether the list separators in `value` belong to one name."""
    words = parts[0].split()
    if len(parts) < 2 or not words or ";" in value or " - " in value:
        return False
    if _is_organization(words):  # "Centers for Disease Control and Prevention"
        return not ORGANIZATION_CONNECTIVES.isdisjoint(words) or "," not in value
    if "," not in value:  # "Johnson & Johnson", "Bill and Melinda Gates Foundation"
        return len(words) == 1 and (parts[0] == parts[-1] or _is_organization(parts[-1].split()))
    # "Doe, Jane"
    return (
        len(parts) == 2
        and ", " in value
        and PARTICLES.issuperset(words[:-1])
        and words[-1].lower() != words[-1].upper()
    )


def _to_lower(text: str) -> str:
    """Preserve offsets: the lower case of "İ" has two characters."""
    return text.replace("İ", "I").lower()


def _is_organization(words: list[str]) -> bool:
    return any(word.lower().rstrip(".") in ORGANIZATION_NOUNS for word in words)


def _has_connective_second(words: list[str]) -> bool:
    return len(words) > 1 and words[1] in ("for", "of", "für")


def _iterate_capitalized_names(text: str) -> Iterator[str]:
    words: list[str] = []
    can_continue = True
    for token, next_token in pairwise([*_TOKEN.findall(text), ""]):
        # No person's name has "for" or "of" after its first word: "Friends of the Earth".
        is_connective = token in ORGANIZATION_CONNECTIVES and (
            _is_organization(words) or _has_connective_second([*words, token])
        )
        if is_connective and (next_token == "the" or _is_name_token(next_token, "", [])):
            words.append(token)
        elif token == "\n" or token in CONJUNCTIONS:
            can_continue = token != "\n" or (can_continue and not words)
            if words:
                yield " ".join(words)
            words = []
        elif can_continue and _is_name_token(token, next_token, words):
            words.append(token)
            if token[-1] == "." and len(token) > _MAX_ABBREVIATION_CHARACTERS:
                break
        else:
            is_prose = token.islower() and token not in _STOP_WORDS and next_token.islower()
            if len(words) == 1 and is_prose:
                return
            break
    if words:
        yield " ".join(words)


def _is_name_token(token: str, next_token: str, previous_words: list[str]) -> bool:
    if token in PARTICLES:
        return bool(previous_words) and (next_token[:1].isupper() or next_token in PARTICLES)
    word = token.rstrip(".").lower()
    is_capitalized = token[:1].isupper() or _UNCAPITALIZED_NAME.match(token)
    if not is_capitalized or token[-1] == ":" or word in TERMINATORS:
        return False
    if word in AMBIGUOUS_TERMINATORS:
        is_at_end = not next_token[:1].isalnum() or next_token in CONJUNCTIONS
        is_last_word = len(previous_words) == 1 or (bool(previous_words) and is_at_end)
        is_followed_by_name = next_token.istitle() and not get_month_number(next_token)
        return is_last_word or (is_followed_by_name and word in _INNER_NAME_WORDS)
    return not (next_token[:1].isdigit() and get_month_number(word))


def _filter_names(parts: list[str]) -> list[str]:
    """Remove placeholders, and the roles, degrees and affiliations that follow a name."""
    names: list[str] = []
    for part in parts:
        if names and _NAME_SUFFIX.fullmatch(part.lower()):
            names[-1] += f", {part}"
            continue
        words = part.strip(' -–—:"').split()
        is_organization = _is_organization(words)
        role_indexes = [i for i, word in enumerate(words) if word.lower().rstrip(".") in ROLES]
        if (names and (role_indexes or is_organization)) or (role_indexes and len(words) == 1):
            break
        # After a full name, a single word is a place or a degree.
        if names and len(words) == 1 and " " in names[0] and part not in NEWS_AGENCIES:
            continue
        # "Staff Writer" is a whole credit, and "Ann Rowe Staff Writer" is a name with a role.
        if role_indexes and role_indexes[0] >= 2 and not is_organization:
            words = words[: role_indexes[0]]
        name = " ".join(words)
        if words and len(words[-1]) > len("Inc."):
            name = name.removesuffix(".")
        max_words = _MAX_ORGANIZATION_WORDS if is_organization else _MAX_NAME_WORDS
        is_short = len(words) <= max_words and len(name) <= _MAX_NAME_CHARACTERS
        if (
            is_short
            and not _PLACEHOLDER.fullmatch(name.lower())
            and name.lower() not in LABEL_WORDS
        ):
            names.append(name)
    return names
