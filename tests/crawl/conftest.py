import threading

import pytest

from tests.crawl.harness import REACTORS, Crawl, Site


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    with Site() as server:
        yield server


@pytest.fixture
def release_event():
    """Routes that have this event respond only after it is set."""
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture(params=REACTORS)
def reactor(request):
    """Settings for each of the ways in which Scrapy can run."""
    return REACTORS[request.param]


@pytest.fixture
def start_crawl(tmp_path_factory):
    started = []

    def start(spider, arguments, settings=None, **options):
        directory = tmp_path_factory.mktemp("crawl")
        started.append(Crawl(directory, spider, arguments, settings or {}, **options))
        return started[-1]

    yield start
    for crawl in started:
        crawl.kill_processes()


@pytest.fixture
def crawl(start_crawl):
    """Run a spider to its end, with no error in its log."""
    return lambda *args, **options: start_crawl(*args, **options).wait_for_success()
