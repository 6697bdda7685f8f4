"""Print figures as Markdown tables."""

from collections.abc import Mapping

type Rows = Mapping[str, Mapping[str, float]]


def print_table(heading: str, rows: Rows, *, transposed: bool = False, digits: int = 3) -> None:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    if transposed:
        print_table(heading, {c: {n: r[c] for n, r in rows.items() if c in r} for c in columns})
        return
    print(f"| {' | '.join((heading, *columns))} |\n|{'---|' * (len(columns) + 1)}")
    for name, row in rows.items():
        cells = (f"{row[column]:.{digits}f}" if column in row else "" for column in columns)
        print(f"| {' | '.join((name, *cells))} |")
    print()
