"""Read one page, run the stages on it, and write the report."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from webtext_scrapy.batch.containers import unpack_document
from webtext_scrapy.batch.documents import InputDocument, ReadFailure, SkipReason
from webtext_scrapy.batch.errors import DATA_ERRORS, describe_error
from webtext_scrapy.batch.extraction import format_rejection, resolve_url
from webtext_scrapy.batch.reader import read_documents
from webtext_scrapy.cli.arguments import add_common_arguments
from webtext_scrapy.cli.download import download_urls
from webtext_scrapy.cli.explain.report import render_report
from webtext_scrapy.cli.explain.report_data import build_report_data
from webtext_scrapy.cli.messages import format_message
from webtext_scrapy.cli.output import OutputStream, check_output_is_not_input
from webtext_scrapy.core.rules import Rules

# The output when standard output is a terminal.
DEFAULT_REPORT_PATH = Path("webtext-explain.html")


def add_arguments(parser: ArgumentParser) -> None:
    parser.description = "Write an HTML report of each stage's result for one page."
    parser.add_argument("path", metavar="PATH", help="a URL, a saved page, or - for standard input")
    add_common_arguments(parser, f"standard output, or {DEFAULT_REPORT_PATH} on a terminal")


def run_command(arguments: Namespace) -> int:
    path = arguments.output or (DEFAULT_REPORT_PATH if sys.stdout.isatty() else None)
    max_size = arguments.max_size
    check_output_is_not_input(path, [arguments.path], max_size)
    try:
        document = unpack_document(_select_document(arguments), max_size)
    except DATA_ERRORS as error:
        return _report_failure(arguments.path, describe_error(error))
    url = resolve_url(document, arguments.url)
    rules = Rules(arguments.rules) if arguments.rules else None
    report_data = build_report_data(document, url, arguments.titles, rules, max_size)
    if reason := format_rejection(report_data.page, max_size):
        return _report_failure(document.source_label, reason)
    with closing(OutputStream(path)) as output:
        output.write_chunk(render_report(report_data).encode())
    if path == DEFAULT_REPORT_PATH:
        print(f"Wrote {path.resolve().as_uri()}", file=sys.stderr)
    return 0


def _select_document(arguments: Namespace) -> InputDocument:
    """Return the only page at `arguments.path`, or the one at `--url`. Else raise ValueError."""
    paths = download_urls([arguments.path], arguments.max_size)
    results = read_documents(paths, arguments.max_size)
    documents = (result for result in results if not isinstance(result, SkipReason))
    first_two = list(islice(documents, 2))
    match first_two:
        case [InputDocument() as document]:
            return document
        case [ReadFailure(reason=reason)]:
            raise ValueError(reason)
        case []:
            raise ValueError("no pages in this archive")
    if not arguments.url:
        raise ValueError("holds several pages: name one file, or choose a record with --url")
    for candidate in chain(first_two, documents):
        if isinstance(candidate, InputDocument) and candidate.url == arguments.url:
            return candidate
    raise ValueError(f"no page has the URL {arguments.url}")


def _report_failure(source_label: str, reason: str) -> int:
    print(format_message(source_label, reason), file=sys.stderr)
    return 1
