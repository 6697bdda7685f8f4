"""Executors run jobs, in the crawler's process or in worker processes."""

import asyncio
import logging
import multiprocessing
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Protocol

from scrapy.statscollectors import StatsCollector
from scrapy.utils.asyncio import is_asyncio_available, run_in_thread, sleep
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import DeferredLock

from webtext_scrapy.core.rules import Rules
from webtext_scrapy.crawl.constants import WORKERS_DIED_STAT
from webtext_scrapy.crawl.jobs import Job, JobResult, JobRunner, run_job_in_worker, set_worker_rules
from webtext_scrapy.parallel.pool import create_process_pool

logger = logging.getLogger("webtext_scrapy.workers")

# Enough queued jobs to keep a worker busy while the next downloads arrive.
BACKLOG_PER_WORKER = 16
# Much less than the time in which a worker clears a full backlog.
BACKLOG_POLL_SECONDS = 0.01
# A job that has crashed this many workers would crash the next one too.
MAX_CRASHES_PER_JOB = 3


class Executor(Protocol):
    async def run_job(self, job: Job) -> JobResult: ...
    async def wait_for_capacity(self) -> None: ...
    def close(self) -> None: ...


def create_executor(worker_count: int, rules: Rules | None, stats: StatsCollector) -> Executor:
    if worker_count and multiprocessing.current_process().daemon:
        logger.warning("WEBTEXT_WORKERS is ignored: a daemonic process cannot start processes.")
        worker_count = 0
    return WorkerExecutor(worker_count, rules, stats) if worker_count else InProcessExecutor(rules)


class InProcessExecutor:
    """Runs jobs in the event loop, and large ones in a thread, so that downloads continue."""

    def __init__(self, rules: Rules | None) -> None:
        self._runner, self._thread_runner = JobRunner(rules), JobRunner(rules)
        self._thread_lock = DeferredLock()

    async def run_job(self, job: Job) -> JobResult:
        if not job.is_large:
            return self._runner.run_job(job)
        await maybe_deferred_to_future(self._thread_lock.acquire())
        try:
            return await run_in_thread(self._thread_runner.run_job, job)
        finally:
            if not self._thread_lock.waiting:
                self._thread_runner.cache.clear()
            self._thread_lock.release()

    async def wait_for_capacity(self) -> None:
        """Return at once: Scrapy's limit on active responses bounds the backlog."""

    def close(self) -> None:
        self._runner.cache.clear()


class WorkerExecutor:
    """Runs jobs in worker processes, and replaces workers that crash."""

    def __init__(self, worker_count: int, rules: Rules | None, stats: StatsCollector) -> None:
        # Worker 0 takes only large jobs, so that one of them blocks no other job.
        self._workers = [_Worker(rules, stats) for _ in range(1 + worker_count)]

    async def run_job(self, job: Job) -> JobResult:
        workers = self._workers if job.is_large else self._workers[1:]
        return await min(workers, key=lambda worker: worker.estimate_cost(job)).run_job(job)

    async def wait_for_capacity(self) -> None:
        while all(len(worker.backlog) >= BACKLOG_PER_WORKER for worker in self._workers[1:]):
            await sleep(BACKLOG_POLL_SECONDS)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


class _Worker:
    """A lazy pool of one process: jobs can target its cache, and a crash affects no other."""

    def __init__(self, rules: Rules | None, stats: StatsCollector) -> None:
        self._rules, self._stats = rules, stats
        self._pool: ProcessPoolExecutor | None = None
        self._last_response_id: int | None = None
        self.backlog: list[int] = []  # size_bytes of each unfinished job

    def estimate_cost(self, job: Job) -> int:
        """Return the bytes queued ahead of `job`, or -1 if its document is cached here."""
        return -1 if job.response_id == self._last_response_id else sum(self.backlog)

    async def run_job(self, job: Job) -> JobResult:
        self._last_response_id = job.response_id
        self.backlog.append(job.size_bytes)
        try:
            return await self._run_with_retries(job)
        finally:
            self.backlog.remove(job.size_bytes)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    async def _run_with_retries(self, job: Job) -> JobResult:
        crash_count = 0
        while crash_count < MAX_CRASHES_PER_JOB:
            pool = self._pool or self._start_pool()
            try:
                future = pool.submit(run_job_in_worker, job)
                if is_asyncio_available():
                    return await asyncio.wrap_future(future)
                return await run_in_thread(future.result)
            except BrokenExecutor:
                # The first job to receive the exception is the one that was running.
                if pool is self._pool:
                    crash_count += 1
                    self.close()
                    self._stats.inc_value(WORKERS_DIED_STAT)
                    logger.warning("A worker process died. Its jobs move to a new worker.")
        raise RuntimeError(f"{crash_count} worker processes died on this page")

    def _start_pool(self) -> ProcessPoolExecutor:
        self._pool = create_process_pool(1)
        self._pool.submit(set_worker_rules, self._rules)
        return self._pool
