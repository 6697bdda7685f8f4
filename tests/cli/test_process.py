"""The command as a real process: pipes, terminals, signals and workers."""

import gzip
import json
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.cli.helpers import (
    CHINESE,
    build_numbered_records,
    build_page,
    get_story,
    run_process,
    start_process,
)
from tests.crawl.harness import TIMEOUT, wait_until

requires_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses /proc and /dev/full")
PAGE_COUNT = 600


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Its output is more than a pipe holds, so the command runs until that is read."""
    path = tmp_path_factory.mktemp("archive") / "crawl.warc.gz"
    path.write_bytes(b"".join(map(gzip.compress, build_numbered_records(PAGE_COUNT))))
    return path


def get_worker_pids(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [
        int(pid) for pid in children if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]


def test_standard_input_gives_utf8_in_any_locale_without_importing_scrapy():
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "PYTHONPROFILEIMPORTTIME": "1"}
    result = run_process("extract", "-", stdin=build_page(CHINESE).encode("gbk"), env=environment)
    assert [get_story(record) for record in result.records] == [CHINESE]
    imported = {line.rpartition("|")[2].strip() for line in result.errors.splitlines()}
    assert "lxml" in imported
    assert not imported & {"scrapy", "twisted"}


def test_output_is_streamed_before_input_ends():
    with start_process("extract", "-") as process:
        process.stdin.write(build_numbered_records(1)[0])
        process.stdin.flush()
        assert select.select([process.stdout], [], [], TIMEOUT)[0]
        assert json.loads(process.stdout.readline())["title"] == "Story 0"


def test_workers_give_the_same_output_and_messages_in_order(archive):
    serial, parallel = (
        run_process("extract", archive, "gone", "--workers", number) for number in (1, 3)
    )
    assert parallel == serial
    assert parallel.titles == [f"Story {number}" for number in range(PAGE_COUNT)]
    assert parallel.exit_code == 1


@requires_linux
def test_killed_worker_loses_no_page(archive):
    with start_process("extract", archive, "--workers", 2) as process:
        os.kill(wait_until(lambda: get_worker_pids(process))[0], signal.SIGKILL)
        output, errors = process.communicate(timeout=TIMEOUT)
    titles = [json.loads(line)["title"] for line in output.splitlines()]
    assert titles == [f"Story {number}" for number in range(PAGE_COUNT)]
    assert (process.returncode, errors) == (0, b"")


@requires_linux
@pytest.mark.parametrize("phase", ["workers start", "output flows"])
def test_sigint_exits_silently_and_terminates_workers(archive, phase):
    with start_process("extract", archive, "--workers", 2, process_group=0) as process:
        workers = wait_until(lambda: get_worker_pids(process))
        if phase == "output flows":
            process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=TIMEOUT)
    assert (process.returncode, errors) == (130, b"")
    assert wait_until(lambda: not any(Path(f"/proc/{pid}").exists() for pid in workers))


@pytest.mark.parametrize("workers", [1, 2])
def test_broken_pipe_exits_silently(archive, workers):
    with start_process("extract", archive, "--workers", workers) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(TIMEOUT)) == (b"", 141)


@requires_linux
def test_full_disk_is_reported(archive):
    with (
        Path("/dev/full").open("wb") as full,
        start_process("extract", archive, stdout=full) as process,
    ):
        assert process.stderr.read() == b"webtext: cannot write: No space left on device\n"
    assert process.returncode == 1


def test_progress_bar_is_shown_on_terminal(archive, tmp_path):
    termios = pytest.importorskip("termios")
    controller, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    terminal_output = b""
    with start_process("extract", archive, "gone", "-o", tmp_path / "out", stderr=terminal):
        os.close(terminal)
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while part := os.read(controller, 4096):
                terminal_output += part
    os.close(controller)
    assert b"\rwebtext: gone: No such file or directory\r\n" in terminal_output
    assert f"pages: {PAGE_COUNT} ".encode() in terminal_output
    assert b"100%" in terminal_output


def test_version_option_does_not_import_the_extractor():
    command = [sys.executable, "-X", "importtime", "-m", "webtext_scrapy", "--version"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout.startswith("webtext ")
    assert "numpy" not in result.stderr
