"""Everything that a report shows of one page."""

from dataclasses import dataclass

from webtext_scrapy import Page, Status
from webtext_scrapy.batch.documents import InputDocument
from webtext_scrapy.cli.explain.selectors import SelectorIndex
from webtext_scrapy.cli.explain.suggest import RuleSelectors, suggest_rule
from webtext_scrapy.core.extraction.assembly import Extraction
from webtext_scrapy.core.extractor import DocumentExtractor
from webtext_scrapy.core.rules import Rules
from webtext_scrapy.core.source.preprocess import preprocess_html
from webtext_scrapy.core.utils.urls import get_hostname


@dataclass(frozen=True, slots=True)
class RuleSuggestion:
    # "*" if the page has no URL.
    domain: str
    rule: RuleSelectors
    # The page's text under `rule`.
    text: str


@dataclass(frozen=True, slots=True)
class ReportData:
    source: str
    url: str | None
    page: Page
    extraction: Extraction
    # None if the markup has no text.
    selectors: SelectorIndex | None = None
    suggestion: RuleSuggestion | None = None


def build_report_data(
    document: InputDocument, url: str | None, titles: list[str], rules: Rules | None, max_size: int
) -> ReportData:
    source = preprocess_html(document.body, encoding=document.charset, url=url, max_size=max_size)
    extractor = DocumentExtractor(source, url, rules, fetched_at=document.fetched_at)
    page = extractor.extract_page(titles)
    is_failure = page.status is Status.ERROR
    extraction = Extraction(Status.ERROR) if is_failure else extractor.run_stages(titles)
    if extraction.stages is None:
        return ReportData(document.source, url, page, extraction)
    selectors = SelectorIndex(extraction.stages.document.dom.root)
    suggestion = None
    if rule := suggest_rule(extraction, selectors):
        text = DocumentExtractor(source, url, Rules({"*": rule})).extract_page().text
        suggestion = RuleSuggestion(get_hostname(url).removeprefix("www.") or "*", rule, text)
    return ReportData(document.source, url, page, extraction, selectors, suggestion)
