"""Build CSS selectors for a page's elements that also match on other pages of its site."""

import re
from collections import Counter

from lxml import etree

from webtext_scrapy.core.dom.parser import Element

# An identifier that needs no escaping. Most others are utility classes, such as `md:flex`.
PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
UNSTABLE_NAME = re.compile(
    r"""
    \d{3} | ^(?:category|tag|author|has|is|no|status|format)-  # Differs by page: post-4471.
    | \d[a-zA-Z]+\d | ^(?:css|sc|jsx|svelte)-                  # Differs by build: css-1x9k2qa,
    | ^(?=\w{5,9}$).*[a-z][A-Z].?.?[A-Z]                       # HqYCr.
    | ^(?:clearfix|active|flex|grid|block|relative|absolute)$  # Presentational.
    | ^(?:[mp][trblxy]?|[wh]|bg|col|flex|gap|max|min)-
    """,
    re.VERBOSE,
)
# Semantic names change less often than presentational ones.
SEMANTIC_NAME = re.compile(r"article|body|content|entry|headline|post|story|title", re.IGNORECASE)
SEMANTIC_TAG = re.compile(
    r"article|aside|button|dialog|figcaption|figure|footer|form|h[1-6]|header|main|nav|time"
)


def list_selectors(element: Element) -> list[str]:
    """Return the simple selectors that match `element`, the most stable first."""
    tag = str(element.tag)
    if not PLAIN_NAME.fullmatch(tag):
        return []
    if tag == "body":  # Its classes differ between the pages of a site.
        return [tag]
    classes = dict.fromkeys(element.get("class", "").split())
    patterns = [
        ("#{}", element.get("id", "")),
        (tag + "[itemprop={}]", element.get("itemprop", "")),
    ]
    patterns += [(tag + ".{}", name) for name in sorted(classes, key=is_non_semantic)]
    selectors = [pattern.format(name) for pattern, name in patterns if _is_stable(name)]
    return [*selectors, tag] if SEMANTIC_TAG.fullmatch(tag) else selectors


class SelectorIndex:
    def __init__(self, root: Element) -> None:
        self.elements_by_selector: dict[str, list[Element]] = {}
        for element in root.iter(etree.Element):
            for selector in list_selectors(element):
                self.elements_by_selector.setdefault(selector, []).append(element)

    def find_named_selector(self, element: Element) -> str | None:
        """Return a selector that matches only `element` and uses no position."""
        if selector := self._find_unique_selector(element):
            return selector
        for ancestor in element.iterancestors():
            if ancestor_selector := self._find_unique_selector(ancestor):
                descendants = ancestor.iterdescendants(etree.Element)
                counts = Counter(name for node in descendants for name in list_selectors(node))
                selector = next((name for name in list_selectors(element) if counts[name] == 1), "")
                return f"{ancestor_selector} {selector}" if selector else None
        return None

    def build_positional_selector(self, element: Element) -> str:
        """Return the path to `element` from the nearest ancestor with a unique selector."""
        steps: list[str] = []
        while not (selector := self._find_unique_selector(element)):
            if (parent := element.getparent()) is None:
                break
            steps.append(_build_child_selector(element))
            element = parent
        return " > ".join([selector or ":root", *reversed(steps)])

    def _find_unique_selector(self, element: Element) -> str | None:
        matches = self.elements_by_selector
        return next((name for name in list_selectors(element) if len(matches[name]) == 1), None)


def _build_child_selector(element: Element) -> str:
    """Return a selector that matches `element` and none of its siblings."""
    preceding = list(element.itersiblings(preceding=True))
    siblings = [*preceding, *element.itersiblings()]
    ambiguous = {name for sibling in siblings for name in (*list_selectors(sibling), sibling.tag)}
    tag = str(element.tag)
    if not PLAIN_NAME.fullmatch(tag):
        return f":nth-child({len(preceding) + 1})"
    position = f"{tag}:nth-of-type({sum(sibling.tag == tag for sibling in preceding) + 1})"
    return next(
        (name for name in (*list_selectors(element), tag) if name not in ambiguous), position
    )


def is_non_semantic(name: str) -> bool:
    return SEMANTIC_NAME.search(name) is None


def _is_stable(name: str) -> bool:
    return bool(PLAIN_NAME.fullmatch(name)) and not UNSTABLE_NAME.search(name)
