"""Find a body's footnotes and side notes, and the references to them."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.content.roles import Role, get_subtree
from webtext_scrapy.core.content.spans import Span, SpanType
from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.tags import BLOCK, CODE, FRAGMENT, HEADING, PRE, TAG_FLAGS
from webtext_scrapy.core.utils.arrays import to_int_array

_MAX_MARKER_CHARACTERS = 10
_MARKER = re.compile(
    r"([\[(（【〔]?)\s*((?:[^\W\d]{1,4} ?)?\d{1,4}|[a-z]|[ivx]{2,4}|[*†‡§]{1,3})\s*[\])）】〕]?"
)
_REFERENCE_NAME = re.compile(r"note|fn|ftn|cite", re.IGNORECASE)
_BACKLINK_TEXT = re.compile(r"\W*+(?:[\d.,]{1,7}|[a-z])?\W*+")
_BACKLINK_NAME = re.compile(r"back|reverse|return")
_LABEL_PUNCTUATION = " \t\n\xa0[]()（）【】〔〕.,:^↑"
# A longer link target is a section of the page.
_MAX_NOTE_BLOCKS = 20
# A shorter side note is only a marker.
_MIN_SIDE_NOTE_CHARACTERS = 6
_OMITTED = Span("")


class Note(NamedTuple):
    label: str
    node: int
    # Empty for a side note, which is the inline `node` inside a paragraph.
    blocks: range


@dataclass(slots=True)
class Notes:
    footnotes: list[Note] = field(default_factory=list)
    side_notes: list[Note] = field(default_factory=list)
    # By text node: the span that replaces it. Backlinks and a note's own marker become empty.
    replacements: dict[int, Span] = field(default_factory=dict)


class _Reference(NamedTuple):
    # The link, or the superscript around it.
    node: int
    marker: str
    # The text node at which the link's target starts, and the note's node.
    target_offset: int
    note_node: int


def find_notes(article: ArticleRegion, roles: dict[int, Role]) -> Notes:
    nodes, notes = article.nodes, Notes()
    references = _find_references(article, roles)
    if not references and Role.SIDE_NOTE not in roles.values():
        return notes
    labels: set[str] = set()

    def allocate_label(marker: str) -> str:
        number = len(labels)
        while marker in labels or not (marker.isascii() and marker.isalnum()):
            marker = str(number := number + 1)
        labels.add(marker)
        return marker

    def replace_with_reference(node: int, label: str) -> None:
        notes.replacements |= dict.fromkeys(_get_text_range(nodes, node), _OMITTED)
        notes.replacements[nodes.text_starts[node]] = Span(label, type=SpanType.NOTE_REFERENCE)

    starts = sorted({_get_block(nodes, reference.target_offset) for reference in references})
    starts.append(len(nodes.block_nodes))
    footnotes: dict[int, Note] = {}
    for node, marker, offset, note_node in references:
        start = _get_block(nodes, offset)
        if start not in footnotes:
            end = _get_block(nodes, nodes.text_ends[note_node] - 1) + 1
            # Notes that share one element are separated by line breaks.
            end = min(end, starts[bisect_right(starts, start)], start + _MAX_NOTE_BLOCKS)
            footnotes[start] = Note(allocate_label(marker), note_node, range(start, end))
            _omit_marker_and_backlinks(nodes, footnotes[start], marker, notes.replacements)
        replace_with_reference(node, footnotes[start].label)
    notes.footnotes = [*footnotes.values()]

    end = 0
    for node, role in roles.items():
        if role is Role.SIDE_NOTE and nodes.text_starts[node] >= end:
            end = nodes.text_ends[node]
            if _is_side_note(article, node) and nodes.text_starts[node] not in notes.replacements:
                notes.side_notes.append(Note(allocate_label(""), node, range(0)))
                replace_with_reference(node, notes.side_notes[-1].label)
                if _is_side_note_marker(nodes, index := nodes.text_starts[node] - 1):
                    notes.replacements.setdefault(index, _OMITTED)
    return notes


def _get_text_range(nodes: NodeIndex, node: int) -> range:
    return range(nodes.text_starts[node], nodes.text_ends[node])


def _get_block(nodes: NodeIndex, text_node: int) -> int:
    return bisect_right(nodes.block_offsets, text_node) - 1


def _is_side_note(article: ArticleRegion, node: int) -> bool:
    nodes = article.nodes
    start, end = nodes.text_starts[node], nodes.text_ends[node]
    block = _get_block(nodes, start)
    return bool(
        article.is_content_block(block)
        and nodes.block_offsets[block] < start
        and end <= nodes.block_offsets[block + 1]
        and not nodes.flags[node] & PRE
        and nodes.text_lengths[start:end].sum() >= _MIN_SIDE_NOTE_CHARACTERS
    )


def _is_side_note_marker(nodes: NodeIndex, text_node: int) -> bool:
    """Whether `text_node` is the number or sign that a page shows for a side note."""
    text = nodes.text_nodes[text_node].strip()
    is_marker = _MARKER.fullmatch(text) or (len(text) == 1 and not text.isalpha())
    return bool(is_marker) and nodes.get_tag(nodes.text_parents[text_node]) in ("label", "sup", "a")


def read_side_note_range(nodes: NodeIndex, note: Note) -> range:
    """Return the text nodes of the side note `note`, without its leading marker."""
    indexes = _get_text_range(nodes, note.node)
    return indexes[1:] if len(indexes) > 1 and _is_side_note_marker(nodes, indexes[0]) else indexes


def _find_references(article: ArticleRegion, roles: dict[int, Role]) -> list[_Reference]:
    nodes = article.nodes
    subtree = get_subtree(nodes, article.container_node)
    is_fragment = to_int_array(nodes.flags[subtree.start : subtree.stop]) & FRAGMENT
    candidates = [subtree.start + index for index in is_fragment.nonzero()[0].tolist()]
    # A link that repeats the page's URL counts only in or around a superscript.
    for node, role in roles.items():
        if role is Role.SUPERSCRIPT:
            candidates += (nodes.parents[node], min(node + 1, subtree[-1]))
    links = (
        node
        for node in sorted(set(candidates))
        if len(nodes.text_nodes[nodes.text_starts[node]].strip()) <= _MAX_MARKER_CHARACTERS
        and not nodes.flags[node] & (PRE | CODE)
        and nodes.get_tag(node) == "a"
    )
    return [*filter(None, (_read_reference(article, link) for link in links))]


def _read_reference(article: ArticleRegion, link: int) -> _Reference | None:
    nodes, urls = article.nodes, article.dom.urls
    element = nodes.elements[link]
    path, _, fragment = element.get("href", "").partition("#")
    if not fragment or (path and urls.resolve_url(path) != urls.page_url.partition("#")[0]):
        return None
    marker = _MARKER.fullmatch(nodes.get_text(link, _MAX_MARKER_CHARACTERS))
    if not marker or not article.is_content_block(_get_block(nodes, nodes.text_starts[link])):
        return None
    parent = nodes.parents[link]
    is_in_superscript = nodes.get_tag(parent) == "sup"
    if not (
        is_in_superscript
        or marker[1]
        or element.find("sup") is not None
        or _REFERENCE_NAME.search(" ".join(element.values()))
    ):
        return None
    targets = nodes.fragment_targets
    target = targets.get(fragment, targets.get(unquote(fragment)))
    if target is None:
        return None
    offset = nodes.element_offsets[target]
    if not nodes.text_ends[link] <= offset < len(nodes.text_nodes):
        return None
    block = _get_block(nodes, offset)
    note_node = nodes.element_indexes.get(target)
    if note_node is None or not TAG_FLAGS.get(nodes.get_tag(note_node), 0) & BLOCK:
        note_node = nodes.block_nodes[block]
    if nodes.get_tag(note_node) == "dt" and block + 1 < len(nodes.block_nodes):
        note_node = nodes.get_ancestor_cache("dd")[nodes.block_nodes[block + 1]] or note_node
    end = bisect_left(nodes.block_offsets, nodes.text_ends[note_node])
    if end <= block or nodes.block_offsets[block] < nodes.text_ends[link]:
        return None
    if nodes.flags[nodes.block_nodes[block]] & (HEADING | PRE):
        return None
    if is_in_superscript and _MARKER.fullmatch(nodes.get_text(parent, _MAX_MARKER_CHARACTERS)):
        link = parent
    return _Reference(link, marker[2], offset, note_node)


def _omit_marker_and_backlinks(
    nodes: NodeIndex, note: Note, marker: str, replacements: dict[int, Span]
) -> None:
    is_prefix, has_marker = True, False
    anchors = nodes.get_ancestor_cache("a")
    for index in range(nodes.block_offsets[note.blocks[0]], nodes.block_offsets[note.blocks.stop]):
        text, parent = nodes.text_nodes[index].strip(), nodes.text_parents[index]
        content = text.strip(_LABEL_PUNCTUATION)
        is_backlink = nodes.flags[parent] & (FRAGMENT | CODE) == FRAGMENT and (
            _BACKLINK_TEXT.fullmatch(text) or nodes.has_name(anchors[parent], _BACKLINK_NAME)
        )
        if is_backlink or (is_prefix and content in ("", "" if has_marker else marker)):
            replacements[index] = _OMITTED
            has_marker |= content == marker
        elif is_prefix:
            is_prefix = False
            prefix = re.match(rf"[\[(（【〔]?{re.escape(marker)}(?:[\])）】〕、]|[.:] )\s*", text)
            if prefix and not has_marker:
                replacements[index] = Span(" ".join(text[prefix.end() :].split()))
