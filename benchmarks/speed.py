"""Time webtext-scrapy beside its peers, in one run on the same pages, with each one's accuracy."""

import argparse
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean, median, quantiles
from time import perf_counter, process_time

from benchmarks import extractors, metrics
from benchmarks.chart import draw_chart
from benchmarks.corpus import Sample, load_samples
from benchmarks.extractors import OURS, Extractor, run_extractor
from benchmarks.folds import OutOfSampleModels
from benchmarks.sizes import SIZES, build_page_of_size
from benchmarks.tables import print_table

BASELINE = "trafilatura with metadata"
# A name with a comma is a variant: it is compared with trafilatura's variant, and not scored.
EXTRACTORS: dict[str, Extractor] = {
    OURS: extractors.run_webtext,
    BASELINE: extractors.run_trafilatura_metadata,
    f"{OURS}, Markdown": extractors.run_webtext_markdown,
    "trafilatura, Markdown": extractors.run_trafilatura_markdown,
    f"{OURS}, every field": extractors.run_webtext_all_fields,
    "trafilatura, every field": extractors.run_trafilatura_all_fields,
    "readability": extractors.run_readability,
    "resiliparse": extractors.run_resiliparse,
    "turbohtml": extractors.run_turbohtml,
}
# The extractors take turns on batches of this many pages. That evens out the machine's load, and
# lets none run on CPU caches that another has just evicted.
_BATCH_SIZE = 50
_STARTUP_SCRIPT = """
import sys
from {module} import extract
extract(sys.stdin.read(){options})
print(int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]) / 1024)
"""
_STARTUP_SCRIPTS = {
    OURS: _STARTUP_SCRIPT.format(module="webtext_scrapy", options=").to_dict("),
    BASELINE: _STARTUP_SCRIPT.format(module="trafilatura", options=", with_metadata=True"),
}

type Rows = dict[str, dict[str, float]]


def time_extractor(extractor: Extractor, html: str, url: str | None) -> tuple[float, str]:
    """Return the CPU time in milliseconds, and the text."""
    start = process_time()
    text = run_extractor(extractor, html, url).text
    return 1000 * (process_time() - start), text


def measure_corpus(samples: Sequence[Sample], names: list[str], models: OutOfSampleModels) -> Rows:
    times: dict[str, list[float]] = defaultdict(list)
    scores: dict[str, dict[str, list[metrics.Overlap]]] = defaultdict(lambda: defaultdict(list))
    for start in range(0, len(samples), _BATCH_SIZE):
        pages = [(sample, sample.read_html()) for sample in samples[start : start + _BATCH_SIZE]]
        # The first extractor pays for loading the pages into the cache, so the order changes.
        for name in Random(start).sample(names, len(names)):
            results = [time_extractor(EXTRACTORS[name], html, sample.url) for sample, html in pages]
            times[name] += [duration for duration, _ in results]
            for (sample, html), (_, output) in zip(pages, results, strict=True):
                text = models.extract_text(sample, html) if name == OURS else output
                if text is not None and "," not in name:
                    scores[name][sample.set_name].append(metrics.score_text(sample, text))

    print("Our slowest pages: ms, trafilatura's ms, KB")
    for index in sorted(range(len(samples)), key=times[OURS].__getitem__, reverse=True)[:5]:
        sample = samples[index]
        figures = times[OURS][index], times[BASELINE][index], len(sample.read_bytes()) / 1000
        print(*(f"{figure:6.0f}" for figure in figures), f"{sample.set_name}/{sample.id}")
    print()
    rows = {}
    for name in names:
        durations, variant = times[name], name.partition(",")[2]
        rows[name] = {
            "mean ms": fmean(durations),
            "median ms": median(durations),
            "99th percentile": quantiles(durations, n=100)[-1],
            "speed-up": fmean(times[f"trafilatura,{variant}" if variant else BASELINE])
            / fmean(durations),
        }
        if scores[name]:
            rows[name]["F1"] = fmean(metrics.score_set(*pair) for pair in scores[name].items())
    return rows


def measure_sizes(samples: Sequence[Sample]) -> Rows:
    rows = {}
    for name, (size, count) in SIZES.items():
        pages = [build_page_of_size(samples, size, Random(seed)) for seed in range(count)]
        duration, baseline = (
            fmean(time_extractor(EXTRACTORS[key], html, None)[0] for html in pages)
            for key in (OURS, BASELINE)
        )
        per_megabyte = duration / fmean(len(html.encode()) for html in pages) * 1e6
        rows[name] = {"ms": duration, "ms per MB": per_megabyte, "speed-up": baseline / duration}
    return rows


def measure_startup(html: str) -> Rows:
    """Time a new process that imports an extractor and reads a page: best of three, on Linux."""

    def run_script(script: str) -> tuple[float, float]:
        start = perf_counter()
        megabytes = subprocess.check_output([sys.executable, "-c", script], input=html.encode())
        return 1000 * (perf_counter() - start), float(megabytes)

    results = {
        name: min(map(run_script, [script] * 3)) for name, script in _STARTUP_SCRIPTS.items()
    }
    return {name: {"ms": result[0], "MB resident": result[1]} for name, result in results.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, help="the fold models, to score every page with")
    parser.add_argument("--pages", type=int, help="how many pages (default: all)")
    parser.add_argument("--quick", action="store_true", help="time only the first two extractors")
    parser.add_argument("--chart", type=Path, help="draw accuracy against speed in this file")
    args = parser.parse_args()
    samples, names = load_samples(args.corpus), [*EXTRACTORS][: 2 if args.quick else None]
    Random(0).shuffle(samples)
    print_table("Import and first page", measure_startup(samples[0].read_html()), digits=0)
    for name in names:
        run_extractor(EXTRACTORS[name], build_page_of_size(samples, 3000, Random(-1)), None)

    rows = measure_corpus(samples[: args.pages], names, OutOfSampleModels(args.corpus, args.folds))
    print_table("Extractor", rows)
    print_table("Page", measure_sizes(samples), digits=1)
    if args.chart:
        points = {name: (row["mean ms"], row["F1"]) for name, row in rows.items() if "F1" in row}
        draw_chart(points, OURS, args.chart)


if __name__ == "__main__":
    main()
