"""In a real Chromium: the report, and pages as that browser saves them."""

import shutil
from html import escape

import pytest

from tests.cli.helpers import CHINESE, ENGLISH, build_page, get_story
from tests.crawl.harness import Site


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="needs: pip install playwright")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium: apt-get install chromium")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tab(browser):
    # With the report's policy off, only its escaping keeps the page's markup from running.
    with browser.new_context(bypass_csp=True) as context:
        yield context.new_page()


@pytest.fixture
def open_report(run_webtext, write_file, tab, tmp_path):
    def run_explain(content, *options):
        result = run_webtext(
            "explain", write_file("page.html", content), "-o", "report.html", *options
        )
        assert result.exit_code == 0
        tab.goto((tmp_path / "report.html").as_uri())

    return run_explain


def test_report_runs_no_script_and_loads_no_resource(open_report, tab, tmp_path):
    with Site() as site:
        live = f'<img src="{site.url}/image" onerror="window.ran=1"><script>window.ran=1</script>'
        text = f"\"'></title></pre>{live}"
        head = f'<link rel="stylesheet" href="{site.url}/style"><base href="{site.url}">'
        content = build_page((escape(text), f"{ENGLISH[1]} {escape(text)}{live}", ENGLISH[2]), head)
        requests = []
        tab.on("request", lambda request: requests.append(request.url))
        open_report(
            content.replace("<p>", f'<p class="{escape(text)}">'),
            *("--title", text, "--url", f"{site.url}/{text}"),
        )
        assert requests == [(tmp_path / "report.html").as_uri()]
        assert tab.evaluate("window.ran") is None
        assert tab.locator("img, script, link, base").count() == 0
        assert tab.locator("h1").inner_text() == text
        assert text in tab.locator(".kept p").first.inner_text()
        assert site.requested_paths == []

        # The page itself does all this, so the checks above can fail.
        tab.goto((tmp_path / "page.html").as_uri())
        assert tab.evaluate("window.ran") == 1
        assert {"/image", "/style"} <= set(site.requested_paths)


def test_report_shades_blocks_and_collapses_long_menus(open_report, tab):
    menu = "".join(f'<li><a href="/{number}">Section {number}</a></li>' for number in range(30))
    open_report(build_page().replace("<nav>", f"<ul>{menu}</ul><nav>"))
    kept, dropped = tab.locator(".kept").first, tab.locator(".dropped").first
    background = "block => getComputedStyle(block).backgroundColor"
    assert kept.evaluate(background) != dropped.evaluate(background)
    assert (kept.is_visible(), dropped.is_visible()) == (True, False)
    tab.locator("summary").click()
    assert dropped.is_visible()
    tab.locator("#titles .chosen a").click()
    assert tab.locator(":target p").inner_text() == ENGLISH[0]


@pytest.mark.parametrize("width", [360, 800, 1400])
def test_report_fits_viewport_width(open_report, tab, width):
    tab.set_viewport_size({"width": width, "height": 800})
    open_report(build_page(("W" * 200, ENGLISH[1], "x" * 500)))
    assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_extract_reads_chromium_snapshots(run_webtext, write_file, tab):
    with Site() as site:
        content = build_page(CHINESE, '<meta charset="gbk">').encode("gbk")
        url = site.add_route("/story", content, "text/html")
        tab.goto(url)
        snapshot = tab.context.new_cdp_session(tab).send("Page.captureSnapshot")["data"]
    single_file, copied = run_webtext(
        "extract", write_file("page.mhtml", snapshot), write_file("page.html", tab.content())
    ).records
    assert get_story(single_file) == get_story(copied) == CHINESE
    assert single_file["url"] == url
