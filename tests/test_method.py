"""The nine patent claims of the method."""

from itertools import compress

import pytest

from tests.pages import BEES, FERRY, build_page, build_paragraphs, build_story, join_paragraphs
from webtext_scrapy import extract
from webtext_scrapy.core.extractor import DocumentExtractor
from webtext_scrapy.core.source.preprocess import preprocess_html
from webtext_scrapy.core.titles.candidates import SUPPLIED, build_candidate
from webtext_scrapy.core.titles.matching import match_title

TITLE, OTHER_TITLE = "The ferry returns to the sound", "School bees survive the winter"
TWO_STORIES = build_page(
    f"<div><h2>{TITLE}</h2>{build_paragraphs(FERRY)}</div>"
    f"<div><h2>{OTHER_TITLE}</h2>{build_paragraphs(BEES)}</div>",
    "<title>Harbour News</title>",
)


def run_stages(html, titles=()):
    return DocumentExtractor(preprocess_html(html)).run_stages(titles).stages


def get_located_texts(html):
    """Return the locator's own result, before any block is classified."""
    stages = run_stages(html)
    return [*compress(stages.document.dom.nodes.block_texts, stages.location.content_mask)]


def find_matching_node(html, title):
    nodes = run_stages(html, [title]).location.titles.shortlist
    match = match_title(build_candidate(title, SUPPLIED, set()), nodes)
    return match and match[0]


def get_density(html, element_id):
    document = run_stages(html).document
    ids = [document.dom.nodes.elements[node].get("id") for node in document.subtrees.root_nodes]
    return document.density.scores[ids.index(element_id)]


def test_claim_1_each_title_has_own_body():
    result = extract(TWO_STORIES)
    assert [(article.title, article.text) for article in result.articles] == [
        (TITLE, join_paragraphs(FERRY)),
        (OTHER_TITLE, join_paragraphs(BEES)),
    ]
    assert result.text == join_paragraphs((TITLE, *FERRY, OTHER_TITLE, *BEES))


def test_claim_1_subheadings_stay_in_article():
    sections = (
        f"<h2>Fewer buses</h2>{build_paragraphs(BEES[:2])}<h2>More boats</h2><p>{BEES[2]}</p>"
    )
    result = extract(build_story(sections), titles="More boats")
    assert [article.title for article in result.articles] == ["The ferry returns"]
    assert (
        join_paragraphs((FERRY[1], "Fewer buses", *BEES[:2], "More boats", BEES[2])) in result.text
    )


def test_claim_1_body_follows_title():
    longer = f"<section>{build_paragraphs(BEES * 2)}</section>"
    assert get_located_texts(
        build_page(f"{longer}<h1>{TITLE}</h1><div>{build_paragraphs(FERRY)}</div>")
    ) == [*FERRY]


def test_claim_2_body_shares_ancestor_with_title():
    own = f"<div><h1>{TITLE}</h1><div>{build_paragraphs(FERRY)}</div></div>"
    teasers = '<p><a href="/more">Another story that you may also like to read today</a></p>' * 8
    longer = f"<div>{teasers}<div>{build_paragraphs((*BEES, BEES[0][:30]))}</div></div>"
    assert get_located_texts(build_page(f"<div><div>{own}</div><p>Share</p></div>{longer}")) == [
        *FERRY
    ]


def test_claim_3_headings_and_links_lower_density():
    templates = {
        "prose": "<p>{}</p>",
        "titles": "<h3>{}</h3>",
        "links": '<p><a href="/a">{}</a></p>',
    }
    html = build_page(
        "".join(
            f'<div id="{id}">{"".join(map(template.format, FERRY))}</div>'
            for id, template in templates.items()
        )
    )
    assert get_density(html, "prose") > get_density(html, "titles") > 0 > get_density(html, "links")


def test_claim_4_match_title_ignores_links():
    teaser = f'<h2><a href="/ferry">{TITLE}</a></h2>'
    assert find_matching_node(build_page(teaser + build_paragraphs(BEES)), TITLE) is None
    node = find_matching_node(
        build_page(f"{teaser}<div>{TITLE}</div>{build_paragraphs(FERRY)}"), TITLE
    )
    assert (node.text, node.source) == (TITLE, "text")


def test_claim_5_match_title_falls_back_to_most_relevant_node():
    assert find_matching_node(TWO_STORIES, "School bees survived a winter").text == OTHER_TITLE
    assert find_matching_node(TWO_STORIES, "Council raises the price of parking") is None


@pytest.mark.parametrize(
    ("title", "texts"), [(TITLE, FERRY), (OTHER_TITLE, BEES), (f"{OTHER_TITLE} - Harbour", BEES)]
)
def test_claim_6_supplied_title_selects_body(title, texts):
    assert extract(TWO_STORIES, titles=title).text == join_paragraphs(texts)


@pytest.mark.parametrize(
    ("markup", "source"),
    [
        *((f"<h{rank}>{{}}</h{rank}>", f"h{rank}") for rank in range(1, 6)),
        ('<div style="font-size:24px;font-weight:bold">{}</div>', "style"),
        ('<div class="news-title">{}</div>', "class"),
        ('<div class="x7">{}</div>', "class"),
    ],
)
def test_claim_7_markup_identifies_title(markup, source):
    sheet = "<style>.x7 { font-size: 26px; font-weight: bold }</style>"
    html = build_page(
        f"<div><div>Local stories of the week</div>{markup.format(TITLE)}"
        f"{build_paragraphs(FERRY)}</div>",
        sheet,
    )
    assert run_stages(html).location.titles.main_node.source == source
    assert extract(html).title == TITLE


def test_claim_7_unstyled_text_is_not_title():
    assert (
        extract(
            build_page(f'<div><div class="x7">{TITLE}</div>{build_paragraphs(FERRY)}</div>')
        ).title
        is None
    )


def test_claim_8_displayed_candidate_is_selected():
    result = extract(TWO_STORIES, titles=["Read more", "Parking costs more", OTHER_TITLE])
    assert (result.title, result.text) == (OTHER_TITLE, join_paragraphs(BEES))


def test_claim_8_unmatched_title_is_ignored():
    assert extract(build_story(), titles="Council raises the price of parking") == extract(
        build_story()
    )


def test_claim_9_noise_is_stripped_before_parsing():
    noise = "<script>track('<p>')</script><!-- <p>old</p> --><style>p { color: red }</style>"
    data = '<script type="application/ld+json">{"headline": "Ferry"}</script>'
    source = preprocess_html(build_story(noise, head=data))
    assert source.html.decode() == build_story("<script></script><style></style>", head=data)
    assert source.style_sheets == (b"p { color: red }",)
