"""Read the author of each post, from the field that holds a name across the group."""

import re
from itertools import chain
from statistics import fmean, median

import numpy as np

from webtext_scrapy.core.dom.tags import BOLD, CONTROL, HEADING, LINK
from webtext_scrapy.core.metadata.authors.parsing import clean_author_name
from webtext_scrapy.core.records.markers import MAX_FIELD_CHARACTERS
from webtext_scrapy.core.records.record_list import RecordList
from webtext_scrapy.core.utils.arrays import FloatArray, to_int_array
from webtext_scrapy.core.utils.text import match_texts, normalize_whitespace

_MAX_NAME_CHARACTERS = 40
_NAME_MARKUP = re.compile(
    r"(?:user|author|nick|display|member|poster)[-_]?(?:name|link)|\b(?:fn|name|author|creator|nick|poster)\b"
)
_RANK_MARKUP = re.compile(r"rank|title|badge|level|role|status|count|stat|flair|reput|locat|avatar")
_AFFIXES = re.compile(r"^@| (?:on|am)$")
_BYLINE_WORDS = frozenset({"by", "von", "par", "says", "wrote", "posted", "on", "posted by"})
_NAME_BEFORE_DATE = re.compile(
    r"(?!(?i:posted|edited|published)\b)([^\W\d][^,:]*?)(?: [·•|»–—-]| on| am| ?发表于) "
)
_EDIT_LABEL = re.compile("\0edited")
_NUMBER = re.compile(r"\b\d++\b")
# The field score of a text that the other records have no counterpart of.
_IRREGULAR_SCORE = -0.75
_MIN_SCORE = _MIN_MARKUP_SCORE = 1.0
# A record whose best text scores this much below the group's typical author has no author.
_MAX_SCORE_DEFICIT = 3.5


def read_authors(records: RecordList, *, is_optional: bool = False) -> list[str | None]:
    """With `is_optional`, a text is a name only if its markup says so."""
    scores = _score_markup(records)
    if is_optional:
        scores[scores < _MIN_MARKUP_SCORE] = -np.inf
    candidates = [
        {text: name for text in texts if (name := _read_name(records, text))}
        for texts in records.ranges
    ]
    is_candidate = np.zeros(len(scores), np.bool_)
    is_candidate[[*chain.from_iterable(candidates)]] = True
    field_scores = np.full(len(scores), _IRREGULAR_SCORE)
    for field in records.find_fields(is_candidate) if records.count > 1 else ():
        names = [candidates[record][text] for record, text in field.items()]
        field_scores[[*field.values()]] = _score_field(names, records.count)
    scores += field_scores
    best: list[tuple[float, str | None]] = []
    for anchor, names_by_text in zip(records.anchor_ranges, candidates, strict=True):
        ranked = (
            # The author comes before the users who are quoted, mentioned or who reacted.
            (
                scores[text]
                - 2 * (text in anchor)
                - 0.5 * (text >= anchor.stop)
                - min(0.3 * order, 0.9),
                name,
            )
            for order, (text, name) in enumerate(names_by_text.items())
        )
        best.append(max(ranked, default=(0, None)))
    min_score = max(_MIN_SCORE, median(score for score, _ in best) - _MAX_SCORE_DEFICIT)
    return [name if score >= min_score else None for score, name in best]


def _read_name(records: RecordList, text: int) -> str:
    """Return the name that the text node `text` can be, or ""."""
    nodes, markers = records.nodes, records.markers
    if nodes.text_lengths[text] > MAX_FIELD_CHARACTERS:
        return ""
    value = normalize_whitespace(nodes.text_nodes[text])
    if markers.is_date[text] and not markers.is_user_link[nodes.text_parents[text]]:
        match = _NAME_BEFORE_DATE.match(value)
        value = match[1] if match else ""
    name = _AFFIXES.sub("", clean_author_name(value) or "")
    is_name = 1 < len(name) <= _MAX_NAME_CHARACTERS and name.lower() not in _BYLINE_WORDS
    return name if is_name else ""


def _score_markup(records: RecordList) -> FloatArray:
    """By text node: how much the three elements around it suggest a name."""
    markers, paths = records.markers, records.markers.paths
    parents = markers.text_parents
    ancestors = np.array([parents, paths.parents[parents], paths.parents[paths.parents[parents]]])
    is_relevant = np.zeros(len(paths.parents), np.bool_)
    is_relevant[ancestors[:, [*chain.from_iterable(records.ranges)]]] = True
    is_name, is_rank = (markers.match_markup(p, is_relevant) for p in (_NAME_MARKUP, _RANK_MARKUP))
    flags = to_int_array(records.nodes.flags)[parents]
    labels = {image.get("alt", "").strip().lower() for _, image in records.nodes.images}
    texts = [text[:MAX_FIELD_CHARACTERS].lower() for text in markers.stripped_texts]
    is_avatar_label = np.fromiter(map(labels.__contains__, texts), np.bool_)
    scores: FloatArray = (
        2.0 * markers.is_user_link[ancestors].any(0)
        + 1.0 * is_name[ancestors].any(0)
        + 1.0 * (markers.match_names("author") | is_name)[ancestors].any(0)
        - 1.5 * (is_rank & ~is_name)[ancestors[:2]].any(0)
        - 1.0 * markers.match_names("control")[ancestors[:2]].any(0)
        + 1.5 * is_avatar_label
        + 0.5 * (flags & LINK > 0)
        + 0.5 * (flags & (BOLD | HEADING) > 0)
        - 0.5 * (flags & CONTROL > 0)
        - 0.5 * markers.document.blocks.is_hidden[markers.text_blocks]
    )
    # The user after "edited" and a date is the editor.
    is_editor = match_texts(texts, _EDIT_LABEL)
    return scores - 2 * (np.roll(is_editor, 1) | np.roll(is_editor, 2))


def _score_field(values: list[str], record_count: int) -> float:
    """Names differ between posts, where labels and buttons do not, and have few digits."""
    words = {"".join(filter(str.isalpha, value)) for value in values}
    coverage = len(values) / record_count
    if len(words) == 1:
        return -1
    is_numeric = fmean(bool(_NUMBER.search(value)) for value in values) > 0.5
    return coverage * (1 + min(len(words) / len(values), 0.5)) - 2 * is_numeric
