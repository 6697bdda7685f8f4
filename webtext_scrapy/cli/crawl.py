"""`webtext crawl`: run the news spider, with no Scrapy project."""

import logging
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from tqdm import tqdm

from webtext_scrapy.cli import SIGINT_EXIT_CODE
from webtext_scrapy.cli.messages import format_count, sanitize_message
from webtext_scrapy.crawl.news.runner import CrawlSummary, build_settings, run_news_spider
from webtext_scrapy.crawl.news.spider import parse_start_url
from webtext_scrapy.crawl.state.store import StateError


def add_arguments(parser: ArgumentParser) -> None:
    parser.description = "Crawl a site, a feed, a sitemap or one listing, and write its articles."
    parser.add_argument(
        "urls",
        nargs="+",
        type=_parse_url,
        metavar="URL",
        help="a front page, a listing, a feed or a sitemap",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="a feed such as items.jsonl, items.csv or FILE:FORMAT (default: standard output)",
    )
    parser.add_argument(
        "--entries-only",
        action="store_true",
        help="follow only the entries and the next pages of the listing at URL",
    )
    parser.add_argument(
        "--state",
        metavar="FILE",
        help="record the written articles here, and append only new ones to the output",
    )
    parser.add_argument(
        "--domains", default="", metavar="DOMAIN,...", help="more domains that count as the site"
    )
    parser.add_argument(
        "-s",
        "--set",
        action="append",
        default=[],
        type=_parse_setting,
        dest="settings",
        metavar="NAME=VALUE",
        help="a Scrapy setting; may be repeated",
    )


def run_command(arguments: Namespace) -> int:
    overrides = dict(arguments.settings)
    if arguments.state:
        overrides["WEBTEXT_STATE"] = arguments.state
    # A logging setting asks for Scrapy's own log.
    has_scrapy_log = any(name.startswith("LOG_") for name in overrides)
    if not has_scrapy_log:
        overrides |= {"LOG_INSTALL_ROOT_HANDLER": "False"}
        logging.basicConfig(handlers=[_MessageHandler(logging.WARNING)])
    is_visible = sys.stderr.isatty() and bool(arguments.output or not sys.stdout.isatty())
    with tqdm(bar_format="{desc} in {elapsed}", disable=not is_visible, leave=False) as bar:

        def show_progress(summary: CrawlSummary) -> None:
            bar.set_description_str(_format_counts(summary))

        try:
            summary = run_news_spider(
                build_settings(arguments.output, overrides),
                show_progress if is_visible else None,
                url=" ".join(arguments.urls),
                domains=arguments.domains,
                entries_only=arguments.entries_only,
            )
        except (StateError, ValueError) as error:  # ValueError: an invalid setting
            _print_message(str(error))
            return 1
    _print_message(_format_counts(summary))
    if summary.finish_reason in {"shutdown", None}:
        return SIGINT_EXIT_CODE
    if not summary.is_output_stored:
        _print_message("the output could not be written")
        return 1
    if not summary.has_fetched_page:
        _print_message(f"nothing could be fetched: {_describe_cause(summary)}")
        return 1
    return 0


class _MessageHandler(logging.Handler):
    """Prints each log record as one line, with no traceback."""

    def emit(self, record: logging.LogRecord) -> None:
        cause = f": {record.exc_info[1]}" if record.exc_info else ""
        _print_message(f"{record.getMessage()}{cause}")


def _print_message(text: str) -> None:
    tqdm.write(sanitize_message(f"webtext: {text}"), file=sys.stderr)


def _format_counts(summary: CrawlSummary) -> str:
    details = ", ".join(f"{reason}: {count:,}" for reason, count in summary.skipped_counts.items())
    skipped = f"{sum(summary.skipped_counts.values()):,} skipped"
    return (
        f"{format_count(summary.written_count, 'article')} written, "
        f"{f'{skipped} ({details})' if details else skipped}, "
        f"{summary.blocked_count:,} blocked, {summary.failed_count:,} failed"
    )


def _describe_cause(summary: CrawlSummary) -> str:
    if summary.first_failure:
        return summary.first_failure
    if summary.blocked_count:
        return "the site blocked the crawl"
    if summary.failed_count:
        return "the site returned an error page"
    if "no_entries" in summary.skipped_counts:
        return "the page has no entries. Start at a listing, or leave out --entries-only"
    return "every request was filtered as a duplicate. Is JOBDIR a finished crawl?"


def _parse_url(value: str) -> str:
    try:
        return parse_start_url(value)
    except ValueError as error:
        raise ArgumentTypeError(error) from None


def _parse_setting(value: str) -> tuple[str, str]:
    name, separator, setting = value.partition("=")
    if not name or not separator:
        raise ArgumentTypeError(f"{value!r} is not NAME=VALUE")
    return name, setting
