"""What a page contributes to the interpretation of its dates."""

from datetime import datetime
from typing import NamedTuple

from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.metadata.language import get_declared_language
from webtext_scrapy.core.metadata.patterns import build_word_set

# The domains of countries that put the month first, and those that are sold worldwide.
_UNINFORMATIVE_DOMAINS = build_word_set("us ph ca io co ai tv me cc fm ly")


class DateContext(NamedTuple):
    # The primary subtag of the declared language, or "".
    language: str = ""
    # Whether 03/04/2025 is 3 April. None if the page does not tell.
    is_day_first: bool | None = None
    fetched_at: datetime | None = None


def build_date_context(dom: Dom) -> DateContext:
    tag = get_declared_language(dom) or ""
    domain = dom.hostname.rpartition(".")[2]
    is_country_domain = len(domain) == 2 and domain not in _UNINFORMATIVE_DOMAINS
    is_american = "en-US" in (tag, dom.structured_data.meta.get("og:locale", "").replace("_", "-"))
    is_day_first = False if is_american or domain in ("gov", "mil", "us") else None
    if tag not in ("", "en", "en-US") or is_country_domain:
        is_day_first = True
    return DateContext(tag.partition("-")[0], is_day_first, dom.fetched_at)
