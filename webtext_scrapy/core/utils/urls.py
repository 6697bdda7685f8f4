"""Resolve URL references, and reject schemes that could run or embed content."""

import re
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

from frostwork.encoding import codec_name

WEB_SCHEMES = ("http", "https")
FILE_SCHEMES = (*WEB_SCHEMES, "ftp")
LINK_SCHEMES = (*FILE_SCHEMES, "mailto", "tel")

# Browsers drop tabs and line breaks anywhere in a URL. No other control is valid in one either.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_ORIGIN = re.compile(r"https?://[\w.:-]++(?=[/?#]|$)")
_ABSOLUTE_PATH = re.compile(r"(?:/(?![/.])[^/\\]*+)++")
_CREDENTIALS = re.compile(r"^([^/?#]*+//)[^/?#]*@")
_URL_PARTS = re.compile(r"((?:[^/?#:]*+:)?+(?://[^/?#]*+)?+)([^?#]*+)(.*+)", re.DOTALL)
_EMPTY_SEGMENT = re.compile(r"(?<=/)(?=/)")
_SCHEME = re.compile(r"([^/?#:]*):")


@dataclass(frozen=True, slots=True)
class UrlResolver:
    """Resolves references as a browser does. With an empty `base_url`, they stay relative."""

    page_url: str
    base_url: str
    # The page's codec, in which its server expects query strings.
    encoding: str | None = None

    def resolve_url(
        self, reference: str | None, schemes: tuple[str, ...] = WEB_SCHEMES
    ) -> str | None:
        """Return the absolute URL, or None if its scheme is not in `schemes`."""
        url = join_url(self.base_url, reference)
        scheme = get_scheme(url)
        # Only a page that was read from disk may point to the disk.
        is_allowed = (
            not scheme or scheme in schemes or scheme == "file" == get_scheme(self.base_url)
        )
        if not url or not is_allowed:
            return None
        return url if url.isascii() else _encode_url(url, self.encoding)


def _encode_url(url: str, encoding: str | None) -> str:
    """Percent-encode `url` as Scrapy does, unless any client would encode it the same way."""
    codec = codec_name(encoding or "")
    if codec is None or codec.startswith("utf"):
        return url
    from w3lib.url import safe_url_string  # Slow to import, and few pages need it.

    try:
        return safe_url_string(url, codec)
    except ValueError:
        return url


def remove_credentials(url: str) -> str:
    return _CREDENTIALS.sub(r"\1", url)


def join_url(base_url: str, reference: str | None) -> str:
    """Resolve `reference` against `base_url`. Return "" if it is blank or malformed."""
    if not reference:
        return ""
    if not reference.isprintable():
        reference = _CONTROLS.sub("", reference)
    reference = reference.strip().replace(" ", "%20")
    # `urljoin` is slow, and most references do not need it.
    if not reference or _ORIGIN.match(reference):
        return reference
    if _ABSOLUTE_PATH.fullmatch(reference) and (origin := _ORIGIN.match(base_url)):
        return origin[0] + reference
    path, separator, query = reference.partition("?")
    reference = _mark_empty_segments(path.replace("\\", "/") + separator + query)
    try:
        return urljoin(_mark_empty_segments(base_url), reference).replace("\0", "")
    except ValueError:
        return ""


def _mark_empty_segments(url: str) -> str:
    """`urljoin` drops the empty segments of a path, and browsers keep them."""
    if url.count("//") == url.startswith(("http://", "https://")):
        return url
    parts = _URL_PARTS.fullmatch(url)
    assert parts is not None
    return parts[1] + _EMPTY_SEGMENT.sub("\0", parts[2]) + parts[3]


def get_scheme(url: str) -> str:
    """Return the lower-case scheme, "" for a relative URL, or ":" for an empty scheme."""
    match = _SCHEME.match(url)
    return match[1].lower() or ":" if match else ""


def get_hostname(url: str | None) -> str:
    """Return the lower-case host name, or "" if `url` has none or is malformed."""
    try:
        return urlsplit(url or "").hostname or ""
    except ValueError:
        return ""
