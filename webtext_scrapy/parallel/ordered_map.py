"""Map a function over a stream in several processes, in order and in bounded memory."""

import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain

from webtext_scrapy.parallel.pool import create_process_pool

# This much HTML takes about 20 ms to extract, far longer than sending it to a worker.
BATCH_SIZE_BYTES = 1 << 20
# One running, one in the pipe and one queued, so that a worker never waits for this process.
BATCHES_PER_WORKER = 3
# Results buffered behind the oldest unfinished batch: enough to cover a worker's start-up.
MAX_BUFFERED_BATCHES = 64


@dataclass(slots=True)
class _Batch[Item, Result]:
    """Has `results`, or has a `future` and keeps `items` to recompute them if the worker dies."""

    items: list[Item]
    future: Future[list[Result]] | None
    results: list[Result]

    @property
    def is_running(self) -> bool:
        return self.future is not None and not self.future.done()

    def get_results(self, function: Callable[[Item], Result]) -> list[Result]:
        try:
            return self.future.result() if self.future else self.results
        except BrokenExecutor:
            return _map_batch(function, self.items)


def map_in_order[Item, Result](
    function: Callable[[Item], Result],
    items: Iterable[Item],
    get_size: Callable[[Item], int],
    process_count: int,
    serial_bytes: int,
) -> Generator[Result]:
    """Like `map`. After `serial_bytes` of items, use `process_count` processes, this included."""
    items = iter(items)
    for item in items:
        serial_bytes -= get_size(item)
        if process_count > 1 and serial_bytes < 0:
            batches = group_by_size(chain([item], items), get_size)
            yield from _map_in_pool(function, batches, process_count - 1)
        else:
            yield function(item)


def _map_in_pool[Item, Result](
    function: Callable[[Item], Result], batches: Iterable[list[Item]], worker_count: int
) -> Iterator[Result]:
    max_running = worker_count * BATCHES_PER_WORKER
    max_pending = max_running + MAX_BUFFERED_BATCHES
    pending: deque[_Batch[Item, Result]] = deque()
    pool = create_process_pool(worker_count)
    try:
        for items in batches:
            future = None
            if sum(batch.is_running for batch in pending) < max_running:
                with suppress(BrokenExecutor), _defer_sigint():
                    future = pool.submit(_map_batch, function, items)
            results = [] if future else _map_batch(function, items)
            pending.append(_Batch(items if future else [], future, results))
            while pending and (not pending[0].is_running or len(pending) > max_pending):
                yield from pending.popleft().get_results(function)
        while pending:
            yield from pending.popleft().get_results(function)
    except BaseException:
        pool.kill_workers()
        raise
    pool.shutdown()


@contextmanager
def _defer_sigint() -> Generator[None]:
    """`submit` may spawn a worker, which prints a traceback if its start-up is interrupted."""
    received = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            signal.raise_signal(signal.SIGINT)


def group_by_size[T](items: Iterable[T], get_size: Callable[[T], int]) -> Iterator[list[T]]:
    batch, size_bytes = [], 0
    for item in items:
        batch.append(item)
        size_bytes += get_size(item)
        if size_bytes >= BATCH_SIZE_BYTES:
            yield batch
            batch, size_bytes = [], 0
    if batch:
        yield batch


def _map_batch[Item, Result](function: Callable[[Item], Result], items: list[Item]) -> list[Result]:
    return [function(item) for item in items]
