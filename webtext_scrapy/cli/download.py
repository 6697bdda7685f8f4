"""Download the inputs that are HTTP URLs."""

from webtext_scrapy.batch.documents import InputDocument, ReadFailure, ReadResult
from webtext_scrapy.batch.streams import strip_credentials


def download_urls(paths: list[str], max_size: int) -> list[str | ReadResult]:
    """Return `paths`, with each HTTP URL replaced by its document or failure."""
    urls = [
        path for path in dict.fromkeys(paths) if path.lower().startswith(("http://", "https://"))
    ]
    if not urls:
        return [*paths]
    from webtext_scrapy.crawl.fetch import FetchFailure, fetch_urls  # Imports Scrapy.

    results: dict[str, ReadResult] = {}
    for url, response in zip(urls, fetch_urls(urls, max_size), strict=True):
        source = strip_credentials(url)
        results[url] = (
            ReadFailure(source, response.reason)
            if isinstance(response, FetchFailure)
            else InputDocument(
                source,
                response.body,
                response.url,
                response.encoding,
                fetched_at=response.fetched_at,
            )
        )
    return [results.get(path, path) for path in paths]
