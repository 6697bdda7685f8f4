"""Select the authors among those that a page declares and those that it displays."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.metadata.authors.declared import (
    is_site_name,
    read_json_ld_authors,
    read_meta_authors,
)
from webtext_scrapy.core.metadata.authors.displayed import (
    find_agency_names,
    find_dateline_names,
    find_labelled_names,
    find_marked_names,
    find_profile_names,
)
from webtext_scrapy.core.metadata.authors.unlabelled import find_unlabelled_names
from webtext_scrapy.core.metadata.bylines import (
    BylineZone,
    get_following_short_blocks,
    get_short_blocks,
)
from webtext_scrapy.core.metadata.ranking import (
    Candidate,
    MetadataModel,
    load_metadata_model,
    select_value,
)
from webtext_scrapy.core.utils.text import normalize_whitespace

_AUTHOR_BOX_BLOCKS = 30
# How many blocks below the title and at the body's end can be an unlabelled byline.
_UNLABELLED_BLOCKS_BELOW, _UNLABELLED_BLOCKS_END = 5, 6


class _Credit(NamedTuple):
    source: str
    names: list[str]
    features: Sequence[str] = ()


def find_authors(article: ArticleRegion, model: MetadataModel | None = None) -> tuple[str, ...]:
    ranker = (model or load_metadata_model()).author_ranker
    distinct_names: dict[str, str] = {}
    for member in article.members or [article]:
        names = select_value(ranker, iterate_author_rounds(member)) or ()
        for name in filter(None, map(normalize_whitespace, names)):
            distinct_names.setdefault(name.casefold(), name)
    return tuple(distinct_names.values())


def iterate_author_rounds(article: ArticleRegion) -> Iterator[list[Candidate[tuple[str, ...]]]]:
    """After each round of the search, yield all lists of names so far, with their features."""
    credits: list[_Credit] = []
    for round_credits in _search_credits(article):
        if additions := [credit for credit in round_credits if credit.names]:
            credits += additions
            yield [_describe_credit(article, credit, credits) for credit in credits]


def _search_credits(article: ArticleRegion) -> Iterator[list[_Credit]]:
    """Yield the further credits of each round, the cheapest sources first."""
    people, organizations = read_json_ld_authors(article)
    yield [_Credit("json_ld", people)]
    below = get_short_blocks(article, BylineZone.BELOW_TITLE)
    yield [
        _Credit("label_below", find_labelled_names(article, below, is_near=True)),
        _Credit("meta", read_meta_authors(article)),
    ]
    yield [
        _Credit("markup_below", find_marked_names(article, below, is_near=True)),
        _Credit("dateline", find_dateline_names(article)),
    ]
    above, end = (get_short_blocks(article, z) for z in (BylineZone.ABOVE_TITLE, BylineZone.END))
    yield [
        _Credit("label_above", find_labelled_names(article, above, is_near=False)),
        _Credit("markup_above", find_marked_names(article, above, is_near=False)),
        _Credit("label_end", find_labelled_names(article, end, is_near=False)),
        _Credit("markup_end", find_marked_names(article, end, is_near=False)),
    ]
    # An author box can follow sharing buttons and tags.
    following = get_following_short_blocks(article, _AUTHOR_BOX_BLOCKS)
    unread_blocks = [block for block in following if block not in end[:-1]]
    yield [
        _Credit("profile_below", find_profile_names(article, below)),
        _Credit("agency", find_agency_names(article)),
        _Credit("label_following", find_labelled_names(article, unread_blocks, is_near=False)),
        _Credit("profile_following", find_profile_names(article, following)),
        _Credit("organization", organizations),
    ]
    unlabelled_zones = {
        "unlabelled_below": below[:_UNLABELLED_BLOCKS_BELOW],
        "unlabelled_end": end[:_UNLABELLED_BLOCKS_END],
    }
    yield [
        _Credit(source, names, [*features, *(f"{source}:{name}" for name in features)])
        for source, blocks in unlabelled_zones.items()
        for names, features in find_unlabelled_names(article, blocks)
    ]


def _describe_credit(
    article: ArticleRegion, credit: _Credit, credits: list[_Credit]
) -> Candidate[tuple[str, ...]]:
    source, names, name = credit.source, credit.names, credit.names[0]
    # One Latin word is as often a login as a name.
    shape = "single_word" if name.isascii() and " " not in name else "full_name"
    shape = f"site_{shape}" if is_site_name(article, name) else shape
    features = ["bias", source, shape, f"{source}:{shape}", *credit.features]
    features += ["several_names"] * (len(names) > 1)
    keys, relations = set(map(str.casefold, names)), set()
    for other in credits:
        other_keys = set(map(str.casefold, other.names))
        if other is not credit and (keys == other_keys or not other.features):
            relations.add(
                f"agrees:{source}" if keys == other_keys
                else "subset" if keys < other_keys
                else "superset" if keys > other_keys
                else f"differs_from:{other.source}"
            )  # fmt: skip
    features += ["agrees"] * (f"agrees:{source}" in relations)
    return tuple(names), features + sorted(relations)
