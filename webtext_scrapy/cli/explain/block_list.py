"""The report's main column: every block, shaded by its score, with the located regions marked."""

from collections.abc import Iterable
from itertools import groupby
from string.templatelib import Template

from webtext_scrapy.cli.explain.records import RecordOutline
from webtext_scrapy.core.dom.tags import PRE
from webtext_scrapy.core.extraction.assembly import Extraction, StageResults
from webtext_scrapy.core.utils.text import normalize_code, normalize_whitespace

# More consecutive dropped blocks are collapsed, or menus would push the article off the screen.
MAX_EXPANDED_BLOCKS = 6
PREVIEW_CHARACTERS = 120


def render_block_link(blocks: range) -> Template:
    label = f"{blocks.start}–{blocks[-1]}" if len(blocks) > 1 else blocks.start
    return t'<a href="#b{blocks.start}">{label}</a>'


def render_block_list(
    extraction: Extraction, stages: StageResults, outlines: dict[int, RecordOutline]
) -> Template:
    labels = _label_blocks(extraction, stages.document.blocks.count)
    regions = {block: region for region in stages.location.regions for block in region}
    parts = []
    for region, blocks in groupby(range(len(labels)), regions.get):
        groups = [
            _render_record(stages, labels, outline, group)
            for outline, group in groupby(blocks, outlines.get)
        ]
        if region:
            heading = t"<h3>Located region, blocks {render_block_link(region)}</h3>"
            groups = [t'<div class="region">{heading}{groups}</div>']
        parts += groups
    return t"""<section id="blocks"><h2>Blocks <span class="hint">{labels.count("kept"):,} of
{len(labels):,} kept</span> <span class="legend">score 0 <i></i> 1</span></h2>{parts}</section>"""


def _label_blocks(extraction: Extraction, block_count: int) -> list[str]:
    labels: dict[int, str] = {}
    main = extraction.main_article
    articles = [*extraction.articles, *filter(None, [main])]
    for article in articles:
        if not article.embedded_body:
            labels |= dict.fromkeys(article.content_blocks, "kept" if article is main else "other")
    for article in articles:
        labels |= dict.fromkeys(article.title_blocks, "title")
    return [labels.get(block, "dropped") for block in range(block_count)]


def _render_record(
    stages: StageResults, labels: list[str], outline: RecordOutline | None, blocks: Iterable[int]
) -> Template:
    groups = [
        _render_group(stages, label, list(group))
        for label, group in groupby(blocks, labels.__getitem__)
    ]
    if outline is None:
        return t"{groups}"
    return t'<div class="record"><h4>{outline.label}</h4>{groups}</div>'


def _render_group(stages: StageResults, label: str, blocks: list[int]) -> Template:
    rows = [_render_row(stages, label, block) for block in blocks]
    if label != "dropped" or len(blocks) <= MAX_EXPANDED_BLOCKS:
        return t"{rows}"
    texts = (stages.document.dom.nodes.block_texts[block] for block in blocks[:MAX_EXPANDED_BLOCKS])
    preview = " · ".join(map(normalize_whitespace, texts))[:PREVIEW_CHARACTERS]
    return t"""<details><summary><b>{len(blocks):,} dropped blocks</b>, scoring up to
{stages.blocks.probabilities[blocks].max():.2f}: {preview}…</summary>{rows}</details>"""


def _render_row(stages: StageResults, label: str, block: int) -> Template:
    nodes, score = stages.document.dom.nodes, stages.blocks.probabilities[block]
    node = nodes.block_nodes[block]
    signature = nodes.get_signature(node)
    element = ".".join([signature.tag, *signature.classes.split()])
    normalize = normalize_code if nodes.flags[node] & PRE else normalize_whitespace
    return t"""<div class="block {label}" id="b{block}" style="--score:{score:.2f}">\
<span class="number">{block}</span><code title="{element}">{element}</code>\
<p dir="auto">{normalize(nodes.block_texts[block])}</p><span class="score">{score:.2f}</span>\
<span class="label">{label}</span></div>
"""
