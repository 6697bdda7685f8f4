"""Time a whole crawl with the add-on, beside the same spider calling trafilatura."""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks.corpus import load_samples
from benchmarks.crawl_loopback import read_feed, run_crawl, serve_samples

# The same pages on every run, shuffled so that no cache sees one site after another.
SEED = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a directory of labelled pages")
    parser.add_argument("--pages", type=int, default=1000, help="page count (default: %(default)s)")
    parser.add_argument("--workers", type=int, default=0, help="WEBTEXT_WORKERS (default: 0)")
    parser.add_argument("--keep", type=Path, help="a directory in which to keep the JSON lines")
    arguments = parser.parse_args()
    samples = load_samples(arguments.corpus)
    samples = random.Random(SEED).sample(samples, min(arguments.pages, len(samples)))
    page_count = len(samples)

    print("| Spider | Items | With a body | Pages/s | CPU, ms a page |\n|---|---|---|---|---|")
    seconds = {}
    with serve_samples(samples) as site, tempfile.TemporaryDirectory() as temporary_directory:
        for spider in ("bare", "webtext", "trafilatura"):
            feed = (arguments.keep or Path(temporary_directory)).resolve() / f"{spider}.jsonl"
            timings = run_crawl(
                spider, site, page_count, feed, {"WEBTEXT_WORKERS": arguments.workers}
            )
            bodies = [bool(item.get("text")) for item in read_feed(feed)]
            seconds[spider] = timings
            print(
                f"| {spider} | {len(bodies)} | {sum(bodies)} | {page_count / timings['wall']:.0f} "
                f"| {1000 * timings['cpu'] / page_count:.1f} |",
                flush=True,
            )
    wall, cpu = (seconds["trafilatura"][key] / seconds["webtext"][key] for key in ("wall", "cpu"))
    print(f"\n{wall:.1f} times trafilatura's speed; {cpu:.1f} times by the crawler's CPU time.")


if __name__ == "__main__":
    main()
