"""A missing private Scrapy name fails loudly."""

import re

import pytest

from tests.crawl.harness import ROOT
from webtext_scrapy.crawl import compat


def test_missing_private_name_raises():
    with pytest.raises(ImportError, match=r"scrapy\.item no longer has self\._removed"):
        compat.check_private_names({"scrapy.item": ["self._values", "self._removed"]})


def test_every_private_name_in_use_is_checked():
    source = (ROOT / "webtext_scrapy/crawl/compat.py").read_text()
    used_names = set(re.findall(r'[."](_[a-z]\w+)', source))
    checked_names = {
        name
        for names in (compat.PRIVATE_NAMES | compat.SPLASH_PRIVATE_NAMES).values()
        for name in names
    }
    assert used_names == {re.search(r"_\w+", name)[0] for name in checked_names}
