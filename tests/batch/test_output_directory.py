import errno
import json
import os
import re
import shlex
import shutil
from html import escape

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.cli.helpers import (
    ENGLISH,
    URL,
    build_http_response,
    build_numbered_page,
    build_numbered_records,
    build_page,
    build_warc_record,
    read_output_files,
    start_process,
)
from tests.crawl.harness import ROOT
from webtext_scrapy.batch import streams
from webtext_scrapy.batch.formats import format_front_matter
from webtext_scrapy.batch.output_directory import OUTPUT_NAME, build_file_name


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def convert(run_webtext, output):
    return lambda *arguments: run_webtext("extract", *arguments, "--output-directory", output)


@pytest.fixture
def archives(write_file):
    records = build_numbered_records(4)
    return write_file("in/a/1.warc", b"".join(records[:3])), write_file("in/b/1.warc", records[3])


def split_front_matter(content):
    front_matter, body = content.removeprefix("---\n").split("\n---\n\n", 1)
    return yaml.safe_load(front_matter), body


@pytest.mark.parametrize(("output_format", "extension"), [("markdown", "md"), ("text", "txt")])
def test_page_file_has_front_matter(
    convert, run_webtext, write_file, output, output_format, extension
):
    arguments = (
        write_file("guide/First Steps.html", build_page()),
        "--url",
        URL,
        "-f",
        output_format,
    )
    assert convert(*arguments).summary == "1 page written"
    [(name, content)] = read_output_files(output).items()
    assert re.fullmatch(rf"guide-first-steps-[0-9a-f]{{16}}\.{extension}", name)
    front_matter, body = split_front_matter(content)
    assert list(front_matter) == ["source", "url", "title", "published", "authors", "language"]
    assert list(front_matter.values())[:3] == ["guide/First Steps.html", URL, ENGLISH[0]]
    assert body == run_webtext("extract", *arguments).output


@given(st.text())
def test_front_matter_round_trips(title):
    assert split_front_matter(format_front_matter({"title": title})) == ({"title": title}, "")


def test_front_matter_is_inert_in_markdown(convert, write_file, output):
    title = escape("Why <img src=x> and [links](https://example.com/) stay text")
    convert(write_file("a.html", build_page((title, *ENGLISH[1:]))), "-f", "markdown")
    [content] = read_output_files(output).values()
    assert not re.search("<(img|a) ", MarkdownIt().render(content))


@given(st.text(st.characters()))
def test_file_name_is_safe(label):
    name = build_file_name(label * 20, label, ".md")
    assert OUTPUT_NAME.fullmatch(name)
    assert len(name.encode()) < 128


def test_names_are_unique_and_independent_of_other_inputs(convert, write_file, output, tmp_path):
    urls = [URL, URL, URL.upper(), f"{URL}?", "https://example.com/../../../escape", "", "x" * 999]
    records = [build_warc_record(build_http_response(build_page().encode()), url) for url in urls]
    write_file("in/crawl.warc", b"".join(records))
    for name in ("a/x/index.html", "b/x/index.html", "b/x/index.htm", "b/x/INDEX.php"):
        write_file(f"in/{name}", build_page())
    assert convert("in", "in/crawl.warc", "-f", "text").summary == "11 pages written"
    names = set(read_output_files(output))
    assert len({name.lower() for name in names}) == len(list(tmp_path.rglob("*.txt"))) == 11
    shutil.rmtree(output)
    convert(tmp_path / "in/b", "./in/a/../crawl.warc", "-f", "text")
    assert len(names & set(read_output_files(output))) == 10


def test_shards_hold_the_lines_of_a_stream(convert, run_webtext, write_file, archives, output):
    write_file("in/logo.png", b"\x89PNG")
    assert convert("in", "--workers", 2).summary == "4 pages written, 1 skipped (not HTML: 1)"
    expected = [run_webtext("extract", name).output for name in archives]
    assert sorted(read_output_files(output).values()) == expected


@pytest.mark.parametrize("output_format", ["jsonl", "markdown"])
def test_rerun_converts_only_what_changed(convert, write_file, archives, output, output_format):
    arguments = "in", "-f", output_format
    convert(*arguments)
    inodes = {path: path.stat().st_ino for path in output.iterdir()}
    assert convert(*arguments).summary == "0 pages written, 2 inputs already finished"
    assert {path: path.stat().st_ino for path in output.iterdir()} == inodes

    write_file(archives[0], build_numbered_records(1)[0])
    assert convert(*arguments).summary == "1 page written, 1 input already finished"
    files = read_output_files(output)
    assert len(files) == 2
    assert "Story 2" not in str(files)

    first_name, second_name = files
    (output / first_name).unlink()
    (output / second_name).write_text("")
    assert convert(*arguments).summary == "2 pages written"
    assert read_output_files(output) == files


@pytest.mark.parametrize(
    "option",
    [
        "--fields=title",
        f"--url={URL}",
        "--title=A",
        "--max-size=1M",
        '--rules={"a.org":{"body":"p"}}',
    ],
)
def test_changed_option_converts_again(convert, archives, option):
    convert("in")
    assert convert("in", option).summary == "4 pages written"
    assert convert("in", option, "--workers", 2).summary.startswith("0 pages written")


def test_damaged_input_is_reported_by_every_run(convert, write_file, output):
    name = write_file("cut.warc", b"".join(build_numbered_records(2))[:-50])
    first, second = convert(name), convert(name)
    assert first.messages == second.messages == [f"webtext: {name}: cut off: the data ends early"]
    assert (first.exit_code, second.exit_code) == (1, 1)
    assert [json.loads(shard)["title"] for shard in read_output_files(output).values()] == [
        "Story 0"
    ]


def test_storage_failure_publishes_no_shard(convert, write_file, output, monkeypatch):
    name = write_file("crawl.warc", b"".join(build_numbered_records(3)))
    readinto = streams.StorageFile.readinto

    def fail_after_first_record(file, buffer):
        with streams.translate_storage_errors(name):
            if file.bytes_read:
                raise OSError(errno.EIO, "Input/output error")
        return readinto(file, memoryview(buffer)[:1000])

    with monkeypatch.context() as patch:
        patch.setattr(streams.StorageFile, "readinto", fail_after_first_record)
        assert convert(name).summary == "0 pages written, 1 failed"
    assert read_output_files(output) == {}
    assert convert(name).summary == "3 pages written"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_killed_run_leaves_only_complete_shards(convert, write_file, archives, output, tmp_path):
    pipe_path, first_path = tmp_path / "pipe.warc", tmp_path / archives[0]
    os.mkfifo(pipe_path)
    arguments = first_path, pipe_path, "--output-directory", output, "--workers=1"
    with start_process("extract", *arguments) as process, pipe_path.open("wb", 0) as pipe:
        # This exceeds the capacity of the pipe, so the process has converted pages when it returns.
        pipe.write(b"".join(build_numbered_records(400)))

        process.kill()
        process.wait()
    assert [shard.count("\n") for shard in read_output_files(output).values()] == [3]
    pipe_path.unlink()
    write_file("pipe.warc", build_numbered_records(1)[0])
    summary = convert(first_path, pipe_path).summary
    assert summary == "1 page written, 1 input already finished"


def test_manifest_cannot_delete_other_files(convert, write_file, output, tmp_path):
    name = write_file("a.html", build_page())
    convert(name)
    [manifest] = output.glob(".webtext/*.manifest")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"files": {"../a.html": 1}}))
    assert convert(name, "--fields=title").summary == "1 page written"
    assert (tmp_path / name).exists()
    manifest.write_text("{")
    assert convert(name, "--fields=title").summary == "1 page written"


def test_output_directory_is_not_an_input(convert, write_file):
    write_file("a.html", build_numbered_page(1))
    convert(".")
    assert convert(".").summary == "0 pages written, 1 input already finished"


def test_missing_inputs_and_unwritable_output_are_failures(convert, write_file, tmp_path):
    write_file("photos/a.png", b"\x89PNG")
    assert convert("gone").messages == ["webtext: gone: No such file or directory"]
    assert convert("photos").messages == ["webtext: photos: no saved pages found"]
    shutil.rmtree(tmp_path / "out")
    result = convert(write_file("out", build_page()))
    assert (result.exit_code, result.errors) == (1, f"webtext: {tmp_path}/out: Not a directory\n")


def test_documentation_recipe(run_webtext, write_file, tmp_path):
    manual = (ROOT / "docs/command-line.md").read_text("utf-8").replace("\\\n", "")
    [command] = re.findall(r"(?m)^webtext (extract docs\.example\.com.*)", manual)
    content = build_page(
        (*ENGLISH, 'See the <a href="../api.html">reference</a> for all the details.')
    )
    content = content.replace(
        "</h1>", '</h1><p class="edit-link">Edit this page, and send it to us.</p>'
    )
    for name in ("index.html", "guide/install.html"):
        write_file(f"docs.example.com/{name}", content)
    assert run_webtext(*shlex.split(command)).summary == "2 pages written"
    [path] = (tmp_path / "markdown").glob("guide-install-*.md")
    front_matter, body = split_front_matter(path.read_text("utf-8"))
    assert front_matter["url"] == "https://docs.example.com/guide/install.html"
    assert "[reference](https://docs.example.com/api.html)" in body
    assert "Edit this page" not in body
    assert run_webtext(*shlex.split(command)).summary.endswith("2 inputs already finished")
