"""URLs as inputs. Each command is a subprocess, because Twisted's reactor cannot restart."""

from base64 import b64encode

import pytest

from tests.cli.helpers import (
    RUSSIAN,
    build_numbered_page,
    build_page,
    get_story,
    read_output_files,
    run_process,
)
from tests.crawl.harness import Site


@pytest.fixture
def site():
    with Site() as site:
        site.add_route("/story", build_page(RUSSIAN).encode("koi8-r"), "text/html; charset=koi8-r")
        yield site


def test_urls_and_files_are_written_in_order(site, write_file, tmp_path):
    url, path = (
        site.add_redirect("/old", "/story"),
        tmp_path / write_file("a.html", build_numbered_page(1)),
    )
    missing_url = site.add_route("/gone", build_page(), status=404)
    result = run_process("extract", url, missing_url, path)
    assert [(record["source"], record["url"]) for record in result.records] == [
        (url, f"{site.url}/story"),
        (str(path), None),
    ]
    assert get_story(result.records[0]) == RUSSIAN
    assert (result.exit_code, result.messages) == (1, [f"webtext: {missing_url}: HTTP 404"])


@pytest.mark.parametrize("command", ["extract", "explain"])
def test_credentials_are_sent_and_not_printed(site, command):
    result = run_process(command, f"{site.url}/story".replace("://", "://user:secret@"))
    assert RUSSIAN[1] in result.output
    assert "secret" not in result.output + result.errors
    expected = f"Basic {b64encode(b'user:secret').decode()}"
    assert site.request_headers["/story"]["Authorization"] == expected


def test_url_is_written_to_output_directory(site, tmp_path):
    urls = [f"{site.url}/story", site.add_route("/story?page=2", build_page())]
    result = run_process("extract", *urls, "--output-directory", tmp_path, "--format=markdown")
    assert (result.summary, len(read_output_files(tmp_path))) == ("2 pages written", 2)
