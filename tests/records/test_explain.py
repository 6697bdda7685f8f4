import lxml.html
import pytest

from tests.records.pages import build_article, build_listing, build_posts, build_thread
from tests.records.test_entries import ITEM
from tests.records.test_posts import BOARD_POST, COMMENT
from webtext_scrapy.cli import main


@pytest.mark.parametrize(
    ("html", "page_type", "labels"),
    [
        (build_listing(ITEM), "listing", 10 * ["Entry"]),
        (build_thread(BOARD_POST), "forum", 6 * ["Post"]),
        (build_article(f"<ol>{build_posts(COMMENT)}</ol>"), "article", 6 * ["Comment"]),
    ],
    ids=["entries", "posts", "comments"],
)
def test_report_shows_page_type_and_records(html, page_type, labels, tmp_path):
    (tmp_path / "page.html").write_text(html, "utf-8")
    main(["explain", str(tmp_path / "page.html"), "-o", str(tmp_path / "report.html")])
    report = lxml.html.parse(tmp_path / "report.html")
    assert report.xpath("string(//dt[.='Page type']/following-sibling::dd)") == page_type
    assert report.xpath("//div[@class='record']/h4/text()") == labels
