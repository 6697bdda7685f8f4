"""Pages of a given size, made of a corpus's text: an article with menus around it."""

from collections.abc import Sequence
from html import escape
from random import Random

from benchmarks.corpus import Sample

# By name: the size in bytes, and how many such pages are timed.
SIZES = {"3 KB": (3000, 200), "200 KB": (200_000, 20), "5 MB": (5_000_000, 2)}
_LINK_COUNT = 6


def build_page_of_size(samples: Sequence[Sample], size: int, random: Random) -> str:
    def choose_line() -> str:
        while not (text := random.choice(samples).text):
            pass
        return escape(random.choice(text.splitlines())[:300])

    def build_links() -> str:
        return "".join(
            f'<li><a href="/{n}">{choose_line()[:30]}</a></li>' for n in range(_LINK_COUNT)
        )

    title = choose_line()[:60]
    parts = [
        f"<html><head><title>{title} | Site</title></head><body><nav><ul>{build_links()}</ul></nav>"
        f'<article><h1>{title}</h1><p class="byline">By Ann Lee, 17 March 2025</p>'
    ]
    while (size := size - len(parts[-1].encode())) > 0:
        text = "".join(
            f"<p>{choose_line()} <b>{choose_line()[:20]}</b></p>" for _ in range(_LINK_COUNT)
        )
        parts.append(f'<section>{text}<ul class="related">{build_links()}</ul></section>')
    return "".join(parts) + "</article></body></html>"
