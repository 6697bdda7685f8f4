import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.pages import build_page, build_paragraphs
from webtext_scrapy import extract
from webtext_scrapy.core.source.encoding import choose_encoding

CHINESE = "渡轮在船厂过了一个冬天，星期一重新开航，第一班就坐满了乘客。船员们预计今年夏天会很忙。"
RUSSIAN = "После зимы в доке паром в понедельник снова вышел в пролив, и свободных мест не было."
FRENCH = "Après un hiver en cale sèche, le bac a repris lundi la traversée, et il était déjà plein."
JAPANESE = "冬の間ドックに入っていたフェリーが月曜日に運航を再開し、最初の便は満席になりました。"


def encode_page(text, codec, meta=None):
    head = f'<meta charset="{meta}">' if meta else ""
    return (
        build_page(f"<article>{build_paragraphs([text])}</article>", head)
        .replace("©", "")
        .encode(codec)
    )


@pytest.mark.parametrize(
    ("text", "codec", "label", "meta"),
    [
        (CHINESE, "gbk", "gb2312", None),
        (CHINESE, "gbk", "iso-8859-1", None),
        (CHINESE, "gbk", None, "utf-8"),
        (CHINESE, "gbk", None, None),
        (CHINESE, "utf-8", "iso-8859-1", None),
        (CHINESE, "utf-8", None, "gb2312"),
        (CHINESE, "utf-16", None, "gbk"),
        (RUSSIAN, "cp1251", "iso-8859-1", "windows-1251"),
        (RUSSIAN, "cp1251", "iso-8859-1", None),
        (JAPANESE, "shift_jis", "iso-8859-1", None),
        (JAPANESE, "euc_jp", "windows-1252", None),
        (RUSSIAN, "koi8-r", "koi8-r", None),
        (FRENCH, "cp1252", "iso-8859-1", None),
        (FRENCH, "cp1252", None, "utf-8"),
        (FRENCH, "utf-8-sig", "iso-8859-1", None),
        (JAPANESE, "shift_jis", "no-such-charset", None),
    ],
)
def test_detected_encoding_overrides_false_label(text, codec, label, meta):
    assert extract(encode_page(text, codec, meta), encoding=label).text == text


def test_one_invalid_byte_keeps_label():
    body = encode_page(CHINESE, "utf-8").replace(b"Home", b"Ho\xffme")
    assert extract(body, encoding="utf-8").text == CHINESE


@given(
    st.text(st.characters(min_codepoint=0xA0, codec="utf-8"), min_size=1),
    st.sampled_from(["gbk", "latin-1", "big5", None]),
)
def test_utf8_is_detected_under_any_label(text, label):
    assert codecs.lookup(choose_encoding(f"<p>{text}</p>".encode(), label)).name == "utf-8"


@pytest.mark.parametrize("host", ["example.cn", "example.com", "example.jp", "example.gr"])
@pytest.mark.parametrize(
    "text", ["It’s 25°C today.", "The filter passes 5 µm.", "Größe ½ — “so” … ……… ———", FRENCH]
)
@pytest.mark.parametrize("label", ["windows-1252", "iso-8859-1"])
def test_correct_western_label_is_kept(label, text, host):
    assert choose_encoding(encode_page(text, "cp1252"), label, f"https://{host}/") == "cp1252"


@given(st.lists(st.text("abc ’°µéüß€", min_size=1, max_size=3), min_size=1, max_size=30))
def test_western_label_survives_isolated_high_bytes(words):
    body = f"<p>{'n '.join(words)} café über ½</p>".encode("cp1252")
    assert choose_encoding(body, "windows-1252", "https://example.cn/") == "cp1252"
