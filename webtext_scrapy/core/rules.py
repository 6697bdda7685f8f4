"""Validate the user's rules: selectors by domain, which override the automatic result."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from webtext_scrapy.core.utils.urls import get_hostname

type RuleSettings = Mapping[str, Mapping[str, str | list[str] | tuple[str, ...]]]

_EXAMPLE = '{"example.com": {"body": "div.story", "title": "//h2", "drop": [".promo"]}}'
_RULE_KEYS = ("body", "title", "drop")
_WILDCARD = "*"
_XPATH_PREFIX = re.compile(r"\.{0,2}/|\(|[a-z-]+\(|(?:descendant|descendant-or-self|child)::")
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)*|\*")
# Scrapy users habitually select text nodes, but a rule needs the element.
_TEXT_STEP = re.compile(r"\s*::text$|/{1,2}text\(\)$")


@dataclass(frozen=True, slots=True)
class Rule:
    """The selectors of one domain, as XPath."""

    body: tuple[str, ...] = ()
    title: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()


class Rules:
    """Validated rules. A domain covers its subdomains, and "*" covers every page."""

    def __init__(self, settings: RuleSettings) -> None:
        if not isinstance(settings, Mapping):
            raise ValueError(f"rules must map domains to selectors, as in {_EXAMPLE}")
        self._rules = {
            _parse_domain(domain): _parse_rule(domain, rule) for domain, rule in settings.items()
        }

    def get_rule(self, url: str | None) -> Rule | None:
        """Return the rule of the longest domain that matches `url`."""
        try:
            labels = _encode_domain(get_hostname(url)).split(".")
        except UnicodeError:
            labels = []
        domains = [*(".".join(labels[start:]) for start in range(len(labels))), _WILDCARD]
        return next((self._rules[domain] for domain in domains if domain in self._rules), None)


def _encode_domain(domain: str) -> str:
    return domain.encode("idna").decode().lower().rstrip(".")


def _parse_domain(name: object) -> str:
    if not isinstance(name, str) or not _DOMAIN.fullmatch(name):
        raise ValueError(f'{name!r} is no domain: write it as "example.com", with no port or path')
    return _encode_domain(name)


def _parse_rule(domain: str, rule: object) -> Rule:
    if not isinstance(rule, Mapping) or not rule or not set(rule) <= set(_RULE_KEYS):
        raise ValueError(f"the rule for {domain} takes {', '.join(_RULE_KEYS)}, as in {_EXAMPLE}")
    xpaths = {}
    for key, value in rule.items():
        selectors = value if isinstance(value, list | tuple) else [value]
        xpaths[key] = tuple(_compile_selector(item, f"{key} of {domain}") for item in selectors)
    return Rule(**xpaths)


def _compile_selector(selector: object, label: str) -> str:
    """Translate a CSS or XPath `selector` to XPath. `label` identifies it in error messages."""
    from cssselect import SelectorError
    from parsel import Selector, css2xpath  # Slow to import, and most callers have no rules.

    if not isinstance(selector, str):
        raise ValueError(f"the {label} must be a CSS or XPath selector, not {selector!r}")
    element_selector = _TEXT_STEP.sub("", selector.strip())
    try:
        is_xpath = _XPATH_PREFIX.match(element_selector)
        xpath = element_selector if is_xpath else css2xpath(element_selector)
        Selector(text="<p>").xpath(xpath)
    except (SelectorError, ValueError) as error:
        raise ValueError(f"the {label}, {selector!r}, is no valid CSS or XPath: {error}") from None
    return xpath
