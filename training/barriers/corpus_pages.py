"""What real pages contribute: negative examples, ordinary text and site templates."""

import re
from random import Random
from typing import NamedTuple

import lxml.html
from lxml import etree

from benchmarks.corpus import Sample
from training.barriers.catalogs import find_topic
from training.barriers.phrase_book import MESSAGE_TYPES, Phrase, compute_site_fold
from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.barriers.features import PageSummary, summarize_page
from webtext_scrapy.core.barriers.screening import is_short, list_key_sentences
from webtext_scrapy.core.extractor import DocumentExtractor
from webtext_scrapy.core.source.preprocess import preprocess_html
from webtext_scrapy.core.status import Status
from webtext_scrapy.core.utils.text import normalize_whitespace

CONTENT_SLOT = "@@content@@"
_MAX_TEMPLATE_CHARACTERS = 80_000
_CONTENT_LINE_COUNT, _OTHER_LINE_COUNT = 14, 8
# Boilerplate with these words may be a real consent banner, login form or paywall prompt.
_AMBIGUOUS = re.compile(
    r"cookie|consent|log.?in|sign|passwor|subscri|abo|assin|suscri|anmeld|javascript|error|load"
    r"|privacy|daten|regist|member|登录|注册|订阅|加载|验证|密码",
    re.IGNORECASE,
)


class CorpusPage(NamedTuple):
    name: str
    fold: int
    is_article: bool
    # None if the page is too long to be classified.
    summary: PageSummary | None
    key_sentences: list[str]
    phrases: list[Phrase]
    title: str
    paragraphs: list[str]
    # The <body> element, with `CONTENT_SLOT` in place of the article.
    template: str | None


def read_corpus_page(sample: Sample) -> CorpusPage:
    source = preprocess_html(sample.read_html())
    extractor = DocumentExtractor(source, sample.url)
    extraction = extractor.extract_markup()
    fold, article = compute_site_fold(sample.site), extraction.main_article
    is_article = sample.set_name in ("news", "snippets") or (
        (sample.group or "").startswith("article") and bool(sample.text)
    )
    # A page with an empty label may really be a barrier.
    is_example = article is not None and sample.text != "" and is_short(extraction)
    summary = summarize_page(article.dom, extraction.stages) if article and is_example else None
    page = CorpusPage(
        f"{sample.set_name}/{sample.id}",
        fold,
        is_article,
        summary,
        list_key_sentences(extraction),
        [],
        "",
        [],
        None,
    )
    if article is None or sample.text == "":
        return page
    texts = [*map(normalize_whitespace, article.nodes.block_texts)]
    paragraphs = [texts[block] for block in article.content_blocks]
    random = Random(sample.id)
    lines = [
        article.title or "",
        article.dom.structured_data.title,
        *random.sample(paragraphs, min(len(paragraphs), _CONTENT_LINE_COUNT)),
        *(
            text
            for text in random.choices(texts, k=_OTHER_LINE_COUNT)
            if not _AMBIGUOUS.search(text)
        ),
    ]
    phrases = [
        Phrase(line, "neutral", "", False, fold, "corpus") for line in lines if _is_ordinary(line)
    ]
    if extraction.status is not Status.OK or not article.title or not paragraphs:
        return page._replace(phrases=phrases)
    template = _build_template(source.html, article)
    return page._replace(
        phrases=phrases, title=article.title, paragraphs=paragraphs[:20], template=template
    )


def _is_ordinary(line: str) -> bool:
    """Real pages also contain error messages, such as those of their forms."""
    return bool(line) and find_topic(line.lower()) not in MESSAGE_TYPES


def _build_template(html: bytes, article: ArticleRegion) -> str | None:
    """Parse `html` again, because the extractor's tree lacks its menus."""
    start = min(article.title_blocks.start, article.content_range.start)
    node = article.nodes.find_container(range(start, article.content_range.stop))
    root = lxml.html.document_fromstring(
        html.decode(errors="replace").encode("ascii", "xmlcharrefreplace")
    )
    body = root.find("body")
    match root.xpath(article.dom.xpath_builder.build_path(article.nodes.elements[node])):
        case [container] if container.tag not in ("html", "body") and body is not None:
            container[:], container.text = [], CONTENT_SLOT
            etree.strip_elements(root, "script", "style", "svg", with_tail=False)
            template = lxml.html.tostring(body, encoding="unicode")
            is_usable = CONTENT_SLOT in template and len(template) < _MAX_TEMPLATE_CHARACTERS
            return template if is_usable else None
    return None
