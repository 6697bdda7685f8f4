"""Find the dates that a block displays, and describe each by its label and markup."""

import re
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.tags import ASIDE, CAPTION, ITEM, LINK, NAV, TIME
from webtext_scrapy.core.metadata.bylines import (
    OTHER_CONTENT_NAMES,
    get_text_parents,
    get_text_parts,
    has_wrapper_name,
    is_in_teaser,
    is_short_block,
)
from webtext_scrapy.core.metadata.dates.absolute import find_dates
from webtext_scrapy.core.metadata.dates.context import DateContext
from webtext_scrapy.core.metadata.dates.parsing import (
    MAX_DATE_CHARACTERS,
    parse_date_attributes,
    parse_year_month,
)
from webtext_scrapy.core.metadata.dates.relative import find_relative_date
from webtext_scrapy.core.metadata.dates.times import DAY, MONTH, DateMatch
from webtext_scrapy.core.metadata.patterns import build_alternation
from webtext_scrapy.core.metadata.ranking import select_features

# A date with more surrounding text than this is incidental.
_MAX_CONTEXT_CHARACTERS, _MAX_BODY_CONTEXT_CHARACTERS = 110, 40
_MAX_LABEL_CHARACTERS = 24
_DATELINE_BLOCKS, _MAX_DATELINE_OFFSET = 4, 60
_MIN_HEADLINE_BYTES = 20

_PUBLICATION_LABEL = re.compile(
    build_alternation(
        r"publi pubbli posted veröffentlich erstellt erschienen geschrieben "
        r"mise?_en_ligne \bdatum \bdate\b "
        "опублик опублік opublik dodano δημοσ yayın diterbit انتشار نشر प्रकाशित đăng เผยแพร่ "
        "发布 發布 發佈 发表 發表 时间 時間 日期 公開 掲載 投稿 입력 등록"
    )
)
UPDATE_LABEL = re.compile(
    build_alternation(
        r"updat modif \bedited \brevis \breview aktuali[sz] änder(?:t|ung) bearbeitet \bstand\b "
        "mise?_à_jour ac?tualiz aggiorn bijgewerkt [ou]pp?dater güncel обновл оновл diperbarui "
        "cập_nhật تحديث روزرسانی 更新 修改 수정"
    )
)
# Whole words only, because names contain them: Osborne, Max Born, USA Today.
_OTHER_EVENT_LABEL = re.compile(
    r"\b(?:(?<!\w )(?:today|born)|heute|deadline|expir\w+|until|since|joined|registered"
    r"|retrieved|accessed|abgerufen)\b(?!.*\b(?:by|von)\b)"
    r"|今天|今日|当前|截止|截至|有效|施行|实施|生效|废止|活动|报名|出生|引用|©"
)
# Chinese names an event after its date, as in a law's "adopted on".
_OTHER_EVENT_SUFFIX = re.compile(r"[^\s：:|]*?(?:通过|通過|批准|修正|修订|修訂|施行)")
_SELF_REFERENCE = re.compile(
    r"th(?:is|e) (?:page|article|entry|post)|diese[rs]? (?:seite|artikel|beitrag|eintrag)"
    r"|cette page|cet article|[本此][页頁]"
)
_OTHER_CONTENT_NAMES = re.compile(f"{OTHER_CONTENT_NAMES}|ticker|clock")
_FOREIGN_NAMES = re.compile(f"{_OTHER_CONTENT_NAMES.pattern}|sidebar")
_CAPTION_NAMES = re.compile(r"caption|credit")
_DATE_NAMES = re.compile(r"date|time|publi|posted")
_DATE_HINT = re.compile(r"[\d月’'](?:(?<=月)|(?<=[’'])\d\d|\d[\d./-]|[./-]\d|\d? [ก-ฮ])")
_SENTENCE_MARK = re.compile(r"[，。；]|[.!?]$(?<=[^\W\d]{4}.)")
_DATELINE_END = re.compile(r"\)?\s*[-–—|/:„“\"]|[.)] [A-ZÄÖÜ]|[电電讯訊]")


class DateLabel(StrEnum):
    """What the text or markup around a date says about it."""

    PUBLICATION = auto()
    UPDATE = auto()
    UNLABELLED = auto()
    # An unknown label, a second date, a dateline, or a date among many words.
    INCIDENTAL = auto()


class DateMention(NamedTuple):
    iso: str
    label: DateLabel
    features: Sequence[str] = ()


def find_date_mentions(
    article: ArticleRegion, block: int, context: DateContext
) -> list[DateMention]:
    nodes = article.nodes
    if not is_short_block(article, block):
        return _find_dateline(article, block, context)
    raw_text = nodes.block_texts[block]
    has_hint = _DATE_HINT.search(raw_text)
    # "3 hours ago" and "7:41 AM" often have the date in an attribute.
    if not has_hint and not _has_date_markup(article, block):
        return []
    parts = get_text_parts(article, block)
    text = " ".join(parts)
    matches = find_dates(text, context) if has_hint else []
    matches, names = _apply_markup(article, block, parts, matches, context)
    if not matches and has_hint and len(parts) > 1 and not text.isascii():
        # Word processors split a number between elements.
        text = "".join(parts)
        matches = find_dates(text, context)
    if not matches:
        month = parse_year_month(text, context)
        return [DateMention(month, DateLabel.INCIDENTAL, ["month_only"])] if month else []
    return _describe_matches(article, block, text, matches, names, context)


def find_relative_mentions(
    article: ArticleRegion, block: int, context: DateContext
) -> list[DateMention]:
    """Return the relative or year-less date of a short `block`."""
    text = " ".join(get_text_parts(article, block))
    if len(text) > MAX_DATE_CHARACTERS or not (match := find_relative_date(text, context)):
        return []
    # A bare "Today" is as often a menu entry or a section name.
    if text.isalpha() and text.isascii() and not _has_date_markup(article, block):
        return []
    return _describe_matches(article, block, text, [match], {}, context)


def is_foreign_block(article: ArticleRegion, block: int) -> bool:
    """Whether `block` can belong to a comment, a teaser or a sidebar."""
    return bool(find_foreign_feature(article, block))


def find_foreign_feature(article: ArticleRegion, block: int) -> str:
    """Return the strongest reason why `block` may not belong to `article`, or ""."""
    flags, node = article.nodes.flags, article.nodes.block_nodes[block]
    has_foreign_name = has_wrapper_name(article, node, _FOREIGN_NAMES)
    if has_foreign_name and has_wrapper_name(article, node, _OTHER_CONTENT_NAMES):
        return "in_other_content"
    if _is_list_entry(article, block) or is_in_teaser(article, block):
        return "in_teaser"
    is_aside = flags[node] & (NAV | ASIDE) & ~flags[article.container_node]
    return "in_sidebar" if has_foreign_name or is_aside else ""


def _describe_matches(
    article: ArticleRegion,
    block: int,
    text: str,
    matches: list[DateMatch],
    element_names: dict[int, str],
    context: DateContext,
) -> list[DateMention]:
    nodes, node = article.nodes, article.nodes.block_nodes[block]
    is_credit = matches[0].start and nodes.has_name(node, _CAPTION_NAMES)
    is_caption = nodes.flags[node] & CAPTION or is_credit
    if is_caption and not any(nodes.flags[n] & TIME for n in get_text_parents(article, block)):
        return []
    is_content = article.is_content_block(block)
    is_self_reference = _SELF_REFERENCE.search(text.lower())
    if is_content and _SENTENCE_MARK.search(text) and not is_self_reference:
        return _find_dateline(article, block, context)
    context_length = len(text) - sum(match.end - match.start for match in matches)
    max_length = _MAX_BODY_CONTEXT_CHARACTERS if is_content else _MAX_CONTEXT_CHARACTERS
    is_verbose = context_length > max_length
    mentions: list[DateMention] = []
    previous_end = 0
    for start, end, iso in matches:
        label = text[max(previous_end, start - _MAX_LABEL_CHARACTERS) : start].lower()
        label, previous_end = label or _get_preceding_label(article, block), end
        names = element_names.get(start, "")
        date_label = _classify_label(label, names, is_only_date=len(matches) == 1)
        if not iso or date_label is None:
            continue
        is_second = any(item.label is not DateLabel.UPDATE for item in mentions)
        if date_label is DateLabel.UNLABELLED:
            if _OTHER_EVENT_SUFFIX.match(text, end):
                continue
            date_label = DateLabel.INCIDENTAL if is_verbose or is_second else date_label
        features = select_features(
            in_content=is_content,
            second_in_block=is_second,
            inside_long_text=is_verbose and start,
            whole_block=not context_length,
            self_reference=is_self_reference,
            has_time="T" in iso,
            date_class=names and _DATE_NAMES.search(names),
            month_only=len(iso) < DAY.stop,
        )
        mentions.append(DateMention(iso, date_label, features))
    return mentions


def _is_list_entry(article: ArticleRegion, block: int) -> bool:
    """Whether `block` is a list item with a link to another page, and a date outside the link."""
    flags = article.nodes.flags
    if not flags[article.nodes.block_nodes[block]] & ITEM:
        return False
    pairs = zip(get_text_parts(article, block), get_text_parents(article, block), strict=True)
    link_text = "".join(part for part, parent in pairs if flags[parent] & LINK)
    return len(link_text.encode()) >= _MIN_HEADLINE_BYTES and not _DATE_HINT.search(link_text)


def _classify_label(label: str, element_names: str, *, is_only_date: bool) -> DateLabel | None:
    """Return None for the date of another event. `label` has priority over `element_names`."""
    if label:
        # In "By Max Born, 17 March 2025", the comma ends the name.
        label = label.rpartition(", ")[2] if label.startswith(("by ", "von ")) else label
        if _OTHER_EVENT_LABEL.search(label):
            return None
        if UPDATE_LABEL.search(label):
            return DateLabel.UPDATE
        if _PUBLICATION_LABEL.search(label):
            return DateLabel.PUBLICATION
    if "publi" in element_names:
        return DateLabel.PUBLICATION
    # The hAtom format requires "updated", so blogs also put it on their only date.
    if "modified" in element_names or ("updated" in element_names and not is_only_date):
        return DateLabel.UPDATE
    return DateLabel.INCIDENTAL if label.rstrip().endswith((":", "：")) else DateLabel.UNLABELLED


def _get_preceding_label(article: ArticleRegion, block: int) -> str:
    """A table or a description list has the label of a date in the preceding block."""
    if not block or block - 1 in article.title_blocks:
        return ""
    nodes, parents = article.nodes, article.nodes.parents
    previous_parent, parent = (parents[node] for node in nodes.block_nodes[block - 1 : block + 1])
    if previous_parent != parent and parents[previous_parent] != parents[parent]:
        return ""
    label = nodes.block_texts[block - 1].strip()
    is_label = len(label) <= _MAX_LABEL_CHARACTERS and not _DATE_HINT.search(label)
    return label.lower() if is_label else ""


def _find_dateline(article: ArticleRegion, block: int, context: DateContext) -> list[DateMention]:
    """Find the date that opens a long block: "Berlin, 3 May 2024 – " or "Posted on 3 May 2024"."""
    is_opening = block in article.content_blocks[:_DATELINE_BLOCKS]
    if not is_opening and article.is_content_block(block):
        return []
    text = article.nodes.block_texts[block].lstrip()[: 2 * MAX_DATE_CHARACTERS]
    matches = find_dates(" ".join(text.split()), context) if _DATE_HINT.search(text) else []
    if not matches or not matches[0].iso or matches[0].start > _MAX_DATELINE_OFFSET:
        return []
    (start, end, iso), text = matches[0], " ".join(text.split())
    label = text[:start].lower()
    if not is_opening and (_PUBLICATION_LABEL.search(label) or _SELF_REFERENCE.match(label)):
        return [DateMention(iso, DateLabel.PUBLICATION, ["long_block"])]
    is_dateline = is_opening and _DATELINE_END.match(text, end)
    return [DateMention(iso, DateLabel.INCIDENTAL, ["dateline"])] if is_dateline else []


def _apply_markup(
    article: ArticleRegion,
    block: int,
    parts: list[str],
    matches: list[DateMatch],
    context: DateContext,
) -> tuple[list[DateMatch], dict[int, str]]:
    """Add the dates in attributes. Also return each date's element names, by its start offset."""
    nodes, end = article.nodes, -1
    element_names: dict[int, str] = {}
    for part, node in zip(parts, get_text_parents(article, block), strict=True):
        start, end = end + 1, end + 1 + len(part)
        index = next((i for i, m in enumerate(matches) if m.start < end and start < m.end), None)
        if index is None and not _is_date_element(article, node):
            continue
        if nodes.flags[node] & TIME:
            node = nodes.get_ancestor_cache("time")[node]
        iso = parse_date_attributes(nodes.elements[node], context)
        if index is None and iso:
            matches = sorted([*matches, DateMatch(start, end, iso)])
        elif index is not None and _is_refinement(iso, matches[index].iso):
            matches[index] = matches[index]._replace(iso=iso)
        tag, classes, roles, *_ = nodes.get_signature(node)
        offset = start if index is None else matches[index].start
        element_names[offset] = f"{tag} {classes} {roles}".lower()
    return matches, element_names


def _is_refinement(attribute_iso: str, displayed_iso: str) -> bool:
    """Some pages display the publication date in an element whose attribute is the update."""
    is_as_precise = len(attribute_iso) >= len(displayed_iso)
    return is_as_precise and attribute_iso.startswith(displayed_iso[MONTH])


def _has_date_markup(article: ArticleRegion, block: int) -> bool:
    """Only the last text node is tested: a label or a name precedes a date."""
    nodes = article.nodes
    return _is_date_element(article, nodes.text_parents[nodes.block_offsets[block + 1] - 1])


def _is_date_element(article: ArticleRegion, node: int) -> bool:
    tag, classes, roles, *_ = article.nodes.get_signature(node)
    is_time = article.nodes.flags[node] & TIME or tag == "abbr" or "time" in tag
    return bool(is_time or ((classes or roles) and _DATE_NAMES.search(classes + roles)))
