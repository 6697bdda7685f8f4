"""Walls and error pages have no text, and the short articles that resemble them keep theirs."""

from http import HTTPStatus
from http.server import DEFAULT_ERROR_MESSAGE

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.case_checks import load_case
from webtext_scrapy import Status, extract
from webtext_scrapy.core.barriers.model import get_barrier_model

MENU = '<nav><a href="/">Home</a> <a href="/a">A</a> <a href="/b">B</a></nav>'
BARRIERS = [
    (Status.ERROR_PAGE, "Sorry, we can't find that article", "It may have been moved or deleted."),
    (Status.ERROR_PAGE, "网页无法访问", "您打开的文章不存在，可能已被删除，请返回首页。"),
    (
        Status.ERROR_PAGE,
        "メンテナンスを実施しています",
        "ただいまサイトを停止しています。しばらくしてからアクセスしてください。",
    ),
    (Status.ERROR_PAGE, "Η σελίδα δεν βρέθηκε", "Η σελίδα που ζητήσατε δεν υπάρχει."),
    (
        Status.ERROR_PAGE,
        "Erro no servidor",
        "Ocorreu uma falha inesperada. Tente de novo em instantes.",
    ),
    (
        Status.BLOCKED,
        "Accès interdit",
        "Votre adresse IP a été bloquée pour des raisons de sécurité.",
    ),
    (Status.BLOCKED, "접근 권한이 없습니다", "로그인한 회원만 이 글을 볼 수 있습니다."),
    (Status.BLOCKED, "Your cookie choices", "Accept cookies from us and our partners to continue."),
]
NOTICES = [
    (
        "Library catalogue offline on 9 May",
        "The catalogue moves to a new server on 9 May, so that day's loans are extended by a week.",
    ),
    (
        "关于公积金系统暂停服务的通告",
        "因年度结息，6月30日全天暂停办理提取和贷款业务，7月1日起恢复。",
    ),
    (
        "Zufahrt zum Friedhof gesperrt",
        "Wegen Kanalarbeiten bleibt die Zufahrt bis zum 20. Juni gesperrt.",
    ),
]


def build_page(title, text, menu="", byline=""):
    return f"<title>{title}</title>{menu}<div><h1>{title}</h1>{byline}<p>{text}</p></div>"


@pytest.mark.parametrize("menu", ["", MENU])
@pytest.mark.parametrize(("status", "title", "text"), BARRIERS)
def test_barrier_has_no_content(status, title, text, menu):
    page = extract(build_page(title, text, menu))
    assert (page.status, page.text, page.markdown, page.articles) == (status, "", "", ())
    assert (page.confidence, page.next_page, page.paywalled) == (0, None, False)


@pytest.mark.parametrize(("title", "text"), NOTICES)
def test_notice_about_an_outage_is_ok(title, text):
    page = extract(build_page(title, text, MENU, "<div>2025-05-02</div>"))
    assert (page.status, page.text) == (Status.OK, text)


@pytest.mark.parametrize(
    ("http_status", "expected"),
    [(HTTPStatus.NOT_FOUND, Status.ERROR_PAGE), (HTTPStatus.FORBIDDEN, Status.BLOCKED)],
)
def test_stock_page_is_barrier(http_status, expected):
    values = {
        "code": http_status,
        "message": http_status.phrase,
        "explain": http_status.description,
    }
    assert extract(DEFAULT_ERROR_MESSAGE % values).status == expected


def test_challenge_without_visible_text_is_blocked():
    html = "<title>Checking your browser</title><script>startChallenge('/challenge')</script>"
    assert extract(html).status == Status.BLOCKED


def test_body_rule_overrides_barrier():
    page = extract(build_page(*BARRIERS[0][1:]), rules={"*": {"body": "p"}})
    assert (page.status, page.text) == (Status.OK, BARRIERS[0][2])


def test_long_article_does_not_load_model():
    get_barrier_model.cache_clear()
    case = load_case("status/about-errors-a")
    paragraphs = "".join(f"<p>{NOTICES[0][1]} Part {number}.</p>" for number in range(30))
    assert extract(case.body.decode().replace("</article>", paragraphs)).status == Status.OK
    assert get_barrier_model.cache_info().currsize == 0


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text(), min_size=1, max_size=4))
def test_message_probabilities_do_not_depend_on_other_texts(texts):
    classifier = get_barrier_model().message_classifier
    expected = [
        pytest.approx(classifier.predict_probabilities([text])[0].tolist()) for text in texts
    ]
    assert classifier.predict_probabilities(texts).tolist() == expected


def test_redirect_stub_is_empty():
    head = '<meta http-equiv="refresh" content="0; URL=new.html"><title>Redirecting</title>'
    page = extract(f'{head}<p>Redirecting to <a href="new.html">new.html</a>...</p>')
    assert (page.status, page.text) == (Status.EMPTY, "")


def test_short_reference_page_is_ok():
    sections = (
        "<h2>Synopsis</h2><pre>DROP CONNECTION name</pre><h2>Description</h2><p>Removes a"
        " connection to a server. Only its owner may run <code>DROP CONNECTION</code>.</p>"
        "<h2>Parameters</h2><p><code>IF EXISTS</code>: do not fail if it does not exist.</p>"
    )
    page = extract(f"<title>DROP CONNECTION</title><h1>DROP CONNECTION</h1>{sections}")
    assert page.status == Status.OK


def test_error_message_above_suggested_links_is_error_page():
    links = "".join(f'<li><a href="/{n}">{NOTICES[0][0]}, part {n}</a></li>' for n in range(12))
    html = build_page(*BARRIERS[0][1:], MENU) + f"<h2>Most read</h2><ul>{links}</ul>"
    assert extract(html).status == Status.ERROR_PAGE


SHORT_ARTICLES = {
    "ru": (
        "На набережной посадили липы",
        "Вдоль старого причала высадили тридцать деревьев из городского питомника.",
        "Поливать их до осени будут ученики соседней школы вместе с родителями.",
    ),
    "pl": (
        "Prom wraca na jezioro",
        "Po zimowym remoncie kadłuba prom znów kursuje między obiema przystaniami.",
        "Pierwszy rejs zaplanowano na sobotę, a rowery przewozi się bezpłatnie.",
    ),
    "el": (
        "Άνοιξε η νέα βιβλιοθήκη",
        "Το παλιό τελωνείο στεγάζει πλέον δέκα χιλιάδες τόμους και ένα αναγνωστήριο.",
        "Κάθε Σάββατο θα γίνονται εργαστήρια ζωγραφικής για τα παιδιά της γειτονιάς.",
    ),
    "uk": (
        "У парку відновили фонтан",
        "Майстри замінили труби та відчистили мармурову чашу, якій понад сто років.",
        "Увечері воду підсвічуватимуть, а поруч поставлять нові лавки.",
    ),
}


@pytest.mark.parametrize("language", SHORT_ARTICLES)
def test_short_undated_article_is_no_barrier(language):
    title, *paragraphs = SHORT_ARTICLES[language]
    page = extract(f"<title>{title}</title><h1>{title}</h1><p>{'<p>'.join(paragraphs)}")
    assert (page.status, page.text) == ("ok", "\n\n".join(paragraphs))
