"""The chart of accuracy against speed."""

from collections.abc import Mapping
from pathlib import Path


def draw_chart(
    points: Mapping[str, tuple[float, float]], highlighted_name: str, path: Path
) -> None:
    """`points` has each extractor's milliseconds a page and its F1."""
    from matplotlib.figure import Figure

    figure = Figure((7, 3.6), dpi=130, layout="constrained")
    axes = figure.subplots()
    for name, (milliseconds, f1) in points.items():
        color = "#c2410c" if name == highlighted_name else "#475569"
        point = 1000 / milliseconds, f1
        axes.plot(*point, "o", color=color, markersize=8)
        # A long name goes above its point, to stay clear of the next one.
        offset, alignment = ((0, 8), "center") if " " in name else ((8, -3), "left")
        axes.annotate(name, point, offset, textcoords="offset points", ha=alignment, color=color)
    axes.set(xscale="log", xlabel="Pages a second, on one core", ylabel="Mean F1 of eight sets")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.24, 0.15)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Software": None})
