"""Build the author ranker's queries, from labelled pages and from generated ones."""

from collections.abc import Iterator, Sequence
from random import Random

from benchmarks.metrics import is_same_authors
from training.metadata.pages import JSON_LD_TEMPLATE, PageTemplate
from training.metadata.ranker import Query, build_query
from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.metadata.authors.selection import iterate_author_rounds

_GENERATED_WEIGHT, _NEGATIVE_WEIGHT = 0.15, 0.25
_PERSON = JSON_LD_TEMPLATE % '"author":"{name}"'
_META = '<meta name="author" content="{name}">'
_ORGANIZATION = JSON_LD_TEMPLATE % '"author":{{"@type":"Organization","name":"{name}"}}'
# A slot of `PageTemplate`, its markup, and the name that it credits.
_CREDITS = (
    ("head", _PERSON, "Ann Rowe"),
    ("head", _META, "Ann Rowe"),
    ("below", "<p>By {name}</p>", "Ann Rowe"),
    ("below", '<div class="author">{name}</div>', "Ann Rowe"),
    ("below", "<div>{name}, Staff Writer</div>", "Ann Rowe"),
    ("below", "<div>Author: {name}</div>", "Rowe"),
    ("below", '<div><a rel="author" href="/author/r">{name}</a></div>', "rowe"),
    ("below", "<div>作者：{name}</div>", "王小明"),
    ("above", "<div>By {name}</div>", "Ann Rowe"),
    ("above", '<div class="byline">{name}</div>', "Ann Rowe"),
    ("opening", "<p>本报讯（记者 {name}）{paragraph}</p>", "王小明"),
    ("opening", "<p>LEEDS ({name}) - {paragraph}</p>", "Reuters"),
    ("after", "<div>Written by {name}</div>", "Ann Rowe"),
    ("after", '<div class="author">{name}</div>', "Ann Rowe"),
    ("bottom", "<div>{name}</div><div>Ann is a reporter.</div>", "Ann Rowe"),
    ("bottom", f"{'<div><a href=/t>Tag</a></div>' * 12}<div>Author: {{name}}</div>", "Ann Rowe"),
)
# These are the result only on a page without another credit.
_WEAK_CREDITS = (
    (_PERSON, "arowe"),
    (_ORGANIZATION, "Valley Transport Authority"),
    (f'{_META}<meta property="og:site_name" content="{{name}}">', "Tom Hale"),
)
_NON_CREDITS = (
    ("head", '<meta name="author" content="Example">'),
    ("below", "<div>Local Politics</div>"),
    ("below", "<h2>Key Points</h2>"),
    ("above", '<div><a href="/city">City Hall</a></div>'),
    ("closing", "<p>Mayor Tom Hale</p>"),
)


def build_author_queries(
    article: ArticleRegion, expected: str, site: str | None, weight: float
) -> Iterator[Query]:
    """`expected` is the labelled names, or "" if the page has none."""
    rounds = [*iterate_author_rounds(article)]
    for candidates in rounds:
        # A page without a label can have a byline, so only its unmarked names count as wrong.
        if site and not expected and any(_is_marked(features) for _, features in candidates):
            return
        query = build_query(
            site, weight / len(rounds), candidates, lambda names: is_same_authors(names, expected)
        )
        # Some labels are an editor or the site, although the page names an author.
        is_negative = site and expected and not any(query.is_correct)
        yield query._replace(weight=query.weight * _NEGATIVE_WEIGHT) if is_negative else query


def _is_marked(features: Sequence[str]) -> bool:
    return not any(name.startswith("unlabelled") for name in features)


def generate_author_queries(random: Random) -> Iterator[Query]:
    page, expected = PageTemplate(random), ""
    slot, markup, name = random.choice(_CREDITS)
    has_credit = random.random() < 0.7
    if random.random() < 0.4 and not (has_credit and slot == "head"):
        weak_markup, expected = random.choice(_WEAK_CREDITS)
        page.insert_markup("head", weak_markup.format(name=expected))
    if has_credit:
        page.insert_markup(slot, markup.format(name=name, paragraph=page.build_paragraph()))
        expected = name
    if random.random() < 0.4:
        page.insert_markup(*random.choice(_NON_CREDITS))
    if article := page.extract_article():
        yield from build_author_queries(article, expected, None, _GENERATED_WEIGHT)
