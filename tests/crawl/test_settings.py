"""An invalid setting aborts the crawl at start-up, with a message that shows a valid value."""

import pytest
from scrapy.settings import Settings

from webtext_scrapy import Addon
from webtext_scrapy.crawl.settings import EXAMPLE_VALUES, Options, SettingError
from webtext_scrapy.middlewares import VisitMiddleware


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("WEBTEXT_ENABLED", "maybe"),
        ("WEBTEXT_FIELDS", {"body_text": "text"}),
        ("WEBTEXT_FIELDS", {"text": "body", "markdown": "body"}),
        ("WEBTEXT_FIELDS", {"text": 1}),
        ("WEBTEXT_FIELDS", []),
        ("WEBTEXT_FIELDS", 5),
        ("WEBTEXT_JOIN_PAGES", 0),
        ("WEBTEXT_JOIN_PAGES", True),
        ("WEBTEXT_MAX_SIZE", "10MB"),
        ("WEBTEXT_MAX_SIZE", 0),
        ("WEBTEXT_RULES", ["example.com"]),
        ("WEBTEXT_RULES", {"example.com": "div.story"}),
        ("WEBTEXT_RULES", {"example.com": {"body": "div[["}}),
        ("WEBTEXT_RULES", {"example.com": {"bdy": "div"}}),
        ("WEBTEXT_WORKERS", -1),
        ("WEBTEXT_WORKERS", 1.5),
    ],
)
def test_invalid_value_raises_with_example(name, value):
    with pytest.raises(
        SettingError, match=f"(?s){name} is not valid: .*Write, for example, {name} = "
    ):
        Options.from_settings(Settings({name: value}))


def test_example_values_are_valid():
    assert (
        Options.from_settings(Settings(EXAMPLE_VALUES)).worker_count
        == EXAMPLE_VALUES["WEBTEXT_WORKERS"]
    )


def test_values_can_come_from_the_command_line():
    given = {"WEBTEXT_FIELDS": "text, authors", "WEBTEXT_WORKERS": "2", "WEBTEXT_RULES": "{}"}
    options = Options.from_settings(Settings(given))
    assert (options.fields, options.worker_count) == ({"text": "text", "authors": "authors"}, 2)


def test_unknown_name_suggests_closest_setting():
    with pytest.raises(SettingError, match="Did you mean WEBTEXT_WORKERS"):
        Options.from_settings(Settings({"WEBTEXT_WORKER": 2}))


def test_addon_preserves_project_component_priorities():
    path = "webtext_scrapy.pipelines.WebtextPipeline"
    settings = Settings({"ITEM_PIPELINES": {path: 700, "scrapy.pipelines.files.FilesPipeline": 1}})
    Addon().update_settings(settings)
    assert sorted(settings.getdict("ITEM_PIPELINES").values()) == [1, 700]
    assert VisitMiddleware in settings.getdict("SPIDER_MIDDLEWARES")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"WEBTEXT_RULES": {"example.com": {"body": "div[["}}}, "WEBTEXT_RULES is not valid"),
        (
            {"ADDONS": {}, "ITEM_PIPELINES": {"webtext_scrapy.pipelines.WebtextPipeline": 300}},
            'write ADDONS = {"webtext_scrapy.Addon": 500}',
        ),
    ],
)
def test_invalid_settings_abort_crawl(site, start_crawl, settings, message):
    assert message in start_crawl("pages", {"pages": [site.url]}, settings).wait_for_failure()
    assert site.requested_paths == []


@pytest.mark.parametrize(
    ("extra", "settings"),
    [
        ("splash", {"SPLASH_URL": "http://127.0.0.1:8050"}),
        ("redis", {"SCHEDULER": "scrapy_redis.scheduler.Scheduler"}),
        ("playwright", {"DOWNLOAD_HANDLERS": {"https": "scrapy_playwright.handler.Handler"}}),
    ],
)
def test_missing_extra_names_its_install_command(start_crawl, extra, settings):
    uninstall = f"import sys\nsys.modules['scrapy_{extra}'] = None\n"
    log = start_crawl("pages", {"pages": []}, settings, prelude=uninstall).wait_for_failure()
    assert f"pip install scrapy-{extra}" in log
