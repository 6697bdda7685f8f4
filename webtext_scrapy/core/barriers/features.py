"""The features of the barrier classifiers: what a page's main lines say, and its structure."""

import re
from typing import NamedTuple, SupportsFloat

import numpy as np

from webtext_scrapy.core.barriers.messages import MessageClassifier, MessageType, split_sentences
from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.dom.tags import CODE, CONTROL, HEADING, PRE
from webtext_scrapy.core.extraction.assembly import StageResults
from webtext_scrapy.core.model.schema import FeatureMatrix

# These bound the cost on a large page.
_MAX_GROUP_SIZE, _MAX_HEADINGS, _MAX_SCRIPT_BYTES = 12, 3, 20_000
# The blocks after the title that hold an article's date line and its first paragraphs.
_LEAD_BLOCK_COUNT = 6
_CHALLENGE_MARKERS = (b"captcha", b"challenge", b"turnstile", b"data-sitekey")
_PASSWORD_INPUT = re.compile(rb"""type=["']?password""")
HTTP_ERROR_CODE = re.compile(r"(?<![\w.,/-])(?:4[0125]\d|5[02]\d)(?![.,/-]\d|\w)", re.ASCII)
HTTP_DENIAL_CODES = (401, 403, 407, 429, 451, 511)
_DATE_META_NAMES = ("article:published_time", "pubdate", "date", "dc.date", "datepublished")

_EPSILON = 1e-3

_TEXT_GROUPS = ("declared_title", "title", "headings", "lead", "content", "page")
_MESSAGE_NAMES = tuple(
    f"{group}_{statistic}_{message_type.name.lower()}"
    for group in _TEXT_GROUPS
    for statistic in ("mean", "max", "log_odds")
    for message_type in MessageType
)
_LAYOUT_NAMES = (
    *("block_count", "text_length", "link_length", "content_length", "content_block_count"),
    *("title_length", "lead_length", "lead_date_count", "date_count", "control_count"),
    *("heading_count", "code_block_count"),
)
_BARRIER_MESSAGE_NAMES = [
    f"{group}_max_{name}" for group in _TEXT_GROUPS for name in ("blocked", "error")
]
_MIN_MESSAGE_PROBABILITY = 0.7
_MARKER_NAMES = (
    *("has_challenge_markup", "has_challenge_script", "has_password_input"),
    *("has_title_code", "has_lead_code"),
)


class PageSummary(NamedTuple):
    """The classifiers' input, before any learned weight is applied."""

    # One list of sentences for each of `_TEXT_GROUPS`.
    text_groups: list[list[str]]
    measurements: dict[str, float]


def summarize_page(dom: Dom, stages: StageResults | None) -> PageSummary:
    data = dom.structured_data
    block_groups, layout = (
        _measure_layout(stages) if stages else ([[]] * 5, [0] * len(_LAYOUT_NAMES))
    )
    line_groups = [[data.title], *([dom.nodes.block_texts[b] for b in g] for g in block_groups)]
    text_groups = [
        [sentence for line in lines for sentence in split_sentences(line)][:_MAX_GROUP_SIZE]
        for lines in line_groups
    ]
    html = dom.source.html.lower()
    scripts = b"".join(script.content[:_MAX_SCRIPT_BYTES] for script in dom.source.scripts[:8])
    measurements = dict(zip(_LAYOUT_NAMES, layout, strict=True)) | {
        "has_challenge_markup": any(marker in html for marker in _CHALLENGE_MARKERS),
        "has_challenge_script": any(marker in scripts for marker in _CHALLENGE_MARKERS),
        "has_password_input": _PASSWORD_INPUT.search(html) is not None,
        "is_noindex": "noindex" in data.meta.get("robots", "").lower(),
        "has_refresh": "refresh" in data.meta,
        "declares_date": any(name in data.meta for name in _DATE_META_NAMES)
        or bool(data.get_string_values("datePublished")),
    }
    return PageSummary(text_groups, measurements)


def _measure_layout(stages: StageResults) -> tuple[list[list[int]], list[float]]:
    """Return the blocks of the visible text groups, and the values of `_LAYOUT_NAMES`."""
    blocks, location = stages.document.blocks, stages.location
    is_text = (blocks.link_ratios < 0.5) & ~blocks.is_hidden
    is_main_text = is_text & ~stages.document.density.is_boilerplate
    title_blocks = location.title_mask.nonzero()[0][:_MAX_HEADINGS]
    lead_start = title_blocks[0] + 1 if len(title_blocks) else 0
    lead_range = slice(lead_start, lead_start + _LEAD_BLOCK_COUNT)
    lead_blocks = is_text[lead_range].nonzero()[0] + lead_start
    content_blocks = stages.blocks.content_mask.nonzero()[0]
    headings = (is_main_text & (blocks.get_tag_ratio(HEADING) > 0.5)).nonzero()[0]
    page_blocks = (is_main_text if is_main_text.any() else is_text).nonzero()[0]
    groups = (title_blocks, headings[:_MAX_HEADINGS], lead_blocks, content_blocks, page_blocks)
    lengths, is_date_line = blocks.lengths, blocks.text.is_date_line
    values: tuple[SupportsFloat, ...] = (
        blocks.count,
        lengths[is_main_text].sum(),
        lengths[~is_text].sum(),
        lengths[content_blocks].sum(),
        len(content_blocks),
        lengths[title_blocks].sum(),
        lengths[lead_blocks].sum(),
        is_date_line[lead_start : lead_start + 2].sum(),
        is_date_line.sum(),
        (blocks.get_tag_ratio(CONTROL)[lead_range] > 0.5).sum(),
        len(headings),
        np.count_nonzero(blocks.get_tag_ratio(CODE) + blocks.get_tag_ratio(PRE)),
    )
    return [group[:_MAX_GROUP_SIZE].tolist() for group in groups], [*map(float, values)]


def compute_barrier_features(summary: PageSummary, classifier: MessageClassifier) -> FeatureMatrix:
    """Return one column. The statistics of an empty text group are those of an empty line."""
    groups = [group or [""] for group in summary.text_groups]
    lines = [line for group in groups for line in group]
    indexes = {line: index for index, line in enumerate(dict.fromkeys(lines))}
    probabilities = classifier.predict_probabilities([*indexes])[[indexes[line] for line in lines]]
    weights = np.array([[len(line.strip()) + 1] for line in lines])
    starts = np.cumsum([0, *map(len, groups[:-1])])
    weight_sums = np.add.reduceat(weights, starts)
    log_odds = np.log(probabilities + _EPSILON) - np.log(1 - probabilities + _EPSILON)
    statistics = (
        np.add.reduceat(probabilities * weights, starts) / weight_sums,
        np.maximum.reduceat(probabilities, starts),
        np.add.reduceat(log_odds * weights, starts) / weight_sums,
    )
    title_codes, lead_codes = (_find_http_codes(part) for part in (groups[:3], groups[3:4]))
    measurements = summary.measurements | {
        "has_title_code": bool(title_codes),
        "has_lead_code": bool(lead_codes),
        "has_denial_code": not (title_codes or lead_codes).isdisjoint(HTTP_DENIAL_CODES),
    }
    parts = (np.stack(statistics, 1).ravel(), [*measurements.values()])
    values = np.concatenate(parts, dtype=np.float32)
    return FeatureMatrix((*_MESSAGE_NAMES, *measurements), values[:, None])


def may_be_article(features: FeatureMatrix) -> bool:
    """Whether the page has no captcha, login or HTTP code, and a date or no clear message."""
    values = dict(zip(features.names, features.values[:, 0].tolist(), strict=True))
    has_message = max(values[name] for name in _BARRIER_MESSAGE_NAMES) >= _MIN_MESSAGE_PROBABILITY
    is_dated = bool(values["lead_date_count"] or values["declares_date"])
    return (is_dated or not has_message) and not any(values[name] for name in _MARKER_NAMES)


def _find_http_codes(groups: list[list[str]]) -> set[int]:
    return {int(code) for group in groups for code in HTTP_ERROR_CODE.findall(" ".join(group))}
