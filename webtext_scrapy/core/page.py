"""The result of an extraction. Each field is computed on first access."""

import logging
import reprlib
from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import Any, ClassVar

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.barriers.paywall import is_paywalled
from webtext_scrapy.core.content.images import Image
from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.extraction.assembly import Extraction
from webtext_scrapy.core.fields import FIELD_SPECS, FIELDS
from webtext_scrapy.core.metadata.attachments import Attachment, find_attachments
from webtext_scrapy.core.metadata.authors.selection import find_authors
from webtext_scrapy.core.metadata.dates.selection import (
    find_declared_published,
    find_modified,
    find_published,
)
from webtext_scrapy.core.metadata.language import find_language
from webtext_scrapy.core.metadata.pagination.article import find_next_page
from webtext_scrapy.core.metadata.pagination.links import PagerLink, find_pager_links
from webtext_scrapy.core.metadata.pagination.listing import find_next_listing_page, is_next_url
from webtext_scrapy.core.metadata.provenance import find_document_number, find_source_name
from webtext_scrapy.core.metadata.ranking import MetadataModel
from webtext_scrapy.core.metadata.summary import (
    find_canonical_url,
    find_declared_image,
    find_description,
    find_site_name,
    find_tags,
)
from webtext_scrapy.core.records.comments import find_comments
from webtext_scrapy.core.records.entries import Entry, find_entries
from webtext_scrapy.core.records.posts import (
    Post,
    build_posts,
    find_thread_authors,
    render_thread_markdown,
)
from webtext_scrapy.core.render.body import BodyRenderer
from webtext_scrapy.core.status import PageType, Status

LOGGER_NAME = "webtext_scrapy.core.page"
logger = logging.getLogger(LOGGER_NAME)

# Below this, a pager on a page with a body belongs to the body or to a list next to it.
_MIN_LISTING_PROBABILITY = 0.05
_SHORT_REPR = reprlib.Repr(maxstring=60)


def _define_field(compute: Callable[[Any, Any], Any], input_name: str) -> cached_property[Any]:
    """The field is computed once. It has its `FieldSpec.default` if `input_name` is None."""
    default = FIELD_SPECS[compute.__name__].default

    @wraps(compute)
    def get_value(article: Article) -> Any:
        if (field_input := getattr(article, input_name)) is None:
            return default
        try:
            return compute(article, field_input)
        except Exception:  # One failing field must not cost the caller the others.
            url = article._dom and article._dom.url
            logger.exception("Could not compute %s of %s", compute.__name__, url)
            return default

    return cached_property(get_value)


def _lazy_field[A: Article, T](compute: Callable[[A, ArticleRegion], T]) -> cached_property[T]:
    return _define_field(compute, "_region")


def _lazy_dom_field[A: Article, T](compute: Callable[[A, Dom], T]) -> cached_property[T]:
    """Define a field that a page can have without any visible text."""
    return _define_field(compute, "_dom")


class Article:
    """One title and its body."""

    _REPR_FIELDS: ClassVar[tuple[str, ...]] = ("title", "text")
    _EXTRA_STATE: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        region: ArticleRegion | None,
        dom: Dom | None = None,
        metadata_model: MetadataModel | None = None,
    ) -> None:
        self._region, self._dom = region, region.dom if region else dom
        self._metadata_model = metadata_model

    @_lazy_field
    def title(self, region: ArticleRegion) -> str | None:
        """The headline, without the site name."""
        return region.title

    @_lazy_field
    def text(self, region: ArticleRegion) -> str:
        """The body, without headline or byline."""
        return self._renderer.text

    @_lazy_dom_field
    def published(self, dom: Dom) -> str | None:
        """The publication date in ISO 8601, with the precision that the page gives."""
        if self._region is None:
            return find_declared_published(dom)
        return find_published(self._region, self._metadata_model)

    @_lazy_field
    def modified(self, region: ArticleRegion) -> str | None:
        """The date of the last update, in ISO 8601."""
        return find_modified(region)

    @_lazy_field
    def source_name(self, region: ArticleRegion) -> str | None:
        """The origin that the page credits after a label such as 来源 or "Source:"."""
        return find_source_name(region)

    @_lazy_field
    def document_number(self, region: ArticleRegion) -> str | None:
        """The number of an official document (文号)."""
        return find_document_number(region)

    @_lazy_field
    def authors(self, region: ArticleRegion) -> tuple[str, ...]:
        """The authors' names, in document order."""
        return find_authors(region, self._metadata_model)

    @_lazy_field
    def language(self, region: ArticleRegion) -> str | None:
        """The body's language, as a BCP 47 tag."""
        return find_language(region, self.text or self.title or "")

    @_lazy_field
    def markdown(self, region: ArticleRegion) -> str:
        """The body as CommonMark, with pipe tables."""
        return self._renderer.render_markdown()

    @_lazy_field
    def html(self, region: ArticleRegion) -> str:
        """The body as a sanitized HTML fragment."""
        return self._renderer.render_html()

    @_lazy_field
    def images(self, region: ArticleRegion) -> tuple[Image, ...]:
        """The distinct images of the body."""
        return self._renderer.get_images()

    @_lazy_field
    def attachments(self, region: ArticleRegion) -> tuple[Attachment, ...]:
        """The files that the body links to, or that are listed next to it."""
        return find_attachments(region.body)

    @_lazy_field
    def xpath(self, region: ArticleRegion) -> str | None:
        """Selects the smallest element that contains the body."""
        if not region.content_blocks or region.embedded_body:
            return None
        return region.dom.xpath_builder.build_path(region.nodes.elements[region.container_node])

    @cached_property
    def _renderer(self) -> BodyRenderer:
        assert self._region is not None
        return BodyRenderer(self._region.body)

    def _get_state(self) -> dict[str, Any]:
        names = [name for name in FIELDS if hasattr(type(self), name)]
        return {name: getattr(self, name) for name in (*names, *self._EXTRA_STATE)}

    def __repr__(self) -> str:
        values = {n: FIELD_SPECS[n].serialize(getattr(self, n)) for n in self._REPR_FIELDS}
        pairs = (f"{name}={_SHORT_REPR.repr(value)}" for name, value in values.items())
        return f"<{type(self).__name__} {' '.join(pairs)}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Article) or type(other) is not type(self):
            return NotImplemented
        return self._get_state() == other._get_state()

    def __hash__(self) -> int:
        return hash((self.title, self.text))

    def __getstate__(self) -> dict[str, Any]:
        # An lxml tree cannot be pickled, so every field is computed now.
        return self._get_state()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _region=None, _dom=None)


class Page(Article):
    """A page's main article, and the fields that describe the page as a whole."""

    _REPR_FIELDS = ("status", *Article._REPR_FIELDS)
    _EXTRA_STATE = ("status", "confidence", "error", "stale_selectors")

    def __init__(
        self,
        extraction: Extraction,
        *,
        dom: Dom | None = None,
        error: str | None = None,
        metadata_model: MetadataModel | None = None,
    ) -> None:
        super().__init__(extraction.main_article, dom, metadata_model)
        self._extraction = extraction
        self.status, self.confidence, self.error = extraction.status, extraction.confidence, error
        stages = extraction.stages
        self.stale_selectors = stages.document.overrides.stale_selectors if stages else ()

    @_lazy_field
    def page_type(self, region: ArticleRegion) -> PageType | None:
        """The kind of content, or None if the page has none."""
        if self.status is not Status.OK:
            return PageType.LISTING if self.status is Status.LISTING else None
        stages = self._extraction.stages
        return stages.page.page_type if stages and not region.embedded_body else PageType.ARTICLE

    @_lazy_field
    def articles(self, region: ArticleRegion) -> tuple[Article, ...]:
        """One for each title that has its own body, in document order."""
        articles = [Article(item, None, self._metadata_model) for item in self._extraction.articles]
        if len(articles) == 1 and articles[0]._region is region:
            articles[0]._renderer = self._renderer
        return tuple(articles)

    @_lazy_field
    def next_page(self, region: ArticleRegion) -> str | None:
        """The URL of the next page of the same article."""
        if self.status is not Status.OK or region.members or self.page_type is PageType.LISTING:
            return None
        return find_next_page(region, self._pager_links, is_thread=self.page_type is PageType.FORUM)

    @_lazy_field
    def entries(self, region: ArticleRegion) -> tuple[Entry, ...]:
        """The items of a listing, in document order."""
        stages = self._extraction.stages
        return find_entries(stages.records) if stages and self.page_type is PageType.LISTING else ()

    @_lazy_field
    def paywalled(self, region: ArticleRegion) -> bool:
        """Whether the text is only the free part of the article."""
        return self.status in (Status.OK, Status.BLOCKED) and is_paywalled(region)

    @_lazy_field
    def authors(self, region: ArticleRegion) -> tuple[str, ...]:
        """The authors' names, in document order. A thread has the author who started it."""
        posts = self._extraction.posts
        names = find_thread_authors(region, posts) if posts and not posts.is_live_blog else ()
        return names or find_authors(region, self._metadata_model)

    @_lazy_field
    def posts(self, region: ArticleRegion) -> tuple[Post, ...]:
        """The posts of a thread or the updates of a live blog, in document order."""
        return build_posts(self._extraction.posts)

    @_lazy_field
    def comments(self, region: ArticleRegion) -> tuple[Post, ...]:
        """The readers' comments on an article, in document order."""
        stages, posts = self._extraction.stages, self._extraction.posts
        if not stages or self.status is not Status.OK or (posts and not posts.is_live_blog):
            return ()
        return build_posts(find_comments(stages.records, region))

    @_lazy_field
    def markdown(self, region: ArticleRegion) -> str:
        """The body as CommonMark. In a thread, each post follows its author and date."""
        if (posts := self._extraction.posts) and not posts.is_live_blog:
            return render_thread_markdown(self.posts)
        return self._renderer.render_markdown()

    @_lazy_dom_field
    def next_listing_page(self, dom: Dom) -> str | None:
        """The URL of a listing's next page."""
        url = find_next_listing_page(dom, self._pager_links, self._metadata_model)
        stages = self._extraction.stages
        if not url or not stages or self.status is not Status.OK:
            return url
        if stages.page.type_probabilities[PageType.LISTING] >= _MIN_LISTING_PROBABILITY:
            return url
        # A blog index with whole posts resembles an article, but its own URL is paginated.
        return url if not self.next_page and is_next_url(dom.urls.page_url, url) else None

    @_lazy_dom_field
    def description(self, dom: Dom) -> str | None:
        """The summary that the page declares."""
        return find_description(dom, self._region)

    @_lazy_dom_field
    def site_name(self, dom: Dom) -> str | None:
        """The name of the site or of its publisher."""
        return find_site_name(dom, self._region)

    @_lazy_dom_field
    def canonical_url(self, dom: Dom) -> str | None:
        """The URL that the page declares as its own."""
        return find_canonical_url(dom)

    @_lazy_dom_field
    def top_image(self, dom: Dom) -> str | None:
        """The URL of the declared preview image, or of the body's first image."""
        return find_declared_image(dom, self._region) or next((i.url for i in self.images), None)

    @_lazy_dom_field
    def tags(self, dom: Dom) -> tuple[str, ...]:
        """The distinct tags or keywords."""
        return find_tags(dom, self._region)

    @cached_property
    def _pager_links(self) -> list[PagerLink]:
        return find_pager_links(self._dom) if self._dom else []

    def to_dict(self, names: Iterable[str] = FIELDS) -> dict[str, Any]:
        """Return the fields `names` as JSON types."""
        values = {name: getattr(self, name) for name in names}
        return {
            name: FIELD_SPECS[name].serialize(value) if name in FIELD_SPECS else value
            for name, value in values.items()
        }
