"""Assign a page's content blocks to its titles."""

from bisect import bisect_left
from dataclasses import replace

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.titles.regions import ArticleLocation
from webtext_scrapy.core.utils.arrays import BoolArray


def build_region(
    document: ParsedDocument, title: str | None, title_blocks: range, content_blocks: list[int]
) -> ArticleRegion:
    """Return the region of a page's only article."""
    start = content_blocks[0] if content_blocks else 0
    title_blocks = title_blocks or range(start, start)
    return ArticleRegion(
        document, title, title_blocks, content_blocks, range(document.blocks.count)
    )


def split_articles(
    document: ParsedDocument, location: ArticleLocation, content_mask: BoolArray
) -> tuple[ArticleRegion, tuple[ArticleRegion, ...]]:
    """Return the main region, and the region of each title that has its own content."""
    titles, main_node = location.titles, location.titles.main_node
    lengths = document.blocks.lengths * content_mask
    # Titles that no candidate matches are not articles if most content lies outside their regions.
    if len(titles.article_nodes) <= 1 or not (
        main_node or 2 * lengths[location.region_mask].sum() > lengths.sum()
    ):
        title_blocks = main_node.blocks if main_node else range(0)
        blocks = [
            block for block in content_mask.nonzero()[0].tolist() if block not in title_blocks
        ]
        region = build_region(document, titles.title, title_blocks, blocks)
        return region, (region,)

    is_content = content_mask.tolist()
    regions = {
        node: build_region(document, node.text, node.blocks, [b for b in blocks if is_content[b]])
        for node, blocks in zip(titles.article_nodes, location.regions, strict=True)
    }
    articles = [region for region in regions.values() if region.content_blocks]
    starts = [article.title_blocks.start for article in articles]

    def restrict_ownership(region: ArticleRegion) -> ArticleRegion:
        if len(articles) <= 1:
            return region
        index = bisect_left(starts, region.title_blocks.start)
        start = articles[index - 1].content_range.stop if index else 0
        index = bisect_left(starts, region.content_range.stop)
        end = starts[index] if index < len(starts) else document.blocks.count
        return replace(region, owned_blocks=range(start, end), is_only_article=False)

    members = tuple(map(restrict_ownership, articles))
    if main_node or len(members) == 1:
        return restrict_ownership(regions[main_node]) if main_node else members[0], members
    blocks = [block for item in members for block in (*item.title_blocks, *item.content_blocks)]
    region = build_region(document, titles.title, range(0), blocks)
    return replace(region, is_only_article=not members, members=members), members
