"""Parse the names in a Chinese, Japanese or Korean byline, which has no letter case."""

import re

from webtext_scrapy.core.metadata.patterns import build_alternation

_REPORTER = build_alternation("记者 記者 通讯员 通訊員")
_AUTHOR = build_alternation(r"作\s?者 撰[文稿]人? 执笔人? 執筆 著者 筆者 文(?<!\w文)")
_SEPARATOR = r"\s*[:：/／|｜丨]\s*"
_LABEL = re.compile(
    rf"(?P<label>{_AUTHOR}{_SEPARATOR})|(?:作者(?<!\w作者)|{_REPORTER})(?P<separator>{_SEPARATOR}|\s+)?"
)
# Every label contains one of these characters.
CJK_LABEL_CHARACTER = re.compile("[者文撰笔筆员員기특]")
_TOKEN = re.compile(r"([\s、，,]*)([\w·•.-]+)(\s*[:：])?")
# What follows a name, with or without a space.
_NAME_TERMINATOR = re.compile(
    build_alternation(
        rf"{_REPORTER} 来源 來源 编辑 編輯 责任 責任 责编 报道 報導 報道 实习 见习 时间 時間 日期 "
        r"发布 發布 浏览 瀏覽 点击 點擊 阅读 閱讀 字号 字体 分享 评论 审核 校对 简介 专栏 "
        r"[摄攝]影?$ [图圖]$ \d{4}"
    )
)
_PHOTO_CREDIT = re.compile(r"\s*/?[摄攝](?:影(?!\s*[:：/／]|[报報记記])|(?!\w))")
_PERSON_NAME = re.compile(r"[^\W\d_a-zA-Z]{2,4}(?:[·•][^\W\d_]{1,8}){0,2}")
_KOREAN_CREDIT = re.compile(r"(?<!\w)(\w{2,4}) (?:기자|특파원)(?!\w)")
# After the first name, a word of this many characters is more often a button label.
_BUTTON_LABEL_LENGTH = 4
_CLOSING_MARKS = ("", *"）)/／】、")


def find_cjk_names(text: str) -> list[str]:
    """Return the names after 作者, 记者 and similar labels, but no editors or photographers."""
    if not CJK_LABEL_CHARACTER.search(text):
        return []
    return [
        name for label_match in _LABEL.finditer(text) for name in _read_names_after(label_match)
    ] or _KOREAN_CREDIT.findall(text)


def _read_names_after(label_match: re.Match[str]) -> list[str]:
    text, offset = label_match.string, label_match.end()
    names: list[str] = []
    while token := _TOKEN.match(text, offset):
        separator, word, colon = token.groups()
        terminator = _NAME_TERMINATOR.search(word)
        name = word[: terminator.start()] if terminator else word
        if not name or (colon and not terminator):
            break
        if names:
            is_name = bool(_PERSON_NAME.fullmatch(name)) and (
                len(name) != _BUTTON_LABEL_LENGTH or "、" in separator
            )
        else:
            # After a label anything is a name. With nothing between, 记者 may begin a sentence.
            is_closed = terminator or text[token.end() : token.end() + 1] in _CLOSING_MARKS
            is_name = bool(
                label_match["label"]
                or (_PERSON_NAME.fullmatch(name) and (label_match["separator"] or is_closed))
            )
        if not is_name:
            break
        names.append(name)
        offset = token.start(2) + len(name)
    return [] if _PHOTO_CREDIT.match(text, offset) else names
