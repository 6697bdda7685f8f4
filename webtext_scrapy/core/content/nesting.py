"""Nest segments in the lists, quotations and definition lists that contain their nodes."""

from webtext_scrapy.core.content.list_numbers import compute_item_numbers, get_numbering
from webtext_scrapy.core.content.roles import INLINE_ROLES, Role
from webtext_scrapy.core.content.segments import (
    Definition,
    DefinitionList,
    Heading,
    ListBlock,
    ListItem,
    Paragraph,
    Quote,
    Segment,
)
from webtext_scrapy.core.dom.index import AncestorCache, NodeIndex
from webtext_scrapy.core.dom.parser import Element

# Deeper containers are flattened: CommonMark parsers stop at about 20 levels, and a list takes two.
_MAX_DEPTH = 16
_DEFINITION_ROLES = (Role.TERM, Role.DEFINITION)

type _Container = Quote | ListBlock | ListItem | DefinitionList | Definition


class SegmentTree:
    """Collects segments in document order. Nodes up to `root_node` are layout, and ignored."""

    def __init__(self, nodes: NodeIndex, roles: dict[int, Role], root_node: int) -> None:
        self._nodes, self._root_node = nodes, root_node
        self._roles = roles
        container_nodes = {node for node, role in roles.items() if role not in INLINE_ROLES}
        self._ancestors = AncestorCache(nodes.parents, container_nodes.__contains__)
        self._ancestors[root_node] = 0
        self._root = Quote()
        self.segments = self._root.segments
        # By node: its container and its depth.
        self._containers: dict[int, tuple[_Container, int]] = {}
        self._item_numbers: dict[Element, int] = {}
        # By the `id` of a definition: its list.
        self._definition_lists: dict[int, DefinitionList] = {}

    def get_role(self, node: int) -> Role | None:
        """Return the role of the innermost container of `node`."""
        ancestor = self._ancestors[node]
        return self._roles[ancestor] if ancestor > self._root_node else None

    def append_segment(self, node: int, segment: Segment) -> None:
        """Append `segment`, which is inside `node`."""
        ancestor = self._ancestors[node]
        # What precedes the first item of a list is not part of the list.
        while (role := self.get_role(ancestor)) is Role.LIST and ancestor not in self._containers:
            ancestor = self._ancestors[self._nodes.parents[ancestor]]
        if role is None:
            self.segments.append(segment)
            return
        container = self._open_container(ancestor)
        if (
            role is Role.TERM
            and isinstance(container, Definition)
            and isinstance(segment, Paragraph | Heading)
            and not container.segments
        ):
            container.terms.append(segment.content)
        else:
            _get_segments(container).append(segment)

    def _open_container(self, node: int) -> _Container:
        missing_nodes = []
        while node > self._root_node and node not in self._containers:
            missing_nodes.append(node)
            node = self._ancestors[self._nodes.parents[node]]
        container, depth = self._containers.get(node, (self._root, 0))
        for node in reversed(missing_nodes):
            if isinstance(container, Definition) and self._roles[node] in _DEFINITION_ROLES:
                # libxml2 nests an unclosed <dt> or <dd> in the previous one.
                container, depth = self._definition_lists[id(container)], depth - 1
            if depth < _MAX_DEPTH - 2:
                child = self._create_container(node, container)
                # A list that is not inside an item, or the reverse, adds an implied level.
                is_member = isinstance(child, (ListItem, Definition))
                depth += 1 + (is_member != isinstance(container, (ListBlock, DefinitionList)))
                container = child
            self._containers[node] = (container, depth)
        return container

    def _create_container(self, node: int, parent: _Container) -> _Container:
        role, element = self._roles[node], self._nodes.elements[node]
        if role is Role.LIST_ITEM:
            return self._create_item(element, parent)
        if role in _DEFINITION_ROLES:
            if not isinstance(parent, DefinitionList):
                parent = _get_trailing_list(parent, DefinitionList)
            definition = _get_definition(parent, is_term=role is Role.TERM)
            self._definition_lists[id(definition)] = parent
            return definition
        if role is Role.DEFINITION_LIST:
            # API references use one <dl> for each entry, so adjacent lists are merged.
            return _get_trailing_list(parent, DefinitionList)
        container: Quote | ListBlock
        if role is Role.LIST:
            container = ListBlock(get_numbering(element))
            if container.numbering:
                self._item_numbers |= compute_item_numbers(element)
        else:
            container = Quote()
        _get_segments(parent).append(container)
        return container

    def _create_item(self, element: Element, parent: _Container) -> ListItem:
        if not isinstance(parent, ListBlock):
            parent = _get_trailing_list(parent, ListBlock)
        item = ListItem()
        if parent.numbering:
            previous_number = (parent.items[-1].number or 0) if parent.items else 0
            item.number = self._item_numbers.get(element, previous_number + 1)
        parent.items.append(item)
        return item


def _get_definition(parent: DefinitionList, *, is_term: bool) -> Definition:
    """Return the last definition of `parent`. A term after a description starts a new one."""
    definitions = parent.definitions
    if not definitions or (is_term and definitions[-1].segments):
        definitions.append(Definition())
    return definitions[-1]


def _get_trailing_list[T: (ListBlock, DefinitionList)](parent: _Container, list_type: type[T]) -> T:
    """Return the last segment of `parent` if it has the type `list_type`, or else append one."""
    segments = _get_segments(parent)
    if not segments or not isinstance(last := segments[-1], list_type):
        segments.append(last := list_type())
    return last


def _get_segments(container: _Container) -> list[Segment]:
    """Return the list that receives the next segment. In a list, that is the last item's."""
    if isinstance(container, ListBlock):
        if not container.items:
            container.items.append(ListItem())
        return container.items[-1].segments
    if isinstance(container, DefinitionList):
        return _get_definition(container, is_term=False).segments
    return container.segments
