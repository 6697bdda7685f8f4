"""`-o` destroys no data, and no output holds control characters or credentials."""

import json
import re

import pytest

from tests.cli.helpers import (
    ENGLISH,
    URL,
    build_http_response,
    build_page,
    build_warc_record,
    run_process,
    start_process,
)

CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
COMMANDS = [
    ["explain"],
    ["extract", "--fields=all"],
    ["extract", "--format=text"],
    ["extract", "--format=markdown"],
]


@pytest.mark.parametrize(
    ("options", "output_format"),
    [
        (["-o", "out"], "jsonl"),
        (["-o", "out.md"], "markdown"),
        (["-o", "out.TXT"], "text"),
        (["-o", "out.md", "--format", "jsonl"], "jsonl"),
    ],
)
def test_extension_selects_format(run_webtext, write_file, tmp_path, options, output_format):
    name = write_file("page.html", build_page())
    assert run_webtext("extract", name, *options).output == ""
    expected = run_webtext("extract", name, "--format", output_format).output
    assert (tmp_path / options[1]).read_text("utf-8") == expected


@pytest.mark.parametrize("command", ["extract", "explain"])
@pytest.mark.parametrize("name", ["site/page.html", "site/view.php?id=3"])
@pytest.mark.parametrize("is_directory", [False, True])
def test_output_never_overwrites_input(
    run_webtext, write_file, tmp_path, command, name, is_directory
):
    write_file(name, build_page())
    (tmp_path / "link").hardlink_to(tmp_path / name)
    for output in (name, "link"):
        result = run_webtext(command, "site" if is_directory else name, "-o", output)
        assert (result.exit_code, (tmp_path / name).read_text("utf-8")) == (1, build_page())
        assert "would overwrite" in result.errors


def test_output_never_overwrites_redirected_input(write_file, tmp_path):
    path = tmp_path / write_file("page.html", build_page())
    with path.open("rb") as file, start_process("extract", "-", "-o", path, stdin=file) as process:
        assert b"would overwrite" in process.stderr.read()
    assert path.read_text("utf-8") == build_page()


def test_output_never_overwrites_rules(run_webtext, write_file, tmp_path):
    name = write_file("rules.json", "{}")
    result = run_webtext("extract", write_file("a.html", build_page()), "--rules", name, "-o", name)
    assert (result.exit_code, (tmp_path / name).read_text()) == (2, "{}")


@pytest.mark.parametrize("path", ["missing.html", "photos", "photos/items.jsonl"])
def test_wrong_input_keeps_old_output(run_webtext, write_file, tmp_path, path):
    write_file("photos/items.jsonl", '{"title": "A"}')
    result = run_webtext("extract", path, "-o", write_file("out.jsonl", "old"))
    assert (result.exit_code, (tmp_path / "out.jsonl").read_text()) == (1, "old")


def test_old_output_in_input_directory_is_replaced(run_webtext, write_file, tmp_path):
    write_file("a.pdf", "%PDF-1.7")
    write_file("site/a.html", build_page())
    result = run_webtext("extract", "a.pdf", "site", "-o", write_file("site/out.jsonl", "old"))
    lines = (tmp_path / "site/out.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["status"] for line in lines] == ["not_html", "ok"]
    assert result.summary == "1 page written, 1 failed"


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_control_characters_reach_no_output(run_webtext, write_file, command):
    code = "\x1b]0;title\x07\x9b2J\x7f"
    head = (
        f'<meta name="author" content="Ann Rowe{code}"><meta name="description" content="{code}">'
    )
    link = f'<a href="/a{code}.pdf" class="{code}">file{code}</a><img src="/{code}" alt="{code}">'
    story = (ENGLISH[0] + code, f"{ENGLISH[1]}{link}", f"{ENGLISH[2]}<pre>{code}</pre>")
    response = build_http_response(
        build_page(story, head).replace("<p>", f'<p class="a{code}">').encode()
    )
    record = build_warc_record(response, URL + code, headers="WARC-Truncated: time\r\n")
    result = run_webtext(*command, write_file(f"{code}.warc", record), "--title", code)
    assert ENGLISH[1] in result.output
    assert not CONTROL_CHARACTER.search(result.output + result.errors)


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_credentials_reach_no_output(run_webtext, write_file, command):
    url = URL.replace("://", "://user:p@ssword@")
    content = build_page((*ENGLISH[:2], f'{ENGLISH[2]} <a href="a.pdf">Fares</a>'))
    record = build_warc_record(build_http_response(content.encode()), url)
    for arguments in (
        [write_file("page.html", content), "--url", url],
        [write_file("saved.html", f"<!-- saved from url=(0050){url} -->{content}")],
        [write_file("crawl.warc", record)],
    ):
        result = run_webtext(*command, *arguments)
        assert ENGLISH[1] in result.output
        assert "ssword" not in result.output + result.errors


def test_usage_error_is_sanitized():
    result = run_process("explain", "a.html", "\x1b[2J", "https://user:password@example.com/")
    assert result.errors.endswith("unrecognized arguments: \\x1b[2J https://example.com/\n")
