"""`next_page` is the same article's next page, and nothing else."""

import pytest

from tests.annotated_pages import build_annotated_page

SITE = "https://example.com"


def get_next_page(current_path, after="", head=""):
    return build_annotated_page(after=after, head=head, url=SITE + current_path).next_page


@pytest.mark.parametrize(
    ("current_path", "next_path", "label"),
    [
        ("/n/2025/8812.html", "/n/2025/8812_2.html", "下一页"),
        ("/n/8812_2.shtml", "/n/8812_3.shtml", "下一頁"),
        ("/n/t20250317_88.htm", "/n/t20250317_88_1.htm", "2"),
        ("/n/88/index.html", "/n/88/index_1.html", "[2]"),
        ("/n/88/", "/n/88/2.html", "下页"),
        ("/ferry/", "/ferry/2/", "Next »"),
        ("/ferry/2/", "/ferry/3/", "3"),
        ("/the-ferry/2/", "/the-ferry/3/", "Next »"),
        ("/ferry-2.html", "/ferry-3.html", "Next page"),
        ("/ferry?utm_source=feed", "/ferry?page=2", "›"),
        ("/show.php?id=7", "/show.php?id=7&page=2", "次のページへ"),
        ("/show.php?id=7", "/show.php?page=2&id=7", "Next"),
        ("/show.php?id=7&page=9", "/show.php?id=7&page=10", "Weiter"),
        ("/faehre", "/faehre/seite-2", "Nächste Seite"),
        ("/ferry/page1.html", "/ferry/page2.html", "Next"),
        ("/news/mains_2.html", "/news/mains_3.html", "Next"),
        ("/ferry", "/ferry?cursor=ab", "Next page"),
    ],
)
def test_continuation_is_found(current_path, next_path, label):
    assert (
        get_next_page(current_path, f'<div><a href="{next_path}#top">{label}</a></div>')
        == SITE + next_path
    )


def test_pager_yields_following_page_only():
    pages = ["/a.html", "/a_2.html", "/a_3.html"]
    pager = "".join(f'<a href="{page}">{number}</a> ' for number, page in enumerate(pages, 1))
    actual = [get_next_page(page, pager) for page in pages]
    assert actual == [SITE + pages[1], SITE + pages[2], None]


def test_links_without_text():
    next_path = f"{SITE}/a?page=2"
    assert get_next_page("/a", head='<link rel="next" href="?page=2">') == next_path
    assert get_next_page("/a", '<a href="?page=2"><img src="n.gif" alt="下一页"></a>') == next_path


@pytest.mark.parametrize(
    ("current_path", "html"),
    [
        ("/ferry/", '<a rel="next" href="/bridge/">The bridge opens</a>'),
        ("/?p=41", '<a rel="next" href="/?p=42">Next</a>'),
        ("/press-releases/3", '<a href="/press-releases/4">Next</a>'),
        ("/press-releases/12", '<a href="/press-releases/13">Next page</a>'),
        ("/manual/ch01.html", '<a href="ch02.html" title="Next page">Next</a>'),
        ("/manual/chapter_1.html", '<a href="chapter_2.html">Next page</a>'),
        ("/guide/", '<a href="/guide/install/">Next page Installation</a>'),
        ("/events/2025/03/17/", '<a href="/events/2025/03/18/">18</a>'),
        ("/events?date=2025-03-17", '<a href="?date=2025-03-18">Next page</a>'),
        ("/post/41", '<a rel="next" href="/post/42">Next</a>'),
        ("/ferry/", '<a rel="next" href="/ferry-2/">Next post</a>'),
        ("/ferry/", '<a rel="next" href="/ferry-2/">The ferry is back once more</a>'),
        ("/diary-part-1/", '<a rel="next" href="/diary-part-2/">Diary, part 2</a>'),
        ("/n/12.html", '<a href="/n/13.html">下一篇</a>'),
        ("/n/8812.html", '<a href="/n/8813.html">下一页</a>'),
        ("/n/8812_3.html", '<a href="/n/8813.html">下一页</a>'),
        ("/n/8812_3.html", '<a href="/n/8812_3.html">下一页</a>'),
        ("/ferry/", '<a href="javascript:next()">Next page</a>'),
        ("/ferry/", '<a href="https://example.org/ferry/2/">Next page</a>'),
        ("/ferry/", '<a href="/ferry/comment-page-2/">Next page</a>'),
        ("/ferry/", '<div id="comments"><a href="?page=2">Next page</a></div>'),
        ("/ferry/", '<h3>12 comments</h3><p>Good.</p><a href="?page=2">Next page</a>'),
        ("/ferry/", '<aside><a href="?page=2">2</a></aside>'),
        ("/news/ferry/", '<a href="/news/page/2/">2</a> <a href="/news/page/2/">Next page</a>'),
        ("/ferry/", '<a href="#note-2">2</a>'),
    ],
)
def test_other_link_is_rejected(current_path, html):
    assert get_next_page(current_path, html) is None


def test_rel_next_of_comments_is_rejected():
    head = '<link rel="next" href="?page=2">'
    assert get_next_page("/a", '<div class="comments"><a href="?page=2">2</a></div>', head) is None
