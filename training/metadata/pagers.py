"""Build the pager ranker's queries, from labelled pages and from generated ones."""

from collections.abc import Iterator
from random import Random
from urllib.parse import unquote

from benchmarks.pagination import normalize_label_url
from training.metadata.ranker import Query, build_query
from webtext_scrapy.core.dom.document import Dom, parse_html
from webtext_scrapy.core.metadata.pagination.links import find_pager_links
from webtext_scrapy.core.metadata.pagination.listing import find_pager_candidates
from webtext_scrapy.core.source.preprocess import preprocess_html

_GENERATED_WEIGHT = 0.3
_SITE = "https://example.com"
_PAGE_COUNT = 9
# The first page's path, and the template of the others.
_URL_SCHEMES = (
    ("/news", "/news?page={number}"),
    ("/news/", "/news/page/{number}/"),
    ("/news/", "/news/index_{index}.html"),
    ("/news", "/news?start={offset}"),
    ("/news", "/news?after=c{offset}x{number}"),
    ("/news", "/news/{offset}"),
    ("/search", "/results?q=bus&page={number}&session={offset}"),
)
# Without a page word, these differ from the URLs of articles only by an explicit label.
_AMBIGUOUS_URL_SCHEMES = (
    ("/news/9.htm", "/news/{countdown}.htm"),
    ("/news/1.htm", "/news/{number}.htm"),
    ("/news", "/find?token=c{offset}x{number}"),
)
_UNRELATED_LINKS = (
    '<a rel="next" href="/story/42">Next</a>',
    '<a href="/story/{id}">Next</a>',
    '<a href="/story/{id}">»</a>',
    '<a rel="next" href="/story/harbour-reopens">Harbour reopens</a>',
    '<a href="/view?id={id}">Next</a>',
    '<a href="/story/{id}">Next article</a>',
    '<a href="/archive">More news</a>',
    '<a href="/archive?section=3">More news</a>',
    '<a href="/archive?page=5">Previous</a>',
    '<div><b>1</b><a href="https://example.org/a">2</a><a href="https://example.org/b?c">3</a></div>',
)


def build_pager_queries(
    dom: Dom, expected: str | None, site: str | None, weight: float
) -> Iterator[Query]:
    if candidates := find_pager_candidates(dom, find_pager_links(dom)):
        expected = normalize_label_url(expected)
        yield build_query(site, weight, candidates, lambda url: unquote(url) == expected)


def generate_pager_queries(random: Random) -> Iterator[Query]:
    """Generate one page of a listing, or an article, with some links that lead elsewhere."""
    links = [link.format(id=random.randint(42, 47)) for link in random.sample(_UNRELATED_LINKS, 2)]
    url, expected = _SITE + random.choice(("/story/41", "/view?id=41")), None
    if random.random() < 0.7:
        url, expected, pager = _generate_pager(random)
        links = [pager, *links[: random.randint(0, 1)]]
    html = "".join(f"<div>{link}</div><p>Notices</p>" for link in links)
    dom = parse_html(preprocess_html(html), url)
    yield from build_pager_queries(dom, expected, None, _GENERATED_WEIGHT)


def _generate_pager(random: Random) -> tuple[str, str | None, str]:
    """Return the current URL, the next one, and the pager's markup."""
    scheme = random.choice(_URL_SCHEMES + _AMBIGUOUS_URL_SCHEMES)
    paths = [scheme[0]] + [
        scheme[1].format(number=i + 1, index=i, offset=20 * i, countdown=_PAGE_COUNT - i)
        for i in range(1, _PAGE_COUNT)
    ]
    index = random.choice((0, 0, 1, 4, _PAGE_COUNT - 1))
    next_path = paths[index + 1] if index + 1 < _PAGE_COUNT else None
    has_numbers = random.random() < 0.5
    labels = ["Next page", *[""] * has_numbers]
    labels += ["Next", "›", "Older posts"] * (has_numbers or scheme in _URL_SCHEMES)
    label, previous_label = random.choice(labels), "Previous"
    if "/page/" in scheme[1] and not has_numbers and random.random() < 0.3:
        # A blog labels the link to its older entries "Previous".
        label, previous_label = "Previous", "Next"
    # Some sites track which of two links to the next page was followed.
    suffix = "&via=number" if label and "?" in scheme[1] and random.random() < 0.2 else ""
    parts = [f'<a href="{paths[index - 1]}">{previous_label}</a>'] * bool(index)
    parts += [
        f"<b>{i + 1}</b>" if i == index else f'<a href="{path}{suffix * bool(i)}">{i + 1}</a>'
        for i, path in enumerate(paths if has_numbers else ())
    ]
    parts += [f'<a href="{next_path}">{label}</a>'] * bool(next_path and label)
    return _SITE + paths[index], next_path and _SITE + next_path, " ".join(parts)
