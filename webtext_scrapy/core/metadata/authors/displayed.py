"""Find the authors that a page displays: after a label, in marked elements or in a dateline."""

import re
from functools import lru_cache
from itertools import chain

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.tags import CAPTION, CODE, FIGURE, HEADING, LINK, NAV, QUOTE
from webtext_scrapy.core.metadata.authors.parsing import (
    has_label_word,
    is_other_credit,
    parse_cjk_names,
    parse_declared_names,
    parse_labelled_names,
    parse_leading_names,
)
from webtext_scrapy.core.metadata.authors.vocabulary import NEWS_AGENCIES
from webtext_scrapy.core.metadata.bylines import (
    OTHER_CONTENT_NAMES,
    get_starting_nodes,
    get_text_parts,
    has_wrapper_name,
    is_in_teaser,
    is_wrapper,
)

# Every branch starts with a literal, which lets the regex engine skip ahead.
_AUTHOR_NAMES = re.compile(
    r"aut(?:h(?!ent|ori)|or|eur)|byline|writer|creator|user-?name|fn\b(?<!\wfn)"
)
_FOREIGN_NAMES = re.compile(rf"{OTHER_CONTENT_NAMES}|caption|photo|review(?:er|ed|s\b)|testimonial")
_PHOTO_NAMES = re.compile(r"photo|(?:image|img|media|wp).{0,2}(?:caption|credit)|review(?:er|ed)")
_PROFILE_URL = re.compile(
    r"[/?&](?:(?P<author>authors?|autor(?:en|in|es)?|auteurs?)"
    r"|profiles?|staff|people|team|contributors?|writers?|journalists?|by)[/=].|/@\w"
)
_BRACKETED_TEXT = re.compile(r"[（(【〔\[][^（(【〔\[）)】〕\]]{2,40}[）)】〕\]]")
# Three words in lower case and a final punctuation mark.
_SENTENCE = re.compile(r"\b[a-zß-ÿа-я]++,?\s[a-zß-ÿа-я]++,?\s[a-zß-ÿа-я]++\b.*[.:?!]$", re.DOTALL)
_FULL_NAME = re.compile(
    r"(?P<name>[^\W\d_][\w.'’-]{1,20}+(?: [^\W\d_][\w.'’-]{0,20}+){1,3})"
    r"(?P<role>(?:,| [|/–-]) (?:\w+ ){0,2}(?i:writer|reporter|correspondent|columnist))?"
)
_CJK_NAME = re.compile(r"[一-鿿]{1,3} [一-鿿぀-ヿ]{1,3}")
_BIOGRAPHY_START = re.compile(r"(?: [^\W\d_]\S*){0,2} (?:is|ist|est|es|è|writes|schreibt) ")
_PORTRAIT_NAMES = re.compile(r"avatar|headshot|author")
_AGENCY_CREDIT = re.compile(rf"\(((?:{'|'.join(sorted(NEWS_AGENCIES))})(?:[/-][\w/]{{1,15}})?)\)")
# This many blocks after the title are its byline, whatever their class names are.
_TRUSTED_BLOCKS = 2
_DATELINE_CHARACTERS, _MAX_CLASS_CHARACTERS = 80, 200
# A shorter block can be the label of the next one.
_MAX_LABEL_CHARACTERS = 16


def find_labelled_names(article: ArticleRegion, blocks: list[int], *, is_near: bool) -> list[str]:
    """Return the names after the first label. `is_near` is true directly below the title."""
    nodes, offsets = article.nodes, article.nodes.block_offsets
    for block in blocks:
        if not has_label_word(" ".join(nodes.text_nodes[offsets[block] : offsets[block + 1]])):
            continue
        text = "\n".join(get_text_parts(article, block))
        is_label = len(text) < _MAX_LABEL_CHARACTERS and block + 1 in blocks
        following_text = "\n".join(get_text_parts(article, block + 1)) if is_label else ""
        if not (names := parse_labelled_names(text, following_text)):
            continue
        # Away from the title, "by Brand" as one link credits an advertiser or a theme.
        is_single_link = "\n" not in text and nodes.flags[nodes.text_parents[offsets[block]]] & LINK
        is_brand = not is_near and is_single_link and " " not in names[0]
        if not (
            is_brand or _is_prose(article, block, text, names) or is_foreign_credit(article, block)
        ):
            return names
    return []


def find_marked_names(article: ArticleRegion, blocks: list[int], *, is_near: bool) -> list[str]:
    """Return the names in the first element whose class or link identifies an author.

    Further authors follow in elements with the same signature.
    """
    nodes, marks = article.nodes, _find_marked_text_nodes(article, blocks, is_near=is_near)
    offsets = nodes.block_offsets
    result: list[str] = []
    signature_id = None
    for block in blocks if marks else ():
        for index, text_node in enumerate(range(offsets[block], offsets[block + 1])):
            parent = nodes.text_parents[text_node]
            if text_node not in marks or signature_id not in (None, nodes.signature_ids[parent]):
                continue
            parts = get_text_parts(article, block)
            names = _parse_marked_text(parts[index:], is_direct=marks[text_node])
            # A single word needs a direct mark.
            if not names or not (
                " " in names[0] or (marks[text_node] and (is_near or names[0].isascii()))
            ):
                continue
            if is_foreign_credit(article, block) or is_other_credit(" ".join(parts)):
                break
            if result and (" " not in names[0] or _follows_other_credit(article, text_node)):
                return result
            result += names
            signature_id = nodes.signature_ids[parent]
            is_specific = nodes.get_signature(parent).classes or nodes.get_tag(parent) == "a"
            if not (is_near and is_specific and marks[text_node]):
                return result
    return result


def find_profile_names(article: ArticleRegion, blocks: list[int]) -> list[str]:
    """Return an unlabelled name that has a job title, a portrait or a biography."""
    nodes = article.nodes
    for block in blocks:
        text = nodes.block_texts[block].strip()
        if not text[:1].isupper() or not (match := _FULL_NAME.fullmatch(text)):
            continue
        name = match["name"]
        if (
            (
                match["role"]
                or _has_biography(article, block, name)
                or _has_portrait(article, block, name)
            )
            and parse_leading_names(name) == [name]
            and not is_foreign_credit(article, block)
        ):
            return [name]
    return []


def find_agency_names(article: ArticleRegion) -> list[str]:
    """A wire story names its agency in parentheses, at the start or end of the body."""
    matches = (_AGENCY_CREDIT.search(text) for text in _get_body_edges(article) if "(" in text)
    return next(([match[1]] for match in matches if match), [])


def find_dateline_names(article: ArticleRegion) -> list[str]:
    """Chinese news names its reporters in brackets, at the start or end of the body."""
    for text in _get_body_edges(article):
        for bracketed_text in () if text.isascii() else _BRACKETED_TEXT.findall(text):
            if names := parse_cjk_names(bracketed_text):
                return names
    return []


def _get_body_edges(article: ArticleRegion) -> list[str]:
    blocks, texts = article.content_blocks, article.nodes.block_texts
    openings = [texts[block].lstrip()[:_DATELINE_CHARACTERS] for block in blocks[:2]]
    return openings + [texts[block].rstrip()[-_DATELINE_CHARACTERS:] for block in blocks[-1:]]


def _parse_marked_text(parts: list[str], *, is_direct: bool) -> list[str]:
    text = "\n".join(parts)
    if has_label_word(parts[0]) and (names := parse_labelled_names(text)):
        return names
    if is_direct and _CJK_NAME.fullmatch(parts[0]):
        return parse_declared_names(parts[0])
    # The first name and the surname can have separate elements.
    is_split = len(parts) == 2 and all(part.istitle() and part.isalpha() for part in parts)
    if is_split and parse_leading_names(parts[1]):
        return parse_leading_names(" ".join(parts))
    return parse_leading_names(text)


def _follows_other_credit(article: ArticleRegion, text_node: int) -> bool:
    texts = article.nodes.text_nodes[max(text_node - 2, 0) : text_node]
    return any(is_other_credit(text.strip() + ":") for text in texts)


def _has_biography(article: ArticleRegion, block: int, name: str) -> bool:
    next_text = "".join(article.nodes.block_texts[block + 1 : block + 2]).lstrip()
    first_name = name.partition(" ")[0]
    if not next_text.startswith(first_name) or article.is_content_block(block):
        return False
    return _BIOGRAPHY_START.match(next_text, len(first_name)) is not None


def _has_portrait(article: ArticleRegion, block: int, name: str) -> bool:
    nodes, offset = article.nodes, article.nodes.block_offsets[block]
    index = int(nodes.image_offsets.searchsorted(offset - 1))
    if index == len(nodes.image_offsets) or nodes.image_offsets[index] > offset:
        return False
    # Further from the title, a captioned image shows a subject of the article.
    is_byline = block - article.title_blocks.stop <= _TRUSTED_BLOCKS
    is_byline &= not nodes.flags[nodes.block_nodes[block]] & HEADING
    return any(
        _PORTRAIT_NAMES.search(" ".join(image.values()).lower())
        or (is_byline and name in image.get("alt", ""))
        for image_offset, image in nodes.images[index : index + 2]
        if image_offset <= offset
    )


def _find_marked_text_nodes(
    article: ArticleRegion, blocks: list[int], *, is_near: bool
) -> dict[int, bool]:
    """Map each text node in a marked element to whether its own parent or link has the mark."""
    nodes = article.nodes
    marks: dict[int, bool] = {}
    signatures, signature_ids = nodes.signatures, nodes.signature_ids
    for node in sorted(chain.from_iterable(get_starting_nodes(article, block) for block in blocks)):
        tag, classes, roles, _, _ = signatures[signature_ids[node]]
        is_marked = _has_author_name((classes + roles)[:_MAX_CLASS_CHARACTERS])
        is_author_link = False
        if tag == "a":
            element = nodes.elements[node]
            profile = _PROFILE_URL.search(element.get("href", ""))
            is_author_link = bool(profile and profile["author"]) or element.get("rel") == "author"
            is_marked = is_marked or is_author_link or (is_near and bool(profile))
        if is_marked and is_wrapper(article, node):
            for index in range(nodes.text_starts[node], nodes.text_ends[node]):
                marks[index] = (
                    marks.get(index) or is_author_link or nodes.text_parents[index] == node
                )
    return marks


@lru_cache(maxsize=1024)
def _has_author_name(class_names: str) -> bool:
    return _AUTHOR_NAMES.search(class_names.lower()) is not None


def _is_prose(article: ArticleRegion, block: int, text: str, names: list[str]) -> bool:
    """Whether the label is an ordinary word of a sentence, a subheading, a quotation or code."""
    flags = article.nodes.flags[article.nodes.block_nodes[block]]
    if flags & (CODE | QUOTE) and article.is_content_block(block):
        return True
    # "By Category" as a subheading or as a whole paragraph.
    is_two_words = text.count(" ") == 1 and "\n" not in text and ":" not in text
    is_single_word = " " not in names[0] and names[0].isascii() and names[0] not in NEWS_AGENCIES
    if is_single_word and (flags & HEADING or is_two_words) and article.is_content_block(block):
        return True
    return _SENTENCE.search(text.partition(names[-1])[2]) is not None and not has_wrapper_name(
        article, article.nodes.block_nodes[block], _AUTHOR_NAMES
    )


def is_foreign_credit(article: ArticleRegion, block: int) -> bool:
    flags, node = article.nodes.flags, article.nodes.block_nodes[block]
    if 0 <= block - article.title_blocks.stop < _TRUSTED_BLOCKS and not flags[node] & FIGURE:
        return article.nodes.has_name(node, _PHOTO_NAMES) or is_in_teaser(article, block)
    return bool(
        flags[node] & (CAPTION | NAV) & ~flags[article.container_node]
        or has_wrapper_name(article, node, _FOREIGN_NAMES)
        or is_in_teaser(article, block)
    )
