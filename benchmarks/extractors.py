"""Each extractor behind one signature, with the settings that its figures are measured with."""

from collections.abc import Callable
from dataclasses import dataclass

from webtext_scrapy import Page, extract
from webtext_scrapy.core.dom.document import parse_html
from webtext_scrapy.core.source.preprocess import preprocess_html

OURS = "webtext-scrapy"


@dataclass(frozen=True, slots=True)
class Output:
    text: str = ""
    title: str | None = None
    date: str | None = None
    authors: tuple[str, ...] = ()


type Extractor = Callable[[str, str | None], Output]


def read_output(page: Page) -> Output:
    return Output(page.text, page.title, page.published, page.authors)


def run_webtext(html: str, url: str | None) -> Output:
    return read_output(extract(html, url))


def run_webtext_markdown(html: str, url: str | None) -> Output:
    page = extract(html, url)
    return Output(page.markdown, page.title, page.published, page.authors)


def run_webtext_all_fields(html: str, url: str | None) -> Output:
    return Output(extract(html, url).to_dict()["text"])


def run_trafilatura(html: str, url: str | None) -> Output:
    from trafilatura import extract

    return Output(extract(html, url, include_comments=False) or "")


def run_trafilatura_metadata(html: str, url: str | None) -> Output:
    from trafilatura import bare_extraction
    from trafilatura.settings import Document

    result = bare_extraction(html, url, include_comments=False, with_metadata=True)
    if not isinstance(result, Document):
        return Output()
    return Output(result.text or "", result.title, result.date, (result.author or "",))


def run_trafilatura_markdown(html: str, url: str | None) -> Output:
    from trafilatura import extract

    text = extract(html, url, include_comments=False, with_metadata=True, output_format="markdown")
    return Output(text or "")


def run_trafilatura_all_fields(html: str, url: str | None) -> Output:
    from trafilatura import extract

    text = extract(html, url, with_metadata=True, include_comments=True, include_images=True)
    return Output(text or "")


def _get_text(html: str) -> str:
    return "\n".join(parse_html(preprocess_html(html)).nodes.block_texts)


def run_readability(html: str, url: str | None) -> Output:
    from readability import Document

    return Output(_get_text(Document(html, url=url).summary()))


def run_resiliparse(html: str, url: str | None) -> Output:
    from resiliparse.extract.html2text import extract_plain_text

    return Output(extract_plain_text(html, main_content=True, alt_texts=False, list_bullets=False))


def run_turbohtml(html: str, url: str | None) -> Output:
    from turbohtml import parse

    return Output(parse(html).main_text())


def run_magic_html(html: str, url: str | None) -> Output:
    from magic_html import GeneralExtractor

    return Output(_get_text(GeneralExtractor().extract(html, base_url=url or "")["html"]))


def run_gne(html: str, url: str | None) -> Output:
    from gne import GeneralNewsExtractor

    result = GeneralNewsExtractor().extract(html)
    return Output(result["content"], result["title"])


PEERS: dict[str, Extractor] = {
    peer.__name__.removeprefix("run_"): peer
    for peer in (
        run_trafilatura,
        run_trafilatura_metadata,
        run_readability,
        run_magic_html,
        run_resiliparse,
        run_turbohtml,
        run_gne,
    )
}


def run_extractor(extractor: Extractor, html: str, url: str | None) -> Output:
    """An exception scores as empty output, except that of a peer that is not installed."""
    try:
        return extractor(html, url)
    except ImportError as error:
        raise SystemExit(f'{error}. Install the peers with: pip install ".[bench]"') from None
    except Exception:
        return Output()
