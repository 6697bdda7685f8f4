"""Convert an input document to output bytes. Worker processes run this module."""

import os
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, urlsplit

from webtext_scrapy.batch.containers import unpack_document
from webtext_scrapy.batch.documents import InputDocument, ReadFailure, ReadResult, SkipReason
from webtext_scrapy.batch.errors import DATA_ERRORS, describe_size_limit
from webtext_scrapy.batch.formats import (
    ORIGIN_KEYS,
    Format,
    format_article,
    format_front_matter,
    format_json,
)
from webtext_scrapy.batch.report import WRITTEN, Report
from webtext_scrapy.batch.streams import strip_credentials
from webtext_scrapy.core.extractor import extract
from webtext_scrapy.core.page import Page
from webtext_scrapy.core.rules import Rules, RuleSettings
from webtext_scrapy.core.status import Status

# An empty page takes about as long to extract as this much HTML.
PAGE_OVERHEAD_BYTES = 32 << 10


@dataclass(frozen=True)
class ConversionOptions:
    """Everything that affects the output. Its `repr` decides whether a rerun may skip an input."""

    format: Format
    # The keys of a JSON line or of front matter.
    fields: tuple[str, ...]
    has_front_matter: bool
    url: str | None
    titles: list[str]
    rule_settings: RuleSettings | None
    max_size: int

    @cached_property
    def rules(self) -> Rules | None:
        return Rules(self.rule_settings) if self.rule_settings else None


@dataclass(frozen=True, slots=True)
class ConversionResult:
    report: Report
    output: bytes = b""
    source: str = ""
    # The URL of a WARC record, which distinguishes it from the others in `source`.
    record_url: str | None = None
    is_retryable: bool = False


def convert_document(options: ConversionOptions, document: ReadResult) -> ConversionResult:
    if isinstance(document, SkipReason):
        return ConversionResult(Report(Counter([document.value])))
    if isinstance(document, ReadFailure):
        report = Report.from_failure(document.source_label, document.reason)
        return ConversionResult(report, is_retryable=document.is_retryable)
    try:
        document = unpack_document(document, options.max_size)
    except DATA_ERRORS as error:
        return convert_document(options, ReadFailure.from_error(document.source_label, error))
    url = resolve_url(document, options.url)
    page = extract(
        document.body,
        url,
        options.titles,
        encoding=document.charset,
        rules=options.rules,
        max_size=options.max_size,
        fetched_at=document.fetched_at,
    )
    output = _format_page(page, document, url, options).encode()
    report = _build_report(page, document, url, options, has_output=bool(output))
    return ConversionResult(
        report, output, document.source, url if document.is_warc_record else None
    )


def estimate_size(item: object) -> int:
    """Return the cost of converting `item`, in bytes of HTML."""
    return PAGE_OVERHEAD_BYTES + len(item.body) if isinstance(item, InputDocument) else 1 << 10


def resolve_url(document: InputDocument, url_option: str | None) -> str | None:
    """Return the page's URL. `url_option` is that of a named file, or of a named directory."""
    if document.is_warc_record or not url_option:
        url = document.url
    elif document.relative_path is None:
        url = url_option
    else:
        base = urlsplit(url_option)
        # Wget keeps the query in the file name, and decodes percent escapes.
        path, _, query = document.relative_path.partition("?")
        url = (
            document.url
            or base._replace(
                path=f"{base.path.rstrip('/')}/{quote(os.fsencode(path), safe='/@:,=+&;')}",
                query=quote(os.fsencode(query), safe="/@:,=+&;?%"),
                fragment="",
            ).geturl()
        )
    return url and strip_credentials(url)


def format_rejection(page: Page, max_size: int) -> str | None:
    """Return the reason why `page` was not analysed, or None if it was."""
    return {
        Status.NOT_HTML: "not HTML",
        Status.TOO_LARGE: describe_size_limit(max_size),
        Status.ERROR: f"extraction failed: {page.error}",
    }.get(page.status)


def _format_page(
    page: Page, document: InputDocument, url: str | None, options: ConversionOptions
) -> str:
    article = "" if options.format == Format.JSONL else format_article(page, options.format)
    if options.format != Format.JSONL and not (article and options.has_front_matter):
        return article
    record: dict[str, object] = dict(zip(ORIGIN_KEYS, (document.source, url), strict=True))
    record |= page.to_dict(options.fields) | ({"truncated": True} if document.is_truncated else {})
    return format_front_matter(record) + article if article else f"{format_json(record)}\n"


def _build_report(
    page: Page,
    document: InputDocument,
    url: str | None,
    options: ConversionOptions,
    has_output: bool,
) -> Report:
    # A response that its server mislabelled as HTML is not damage to the archive.
    is_mislabelled = document.is_warc_record and page.status == Status.NOT_HTML
    if not is_mislabelled and (rejection := format_rejection(page, options.max_size)):
        return Report.from_failure(document.source_label, rejection)
    warnings = [f"the rule's {name} selector matches nothing" for name in page.stale_selectors]
    if options.rule_settings and "*" not in options.rule_settings and not url:
        warnings.append('this page has no URL to select a rule: give --url, or use the key "*"')
    if document.is_truncated:
        warnings.append("the archive holds only the start of this page")
    if not has_output and not document.is_warc_record:
        warnings.append(f"no article here ({page.status})")
    skip_reason = SkipReason.NOT_HTML if is_mislabelled else SkipReason.NO_ARTICLE
    counts = Counter([WRITTEN if has_output else skip_reason.value])
    return Report(counts, [(document.source_label, warning) for warning in warnings])
