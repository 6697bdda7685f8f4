"""What an element means for the output, according to its tag, classes and inline style."""

import re
from bisect import bisect_left
from enum import IntEnum, auto

import numpy as np

from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.signatures import ElementSignature
from webtext_scrapy.core.dom.tags import FORMULA_TAG
from webtext_scrapy.core.utils.arrays import to_int_array


class Role(IntEnum):
    SUPERSCRIPT = auto()
    SUBSCRIPT = auto()
    STRUCK = auto()
    FORMULA = auto()
    SIDE_NOTE = auto()
    LIST = auto()
    LIST_ITEM = auto()
    QUOTE = auto()
    CALLOUT = auto()
    DEFINITION_LIST = auto()
    TERM = auto()
    DEFINITION = auto()


INLINE_ROLES = frozenset(
    {Role.SUPERSCRIPT, Role.SUBSCRIPT, Role.STRUCK, Role.FORMULA, Role.SIDE_NOTE}
)

_ROLES_BY_TAG = {
    "sup": Role.SUPERSCRIPT,
    "sub": Role.SUBSCRIPT,
    **dict.fromkeys(("del", "s", "strike"), Role.STRUCK),
    FORMULA_TAG: Role.FORMULA,
    **dict.fromkeys(("ul", "ol", "menu", "dir"), Role.LIST),
    "li": Role.LIST_ITEM,
    "blockquote": Role.QUOTE,
    "dl": Role.DEFINITION_LIST,
    "dt": Role.TERM,
    "dd": Role.DEFINITION,
}
_CALLOUT_TAGS = frozenset({"div", "aside", "section", "details"})
_INLINE_TAGS = frozenset({"span", "small", "font", "i", "em", "b", "strong", "cite"})
# Only these tags take their role from a class or a style.
_GENERIC_TAGS = _CALLOUT_TAGS | _INLINE_TAGS | {"p"}
# Any further classes are utility classes.
_MAX_CLASS_COUNT = 6
_CALLOUT_CLASSES = (
    "alert notecard notification note tip hint warning caution important danger custom-block "
    "markdown-alert starlight-aside"
)
# These two names are specific enough to match with a prefix or a type, but not "-title" or "-body".
_CALLOUT_CLASS = re.compile(
    r"(?:callout|admonition)(?:block|-card|-+(?:note|tip|info|warning|caution|danger))?(?: |$)"
)
_SIDE_NOTE_CLASSES = "sidenote side-note marginnote margin-note footnote inline-footnote"
_STRUCK_CLASSES = "line-through strike strikethrough strike-through old-price price-old was-price"
_ROLES_BY_CLASS = {
    **dict.fromkeys(_CALLOUT_CLASSES.split(), Role.CALLOUT),
    **dict.fromkeys(_SIDE_NOTE_CLASSES.split(), Role.SIDE_NOTE),
    **dict.fromkeys(_STRUCK_CLASSES.split(), Role.STRUCK),
}
_ROLE_CLASSES = frozenset(_ROLES_BY_CLASS)
_VERTICAL_ALIGN = re.compile(r"vertical-align\s*:\s*(super|sub)\b")


def get_subtree(nodes: NodeIndex, node: int) -> range:
    """Return `node` and its descendants."""
    return range(node, bisect_left(nodes.text_starts, nodes.text_ends[node], node))


def find_roles(nodes: NodeIndex, container: int) -> dict[int, Role]:
    """Return the role of each node in the subtree of `container` that has one, in order."""
    signatures = nodes.signatures
    ids = to_int_array(nodes.signature_ids)[container : get_subtree(nodes, container).stop]
    distinct_ids = np.bincount(ids).nonzero()[0].tolist()
    roles = {key: role for key in distinct_ids if (role := _get_role(signatures[key]))}
    if not roles:
        return {}
    has_role = np.zeros(len(signatures), np.bool_)
    has_role[[*roles]] = True
    indexes = has_role[ids].nonzero()[0]
    node_roles = map(roles.__getitem__, ids[indexes].tolist())
    return dict(zip((indexes + container).tolist(), node_roles, strict=True))


def _get_role(signature: ElementSignature) -> Role | None:
    tag, classes, style = signature.tag, signature.classes, signature.style
    if tag in _ROLES_BY_TAG or tag not in _GENERIC_TAGS:
        return _ROLES_BY_TAG.get(tag)
    if "line-through" in style:
        return Role.STRUCK
    if "vertical-align" in style and (alignment := _VERTICAL_ALIGN.search(style)):
        return Role.SUPERSCRIPT if alignment[1] == "super" else Role.SUBSCRIPT
    if tag in _CALLOUT_TAGS and "note" in signature.roles and "note" in signature.roles.split():
        return Role.CALLOUT
    if tag in _CALLOUT_TAGS and ("callout" in classes or "admonition" in classes):
        return Role.CALLOUT if _CALLOUT_CLASS.search(classes) else None
    if _ROLE_CLASSES.isdisjoint(names := classes.lower().split(maxsplit=_MAX_CLASS_COUNT)):
        return None
    role = next(filter(None, map(_ROLES_BY_CLASS.get, names)))
    if role is Role.CALLOUT:
        return role if tag in _CALLOUT_TAGS else None
    return role if role is Role.STRUCK or tag in _INLINE_TAGS else None
