"""Find the files that a body links to, or that are listed next to it."""

import re
from typing import NamedTuple

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.content.documents import find_embedded_documents
from webtext_scrapy.core.dom.tags import ASIDE, ATTACHMENT, FILE_EXTENSIONS, FOOTER, NAV
from webtext_scrapy.core.metadata.bylines import get_text_parents
from webtext_scrapy.core.utils.urls import FILE_SCHEMES

_EXTENSION = "|".join(sorted(FILE_EXTENSIONS))
# At the end of the path, or of a parameter such as `?file=report.pdf`.
_FILE_URL = re.compile(rf"\.(?:{_EXTENSION})(?:$|[?#&;])")
# Some top-level domains are spelled like file types.
_HOST = re.compile(r"^(?:\w+:)?//[^/?#]*")
# "Report.pdf", "Report.pdf (2 MB)" or "Report (PDF, 2 MB)".
_FILE_TEXT = re.compile(
    rf"\S\.(?:{_EXTENSION})(?![a-z0-9.])|[(\[（](?:{_EXTENSION})(?:[)\]）,，]| \d)"
)
_DOWNLOAD_WORDS = "down|attach|file|document|blob|media"
# Each alternative starts with a literal, so that `re` skips to the possible matches.
_FILE_HINT = re.compile("".join(rf"\{mark}(?:{_EXTENSION})|" for mark in ".([（") + _DOWNLOAD_WORDS)
_DOWNLOAD_URL = re.compile(_DOWNLOAD_WORDS)
# A script that serves a file by its id, whatever the link's text is.
_DOWNLOAD_HANDLER = re.compile(
    r"(?:download|downfile|getfile|filedown)\w{0,20}+(?:\.\w{2,6})?\?"
    r"(?:[^&]{0,80}+&){0,5}\w{0,20}(?:id|file|name)\w{0,10}="
    r"|[?&]file_?id="
)
_DOWNLOAD_TEXT = re.compile(
    r"附件|附表|添付|첨부|attachment|annex|anexo|anlage|anhang|allegat|bijlage"
    r"|pièces? jointe|załącznik|вложени|приложени|^\s*downloads?\W*$"
)
_BOILERPLATE_NAMES = re.compile(r"sidebar|footer|comment|related|recommend|menu")
# A list of files begins within this many characters of the body, or of the file before.
_MAX_GAP_CHARACTERS = 200
_MAX_TEXT_CHARACTERS = 500


class Attachment(NamedTuple):
    url: str
    text: str


def find_attachments(article: ArticleRegion) -> tuple[Attachment, ...]:
    nodes, title_blocks = article.nodes, article.title_blocks
    if not article.content_blocks and not title_blocks:
        return ()
    is_boilerplate = article.build_exclusion_test(
        lambda node: (
            nodes.flags[node] & (NAV | ASIDE | FOOTER) & ~nodes.flags[article.container_node]
            or nodes.has_name(node, _BOILERPLATE_NAMES)
        )
    )
    attachments: dict[str, Attachment] = {}
    visited_links = {0}
    remaining_characters = _MAX_GAP_CHARACTERS
    content, links = article.content_range, nodes.get_ancestor_cache("a")
    start = min(title_blocks.stop, content.start) if title_blocks else content.start
    blocks = article.document.blocks
    has_links = (blocks.link_ratios + blocks.get_tag_ratio(ATTACHMENT) > 0).tolist()
    is_labelled = False
    for block in range(start, article.owned_blocks.stop):
        has_attachment = False
        for parent in get_text_parents(article, block) if has_links[block] else ():
            if (link := links[parent]) in visited_links:
                continue
            visited_links.add(link)
            if not _can_be_attachment(article, link):
                continue
            is_labelled = is_labelled or _has_attachment_label(article, block)
            attachment = _build_attachment(article, link, is_labelled=is_labelled)
            if attachment and (is_labelled or not is_boilerplate(link)):
                attachments.setdefault(attachment.url, attachment)
                has_attachment = True
        # A label applies to all consecutive blocks that have an attachment.
        is_labelled = is_labelled and has_attachment
        if has_attachment:
            remaining_characters = _MAX_GAP_CHARACTERS
        elif block >= content.stop:
            remaining_characters -= len(nodes.block_texts[block].strip())
            if remaining_characters < 0:
                break
    for url in find_embedded_documents(article):
        attachments.setdefault(url, Attachment(url, ""))
    return tuple(attachments.values())


def _can_be_attachment(article: ArticleRegion, link: int) -> bool:
    """A fast precondition of `_build_attachment`, which most links fail."""
    nodes, element = article.nodes, article.nodes.elements[link]
    texts = nodes.text_nodes[nodes.text_starts[link] : nodes.text_ends[link]]
    values = " ".join((element.get(b"href", ""), element.get(b"title", ""), *texts)).lower()
    return bool(_FILE_HINT.search(values)) or element.get(b"download") is not None


def _build_attachment(article: ArticleRegion, link: int, *, is_labelled: bool) -> Attachment | None:
    element = article.nodes.elements[link]
    href = element.get("href", "").strip().lower()
    if not href or href.startswith("#"):
        return None
    text = article.nodes.get_text(link, _MAX_TEXT_CHARACTERS)
    names, path = f"{text} {element.get('title', '')}".lower(), _HOST.sub("", href)
    has_label = is_labelled or _DOWNLOAD_TEXT.search(names)
    is_download = _DOWNLOAD_HANDLER.search(path) or (has_label and _DOWNLOAD_URL.search(path))
    is_page = href.endswith((".html", ".htm", ".shtml"))
    if not (
        _FILE_URL.search(path)
        or (not is_page and (is_download or _FILE_TEXT.search(names)))
        or element.get("download") is not None
    ):
        return None
    url = article.dom.urls.resolve_url(element.get("href"), FILE_SCHEMES)
    return Attachment(url.partition("#")[0], text) if url else None


def _has_attachment_label(article: ArticleRegion, block: int) -> bool:
    """Whether `block` or the preceding block labels its links as attachments."""
    texts = article.nodes.block_texts[max(block - 1, 0) : block + 1]
    return any(_DOWNLOAD_TEXT.search(text[:_MAX_GAP_CHARACTERS].lower()) for text in texts)
