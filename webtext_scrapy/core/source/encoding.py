"""Decide whether to trust a page's charset label. Decoding and detection are frostwork's."""

import re
from typing import cast

from frostwork import encoding as charsets

# What servers call everything by default ("ISO-8859-1"). No byte is invalid in it.
_SERVER_DEFAULT = "windows-1252"
# Words of other scripts are runs of differing high bytes. Western text has such bytes singly.
_NON_WESTERN_RUN = re.compile(rb"(?:([\x80-\x9f\xa1-\xff])(?!\1)){4}")
# A label survives one invalid sequence, or one for this many non-ASCII characters.
_CHARACTERS_PER_ERROR = 20


def choose_encoding(body: bytes, label: str | None = None, url: str | None = None) -> str:
    """Return the codec that a browser picks for `body`, unless the bytes contradict it."""
    chosen = charsets.detect_encoding(body, label, url=url)
    if not body.isascii() and not chosen.startswith("UTF-16"):
        guess = charsets.autodetect_encoding(body)
        if guess == "UTF-8" or _is_plausible(body, "UTF-8"):  # No text is UTF-8 by accident.
            chosen = "UTF-8"
        elif not _is_plausible(body, chosen):
            chosen = charsets.autodetect_encoding(body, url=url)
        elif chosen == _SERVER_DEFAULT and guess == charsets.declared_encoding(body):
            chosen = guess
    return cast(str, charsets.codec_name(chosen))


def convert_to_utf8(body: bytes, codec: str) -> bytes:
    if codec == "utf-8" and charsets.autodetect_encoding(body) == "UTF-8":
        return body
    return charsets.decode(body, codec).encode("utf-8", "replace")


def _is_plausible(body: bytes, encoding: str) -> bool:
    text = charsets.decode(body, encoding).removeprefix("\ufeff")
    error_count = text.count("\ufffd")
    valid_count = len(text) - len(text.encode("ascii", "ignore")) - error_count
    if encoding == _SERVER_DEFAULT:
        error_count = len(_NON_WESTERN_RUN.findall(body))
    return valid_count > 0 and error_count <= max(1, valid_count // _CHARACTERS_PER_ERROR)
