import os
import signal

import pytest
from hypothesis import settings

from webtext_scrapy.core.page import LOGGER_NAME

# The same examples on every run, and no deadline, which would be a timed test.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def _fail_if_skipped(report):
    """CI sets FAIL_ON_SKIP: it installs every service, so a skip there is a test not run."""
    if os.environ.get("FAIL_ON_SKIP") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"FAIL_ON_SKIP is set. {report.longrepr[-1]}"
    return report


# A shell starts a background job with SIGINT ignored, and subprocesses would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))


@pytest.fixture(autouse=True)
def _fail_on_field_error(caplog):
    """A `Page` field that raises is logged and gets its default, which would hide the fault."""
    yield
    records = caplog.get_records("call")
    assert [r.exc_text for r in records if r.name == LOGGER_NAME] == []
