"""Evaluate a rule's selectors on the tree."""

from dataclasses import dataclass

from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.dom.tags import BLOCK, TAG_FLAGS
from webtext_scrapy.core.rules import Rule

_BLOCK_TAGS = frozenset(tag for tag, flags in TAG_FLAGS.items() if flags & BLOCK)
_LINE_BREAK_TAGS = _BLOCK_TAGS | {"br"}


@dataclass(frozen=True, slots=True)
class RuleMatches:
    rule: Rule
    body_elements: list[Element]
    title_matches: list[Element | str]
    dropped_elements: list[Element]


def apply_rule(rule: Rule, root: Element) -> RuleMatches:
    """Evaluate `rule`, and clear the images and inline elements that it drops."""
    body, title, drop = (
        [match for xpath in xpaths for match in evaluate_xpath(root, xpath)]
        for xpaths in (rule.body, rule.title, rule.drop)
    )
    matches = RuleMatches(rule, _filter_elements(body), title, _filter_elements(drop))
    # Whole blocks stay in the tree, so that a dropped byline still gives its date and authors.
    for element in matches.dropped_elements:
        for image in element.iter("img"):
            image.attrib.clear()
        if next(element.iter(*_BLOCK_TAGS), None) is None and _has_inline_sibling(element):
            element.clear(keep_tail=True)
    return matches


def evaluate_xpath(root: Element, xpath: str) -> list[Element | str]:
    """Return the matching elements or strings. parsel's extensions, such as has-class, work."""
    from parsel import Selector  # Slow to import, and most callers have no rules.

    return [match.root for match in Selector(root=root, type="html").xpath(xpath)]


def _filter_elements(matches: list[Element | str]) -> list[Element]:
    return [match for match in matches if not isinstance(match, str)]


def _has_inline_sibling(element: Element) -> bool:
    """Whether an inline `element` shares its block with other content."""
    while element.tag not in _BLOCK_TAGS and (parent := element.getparent()) is not None:
        previous, following = element.getprevious(), element.getnext()
        texts = (parent.text if previous is None else previous.tail, element.tail)
        sibling_tags = {sibling.tag for sibling in (previous, following) if sibling is not None}
        if any(text and text.strip() for text in texts) or not sibling_tags <= _LINE_BREAK_TAGS:
            return True
        element = parent
    return False
