"""Time each field, on corpus pages and on generated pages of each size."""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random
from statistics import fmean, quantiles
from time import process_time

from benchmarks.corpus import load_samples
from benchmarks.sizes import SIZES, build_page_of_size
from benchmarks.tables import print_table
from webtext_scrapy import extract
from webtext_scrapy.core.fields import FIELDS


def time_fields(pages: Iterable[tuple[str, str | None]]) -> dict[str, list[float]]:
    """Return CPU milliseconds by page. Work that fields share counts toward the first of them."""
    times = defaultdict(list)
    for html, url in pages:
        start = process_time()
        page = extract(html, url)
        times["extract()"].append(1000 * (process_time() - start))
        for name in FIELDS:
            start = process_time()
            getattr(page, name)
            times[name].append(1000 * (process_time() - start))
    return times


def run_benchmark() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.field_speed", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=1200, help="default: %(default)s")
    args = parser.parse_args()
    samples = load_samples(args.corpus)
    Random(0).shuffle(samples)
    time_fields((sample.read_html(), sample.url) for sample in samples[-200:])  # Loads the models.
    times = time_fields((sample.read_html(), sample.url) for sample in samples[: args.pages])
    rows = {
        name: {"mean ms": fmean(values), "99th percentile": quantiles(values, n=100)[-1]}
        for name, values in times.items()
    }
    for size_name, (size, count) in SIZES.items():
        pages = ((build_page_of_size(samples, size, Random(seed)), None) for seed in range(count))
        for name, values in time_fields(pages).items():
            rows[name][size_name] = fmean(values)
    print_table("Field", rows, digits=2)


if __name__ == "__main__":
    run_benchmark()
