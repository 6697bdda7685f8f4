"""`paywalled`, and the removal of a paywall's prompt."""

import pytest

from tests.case_checks import load_case
from webtext_scrapy import Status, extract

DECLARATION = '<script type="application/ld+json">{"isAccessibleForFree": "False"}</script>'
PARAGRAPH = (
    "The harbour trust will dredge berth {} before the autumn, after two ferries touched the"
    " bottom at low tide and a third had to wait outside the wall for most of a night."
)
PROMPT = (
    '<div class="paywall"><p>Subscribe to read the rest of this story.</p><p>Get unlimited access'
    ' from $2 a month, and cancel at any time.</p><a href="/join">See the offers</a></div>'
)
NEWSLETTER = '<div><p>Get our free newsletter every Friday.</p><a href="/mail">Sign up</a></div>'


def build_article(paragraph_count, ending="", head=""):
    body = "".join(f"<p>{PARAGRAPH.format(number)}</p>" for number in range(paragraph_count))
    title = "Harbour trust orders dredging"
    return f"<title>{title}</title>{head}<article><h1>{title}</h1>{body}{ending}</article>"


@pytest.mark.parametrize("name", ["paywall-prompt-a", "paywall-prompt-b"])
def test_case_is_paywalled(name):
    assert extract(load_case(f"status/{name}").body).to_dict(["paywalled"]) == {"paywalled": True}


@pytest.mark.parametrize(
    ("paragraph_count", "ending", "head", "expected"),
    [
        (2, PROMPT, "", True),
        (15, PROMPT, "", True),
        (2, "", DECLARATION, True),
        (20, "<p>The minutes of the meeting then record that…</p>", DECLARATION, True),
        (20, "", DECLARATION, False),
        (2, "", "", False),
        (2, NEWSLETTER, "", False),
    ],
)
def test_paywalled_means_partial_text(paragraph_count, ending, head, expected):
    page = extract(build_article(paragraph_count, ending, head))
    assert (page.status, page.paywalled) == (Status.OK, expected)
    assert page.text.count("dredge berth") == paragraph_count
    assert "Subscribe" not in page.text
    assert "unlimited" not in page.markdown


def test_prompt_without_free_part_is_blocked():
    page = extract(build_article(0, PROMPT))
    assert (page.status, page.text, page.paywalled) == (Status.BLOCKED, "", True)


def test_sentence_about_subscriptions_stays():
    sentence = "Subscribers get unlimited access to the charts for $2 a month, the trust added."
    page = extract(build_article(2, f"<p>{sentence}</p>"))
    assert page.text.endswith(sentence)
    assert not page.paywalled
