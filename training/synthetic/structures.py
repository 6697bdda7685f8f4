"""Random structures that stand between the paragraphs of a body: content, and boilerplate."""

from collections.abc import Callable

from training.synthetic.layout import Layout, build_link

# Marks a text as content.
type Marker = Callable[[str], str]

_CONTENT_NAMES = (
    "note tip warning info box highlight panel card fact important example quote embed "
    "wp-block-group table-wrapper steps items inner block text small extra alert module"
)
_BOILERPLATE_NAMES = "related promo ad advert banner share newsletter teaser more recommend cta"
_UNITS = ("g", "ml", "kg", "%", "km", "€", "MB", "min", "cups", "x")


def build_content_structure(layout: Layout, mark: Marker) -> str:
    """Return a random combination of a wrapper, a label, items and an attribution."""
    generator, choose = layout.generator, layout.choose_one
    builders = {
        _build_prose: 6, _build_items: 5, _build_rows: 2, _build_code: 2.5, _build_quotation: 3,
        build_closing_lines: 1,
    }  # fmt: skip
    inner = layout.choose_weighted(builders)(layout, mark)
    if layout.draw_bool(0.3):
        heading = f"<h3>{mark(generator.create_words(1, 2))}</h3>" * layout.draw_bool(0.5)
        inner += heading + layout.choose_weighted(builders)(layout, mark)
    wrapper = choose("div", "div", "div", "section", "aside", "figure", "details", "")
    if layout.draw_bool(0.5):
        tag = "summary" if wrapper == "details" else choose("p", "div", "h3", "h4", "h5", "header")
        label = choose("{}", "<strong>{}</strong>", "<span>{}:</span>")
        label = label.format(mark(generator.create_phrase("callout")))
        inner = _wrap_element(layout, tag, label) + inner
    if layout.draw_bool(0.25):
        inner = _wrap_element(layout, "div", inner)
    return _wrap_element(layout, wrapper, inner) if wrapper else inner


def build_closing_lines(layout: Layout, mark: Marker) -> str:
    """Return the contact or signature lines of a notice."""
    generator, choose = layout.generator, layout.choose_one
    category = choose("contact", "contact", "signature")
    template = choose("<p>{}</p>", "<div>{}</div>", "{}<br>", '<p style="text-align:right">{}</p>')
    lines = layout.repeat_part(
        lambda: template.format(mark(generator.create_phrase(category))), 1, 4
    )
    return _wrap_element(layout, choose("p", "address"), lines) if "br" in template else lines


def build_boilerplate_structure(layout: Layout) -> str:
    generator, choose = layout.generator, layout.choose_one
    heading = choose("<h3>{}</h3>", "<p><b>{}</b></p>", "<div>{}</div>", "")
    form = f"<form><input><button>{generator.create_words(1, 2)}</button></form>"
    inner = choose(
        heading.format(generator.create_phrase("box")) + layout.build_entries(1, 5, 0.3),
        generator.create_phrase("advert"),
        layout.build_links("tools", 2, 5),
        f"<p>{generator.create_phrase('neighbor')} {build_link(generator.create_words())}</p>",
        f"<p>{generator.create_phrase('promo')}</p>{form}",
        f'<img src="a.jpg"><div>{generator.create_phrase("caption")}</div>',
    )
    return _wrap_element(layout, choose("div", "div", "aside"), inner, _BOILERPLATE_NAMES)


def _wrap_element(layout: Layout, tag: str, inner: str, names: str = _CONTENT_NAMES) -> str:
    name = layout.choose_one(*names.split())
    classes = layout.choose_one(
        "", "", layout.create_name(), name, f"{layout.create_name()}-{name}"
    )
    return f'<{tag} class="{classes}">{inner}</{tag}>' if classes else f"<{tag}>{inner}</{tag}>"


def _create_short_text(layout: Layout) -> str:
    generator = layout.generator
    words, number = generator.create_words(1, 5), generator.create_number()
    return layout.choose_one(
        words,
        f"{number} {layout.choose_one(*_UNITS)} {words.lower()}",
        f"{words}: {number}",
        generator.create_prose(1, 1),
    )


def _build_prose(layout: Layout, mark: Marker) -> str:
    generator, tag = layout.generator, layout.choose_one("p", "p", "div", "td")
    template = layout.choose_one("{}", "{}", "<em>{}</em>", "<small>{}</small>", "<b>{}</b>")

    def build_paragraph() -> str:
        text = layout.choose_one(generator.create_prose(1, 2), _create_short_text(layout))
        text += layout.build_optional(0.15, lambda: " " + build_link(generator.create_words(1, 3)))
        paragraph = f"<{tag}>{template.format(mark(text))}</{tag}>"
        return f"<table><tr>{paragraph}</tr></table>" if tag == "td" else paragraph

    return layout.repeat_part(build_paragraph, 1, 3)


def _build_items(layout: Layout, mark: Marker) -> str:
    generator = layout.generator
    tag, template = layout.choose_one(
        ("ul", "<li>{0}</li>"),
        ("ol", "<li>{0}</li>"),
        ("ol", '<li><p>{0} <a href="#r1">↩</a></p></li>'),
        ("ul", '<li><input type="checkbox"><span>{0}</span></li>'),
        ("ul", '<li><label><input type="checkbox">{0}</label></li>'),
        ("ul", "<li><b>{1}</b> {0}</li>"),
        ("dl", "<dt>{1}</dt><dd>{0}</dd>"),
        ("div", "<div><div>{1}</div><div>{0}</div></div>"),
        ("div", "<h4>{1}</h4><p>{0}</p>"),
        ("p", "{0}<br>"),
    )

    def build_item() -> str:
        return template.format(mark(_create_short_text(layout)), mark(generator.create_words(1, 3)))

    return _wrap_element(layout, tag, layout.repeat_part(build_item, 2, 7))


def _build_rows(layout: Layout, mark: Marker) -> str:
    generator, column_count = layout.generator, layout.random.randint(1, 5)
    # Few values, so that cells repeat.
    values = [generator.create_number(), generator.create_words(1, 2), generator.create_date(), "–"]

    def build_row() -> str:
        cells = (generator.create_words(1, 3), *layout.random.choices(values, k=column_count))
        return f"<tr>{''.join(f'<td>{mark(cell)}</td>' for cell in cells)}</tr>"

    caption = f"<caption>{mark(generator.create_words())}</caption>" * layout.draw_bool(0.3)
    return _wrap_element(layout, "table", caption + layout.repeat_part(build_row, 1, 7))


def _build_code(layout: Layout, mark: Marker) -> str:
    name, number = layout.create_name, layout.generator.create_number
    create_line: Callable[[], str] = layout.choose_one(
        lambda: f"{name()}{name()} = {name()}.{name()}({number()});",
        lambda: f"$ {name()}{name()} --{name()} {name()}/{name()}",
        lambda: f"{number()} {number()}.{number()}",
    )
    code = mark(layout.repeat_part(lambda: create_line() + "\n", 1, layout.choose_one(1, 8)))
    return _wrap_element(layout, "pre", layout.choose_one(code, f"<code>{code}</code>"))


def _build_quotation(layout: Layout, mark: Marker) -> str:
    generator = layout.generator
    name = generator.create_phrase("names")
    source = layout.choose_one(
        f"— {name}",
        f"{name}, {generator.create_words(1, 4)}",
        f"— {name} (@{layout.create_name()}) {build_link(generator.create_date())}",
    )
    tag = layout.choose_one("footer", "cite", "p", "span", "figcaption")
    text, source = f"<p>{mark(generator.create_prose(1, 2))}</p>", f"<{tag}>{mark(source)}</{tag}>"
    if layout.draw_bool(0.25):
        return _wrap_element(layout, "figure", f"<blockquote>{text}</blockquote>{source}")
    return _wrap_element(layout, "blockquote", text + source)
