"""Generated documentation pages, whose whole main container is content, links included."""

from training.synthetic.layout import Layout, build_link, mark_body
from training.synthetic.structures import build_content_structure


def build_documentation_page(layout: Layout) -> str:
    generator, choose = layout.generator, layout.choose_one
    title = layout.title = choose(generator.create_words(1, 5), _create_identifier(layout))
    product = choose(generator.site, generator.create_words(2, 5))
    manual = f"{product} {generator.create_phrase('manual')}"
    heading_tag, section_tag = choose(("h1", "h2"), ("h1", "h2"), ("h2", "h3"), ("h2", "h2"))
    builders = {
        _build_paragraph: 6, _build_structure: 3, _build_members: choose(0, 2, 12),
        _build_member_table: choose(0, 1, 4), _build_link_list: choose(0.3, 3),
    }  # fmt: skip
    section_template = choose("{}", "<section>{}</section>", '<div class="section">{}</div>')

    def build_parts(minimum: int) -> str:
        return layout.repeat_part(lambda: layout.choose_weighted(builders)(layout), minimum, 4)

    def build_section() -> str:
        label = mark_body(
            choose(generator.create_words(1, 5), generator.create_phrase("reference"))
        )
        label = choose(label, label, build_link(label, "#section"))
        return section_template.format(f"<{section_tag}>{label}</{section_tag}>{build_parts(1)}")

    heading = choose(title, build_link(title, "#title"))
    content = f"<{heading_tag}>{heading}</{heading_tag}>{build_parts(0)}"
    content += layout.repeat_part(build_section, 1, choose(2, 8))
    main = choose(f"<main>{content}</main>", layout.build_container("body", content), content)
    banner = choose(
        "",
        f"<h1>{manual}</h1>",
        f'<h1 class="title">{manual}</h1>',
        f"<p>{manual}</p>",
        f"<div>{build_link(manual)}</div>",
    )
    pager = layout.build_container("nav", layout.build_links("chrome", 2, 4))
    sidebar = layout.build_optional(0.7, layout.build_sidebar)
    footer = layout.build_container("footer", generator.create_phrase("footer"))
    head_title = choose(f"{title} - {manual}", f"{title} — {manual}", f"{manual}: {title}", title)
    return "".join((
        f"<html><head><title>{head_title}</title></head><body>",
        layout.build_container("nav", banner), pager * layout.draw_bool(0.6),
        choose(sidebar + main, main + sidebar), pager * layout.draw_bool(0.5),
        footer * layout.draw_bool(0.7), "</body></html>",
    ))  # fmt: skip


def _create_identifier(layout: Layout) -> str:
    words = layout.generator.create_words(1, 3).lower().split()
    name = layout.choose_one("_", "", ".").join(words)
    return name if name.isascii() and name else layout.create_name() + layout.create_name()


def _build_signature(layout: Layout) -> str:
    def build_parameter() -> str:
        type_name = _create_identifier(layout)
        return f"{layout.create_name()}: {layout.choose_one(type_name, build_link(type_name))}, "

    name = _create_identifier(layout)
    name = layout.choose_one(name, f"<b>{name}</b>", build_link(name, "#name"), build_link(name))
    return mark_body(f"{name}({layout.repeat_part(build_parameter, 0, 3)[:-2]})")


def _build_paragraph(layout: Layout) -> str:
    code = layout.build_optional(0.5, lambda: f" <code>{_create_identifier(layout)}</code>")
    return f"<p>{mark_body(layout.generator.create_prose(1, 2) + code)}</p>"


def _build_structure(layout: Layout) -> str:
    return build_content_structure(layout, mark_body)


def _build_members(layout: Layout) -> str:
    template = layout.choose_one(
        "<dl><dt><code>{}</code></dt><dd>{}</dd></dl>",
        "<div><h4>{}</h4><div>{}</div></div>",
        "<details open><summary><code>{}</code></summary><div>{}</div></details>",
        "<pre>{}</pre>{}",
        "<div><table><tr><td>{}</td></tr></table></div><div>{}</div>",
    )

    def build_member() -> str:
        label = mark_body(layout.generator.create_phrase("reference"))
        value = mark_body(
            layout.choose_one(build_link("{}"), "{}").format(_create_identifier(layout))
        )
        details = layout.repeat_part(lambda: _build_paragraph(layout), 0, 2)
        details += f"<dl><dt>{label}</dt><dd>{value}</dd></dl>" * layout.draw_bool(0.4)
        return template.format(_build_signature(layout), details)

    return layout.repeat_part(build_member, 1, 8)


def _build_member_table(layout: Layout) -> str:
    def build_row() -> str:
        summary = mark_body(layout.generator.create_words())
        return f"<tr><td><code>{_build_signature(layout)}</code></td><td>{summary}</td></tr>"

    return f"<table>{layout.repeat_part(build_row, 2, 12)}</table>"


def _build_link_list(layout: Layout) -> str:
    href = layout.choose_one("#section", "page.html")

    def build_item() -> str:
        return f"<li>{mark_body(build_link(layout.generator.create_words(1, 5), href))}</li>"

    return f"<ul>{layout.repeat_part(build_item, 2, 8)}</ul>"
