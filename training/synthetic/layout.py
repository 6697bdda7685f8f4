"""Random site templates, and the parts of their pages.

Body text is wrapped in a <body-text> element, which marks it for labelling and is then removed.
"""

import string
from collections.abc import Callable, Mapping
from random import Random

from training.synthetic.text import TextGenerator

BODY_TAG = "body-text"
_CLASS_NAMES = {
    "nav": "nav menu topbar daohang header head_nav",
    "breadcrumbs": "crumb position location path weizhi dqwz",
    "page": "main wrap container w1200 box mainbox layout",
    "article": "article detail news_show xxgk left main-left post show",
    "title": "title tit article-title bt news_title biaoti headline",
    "byline": "info meta source time date ly sub_info laiyuan",
    "body": "content TRS_Editor article-content zoom text zhengwen con txt rich_media_content",
    "part": "part row section block col",
    "lead": "summary lead intro zhaiyao daoyu abstract",
    "caption": "pic_desc caption img_txt photo",
    "tail": "editor zrbj statement share tags ewm bottom",
    "side": "side right related hot recommend list tuijian",
    "comments": "comments pinglun reply liuyan",
    "consent": "cookie consent notice banner gdpr",
    "footer": "footer foot copyright bottom banquan",
}
_POSTS = (
    '<div class="item"><div>{author} {date}</div><div>{text}</div>{reply}</div>',
    "<div>{author} {date}<div>{text}</div>{reply}</div>",
    "<li><div>{author}</div>{text}{date} {reply}</li>",
    "<table><tr><td>{author}</td><td><div>{date}</div><div>{text}</div>{reply}</td></tr></table>",
)


class Layout:
    """One site's markup conventions, drawn at random."""

    def __init__(self, generator: TextGenerator, random: Random) -> None:
        self.generator, self.random = generator, random
        self._has_tables = self.draw_bool(0.15)
        self._is_semantic = not self._has_tables and self.draw_bool(0.3)
        named_ratio = random.choice((0, 0.5, 0.9))
        self._classes = {
            role: random.choice(names.split())
            if self.draw_bool(named_ratio)
            else self.create_name()
            for role, names in _CLASS_NAMES.items()
        }
        self._paragraph = random.choices(
            (
                "<p>{}</p>",
                "{}<br><br>",
                "<div>{}</div>",
                "<section><span>{}</span></section>",
                '<p style="text-indent:2em"><span style="font-size:16px">{}</span></p>',
                "{}<br>",
            ),
            (12, 2, 1, 1, 2, 1),
        )[0]
        self._title = random.choices(
            (
                "<h1>{}</h1>",
                "<h2>{}</h2>",
                "<h3>{}</h3>",
                f'<div class="{random.choice(_CLASS_NAMES["title"].split())}">{{}}</div>',
                '<div align="center"><font style="font-size:22px"><b>{}</b></font></div>',
                f'<div class="{self._classes["title"]}">{{}}</div>',
                '<style>.zq{{font-size:24px;font-weight:bold}}</style><div class="zq">{}</div>',
            ),
            (8, 3, 1, 3, 2, 1, 1),
        )[0]
        self._subheading = self.choose_one("h2", "h2", "h3", "h4", "strong")
        # Some sites have almost no boilerplate.
        self._max_sidebar_count = self.choose_one(1, 1, 2, 4, 8)
        self.has_stray_prose = True
        # The title of the page, once it is built, if it has exactly one.
        self.title: str | None = None

    def choose_one[T](self, *choices: T) -> T:
        return self.random.choice(choices)

    def choose_weighted[T](self, weights: Mapping[T, float]) -> T:
        return self.random.choices([*weights], [*weights.values()])[0]

    def draw_bool(self, probability: float) -> bool:
        return self.random.random() < probability

    def create_name(self) -> str:
        """Return a few random letters."""
        return "".join(self.random.choices(string.ascii_lowercase, k=self.random.randint(1, 3)))

    def repeat_part(self, part: Callable[[], str], minimum: int, maximum: int) -> str:
        return "".join(part() for _ in range(self.random.randint(minimum, maximum)))

    def build_optional(self, probability: float, part: Callable[[], str]) -> str:
        return part() if self.draw_bool(probability) else ""

    def build_container(self, role: str, *parts: str) -> str:
        inner = "".join(parts)
        if self._has_tables:
            return f"<table><tr><td>{inner}</td></tr></table>"
        semantic = {"nav": "nav", "article": "article", "side": "aside", "footer": "footer"}
        tag = semantic.get(role, "div") if self._is_semantic else "div"
        return f'<{tag} class="{self._classes[role]}">{inner}</{tag}>'

    def build_title(self, text: str) -> str:
        return self._title.format(text)

    def build_subheading(self, text: str) -> str:
        if self._subheading == "strong" or self._subheading in self._title:
            return self.build_line(f"<strong>{text}</strong>")
        return f"<{self._subheading}>{text}</{self._subheading}>"

    def build_line(self, text: str) -> str:
        return self._paragraph.format(text)

    def build_body_line(self, text: str) -> str:
        return self.build_line(mark_body(text))

    def build_links(self, category: str, minimum: int, maximum: int) -> str:
        template = self.choose_one("<li>{}</li>", "{} | ", "{} ")
        links = self.repeat_part(
            lambda: template.format(build_link(self.generator.create_phrase(category))),
            minimum,
            maximum,
        )
        return f"<ul>{links}</ul>" if "li" in template else links

    def build_entries(self, minimum: int, maximum: int, teasers: float = 0.2) -> str:
        """Return links to other pages, each optionally with a date or a teaser."""
        generator = self.generator
        has_dates, has_teasers = self.draw_bool(0.4), self.draw_bool(teasers)
        tag, rank = self.choose_one("li", "div", "article"), self.choose_one("h2", "h3", "b")
        more = build_link(generator.create_phrase("more")) * self.draw_bool(0.5)
        has_links = not more or self.draw_bool(0.8)
        ending = self.choose_one("", "...", " […]")

        def build_entry() -> str:
            date = f" <span>{generator.create_date()}</span>" if has_dates else ""
            if has_teasers:
                words = generator.create_words()
                heading = f"<{rank}>{build_link(words) if has_links else words}</{rank}>"
                teaser = f"<p>{generator.create_prose(1, 2)[:-1]}{ending}</p>"
                return f"<{tag}>{heading}{date}{teaser}{more}</{tag}>"
            return f"<li>{build_link(generator.create_words())}{date}</li>"

        entries = self.repeat_part(build_entry, minimum, maximum)
        return f"<ul>{entries}</ul>" if "<li" in entries or self.draw_bool(0.5) else entries

    def build_sidebar(self) -> str:
        heading = self.choose_one("<h2>{}</h2>", "<h4>{}</h4>", "<b>{}</b>", "<div>{}</div>")
        inner = (
            self.build_entries(2, 10)
            if self.draw_bool(0.65)
            else self._build_small_print("aside", 0.4)
        )
        return self.build_container(
            "side", heading.format(self.generator.create_phrase("box")), inner
        )

    def create_post_builder(self) -> Callable[[Callable[[str], str]], str]:
        """Return a function that builds a post, given a function that wraps the post's text."""
        generator = self.generator
        template = self.random.choice(_POSTS)
        has_reply, has_link, has_stats = (self.draw_bool(0.5) for _ in range(3))

        def build_post(wrap: Callable[[str], str]) -> str:
            name = generator.create_phrase("names")
            stats = (
                self.repeat_part(lambda: f"<div>{generator.create_phrase('member')}</div>", 1, 3)
                * has_stats
            )
            return template.format(
                author=(build_link(name) if has_link else f"<b>{name}</b>") + stats,
                date=f"<span>{generator.create_date()}</span>",
                text=self.repeat_part(lambda: f"<p>{wrap(generator.create_prose(1, 3))}</p>", 1, 2),
                reply=build_link(generator.create_phrase("tools")) * has_reply,
            )

        return build_post

    def build_comments(self) -> str:
        build_post = self.create_post_builder()
        tag = self.choose_one("h3", "div")
        heading = f"<{tag}>{self.generator.create_phrase('comments')}</{tag}>" * self.draw_bool(
            0.85
        )
        return self.build_container(
            "comments", heading, self.repeat_part(lambda: build_post(str), 2, 8)
        )

    def build_hidden_text(self) -> str:
        hiding = self.choose_one('style="display:none"', "hidden")
        tag = self.choose_one("div", "p")
        return f"<{tag} {hiding}>{self.generator.create_prose(1, 4)}</{tag}>"

    def build_consent_banner(self) -> str:
        text = self.repeat_part(lambda: f"<p>{self.generator.create_phrase('consent')}</p>", 1, 2)
        buttons = self.repeat_part(
            lambda: f"<button>{self.generator.create_words(1, 2)}</button>", 1, 2
        )
        return self.build_container(
            "consent",
            self.build_optional(0.4, lambda: f"<h2>{self.generator.create_words(2, 3)}</h2>"),
            text,
            buttons,
        )

    def _build_small_print(self, category: str = "footer", prose: float = 0.2) -> str:
        is_prose = self.has_stray_prose and self.draw_bool(prose)
        generator = self.generator
        text = generator.create_prose(1, 4) if is_prose else generator.create_phrase(category)
        return f"<p>{text}</p>"

    def build_page(self, head_title: str, *parts: str) -> str:
        """Return the site's template around `parts`."""
        generator = self.generator
        logo_template = self.choose_one(
            "", "<h1>{}</h1>", '<h1 class="logo">{}</h1>', "<div>{}</div>"
        )
        logo = logo_template.format(self.choose_one(generator.site, build_link(generator.site)))
        breadcrumbs = self.build_optional(
            0.5, lambda: self.build_container("breadcrumbs", self.build_links("menu", 2, 3))
        )
        before, after = (
            self.build_optional(0.3, self.build_sidebar),
            self.repeat_part(self.build_sidebar, 0, self._max_sidebar_count),
        )
        small_print = self.repeat_part(self._build_small_print, 1, 1 + self._max_sidebar_count)
        section_template = self.choose_one(
            "<h1>{}</h1>", "<h2>{}</h2>", '<div class="title">{}</div>'
        )
        section = section_template.format(generator.create_phrase(self.choose_one("menu", "box")))
        section *= bool(self.title) and self.draw_bool(0.3)
        main = "".join((breadcrumbs, before, section, *parts, after))
        declaration = self.choose_one(
            f'<meta property="og:title" content="{self.title}">',
            f'<script type="application/ld+json">{{"headline": "{self.title}"}}</script>',
        ) * (bool(self.title) and self.draw_bool(0.25))
        return "".join(
            (
                f"<html><head><title>{head_title * self.draw_bool(0.95)}</title>",
                f"{declaration}</head><body>",
                self.build_container("nav", logo, self.build_links("menu", 3, 14)),
                self.build_container("page", main) if self.draw_bool(0.7) else main,
                self.build_optional(0.15, self.build_hidden_text),
                self.build_optional(0.15, self.build_consent_banner),
                self.build_container(
                    "footer",
                    self.build_optional(0.6, lambda: self.build_links("menu", 2, 6)),
                    small_print,
                ),
                self.build_optional(0.2, self.build_sidebar),
                "</body></html>",
            )
        )


def build_link(text: str, href: str = "/page") -> str:
    return f'<a href="{href}">{text}</a>'


def mark_body(text: str) -> str:
    return f"<{BODY_TAG}>{text}</{BODY_TAG}>"
