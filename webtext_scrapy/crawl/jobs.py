"""One item's extraction as picklable data, and the code that runs it in any process."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from webtext_scrapy.core.extraction.assembly import Extraction
from webtext_scrapy.core.extractor import DocumentExtractor
from webtext_scrapy.core.page import Page
from webtext_scrapy.core.rules import Rules
from webtext_scrapy.core.source.preprocess import SourceDocument
from webtext_scrapy.core.status import PageType, Status

# The items of one response arrive close together, and a tree is many times its page's size.
MAX_CACHED_DOCUMENTS = 4
# A page of this size can take 0.1 s, which is too long to block other jobs.
LARGE_PAGE_BYTES = 2 * 1024 * 1024
# Most listings with the status ok reach this probability, and few articles do.
MIN_LISTING_PROBABILITY = 0.05


@dataclass(frozen=True, slots=True)
class Job:
    response_id: int
    source: SourceDocument
    size_bytes: int
    url: str
    titles: tuple[str, ...]
    attributes: tuple[str, ...]
    fetched_at: datetime | None = None
    # The user named the page as a listing, so it has entries even if it reads like an article.
    is_listing: bool = False

    @property
    def is_large(self) -> bool:
        return self.size_bytes >= LARGE_PAGE_BYTES


@dataclass(frozen=True, slots=True)
class JobResult:
    status: Status
    values: dict[str, Any]
    error: str | None = None
    stale_selectors: tuple[str, ...] = ()
    may_be_listing: bool = False

    @classmethod
    def from_status(cls, status: Status, names: tuple[str, ...], error: str | None = None) -> Self:
        return cls(status, Page(Extraction(status)).to_dict(names), error)


class JobRunner:
    """Runs jobs, and shares one parsed document between the jobs of a response."""

    def __init__(self, rules: Rules | None) -> None:
        self.rules = rules
        self.cache: dict[int, DocumentExtractor] = {}  # by response_id, least recently used first

    def run_job(self, job: Job) -> JobResult:
        extractor = self.cache.pop(job.response_id, None)
        if job.is_large:
            self.cache.clear()
        extractor = extractor or DocumentExtractor(
            job.source, job.url, self.rules, fetched_at=job.fetched_at
        )
        self.cache[job.response_id] = extractor
        if len(self.cache) > MAX_CACHED_DOCUMENTS:
            del self.cache[next(iter(self.cache))]
        page = extractor.extract_page(job.titles)
        if job.is_listing and page.status is Status.OK:
            page = Page(replace(extractor.run_stages(job.titles), status=Status.LISTING))
        values = page.to_dict(job.attributes)
        classification = extractor.classification
        may_be_listing = classification is not None and (
            classification.listing_probability >= MIN_LISTING_PROBABILITY
            or classification.page_type is PageType.LANDING
            or len(page.articles) > 1
        )
        return JobResult(page.status, values, page.error, page.stale_selectors, may_be_listing)


_worker_runner = JobRunner(None)


def set_worker_rules(rules: Rules | None) -> None:
    _worker_runner.rules = rules


def run_job_in_worker(job: Job) -> JobResult:
    return _worker_runner.run_job(job)
