"""Run `convert_to_directory` on a Dask cluster. Each worker reads and writes for itself."""

from collections.abc import Generator, Iterable
from itertools import islice

from distributed import Client, Future, KilledWorker, as_completed

from webtext_scrapy.batch.directory_conversion import convert_to_directory
from webtext_scrapy.batch.discovery import Input, InputFile
from webtext_scrapy.batch.documents import InputDocument
from webtext_scrapy.batch.errors import StorageError, describe_error, translate_storage_errors
from webtext_scrapy.batch.extraction import PAGE_OVERHEAD_BYTES, ConversionOptions, estimate_size
from webtext_scrapy.batch.reader import ProgressCallback
from webtext_scrapy.batch.report import Report
from webtext_scrapy.parallel.ordered_map import BATCH_SIZE_BYTES, group_by_size

# Bounds the scheduler's memory, and exceeds the core count of a large cluster.
MAX_PENDING_TASKS = 20_000


def convert_on_cluster(
    inputs: Iterable[Input],
    options: ConversionOptions,
    output_location: str,
    scheduler_address: str,
    on_progress: ProgressCallback,
) -> Generator[Report]:
    """Yield a report for each input, in order of completion.

    A task is one archive or a group of small files. Dask reruns the tasks of a worker that dies.
    """
    with translate_storage_errors(scheduler_address):
        client = Client(scheduler_address, set_as_default=False)
    with client:
        if not client.nthreads():
            yield Report(messages=[(scheduler_address, "waiting for a worker to connect")])
        groups = group_by_size(inputs, _estimate_input_size)
        pending: dict[Future[list[Report]], list[Input]] = {}
        completed = as_completed(loop=client.loop)
        while True:
            for group in islice(groups, MAX_PENDING_TASKS - len(pending)):
                # Not pure: the result depends on the files, so Dask must not reuse an earlier one.
                future = client.submit(_convert_group, group, options, output_location, pure=False)
                pending[future] = group
                completed.add(future)
            if not pending:
                return
            future = next(completed)
            group = pending.pop(future)
            on_progress(sum(item.size_bytes for item in group if isinstance(item, InputFile)))
            yield from _get_reports(future, group, scheduler_address)


def _convert_group(
    inputs: list[Input], options: ConversionOptions, output_location: str
) -> list[Report]:
    return list(convert_to_directory(inputs, options, output_location))


def _get_reports(
    future: Future[list[Report]], group: list[Input], scheduler_address: str
) -> list[Report]:
    try:
        return list(future.result())
    except KilledWorker:
        sources = [item.source for item in group if isinstance(item, InputFile | InputDocument)]
        return [
            Report.from_failure(source, "workers died repeatedly on this input")
            for source in sources
        ]
    except StorageError:
        raise
    except Exception as error:
        # The scheduler stopped, or a worker lacks this package: every other task would fail too.
        raise StorageError(scheduler_address, describe_error(error)) from error


def _estimate_input_size(item: Input) -> int:
    if not isinstance(item, InputFile):
        return estimate_size(item)
    # The size is 0 if only the workers can see the file, which may then be a large archive.
    return PAGE_OVERHEAD_BYTES + (item.size_bytes or BATCH_SIZE_BYTES)
