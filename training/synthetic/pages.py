"""Generate labelled articles, newspaper pages, threads, listings and empty pages."""

from collections.abc import Callable
from random import Random

from benchmarks.corpus import Sample
from training.examples import Example, parse_document
from training.synthetic.bodies import build_random_body
from training.synthetic.documentation import build_documentation_page
from training.synthetic.layout import BODY_TAG, Layout, build_link, mark_body
from training.synthetic.text import TextGenerator
from training.weights import SYNTHETIC_CONTEXT_EXPONENT, compute_block_weights
from webtext_scrapy.core.status import PageType


def generate_example(sample: Sample, random: Random, weight: float) -> Example | None:
    """Build a page from the sentences of `sample`, whose site decides the page's fold."""
    layout = Layout(TextGenerator(sample.text or "", random), random)
    builders = {
        (_build_article_page, PageType.ARTICLE): 32,
        (_build_minimal_page, PageType.ARTICLE): 3,
        (_build_newspaper_page, PageType.ARTICLE): 2,
        (build_documentation_page, PageType.DOCUMENTATION): 5,
        (_build_thread_page, PageType.FORUM): 3,
        (_build_listing_page, PageType.LISTING): 7,
        (_build_empty_page, None): 4,
    }
    build_page, page_type = layout.choose_weighted(builders)
    html = build_page(layout) + "<script></script>" * (not page_type or layout.draw_bool(0.6))
    document = parse_document(html.replace(f"<{BODY_TAG}>", "").replace(f"</{BODY_TAG}>", ""))
    marked = parse_document(html)
    if document is None or marked is None or document.blocks.count != marked.blocks.count:
        return None
    labels = 1.0 * (marked.blocks.sum_over_nodes(marked.blocks.nodes.match_tags(BODY_TAG)) > 0)
    weights = compute_block_weights(document, labels, SYNTHETIC_CONTEXT_EXPONENT)
    return Example(
        sample, document, labels, weights, weight, page_type, layout.title, is_generated=True
    )


def _build_article_page(layout: Layout) -> str:
    generator = layout.generator
    title = layout.title = generator.create_words()
    section, site = generator.create_phrase("menu"), generator.site
    head_titles = title, f"{title} - {site}", f"{title}_{section}_{site}", site, section
    head_title = layout.choose_one(*head_titles)
    header = layout.build_title(title) * layout.draw_bool(0.9)
    header += _build_byline(layout) * layout.draw_bool(0.75)
    lead = layout.build_container("lead", mark_body(generator.create_prose(1, 2)))
    lead *= layout.draw_bool(0.2)
    header, lead = (header + lead, "") if layout.draw_bool(0.4) else (header, lead)
    header = layout.build_container("title", header) if layout.draw_bool(0.35) else header
    article = header + lead + _build_article_body(layout) + _build_article_footer(layout)
    article = layout.build_container("article", article) if layout.draw_bool(0.8) else article
    if layout.draw_bool(0.05):
        return article
    comments = layout.build_optional(0.15, layout.build_comments)
    next_article = layout.build_optional(0.14, lambda: _build_next_article(layout))
    widget = layout.build_optional(0.25, lambda: _build_widget(layout))
    return layout.build_page(head_title, article, widget, comments, next_article)


def _build_widget(layout: Layout) -> str:
    """Return a box of prose that belongs to the site, such as an appeal or a feedback form."""
    generator = layout.generator
    heading = layout.choose_one("<h2>{}</h2>", "<h3>{}</h3>", "<b>{}</b><br>")
    text = (
        generator.create_prose(1, 2) if layout.draw_bool(0.35) else generator.create_phrase("aside")
    )
    text = layout.choose_one("<p>{}</p>", "{}<br>").format(text)
    link = build_link(generator.create_words(1, 4)) * layout.draw_bool(0.4)
    return layout.build_container("side", heading.format(generator.create_words(1, 7)), text, link)


def _build_article_body(layout: Layout) -> str:
    def build_line(category: str) -> str:
        return layout.build_line(layout.generator.create_phrase(category))

    body = build_random_body(layout)
    if layout.draw_bool(0.05):
        body = f'<div style="{layout.choose_one("visibility:hidden", "display:none")}">{body}</div>'
    body = build_line("credit") * layout.draw_bool(0.15) + body
    body += layout.repeat_part(lambda: build_line("tail"), 0, 2) * layout.draw_bool(0.4)
    return layout.build_container("body", body) if layout.draw_bool(0.7) else body


def _build_article_footer(layout: Layout) -> str:
    generator, build_container = layout.generator, layout.build_container

    def build_neighbor_link() -> str:
        return f"<p>{generator.create_phrase('neighbor')}{build_link(generator.create_words())}</p>"

    notes = layout.repeat_part(
        lambda: build_container("tail", generator.create_phrase("tail")), 0, 2
    )
    tools = build_container("tail", layout.build_links("tools", 1, 4))
    neighbors = build_container("side", layout.repeat_part(build_neighbor_link, 1, 2))
    parts = ((notes, 0.6), (tools, 0.3), (neighbors, 0.3), (layout.build_comments(), 0.1))
    return "".join(part for part, probability in parts if layout.draw_bool(probability))


def _build_minimal_page(layout: Layout) -> str:
    """Return a sentence or two with no title, and with almost no boilerplate."""
    generator = layout.generator
    text = mark_body(
        layout.choose_one(
            generator.create_prose(1, 1), generator.create_prose(), generator.create_words(2, 8)
        )
    )
    text = layout.choose_one(text, f"<p>{text}</p>", f"<article><p>{text}</p></article>")
    if layout.draw_bool(0.4):
        return text
    return (
        layout.build_container("nav", layout.build_links("menu", 1, 5))
        + text
        + _build_footer(layout)
    )


def _build_footer(layout: Layout) -> str:
    return layout.build_container(
        "footer", layout.generator.create_phrase("footer")
    ) * layout.draw_bool(0.7)


def _build_next_article(layout: Layout) -> str:
    """Return the next article, which some sites append in full."""
    generator = layout.generator
    divider = layout.build_optional(
        0.5, lambda: f"<div>{generator.create_phrase('neighbor')}</div>"
    )
    title = generator.create_words()
    title = layout.choose_one(title, build_link(title))
    heading = layout.choose_one(layout.build_title(title), f"<h2>{title}</h2>", f"<h3>{title}</h3>")
    body = layout.repeat_part(lambda: layout.build_line(generator.create_prose()), 2, 8)
    body = layout.build_container("body", body) if layout.draw_bool(0.7) else body
    return divider + layout.build_container("article", heading, _build_byline(layout), body)


def _build_newspaper_page(layout: Layout) -> str:
    generator = layout.generator
    has_boxes, has_bylines = layout.draw_bool(0.5), layout.draw_bool(0.6)
    category = layout.choose_one("byline", "credit")

    def build_story() -> str:
        byline = (
            layout.build_container("byline", generator.create_phrase(category))
            if has_bylines
            else ""
        )
        body = layout.repeat_part(lambda: layout.build_body_line(generator.create_prose()), 1, 4)
        parts = layout.build_title(generator.create_words()) + byline + body
        return layout.build_container("article", parts) if has_boxes else parts

    return layout.build_page(
        generator.site, layout.build_container("page", layout.repeat_part(build_story, 2, 5))
    )


def _build_thread_page(layout: Layout) -> str:
    """Return a forum thread, whose first post has the markup of its replies."""
    generator, title = layout.generator, layout.generator.create_words()
    layout.title = title
    build_post = layout.create_post_builder()
    posts = layout.repeat_part(lambda: build_post(mark_body), 2, 12)
    thread = layout.build_container(
        "article", layout.build_title(title), layout.build_container("comments", posts)
    )
    return layout.build_page(
        f"{title} - {generator.create_phrase('forum')} - {generator.site}", thread
    )


def _build_listing_page(layout: Layout) -> str:
    generator = layout.generator
    name = generator.create_phrase(layout.choose_one("box", "menu"))
    heading = layout.build_title(name) * layout.draw_bool(0.8)
    pager = layout.build_container(
        "tail", generator.create_phrase("pager"), build_link("2"), build_link("3")
    ) * layout.draw_bool(0.6)
    headlines = layout.build_entries(4, layout.choose_one(8, 25), teasers=0.5)
    headlines = _build_register(layout) if layout.draw_bool(0.35) else headlines
    heading += layout.repeat_part(lambda: f"<p>{generator.create_prose(1, 2)}</p>", 1, 2) * (
        layout.draw_bool(0.25)
    )
    index = layout.build_container("article", heading, headlines, pager)
    if layout.draw_bool(0.2):
        return (
            layout.build_container("nav", layout.build_links("menu", 2, 5))
            + heading
            + headlines
            + _build_footer(layout)
        )
    return layout.build_page(layout.choose_one(generator.site, f"{name} - {generator.site}"), index)


def _build_register(layout: Layout) -> str:
    """Return dated records with a link each, such as decisions or tenders."""
    generator = layout.generator
    href = layout.choose_one("/file.pdf", "/file.pdf", "/page")
    columns: list[Callable[[], str]] = [
        generator.create_date,
        lambda: build_link(generator.create_words(2, 8), href),
        *layout.random.sample(
            [generator.create_number, lambda: generator.create_words(1, 3), generator.create_prose],
            layout.random.randint(0, 2),
        ),
    ]
    layout.random.shuffle(columns)
    container, row, cell = layout.choose_one(
        ("<table>{}</table>", "<tr>{}</tr>", "<td>{}</td>"),
        ("<table>{}</table>", "<tr>{}</tr>", "<td>{}</td>"),
        ("<div>{}</div>", "<article>{}</article>", "<div>{}</div>"),
        ("<div>{}</div>", "<p>{}</p>", "{} "),
    )

    def build_row() -> str:
        return row.format("".join(cell.format(create_value()) for create_value in columns))

    return container.format(layout.repeat_part(build_row, 5, layout.choose_one(12, 60)))


def _build_empty_page(layout: Layout) -> str:
    """Return a site's template, with an empty container that a script would fill."""
    generator = layout.generator
    notice = layout.repeat_part(lambda: f"<p>{generator.create_phrase('loading')}</p>", 0, 2)
    gap = layout.choose_one(
        layout.build_container("body", notice), f"<noscript>{notice}</noscript>"
    )
    title = layout.choose_one(generator.create_words(), f"{{{{ {layout.create_name()}.title }}}}")
    layout.title = title
    header = layout.build_optional(
        0.5, lambda: layout.build_title(title) + _build_byline(layout) * layout.draw_bool(0.5)
    )
    if layout.draw_bool(0.2):
        return f"<title>{generator.site}</title>{gap}"
    layout.has_stray_prose = False  # With no body beside it, it would be the body.
    page = layout.build_page(
        layout.choose_one(generator.site, title), layout.build_container("article", header, gap)
    )
    warning = (
        f"<noscript><p>{generator.create_phrase('loading')}</p></noscript>" * layout.draw_bool(0.4)
    )
    return page.replace("<body>", f"<body>{warning}")


def _build_byline(layout: Layout) -> str:
    generator = layout.generator
    lines = [
        generator.create_phrase("byline"),
        layout.build_optional(0.25, lambda: generator.create_phrase("credit")),
    ]
    if layout.draw_bool(0.3):
        return "".join(f"<p>{line}</p>" for line in lines)
    return "".join(layout.build_container("byline", line) for line in lines)
