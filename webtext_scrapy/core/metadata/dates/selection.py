"""Select the dates of publication and modification among declared, displayed and URL dates."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta, timezone

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.document import Dom
from webtext_scrapy.core.metadata.bylines import BylineZone, get_short_blocks
from webtext_scrapy.core.metadata.dates.candidates import (
    DateCandidate,
    DateSource,
    find_distant_blocks,
    search_dates,
)
from webtext_scrapy.core.metadata.dates.context import build_date_context
from webtext_scrapy.core.metadata.dates.declared import read_json_ld_date, read_meta_dates
from webtext_scrapy.core.metadata.dates.mentions import (
    DateLabel,
    find_date_mentions,
    is_foreign_block,
)
from webtext_scrapy.core.metadata.dates.parsing import parse_date_value
from webtext_scrapy.core.metadata.dates.times import DAY, MAX_OFFSET_HOURS
from webtext_scrapy.core.metadata.ranking import (
    Candidate,
    MetadataModel,
    load_metadata_model,
    select_value,
)

_OFFSET_STEP = timedelta(minutes=30)
# A URL that was created for a draft can precede the publication by this many days.
_MAX_DRAFT_DAYS = 60
# From this many distinct days on, a source is a list of other pages.
_LIST_DAY_COUNT = 3


def find_published(article: ArticleRegion, model: MetadataModel | None = None) -> str | None:
    candidates: list[DateCandidate] = []
    ranker = (model or load_metadata_model()).date_ranker
    day = select_value(ranker, iterate_date_rounds(article, candidates))
    # The most precise value, but never the time of an update.
    agreeing = [item for item in candidates if item.iso[DAY] == day]
    agreeing = [item for item in agreeing if item.label is not DateLabel.UPDATE] or agreeing
    # A comment or a teaser of the same day has another time.
    agreeing = [item for item in agreeing if not item.is_foreign] or agreeing
    return max((item.iso for item in agreeing), key=len, default=None)


def iterate_date_rounds(
    article: ArticleRegion, candidates: list[DateCandidate]
) -> Iterator[list[Candidate[str]]]:
    """Extend `candidates` by each round of the search, and yield the days with their features."""
    for additions in filter(None, search_dates(article)):
        candidates += additions
        _localize_declared_dates(candidates)
        yield compute_date_features(candidates)


def find_declared_published(dom: Dom) -> str | None:
    """Return the publication date of a page that displays no text."""
    context = build_date_context(dom)
    values = dom.structured_data.get_string_values("datePublished")
    meta_date = read_meta_dates(dom, context).get(DateLabel.PUBLICATION)
    return meta_date or (parse_date_value(values[0], context) if values else "") or None


def find_modified(article: ArticleRegion) -> str | None:
    context = build_date_context(article.dom)
    if iso := read_json_ld_date(article, context, "dateModified"):
        return iso
    if iso := read_meta_dates(article.dom, context).get(DateLabel.UPDATE, ""):
        return iso
    for block in (*get_short_blocks(article, *BylineZone), *find_distant_blocks(article)):
        for iso, label, _ in find_date_mentions(article, block, context):
            if label is DateLabel.UPDATE and not is_foreign_block(article, block):
                return iso
    return None


def compute_date_features(candidates: list[DateCandidate]) -> list[Candidate[str]]:
    """Add each candidate's relation to the first date of every other role."""
    role_days = {item.role: item.iso[DAY] for item in reversed(candidates)}
    day_counts = Counter(
        source for source, _ in {(item.source, item.iso[DAY]) for item in candidates}
    )
    days = sorted({item.iso[DAY] for item in candidates})
    page_day_count = min(len(days), _LIST_DAY_COUNT)
    result: list[Candidate[str]] = []
    for item in candidates:
        day, role, source = item.iso[DAY], item.role, item.source
        features = ["bias", source, role, f"{source}:{item.label}", *item.features]
        features.append(f"{source}:day_count={min(day_counts[source], _LIST_DAY_COUNT)}")
        features += [
            f"{role}:page_day_count={page_day_count}",
            f"{role}:{_get_extremum(day, days)}",
        ]
        if role == "declared" and item.iso.endswith("+00:00"):
            features.append(f"utc:{_compare_days(day, role_days.get('byline', day))}:byline")
        features += (
            f"{role}:{_compare_days(day, other_day)}:{other_role}"
            for other_role, other_day in role_days.items()
            if other_role != role or other_day != day
        )
        result.append((day, features))
    return result


def _get_extremum(day: str, sorted_days: list[str]) -> str:
    return "earliest" if day == sorted_days[0] else "latest" if day == sorted_days[-1] else "inner"


def _compare_days(day: str, other_day: str) -> str:
    if day == other_day:
        return "equals"
    if min(len(day), len(other_day)) < DAY.stop:
        return "overlaps" if day.startswith(other_day) or other_day.startswith(day) else "differs"
    day_count = (date.fromisoformat(day) - date.fromisoformat(other_day)).days
    if abs(day_count) == 1:
        return "adjoins"
    if sorted(day.split("-")) == sorted(other_day.split("-")):
        return "transposes"
    relation = "precedes" if day_count < 0 else "follows"
    return f"far_{relation}" if abs(day_count) > _MAX_DRAFT_DAYS else relation


def _localize_declared_dates(candidates: list[DateCandidate]) -> None:
    """Convert a declared UTC time that the byline displays on another day."""
    displayed = next((item.iso for item in candidates if item.role == "byline"), "")
    for index, item in enumerate(candidates) if "T" in displayed else ():
        is_declared = item.source in (DateSource.JSON_LD, DateSource.META)
        if is_declared and "T" in item.iso and item.iso[DAY] != displayed[DAY]:
            candidates[index] = item._replace(iso=_convert_to_local_time(item.iso, displayed))


def _convert_to_local_time(declared: str, displayed: str) -> str:
    """Return the UTC instant `declared` in the zone of `displayed`, if they are one instant."""
    instant, local = datetime.fromisoformat(declared), datetime.fromisoformat(displayed)
    if instant.utcoffset() != timedelta():
        return declared
    offset = local.replace(second=0, tzinfo=None) - instant.replace(second=0, tzinfo=None)
    if offset % _OFFSET_STEP or abs(offset) > timedelta(hours=MAX_OFFSET_HOURS):
        return declared
    precision = "seconds" if instant.second or declared.count(":") > 2 else "minutes"
    return instant.astimezone(timezone(offset)).isoformat(timespec=precision)
