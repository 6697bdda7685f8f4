"""Stage 2: parse and index the HTML. No later stage changes the tree."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.navigation import DetachedMenu, detach_menus, empty_widgets
from webtext_scrapy.core.dom.normalization import normalize_tree
from webtext_scrapy.core.dom.normalization.styled import normalize_styled_elements
from webtext_scrapy.core.dom.parser import Element, build_tree
from webtext_scrapy.core.dom.rule_matches import RuleMatches, apply_rule
from webtext_scrapy.core.dom.structured_data import StructuredData, read_structured_data
from webtext_scrapy.core.dom.xpath import XPathBuilder
from webtext_scrapy.core.rules import Rule
from webtext_scrapy.core.source.preprocess import SourceDocument, preprocess_html
from webtext_scrapy.core.utils.urls import (
    WEB_SCHEMES,
    UrlResolver,
    get_hostname,
    get_scheme,
    join_url,
    remove_credentials,
)


@dataclass(frozen=True)
class Dom:
    source: SourceDocument
    url: str | None
    fetched_at: datetime | None
    root: Element
    nodes: NodeIndex
    structured_data: StructuredData
    menus: tuple[DetachedMenu, ...]
    rule_matches: RuleMatches | None

    @cached_property
    def hostname(self) -> str:
        return get_hostname(self.url)

    @cached_property
    def xpath_builder(self) -> XPathBuilder:
        return XPathBuilder(self.root)

    @cached_property
    def urls(self) -> UrlResolver:
        data = self.structured_data
        # A saved page often declares its URL when the caller does not know it.
        declared_url = join_url("", next(filter(None, data.list_canonical_references()), None))
        is_web_url = get_scheme(declared_url) in WEB_SCHEMES
        page_url = remove_credentials(join_url("", self.url) or declared_url * is_web_url)
        base_urls = (link.get("href") for link in data.links if link.tag == "base")
        base_url = join_url(page_url, next(filter(None, base_urls), None))
        base_url = base_url if get_scheme(base_url) in WEB_SCHEMES else page_url
        return UrlResolver(page_url, base_url, self.source.encoding)


def parse_html(
    source: SourceDocument,
    url: str | None = None,
    rule: Rule | None = None,
    fetched_at: datetime | None = None,
) -> Dom:
    root = build_tree(source.html)
    groups = normalize_tree(root)
    matches = apply_rule(rule, root) if rule else None
    empty_widgets(groups.widgets)
    # A rule may select a menu as the body.
    menus = () if matches and matches.body_elements else detach_menus(groups.menus)
    nodes = NodeIndex(root, source.style_sheets)
    if normalize_styled_elements(nodes, source.style_sheets):
        nodes = NodeIndex(root, source.style_sheets)
    structured_data = read_structured_data(nodes.get_metadata_elements())
    return Dom(source, url, fetched_at, root, nodes, structured_data, menus, matches)


def parse_fragment(html: str, dom: Dom) -> Dom:
    """Index an HTML fragment of the page `dom`, which supplies its URLs and metadata."""
    nodes = parse_html(preprocess_html(f"<div>{html}")).nodes
    return replace(dom, nodes=nodes, menus=(), rule_matches=None)
