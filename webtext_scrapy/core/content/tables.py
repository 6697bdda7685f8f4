"""Distinguish data tables from layout tables, and assign each cell its column."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, pairwise, takewhile
from operator import is_not
from typing import NamedTuple

from webtext_scrapy.core.content.roles import Role
from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.parser import Element
from webtext_scrapy.core.dom.tags import CELL, PRE
from webtext_scrapy.core.utils.text import normalize_whitespace

# Without header cells, a table is layout if one cell has more blocks than this,
_MAX_CELL_BLOCKS = 8
# or more characters than this and most of the table's characters.
_MAX_CELL_CHARACTERS = 400
# Beyond this many grid slots for each cell, `colspan` and `rowspan` are ignored.
_MAX_SLOTS_PER_CELL = 32
# The HTML standard's limits.
_MAX_SPANS = {"colspan": 1000, "rowspan": 65534}
_SPAN_VALUE = re.compile(r"\s*\+?0*([0-9]{1,9})")
_TITLE_TAGS = frozenset({"h1", "h2"})
_MAX_ICON_ELEMENTS = 6
_MAX_LABEL_CHARACTERS = 60
_LABEL_ATTRIBUTES = ("aria-label", "alt", "title")
_ICON_CLASSES = {
    "✓": re.compile(r"(?:^|[ _-])(?:check(?:mark)?|tick)(?:$|[ _-])"),
    "✗": re.compile(r"(?:^|[ _-])(?:times|xmark|cross)(?:$|[ _-])"),
}


@dataclass(slots=True)
class GridCell:
    element: Element
    blocks: list[int]
    colspan: int = 1
    rowspan: int = 1
    column: int = 0


@dataclass(slots=True, eq=False)
class Grid:
    """The rows of a data table that have content blocks, including their empty cells."""

    node: int
    rows: list[_Row]


type _Row = list[GridCell]
# Blocks by cell node, by row node.
type _TableBlocks = dict[int, dict[int, list[int]]]


class DataTables(NamedTuple):
    # By block: the grid that contains it.
    grids: dict[int, Grid]
    # A table that has a header row but fits no grid is a list, with an item for each row.
    list_roles: dict[int, Role]


def find_data_tables(nodes: NodeIndex, blocks: Sequence[int], container: int) -> DataTables:
    """Find the data tables within the node `container` that have some of `blocks`."""
    result = DataTables({}, {})
    flags, block_nodes = nodes.flags, nodes.block_nodes
    cell_blocks = [block for block in blocks if flags[block_nodes[block]] & CELL]
    if not cell_blocks:
        return result
    cells, tables = nodes.get_ancestor_cache("td", "th"), nodes.get_ancestor_cache("table")
    blocks_by_table: defaultdict[int, _TableBlocks] = defaultdict(dict)
    for block in cell_blocks:
        if (cell := cells[block_nodes[block]]) > container:
            row = blocks_by_table[tables[cell]].setdefault(nodes.parents[cell], {})
            row.setdefault(cell, []).append(block)
    outer_tables = {tables[nodes.parents[table]] for table in blocks_by_table}
    for table, rows in blocks_by_table.items():
        if not table or table in outer_tables:
            continue
        if _is_data_table(nodes, table, rows):
            grid = _build_grid(nodes, table, rows)
            for cell_in_grid in chain.from_iterable(grid.rows):
                result.grids.update(dict.fromkeys(cell_in_grid.blocks, grid))
        elif len(rows) > 2 and nodes.elements[table].find("thead") is not None:
            result.list_roles.update({table: Role.LIST} | dict.fromkeys(rows, Role.LIST_ITEM))
    return result


def find_icon_label(cell: Element) -> str:
    """Return the accessible name of the icon in `cell`, a table cell without content blocks."""
    elements = [*islice(cell.iter(), _MAX_ICON_ELEMENTS + 1)]
    if len(elements) > _MAX_ICON_ELEMENTS:
        return ""
    labels = [element.get(name) for element in elements for name in _LABEL_ATTRIBUTES]
    labels += (element.text for element in elements if element.tag == "title")
    checkboxes = (element for element in elements if element.get("type") == "checkbox")
    labels += ("☐" if element.get("checked") is None else "☑" for element in checkboxes)
    classes = [element.get("class", "") for element in elements]
    labels += (
        element.text
        for element, names in zip(elements, classes, strict=True)
        if "sr-only" in names or "visually" in names or "screen-reader" in names
    )
    labels += (sign for sign, pattern in _ICON_CLASSES.items() if any(map(pattern.search, classes)))
    label = next(filter(None, map(normalize_whitespace, filter(None, labels))), "")
    return label if len(label) <= _MAX_LABEL_CHARACTERS else ""


def _is_data_table(nodes: NodeIndex, table: int, rows: _TableBlocks) -> bool:
    cells = {cell: blocks for row in rows.values() for cell, blocks in row.items()}
    if nodes.elements[table].get("role") in ("presentation", "none"):
        return False
    if len(cells) == len(rows) and not _has_icon_column(nodes, rows):
        return False
    block_nodes = {nodes.block_nodes[block] for blocks in cells.values() for block in blocks}
    if any(nodes.flags[node] & PRE for node in block_nodes):
        return False
    if any(nodes.get_tag(cell) == "th" for cell in cells):
        return True
    if max(map(len, cells.values())) > _MAX_CELL_BLOCKS:
        return False
    if not _TITLE_TAGS.isdisjoint(map(nodes.get_tag, block_nodes)):
        return False
    texts = nodes.block_texts
    lengths = [sum(len(texts[block].strip()) for block in blocks) for blocks in cells.values()]
    return max(lengths) <= _MAX_CELL_CHARACTERS or 2 * max(lengths) <= sum(lengths)


def _has_icon_column(nodes: NodeIndex, rows: _TableBlocks) -> bool:
    """Whether there are several `rows`, and each ends with a labelled icon."""
    last_cells = (nodes.elements[row][-1] for row in rows)
    return len(rows) > 1 and all(
        cell not in nodes.element_indexes and find_icon_label(cell) for cell in last_cells
    )


def _build_grid(nodes: NodeIndex, table: int, table_blocks: _TableBlocks) -> Grid:
    elements = nodes.elements
    blocks = {elements[cell]: row[cell] for row in table_blocks.values() for cell in row}

    def read_row(row: Element) -> _Row:
        return [
            GridCell(cell, blocks.get(cell, []), *map(partial(_read_span, cell), _MAX_SPANS))
            for cell in row.iterchildren("td", "th")
        ]

    row_elements = _iterate_row_range([elements[row] for row in table_blocks])
    all_rows = [None if row is None else read_row(row) for row in row_elements]
    is_assigned = _assign_columns(all_rows)
    rows = _compact_rows([row or [] for row in all_rows])
    slot_count, cell_count = sum(row[-1].column for row in rows), sum(map(len, rows))
    if not is_assigned or slot_count > _MAX_SLOTS_PER_CELL * cell_count:
        rows = [
            [GridCell(cell.element, cell.blocks, column=index) for index, cell in enumerate(row)]
            for row in rows
        ]
    return Grid(table, rows)


def _iterate_row_range(rows: list[Element]) -> Iterator[Element | None]:
    """Yield `rows` and the rows between them, which `rowspan` counts too. None ends a section."""
    for row, next_row in pairwise(rows):
        yield row
        if next_row.getparent() is row.getparent():
            yield from takewhile(partial(is_not, next_row), row.itersiblings())
        else:
            yield None
    yield from (rows[-1], None)


def _read_span(cell: Element, name: str) -> int:
    value = cell.get(name)
    if not value or not (match := _SPAN_VALUE.match(value)):
        return 1
    # A rowspan of 0 extends to the end of its section.
    return min(int(match[1]) or (_MAX_SPANS[name] if name == "rowspan" else 1), _MAX_SPANS[name])


def _assign_columns(rows: list[_Row | None]) -> bool:
    """Set the `column` of each cell. Return False if the grid exceeds `_MAX_SLOTS_PER_CELL`."""
    remaining_slots = _MAX_SLOTS_PER_CELL * sum(map(len, filter(None, rows)))
    # By column: the last cell with a rowspan, and the index of its row.
    spanning_cells: dict[int, tuple[GridCell, int]] = {}
    for row_index, row in enumerate(rows):
        if row is None:
            for cell, start in spanning_cells.values():
                cell.rowspan = min(cell.rowspan, row_index - start)
            spanning_cells.clear()
        column = 0
        for cell in row or ():
            while (above := spanning_cells.get(column)) and row_index < above[1] + above[0].rowspan:
                column += above[0].colspan
                if (remaining_slots := remaining_slots - 1) < 0:
                    return False
            cell.column = column
            if cell.rowspan > 1:
                spanning_cells[column] = (cell, row_index)
            column += cell.colspan
    return True


def _compact_rows(rows: list[_Row]) -> list[_Row]:
    """Drop the rows without text and the columns in which no cell starts, and shrink the spans."""
    indexes = [index for index, row in enumerate(rows) if any(cell.blocks for cell in row)]
    columns = sorted({cell.column for index in indexes for cell in rows[index]})
    for new_index, index in enumerate(indexes):
        for cell in rows[index]:
            start = bisect_left(columns, cell.column)
            cell.colspan = bisect_left(columns, cell.column + cell.colspan, start) - start
            cell.rowspan = bisect_left(indexes, index + cell.rowspan, new_index) - new_index
            cell.column = start
    return [rows[index] for index in indexes]
