"""Insert one structure between two paragraphs of a real article, and count how often it is kept."""

import argparse
import tomllib
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import cycle, pairwise
from pathlib import Path
from random import Random
from statistics import fmean

from lxml import etree

from benchmarks.corpus import Sample, load_samples
from benchmarks.extractors import PEERS, run_extractor
from benchmarks.folds import OutOfSampleModels
from benchmarks.metrics import count_snippets
from benchmarks.tables import print_table
from webtext_scrapy.core.dom.document import parse_html
from webtext_scrapy.core.dom.index import NodeIndex
from webtext_scrapy.core.dom.parser import Element, build_tree
from webtext_scrapy.core.source.preprocess import preprocess_html
from webtext_scrapy.core.status import PageType

# Training generates its own structures, and never reads this file.
_STRUCTURE_FILE = Path(__file__).with_name("structures.toml")
_ARTICLE_SETS = ("chinese", "daniel", "news", "wcxb")
_MIN_PARAGRAPH_BYTES = 80


def find_paragraph_pairs(nodes: NodeIndex, blocks: list[int]) -> list[tuple[Element, Element]]:
    """Return the adjacent sibling <p> elements among `blocks`."""
    paragraphs = [
        nodes.elements[nodes.block_nodes[block]]
        for block in blocks
        if len(nodes.block_texts[block].strip().encode()) >= _MIN_PARAGRAPH_BYTES
    ]
    return [
        (first, second)
        for first, second in pairwise(paragraphs)
        if first.tag == second.tag == "p" and first.getnext() is second
    ]


def insert_html(previous: Element, html: str) -> list[Element]:
    """Insert the elements of `html` after `previous`, and return them."""
    elements = [*build_tree(f"<body>{html}".encode("utf-8", "replace"))[0]]
    for element in reversed(elements):
        previous.addnext(element)
    return elements


def measure_insertions(
    samples: Sequence[Sample], extract_text: Callable[[Sample, str], str | None]
) -> dict[str, list[bool]]:
    """Return by structure whether each insertion was kept whole. `extract_text` may skip a page."""
    structures = cycle(tomllib.loads(_STRUCTURE_FILE.read_text("utf-8")).items())
    results = defaultdict(list)
    for sample in samples:
        if sample.set_name not in _ARTICLE_SETS or sample.page_type is not PageType.ARTICLE:
            continue
        dom = parse_html(preprocess_html(sample.read_html()))
        reference, texts = "".join((sample.text or "").split()), dom.nodes.block_texts
        blocks = [block for block, text in enumerate(texts) if "".join(text.split()) in reference]
        if pairs := find_paragraph_pairs(dom.nodes, blocks):
            name, structure = next(structures)
            insert_html(Random(sample.id).choice(pairs)[0], structure["html"])
            for menu in dom.menus:
                menu.placeholder.addprevious(menu.element)
            html = etree.tostring(dom.root, method="html", encoding="unicode")
            if (text := extract_text(sample, html)) is not None:
                snippets = structure["snippets"]
                results[name].append(count_snippets(text, snippets) == len(snippets))
    return results


def compute_kept_ratio(results: dict[str, list[bool]]) -> float:
    return fmean(is_kept for values in results.values() for is_kept in values)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.insertion", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, help="the fold models that training wrote")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=(), help="score these too")
    args = parser.parse_args()
    samples = load_samples(args.corpus, _ARTICLE_SETS)
    extractors: dict[str, Callable[[Sample, str], str | None]] = {
        "webtext-scrapy": OutOfSampleModels(args.corpus, args.folds).extract_text
    }
    for name in args.peers:
        extractors[name] = _wrap_peer(name)
    rows = {}
    for name, extract_text in extractors.items():
        results = measure_insertions(samples, extract_text)
        rows[name] = {key: fmean(values) for key, values in results.items()}
        rows[name]["all"] = compute_kept_ratio(results)
    print_table("Structure", rows, transposed=True)


def _wrap_peer(name: str) -> Callable[[Sample, str], str]:
    return lambda sample, html: run_extractor(PEERS[name], html, sample.url).text


if __name__ == "__main__":
    main()
