"""Show that a long crawl writes every item, and that its memory stays flat."""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks.corpus import load_samples
from benchmarks.crawl_loopback import read_feed, run_crawl, serve_samples
from benchmarks.crawl_speed import SEED
from webtext_scrapy.core.fields import FIELDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpus", type=Path, help="a directory of labelled pages, served repeatedly"
    )
    parser.add_argument(
        "--pages", type=int, default=50_000, help="page count (default: %(default)s)"
    )
    parser.add_argument("--workers", type=int, default=0, help="WEBTEXT_WORKERS (default: 0)")
    arguments = parser.parse_args()
    samples = load_samples(arguments.corpus)
    random.Random(SEED).shuffle(samples)
    settings = {
        "READ_MEMORY": True,
        "WEBTEXT_FIELDS": ",".join(FIELDS),
        "WEBTEXT_WORKERS": arguments.workers,
    }
    with serve_samples(samples) as site, tempfile.TemporaryDirectory() as temporary_directory:
        feed = Path(temporary_directory, "items.jsonl")
        measurements = run_crawl("webtext", site, arguments.pages, feed, settings)
        statuses = {item["url"]: item["status"] for item in read_feed(feed)}

    print("| Pages | Crawler, MB | Workers, MB |\n|---|---|---|")
    for pages, (crawler, *workers) in measurements["memory"].items():
        print(f"| {int(pages):,} | {crawler / 1024:.0f} | {sum(workers) / 1024:.0f} |")
    errors = sum(status == "error" for status in statuses.values())
    print(f"\n{len(statuses):,} items from {arguments.pages:,} pages, {errors} with an error.")
    if len(statuses) != arguments.pages:
        raise SystemExit("Items were lost.")


if __name__ == "__main__":
    main()
