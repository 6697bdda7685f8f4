"""Convert a body in script data to HTML: a string, or the node tree of a rich-text editor."""

import re
from html import escape, unescape
from typing import Any

HTML_TAG = re.compile(
    r"</?(?:p|br|div|section|h[1-6]|[uo]l|li|a|strong|em|b|i|span|img|table|t[rd])\b[^<>]*+>",
    re.IGNORECASE,
)
# The keys of values that are never part of a body.
EXCLUDED_KEY = re.compile(
    r"relat|recommend|comment|repl|teaser|excerpt|summary|abstract|seo|meta|schema|author|user"
    r"|next|prev|footer|header|menu|nav|i18n|transl|config|legal|disclaim|cookie|caption|image"
    r"|css|style|script(?!ion)|share|promo|sidebar|categor|tags|popular|latest|context|site",
    re.IGNORECASE,
)
BODY_KEY = re.compile(
    r"body|content|text|html|block|paragraph|children|story|detail|element|section|component"
    r"|chapter|^p$",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"[!-;=?-~]*")
_MAX_DEPTH = 40
_TYPE_KEYS = ("tagName", "tag", "nodeType", "listItem", "style", "type", "_type", "__typename")
_CHILD_KEYS = (
    *("children", "content", "blocks", "nodes", "paragraphs", "items", "html", "__html"),
    *("rendered", "text", "value", "code", "body", "dangerouslySetInnerHTML", "data", "model"),
    *("attributes", "root", "document", "json"),
)
_TAG_PATTERNS = {
    "": r"related|recommend|promo|teaser|advert|newsletter|^(?:ad|aside|nav|footer|script|style)$",
    "li": r"^li$|list.?item|^bullet$|^number$",
    "ol": r"^ol$|^(?:ordered|numbered).?list",
    "ul": r"^ul$|list$",
    "h2": r"^h[1-6]$|head(?:ing|er|line)",
    "blockquote": r"quote",
    "pre": r"^pre$|code.?block",
    "p": r"^p$|paragraph|^(?:normal|unstyled|block)$",
    "a": r"^a$|link$",
    "span": r"^(?:span|strong|em|b|i|u|code|bold|italic|fragment)$",
    "table": r"^table$",
    "tr": r"^tr$|table.?row",
    "td": r"^t[dh]$|table.*cell",
}
_TAG_REGEXES = {tag: re.compile(pattern) for tag, pattern in _TAG_PATTERNS.items()}
_INLINE_PARENTS = ("p", "h2", "li", "pre", "td")
# Shorter strings are shared by the interpreter, so they may rightly occur many times.
_MIN_SHARED_CHARACTERS = 40


def convert_text(text: str) -> str:
    """Convert HTML, escaped HTML, or plain text with a paragraph on each line."""
    if not HTML_TAG.search(text):
        text = unescape(text)
    if HTML_TAG.search(text):
        return text
    return "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())


def has_link(value: Any) -> bool:
    return isinstance(value, dict) and any(key in value for key in ("url", "href", "slug", "link"))


def _get_children(node: dict[str, Any]) -> Any:
    """Return the value of a conventional key, or else all values that may hold text."""
    return next((node[key] for key in _CHILD_KEYS if node.get(key)), None) or tuple(
        value
        for key, value in node.items()
        if not EXCLUDED_KEY.search(key)
        and (BODY_KEY.search(key) or (isinstance(value, dict) and not has_link(value)))
    )


class RichTextConverter:
    """Converts each value once, so that shared parts and cycles take linear time."""

    def __init__(self) -> None:
        self._visited_ids: set[int] = set()

    def convert_value(self, value: Any, is_inline: bool = False, depth: int = 0) -> str:
        if isinstance(value, tuple):  # A temporary object, whose id may be reused.
            return "".join(self.convert_value(item, is_inline, depth + 1) for item in value)
        if not isinstance(value, str | list | dict) or depth > _MAX_DEPTH:
            return ""
        if not isinstance(value, str) or len(value) >= _MIN_SHARED_CHARACTERS:
            if id(value) in self._visited_ids:
                return ""
            self._visited_ids.add(id(value))
        if isinstance(value, str):
            if is_inline:
                return value if HTML_TAG.search(value) else escape(unescape(value))
            return "" if _IDENTIFIER.fullmatch(value) else f"<div>{convert_text(value)}</div>"
        if isinstance(value, list):
            return "".join(self.convert_value(item, is_inline, depth + 1) for item in value)
        return self._convert_node(value, is_inline, depth + 1)

    def _convert_node(self, node: dict[str, Any], is_inline: bool, depth: int) -> str:
        types = (name[:40].lower() for key in _TYPE_KEYS if isinstance(name := node.get(key), str))
        tags = (tag for name in types for tag, regex in _TAG_REGEXES.items() if regex.search(name))
        tag = next(tags, "span" if is_inline else "div")
        if not tag:
            return ""
        children = _get_children(node)
        if tag in ("ul", "ol") and isinstance(children, dict):
            children = children.get("items")
        if tag in ("ul", "ol") and isinstance(children, list):
            items = (self.convert_value(child, True, depth) for child in children)
            html = "".join(
                item if item.startswith("<li>") else f"<li>{item}</li>" for item in items
            )
        else:
            html = self.convert_value(children, is_inline or tag in _INLINE_PARENTS, depth)
        url = node.get("href") or node.get("url")
        href = f' href="{escape(url[:2000])}"' if tag == "a" and isinstance(url, str) else ""
        return html and f"<{tag}{href}>{html}</{tag}>"
