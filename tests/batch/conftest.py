from tests.cli.fixtures import run_webtext, write_file  # noqa: F401
