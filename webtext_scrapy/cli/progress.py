"""Print a progress bar, messages and the closing summary on standard error."""

import sys
from collections import Counter
from collections.abc import Iterable

from tqdm import tqdm

from webtext_scrapy.batch.discovery import Input, InputFile
from webtext_scrapy.batch.report import WRITTEN, Report
from webtext_scrapy.cli.messages import format_message


class Progress:
    def __init__(self, inputs: Iterable[Input], *, is_visible: bool) -> None:
        """`inputs` is consumed only if the bar `is_visible`."""
        files = (item for item in inputs if isinstance(item, InputFile)) if is_visible else ()
        total_bytes = sum(file.size_bytes for file in files)
        self.counts: Counter[str] = Counter()
        self._bar = tqdm(
            total=total_bytes,
            bar_format="{desc} |{bar}| {percentage:3.0f}%, {remaining} left"
            if total_bytes
            else "{desc} in {elapsed}",
            desc="pages: 0",
            disable=not is_visible,
            miniters=0,
            dynamic_ncols=True,
        )

    def add_bytes(self, size_bytes: int) -> None:
        self._bar.update(size_bytes)

    def add_report(self, report: Report) -> None:
        self.counts.update(report.counts)
        for source_label, reason in report.messages:
            self._bar.clear()
            print(format_message(source_label, reason), file=sys.stderr)
        self._bar.set_description_str(f"pages: {self.counts[WRITTEN]:,}", refresh=False)
        self._bar.update(0)

    def close(self) -> None:
        self._bar.close()
