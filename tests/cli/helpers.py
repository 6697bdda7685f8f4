"""Builders of pages and archives, and subprocess runners for the command."""

import json
import re
import subprocess
import sys
from dataclasses import dataclass

from tests.crawl.harness import ROOT, TIMEOUT

COMMAND = [sys.executable, "-m", "webtext_scrapy"]
SUMMARY = re.compile(r"webtext: ([\d,]+ pages? written.*)")
URL = "https://news.example.com/2025/ferry.html"

ENGLISH = (
    "Night ferry returns",
    "Islanders will be able to cross after dark again from May, the harbour trust said on Monday.",
    "The café on the quay will stay open until the last boat leaves – “whatever the weather”.",
)
CHINESE = (
    "西岭隧道提前两个月贯通",
    "昨天上午十时许，最后一层岩壁被凿开，两端的工人在洞中握手。隧道全长四点二公里，是快速路上最难的一段。",
    "施工方介绍，接下来还要进行衬砌和机电安装，通车后两地车程将由七十分钟缩短到半小时。",
)
RUSSIAN = (
    "Открылась выставка речных карт",
    "В музее впервые показаны сорок лоцманских карт, найденных при ремонте старой пристани.",
    "Выставка продлится до конца февраля, а по субботам для школьников проводятся занятия.",
)


def build_page(story=ENGLISH, head=""):
    title, *paragraphs = story
    return (
        f"<!DOCTYPE html>\n<html><head>{head}<title>{title}</title></head>\n<body>\n"
        '<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>\n'
        f"<article><h1>{title}</h1>\n{''.join(f'<p>{text}</p>\n' for text in paragraphs)}"
        "</article>\n</body></html>\n"
    )


def build_numbered_page(number):
    return build_page((f"Story {number}", *ENGLISH[1:])).encode()


def get_story(record):
    return (record["title"], *filter(None, record["text"].splitlines()))


def build_warc_record(block, url=URL, record_type="response", headers="", content_type=None):
    content_type = content_type or f"application/http; msgtype={record_type}"
    head = (
        f"WARC/1.1\r\nWARC-Type: {record_type}\r\nWARC-Target-URI: {url}\r\n{headers}"
        f"Content-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def build_http_response(body, *headers, status="200 OK", content_type="text/html"):
    lines = [f"HTTP/1.1 {status}", f"Content-Type: {content_type}", *headers, "", ""]
    return "\r\n".join(lines).encode() + body


def build_numbered_records(count):
    return [
        build_warc_record(build_http_response(build_numbered_page(n)), f"{URL}?n={n}")
        for n in range(count)
    ]


def read_output_files(directory):
    """Return the content of each file in an output directory, by name."""
    return {path.name: path.read_text("utf-8") for path in directory.iterdir() if path.is_file()}


@dataclass
class CommandResult:
    exit_code: int
    output: str
    errors: str

    @property
    def records(self):
        return [json.loads(line) for line in self.output.splitlines()]

    @property
    def messages(self):
        return [line for line in self.errors.splitlines() if not SUMMARY.fullmatch(line)]

    @property
    def summary(self):
        return SUMMARY.fullmatch(self.errors.splitlines()[-1])[1]

    @property
    def titles(self):
        return [record["title"] for record in self.records]


def start_process(*arguments, **options):
    """Start the command in a subprocess, with pipes for its standard streams."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **{"cwd": ROOT} | pipes | options)


def run_process(*arguments, stdin=b"", **options):
    with start_process(*arguments, **options) as process:
        output, errors = process.communicate(stdin, TIMEOUT)
    return CommandResult(process.returncode, output.decode(), errors.decode())
