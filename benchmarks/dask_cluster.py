"""Start a Dask scheduler and workers on the loopback interface."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client

START_TIMEOUT_SECONDS = 180


@contextmanager
def start_cluster(worker_count: int) -> Iterator[tuple[str, list[subprocess.Popen[bytes]]]]:
    """Yield the scheduler's address and the worker processes, once all have connected."""
    with TemporaryDirectory() as directory, ExitStack() as stack:
        scheduler_file = Path(directory, "scheduler.json")

        def start_process(*arguments: str) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", "dask", *arguments, "--host=127.0.0.1"]
            command += ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
            command += [f"--scheduler-file={scheduler_file}"]
            # As on a real cluster, the working directory differs from the client's.
            process = subprocess.Popen(command, cwd=directory, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start_process("scheduler", "--port=0")
        worker_arguments = (
            "worker",
            "--nthreads=1",
            "--no-nanny",
            f"--local-directory={directory}",
        )
        workers = [start_process(*worker_arguments) for _ in range(worker_count)]
        with Client(scheduler_file=str(scheduler_file), timeout=START_TIMEOUT_SECONDS) as client:
            client.wait_for_workers(worker_count, START_TIMEOUT_SECONDS)
        yield json.loads(scheduler_file.read_bytes())["address"], workers
