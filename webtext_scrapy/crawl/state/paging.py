"""Decide whether an incremental crawl needs the later pages of a listing."""

import re
from dataclasses import dataclass, field
from typing import Any, Self

from w3lib.url import canonicalize_url

from webtext_scrapy.crawl.urls import remove_tracking_parameters

_NUMBER = re.compile(r"(\d+)")


@dataclass(frozen=True, slots=True)
class Listing:
    entry_urls: frozenset[str]
    next_url: str
    _entry_is_new_values: set[bool] = field(default_factory=set)
    _other_is_new_values: set[bool] = field(default_factory=set)

    @classmethod
    def from_values(cls, values: dict[str, Any]) -> Self:
        entry_urls = frozenset(_normalize_url(entry["url"]) for entry in values["entries"])
        return cls(entry_urls, _normalize_url(values["next_listing_page"]))

    def add_link(self, url: str, *, is_new: bool) -> None:
        """Register a link that the spider follows, other than those of the pager."""
        is_entry = _normalize_url(url) in self.entry_urls
        (self._entry_is_new_values if is_entry else self._other_is_new_values).add(is_new)

    def has_only_old_links(self) -> bool:
        """Consider only the entries if the spider follows any, since a sidebar changes too."""
        return (self._entry_is_new_values or self._other_is_new_values) == {False}

    def is_pager_link(self, url: str) -> bool:
        """Return whether `url` is `next_url`, or is no entry and differs from it in one number."""
        url = _normalize_url(url)
        tokens, next_tokens = _NUMBER.split(url), _NUMBER.split(self.next_url)
        if url == self.next_url or url in self.entry_urls or tokens[::2] != next_tokens[::2]:
            return url == self.next_url
        difference_count = sum(a != b for a, b in zip(tokens, next_tokens, strict=True))
        # Without entries, /news/123 could be an article as well as a page.
        return bool(self.entry_urls) and difference_count == 1


def _normalize_url(url: str) -> str:
    return canonicalize_url(remove_tracking_parameters(url))
