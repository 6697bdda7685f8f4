"""The add-on installed by pip, in a new Scrapy project outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.crawl.harness import ROOT, TIMEOUT, build_article, find_article_names, read_items
from tests.crawl.portal import Portal, list_names

SPIDER = """
import scrapy, webtext_scrapy

class One(scrapy.Spider):
    name = "one"
    async def start(self):
        yield scrapy.Request(self.url)
    def parse(self, response):
        yield {"package": webtext_scrapy.__file__}
"""


def run_command(*command, cwd, **environment):
    environment = os.environ | {"PYTHONPATH": "", "no_proxy": "*"} | environment
    process = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=TIMEOUT
    )
    assert process.returncode == 0, process.stdout + process.stderr


def run_pip(*arguments, cwd):
    """With no network: the dependencies and the build tools are this environment's."""
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    run_command(sys.executable, "-m", "pip", *arguments, *offline, cwd=cwd)


@pytest.fixture
def source(tmp_path):
    ignored_files = shutil.ignore_patterns(
        ".*", "__pycache__", "*.egg-info", "build", "dist", "*venv"
    )
    return shutil.copytree(ROOT, tmp_path / "source", ignore=ignored_files)


def assert_works_when_installed(requirement, site, directory):
    target = directory / "site-packages"
    run_pip("install", "--target", target, requirement, cwd=directory)
    shutil.rmtree(directory / "source")
    run_command(sys.executable, "-m", "scrapy", "startproject", "mine", cwd=directory)
    project = directory / "mine"
    (project / "mine/spiders/one.py").write_text(SPIDER)
    with (project / "mine/settings.py").open("a") as settings:
        settings.write('ADDONS = {"webtext_scrapy.Addon": 500}\n')
        settings.write("DOWNLOAD_DELAY = REMOTE_CONTROL_ENABLED = TELNETCONSOLE_ENABLED = 0\n")
    crawl = [
        "crawl",
        "one",
        "-a",
        f"url={site.add_route('/a', build_article('a'))}",
        "-O",
        "items.jsonl",
    ]
    run_command(sys.executable, "-m", "scrapy", *crawl, cwd=project, PYTHONPATH=str(target))
    item = json.loads((project / "items.jsonl").read_text())
    assert item["package"].startswith(str(target))
    assert find_article_names(item["body_text"]) == ["a"]


def assert_cron_recipe_works(target, site, directory):
    """Run the manual's crontab line twice, with the installed `webtext` and no project."""
    manual = (ROOT / "docs/incremental.md").read_text("utf-8")
    [line] = re.findall(r"```crontab\n(.*)\n```", manual)
    portal = Portal(site, 3)
    command = line.split(maxsplit=5)[5].replace("https://example.com/notices/", portal.url)
    home = directory / "home"
    (home / "watch/.venv").mkdir(parents=True)
    (home / "watch/.venv/bin").symlink_to(target / "bin")
    for _ in range(2):
        portal.publish_notices(1)
        run_command("sh", "-c", command, cwd=home, HOME=str(home), PYTHONPATH=str(target))
        assert list_names(read_items(home / "watch/notices.jsonl")) == sorted(portal.names)


def test_install_from_wheel(source, site, tmp_path):
    run_pip("wheel", source, cwd=tmp_path)
    [wheel] = tmp_path.glob("webtext_scrapy-*-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        wheel_files = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = (path for path in (source / "webtext_scrapy").rglob("*") if path.is_file())
    assert wheel_files == {path.relative_to(source).as_posix() for path in files}
    assert_works_when_installed(wheel, site, tmp_path)
    assert_cron_recipe_works(tmp_path / "site-packages", site, tmp_path)


def test_install_from_git_url(source, site, tmp_path):
    if not shutil.which("git"):
        pytest.skip("needs git")
    shutil.copy(ROOT / ".gitignore", source)
    git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        run_command(*git, *command, cwd=source)
    assert_works_when_installed(f"git+{source.as_uri()}", site, tmp_path)
