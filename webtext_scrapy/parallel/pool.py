"""A process pool whose workers ignore SIGINT and exit when their parent process exits."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.context import SpawnContext, SpawnProcess
from multiprocessing.process import BaseProcess
from types import ModuleType


def create_process_pool(worker_count: int) -> ProcessPoolExecutor:
    """Return a pool that starts up to `worker_count` processes as tasks are submitted.

    Workers do not import `__main__`, so a submitted function must be defined in another module.
    """
    return ProcessPoolExecutor(worker_count, _WorkerContext(), initializer=_initialize_worker)


class _WorkerProcess(SpawnProcess):
    def start(self) -> None:
        # A spawned process imports the main script, and so would repeat an unguarded crawl.
        main_module = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            with _block_sigint():
                super().start()
        finally:
            sys.modules["__main__"] = main_module


class _WorkerContext(SpawnContext):
    Process = _WorkerProcess


@contextmanager
def _block_sigint() -> Iterator[None]:
    """Block SIGINT: a child inherits the signal mask, which applies until its initializer runs."""
    if sys.platform == "win32":
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker() -> None:
    # Ctrl-C reaches the whole process group, and a pool with interrupted workers can hang.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    threading.Thread(target=_exit_with_parent, args=(parent,), daemon=True).start()


def _exit_with_parent(parent: BaseProcess) -> None:
    parent.join()
    os._exit(1)
