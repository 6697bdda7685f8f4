"""Time `webtext extract` on a WARC archive of a corpus, on one core and on all of them.

python -m benchmarks.warc_speed CORPUS
"""

import argparse
import filecmp
import gzip
import os
import subprocess
import sys
import time
import uuid
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import Sample, load_samples

# The level that Wget and Heritrix use.
GZIP_LEVEL = 6


def build_warc_record(sample: Sample) -> bytes:
    block = (
        f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset={sample.encoding}\r\n\r\n".encode()
    )
    block += sample.read_bytes()
    head = (
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Date: 2025-01-01T00:00:00Z\r\n"
        f"WARC-Record-ID: <{uuid.uuid4().urn}>\r\n"
        f"WARC-Target-URI: {sample.url or f'https://example.com/{sample.id}'}\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + block + b"\r\n\r\n", GZIP_LEVEL)


def time_extraction(*arguments: object) -> float:
    """Return the wall-clock seconds of the whole command, including start-up."""
    command = [sys.executable, "-m", "webtext_scrapy", "extract", *map(str, arguments)]
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--runs", type=int, default=3, help="the fastest run counts")
    arguments = parser.parse_args()
    samples = load_samples(arguments.corpus)
    with TemporaryDirectory() as directory:
        archive = Path(directory, "corpus.warc.gz")
        serial, parallel = Path(directory, "serial.jsonl"), Path(directory, "parallel.jsonl")
        with archive.open("wb") as file:
            file.writelines(map(build_warc_record, samples))
        runs = [
            (
                time_extraction(archive, "-o", serial, "--workers=1"),
                time_extraction(archive, "-o", parallel),
            )
            for _ in range(arguments.runs)
        ]
        if not filecmp.cmp(serial, parallel, shallow=False):
            raise SystemExit("The output on all cores differs from the output on one.")
        print(f"{len(samples):,} pages, {archive.stat().st_size / 1e6:.0f} MB gzipped\n")
    serial_seconds, parallel_seconds = map(min, zip(*runs, strict=True))
    print("| Cores | Seconds | Pages a second | Speed-up |\n|---|---|---|---|")
    for cores, seconds in ((1, serial_seconds), (os.process_cpu_count(), parallel_seconds)):
        speed_up = serial_seconds / seconds
        print(f"| {cores} | {seconds:.1f} | {len(samples) / seconds:.0f} | {speed_up:.2f} |")


if __name__ == "__main__":
    main()
