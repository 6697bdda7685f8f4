"""The bodies of generated articles: stories, notices, tables, attachments, lists and verses."""

from collections.abc import Callable

from training.synthetic.layout import Layout, build_link, mark_body
from training.synthetic.structures import build_closing_lines, build_content_structure

type Part = Callable[[Layout], str]

# The start of a long list, the template of its entries, and its end.
_LONG_LIST_MARKUP = (
    *(
        ("", entry, "")
        for entry in (
            "<p>{}</p>",
            "{}<br>",
            "<div>{}</div>",
            "<h3>{}</h3>",
            '<p>{}</p><img src="a.jpg">',
            "<font>{}<br>",
            "<div>{}",
            "<div><b>{}",
            "<p><font>{}",
            "<ul><li>{}",
            "<blockquote>{}",
            "<table><tr><td>{}",
        )
    ),
    ("<ol>", "<li>{}</li>", "</ol>"),
    ("<table>", "<tr><td>{}</td></tr>", "</table>"),
    ("<table>", "<tr><td>{0}</td><td>{0}</td></tr>", "</table>"),
    ("<div>", '<p><a href="a.pdf">{}</a></p>', "</div>"),
)


def build_random_body(layout: Layout) -> str:
    bodies: dict[Part, float] = {
        _build_story: 9,
        _build_notice: 4,
        _build_table_notice: 3,
        _build_sentence: 2,
        _build_attachments: 3,
        _build_long_list: 2.5,
        _build_linked_story: 2,
        _build_split_story: 3.5,
        _build_nested_lists: 2,
        _build_verses: 1,
    }
    return layout.choose_weighted(bodies)(layout)


def _build_paragraph(layout: Layout) -> str:
    return layout.build_body_line(layout.generator.create_prose())


def _build_sentence(layout: Layout) -> str:
    return layout.build_body_line(layout.generator.create_prose(1, 1))


def _build_line(layout: Layout) -> str:
    return layout.build_body_line(layout.generator.create_words(3, 7))


def _build_unstyled_lines(layout: Layout) -> str:
    """Return lines whose markup differs from the paragraphs'."""
    lines = layout.repeat_part(
        lambda: f"<div>{mark_body(layout.generator.create_words(3, 8))}</div>", 1, 3
    )
    return layout.choose_one(lines, f"<div>{lines}</div>")


def _build_subheading(layout: Layout) -> str:
    return layout.build_subheading(mark_body(layout.generator.create_words(1, 6)))


def _surround_with_sentences(layout: Layout, middle: str) -> str:
    before, after = (layout.repeat_part(lambda: _build_sentence(layout), 0, 2) for _ in range(2))
    return before + middle + after


def _build_story(layout: Layout) -> str:
    parts: dict[Part, float] = {
        _build_paragraph: 30,
        _build_section: 10,
        _build_picture: 9,
        _build_promotion: 3,
        Layout.build_hidden_text: 2,
        _build_list: 3,
        _build_table: 2,
        _build_code: 1.5,
        _build_line: 2,
        _build_unstyled_lines: 2,
        _build_structure: 8,
    }
    maximum = layout.choose_one(2, 7)
    return layout.repeat_part(
        lambda: _build_paragraph(layout) + layout.choose_weighted(parts)(layout), 1, maximum
    )


def _build_structure(layout: Layout) -> str:
    return build_content_structure(layout, mark_body)


def _build_section(layout: Layout) -> str:
    return _build_subheading(layout) + _build_paragraph(layout)


def _build_picture(layout: Layout) -> str:
    image, caption = '<img src="a.jpg">', layout.generator.create_phrase("caption")
    return layout.choose_one(
        f"<p>{image}</p>",
        f'<p>{image}</p><p align="center">{caption}</p>',
        layout.build_container("caption", image, caption),
    )


def _build_promotion(layout: Layout) -> str:
    generator = layout.generator
    return layout.choose_one(
        layout.build_container("side", generator.create_phrase("advert")),
        layout.build_line(generator.create_phrase("promo")),
    )


def _build_notice(layout: Layout) -> str:
    generator = layout.generator
    signature = "".join(
        f'<p style="text-align:right">{mark_body(text)}</p>'
        for text in (generator.site, generator.create_date())
    )
    return "".join(
        (
            layout.build_optional(
                0.4, lambda: layout.build_body_line(generator.create_phrase("greeting"))
            ),
            layout.repeat_part(
                lambda: layout.build_body_line(generator.create_prose(1, 2)),
                1,
                layout.choose_one(1, 4),
            ),
            layout.build_optional(
                0.3, lambda: layout.build_body_line(generator.create_phrase("closing"))
            ),
            layout.build_optional(0.2, lambda: _build_attachments(layout)),
            layout.build_optional(0.3, lambda: build_closing_lines(layout, mark_body)),
            signature * layout.draw_bool(0.4),
        )
    )


def _build_table_notice(layout: Layout) -> str:
    lead = layout.build_optional(0.4, lambda: _build_paragraph(layout))
    return lead + _build_table(layout) + layout.build_optional(0.25, lambda: _build_notice(layout))


def _build_table(layout: Layout) -> str:
    generator, random = layout.generator, layout.random
    values = (
        generator.create_number,
        generator.create_date,
        lambda: generator.create_words(1, 4),
        lambda: generator.create_phrase("names"),
    )
    columns = [random.choice(values) for _ in range(random.randint(2, 6))]
    template = layout.choose_one("<td>{}</td>", "<td><p>{}</p></td>")
    rows = [[generator.create_phrase("cell") for _ in columns]]
    if layout.draw_bool(0.4):
        rows, columns = (
            [],
            [lambda: generator.create_phrase("cell"), lambda: random.choice(values)()],
        )
    rows += [[column() for column in columns] for _ in range(random.randint(2, 14))]
    cells = ("".join(template.format(mark_body(cell)) for cell in row) for row in rows)
    table = f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"
    return table.replace("td>", "th>", 2 * len(columns)) if layout.draw_bool(0.4) else table


def _build_code(layout: Layout) -> str:
    def build_line() -> str:
        target, function, argument = (layout.create_name() for _ in range(3))
        return f"{layout.choose_one('', '    ')}{target} = {function}({argument})\n"

    code = f"<pre>{mark_body(layout.repeat_part(build_line, 1, 8))}</pre>"
    return layout.build_container("body", code) if layout.draw_bool(0.5) else code


def _build_attachments(layout: Layout) -> str:
    def build_attachment() -> str:
        extension = layout.choose_one(".pdf", ".doc", ".docx", ".xls", ".xlsx")
        name = layout.generator.create_phrase("attachment") + extension * layout.draw_bool(0.6)
        return layout.build_body_line(build_link(name, f"/file{extension}"))

    return layout.repeat_part(build_attachment, 1, 4)


def _build_verses(layout: Layout) -> str:
    """Return short lines, as in a poem with a refrain or a list of names."""
    refrain = layout.repeat_part(lambda: _build_line(layout), 0, 2)
    verses = layout.repeat_part(
        lambda: layout.repeat_part(lambda: _build_line(layout), 2, 6) + refrain, 2, 6
    )
    return layout.build_optional(0.5, lambda: _build_paragraph(layout)) + verses


def _build_list(layout: Layout, depth: int = 1) -> str:
    """Return a list of short items, which may contain lists."""
    generator, tag = layout.generator, layout.choose_one("ul", "ol", "dl")

    def build_entry() -> str:
        text = mark_body(
            generator.create_words(1, 7) if layout.draw_bool(0.8) else generator.create_prose(1, 1)
        )
        text += layout.build_optional(0.6 / depth**2, lambda: _build_list(layout, depth + 1))
        term = f"<dt>{mark_body(generator.create_words(1, 3))}</dt>"
        return f"{term}<dd>{text}</dd>" if tag == "dl" else f"<li>{text}</li>"

    return f"<{tag}>{layout.repeat_part(build_entry, 2, 4)}</{tag}>"


def _build_nested_lists(layout: Layout) -> str:
    return _surround_with_sentences(layout, layout.repeat_part(lambda: _build_list(layout), 1, 2))


def _build_long_list(layout: Layout) -> str:
    """Return up to 1,000 similar entries, such as winners, whose tags may be unclosed."""
    generator = layout.generator
    opening, entry, closing = layout.choose_one(*_LONG_LIST_MARKUP)
    create_number, create_words = generator.create_number, generator.create_words
    create_text: Callable[[], str] = layout.choose_one(
        lambda: f"{create_number()} {generator.create_phrase('names')} {create_words(1, 2)}",
        lambda: f"{create_number()}. {create_words(1, 2)} {create_number()}",
        lambda: f"{create_words(2, 6)} {create_number()}",
        lambda: generator.create_prose(1, 1),
    )

    def build_closing_paragraph() -> str:
        text = layout.choose_one(generator.create_prose(), generator.create_phrase("closing"))
        return f"<p>{mark_body(text)}</p>"

    entries = layout.repeat_part(
        lambda: entry.format(mark_body(create_text())), 8, layout.choose_one(40, 40, 40, 400, 1000)
    )
    end = layout.repeat_part(build_closing_paragraph, 0, 2)
    return (
        layout.build_optional(0.8, lambda: _build_paragraph(layout))
        + opening
        + entries
        + closing
        + end
    )


def _build_linked_story(layout: Layout) -> str:
    """Return sentences with many links, as in a wiki."""
    generator = layout.generator
    gap, comma, stop = ("", "、", "。") if generator.is_chinese else (" ", ", ", ".")

    def build_mention() -> str:
        return build_link(generator.create_words(2, 4)) + layout.choose_one(
            comma, gap + generator.create_words(1, 2).lower() + gap
        )

    def build_sentence() -> str:
        mentions = layout.repeat_part(build_mention, 1, 4) + build_link(
            generator.create_words(2, 4)
        )
        return layout.build_body_line(generator.create_words(1, 4) + gap + mentions + stop)

    def build_definition() -> str:
        term, words, target = (generator.create_words(1, maximum) for maximum in (3, 3, 5))
        text = f"{build_link(term)}: {words}{gap}{build_link(target)}{stop}"
        return f"<li>{mark_body(text)}</li>"

    def build_part() -> str:
        definitions = f"<ul>{layout.repeat_part(build_definition, 2, 4)}</ul>"
        heading = layout.build_optional(0.25, lambda: _build_subheading(layout))
        return heading + layout.choose_one(
            build_sentence(), build_sentence(), _build_paragraph(layout), definitions
        )

    return build_sentence() + layout.repeat_part(build_part, 2, 6)


def _build_split_story(layout: Layout) -> str:
    """Return a body in several containers, with advertisements or links between them."""
    generator, is_wrapped = layout.generator, layout.draw_bool(0.6)

    def build_part(heading: str = "") -> str:
        paragraphs = layout.repeat_part(
            lambda: layout.build_body_line(generator.create_prose(1, 2)), 1, 4
        )
        text = layout.build_container("body", heading, paragraphs)
        return layout.build_container("part", text) if is_wrapped else text

    def build_continuation() -> str:
        advert = layout.build_container(
            "side",
            layout.choose_one(
                generator.create_phrase("advert"), build_link(generator.create_words())
            ),
        )
        heading = layout.build_optional(0.4, lambda: _build_subheading(layout))
        return layout.choose_one(advert, layout.build_sidebar()) + build_part(heading)

    return build_part() + layout.repeat_part(build_continuation, 1, 3)
