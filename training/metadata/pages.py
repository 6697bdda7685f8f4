"""The article template that generated dates and bylines are inserted into."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from random import Random

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.extractor import DocumentExtractor
from webtext_scrapy.core.source.preprocess import preprocess_html

# Its braces are doubled, because the result is a format string.
JSON_LD_TEMPLATE = '<script type="application/ld+json">{{"@type":"Article",%s}}</script>'
_SENTENCES = (
    "The council approved the budget for the coming year after a long debate.",
    "Residents had asked for more buses, longer library hours and safer crossings.",
    "Work on the first of these projects is expected to begin in the spring.",
    "Several members said that the plan relied too much on uncertain grants.",
    "The finance committee will review the figures again before the summer.",
)


@dataclass(slots=True)
class PageTemplate:
    """`slots` maps head, top, above, title, below, opening, closing, after and bottom to markup."""

    random: Random
    url: str = "https://example.com/news/budget"
    fetched_at: datetime | None = None
    slots: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def insert_markup(self, slot: str, markup: str) -> None:
        self.slots[slot].insert(self.random.randint(0, len(self.slots[slot])), markup)

    def build_paragraph(self) -> str:
        return " ".join(self.random.sample(_SENTENCES, self.random.randint(3, 5)))

    def extract_article(self) -> ArticleRegion | None:
        random = self.random
        for slot in ("top", "below", "after", "bottom"):
            for label in random.sample(("Share", "Print", "Politics", "Contact", "Save"), 4):
                if random.random() < 0.25:
                    self.insert_markup(slot, f'<div><a href="/{label.lower()}">{label}</a></div>')
        slots = defaultdict(str, {name: "".join(parts) for name, parts in self.slots.items()})
        body = "".join(f"<p>{self.build_paragraph()}</p>" for _ in range(random.randint(2, 9)))
        html = (
            f"<html><head><title>Council approves budget - Valley Post</title>{slots['head']}"
            f"</head><body>{slots['top']}<article>{slots['above']}"
            f"<h1>Council approves budget{slots['title']}</h1>{slots['below']}"
            f"<div>{slots['opening']}{body}{slots['closing']}</div>{slots['after']}</article>"
            f"{slots['bottom']}</body></html>"
        )
        extractor = DocumentExtractor(preprocess_html(html), self.url, fetched_at=self.fetched_at)
        return extractor.run_stages().main_article
