"""Stage 7: combine the results of the earlier stages into an `Extraction`."""

from dataclasses import dataclass, replace

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.classification.blocks import BlockClassification
from webtext_scrapy.core.classification.page import PageClassification
from webtext_scrapy.core.extraction.listings import revise_listing_probability
from webtext_scrapy.core.extraction.posts import correct_article
from webtext_scrapy.core.extraction.regions import build_region, split_articles
from webtext_scrapy.core.extraction.status import is_link_list, resolve_status
from webtext_scrapy.core.extraction.threads import find_thread
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.records.bodies import PostGroup
from webtext_scrapy.core.records.detector import RecordDetector
from webtext_scrapy.core.status import PageType, Status
from webtext_scrapy.core.titles.regions import ArticleLocation

# Below the first probability on every block, the block classifier has found no body. Below the
# second probability of a listing or an empty page, the page has one all the same.
_MIN_BLOCK_PROBABILITY, _MAX_BODILESS_PROBABILITY = 0.3, 0.1


@dataclass(frozen=True, slots=True)
class StageResults:
    """The results of stages 3 to 6."""

    document: ParsedDocument
    location: ArticleLocation
    blocks: BlockClassification
    page: PageClassification
    records: RecordDetector


@dataclass(frozen=True, slots=True)
class Extraction:
    status: Status
    confidence: float = 0.0
    main_article: ArticleRegion | None = None
    articles: tuple[ArticleRegion, ...] = ()
    # None if the input was rejected or its markup has no text.
    stages: StageResults | None = None
    # The posts of a thread, or the updates of a live blog.
    posts: PostGroup | None = None


def assemble_extraction(stages: StageResults) -> Extraction:
    document, location = stages.document, stages.location
    is_automatic = document.overrides.body_mask is None
    if is_automatic:
        page = revise_listing_probability(stages.records, stages.blocks, stages.page)
        stages = _prefer_located_content(replace(stages, page=page))
    main, articles = split_articles(document, location, stages.blocks.content_mask)
    posts = find_thread(stages.records, main, stages.blocks, stages.page) if is_automatic else None
    if posts:
        stages = replace(stages, page=stages.page.assign_type(PageType.FORUM))
        main = build_region(document, main.title, main.title_blocks, posts.blocks)
        articles = (main,)
    page = stages.page
    status = resolve_status(main, location.titles, stages.blocks, page)
    if status is not Status.OK:
        is_listing = status is Status.LISTING
        blocks = main.content_blocks if is_listing and not is_link_list(main) else []
        main = replace(
            build_region(document, main.title, main.title_blocks, blocks),
            title_blocks=main.title_blocks,
            is_listing=is_listing,
        )
        articles, posts = (), None
    elif len(articles) == 1 and is_automatic and not posts and page.page_type is not PageType.FORUM:
        main, posts = correct_article(stages.records, main, location.content_mask)
        articles = (main,)
    if title := document.overrides.title:
        # A rule's title replaces the title, and leaves the content as it is without the rule.
        title_blocks = document.overrides.title_blocks or range(0)
        blocks = [block for block in main.content_blocks if block not in title_blocks]
        main = replace(main, title=title, content_blocks=blocks)
        articles = (main,) if len(articles) == 1 else articles
    confidence = stages.page.confidence if main.content_blocks else 0.0
    return Extraction(status, confidence, main, articles, stages, posts)


def _prefer_located_content(stages: StageResults) -> StageResults:
    """Use the locator's result for a titled article unlike any that the classifier has seen."""
    blocks, location = stages.blocks, stages.location
    if (
        stages.page.listing_probability + stages.page.empty_probability > _MAX_BODILESS_PROBABILITY
        or blocks.probabilities.max() >= _MIN_BLOCK_PROBABILITY
        or location.titles.main_node is None
    ):
        return stages
    overrides = stages.document.overrides
    mask = overrides.remove_dropped_blocks(location.content_mask & ~location.title_mask)
    probabilities = _MIN_BLOCK_PROBABILITY * mask
    return replace(stages, blocks=replace(blocks, probabilities=probabilities, content_mask=mask))
