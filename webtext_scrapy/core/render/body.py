"""Render one body in each format, sharing the intermediate results."""

from functools import cached_property

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.content.builder import SegmentBuilder
from webtext_scrapy.core.content.images import Image, PositionedImage, find_images
from webtext_scrapy.core.content.media import find_media
from webtext_scrapy.core.content.segments import Segment
from webtext_scrapy.core.render.html import render_html
from webtext_scrapy.core.render.markdown import render_markdown
from webtext_scrapy.core.render.text import render_text


class BodyRenderer:
    def __init__(self, article: ArticleRegion) -> None:
        self._article = article

    @cached_property
    def text(self) -> str:
        return render_text(self._text_segments)

    def render_markdown(self) -> str:
        return render_markdown(self._segments)

    def render_html(self) -> str:
        return render_html(self._segments)

    def get_images(self) -> tuple[Image, ...]:
        return tuple({item.image.url: item.image for item in self._images}.values())

    @cached_property
    def _images(self) -> tuple[PositionedImage, ...]:
        return find_images(self._article)

    @cached_property
    def _builder(self) -> SegmentBuilder:
        return SegmentBuilder(self._article)

    @cached_property
    def _text_segments(self) -> list[Segment]:
        """The segments without media, which plain text omits."""
        return self._builder.build_segments() if self._article.content_blocks else []

    @cached_property
    def _segments(self) -> list[Segment]:
        has_body = self._article.content_blocks or self._article.facsimiles
        media = find_media(self._article, self._images) if has_body else ()
        return self._builder.build_segments(media) if media else self._text_segments
