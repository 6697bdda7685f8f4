"""Translate the elements that a rule matched into blocks."""

from dataclasses import dataclass

from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.dom.rule_matches import RuleMatches
from webtext_scrapy.core.layout.blocks import Blocks
from webtext_scrapy.core.utils.arrays import BoolArray, sum_over_ranges, to_int_array
from webtext_scrapy.core.utils.text import normalize_whitespace


@dataclass(frozen=True, slots=True)
class RuleOverrides:
    """Where a value is None, the automatic result applies."""

    body_mask: BoolArray | None = None
    drop_mask: BoolArray | None = None
    title: str | None = None
    title_blocks: range | None = None
    # The keys of the rule whose selectors matched nothing.
    stale_selectors: tuple[str, ...] = ()

    def remove_dropped_blocks(self, mask: BoolArray) -> BoolArray:
        return mask if self.drop_mask is None else mask & ~self.drop_mask


def resolve_overrides(matches: RuleMatches | None, blocks: Blocks) -> RuleOverrides:
    if matches is None:
        return RuleOverrides()
    body_mask = _build_block_mask(matches.body_elements, blocks)
    titles = (_read_title(match, blocks) for match in matches.title_matches)
    title, title_blocks = next((pair for pair in titles if pair[0]), (None, None))
    results = {"body": body_mask is not None, "title": title, "drop": matches.dropped_elements}
    stale_keys = tuple(key for key in results if getattr(matches.rule, key) and not results[key])
    drop_mask = _build_block_mask(matches.dropped_elements, blocks)
    return RuleOverrides(body_mask, drop_mask, title, title_blocks, stale_keys)


def _build_block_mask(elements: list[Element], blocks: Blocks) -> BoolArray | None:
    indexes = blocks.nodes.element_indexes
    nodes = to_int_array([indexes[element] for element in elements if element in indexes])
    starts, ends = blocks.node_starts[nodes], blocks.node_ends[nodes]
    return sum_over_ranges(starts, ends, None, blocks.count) > 0 if len(nodes) else None


def _read_title(match: Element | str, blocks: Blocks) -> tuple[str, range | None]:
    if isinstance(match, str):
        return normalize_whitespace(match), None
    nodes = blocks.nodes
    node = nodes.element_indexes.get(match)
    if not node:
        return normalize_whitespace("".join(match.itertext())), None
    title_blocks = range(blocks.node_starts[node], blocks.node_ends[node])
    if len(title_blocks) > 1:
        text = "\n".join(nodes.block_texts[block] for block in title_blocks)
    else:
        text = "".join(nodes.text_nodes[nodes.text_starts[node] : nodes.text_ends[node]])
    return normalize_whitespace(text), title_blocks
