"""Every format that a page is saved in gives the same text."""

import gzip
import plistlib
import quopri
import tracemalloc
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

import pytest

from tests.cli.helpers import (
    CHINESE,
    ENGLISH,
    RUSSIAN,
    URL,
    build_numbered_page,
    build_page,
    get_story,
)

FILES = Path(__file__).with_name("files")
GBK_META = '<meta charset="gbk">'
SOURCE_URL_COMMENT = f"<!-- saved from url=({len(URL):04}){URL} -->\n"


def build_mhtml(body, content_type="text/html"):
    def build_part(url, content):
        head = (
            f"--cut\r\nContent-Type: {content_type}\r\n"
            f"Content-Transfer-Encoding: quoted-printable\r\nContent-Location: {url}\r\n\r\n"
        )
        return head.encode() + quopri.encodestring(content).replace(b"\n", b"\r\n") + b"\r\n"

    return (
        b"From: <Saved by Blink>\r\nSubject: =?utf-8?Q?Saved?=\r\nMIME-Version: 1.0\r\n"
        b'Content-Type: multipart/related;\r\n\ttype="text/html";\r\n\tboundary="cut"\r\n\r\n'
        + build_part(URL, body)
        + build_part("https://ads.example.com/frame", build_numbered_page(0))
        + b"--cut--\r\n"
    )


def build_safari_archive(body):
    main = {"WebResourceData": body, "WebResourceURL": URL, "WebResourceTextEncodingName": "GBK"}
    return plistlib.dumps({"WebMainResource": main}, fmt=plistlib.FMT_BINARY)


@pytest.mark.parametrize(
    ("story", "content"),
    [
        pytest.param(CHINESE, build_page(CHINESE).encode(), id="utf-8"),
        pytest.param(CHINESE, BOM_UTF8 + build_page(CHINESE, GBK_META).encode(), id="utf-8-bom"),
        pytest.param(CHINESE, build_page(CHINESE, GBK_META).encode(), id="stale-gbk-meta"),
        pytest.param(CHINESE, build_page(CHINESE, GBK_META).encode("gbk"), id="gbk"),
        pytest.param(CHINESE, build_page(CHINESE).encode("gbk"), id="undeclared-gbk"),
        pytest.param(
            CHINESE,
            build_page(CHINESE, '<meta charset="utf-8">').encode("gbk"),
            id="stale-utf-8-meta",
        ),
        pytest.param(
            CHINESE, BOM_UTF16_LE + build_page(CHINESE).encode("utf-16-le"), id="utf-16-le"
        ),
        pytest.param(
            CHINESE,
            BOM_UTF16_BE + build_page(CHINESE, GBK_META).encode("utf-16-be"),
            id="utf-16-be",
        ),
        pytest.param(ENGLISH, build_page().encode("cp1252"), id="windows-1252"),
        pytest.param(RUSSIAN, build_page(RUSSIAN).encode("cp1251"), id="windows-1251"),
        pytest.param(ENGLISH, build_page().replace("\n", "\r\n").encode(), id="crlf"),
        pytest.param(ENGLISH, build_page().encode("ascii", "xmlcharrefreplace"), id="entities"),
        pytest.param(ENGLISH, gzip.compress(build_page().encode()), id="gzip"),
    ],
)
def test_saved_page_is_decoded(run_webtext, write_file, story, content):
    result = run_webtext("extract", write_file("page.html", content))
    assert [get_story(record) for record in result.records] == [story]
    assert (result.exit_code, result.errors) == (0, "")


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(
            build_page(CHINESE).replace("<html>", f"{SOURCE_URL_COMMENT}<html>"), id="chrome"
        ),
        pytest.param((SOURCE_URL_COMMENT + build_page(CHINESE)).encode("utf-16"), id="explorer"),
        pytest.param(
            build_page(CHINESE, f"<!--\n Page saved with SingleFile \n url: {URL} \n-->"),
            id="singlefile",
        ),
        pytest.param(build_mhtml(build_page(CHINESE, GBK_META).encode("gbk")), id="mhtml"),
        pytest.param(
            build_mhtml(build_page(CHINESE).encode(), 'text/html; charset="utf-8"'), id="mht"
        ),
        pytest.param(build_safari_archive(build_page(CHINESE).encode("gbk")), id="safari"),
    ],
)
def test_url_is_read_from_browser_formats(run_webtext, write_file, content):
    [record] = run_webtext("extract", write_file("page", content)).records
    assert (record["url"], get_story(record)) == (URL, CHINESE)


def test_directory_yields_only_pages_in_name_order(run_webtext, write_file):
    write_file("site/c/index.php?id=3", build_numbered_page(3))
    write_file("site/b.HTM.gz", gzip.compress(build_numbered_page(2)))
    write_file("site/a.html", build_numbered_page(1))
    write_file("site/old_files/kept.html", build_numbered_page(4))
    for name in ("a_files/advert.html", "b-Dateien/frame.html", "._a.html", ".git/page.html"):
        write_file(f"site/{name}", build_numbered_page(0))
    write_file("site/logo.png", b"\x89PNG\r\n\x1a\n")
    write_file("site/app.js", "document.write('<html>')")
    result = run_webtext("extract", "site")
    assert result.titles == ["Story 1", "Story 2", "Story 3", "Story 4"]
    assert result.records[0]["source"] == "site/a.html"
    assert (result.exit_code, result.messages) == (0, [])
    skipped = "not HTML: 2, hidden: 2, resources of a saved page: 2"
    assert result.summary == f"4 pages written, 6 skipped ({skipped})"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"%PDF-1.7\n\x00\x01", "not HTML"),
        (gzip.compress(build_page().encode())[:-30], "cut off"),
        (b"\x1f\x8b\x08\x00" + bytes(range(200, 250)), "decompressing"),
        (build_mhtml(build_page().encode())[:500], "cut off"),
        (build_mhtml(b"", "image/png"), "no HTML part"),
        (build_safari_archive(build_page().encode())[:-30], "Invalid file"),
    ],
    ids=["pdf", "cut-gzip", "broken-gzip", "cut-mhtml", "no-page-mhtml", "cut-safari"],
)
def test_damaged_file_is_reported_and_others_are_written(run_webtext, write_file, content, reason):
    names = (
        write_file("a.html", build_numbered_page(1)),
        write_file("bad", content),
        write_file("c", build_numbered_page(2)),
    )
    result = run_webtext("extract", *names)
    assert [title for title in result.titles if title] == ["Story 1", "Story 2"]
    [line] = result.messages
    assert line.startswith("webtext: bad: ")
    assert reason in line
    assert result.exit_code == 1


def test_missing_file_and_directory_without_pages_are_reported(run_webtext, write_file):
    write_file("photos/notes.txt", "Nothing here")
    result = run_webtext("extract", "gone\x1b[2J.html", "photos")
    assert result.messages == [
        r"webtext: gone\x1b[2J.html: No such file or directory",
        "webtext: photos: no saved pages in this directory",
    ]
    assert result.exit_code == 1


def test_decompression_stops_at_max_size(run_webtext, write_file):
    megabyte = 1 << 20
    name = write_file("bomb.html.gz", gzip.compress(b"<p>" * megabyte) * 100)
    tracemalloc.start()
    result = run_webtext("extract", name, "--max-size", "1M")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * megabyte
    assert result.records[0]["status"] == "too_large"
    assert "bomb.html.gz: larger than 1,048,576 bytes" in result.errors
    assert result.exit_code == 1


def test_max_size_is_inclusive(run_webtext, write_file):
    content = build_numbered_page(1)
    name = write_file("page.html", content)
    assert run_webtext("extract", name, "--max-size", len(content)).titles == ["Story 1"]
    assert run_webtext("extract", name, "--max-size", len(content) - 1).exit_code == 1


@pytest.mark.parametrize("path", sorted(FILES.glob("[!.]*")), ids=lambda path: path.name)
def test_sample_file_gives_complete_article(run_webtext, path):
    result = run_webtext("extract", path)
    assert len(result.records) == (len(list(path.iterdir())) if path.is_dir() else 1)
    for record in result.records:
        assert record["title"].startswith("Night ferry returns to the islands")
        assert record["text"].startswith("The night ferry to the outer islands will sail again")
        assert "to the villages." in record["text"] or record["text"].endswith("operator said.")
    assert (result.exit_code, result.messages) == (0, [])


@pytest.mark.parametrize(
    ("name", "prefix", "encoding"),
    [
        ("view.php?id=3", "Deprecated: mysql_connect() in db.php on line 3\n", "utf-8"),
        ("list.JSP", "\r\n" * 5000, "gbk"),
        ("show.aspx@id=7", "<script>var a = 1</script>", "utf-16"),
        ("notice", "警告：配置已过期\n", "gbk"),
        ("release-3.14", f"<!-- {'版权 ' * 50_000} -->", "utf-8-sig"),
    ],
    ids=["notice", "blank-lines", "script", "no-extension", "long-comment"],
)
def test_directory_finds_page_after_prefix(run_webtext, write_file, name, prefix, encoding):
    write_file(f"site/{name}", (prefix + build_page(CHINESE)).encode(encoding))
    [record] = run_webtext("extract", "site").records
    assert record["title"] == CHINESE[0]
    assert record["text"].endswith(CHINESE[-1])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("layout.jsx", f"export default () => ({build_page()})"),
        ("README.md", f"# Example\n```html\n{build_page()}```"),
        ("card.vue", "<template><div>Card</div></template>"),
        ("feed.php", '<?xml version="1.0"?><rss><channel><title>News</title></channel></rss>'),
        ("api.php?id=3", '{"body": "<html><p>Text</p></html>"}'),
        ("download.php?id=3", f"%PDF-1.7\n{build_page()}"),
        ("LICENSE", "Copyright <name>"),
    ],
    ids=lambda value: value[:12],
)
def test_directory_skips_and_counts_other_formats(run_webtext, write_file, name, content):
    write_file("site/page.html", build_page())
    write_file(f"site/{name}", content)
    assert run_webtext("extract", "site").summary == "1 page written, 1 skipped (not HTML: 1)"


MHTML = build_mhtml(build_page(RUSSIAN).encode())


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(
            b"Subject: x\r\n" + b" =?utf-8?Q?=D0=9E?=\r\n" * 500 + MHTML, id="long-header"
        ),
        pytest.param(BOM_UTF8 + MHTML, id="utf-8-bom"),
        pytest.param(MHTML.decode().encode("utf-16"), id="utf-16"),
        pytest.param(b"\r\n" + MHTML.replace(b"\r\n", b"\n"), id="blank-line-and-lf"),
        pytest.param(MHTML.replace(b"MIME-Version: 1.0\r\n", b""), id="no-mime-version"),
        pytest.param(
            MHTML.replace(b"--cut\r\n", b"--cut\r\nContent-ID: <main>\r\n", 1).replace(
                b'"cut"\r\n\r\n',
                b'"cut"; start=main\r\n\r\n--cut\r\nContent-Type: text/html\r\n\r\n<p>Frame\r\n',
            ),
            id="start-parameter",
        ),
    ],
)
def test_mhtml_variants(run_webtext, write_file, content):
    [record] = run_webtext("extract", write_file("page.mhtml", content)).records
    assert (record["url"], get_story(record)) == (URL, RUSSIAN)


@pytest.mark.parametrize("line_end", [b"\n", b"\r", b"  \r\n"])
def test_mhtml_line_ends_do_not_change_text(run_webtext, write_file, line_end):
    path = Path(__file__).parent / "files" / "long-header.mhtml"
    content = b"".join(
        line + line_end[(not line) * -1 :] for line in path.read_bytes().splitlines()
    )
    original, variant = run_webtext("extract", str(path), write_file("a.mhtml", content)).records
    assert "six years after" in variant["text"] == original["text"]
