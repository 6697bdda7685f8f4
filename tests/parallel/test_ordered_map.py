import os
from itertools import count, islice

from webtext_scrapy.parallel.ordered_map import (
    BATCH_SIZE_BYTES,
    BATCHES_PER_WORKER,
    MAX_BUFFERED_BATCHES,
    map_in_order,
)


def get_pid(item):
    return os.getpid()


def test_workers_start_only_after_serial_bytes():
    pids = list(map_in_order(get_pid, range(20), lambda item: 1, 2, serial_bytes=10))
    assert set(pids[:10]) == {os.getpid()}
    assert os.getpid() not in pids[10:]


def test_read_ahead_is_bounded():
    items = count()
    results = map_in_order(abs, items, lambda item: BATCH_SIZE_BYTES, 2, serial_bytes=0)
    assert list(islice(results, 200)) == list(range(200))
    results.close()
    assert next(items) <= 200 + BATCHES_PER_WORKER + MAX_BUFFERED_BATCHES
