import pytest

from tests.cli.helpers import CommandResult
from webtext_scrapy.cli import main


@pytest.fixture
def run_webtext(capfd, tmp_path, monkeypatch):
    """Run the command in this process, in an empty directory."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        try:
            exit_code = main([*map(str, arguments)])
        except SystemExit as error:
            exit_code = error.code
        return CommandResult(exit_code, *capfd.readouterr())

    return run_command


@pytest.fixture
def write_file(tmp_path):
    def write_content(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write_content
