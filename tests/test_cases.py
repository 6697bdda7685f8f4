"""Every page of tests/cases, through the library."""

import pytest

from tests.case_checks import CASES, find_mismatches, load_cases
from webtext_scrapy import extract


@pytest.mark.parametrize("case", [*CASES, *load_cases("*/*")], ids=str)
def test_extract_matches_case(case):
    page = extract(case.body, case.url, case.hints, encoding=case.charset)
    assert find_mismatches(case, page.to_dict()) == []
