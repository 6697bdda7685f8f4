"""Time `webtext extract --scheduler` on WARC files of a corpus, with one Dask worker and two.

python -m benchmarks.cluster_speed CORPUS
"""

import argparse
import filecmp
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import load_samples
from benchmarks.dask_cluster import start_cluster
from benchmarks.warc_speed import build_warc_record, time_extraction


def time_cluster(archives: Path, output: Path, worker_count: int, run_count: int) -> float:
    """Return the seconds of the fastest run. Each run writes to a new directory below `output`."""
    with start_cluster(worker_count) as (address, _):
        return min(
            time_extraction(
                archives, "--output-directory", output / str(run), "--scheduler", address
            )
            for run in range(run_count)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--archives", type=int, default=24, help="the number of WARC files")
    parser.add_argument("--pages", type=int, default=2400, help="the corpus repeats to this count")
    parser.add_argument("--runs", type=int, default=1, help="the fastest run counts")
    arguments = parser.parse_args()
    records = [
        build_warc_record(sample) for sample in load_samples(arguments.corpus)[: arguments.pages]
    ]
    with TemporaryDirectory() as directory:
        root = Path(directory)
        archives = root / "archives"
        archives.mkdir()
        for number in range(arguments.archives):
            indexes = range(number, arguments.pages, arguments.archives)
            content = b"".join(records[index % len(records)] for index in indexes)
            (archives / f"{number}.warc.gz").write_bytes(content)
        timings = {
            count: time_cluster(archives, root / str(count), count, arguments.runs)
            for count in (1, 2)
        }
        names = [path.name for path in root.glob("1/0/*.jsonl")]
        identical, _, _ = filecmp.cmpfiles(root / "1/0", root / "2/0", names, shallow=False)
        if len(identical) != arguments.archives:
            raise SystemExit("The output of two workers differs from the output of one.")
    print(f"{arguments.pages:,} pages in {arguments.archives} archives\n")
    print("| Workers | Seconds | Pages a second | Speed-up |\n|---|---|---|---|")
    for count, seconds in timings.items():
        speed_up = timings[1] / seconds
        print(f"| {count} | {seconds:.1f} | {arguments.pages / seconds:.0f} | {speed_up:.2f} |")


if __name__ == "__main__":
    main()
