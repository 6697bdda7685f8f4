"""Generate walls and error pages, and the short real pages that resemble them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from html import escape
from random import Random
from typing import NamedTuple

from training.barriers.corpus_pages import CONTENT_SLOT, CorpusPage
from training.barriers.phrase_book import BLOCKED_TOPICS, ERROR_TOPICS, PhraseBook
from webtext_scrapy.core.status import Status

_HTTP_CODES = {
    "denied": (403, 401, 429, 451),
    "missing": (404, 404, 410),
    "failure": (500, 502, 503, 504, 400),
    "maintenance": (503,),
}
_DATE_FORMATS = ("%Y-%m-%d", "%Y-%m-%d %H:%M", "%d.%m.%Y", "%d %B %Y", "%Y年%m月%d日", "%b %d, %Y")
_CLASS_NAMES = ("content", "main", "box", "wrap", "container", "page", "text", "post", "entry", "c")
_ORDINARY_TOPICS = (
    "notice",
    "notice",
    "about",
    "article",
    "quotation",
    "teaser",
    "script",
    "scan",
    "reference",
)
_BARRIER_TOPICS = (*BLOCKED_TOPICS, *ERROR_TOPICS, "challenge", "missing", "failure")
_PASSWORD_FORM = "<form><label>{}</label><input name=user><input type=password>{}</form>"


class GeneratedPage(NamedTuple):
    html: str
    # None for a page that is no barrier.
    status: Status | None
    topic: str
    source: str


class PageGenerator:
    """Uses only the phrases and sites of one fold."""

    def __init__(self, book: PhraseBook, corpus: Sequence[CorpusPage], random: Random) -> None:
        self._book, self._random = book, random
        self._articles = [page for page in corpus if page.paragraphs]
        self._templates = [page.template for page in corpus if page.template]
        self._languages = {
            "written": book.get_languages("written") + ["en"] * 8 + ["zh"] * 6,
            "catalog": book.get_languages("catalog"),
        }
        self._source = self._language = ""

    def generate_page(self) -> GeneratedPage:
        random = self._random
        self._source = "written" if self._sample_bernoulli(0.7) else "catalog"
        self._language = random.choice(self._languages[self._source])
        if self._sample_bernoulli(0.55):
            topic = random.choice(_ORDINARY_TOPICS)
            return GeneratedPage(self._generate_ordinary_page(topic), None, topic, self._source)
        topic = random.choice(_BARRIER_TOPICS)
        if not (self._sample_phrases(topic, 1) and self._sample_phrases(topic, 1, is_title=True)):
            return self.generate_page()
        status = Status.BLOCKED if topic in BLOCKED_TOPICS else Status.ERROR_PAGE
        return GeneratedPage(self._generate_barrier(topic), status, topic, self._source)

    def _generate_barrier(self, topic: str) -> str:
        random, is_chosen = self._random, self._sample_bernoulli
        title = self._sample_title(topic)
        lines = self._sample_phrases(topic, random.choice((0, 1, 1, 2, 2, 3, 4, 6)))
        if lines and is_chosen(0.25):
            lines += self._sample_phrases(topic, random.randint(1, 3), source="catalog")
        if lines and is_chosen(0.25):
            lines += self._sample_phrases(random.choice(("failure", "denied", "script")), 1)
        if lines and is_chosen(0.3):  # An unrelated remark, or wording that no phrase covers.
            lines.insert(random.randint(0, len(lines)), self._sample_neutral_line()[:120])
        if topic in _HTTP_CODES and is_chosen(0.35):
            title, lines = self._add_http_code(random.choice(_HTTP_CODES[topic]), title, lines)
        body = self._format_lines(lines)
        if is_chosen(0.15):
            body = f"<h2>{self._sample_title(topic)}</h2>{body}"
        button = f"<button>{self._sample_label()}</button>"
        if topic == "login" and is_chosen(0.75):
            body += _PASSWORD_FORM.format(self._sample_label(), button)
        elif topic == "challenge" and is_chosen(0.6):
            body += random.choice((
                f"<form><div class=captcha></div>{button}</form>",
                "<script>window.challenge = 1</script>",
            ))  # fmt: skip
        elif topic == "consent" or is_chosen(0.15):
            body += f"<form>{button}</form>"
        if topic == "failure" and is_chosen(0.1):
            body += f"<pre>{self._generate_diagnostic()}</pre>"
        if is_chosen(0.4):
            body += f"<p><a href=/>{self._sample_label()}</a></p>"
        if is_chosen(0.15):
            body += self._generate_teasers()
        for _ in range(random.choice((0, 0, 0, 1, 2, 3))):
            body += random.choice(("<p>{}</p>",) * 4 + ("<p><code>{}</code></p>",)).format(
                self._generate_diagnostic()
            )
        head = '<meta name=robots content="noindex">' * is_chosen(0.25)
        head += '<meta http-equiv=refresh content="5">' * is_chosen(0.08)
        has_heading = not lines or is_chosen(0.85)
        declared_title = title if is_chosen(0.7) else random.choice(("", self._sample_title(topic)))
        heading = self._format_heading(
            self._generate_site_name() if lines and is_chosen(0.1) else title
        )
        if topic == "challenge" and is_chosen(0.1):  # A script draws all of it.
            return f"<title>{title}</title>{head}<script>window.challenge = 1</script><div></div>"
        return self._build_document(declared_title, head, heading * has_heading + body)

    def _add_http_code(self, code: int, title: str, lines: list[str]) -> tuple[str, list[str]]:
        if self._sample_bernoulli(0.25):
            return title, [f"{self._sample_label()}: {code}", *lines]
        if self._sample_bernoulli(0.25):  # A server's jargon, of which only the code is known.
            title, lines = (
                self._sample_label(),
                self._sample_phrases("neutral", 1, source="catalog"),
            )
        titles = (f"{code}", f"{code} {title}", f"{title} ({code})", f"HTTP {code} - {title}")
        return self._random.choice(titles), lines

    def _generate_ordinary_page(self, topic: str) -> str:
        random, is_chosen = self._random, self._sample_bernoulli
        article = random.choice(self._articles)
        start = random.randrange(len(article.paragraphs)) * is_chosen(0.5)
        title, lines = (
            escape(article.title),
            article.paragraphs[start:][: random.choice((1, 2, 3, 4, 8))],
        )
        lines = [escape(line[:500]) for line in lines]
        if self._source == "catalog":
            title = self._sample_label()
            lines = self._sample_phrases("neutral", random.randint(1, 6))
        elif topic in ("notice", "about") and (phrases := self._sample_phrases(topic, 3)):
            title, lines = self._sample_title(topic), phrases[: random.randint(1, 3)]
            if topic == "about" and is_chosen(0.7):
                lines += [self._sample_neutral_line() for _ in range(random.randint(1, 3))]
        if is_chosen(0.02):
            title = f"{title} {random.choice((400, 401, 404, 500, 503))}"
        if topic == "quotation" and lines:
            quoted_topic = random.choice(_BARRIER_TOPICS)
            lines += [self._sample_neutral_line() for _ in range(2)]
            lines.insert(random.randint(1, 2), " ".join(self._sample_phrases(quoted_topic, 1)))
            if is_chosen(0.6):
                title = f"{self._sample_title(quoted_topic)}{random.choice((': ', ' '))}{title}"
        body = self._format_lines(lines)
        if topic == "reference":
            return self._generate_reference_page()
        if topic == "teaser":
            body += f"<div>{self._format_lines(self._sample_phrases('paywall', 3))}</div>"
        elif topic == "scan":
            body = "<p><img src=1.jpg></p>"
        elif topic == "script":
            message = "".join(self._sample_phrases("script", 1, is_title=is_chosen(0.3)))
            tag = random.choice(("noscript", "noscript", "div"))
            body = f"<{tag}>{message * is_chosen(0.8)}</{tag}><script src=app.js></script>"
            if is_chosen(0.6):
                return self._build_document(title * is_chosen(0.4), "", body)
        date = self._generate_date().strftime(random.choice(_DATE_FORMATS))
        byline = f"<div class=info>{date} {self._sample_label() * is_chosen(0.5)}</div>"
        body = random.choice((byline + body,) * 4 + (body + byline, body, body, body))
        head = '<meta name=date content="2020-01-01">' * is_chosen(0.25)
        head += '<meta name=robots content="noindex">' * is_chosen(0.03)
        body += "<form><div class=captcha></div></form>" * is_chosen(0.05)
        return self._build_document(
            title * is_chosen(0.85), head, self._format_heading(title) + body
        )

    def _generate_reference_page(self) -> str:
        """A short page of a manual has no date, and its subject may be errors or permissions."""
        random, is_chosen = self._random, self._sample_bernoulli
        topics = random.choices(("neutral", "failure", "denied", "missing"), (3, 2, 1, 1), k=6)
        words = " ".join(
            self._sample_phrases(topics[0], 1, is_title=True, source="catalog")
        ).split()
        title = " ".join([*words[-2:], *self._sample_label().split()[:1]])
        body = self._format_heading(title.upper() if is_chosen(0.2) else title)
        for topic in topics[1 : random.randint(3, 6)]:
            text = " ".join(self._sample_phrases(topic, 1, source="catalog") * is_chosen(0.6))
            code = f"<code>{self._sample_label().lower().replace(' ', '_')}</code>"
            body += f"<h2>{self._sample_label()}</h2>" * is_chosen(0.6)
            body += f"<p>{self._sample_neutral_line()[:250]} {code * is_chosen(0.5)} {text}</p>"
            body += f"<pre>{code}</pre>" * is_chosen(0.3)
        return self._build_document(title, "", body)

    def _build_document(self, title: str, head: str, content: str) -> str:
        """Put `content` in no template, a generated one or a real one."""
        random, is_chosen = self._random, self._sample_bernoulli
        site_name = self._generate_site_name()
        if not title or is_chosen(0.5):
            title = random.choice((" | ", " - ", "_")).join(filter(None, (title, site_name)))
        head += "<script src=site.js></script>" * is_chosen(0.6)
        if is_chosen(0.8):
            tag = random.choice(("div", "div", "main", "article", "section", "center"))
            content = f"<{tag} class={random.choice(_CLASS_NAMES)}>{content}</{tag}>"
        template = random.choices((CONTENT_SLOT, "", random.choice(self._templates)), (3, 3, 4))[0]
        body = (template or self._generate_template(site_name)).replace(CONTENT_SLOT, content)
        return f"<!DOCTYPE html><html><head><title>{title}</title>{head}</head>{body}</html>"

    def _generate_template(self, site_name: str) -> str:
        random, is_chosen = self._random, self._sample_bernoulli
        links = "".join(
            f"<li><a href=/{index}>{self._sample_label()}</a>"
            for index in range(random.randint(2, 9))
        )
        header, footer = random.choice((("header", "footer"), ("div", "div")))
        logo = random.choice(("<a href=/>{}</a>", "<h1>{}</h1>", "<div>{}</div>")).format(site_name)
        parts = [f"<body><{header}>{logo}<ul>{links}</ul></{header}>", CONTENT_SLOT]
        if is_chosen(0.3):
            parts.append(f"<div class=side>{self._generate_teasers()}</div>")
        if is_chosen(0.15):
            form = _PASSWORD_FORM.format(self._sample_title("login"), "")
            parts.insert(random.choice((1, len(parts))), f"<div class=user>{form}</div>")
        if is_chosen(0.2):
            banner = f"<div class=cookies>{self._format_lines(self._sample_phrases('consent', 2))}"
            parts.append(f"{banner}<button>OK</button></div>")
        return f"{''.join(parts)}<{footer}>© {self._generate_date().year} {site_name}</{footer}>"

    def _generate_teasers(self) -> str:
        articles = self._random.sample(self._articles, self._random.randint(3, 8))
        links = "".join(f"<li><a href=/{page.name}>{escape(page.title)}</a>" for page in articles)
        return f"<h3>{self._sample_label()}</h3><ul>{links}</ul>"

    def _generate_diagnostic(self) -> str:
        random = self._random
        return random.choice((
            f"{self._sample_label()}: {random.randbytes(random.randint(4, 16)).hex()}",
            f"IP: 192.0.2.{random.randrange(256)}",
            f"https://{self._generate_site_name().lower()}.example/{random.randrange(9999)}",
            self._generate_date().strftime(random.choice(("%c UTC", "%Y-%m-%d %H:%M:%S"))),
            f"{self._generate_site_name()}/{random.randrange(9)}.{random.randrange(20)}",
        ))  # fmt: skip

    def _generate_site_name(self) -> str:
        words = self._random.choice(self._articles).title.split()
        name = escape(self._random.choice(words)[:10]).title()
        return self._random.choice((name, f"{name}.com", f"{name} {self._sample_label()[:12]}"))

    def _generate_date(self) -> datetime:
        return datetime(2008, 1, 1) + timedelta(minutes=self._random.randrange(10_000_000))

    def _format_heading(self, title: str) -> str:
        tag = self._random.choice(("h1",) * 6 + ("h2", "h2", "h3", "div class=title", "p"))
        return f"<{tag}>{title}</{tag.split()[0]}>"

    def _format_lines(self, lines: list[str]) -> str:
        match self._random.randrange(6):
            case 0 | 1:
                return f"<p>{' '.join(lines)}</p>"
            case 2 if len(lines) > 2:
                return f"<p>{lines[0]}</p><ul><li>{'<li>'.join(lines[1:])}</ul>"
            case 3:
                return "".join(f"<div>{line}</div>" for line in lines)
        return "".join(f"<p>{line}</p>" for line in lines)

    def _sample_phrases(
        self, topic: str, count: int, *, is_title: bool = False, source: str = ""
    ) -> list[str]:
        texts = self._book.get_texts(source or self._source, self._language, topic, is_title)
        return [escape(text) for text in self._random.sample(texts, min(count, len(texts)))]

    def _sample_title(self, topic: str) -> str:
        return "".join(self._sample_phrases(topic, 1, is_title=True))

    def _sample_label(self) -> str:
        return escape(
            self._random.choice(self._book.get_texts("catalog", self._language, "neutral", True))
        )

    def _sample_neutral_line(self) -> str:
        if self._language == "en":
            return escape(self._random.choice(self._random.choice(self._articles).paragraphs)[:400])
        texts = self._book.get_texts("catalog", self._language, "neutral", False)
        return escape(self._random.choice(texts))

    def _sample_bernoulli(self, probability: float) -> bool:
        return self._random.random() < probability
