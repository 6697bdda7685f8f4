"""Find capitalized words that can be a name, although no label or markup says so."""

import re
from collections.abc import Iterator

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.tags import HEADING, ITEM, LINK
from webtext_scrapy.core.metadata.authors.displayed import is_foreign_credit
from webtext_scrapy.core.metadata.authors.parsing import is_other_credit, parse_leading_names
from webtext_scrapy.core.metadata.bylines import get_text_parents, get_text_parts
from webtext_scrapy.core.metadata.ranking import select_features

_NAME = r"[A-ZÀ-ÞĀ-ſА-Я][^\W\d_][\w'’-]{0,18}+\.?(?: [A-ZÀ-ÞĀ-ſА-Я][\w.'’-]{0,20}+){1,2}+"
# One name or two, between separators or the ends of a text node.
_DELIMITED_NAMES = re.compile(
    rf"(?:^|[|·•–—-] )({_NAME}(?:(?:, | ?/ ?| and | und | & ){_NAME})?+)(?:$|, | in | ?[|·•–—-])"
)
_NAME_HINT = re.compile(r" [A-ZÀ-ÞĀ-ſА-Я]")
_YEAR = re.compile(r"20[0-2][0-9]")
_MAX_BLOCK_CHARACTERS, _MAX_SAMPLE_BLOCKS, _END_MARGIN_BLOCKS = 120, 30, 6


def find_unlabelled_names(
    article: ArticleRegion, blocks: list[int]
) -> Iterator[tuple[list[str], list[str]]]:
    """Yield each list of names in `blocks`, with its features."""
    nodes, texts = article.nodes, article.nodes.block_texts
    content_end = article.content_range.stop
    end_blocks = slice(max(content_end - _END_MARGIN_BLOCKS, 0), content_end + _MAX_SAMPLE_BLOCKS)
    for block in blocks:
        if nodes.flags[nodes.block_nodes[block]] & HEADING or not _NAME_HINT.search(texts[block]):
            continue
        parts = get_text_parts(article, block)
        if sum(map(len, parts)) > _MAX_BLOCK_CHARACTERS:
            continue
        for part, parent in zip(parts, get_text_parents(article, block), strict=True):
            match = _DELIMITED_NAMES.search(part)
            if not match or not (names := parse_leading_names(match[1])):
                continue
            text = " ".join(parts)
            if " " not in names[0] or is_other_credit(text) or is_foreign_credit(article, block):
                break
            words = names[0].lower().split()
            neighbors = texts[max(block - 1, 0) : block + 2 : 2]
            sample = "".join(texts[index] for index in article.content_blocks[:_MAX_SAMPLE_BLOCKS])
            title = f"{article.title} {article.dom.structured_data.title}".lower()
            features = select_features(
                whole_block=text == match[1],
                whole_text_node=part == match[1],
                after_colon=":" in text.partition(match[1])[0][-3:],
                date_in_block=_YEAR.search(text),
                date_in_neighbor=any(
                    len(item) < _MAX_BLOCK_CHARACTERS and _YEAR.search(item) for item in neighbors
                ),
                in_content=article.is_content_block(block),
                in_link=nodes.flags[parent] & LINK,
                in_list=nodes.flags[parent] & ITEM,
                common_word=any(f" {word} " in sample for word in words),
                word_in_title=any(word in title for word in words),
                name_in_body=sample.count(names[0]) > article.is_content_block(block),
                name_near_end=block < end_blocks.start
                and any(text.lstrip().startswith(names[0]) for text in texts[end_blocks]),
                has_initial=". " in names[0],
                upper_case=names[0].isupper(),
                three_words=len(words) > 2,
            )
            yield names, features
            break
