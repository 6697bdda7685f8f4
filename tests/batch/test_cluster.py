"""A real Dask scheduler with two workers, and a mock S3 server, all on loopback."""

import gzip
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.cli.helpers import (
    build_numbered_page,
    build_numbered_records,
    read_output_files,
    run_process,
    start_process,
)
from tests.crawl.harness import ROOT, TIMEOUT, wait_until

dask_cluster = pytest.importorskip("benchmarks.dask_cluster", reason="needs the dask extra")
s3fs = pytest.importorskip("s3fs", reason="needs the s3 extra")
moto_server = pytest.importorskip("moto.server", reason="needs the dev extra")

ARCHIVE = b"".join(map(gzip.compress, build_numbered_records(20)))


@pytest.fixture(scope="module")
def s3():
    """Child processes find the mock server through the environment."""
    server = moto_server.ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    environment = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "NO_PROXY": "127.0.0.1",
        "PYTHONPATH": str(ROOT),
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            patch.delenv(name)
        for name, value in environment.items():
            patch.setenv(name, value)
        filesystem = s3fs.S3FileSystem(use_listings_cache=False, skip_instance_cache=True)
        filesystem.mkdir("bucket")
        filesystem.pipe({f"bucket/in/{name}/crawl.warc.gz": ARCHIVE for name in "ab"})
        filesystem.pipe({"bucket/in/page.html": build_numbered_page(1), "bucket/in/.x.html": b""})
        yield filesystem
    server.stop()


@pytest.fixture(scope="module")
def cluster(s3):
    with dask_cluster.start_cluster(2) as address_and_workers:
        yield address_and_workers


def has_open_file(process, path):
    with suppress(FileNotFoundError):
        return any(link.readlink() == path for link in Path(f"/proc/{process.pid}/fd").iterdir())
    return False


def test_s3_paths_are_files_directories_or_patterns(s3):
    paths = ["in/", "in/page.html", "in/*/*.warc.gz", "gone"]
    result = run_process("extract", *(f"s3://bucket/{path}" for path in paths), "--fields=title")
    sources = [record["source"].removeprefix("s3://bucket/in/") for record in result.records]
    archive_sources = ["a/crawl.warc.gz"] * 20 + ["b/crawl.warc.gz"] * 20
    assert sources == [*archive_sources, "page.html", "page.html", *archive_sources]
    assert result.messages == ["webtext: s3://bucket/gone: No such file or directory"]


@pytest.mark.parametrize("output_format", ["jsonl", "markdown"])
def test_workers_read_and_write_s3(s3, cluster, tmp_path, output_format):
    arguments = "extract", "s3://bucket/in", "-f", output_format, "--output-directory"
    cluster_arguments = *arguments, f"s3://bucket/{output_format}", "--scheduler", cluster[0]
    local_result = run_process(*arguments, tmp_path)
    assert local_result.summary == "41 pages written, 1 skipped (hidden: 1)"
    assert run_process(*cluster_arguments) == local_result
    objects = s3.cat(f"bucket/{output_format}/*-*")
    actual = {Path(key).name: content.decode() for key, content in objects.items()}
    assert actual == read_output_files(tmp_path)
    s3.rm(min(objects))
    assert "2 inputs already finished" in run_process(*cluster_arguments).summary
    assert s3.cat(f"bucket/{output_format}/*-*") == objects


def test_unwritable_output_stops_the_run(cluster):
    options = "--output-directory", "s3://missing/out", "--scheduler", cluster[0]
    result = run_process("extract", "s3://bucket/in", *options)
    assert result.errors.startswith("webtext: s3://missing/out: ")
    assert result.exit_code == 1


@pytest.mark.skipif(sys.platform != "linux", reason="uses /proc")
def test_output_equals_local_run_after_worker_is_killed(s3, tmp_path, write_file):
    names = [write_file(f"{number}.warc.gz", ARCHIVE) for number in range(40)]
    # A worker blocks on the named pipe, so it is certain to be killed within a task.
    pipe_path = tmp_path / "pipe.warc.gz"
    os.mkfifo(pipe_path)
    arguments = "extract", pipe_path.name, *names, "--fields=title", "--output-directory"
    with (
        dask_cluster.start_cluster(2) as (address, workers),
        start_process(*arguments, "cluster", "--scheduler", address, cwd=tmp_path) as process,
    ):
        with pipe_path.open("wb", 0) as pipe:
            pipe.write(ARCHIVE[: len(ARCHIVE) // 2])
            [worker] = wait_until(lambda: [w for w in workers if has_open_file(w, pipe_path)])
            worker.send_signal(signal.SIGSTOP)
            os.waitpid(worker.pid, os.WUNTRACED)
        worker.kill()
        worker.wait()
        pipe_path.write_bytes(ARCHIVE)
        _, errors = process.communicate(timeout=TIMEOUT)
    assert process.returncode == 0, errors
    pipe_path.unlink()
    pipe_path.write_bytes(ARCHIVE)
    assert run_process(*arguments, "local", cwd=tmp_path).summary == "820 pages written"
    assert read_output_files(tmp_path / "cluster") == read_output_files(tmp_path / "local")
