"""The manual's examples run, and its links resolve."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from scrapy.settings import Settings

from tests.crawl.harness import Site, build_article, build_headline, build_paragraphs
from webtext_scrapy import extract
from webtext_scrapy.crawl.settings import Options

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]


def find_examples(language, containing=""):
    return [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
        )
        if containing in code
    ]


@pytest.mark.parametrize("code", find_examples("python"))
def test_code_runs_and_its_settings_are_valid(code):
    names = {}
    exec(code, names)
    settings = Settings({name: value for name, value in names.items() if name.isupper()})
    assert Options.from_settings(settings).fields


@pytest.mark.parametrize("code", find_examples("python", "class BlogSpider"))
def test_example_spider_crawls(code, tmp_path):
    with Site() as site:
        url = site.add_route("/post", build_article("tides"))
        site.add_route("/blog/", f'<h2><a href="{url}">Tides</a></h2>')
        (tmp_path / "blog.py").write_text(code.replace("https://example.com", site.url))
        command = 'scrapy runspider blog.py -O out.json -s ADDONS={"webtext_scrapy.Addon":500}'
        subprocess.run([sys.executable, "-m", *command.split()], cwd=tmp_path, check=True)
    [item] = json.loads((tmp_path / "out.json").read_bytes())
    assert (item["title"], item["body_text"]) == (
        build_headline("tides"),
        "\n\n".join(build_paragraphs("tides")),
    )


@pytest.mark.parametrize("code", find_examples("sh", " spiders/demo/"))
def test_commands_run_on_demo_site(code, tmp_path):
    (tmp_path / "spiders").symlink_to(ROOT / "spiders")
    program, *arguments = shlex.split(code.replace("\\\n", ""))
    assert program == "webtext"
    command = [sys.executable, "-m", "webtext_scrapy", *arguments]
    output = subprocess.check_output(command, cwd=tmp_path)
    assert b"ferry" in (output or (tmp_path / "report.html").read_bytes())


@pytest.mark.parametrize("code", find_examples("json", "body_text"))
def test_example_item_matches_demo_page(code):
    item = json.loads(code)
    page = extract((ROOT / "spiders/demo" / item["url"].split("/", 3)[3]).read_bytes())
    assert page.title == item["title"]
    assert page.text.startswith(item["body_text"].removesuffix("…"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
