"""Find an article's credited source (来源) and an official document's number (文号)."""

import re

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.tags import CAPTION
from webtext_scrapy.core.metadata.bylines import (
    BylineZone,
    get_short_blocks,
    get_text_parts,
    is_short_block,
)
from webtext_scrapy.core.metadata.dates.mentions import is_foreign_block
from webtext_scrapy.core.metadata.patterns import build_alternation
from webtext_scrapy.core.utils.text import normalize_whitespace

_CJK_SOURCE_LABEL = r"[来來]\s*源于?|[来來]自|稿源|出[处處]|[转轉][载載]?自|出典|출처"
_SOURCE_WORDS = build_alternation(
    "source quelle fuente fonte bron źródło zdroj källa kilde kaynak sumber nguồn источник "
    "джерело πηγή المصدر منبع"
)
_SOURCE_LABEL = re.compile(
    rf"(?:{_CJK_SOURCE_LABEL}|(?<![^\W\d])(?<![^\W\d] )(?i:{_SOURCE_WORDS}))"
    r"\s*(?:[:：]|(?<=源)\n)\s*"
)
# The source of a picture or of data is not the article's.
_OTHER_SOURCE = re.compile(r"(?:图|圖|图片|圖片|照片|数据|數據|视频|资金|經費|经费|项目|封面)$")
_SOURCE_NAME = re.compile(r"(?:[^\n|｜丨·•()（）【】\[\],，;；。]|(?<=\w)·(?=\w)){1,80}")
_NEXT_FIELD = re.compile(
    build_alternation(
        r"作者 [责責]任?[编編] [编編][辑輯] "
        r"[发發][布佈表](?:[时時][间間]|日期|[人者]|机构) 更新 [时時][间間] 日期 "
        r"[浏瀏][览覽] [点點][击擊] [阅閱][读讀] 访问 字[号號体體] 分享 打印 "
        r"[记記]者 \d{4}[-/.年]\d "
        r"(?<=[一-鿿》])\s \s[-–—/]\s \s\S+[:：]"
    )
)
# A title in its marks, or a name before the period that ends its line.
_ENCLOSED_NAME = re.compile(r"^《([^《》]*)》$|(\w{3})\.$")
_CAPTION_NAMES = re.compile(r"caption|photo|image|bild")
_EMPTY_SOURCES = ("未知", "不详", "暂无", "无", "null", "unknown")
_SOURCE_META_NAMES = ("contentsource", "source", "article:source", "dc.source")

_NUMBER_LABEL = re.compile(
    r"(?:[发發]\s*文\s*字\s*[号號]|文\s*件\s*[编編]\s*[号號]|文\s*[号號]|文書番号|문서번호"
    r"|(?i:(?:document|reference) (?:number|no\.)|aktenzeichen)(?=\s*:))\s*(?:[:：]|\n|$)\s*"
)
# 国办发〔2025〕12号, 国务院令第700号, 2025年第3号, 府環字第1140012345號.
_NUMBER_SUFFIX = (
    r"(?:[〔\[［【(（﹝]\s*(?:19|20)\d\d\s*[〕\]］】)）﹞]\s*第?|(?:19|20)\d\d\s*年\s*第|[令字]\s*[(（]?第)"
    r"\s*[\d一二三四五六七八九十百〇]{1,12}\s*[号號]"
)
_CITATION_WORDS = "[根依][据據]|[按依]照|[详詳参參][见見]|[废廢]止"
_DOCUMENT_NUMBER = re.compile(rf"(?!{_CITATION_WORDS})[一-鿿]{{0,20}}\s?{_NUMBER_SUFFIX}")
_NUMBER_HINT = re.compile(r"[号號호]|umber|o\.|zeichen")
_IDENTIFIER = re.compile(r"[^\n|:：]{0,30}\d[^\s|:：]{0,30}")
# The table of an official document's properties can be this many blocks before its title.
_PROPERTY_BLOCKS = 30


def find_source_name(article: ArticleRegion) -> str | None:
    blocks = get_short_blocks(article, *BylineZone)
    for block in blocks:
        text = "\n".join(get_text_parts(article, block))
        if ":" not in text and "：" not in text and "源" not in text:
            continue
        for label in _SOURCE_LABEL.finditer(text + "\n"):
            value = text[label.end() :] or _get_following_text(article, block)
            is_own = not _OTHER_SOURCE.search(text, 0, label.start())
            if is_own and (name := _parse_source(value)) and _is_own_block(article, block):
                return name
    values = filter(None, map(article.dom.structured_data.meta.get, _SOURCE_META_NAMES))
    return next(filter(None, map(_parse_source, values)), None)


def find_document_number(article: ArticleRegion) -> str | None:
    """Return a labelled number, or one that is a line of its own. Others are citations."""
    start, texts = article.title_blocks.start, article.nodes.block_texts
    preceding = range(max(start - _PROPERTY_BLOCKS, article.owned_blocks.start), start)
    blocks = get_short_blocks(article, BylineZone.BELOW_TITLE)
    blocks += [] if article.is_listing else [b for b in preceding if is_short_block(article, b)]
    blocks += [block for block in article.content_blocks[:10] if is_short_block(article, block)]
    unlabelled_number = None
    for block in blocks:
        if not _NUMBER_HINT.search(texts[block]):
            continue
        text = "\n".join(get_text_parts(article, block))
        if label := _NUMBER_LABEL.search(text):
            value = text[label.end() :] or _get_following_text(article, block)
            match = _DOCUMENT_NUMBER.match(value.replace("\n", "")) or _IDENTIFIER.match(value)
            if match:
                return normalize_whitespace(match[0])
        elif block not in preceding[:-3] and not is_foreign_block(article, block):
            match = _DOCUMENT_NUMBER.fullmatch(normalize_whitespace(texts[block]).strip("()（）"))
            unlabelled_number = unlabelled_number or (match and match[0])
    return unlabelled_number


def _parse_source(value: str) -> str | None:
    if not (match := _SOURCE_NAME.match(value.strip())) or "://" in match[0]:
        return None
    name = normalize_whitespace(_NEXT_FIELD.split(match[0], 1)[0]).strip(' -“”"')
    name = _ENCLOSED_NAME.sub(r"\1\2", name)
    is_name = any(map(str.isalpha, name)) and not name.endswith((":", "："))
    return name if is_name and name.lower() not in _EMPTY_SOURCES else None


def _get_following_text(article: ArticleRegion, block: int) -> str:
    """A table has the value of a label in the next block."""
    next_block = block + 1
    if next_block >= article.owned_blocks.stop or not is_short_block(article, next_block):
        return ""
    is_body = article.is_content_block(next_block) and not article.is_content_block(block)
    is_value = not is_body and next_block not in article.title_blocks
    return "\n".join(get_text_parts(article, next_block)) if is_value else ""


def _is_own_block(article: ArticleRegion, block: int) -> bool:
    node = article.nodes.block_nodes[block]
    is_caption = article.nodes.flags[node] & CAPTION or article.nodes.has_name(node, _CAPTION_NAMES)
    return not is_caption and not is_foreign_block(article, block)
