"""Find the body's language: the declared one if the text agrees with it, else the detected one."""

import re
from functools import cache
from typing import TYPE_CHECKING

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.metadata.patterns import build_word_set

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_TAG = re.compile(r"\s*([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?(?![a-z0-9])")
_META_NAMES = ("content-language", "og:locale", "dc.language", "dcterms.language", "language")
_NON_LANGUAGES = build_word_set("und zxx mul mis utf")
# Country codes that pages mistake for language codes, and withdrawn codes that Java writes.
_CORRECTIONS = {"cn": "zh", "jp": "ja", "kr": "ko", "gr": "el", "ua": "uk", "cz": "cs", "dk": "da"}
_CORRECTIONS |= {"in": "id", "iw": "he"}
# Languages that the detector confuses with each other. The first is their general name.
_LANGUAGE_GROUPS = (
    "zh yue wuu", "en pcm", "ar ary arz", "he hbo", "el grc", "no nb nn", "id ms", "hr bs sr cnr",
    "tl fil",
)  # fmt: skip
_GROUP_NAMES = {name: group[:2] for group in _LANGUAGE_GROUPS for name in group.split()}
# Varieties whose standard text the detector reports under `_GROUP_NAMES`.
_VARIETIES = build_word_set("yue wuu pcm ary arz hbo grc")

_SAMPLE_CHARACTERS = 400
_MIN_PROBABILITY = 0.3
# Detection overrides a declaration only with this probability.
_MIN_OVERRIDE_PROBABILITY = 0.6
# Words that only English has. They are about 14% of English prose.
_ENGLISH_WORDS = build_word_set("the and that with this from are have which you your they were it")
_MIN_ENGLISH_RATIO = 0.05
# Without an English declaration, a quotation in another language's text must not suffice.
_MIN_UNDECLARED_ENGLISH_RATIO = 0.09
_HAN, _KANA = re.compile("[一-鿿]{4}"), re.compile("[ぁ-ゖ]")
# Scripts that one major language uses. Japanese precedes Chinese, whose characters it shares.
_SCRIPTS = {
    "ja": re.compile("[ぁ-ヿ][ぁ-ヿ一-鿿]*"),
    "zh": re.compile("[一-鿿]+"),
    "ko": re.compile("[가-힣]+"),
    "el": re.compile("[Ά-ώ]+"),
    "th": re.compile("[ก-๛]+"),
}
_MIN_SCRIPT_RATIO = 0.5
# The length of English text in UTF-8 bytes, per character.
_MAX_ENGLISH_BYTE_RATIO = 1.1


def find_language(article: ArticleRegion, text: str) -> str | None:
    declared_tags = _read_declared_tags(article)
    # The middle of a body is least likely to be a byline, a summary or code.
    start = max(len(text) - _SAMPLE_CHARACTERS, 0) // 2
    sample = text[start : start + _SAMPLE_CHARACTERS]
    if not sample or (declared_tags and _is_evidently_in(declared_tags[0], sample)):
        return next(iter(declared_tags), None)
    evident_language = _find_evident_language(sample, is_declared=bool(declared_tags))
    language, probability = (
        (evident_language, 1.0) if evident_language else _load_detector().classify(sample)
    )
    for tag in declared_tags:
        if _get_group(tag) == _get_group(language):
            return tag
    if language in _VARIETIES:
        language = _get_group(language)
    is_detected = language not in _NON_LANGUAGES and probability >= _MIN_PROBABILITY
    if not declared_tags:
        return language if is_detected else None
    is_detectable = evident_language or declared_tags[0].split("-")[0] in _load_detector().labels
    can_override = is_detectable and probability >= _MIN_OVERRIDE_PROBABILITY
    return language if is_detected and can_override else declared_tags[0]


def get_declared_language(dom: Dom) -> str | None:
    values = map(dom.structured_data.meta.get, _META_NAMES)
    return _normalize_tag(dom.root.get("lang") or next(filter(None, values), None))


@cache
def _load_detector() -> LanguageIdentifier:
    """Loading takes 0.4 s and 100 MB, so only a page that needs the detector imports it."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _is_evidently_in(tag: str, sample: str) -> bool:
    """A fast path for pages that correctly declare English or Chinese."""
    if tag.startswith("zh"):
        return bool(_HAN.search(sample)) and not _KANA.search(sample)
    return tag.startswith("en") and _compute_english_ratio(sample) > _MIN_ENGLISH_RATIO


def _find_evident_language(sample: str, *, is_declared: bool) -> str | None:
    """Return the language of `sample` if its script or its English words leave no doubt."""
    for language, pattern in () if sample.isascii() else _SCRIPTS.items():
        if sum(map(len, pattern.findall(sample))) > _MIN_SCRIPT_RATIO * len(sample):
            return None if language == "zh" and _KANA.search(sample) else language
    if is_declared:  # English quotations must not override a declaration.
        return None
    is_latin = len(sample.encode(errors="replace")) < _MAX_ENGLISH_BYTE_RATIO * len(sample)
    is_english = is_latin and _compute_english_ratio(sample) > _MIN_UNDECLARED_ENGLISH_RATIO
    return "en" if is_english else None


def _compute_english_ratio(sample: str) -> float:
    words = sample.lower().split()
    return sum(map(_ENGLISH_WORDS.__contains__, words)) / max(len(words), 1)


def _get_group(tag: str) -> str:
    language = tag.partition("-")[0]
    return _GROUP_NAMES.get(language, language)


def _read_declared_tags(article: ArticleRegion) -> list[str]:
    """Return the `lang` attributes around the body, nearest first, and then the page's tags."""
    container, data = article.nodes.elements[article.container_node], article.dom.structured_data
    values = [element.get("lang") for element in (container, *container.iterancestors())]
    values += [article.dom.root.get("xml:lang"), *map(data.meta.get, _META_NAMES)]
    return [*filter(None, map(_normalize_tag, (*values, *data.get_string_values("inLanguage"))))]


def _normalize_tag(value: str | None) -> str | None:
    match = _TAG.match(value.lower()) if value else None
    if match is None or match[1] in _NON_LANGUAGES:
        return None
    language, script, region = match.groups("")
    subtags = (_CORRECTIONS.get(language, language), script.title(), region.upper())
    return "-".join(filter(None, subtags))
