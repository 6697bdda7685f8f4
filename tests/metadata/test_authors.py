"""`authors`, from bylines and from what a page declares."""

import pytest

from tests.annotated_pages import PARAGRAPHS, build_annotated_page, build_json_ld
from tests.records.pages import AUTHORS, build_thread
from tests.records.test_posts import BOARD_POST
from webtext_scrapy import extract
from webtext_scrapy.core.metadata.authors.parsing import clean_author_name

ANN, BO = "Ann Rowe", "Bo van der Berg"


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        (f"By {ANN} and {BO} | 17 March 2025", (ANN, BO)),
        (f"By {ANN}, Senior Correspondent", (ANN,)),
        (f"By {ANN} March 17, 2025", (ANN,)),
        (f"Von {ANN}, Frankfurt", (ANN,)),
        (
            'Posted on 17 March 2025 by <a href="/u">harbourcat</a> in <a href="/c">News</a>',
            ("harbourcat",),
        ),
        (f"<dl><dt>Author:<dd>{ANN}</dl>", (ANN,)),
        (f'<span class="post-author">{ANN}</span><span>Travel</span>', (ANN,)),
        (f'<a href="/author/ann">{ANN}</a>, <a href="/author/bo">{BO}</a>', (ANN, BO)),
        ("Автор: Анна Рощина", ("Анна Рощина",)),
        ("来源：岚溪日报 作者：芮一帆 卞知秋 编辑：郗雨桐", ("芮一帆", "卞知秋")),
        ("本报记者 芮一帆 通讯员 卞知秋", ("芮一帆", "卞知秋")),
        ("本报记者 芮一帆 摄", ()),
        (f"作者：{ANN}", (ANN,)),
        ("文/芮一帆", ("芮一帆",)),
        ("記者芮一帆／台北報導", ("芮一帆",)),
        ("홍길동 기자", ("홍길동",)),
        ("作者： 来源：岚溪日报", ()),
        ("作者：佚名", ()),
        ("责任编辑：郗雨桐", ()),
        ("记者昨天获悉，渡轮已经复航。", ()),
        (f"Photo by {ANN}", ()),
        (f'<p class="byline">Reviewed by {ANN}</p>', ()),
        ("By Monday the ferry had left.", ()),
        ("By admin", ()),
        ("By Friends of the Earth", ("Friends of the Earth",)),
        ("By Ann d'Arcy and Omar al-Amin", ("Ann d'Arcy", "Omar al-Amin")),
        (f"{ANN}, Staff Writer", (ANN,)),
        ("بقلم: أحمد علي", ("أحمد علي",)),
        ("By Quoc Le", ("Quoc Le",)),
        ("By Herbert Read on 17 March 2025", ("Herbert Read",)),
        (f"Par {ANN} Le 17 mars 2025", (ANN,)),
        ("Par Le Courrier et AFP", ("Le Courrier", "AFP")),
        ("By Center for Security Policy", ("Center for Security Policy",)),
        ("By the Department of Health and Housing", ("Department of Health and Housing",)),
        (f"By {ANN} for Harbour News", (ANN,)),
        (f"By {ANN}, University of Leeds", (ANN,)),
        ("By passing <code>None</code>, you turn the limit off.", ()),
        ("By New Year, the ferry will run again.", ()),
        ('<a class="author"><b>Ann</b> <i>Rowe</i></a>', (ANN,)),
        (f'<p class="author">{ANN}</p><p>Ports</p><p class="author">{BO}</p>', (ANN, BO)),
        (f'<img src="a.jpg" alt="{ANN}"><p>{ANN}</p>', (ANN,)),
        ("<p>Project Management</p>", ()),
    ],
)
def test_byline_names(byline, expected):
    assert build_annotated_page(below=f"<div>{byline}</div>").authors == expected


@pytest.mark.parametrize(
    "parts",
    [
        {"head": build_json_ld(author=[{"name": ANN}, ANN.upper()])},
        {"head": build_json_ld(author={"@id": "#a"}) + build_json_ld(**{"@id": "#a", "name": ANN})},
        {
            "head": build_json_ld(author={"@type": "Organization", "name": "Harbour"}),
            "below": f"By {ANN}",
        },
        {"head": build_json_ld(author=BO, **{"@type": "VideoObject"}), "below": f"By {ANN}"},
        {"head": build_json_ld(author=ANN, name="Ferry returns", **{"@type": "VideoObject"})},
        {
            "head": build_json_ld(author=BO, headline="Bees")
            + build_json_ld(author=ANN, headline="Ferry returns")
        },
        {"head": build_json_ld(author=ANN).replace("}", ",}")},
        {"after": f"<h3>{ANN}</h3><p>Ann is a reporter who covers the harbour.</p>"},
        {"after": "<p>Share</p>" * 15 + f"<p>Written by {ANN}</p>"},
        {"head": build_json_ld(author="arowe7"), "below": f"By {ANN}"},
        {"head": f'<meta name="author" content="By {ANN}">'},
        {"head": '<meta name="author" content="Example">', "after": f"<p>Text: {ANN}</p>"},
        {"head": '<meta name="author" content="https://example.com/ann">', "above": f"By {ANN}"},
    ],
    ids=str,
)
def test_person_has_priority_over_site_and_login(parts):
    assert build_annotated_page(**parts).authors == (ANN,)


def test_dateline_names_reporter():
    assert build_annotated_page(f"<p>本报讯（记者 芮一帆）{'渡轮昨天复航。' * 40}</p>").authors == (
        "芮一帆",
    )


def test_commenter_is_excluded():
    comment = f'<div class="comment"><b class="author">{ANN}</b><p>Good.</p></div>'
    assert build_annotated_page(PARAGRAPHS, after=comment).authors == ()


@pytest.mark.parametrize(
    "after",
    [
        f'<div><h3><a href="/b">The bees came through the frost</a></h3><p>By {BO}</p></div>',
        f'<div itemtype="https://schema.org/Review"><meta itemprop="author" content="{BO}"></div>',
        f'<div class="reviews"><p class="author">{BO}</p></div>',
    ],
)
def test_author_of_teaser_or_review_is_excluded(after):
    assert build_annotated_page(after=after).authors == ()


@pytest.mark.parametrize(
    "name",
    [
        "Rowe, Ann",
        "van der Berg, Bo",
        "Johnson & Johnson",
        "Ministry of Housing, Land and Water",
        "Wiley & Sons Ltd",
        "Centers for Disease Control and Prevention",
    ],
)
def test_declared_name_is_not_split(name):
    assert build_annotated_page(head=build_json_ld(author=name)).authors == (name,)


def test_thread_has_declared_author_or_first_poster():
    html, url = build_thread(BOARD_POST), "https://example.com/forum/thread/1"
    assert extract(html, url).authors == (AUTHORS[0],)
    assert extract(build_json_ld(author="kingfisher") + html, url).authors == ("kingfisher",)


def test_dateline_names_agency():
    page = build_annotated_page(f"<p>Kiel (dpa) - {'The ferry runs again. ' * 12}</p>")
    assert page.authors == ("dpa",)


@pytest.mark.parametrize(
    ("text", "expected"),
    [(f" by  {ANN} ", ANN), ("cat_77 says:", "cat_77"), ("作者：芮一帆", "芮一帆"), ("#12", None)],
)
def test_clean_author_name(text, expected):
    assert clean_author_name(text) == expected
