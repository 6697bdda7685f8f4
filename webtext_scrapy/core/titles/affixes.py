"""Strip a section label, subtitle or date that has an element of its own inside a heading."""

import re
from collections.abc import Sequence

from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.tags import CODE, ITALIC, LINK, SMALL
from webtext_scrapy.core.titles.candidates import TitleCandidate, compute_title_key
from webtext_scrapy.core.titles.nodes import TitleNode
from webtext_scrapy.core.utils.text import normalize_whitespace

# A heading with more text nodes is styled word by word.
_MAX_TEXT_NODES = 12
# A shorter text is a name or a section, and the <small> beside it is part of the title.
_MIN_HEADLINE_BYTES = 20
_LABEL_SEPARATOR = re.compile(r"[:：]\s|\s[-–—|/]\s")


def strip_title_affixes(nodes: NodeIndex, node: TitleNode, titles: Sequence[TitleCandidate]) -> str:
    """Return one text node of `node` if the markup or `titles` identify it, else the whole text."""
    indexes = range(nodes.block_offsets[node.blocks.start], nodes.block_offsets[node.blocks.stop])
    if not 1 < len(indexes) <= _MAX_TEXT_NODES:
        return node.text
    texts = {index: normalize_whitespace(nodes.text_nodes[index]) for index in indexes}
    full_size_texts = [texts[index] for index in indexes if not _is_small(nodes, index, indexes)]
    if len(full_size_texts) == 1 and len(full_size_texts[0].encode()) >= _MIN_HEADLINE_BYTES:
        return full_size_texts[0]
    if any(nodes.flags[nodes.text_parents[index]] & CODE for index in indexes):
        return node.text  # An identifier is the subject of its heading, never a label.
    keys = {index: compute_title_key(text) for index, text in texts.items()}
    title_keys = {key for title in titles for key in (title.key, title.headline_key)}
    # A subtitle may be longer than the headline, but never equals a whole declared title.
    exact_indexes = [index for index in indexes if any(keys[index] == t.key for t in titles)]
    main = max(exact_indexes or indexes, key=lambda index: len(texts[index]))
    if keys[main] in title_keys and not any(node.key in title.key for title in titles):
        return texts[main]
    # If a declared title includes the label, the markup must set the label apart.
    if all(_is_label(nodes, nodes.text_parents[index], main) for index in indexes if index != main):
        if main == indexes[-1]:
            parts = (part for title in titles for part in _LABEL_SEPARATOR.split(title.text)[1:])
            title_keys.update(map(compute_title_key, parts))
        if keys[main] in title_keys:
            return texts[main]
    return node.text


def _is_small(nodes: NodeIndex, index: int, indexes: range) -> bool:
    """Whether the text node `index` is in a <small>, or follows one that is not the first."""
    previous_indexes = range(min(index, indexes.start + 1), index + 1)
    return any(nodes.flags[nodes.text_parents[previous]] & SMALL for previous in previous_indexes)


def _is_label(nodes: NodeIndex, node: int, main_index: int) -> bool:
    """Whether `node` has a class, and is no emphasis or link in the sentence of `main_index`."""
    is_separate = not nodes.text_starts[node] <= main_index < nodes.text_ends[node]
    own_flags = nodes.flags[node] & ~nodes.flags[nodes.text_parents[main_index]]
    return (
        is_separate and not own_flags & (ITALIC | LINK) and bool(nodes.get_signature(node).classes)
    )
