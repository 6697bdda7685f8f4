"""`webtext extract`: convert inputs to one output stream, or to an output directory."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from contextlib import closing
from functools import partial
from importlib.util import find_spec

from webtext_scrapy.batch.directory_conversion import (
    MapFunction,
    convert_to_directory,
    remove_duplicates,
)
from webtext_scrapy.batch.discovery import find_inputs, get_location
from webtext_scrapy.batch.documents import ReadResult, SkipReason
from webtext_scrapy.batch.extraction import ConversionOptions, convert_document, estimate_size
from webtext_scrapy.batch.formats import (
    DEFAULT_FIELDS,
    FRONT_MATTER_FIELDS,
    ORIGIN_KEYS,
    PAGE_SEPARATORS,
    Format,
)
from webtext_scrapy.batch.reader import read_documents
from webtext_scrapy.batch.report import FAILED, WRITTEN, Report
from webtext_scrapy.batch.streams import STANDARD_INPUT
from webtext_scrapy.cli.arguments import add_common_arguments, check_common_arguments
from webtext_scrapy.cli.download import download_urls
from webtext_scrapy.cli.messages import format_summary
from webtext_scrapy.cli.output import OutputStream, check_output_is_not_input
from webtext_scrapy.cli.progress import Progress
from webtext_scrapy.core.fields import FIELDS
from webtext_scrapy.parallel.ordered_map import map_in_order

# One core extracts this much HTML in about the time that a worker process takes to start.
SERIAL_BYTES = 8 << 20
FORMATS_BY_EXTENSION = {".md": Format.MARKDOWN, ".markdown": Format.MARKDOWN, ".txt": Format.TEXT}


def add_arguments(parser: ArgumentParser) -> None:
    parser.description = "Write the title, text and metadata of pages."
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a URL, a saved page, a WARC, WACZ, zip or tar file, a directory, an fsspec path such"
        " as s3://bucket/prefix, or - for standard input",
    )
    parser.add_argument(
        "-f",
        "--format",
        choices=[*map(str, Format)],
        help="default: markdown for -o FILE.md, text for -o FILE.txt, otherwise jsonl",
    )
    parser.add_argument(
        "--fields",
        type=_parse_fields,
        metavar="NAME,...",
        help="the keys of each JSON line or of front matter, or 'all' (default for JSON lines: all"
        " but markdown and html)",
    )
    add_common_arguments(parser, "standard output")
    parser.set_defaults(check_arguments=_check_arguments)
    parser.add_argument(
        "--output-directory",
        metavar="DIRECTORY",
        help="write a Markdown or text file for each page, or a JSON lines shard for each input"
        " file; a rerun skips finished inputs",
    )
    executors = parser.add_mutually_exclusive_group()
    executors.add_argument(
        "-j",
        "--workers",
        type=_parse_process_count,
        metavar="N",
        help="the number of processes (default: one for each core on a large job, otherwise 1)",
    )
    executors.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="run on the Dask cluster at tcp://HOST:PORT; requires --output-directory",
    )


def _check_arguments(arguments: Namespace) -> None:
    """Also set `arguments.format`, if the user did not."""
    check_common_arguments(arguments)
    if arguments.format is None:
        extension = arguments.output.suffix if arguments.output and arguments.fields is None else ""
        arguments.format = FORMATS_BY_EXTENSION.get(extension.lower(), Format.JSONL)
    if arguments.output_directory is None:
        if arguments.scheduler is not None:
            raise ValueError("--scheduler requires --output-directory, where the workers write")
        if arguments.fields is not None and arguments.format != Format.JSONL:
            raise ValueError("--fields selects the keys of JSON lines: omit --format")
    elif arguments.output:
        raise ValueError("give either -o or --output-directory, not both")
    elif arguments.output_directory in ("", "-"):
        raise ValueError("--output-directory requires the name of a directory")
    elif STANDARD_INPUT in arguments.paths:
        raise ValueError("--output-directory names files after their inputs, so it cannot read -")
    if arguments.scheduler and not find_spec("distributed"):
        raise ValueError("--scheduler requires Dask: pip install 'webtext-scrapy[dask]'")


def _parse_fields(value: str) -> tuple[str, ...]:
    if value == "all":
        return FIELDS
    names = tuple(name.strip() for name in value.split(","))
    for name in names:
        if name not in (*ORIGIN_KEYS, *FIELDS):
            raise ArgumentTypeError(f"no field is named {name!r}: choose from {', '.join(FIELDS)}")
    return tuple(name for name in names if name in FIELDS)


def _parse_process_count(value: str) -> int:
    if not value.isdecimal():
        raise ArgumentTypeError(f"{value!r} is not a number of processes")
    return int(value)


def run_command(arguments: Namespace) -> int:
    output_format = Format(arguments.format)
    default_fields = DEFAULT_FIELDS if output_format == Format.JSONL else FRONT_MATTER_FIELDS
    options = ConversionOptions(
        output_format,
        default_fields if arguments.fields is None else arguments.fields,
        arguments.output_directory is not None,
        arguments.url,
        arguments.titles,
        arguments.rules,
        arguments.max_size,
    )
    is_automatic = arguments.workers is None
    map_function = partial(
        map_in_order,
        get_size=estimate_size,
        process_count=(os.process_cpu_count() or 1) if is_automatic else arguments.workers,
        serial_bytes=SERIAL_BYTES if is_automatic else 0,
    )
    paths = download_urls(arguments.paths, arguments.max_size)
    write_output = _write_directory if arguments.output_directory else _write_stream
    counts = write_output(arguments, paths, options, map_function)
    # A lone failure already has its message.
    if arguments.output_directory or counts not in (
        Counter({WRITTEN: counts[WRITTEN]}),
        Counter([FAILED]),
    ):
        print(format_summary(counts), file=sys.stderr)
    return 1 if counts[FAILED] else 0


def _write_stream(
    arguments: Namespace,
    paths: list[str | ReadResult],
    options: ConversionOptions,
    map_function: MapFunction,
) -> Counter[str]:
    check_output_is_not_input(arguments.output, paths, options.max_size)
    output, separator = OutputStream(arguments.output), b""
    output_path = arguments.output and str(arguments.output)
    # On a terminal, the bar would be interleaved with the text.
    is_bar_visible = sys.stderr.isatty() and not output.is_terminal
    progress = Progress(find_inputs(paths, output_path), is_visible=is_bar_visible)
    documents = read_documents(paths, options.max_size, progress.add_bytes, output_path)
    results = map_function(partial(convert_document, options), documents)
    with closing(output), closing(progress), closing(results):
        for result in results:
            if result.output:
                output.write_chunk(
                    separator + result.output, is_failure=FAILED in result.report.counts
                )
                separator = PAGE_SEPARATORS[options.format]
            progress.add_report(result.report)
        if not progress.counts[FAILED]:
            output.write_chunk(b"")  # Inputs without an article replace an old output too.
    return progress.counts


def _write_directory(
    arguments: Namespace,
    paths: list[str | ReadResult],
    options: ConversionOptions,
    map_function: MapFunction,
) -> Counter[str]:
    location = get_location(arguments.output_directory)
    progress = Progress(find_inputs(paths, location), is_visible=sys.stderr.isatty())
    inputs = remove_duplicates(find_inputs(paths, location))
    if arguments.scheduler:
        from webtext_scrapy.batch.cluster import convert_on_cluster  # Needs the `dask` extra.

        reports = convert_on_cluster(
            inputs, options, location, arguments.scheduler, progress.add_bytes
        )
    else:
        reports = convert_to_directory(inputs, options, location, map_function, progress.add_bytes)
    with closing(progress), closing(reports):
        for report in reports:
            progress.add_report(report)
        if progress.counts.keys() <= {SkipReason.NOT_HTML, SkipReason.HIDDEN}:
            progress.add_report(Report.from_failure(arguments.paths[0], "no saved pages found"))
    return progress.counts
