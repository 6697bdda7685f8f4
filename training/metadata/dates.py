"""Build the date ranker's queries, from labelled pages and from generated ones."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from random import Random

from training.metadata.pages import JSON_LD_TEMPLATE, PageTemplate
from training.metadata.ranker import Query, build_query
from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.metadata.dates.candidates import DateCandidate
from webtext_scrapy.core.metadata.dates.selection import compute_date_features, iterate_date_rounds
from webtext_scrapy.core.metadata.dates.times import DAY

_GENERATED_WEIGHT, _NEGATIVE_WEIGHT, _REMAINDER_WEIGHT = 0.08, 0.3, 0.1
_STRONG_ROLES = ("declared", "address", "byline")
_FORMATS = ("%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%d.%m.%Y", "%Y年%m月%d日", "%Y-%m-%d %H:%M")
_HEADLINE = '<a href="/news/other">Storm closes the coast road for a second week</a>'

# Each template is a slot of `PageTemplate` and its markup.
type _Template = tuple[str, str]
_DECLARED: tuple[_Template, ...] = (
    ("head", JSON_LD_TEMPLATE % '"datePublished":"{iso}"'),
    ("head", '<meta property="article:published_time" content="{iso}">'),
)
_BYLINES: tuple[_Template, ...] = (
    ("below", "<div>{text}</div>"),
    ("below", "<p>By Ann Rowe | {text}</p>"),
    ("below", '<div><time datetime="{iso}">{text}</time></div>'),
    ("below", "<p>Published {text}</p>"),
    ("below", "<div>发布时间：{text} 来源：本站</div>"),
)
_OTHER_PUBLICATIONS: tuple[_Template, ...] = (
    ("head", '<meta name="date" content="{iso}">'),
    ("head", "<script>var publishTime = '{iso}';</script>"),
    ("above", "<div>{text}</div>"),
    ("above", '<div class="date">{text}</div>'),
    ("title", " <small>{text}</small>"),
    ("below", '<div><span title="{iso}">last week</span></div>'),
    ("below", "<div>Press release: {text}</div>"),
    ("below", "<div>{month}</div>"),
    ("opening", "<p>Leeds, {text} – {paragraph}</p>"),
    ("closing", "<p>{text}</p>"),
    ("after", "<div>Posted on {text}</div>"),
    ("after", '<div class="date">{text}</div>'),
    ("after", "<div>Posted on {text} in {paragraph}</div>"),
    ("after", '<div class="sidebar">Published: {text}</div>'),
    ("bottom", "<div>This page was published on {text}</div>"),
    ("bottom", f"{'<div><a href=/a>Topics</a></div>' * 12}<div>Published {{text}}</div>"),
)
_UPDATES: tuple[_Template, ...] = (
    ("head", '<meta property="article:modified_time" content="{iso}">'),
    ("below", "<div>Updated {text}</div>"),
    ("after", "<div>Last modified: {text}</div>"),
)
# With the maximum number of repetitions.
_UNRELATED: tuple[tuple[_Template, int], ...] = (
    (("after", '<div class="comment"><p>Posted on {text}</p><p>I agree.</p></div>'), 3),
    (("bottom", '<div class="comment"><time>{text}</time><p>Thank you.</p></div>'), 3),
    (("after", '<div class="related">A storm is coming<p>Published {text}</p></div>'), 3),
    (("bottom", f"<div><h3>{_HEADLINE}</h3><p>Published {{text}}</p></div>"), 4),
    (("bottom", f"<ul><li>{_HEADLINE} {{text}}</li></ul>"), 5),
    (("after", "<aside><p>Road closed</p><p>{text}</p></aside>"), 3),
    (("bottom", "<aside><p>Road closed</p><p>{text}</p></aside>"), 3),
    (("top", '<div class="clock">{text}</div>'), 1),
    (("bottom", "<footer>Last updated {text}</footer>"), 1),
)


def build_date_queries(
    article: ArticleRegion, expected: str, site: str | None, weight: float
) -> Iterator[Query]:
    """`expected` is the day or the month of publication, or "" if the page has none."""
    candidates: list[DateCandidate] = []
    rounds = [*iterate_date_rounds(article, candidates)]
    roles = {item.role for item in candidates if item.iso[DAY] == expected}
    has_strong_candidate = any(item.role in _STRONG_ROLES for item in candidates)
    # Some labels are the date of an update, or a date that the page does not have.
    if site and roles <= {"update"} and has_strong_candidate:
        return
    for features in rounds:
        # A round without the expected date must not end the search.
        query = build_query(site, weight / len(rounds), features, expected.__eq__)
        is_negative = site and not any(query.is_correct)
        yield query._replace(weight=query.weight * _NEGATIVE_WEIGHT) if is_negative else query
    # Every labelled page has a date. Without it, the dates of other content remain.
    remaining = [
        item
        for item in candidates
        if item.iso[DAY] != expected and item.role in ("foreign", "imprint", "incidental")
    ]
    if site and roles and remaining:
        features = compute_date_features(remaining)
        yield build_query(site, weight * _REMAINDER_WEIGHT, features, expected.__eq__)


def generate_date_queries(random: Random) -> Iterator[Query]:
    """Combine sources of the publication date with updates, rebuilds and unrelated dates."""
    page, date_format = PageTemplate(random), random.choice(_FORMATS)
    published = date(2012, 1, 1) + timedelta(random.randrange(4000))

    def insert_date(template: _Template, day_offset: int = 0) -> None:
        day = published + timedelta(day_offset)
        values = {"iso": day, "text": day.strftime(date_format), "month": day.strftime("%B %Y")}
        page.insert_markup(
            template[0], template[1].format(**values, paragraph=page.build_paragraph())
        )

    def sample_offset() -> int:
        return random.randint(2, random.choice((50, 900)))

    is_declared, has_byline, has_url, has_other, is_updated, is_relative = (
        random.random() < probability for probability in (0.2, 0.3, 0.15, 0.4, 0.25, 0.05)
    )
    expected = published.isoformat()
    if is_declared and has_byline and "%H" not in date_format and random.random() < 0.3:
        # West of Greenwich, an instant in UTC can follow the displayed day. It is more precise.
        expected = (published + timedelta(1)).isoformat()
        page.insert_markup("head", random.choice(_DECLARED)[1].format(iso=f"{expected}T02:30:00Z"))
    elif is_declared:
        insert_date(random.choice(_DECLARED))
    elif (has_byline or has_url) and random.random() < 0.3:
        # Some systems declare the import or rebuild of a page as its publication.
        insert_date(random.choice(_DECLARED), sample_offset() + (0 if has_byline else 60))
    if has_byline:
        insert_date(random.choice(_BYLINES))
    elif is_declared and random.random() < 0.2:
        # Some themes display the date of the last update without saying so.
        insert_date(random.choice(_BYLINES), sample_offset())
    elif is_relative:
        page.fetched_at = datetime.combine(published + timedelta(3), time(12), UTC)
        page.insert_markup(
            "below", f"<div>{random.choice(('', 'Posted ', 'Ann Rowe · '))}3 days ago</div>"
        )
    is_draft_url = not has_url and (is_declared or has_byline) and random.random() < 0.2
    if has_url or is_draft_url:
        draft_days = random.choice((1, random.randint(2, 50))) * is_draft_url
        page.url = f"https://example.com/{published - timedelta(draft_days):%Y/%m/%d}/budget"
    has_day = is_declared or has_byline or has_url or is_relative
    if has_other:
        insert_date(template := random.choice(_OTHER_PUBLICATIONS))
        expected = expected[:7] if "{month}" in template[1] and not has_day else expected
    elif not has_day:
        expected = ""
    if is_updated:
        insert_date(random.choice(_UPDATES), day_offset := sample_offset())
        # Without a publication date, the update is the best estimate.
        expected = expected or (published + timedelta(day_offset)).isoformat()
    for template, max_count in random.sample(_UNRELATED, random.randint(0, 2)):
        for _ in range(random.randint(1, max_count)):
            insert_date(template, sample_offset() * random.choice((-1, 1)))
    if article := page.extract_article():
        yield from build_date_queries(article, expected, None, _GENERATED_WEIGHT)
