"""Collect the dates that can be an article's publication date, the cheapest sources first."""

import re
from collections.abc import Container, Iterator, Sequence
from enum import StrEnum, auto
from itertools import chain, islice
from typing import NamedTuple

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.tags import FOOTER
from webtext_scrapy.core.metadata.bylines import (
    BylineZone,
    get_text_parents,
    get_zone_blocks,
    has_wrapper_name,
    is_short_block,
)
from webtext_scrapy.core.metadata.dates.context import DateContext, build_date_context
from webtext_scrapy.core.metadata.dates.declared import (
    read_json_ld_date,
    read_meta_dates,
    read_script_date,
    read_url_date,
)
from webtext_scrapy.core.metadata.dates.fallbacks import (
    find_empty_time_dates,
    find_split_dates,
    find_title_dates,
    find_tooltip_dates,
)
from webtext_scrapy.core.metadata.dates.mentions import (
    DateLabel,
    DateMention,
    find_date_mentions,
    find_foreign_feature,
    find_relative_mentions,
)
from webtext_scrapy.core.metadata.dates.times import DAY
from webtext_scrapy.core.metadata.ranking import select_features

# This many blocks on each side of the title are searched in the first round.
_ADJACENT_BLOCKS_BELOW, _ADJACENT_BLOCKS_ABOVE = 4, 1
# Outside the zones: how many dated blocks are examined, and the margin around the article.
_MAX_DISTANT_BLOCKS, _MARGIN_BLOCKS = 10, 20
_MAX_DISTANCE_BITS = 5

_PUBLICATION_NAMES = re.compile(
    r"publi|pubdate|(?:post|entry|article|news)[_-]*(?:date|time|meta|info)|creat|\bdat(?:e|um)\b"
)
_FOOTER_NAMES = re.compile("footer")
_YEAR = re.compile(r"20[0-9][0-9]")


class DateSource(StrEnum):
    JSON_LD = auto()
    META = auto()
    URL = auto()
    SCRIPT = auto()
    BELOW_TITLE = auto()
    ABOVE_TITLE = auto()
    END = auto()
    DISTANT = auto()
    # A tooltip, a calendar widget, an empty <time>, or a part of the title's block.
    MARKUP = auto()


class DateCandidate(NamedTuple):
    iso: str
    source: DateSource
    label: DateLabel = DateLabel.PUBLICATION
    features: Sequence[str] = ()
    is_foreign: bool = False

    @property
    def role(self) -> str:
        """The class of candidates that the features of agreement and order refer to."""
        if self.is_foreign:
            return "foreign"
        if self.label in (DateLabel.UPDATE, DateLabel.INCIDENTAL):
            return self.label
        is_hint = self.source is DateSource.META and self.label is DateLabel.UNLABELLED
        return "hint" if is_hint else _SOURCE_ROLES[self.source]


_SOURCE_ROLES = {
    DateSource.JSON_LD: "declared",
    DateSource.META: "declared",
    DateSource.URL: "address",
    DateSource.SCRIPT: "hint",
    DateSource.BELOW_TITLE: "byline",
    DateSource.ABOVE_TITLE: "byline",
    DateSource.MARKUP: "byline",
    DateSource.END: "imprint",
    DateSource.DISTANT: "imprint",
}


def search_dates(article: ArticleRegion) -> Iterator[list[DateCandidate]]:
    """Yield the further candidates of each round."""
    context = build_date_context(article.dom)
    below = [*get_zone_blocks(article, BylineZone.BELOW_TITLE)]
    above = [*get_zone_blocks(article, BylineZone.ABOVE_TITLE)]
    adjacent = [
        *((DateSource.BELOW_TITLE, block) for block in below[:_ADJACENT_BLOCKS_BELOW]),
        *((DateSource.ABOVE_TITLE, block) for block in above[:_ADJACENT_BLOCKS_ABOVE]),
    ]
    # A block keeps the first source that it is listed under.
    visited_blocks: set[int] = set()

    def search_blocks(source: DateSource, *blocks: int) -> Iterator[DateCandidate]:
        for block in blocks:
            if block not in visited_blocks:
                visited_blocks.add(block)
                if mentions := find_date_mentions(article, block, context):
                    yield from _describe_mentions(article, source, block, mentions)

    declared = _find_declared_candidates(article, context)
    # Most pages display a date that they declare, and the first such block ends the round.
    displayed: list[DateCandidate] = []
    for source, block in adjacent:
        displayed += search_blocks(source, block)
        if displayed and declared and displayed[-1].iso[DAY] == declared[0].iso[DAY]:
            break
    yield declared + displayed
    yield [
        *search_blocks(DateSource.BELOW_TITLE, *below),
        *search_blocks(DateSource.ABOVE_TITLE, *above),
    ]
    if article.is_listing:
        return
    adjacent = [item for item in adjacent if is_short_block(article, item[1])]
    closing = [*search_blocks(DateSource.END, *get_zone_blocks(article, BylineZone.END))]
    # A relative or year-less date never competes with a full one that is labelled as published.
    is_dated = any(item.label is DateLabel.PUBLICATION and not item.is_foreign for item in closing)
    yield [
        *closing,
        *_find_markup_candidates(article, [block for _, block in adjacent], context),
        *(
            candidate
            for source, block in (adjacent if context.fetched_at and not is_dated else ())
            if not find_date_mentions(article, block, context)
            for mentions in filter(None, [find_relative_mentions(article, block, context)])
            for candidate in _describe_mentions(article, source, block, mentions)
        ),
    ]
    if article.is_only_article:
        yield [
            *search_blocks(DateSource.DISTANT, *find_distant_blocks(article, visited_blocks)),
            *_to_candidates(read_script_date(article.dom, context), DateSource.SCRIPT),
        ]


def find_distant_blocks(article: ArticleRegion, excluded: Container[int] = ()) -> Iterator[int]:
    """Yield the first short blocks with a year, from above the title to the page's end."""
    texts = article.nodes.block_texts
    blocks = range(max(article.title_blocks.start - _MARGIN_BLOCKS, 0), len(texts))
    numbered = (
        block for block in blocks if "20" in texts[block] and is_short_block(article, block)
    )
    dated = (block for block in numbered if block not in excluded and _YEAR.search(texts[block]))
    return islice(dated, _MAX_DISTANT_BLOCKS)


def _to_candidates(iso: str, source: DateSource) -> list[DateCandidate]:
    return [DateCandidate(iso, source)] if iso else []


def _find_declared_candidates(article: ArticleRegion, context: DateContext) -> list[DateCandidate]:
    iso = read_json_ld_date(article, context, "datePublished", "dateCreated")
    candidates = _to_candidates(iso, DateSource.JSON_LD)
    page_candidates = _to_candidates(read_url_date(article.dom), DateSource.URL)
    meta_value = article.dom.structured_data.meta.get("article:published_time", iso)
    # Most pages declare one date twice, and their other meta tags need no parsing.
    if not iso or iso[DAY] != meta_value[DAY]:
        meta_dates = read_meta_dates(article.dom, context).items()
        page_candidates += (DateCandidate(iso, DateSource.META, label) for label, iso in meta_dates)
    if article.is_only_article:
        return candidates + page_candidates
    # The page's date is only an upper bound for each of several articles, as an update is.
    return candidates + [item._replace(label=DateLabel.UPDATE) for item in page_candidates]


def _find_markup_candidates(
    article: ArticleRegion, blocks: list[int], context: DateContext
) -> list[DateCandidate]:
    dates = chain(
        find_title_dates(article, context),
        find_tooltip_dates(article, blocks, context),
        find_split_dates(article, blocks, context),
        find_empty_time_dates(article, context),
    )
    return _to_candidates(next(dates, ""), DateSource.MARKUP)


def _describe_mentions(
    article: ArticleRegion, source: DateSource, block: int, mentions: list[DateMention]
) -> Iterator[DateCandidate]:
    """Add the features of the position and the wrappers of `block`."""
    if source is DateSource.END or (
        source is DateSource.DISTANT and block >= article.title_blocks.stop
    ):
        distance = block - article.content_range.stop
    else:
        distance = block - article.title_blocks.start
    distance_bits = min(abs(distance).bit_length(), _MAX_DISTANCE_BITS)
    is_adjacent = -_ADJACENT_BLOCKS_ABOVE <= distance <= _ADJACENT_BLOCKS_BELOW
    # Next to the title, a wrapper's name or a long link says little, and is costly to find.
    is_trusted = is_adjacent and source in (DateSource.BELOW_TITLE, DateSource.ABOVE_TITLE)
    foreign_feature = "" if is_trusted else find_foreign_feature(article, block)
    features = [f"{source}:{'before' if distance < 0 else 'after'}:{distance_bits}"]
    if foreign_feature:
        features += [foreign_feature, f"{source}:{foreign_feature}"]
    if source in (DateSource.END, DateSource.DISTANT):
        node = get_text_parents(article, block)[-1]
        features += select_features(
            publication_wrapper=has_wrapper_name(article, node, _PUBLICATION_NAMES),
            in_footer=article.nodes.flags[node] & FOOTER
            or has_wrapper_name(article, node, _FOOTER_NAMES),
        )
    for iso, label, mention_features in mentions:
        label_features = [f"{foreign_feature}:{label}"] if foreign_feature else []
        all_features = [*features, *mention_features, *label_features]
        yield DateCandidate(iso, source, label, all_features, bool(foreign_feature))
