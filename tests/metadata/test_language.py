"""`language`: declared, unless the body contradicts it."""

import pytest

from tests.annotated_pages import build_annotated_page
from webtext_scrapy.core.metadata import language

ENGLISH = "The ferry runs again, and the first crossing was full of people from the town. "
POLISH = "Prom znów pływa, a pierwszy rejs był pełen ludzi z całego miasta. "
CHINESE = "渡轮昨天复航，使用 Python 售票，首班船坐满了镇上的居民。"
JAPANESE = "フェリーは昨日運航を再開し、最初の便は町の人々で満員でした。"
RUSSIAN = "Паром снова ходит, и первый рейс был полон жителей города. "
ARABIC = "عادت العبارة إلى العمل وكانت الرحلة الأولى ممتلئة. "


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("EN_gb", ENGLISH, "en-GB"),
        ("zh-hant-tw", CHINESE, "zh-Hant-TW"),
        ("pl", POLISH, "pl"),
        ("ar-EG", ARABIC, "ar-EG"),
        ("en", CHINESE, "zh"),
        ("zh-CN", JAPANESE, "ja"),
        ("zh-CN", ENGLISH, "en"),
        ("en-US", RUSSIAN, "ru"),
        ("en", POLISH, "pl"),
        ("en", ARABIC, "ar"),
        ("", "여객선이 어제 운항을 재개했습니다. ", "ko"),
        ("", "Die Fähre fährt wieder, und die erste Überfahrt war voll. ", "de"),
        ("", CHINESE, "zh"),
        ("nb-NO", "Fergen går igjen, og den første turen var full av folk fra byen. ", "nb-NO"),
        ("", "12 34 ", None),
        ("{{ lang }}", POLISH, "pl"),
    ],
)
def test_language_is_declared_or_detected(lang, text, expected):
    assert build_annotated_page(f"<p>{text * 5}</p>", lang=lang).language == expected


def test_english_quotation_does_not_override_declaration():
    text = "Die Fähre fährt wieder, und die erste Überfahrt war voll. " * 3 + ENGLISH * 2
    assert build_annotated_page(f"<p>{text}</p>", lang="de").language == "de"


def test_later_declaration_replaces_contradicted_one():
    head = '<meta property="og:locale" content="pl_PL">'
    assert build_annotated_page(f"<p>{POLISH * 5}</p>", lang="en", head=head).language == "pl-PL"


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", ENGLISH, "en"),
        ("", ENGLISH, "en"),
        ("en", CHINESE, "zh"),
        ("zh", JAPANESE, "ja"),
        ("el-CY", "Το πλοίο ταξιδεύει ξανά από σήμερα. ", "el-CY"),
    ],
)
def test_evident_language_does_not_load_detector(monkeypatch, lang, text, expected):
    monkeypatch.delattr(language, "_load_detector")
    assert build_annotated_page(f"<p>{text * 5}</p>", lang=lang).language == expected
