"""The report's page and its side panels. It holds the examined page's text, never its markup."""

import json
from collections import Counter
from importlib.resources import files
from string.templatelib import Template

from webtext_scrapy import Page, Status
from webtext_scrapy.cli.explain.block_list import render_block_link, render_block_list
from webtext_scrapy.cli.explain.markup import render_template
from webtext_scrapy.cli.explain.records import find_outlines, render_record_tables
from webtext_scrapy.cli.explain.report_data import ReportData
from webtext_scrapy.cli.explain.selectors import SelectorIndex
from webtext_scrapy.cli.explain.suggest import build_node_selector
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.titles.matching import match_title
from webtext_scrapy.core.titles.selection import TitleSelection

# The report needs no script and no file, so the browser is told to allow none.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
# The body is nearly always among the few densest nodes.
MAX_LISTED_NODES = 8
EXPLANATIONS = {
    Status.LISTING: "This page is an index of other pages.",
    Status.NEEDS_JS: "Scripts write this page's text. Render it in a browser, and save that.",
    Status.EMPTY: "No body text was found.",
    Status.BLOCKED: "The site sent a challenge, a login or consent form, or a denial of access.",
    Status.ERROR_PAGE: "The site sent an error or maintenance message.",
}


def render_report(data: ReportData) -> str:
    style = Template(files(__package__).joinpath("report.css").read_text("utf-8"))
    headline = data.page.title or "No single title"
    return render_template(t"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>webtext explain: {headline}</title>
<style>{style}</style></head>
<body><header>
<p class="origin"><b>webtext explain</b> {data.source} <span>{data.url or ""}</span></p>
<h1 dir="auto">{headline}</h1>
{_render_summary(data.page)}
</header>
{_render_columns(data)}
</body></html>
""")


def _render_summary(page: Page) -> Template:
    values = {
        "Page type": page.page_type,
        "Confidence": f"{page.confidence:.2f}",
        "Text": f"{len(page.text):,} characters",
        "Articles": len(page.articles),
        "Published": page.published,
        "Authors": ", ".join(page.authors),
        "Language": page.language,
        "Stale selectors": ", ".join(page.stale_selectors),
    }
    rows = [
        t"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in values.items() if value
    ]
    explanation = EXPLANATIONS.get(page.status)
    return t"""<dl><div><dt>Status</dt><dd class="status {page.status}">{page.status}</dd></div>
{rows}</dl>{t"<p>{explanation}</p>" if explanation else ""}"""


def _render_columns(data: ReportData) -> Template:
    if not (stages := data.extraction.stages) or not data.selectors:
        return t""
    outlines = find_outlines(data.page, data.extraction)
    return t"""<main>{render_block_list(data.extraction, stages, outlines)}
<aside><section id="rule"><h2>Rule</h2>{_render_rule(data)}</section>
{render_record_tables(data.page)}
{_render_titles(stages.location.titles)}{_render_nodes(stages.document, data.selectors)}</aside>
</main>"""


def _render_rule(data: ReportData) -> Template:
    if (article := data.extraction.main_article) and article.embedded_body:
        return t"""<p class="hint">The body comes from the page's JSON-LD or script data, so no
selector finds it.</p>"""
    if (suggestion := data.suggestion) is None:
        return t"""<p class="hint">No element holds a body, so there is no rule to offer. The node
list has selectors to start from.</p>"""
    # JSON of strings, lists and mappings is Python too.
    entries = ",\n".join(
        f"        {json.dumps(name)}: {json.dumps(selector)}"
        for name, selector in suggestion.rule.items()
    )
    domain = json.dumps(suggestion.domain, ensure_ascii=False)
    setting = f"WEBTEXT_RULES = {{\n    {domain}: {{\n{entries}\n    }}\n}}"
    advice = "For a crawl of several sites, replace * with this site's domain." * (domain == '"*"')
    return t"""<pre>{setting}</pre>
<p class="hint">{_describe_difference(data.page.text, suggestion.text)} {advice}</p>"""


def _describe_difference(automatic_text: str, rule_text: str) -> str:
    before, after = (
        Counter(filter(None, text.splitlines())) for text in (automatic_text, rule_text)
    )
    if before == after:
        return "Tried on this page: it gives the same text."
    added, lost = (after - before).total(), (before - after).total()
    return f"Tried on this page: the text differs. Lines added: {added}. Lines lost: {lost}."


def _render_titles(titles: TitleSelection) -> Template:
    rows = [
        t"""<tr><td><code>{title.source}</code></td><td dir="auto">{title.text}</td>
<td>{render_block_link(match[0].blocks) if match else "no match"}</td></tr>"""
        for title in titles.candidates
        for match in [match_title(title, titles.shortlist)]
    ]
    rows += [
        t"""<tr class="{"chosen" if node in titles.article_nodes else ""}">
<td><code>{node.source}</code></td><td dir="auto"><span class="clamp">{node.text}</span></td>
<td>{render_block_link(node.blocks)}</td></tr>"""
        for node in titles.shortlist
        if node.source != "text" or node in titles.article_nodes
    ]
    return t"""<section id="titles"><h2>Title candidates</h2>
<table><tr><th>Source</th><th>Title</th><th>Block</th></tr>{rows}</table></section>"""


def _render_nodes(document: ParsedDocument, selectors: SelectorIndex) -> Template:
    nodes, subtrees, scores = document.dom.nodes, document.subtrees, document.density.scores
    rows = [
        t"""<tr><td><code>{selector}</code></td>
<td class="density" style="--share:{max(scores[index], 0) / max(scores.max(), 1):.2f}">
{scores[index]:z,.0f}</td>
<td>{render_block_link(range(subtrees.starts[index], subtrees.ends[index]))}</td></tr>"""
        for index in (-scores).argsort(kind="stable")[:MAX_LISTED_NODES]
        if scores[index] > 0 or index == scores.argmax()
        for selector in [build_node_selector(nodes, subtrees.root_nodes[index], selectors)]
    ]
    return t"""<section id="nodes"><h2>Node list</h2>
<table><tr><th>Selector</th><th>Density</th><th>Blocks</th></tr>{rows}</table>
<p class="hint">The densest {len(rows)} of {subtrees.count:,}. If the body is wrong, the right one
is probably here: put its selector in the rule.</p></section>"""
