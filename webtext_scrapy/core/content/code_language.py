"""Read the language of a code block from the markup of its highlighter."""

import re

from webtext_scrapy.core.dom.index import NodeIndex

_LANGUAGE_CLASS = re.compile(
    r"(?:^|\s)(?:lang(?:uage)?[-:]|highlight-(?:source-)?|brush:\s*|src-"
    r"|(?:sourceCode|syntaxhighlighter|hljs)\s+(?!lang|nogutter))([\w+#.-]{1,30})",
    re.ASCII,
)
# A class without a prefix is a language only if it is a well-known one.
_BARE_LANGUAGE_CLASS = re.compile(
    r"(?:^|\s)(bash|c|cpp|csharp|css|go|haskell|html|java|javascript|js|json|kotlin|perl|php"
    r"|python|ruby|rust|scala|sh|shell|sql|swift|toml|typescript|xml|yaml)(?:\s|$)"
)
_NON_LANGUAGES = frozenset(
    {"none", "default", "plain", "plaintext", "text", "nohighlight", "undefined"}
)
_MAX_WRAPPER_COUNT = 7
# The number of text nodes, such as a file name, that a wrapper may have besides the code.
_MAX_LABEL_COUNT = 3


def find_code_language(nodes: NodeIndex, pre_node: int) -> str:
    """Return the lower-case language of the <pre> `pre_node`, or ""."""
    candidates = [pre_node]
    for _ in range(_MAX_WRAPPER_COUNT):
        candidates.append(nodes.parents[candidates[-1]])
    # The first descendants, such as <code>, take precedence.
    for node in range(pre_node + 1, min(pre_node + 3, len(nodes.parents))):
        if nodes.parents[node] != node - 1 or nodes.get_tag(node) not in ("code", "pre"):
            break
        candidates.insert(0, node)
    for node in candidates:
        element = nodes.elements[node]
        name = element.get("data-lang") or element.get("data-language")
        if node == pre_node:
            name = name or element.get("lang")
        elif node < pre_node and nodes.text_ends[node] - nodes.text_starts[node] > (
            nodes.text_ends[pre_node] - nodes.text_starts[pre_node] + _MAX_LABEL_COUNT
        ):
            break  # This ancestor has other content, and its `lang-` class is a human language.
        classes = f"lang-{name}" if name else element.get("class", "")
        if match := _LANGUAGE_CLASS.search(classes) or _BARE_LANGUAGE_CLASS.search(classes):
            return "" if match[1].lower() in _NON_LANGUAGES else match[1].lower()
    return ""
