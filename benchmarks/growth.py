"""Check that time and memory grow linearly, on difficult pages of one size and ten times that.

python -m benchmarks.growth [SHAPE...]
"""

import argparse
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.shapes import SHAPES, build_article
from webtext_scrapy import Status, extract
from webtext_scrapy.parallel.pool import create_process_pool

FACTOR = 10
# Linear growth gives 10 and quadratic 100. Caches and the collector account for the margin.
MAX_GROWTH = 20
# Smaller figures than these are mostly noise, and are rounded up to them for the ratio.
MIN_SECONDS, MIN_MEGABYTES = 0.01, 4
# A run this long has failed already.
TIMEOUT_SECONDS = 120
URL = "https://example.com/register"


@dataclass(frozen=True, slots=True)
class Cost:
    page_megabytes: float
    seconds: float
    megabytes: float
    status: Status


def measure_cost(shape: str, count: int) -> Cost:
    """Return the CPU time and added peak memory of reading every field. Needs a fresh process."""
    extract(build_article(), URL).to_dict()
    html = SHAPES[shape](count).encode()
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    memory, start = _read_peak_megabytes(), time.process_time()
    page = extract(html, URL, max_size=len(html))
    page.to_dict()
    seconds = time.process_time() - start
    return Cost(len(html) / 1e6, seconds, _read_peak_megabytes() - memory, page.status)


def _read_peak_megabytes() -> float:
    # Resident memory, because tracemalloc does not see libxml2's.
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) * 1024 / 1e6


def _measure_in_subprocess(shape: str, count: int) -> Cost:
    from benchmarks.growth import measure_cost  # Workers cannot find a function of `__main__`.

    with create_process_pool(1) as pool:
        try:
            return pool.submit(measure_cost, shape, count).result(TIMEOUT_SECONDS)
        except TimeoutError:
            pool.kill_workers()
            raise


def _report_growth(shape: str, count: int) -> bool:
    try:
        small, large = (_measure_in_subprocess(shape, size) for size in (count, count * FACTOR))
    except TimeoutError:
        print(f"| `{shape}` | | over {TIMEOUT_SECONDS} | | | | FAILED |")
        return False
    time_growth = large.seconds / max(small.seconds, MIN_SECONDS)
    memory_growth = large.megabytes / max(small.megabytes, MIN_MEGABYTES)
    passed = max(time_growth, memory_growth) <= MAX_GROWTH and large.status != Status.ERROR
    print(
        f"| `{shape}` | {large.page_megabytes:.1f} "
        f"| {small.seconds:.2f} → {large.seconds:.2f} | {time_growth:.0f} "
        f"| {small.megabytes:.0f} → {large.megabytes:.0f} | {memory_growth:.0f} "
        f"| {large.status}{'' if passed else ', FAILED'} |",
        flush=True,
    )
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", choices=SHAPES, metavar="SHAPE", help="default: all")
    parser.add_argument("--count", type=int, default=20_000, help="repeats on the smaller page")
    arguments = parser.parse_args()
    if sys.platform != "linux":
        parser.error("memory is read from /proc, which needs Linux")
    print("| Shape | Larger page, MB | CPU seconds | Growth | Memory, MB | Growth | Status |")
    print("|---|---|---|---|---|---|---|")
    results = [_report_growth(shape, arguments.count) for shape in arguments.shapes or SHAPES]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
