"""The short blocks around a title and at the end of its body, where dates and names appear."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import chain

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.tags import HEADING, LINK

# The extent of each zone, in blocks.
_MIN_BLOCKS_BELOW, _MAX_BLOCKS_BELOW, _BLOCKS_ABOVE = 6, 24, 6
_OPENING_BLOCKS, _CLOSING_BLOCKS, _FOLLOWING_BLOCKS = 4, 4, 10
# A larger block is prose. The raw length includes white space.
_MAX_RAW_CHARACTERS, _MAX_LINE_CHARACTERS, _MAX_TEXT_NODES = 4000, 200, 40
_MAX_WRAPPER_LEVELS = 6
# A link of at least this length in UTF-8 is a headline rather than a name.
_MIN_HEADLINE_BYTES, _MIN_HEADING_HEADLINE_BYTES = 30, 22
# The class names of comments and of links to other articles.
OTHER_CONTENT_NAMES = r"comment(?!s?-?(?:count|link))|related|recommend|teaser"
_COMMENTS_HEADING = re.compile(
    r"\W*\d*\s*(?:comments?|kommentare?|.{0,4}(?:评论|評論|留言))[\W\d]*"
)


class BylineZone(Enum):
    BELOW_TITLE = auto()
    ABOVE_TITLE = auto()
    END = auto()


def get_zone_blocks(article: ArticleRegion, zone: BylineZone) -> Iterable[int]:
    """Return the blocks of `zone`, starting with those nearest to the title or the body's end."""
    title, content, owned = article.title_blocks, article.content_range, article.owned_blocks
    if article.is_listing:
        return ()  # Its bylines belong to the listed pages.
    if zone is BylineZone.ABOVE_TITLE:
        return reversed(range(max(owned.start, title.start - _BLOCKS_ABOVE), title.start))
    if zone is BylineZone.END:
        closing = {*article.content_blocks[-_CLOSING_BLOCKS:], *content[-_CLOSING_BLOCKS:]}
        following = range(content.stop, min(content.stop + _FOLLOWING_BLOCKS, owned.stop))
        return chain(sorted(closing, reverse=True), following)
    opening = article.content_blocks[:_OPENING_BLOCKS]
    stop = max(opening[-1] + 1 if opening else 0, title.stop + _MIN_BLOCKS_BELOW)
    stop = min(stop, content.stop if content.stop > title.stop else owned.stop)
    below = range(title.stop, min(stop, title.stop + _MAX_BLOCKS_BELOW))
    # In a long gap between the title and the body, the byline can be at either end.
    start = max(below.stop, content.start - _BLOCKS_ABOVE)
    return chain(below, range(start, min(stop, content.start + _OPENING_BLOCKS)))


def get_short_blocks(article: ArticleRegion, *zones: BylineZone) -> list[int]:
    blocks = chain.from_iterable(get_zone_blocks(article, zone) for zone in zones)
    return [block for block in blocks if is_short_block(article, block)]


def get_following_short_blocks(article: ArticleRegion, max_count: int) -> list[int]:
    """Return the short ones of the `max_count` blocks after the body, up to any comments."""
    start, blocks = article.content_range.stop, []
    for block in () if article.is_listing else range(start, article.owned_blocks.stop)[:max_count]:
        if is_comments_heading(article, block):
            break
        if is_short_block(article, block):
            blocks.append(block)
    return blocks


def is_comments_heading(article: ArticleRegion, block: int) -> bool:
    nodes = article.nodes
    if not nodes.flags[nodes.block_nodes[block]] & HEADING:
        return False
    text = nodes.block_texts[block].strip()[:_MAX_LINE_CHARACTERS].lower()
    return _COMMENTS_HEADING.fullmatch(text) is not None


def is_short_block(article: ArticleRegion, block: int) -> bool:
    nodes = article.nodes
    text = nodes.block_texts[block]
    if len(text) > _MAX_LINE_CHARACTERS:
        # Indentation can be most of a short block's source.
        indentation = len(text) <= _MAX_RAW_CHARACTERS and text.count("  ") * 2 + text.count("\t")
        if len(text) - indentation > _MAX_LINE_CHARACTERS:
            return False
    return nodes.block_offsets[block + 1] - nodes.block_offsets[block] <= _MAX_TEXT_NODES


def get_text_parents(article: ArticleRegion, block: int) -> Sequence[int]:
    offsets = article.nodes.block_offsets
    return article.nodes.text_parents[offsets[block] : offsets[block + 1]]


def get_text_parts(article: ArticleRegion, block: int) -> list[str]:
    """Return each text node of `block`, with collapsed white space."""
    offsets = article.nodes.block_offsets
    texts = article.nodes.text_nodes[offsets[block] : offsets[block + 1]]
    return [" ".join(text.split()) for text in texts]


def get_starting_nodes(article: ArticleRegion, block: int) -> range:
    """Return the nodes whose text starts in `block`."""
    starts, offsets = article.nodes.text_starts, article.nodes.block_offsets
    first = bisect_left(starts, offsets[block])
    return range(first, bisect_left(starts, offsets[block + 1], first))


def is_wrapper(article: ArticleRegion, node: int) -> bool:
    """Whether `node` is small enough for its class names to describe a byline in it."""
    nodes, container = article.nodes, article.container_node
    contains_body = node <= container and nodes.text_ends[container] <= nodes.text_ends[node]
    return not contains_body and nodes.text_ends[node] - nodes.text_starts[node] <= _MAX_TEXT_NODES


def has_wrapper_name(article: ArticleRegion, node: int, pattern: re.Pattern[str]) -> bool:
    return any(article.nodes.has_name(item, pattern) for item in _iterate_wrappers(article, node))


def is_in_teaser(article: ArticleRegion, block: int) -> bool:
    """Whether `block` follows the linked headline of another article, in a wrapper of both."""
    nodes = article.nodes
    offset, title_offset = (
        nodes.block_offsets[block],
        nodes.block_offsets[article.title_blocks.start],
    )
    start = offset
    for node in _iterate_wrappers(article, nodes.block_nodes[block]):
        if (
            article.has_content(node)
            or nodes.text_starts[node] <= title_offset < nodes.text_ends[node]
        ):
            break
        start = nodes.text_starts[node]
    for index in range(start, offset):
        if (flags := nodes.flags[nodes.text_parents[index]]) & LINK:
            min_length = _MIN_HEADING_HEADLINE_BYTES if flags & HEADING else _MIN_HEADLINE_BYTES
            if len(nodes.text_nodes[index].strip().encode()) >= min_length:
                return True
    return False


def _iterate_wrappers(article: ArticleRegion, node: int) -> Iterator[int]:
    for _ in range(_MAX_WRAPPER_LEVELS):
        if not is_wrapper(article, node):
            break
        yield node
        node = article.nodes.parents[node]
