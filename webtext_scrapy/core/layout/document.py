"""Stage 3: measure everything that does not depend on the caller's titles."""

from dataclasses import dataclass

from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.layout.blocks import Blocks
from webtext_scrapy.core.layout.density import Density
from webtext_scrapy.core.layout.overrides import RuleOverrides, resolve_overrides
from webtext_scrapy.core.layout.subtrees import Subtrees
from webtext_scrapy.core.layout.typography import Typography


@dataclass(frozen=True)
class ParsedDocument:
    dom: Dom
    blocks: Blocks
    subtrees: Subtrees
    density: Density
    typography: Typography
    overrides: RuleOverrides


def analyze_layout(dom: Dom) -> ParsedDocument:
    """`dom` must have at least one block."""
    blocks = Blocks(dom.nodes)
    subtrees = Subtrees(blocks)
    overrides = resolve_overrides(dom.rule_matches, blocks)
    density = Density(blocks, subtrees)
    return ParsedDocument(dom, blocks, subtrees, density, Typography(blocks), overrides)
