"""Distinguish HTML from other formats by content."""

import re

_SNIFF_BYTES = 1024
_OTHER_FORMAT = re.compile(
    rb"""\s*+(?:%PDF-|\{\\rtf|[\[{][\s\[{]*+"|"""
    rb"(?:<[?!][^>]*+>\s*+)*+<(?:rss|feed|rdf:RDF|urlset|sitemapindex|svg)[\s>](?!.*<html))",
    re.DOTALL,
)
_TAG = re.compile(rb"<[a-zA-Z!][^<>]*+>")
_BINARY_BYTE = re.compile(rb"[\x00-\x08]")
_DOCUMENT_START = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?xml[^>]*+>|<!--[^>]*+>)*+"
    rb"<(?:!doctype\s+html|html|head|body|meta|main|article|div|h1|p)[\s>]",
    re.IGNORECASE,
)
_MARKUP_START = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)*+[ \t\r\n]*+<[a-zA-Z!?]")
_ROOT_TAG = re.compile(rb"<(?:!doctype\s+html|html)[\s>]", re.IGNORECASE)


def can_be_html(data: bytes) -> bool:
    """For input that is declared as HTML: whether `data` has a tag and is no other format."""
    prefix = data[:_SNIFF_BYTES]
    if _OTHER_FORMAT.match(prefix):
        return False
    tag = _TAG.search(data)
    return tag is not None and not _BINARY_BYTE.search(prefix, 0, tag.start())


def starts_like_html(data: bytes) -> bool:
    """For input of unknown type: whether `data` starts as an HTML document does."""
    return _DOCUMENT_START.match(data) is not None


def starts_with_markup(data: bytes) -> bool:
    """Whether `data`, in any encoding, starts with a tag, a comment or a declaration."""
    return _MARKUP_START.match(_drop_utf16_nuls(data[:_SNIFF_BYTES])) is not None


def has_html_root(data: bytes) -> bool:
    """Whether `data` is text with a doctype or <html> tag, perhaps after a server's notice."""
    data = _drop_utf16_nuls(data)
    root = _ROOT_TAG.search(data)
    return root is not None and not _BINARY_BYTE.search(data, 0, root.start()) and can_be_html(data)


def _drop_utf16_nuls(data: bytes) -> bytes:
    """Make the ASCII characters of UTF-16 searchable."""
    is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff", b"<\0"))
    return data.translate(None, bytes(range(9))) if is_utf16 else data
