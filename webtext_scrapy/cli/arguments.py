"""The options that `webtext extract` and `webtext explain` share."""

import json
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from urllib.parse import urlsplit

from webtext_scrapy.batch.errors import describe_error
from webtext_scrapy.batch.streams import is_remote_path, strip_credentials
from webtext_scrapy.core.rules import Rules, RuleSettings
from webtext_scrapy.core.source.preprocess import MAX_SIZE_BYTES

SIZE_UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}
SIZE = re.compile(r"([1-9]\d*) ?([KMG]?)(?:I?B)?")


def add_common_arguments(parser: ArgumentParser, default_output: str) -> None:
    parser.set_defaults(check_arguments=check_common_arguments)
    parser.add_argument(
        "-o",
        "--output",
        type=_parse_output_path,
        metavar="FILE",
        help=f"the output file (default: {default_output})",
    )
    parser.add_argument(
        "--url",
        type=_parse_url,
        help="the URL of the page or directory, to resolve links and select a rule",
    )
    parser.add_argument(
        "--title",
        action="append",
        default=[],
        dest="titles",
        metavar="TITLE",
        help="a candidate title; may be repeated",
    )
    parser.add_argument(
        "--rules", help='selectors by domain, or under "*" for every page: JSON or a JSON file'
    )
    parser.add_argument(
        "--max-size",
        type=_parse_size,
        default=MAX_SIZE_BYTES,
        metavar="SIZE",
        help=f"the page size limit, in bytes or with K, M or G (default: {MAX_SIZE_BYTES >> 20}M)",
    )


def check_common_arguments(arguments: Namespace) -> None:
    """Replace `arguments.rules` with its parsed JSON. Raise ValueError for a usage error."""
    if arguments.rules is not None:
        try:
            arguments.rules = _load_rules(arguments.rules, arguments.output)
        except (OSError, ValueError, RecursionError) as error:
            raise ValueError(f"--rules {arguments.rules}: {describe_error(error)}") from error


def _load_rules(value: str, output: Path | None) -> RuleSettings:
    is_inline = value.lstrip().startswith("{")
    if not is_inline and output and output.exists() and output.samefile(value):
        raise ValueError("the output would overwrite this file")
    settings: RuleSettings = json.loads(value if is_inline else Path(value).read_bytes())
    Rules(settings)
    return settings


def _parse_output_path(value: str) -> Path:
    if value.endswith(("/", os.sep)) or Path(value).is_dir() or is_remote_path(value):
        raise ArgumentTypeError(
            f"{value!r} is not a local file: name one, or use `extract --output-directory`"
        )
    return Path(value)


def _parse_url(value: str) -> str:
    if not urlsplit(value).netloc:
        # Without a scheme, credentials are not recognizable as such, so `value` is not quoted.
        raise ArgumentTypeError("expected an absolute URL, such as https://example.com/page")
    return strip_credentials(value)


def _parse_size(value: str) -> int:
    if not (size := SIZE.fullmatch(value.upper())):
        raise ArgumentTypeError(f"{value!r} is not a size, such as 500000, 800K or 64M")
    return int(size[1]) * SIZE_UNITS[size[2]]
