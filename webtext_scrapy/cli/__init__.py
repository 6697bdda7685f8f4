"""The `webtext` command. It imports Scrapy only to download a URL or to crawl."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

from webtext_scrapy.batch.errors import StorageError, describe_error
from webtext_scrapy.cli.messages import format_message, sanitize_message

# Each command's module and help. A module defines `add_arguments(parser)`, and
# `run_command(arguments)`, which returns the exit code.
COMMANDS = {
    "extract": ("webtext_scrapy.cli.extract", "write each page's title and text"),
    "explain": ("webtext_scrapy.cli.explain.command", "show why a page gives its result"),
    "crawl": ("webtext_scrapy.cli.crawl", "write the articles of a site"),
}
# What a shell reports for a process that SIGINT or SIGPIPE terminated.
SIGINT_EXIT_CODE = 130
SIGPIPE_EXIT_CODE = 141


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(sanitize_message(message))


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit code."""
    # Scrapy's cookie middleware would download the Public Suffix List. Use the bundled copy.
    os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
    try:
        arguments = _parse_arguments(sys.argv[1:] if argv is None else argv)
        return int(arguments.run_command(arguments))
    except KeyboardInterrupt:
        return SIGINT_EXIT_CODE
    except BrokenPipeError:
        _discard_unwritten_output()
        return SIGPIPE_EXIT_CODE
    except StorageError as error:
        message = format_message(error.path, error.reason)
    except OSError as error:
        _discard_unwritten_output()
        message = format_message(error.filename or "cannot write", describe_error(error))
    print(message, file=sys.stderr)
    return 1


def _parse_arguments(argv: Sequence[str]) -> Namespace:
    """Import only the command that `argv` names. Exit with 2 on a usage error."""
    description = "Get the main text of web pages."
    parser = _Parser(prog="webtext", description=description, suggest_on_error=True)
    parser.add_argument(
        "--version", action="version", version=f"webtext {version('webtext-scrapy')}"
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    for name, (module_name, help_text) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=help_text)
        if name in argv[:1]:
            module = import_module(module_name)
            subparser.set_defaults(run_command=module.run_command)
            module.add_arguments(subparser)
    arguments = parser.parse_args(argv)
    if check_arguments := getattr(arguments, "check_arguments", None):
        try:
            check_arguments(arguments)
        except ValueError as error:
            subparsers.choices[arguments.command].error(str(error))
    return arguments


def _discard_unwritten_output() -> None:
    # Python flushes standard output at exit, and would report the same failure again.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
