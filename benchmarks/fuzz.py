"""Extract mutated corpus pages. An exception, an `error` status or a stall is a fault.

python -m benchmarks.fuzz CORPUS [--seed N] [--rounds N]
"""

import argparse
import json
import logging
import re
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from benchmarks.corpus import load_samples
from webtext_scrapy import Status, extract

MAX_MUTATION_COUNT = 8
# A mutation changes up to this many matches, so that it often hits one that matters.
MAX_REPLACEMENT_COUNT = 200
# About fifty times what an ordinary page takes, and a floor for small pages.
STALL_SECONDS_PER_MEGABYTE, STALL_SECONDS = 2, 0.5

TAGS = (  # noqa: SIM905
    "a article b base blockquote body br caption code dd details div dl figcaption figure font "
    "form h1 h2 head html iframe img li math meta noscript ol p plaintext pre rt ruby script "
    "select span style svg table td template textarea th time title tr ul wbr x:y"
).split()
VALUES = (
    *("", " ", "0", "-1", "1e999", "9" * 5000, "²", "٣", "1.2.3px", "\x00", "\x0b", "\ufffe"),
    *("http://[", "//", "http://a:b/", "http://\u2100/", "javascript:x", "#", "?page=²", "%"),
    *("0000-00-00", "2025-02-30T25:61+99:99", "二〇二五年十三月", "utf-16", "idna", "display:none"),
)
ATTRIBUTES = (  # noqa: SIM905
    "charset class colspan content datetime hidden href id lang rel rowspan size src srcset "
    "start style width"
).split()
JSON_VALUES = (b"null", b"[]", b"{}", b"[[null]]", b"1e999", b"true", b'"\\ud800"', b'{"name":[1]}')
FRAGMENTS = (
    b"<!--",
    b"-->",
    b"<![CDATA[",
    b"<?",
    b"<",
    b'"',
    b"&#0;",
    b"&#xD800;",
    b"&#1;",
    b"\xff",
)
ENCODINGS = ("utf-16", "utf-16-be", "gb18030", "shift_jis", "cp1251", "iso2022_jp")

type Mutation = Callable[[bytes, Random], bytes]


def _create_replacer(pattern: bytes, create_replacement: Callable[[Random], bytes]) -> Mutation:
    regex = re.compile(pattern)

    def apply_mutation(html: bytes, random: Random) -> bytes:
        probability = random.randint(1, MAX_REPLACEMENT_COUNT) / (len(regex.findall(html)) + 1)
        return regex.sub(
            lambda match: create_replacement(random) if random.random() < probability else match[0],
            html,
        )

    return apply_mutation


def _choose_value(random: Random) -> bytes:
    return random.choice(VALUES).encode()


def _create_tag(random: Random) -> bytes:
    tag, attribute = random.choice(TAGS).encode(), random.choice(ATTRIBUTES).encode()
    return random.choice(
        (b"</%s>" % tag, b'<%s %s="%s">' % (tag, attribute, _choose_value(random)))
    )


def _choose_range(html: bytes, random: Random) -> list[int]:
    return sorted(random.randint(0, len(html)) for _ in range(2))


def _delete_range(html: bytes, random: Random) -> bytes:
    start, end = _choose_range(html, random)
    return random.choice((html[:start] + html[end:], html[:end], html[start:]))


def _duplicate_range(html: bytes, random: Random) -> bytes:
    start, end = _choose_range(html, random)
    return html[:end] + html[start:]


def _change_encoding(html: bytes, random: Random) -> bytes:
    return html.decode("utf-8", "replace").encode(random.choice(ENCODINGS), "replace")


def _remove_end_tags(html: bytes, random: Random) -> bytes:
    return html.replace(f"</{random.choice(TAGS)}>".encode(), b"")


MUTATIONS: tuple[Mutation, ...] = (
    _delete_range,
    _duplicate_range,
    _change_encoding,
    _remove_end_tags,
    _create_replacer(rb"<[^<>]*>", _create_tag),
    _create_replacer(rb"(?<=>)", _create_tag),
    _create_replacer(rb'(?<==")[^"<>]*', _choose_value),
    _create_replacer(rb"(?<=>)[^<>]+", _choose_value),
    _create_replacer(rb'(?<=":) ?"[^"\\]*"', lambda random: random.choice(JSON_VALUES)),
    _create_replacer(rb"[<>]", lambda random: random.choice(FRAGMENTS)),
    _create_replacer(rb"[ =]", lambda random: random.randbytes(1)),
)


class _RaisingHandler(logging.Handler):
    """The core logs a failure and continues. Here it must be raised, with its traceback."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.exc_info[1]:
            raise record.exc_info[1]


def find_fault(html: bytes, url: str | None, titles: list[str]) -> str | None:
    start = time.process_time()
    try:
        page = extract(html, url, titles)
        json.dumps(page.to_dict(), ensure_ascii=False, allow_nan=False).encode()
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = next(frame for frame in reversed(frames) if Path(frame.filename).is_absolute())
        return f"{type(error).__name__} raised at {frame.filename}:{frame.lineno}"
    if page.status == Status.ERROR:
        return f"error status: {page.error}"
    max_seconds = STALL_SECONDS + STALL_SECONDS_PER_MEGABYTE * len(html) / 1e6
    return "stall" if time.process_time() - start > max_seconds else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=20_000)
    parser.add_argument(
        "--keep", type=Path, metavar="DIRECTORY", help="save each fault's first page"
    )
    arguments = parser.parse_args()
    logger = logging.getLogger("webtext_scrapy")
    logger.setLevel(logging.DEBUG)
    logger.addHandler(_RaisingHandler())
    samples = load_samples(arguments.corpus)
    faults: Counter[str] = Counter()
    for index in range(arguments.rounds):
        random = Random(f"{arguments.seed}/{index}")
        sample = random.choice(samples)
        html = sample.read_bytes()
        for apply_mutation in random.choices(MUTATIONS, k=random.randint(1, MAX_MUTATION_COUNT)):
            html = apply_mutation(html, random)
        url = random.choice((sample.url, sample.url, None, random.choice(VALUES)))
        titles = random.sample((sample.title or "", *VALUES), k=random.randrange(3))
        if fault := find_fault(html, url, titles):
            faults[fault] += 1
            if faults[fault] == 1:
                print(f"round {index}, {sample.set_name}/{sample.id}, url {url!r:.80}: {fault}")
                if arguments.keep:
                    arguments.keep.mkdir(parents=True, exist_ok=True)
                    (arguments.keep / f"{arguments.seed}-{index}.html").write_bytes(html)
    print(f"{arguments.rounds:,} pages, {faults.total()} faults of {len(faults)} kinds")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
