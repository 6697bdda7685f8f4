"""Read the dates that a page states for programs: in JSON-LD, meta tags, scripts and its URL."""

import re

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.metadata.dates.context import DateContext
from webtext_scrapy.core.metadata.dates.mentions import UPDATE_LABEL, DateLabel
from webtext_scrapy.core.metadata.dates.parsing import parse_date_value
from webtext_scrapy.core.metadata.dates.times import DAY
from webtext_scrapy.core.metadata.json_ld import find_own_objects

_META_DATE = re.compile(r"date|publi|issued|creat(?:ed|e_?[at]|ion)|time$|modified")
_META_PUBLICATION = re.compile(r"publi(?:sh|cat)|pub[._-]?(?:date|time)|issued|release_?date")
_META_OTHER = re.compile(
    r"expir|valid|end|start|event|cache|access|render|generat|maketime|upload|video|_?id$"
)
_URL_DATE = re.compile(
    r"[/_=.-]t?((?:19|20)\d\d)(?:[/_-]?([01]\d)[/_-]?([0-3]\d)(?![0-9a-z])|/(\d\d?)/(\d\d?)/)"
)
_URL_NAMED_MONTH_DATE = re.compile(r"/(20\d\d)/([a-z]{3,9})/(\d\d?)/")
# An assignment or a JSON member, also inside a string. The literal prefixes keep the scan fast.
_SCRIPT_VALUE = rb"""\\?["']?\s?[:=]\s?(?:\\?["']([^"'\\]{8,40})|(1\d{9,12})\b)"""
_SCRIPT_PATTERNS = (
    re.compile(rb"ub(?:lish(?:ed)?|lication)?_?(?i:date|time|at|on|(?<=ed))" + _SCRIPT_VALUE),
    re.compile(rb"reate(?:d|ion)?_?(?i:date|time|at)" + _SCRIPT_VALUE),
    re.compile(rb"""document\.write(?:ln)?\([\w( ]{0,30}["'](20\d\d[^"'\\]{4,20})()"""),
)
_MAX_SCRIPT_BYTES = 100_000


def read_json_ld_date(article: ArticleRegion, context: DateContext, *keys: str) -> str:
    """Return the date of the first of `keys` in the objects that describe `article`, or ""."""
    for item in find_own_objects(article, *keys):
        value = next(filter(None, map(item.get, keys)), None)
        if isinstance(value, str | int) and (iso := parse_date_value(str(value), context)):
            return iso
    return ""


def read_meta_dates(dom: Dom, context: DateContext) -> dict[DateLabel, str]:
    """Return the first date with each label."""
    dates: dict[DateLabel, str] = {}
    for name, value in dom.structured_data.meta.items():
        if not ("date" in name or "time" in name or "ed" in name or value[:1].isdigit()):
            continue
        if _META_DATE.search(name) and not _META_OTHER.search(name):
            is_publication = _META_PUBLICATION.search(name)
            label = DateLabel.PUBLICATION if is_publication else DateLabel.UNLABELLED
            label = DateLabel.UPDATE if UPDATE_LABEL.search(name) else label
            if label not in dates and (iso := parse_date_value(value, context)):
                dates[label] = iso
    return dates


def read_url_date(dom: Dom) -> str:
    url = dom.url or dom.urls.page_url
    match = _URL_DATE.search(url) or _URL_NAMED_MONTH_DATE.search(url)
    return parse_date_value("-".join(filter(None, match.groups())), DateContext()) if match else ""


def read_script_date(dom: Dom, context: DateContext) -> str:
    """Return the publication date in the page's scripts, or "" if they name several days."""
    scripts = [
        item.content for item in dom.source.scripts if len(item.content) <= _MAX_SCRIPT_BYTES
    ]
    source = b"\n".join(scripts)[: 2 * _MAX_SCRIPT_BYTES]
    for pattern in _SCRIPT_PATTERNS:
        result = ""
        for match in pattern.finditer(source):
            iso = parse_date_value((match[1] or match[2]).decode(errors="replace"), context)
            if iso and result and iso[DAY] != result[DAY]:
                return ""
            result = result or iso
        if result:
            return result
    return ""
