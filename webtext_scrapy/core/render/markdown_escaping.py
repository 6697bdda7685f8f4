"""Escape text, code, URLs and TeX, so that a Markdown parser reads back the same characters."""

import re
from urllib.parse import quote

from webtext_scrapy.core.content.raw_tex import DOLLAR_PAIR

# These are literal: an underscore inside a word, an ampersand that cannot start an entity, and a
# less-than sign before a space.
_SPECIAL_CHARACTER = re.compile(
    r"[\\`*\[\]<~_&](?:(?<![_&<])|(?<=_)(?:(?<![^\W_]_)|(?![^\W_]))|(?<=&)(?=#?\w*(?:;|$))"
    r"|(?<=<)(?!=? ))"
)
_DOLLAR_PAIR = re.compile(DOLLAR_PAIR)
# GitHub links a bare URL up to the next white space, including any backslash or markup.
_BARE_URL = re.compile(
    r"(?<![A-Za-z])(?P<url>(?:(?:https?|ftp)://|www\.)[A-Za-z0-9][!#-;=?-\[\]-_a-z~]*)"
    r"(?P<rest>(?:(?!(?:https?|ftp)://|www\.)\S)*+)(?=(?P<space>\s)?)"
)
_TRAILING_PUNCTUATION = "?!.,:;'*"
_INVALID_URL_CHARACTER = re.compile(r"""[\s<>()\[\]\\`|"]""")
_ENTITY_START = re.compile(r"&(?=#?\w+;)")
_BACKTICKS = re.compile("`+")
# What would start a tag, an autolink, a link destination or a footnote reference.
_MARKUP_IN_TEX = re.compile(
    r"<(?=[/!?]|[A-Za-z][\w+.-]*+(?:[:/>]|\s++[\w:/>])|[^\s<>@]{1,64}+@)|\](?=\()|\[(?=\^)"
)


def escape_text(text: str) -> str:
    if _SPECIAL_CHARACTER.search(text):
        text = _SPECIAL_CHARACTER.sub(r"\\\g<0>", text)
    # Prices are not a valid pair of formula delimiters, and so need no escape.
    if "$" in text and _DOLLAR_PAIR.search(text):
        return text.replace("$", r"\$")
    return text


def escape_unlinked_text(text: str, *, is_followed_by_markup: bool = False) -> str:
    """Escape `text`, and delimit each bare URL that would absorb an escape or following markup."""
    if "://" not in text and "www." not in text:
        return escape_text(text)
    parts, position = [], 0
    for match in _BARE_URL.finditer(text):
        is_delimited = match["space"] or (match.end() == len(text) and not is_followed_by_markup)
        if is_delimited and escape_text(match[0]) == match[0] and "$" not in match[0]:
            continue
        url = match["url"].rstrip(_TRAILING_PUNCTUATION)
        for opening, closing in ("()", "[]"):
            url = url if opening in url else url.partition(closing)[0]
        prefix = escape_text(text[position : match.start()])
        if url.startswith("www."):
            link = f"[{escape_text(url)}]({escape_destination(f'http://{url}')})"
            parts.append(escape_trailing_bang(prefix) + link)
        else:
            parts.append(f"{prefix}<{url}>")
        position = match.start() + len(url)
    return "".join(parts) + escape_text(text[position:])


def escape_trailing_bang(markdown: str) -> str:
    """Prevent a final "!" from turning the link after `markdown` into an image."""
    return markdown[:-1] + r"\!" if markdown.endswith("!") else markdown


def escape_destination(url: str) -> str:
    return _ENTITY_START.sub("&amp;", _INVALID_URL_CHARACTER.sub(lambda item: quote(item[0]), url))


def sanitize_tex(tex: str) -> str:
    """Make `tex` inert for a parser without formulas, by adding spaces that TeX ignores."""
    return _MARKUP_IN_TEX.sub(r"\g<0> ", tex).replace("`", "‘")


def build_fence(code: str, min_length: int = 1) -> str:
    """Return more backticks than `code` has consecutively."""
    return "`" * max(min_length, max(map(len, _BACKTICKS.findall(code)), default=0) + 1)
