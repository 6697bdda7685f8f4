"""`extract`, and the sequence of stages behind it."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from webtext_scrapy.core.barriers.detection import apply_barriers
from webtext_scrapy.core.classification.blocks import classify_blocks
from webtext_scrapy.core.classification.page import PageClassification, classify_page
from webtext_scrapy.core.dom.document import Dom, parse_html
from webtext_scrapy.core.extraction.assembly import Extraction, StageResults, assemble_extraction
from webtext_scrapy.core.extraction.embedded import apply_embedded_body
from webtext_scrapy.core.extraction.facsimiles import apply_facsimiles
from webtext_scrapy.core.extraction.status import get_empty_status
from webtext_scrapy.core.layout.document import ParsedDocument, analyze_layout
from webtext_scrapy.core.metadata.ranking import MetadataModel
from webtext_scrapy.core.model.schema import ModelMismatchError
from webtext_scrapy.core.model.storage import Model, get_default_model
from webtext_scrapy.core.page import Page
from webtext_scrapy.core.records.detector import RecordDetector
from webtext_scrapy.core.records.model import RecordModel
from webtext_scrapy.core.rules import Rules, RuleSettings
from webtext_scrapy.core.source.inputs import HtmlInput, read_input
from webtext_scrapy.core.source.preprocess import MAX_SIZE_BYTES, SourceDocument, preprocess_html
from webtext_scrapy.core.status import Status
from webtext_scrapy.core.titles.regions import locate_articles
from webtext_scrapy.core.titles.selection import TitleSelection, TitleSelector

logger = logging.getLogger("webtext_scrapy.core.extractor")

type Titles = str | Iterable[str] | None


def extract(
    html: HtmlInput,
    url: str | None = None,
    titles: Titles = (),
    *,
    encoding: str | None = None,
    rules: Rules | RuleSettings | None = None,
    max_size: int = MAX_SIZE_BYTES,
    fetched_at: datetime | None = None,
) -> Page:
    """Extract the main text of a page. No content raises: `Page.status` reports the outcome.

    `html` is a string, bytes, a Scrapy response, an lxml tree or a parsel `Selector`.
    `titles` are candidate titles, such as the text of the link to the page. `encoding` is the
    charset label that came with the bytes, and `max_size` a limit in bytes. `rules` are selectors
    by domain; invalid ones raise `ValueError`. `fetched_at` resolves relative dates.
    """
    rules = rules if rules is None or isinstance(rules, Rules) else Rules(rules)
    page = read_input(html)
    url, encoding = url or page.url, encoding or page.encoding
    source = preprocess_html(page.html, encoding=encoding, url=url, max_size=max_size)
    return DocumentExtractor(source, url, rules, fetched_at=fetched_at).extract_page(titles)


class DocumentExtractor:
    """Runs stages 2 to 7 on one document, reusing their results for one title after another."""

    def __init__(
        self,
        source: SourceDocument,
        url: str | None = None,
        rules: Rules | None = None,
        *,
        fetched_at: datetime | None = None,
        model: Model | None = None,
        record_model: RecordModel | None = None,
        metadata_model: MetadataModel | None = None,
    ) -> None:
        self._source, self._url, self._fetched_at = source, url, fetched_at
        self._rule = rules.get_rule(url) if rules else None
        self._model = model or get_default_model()
        self._record_model, self._metadata_model = record_model, metadata_model
        self._last_results: StageResults | None = None

    def extract_page(self, titles: Titles = ()) -> Page:
        try:
            extraction = self.run_stages(titles)
            dom = None if self._source.rejection_status else self.dom
            return Page(extraction, dom=dom, metadata_model=self._metadata_model)
        except ModelMismatchError:
            raise
        except Exception as error:  # One malformed page must not end a crawl.
            logger.debug("Extraction failed for %s", self._url, exc_info=True)
            return Page(Extraction(Status.ERROR), error=f"{type(error).__name__}: {error}")

    def run_stages(self, titles: Titles = ()) -> Extraction:
        if self._source.rejection_status:
            return Extraction(self._source.rejection_status)
        texts = [titles] if isinstance(titles, str) else [*filter(None, titles or ())]
        extraction = apply_embedded_body(self.dom, self.extract_markup(texts), texts)
        return apply_facsimiles(apply_barriers(self.dom, extraction))

    def extract_markup(self, titles: Sequence[str] = ()) -> Extraction:
        """Return the result before script data and barriers are considered."""
        if not self.dom.nodes.block_nodes:
            return Extraction(get_empty_status(self._source))
        return assemble_extraction(self._classify_content(self._selector.select_titles(titles)))

    @property
    def classification(self) -> PageClassification | None:
        """That of the last extraction, or None if no block has been classified."""
        return self._last_results.page if self._last_results else None

    @cached_property
    def dom(self) -> Dom:
        return parse_html(self._source, self._url, self._rule, self._fetched_at)

    @cached_property
    def _document(self) -> ParsedDocument:
        return analyze_layout(self.dom)

    @cached_property
    def _detector(self) -> RecordDetector:
        return RecordDetector(self._document, self._record_model)

    @cached_property
    def _selector(self) -> TitleSelector:
        model = self._model
        return TitleSelector(self._document, model.title_ranker, model.title_classifier)

    def _classify_content(self, titles: TitleSelection) -> StageResults:
        # All titles of a page with several articles share one classification.
        if last := self._last_results:
            previous = last.location.titles
            if (previous.article_nodes, previous.relevance) == (
                titles.article_nodes,
                titles.relevance,
            ):
                return replace(last, location=replace(last.location, titles=titles))
        document, model = self._document, self._model
        location = locate_articles(document, titles)
        blocks = classify_blocks(
            document,
            location,
            model.ngram_weights,
            model.block_classifier,
            model.context_classifier,
        )
        page = classify_page(document, blocks, model)
        self._last_results = StageResults(document, location, blocks, page, self._detector)
        return self._last_results
