"""Turn stock, generated and real pages into the examples of the page classifiers."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from training.barriers.corpus_pages import CorpusPage
from training.barriers.generated import PageGenerator
from training.barriers.phrase_book import FOLD_COUNT, Phrase, PhraseBook
from training.barriers.stock_pages import StockPage
from webtext_scrapy.core.barriers.features import PageSummary, summarize_page
from webtext_scrapy.core.barriers.screening import is_short, list_key_sentences
from webtext_scrapy.core.extractor import DocumentExtractor
from webtext_scrapy.core.source.preprocess import preprocess_html
from webtext_scrapy.core.status import Status

_GENERATED_PAGES_PER_FOLD = 5000
# Relative to other generated pages. To lose a dated article is the costliest error.
_CORPUS_WEIGHT, _STOCK_WEIGHT, _DATED_ARTICLE_WEIGHT = 12.0, 4.0, 2.0
# Shorter lines of a stock page are labels and product names.
_MIN_STOCK_LINE_BYTES = 20


class Example(NamedTuple):
    # None if the page is too long to be classified.
    summary: PageSummary | None
    key_sentences: list[str]
    status: Status | None
    fold: int
    # The row of the report that counts this example.
    group: str
    weight: float = 1.0


def build_corpus_example(page: CorpusPage) -> Example:
    group = "real articles" if page.is_article else "other real pages"
    return Example(page.summary, page.key_sentences, None, page.fold, group, _CORPUS_WEIGHT)


def build_stock_example(page: StockPage) -> Example:
    status = Status.BLOCKED if page.is_blocked else Status.ERROR_PAGE
    return Example(
        *_summarize_html(page.html), status, page.fold, f"stock: {page.software}", _STOCK_WEIGHT
    )


def get_stock_phrases(example: Example) -> set[Phrase]:
    topic = "denied" if example.status is Status.BLOCKED else "failure"
    titles, *groups = example.summary.text_groups if example.summary else [[]]
    lines = (line.strip() for group in groups for line in group)
    texts = (*titles, *(line for line in lines if len(line.encode()) >= _MIN_STOCK_LINE_BYTES))
    return {Phrase(text, topic, "", False, example.fold, "stock") for text in texts}


def generate_examples(phrases: Sequence[Phrase], corpus: Sequence[CorpusPage]) -> Iterator[Example]:
    for fold in range(FOLD_COUNT):
        book = PhraseBook(phrase for phrase in phrases if phrase.fold == fold)
        generator = PageGenerator(
            book, [page for page in corpus if page.fold == fold], Random(fold)
        )
        for _ in range(_GENERATED_PAGES_PER_FOLD):
            page = generator.generate_page()
            group = f"{page.source} {'barrier' if page.status else 'ordinary'}: {page.topic}"
            summary, key_sentences = _summarize_html(page.html)
            is_dated = summary is not None and summary.measurements["lead_date_count"] > 0
            weight = _DATED_ARTICLE_WEIGHT if is_dated and page.status is None else 1.0
            yield Example(summary, key_sentences, page.status, fold, group, weight)


def _summarize_html(html: str | bytes) -> tuple[PageSummary | None, list[str]]:
    extractor = DocumentExtractor(preprocess_html(html))
    extraction = extractor.extract_markup()
    summary = summarize_page(extractor.dom, extraction.stages) if is_short(extraction) else None
    return summary, list_key_sentences(extraction)
