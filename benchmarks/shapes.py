"""Pages that repeat one difficult piece of markup any number of times."""

from collections.abc import Callable

type Shape = Callable[[int], str]

TITLE = "The register of the harbour trust"
OPENING = "The trust keeps a register of every boat that has wintered in the harbour, as follows."
CLOSING = "That is the end of the register, and corrections should be sent to the harbour master."


def create_entry(index: int) -> str:
    return f"Entry {index} records a boat, her owner and the berth that she was given."


def build_article(body: str = "", head: str = "", after: str = "", title: str = TITLE) -> str:
    return (
        f"<!DOCTYPE html><html><head><title>{title}</title>{head}</head><body>"
        f'<nav><a href="/">Home</a> <a href="/tides">Tides</a></nav><article><h1>{title}</h1>'
        f"<p>{OPENING}</p>{body}<p>{CLOSING}</p></article>{after}</body></html>"
    )


def _repeat_template(template: str, count: int) -> str:
    return "".join(template.format(n=n, entry=create_entry(n)) for n in range(count))


def _repeat_in_body(template: str, opening: str = "", closing: str = "") -> Shape:
    return lambda count: build_article(opening + _repeat_template(template, count) + closing)


def _repeat_in_head(template: str, opening: str = "", closing: str = "") -> Shape:
    return lambda count: build_article(head=opening + _repeat_template(template, count) + closing)


def _repeat_after_body(template: str, opening: str = "") -> Shape:
    return lambda count: build_article(after=opening + _repeat_template(template, count))


def _create_json_ld_shape(data: Callable[[int], str]) -> Shape:
    return lambda count: build_article(
        head=f'<script type="application/ld+json">{data(count)}</script>'
    )


# The text must contain every entry of these.
WITH_ENTRIES: dict[str, Shape] = {
    "paragraphs": _repeat_in_body("<p>{entry}</p>"),
    "headings": _repeat_in_body("<h2>{entry}</h2>"),
    "headings with text": _repeat_in_body("<h2>Berth {n}</h2><p>{entry}</p>"),
    "table rows": _repeat_in_body("<tr><td>{n}</td><td>{entry}</td></tr>", "<table>", "</table>"),
    "table cells": _repeat_in_body("<td>{entry}</td>", "<table><tr>", "</tr></table>"),
    "huge spans": _repeat_in_body(
        '<tr><td colspan="999999999" rowspan="999999999">{entry}</td><td>{n}</td></tr>',
        "<table>",
        "</table>",
    ),
    "list items": _repeat_in_body("<li>{entry}</li>", "<ol>", "</ol>"),
    "lines": _repeat_in_body("{entry}<br>", "<p>", "</p>"),
    "lines of code": _repeat_in_body("<span>  {entry} `</span>\n", "<pre>", "</pre>"),
    "one long paragraph": _repeat_in_body("{entry} ", "<p>", "</p>"),
    "inline tags": _repeat_in_body("<b>{entry}</b> <i>*</i> ", "<p>", "</p>"),
    "distinct classes": _repeat_in_body('<p class="c{n}" style="margin:{n}px">{entry}</p>'),
    "images": _repeat_in_body('<p>{entry}</p><img src="/{n}.jpg" alt="Boat {n}">'),
    "attachments": _repeat_in_body('<p>{entry} <a href="/{n}.pdf">Form {n}</a></p>'),
    "unclosed <div>": _repeat_in_body("<div>{entry}"),
    "unclosed <p><font>": _repeat_in_body("<p><font size=2>{entry}"),
    "unclosed <b>": _repeat_in_body("<b>{entry} "),
    "unclosed lists": _repeat_in_body("<ul><li>{entry}"),
    "unclosed quotes": _repeat_in_body("<blockquote>{entry}"),
    "unclosed tables": _repeat_in_body("<table><tr><td>{entry}"),
    "stray end tags": _repeat_in_body("<p>{entry}</p></span></font></form>"),
    "repeated </html>": _repeat_in_body("<p>{entry}</p></body></html>"),
}

# These only have to leave the article intact.
AROUND_AN_ARTICLE: dict[str, Shape] = {
    "unclosed scripts": _repeat_after_body("<script>var a{n} = 1 < 2;"),
    "unclosed styles": _repeat_after_body("<style>.a{n} {{ color: red"),
    "unclosed comments": _repeat_after_body("<!-- note {n} -"),
    "unclosed attributes": _repeat_after_body('<a href="/{n} '),
    "unclosed <svg>": _repeat_after_body("<svg><path d='M{n}'>"),
    "bare <": _repeat_after_body("<<< {n} "),
    "many attributes": _repeat_after_body("a{n}=1 ", "<div "),
    "many attributes with >": _repeat_after_body('a{n}="<p>" ', "<div "),
    "open spans, then stray end tags": lambda count: build_article(
        after="<span>" * count + "</b>" * count
    ),
    "text between inputs": _repeat_after_body("<input>word {n} ", "<div>"),
    "text between drawings": _repeat_after_body("<svg></svg>word {n} ", "<div>"),
    "unclosed frames": _repeat_after_body("<iframe src={n}><textarea>"),
    "scripts": _repeat_in_body("<script>var a = {n};</script>"),
    "empty elements": _repeat_in_body("<div><span></span></div>"),
    "white space": _repeat_in_body(" \n\t&nbsp;" * 4),
    "one long word": _repeat_in_body("abcdefghij", "<p>", "</p>"),
    "digits": _repeat_in_body("2025-01-1", "<p>", "</p>"),
    "repeated paragraphs": _repeat_in_body(f"<p>{create_entry(0)}</p>"),
    "hidden runs": _repeat_in_body(
        'Boat {n} <span style="display:none">hidden</span>', "<p>", "</p>"
    ),
    "links": _repeat_after_body(
        '<li><a href="/{n}.html">Another story, number {n}</a></li>', "<ul>"
    ),
    "pager links": _repeat_after_body('<a href="?page={n}">{n}</a> <a href="?page={n}">Next</a> '),
    "dates and bylines": _repeat_after_body(
        '<p class="author">By Ann Lee, <time>17 March 2025</time></p>'
    ),
    "copies of the title": _repeat_after_body(f"<h1>{TITLE}</h1>"),
    "articles": _repeat_after_body("<article><h1>Berth {n}</h1><p>{entry} {entry}</p></article>"),
    "meta tags": _repeat_in_head('<meta property="og:title" content="Title {n}">'),
    "style rules": _repeat_in_head(".c{n} h1, #d{n} {{ font-size: 30px }}", "<style>", "</style>"),
    "one long selector": _repeat_in_head(".c{n} ", "<style>", "</style>"),
    "one long title": lambda count: build_article(title=_repeat_template("Word {n} | ", count)),
    "JSON-LD scripts": _repeat_in_head(
        '<script type="application/ld+json">{{"headline":"{n}"}}</script>'
    ),
    "nested JSON-LD objects": _create_json_ld_shape(
        lambda count: '{"@graph":' * count + "1" + "}" * count
    ),
    "nested JSON-LD arrays": _create_json_ld_shape(lambda count: "[" * count + "]" * count),
    "JSON-LD authors": _create_json_ld_shape(
        lambda count: (
            f'{{"@type":"Article","author":[{_repeat_template('"Ann Lee{n}",', count)}"Bo"]}}'
        )
    ),
}

SHAPES = WITH_ENTRIES | AROUND_AN_ARTICLE
