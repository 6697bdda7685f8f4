"""Normalize and compare the URLs of a crawl."""

from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from scrapy import Request
from w3lib.url import safe_url_string, url_query_cleaner

DEFAULT_PORTS = {"http": 80, "https": 443}
# These query parameters make one page appear under many URLs.
TRACKING_PARAMETERS = ["fbclid", "gclid", "spm"] + [
    f"utm_{name}" for name in ("campaign", "content", "medium", "source", "term")
]


def get_page_url(request: Request) -> str:
    """Return the URL of the requested page. A request rewritten for Splash has Splash's URL."""
    url: str = (request.meta.get("splash") or {}).get("args", {}).get("url", request.url)
    return url


def remove_tracking_parameters(url: str) -> str:
    """Return `url` without its fragment and `TRACKING_PARAMETERS`."""
    return url_query_cleaner(url, TRACKING_PARAMETERS, remove=True, unique=False)


def get_explicit_port(url: str) -> int | None:
    """Return the port of `url`, or None if it is the default port of its scheme."""
    parts = urlsplit(url)
    return None if parts.port == DEFAULT_PORTS.get(parts.scheme) else parts.port


def get_site(url: str) -> tuple[str, int | None] | None:
    """Return the hostname without `www.` and the explicit port; None unless `url` is HTTP(S)."""
    parts = urlsplit(url)
    hostname = (parts.hostname or "").removeprefix("www.")
    return (hostname, get_explicit_port(url)) if parts.scheme in DEFAULT_PORTS else None


def refers_to_page(reference: str, page_url: str) -> bool:
    """Return whether `reference`, which a spider stored in an item, names `page_url`.

    It may differ in scheme, `www.`, trailing slash, fragment and tracking parameters, omit
    parameters, or be relative to an unknown page.
    """
    try:
        url = safe_url_string(urljoin(page_url, reference.strip()))
        is_same_site = get_site(url) == get_site(page_url)
        reference_parts, page_parts = urlsplit(reference.strip()), urlsplit(page_url)
    except ValueError:
        return False
    # Latin-1 keeps the bytes of a query in any encoding.
    parameters, page_parameters = (
        {
            pair
            for pair in parse_qsl(query, encoding="latin-1")
            if pair[0] not in TRACKING_PARAMETERS
        }
        for query in (urlsplit(url).query, page_parts.query)
    )
    page_path = unquote(page_parts.path).rstrip("/")
    is_same_path = unquote(urlsplit(url).path).rstrip("/") == page_path
    if not reference_parts.netloc and not reference_parts.path.startswith("/"):
        suffix = unquote(reference_parts.path).strip("./")
        is_same_path |= f"/{page_parts.netloc}{page_path}".endswith(f"/{suffix}")
    return is_same_site and is_same_path and parameters <= page_parameters
