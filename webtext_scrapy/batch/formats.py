"""Serialize a page as a JSON line, text or Markdown."""

import json
import re
from collections.abc import Mapping
from enum import StrEnum

from webtext_scrapy.core.fields import FIELDS
from webtext_scrapy.core.page import Page
from webtext_scrapy.core.render.markdown import render_heading

# Every JSON line and all front matter starts with these keys.
ORIGIN_KEYS = ("source", "url")
# The two omitted fields repeat the text, and take time to build.
DEFAULT_FIELDS = tuple(name for name in FIELDS if name not in ("markdown", "html"))
FRONT_MATTER_FIELDS = ("title", "published", "authors", "language")

# `json` leaves these unescaped. Terminals obey C1 controls, YAML rejects them, and a file name
# that is not UTF-8 holds lone surrogates.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# A renderer without front matter support would treat these as HTML and links.
_UNSAFE_IN_MARKDOWN = re.compile(r"<|(?<=\])\(")


class Format(StrEnum):
    JSONL = "jsonl"
    TEXT = "text"
    MARKDOWN = "markdown"


FILE_EXTENSIONS = {Format.JSONL: ".jsonl", Format.TEXT: ".txt", Format.MARKDOWN: ".md"}
# No text contains a form feed, so a program can split on it.
PAGE_SEPARATORS = {Format.JSONL: b"", Format.TEXT: b"\f\n", Format.MARKDOWN: b"\n---\n\n"}


def format_json(value: object) -> str:
    return _UNSAFE_IN_JSON.sub(_escape_character, json.dumps(value, ensure_ascii=False))


def format_front_matter(record: Mapping[str, object]) -> str:
    """Return `record` as YAML front matter. The values are JSON, which is a subset of YAML."""
    lines = "".join(f"{key}: {format_json(value)}\n" for key, value in record.items())
    return f"---\n{_UNSAFE_IN_MARKDOWN.sub(_escape_character, lines)}---\n\n"


def format_article(page: Page, output_format: Format) -> str:
    """Return the title and body as text or Markdown, or "" if the body is empty."""
    title, body = page.title, page.text if output_format == Format.TEXT else page.markdown
    if title and output_format == Format.MARKDOWN:
        title = render_heading(title, 1)
    return body and (f"{title}\n\n{body}\n" if title else f"{body}\n")


def _escape_character(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"
