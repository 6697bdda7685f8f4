"""Find the updates of a live blog."""

import re
from statistics import fmean

from webtext_scrapy.core.article import ArticleRegion
from webtext_scrapy.core.dom.tags import HEADING
from webtext_scrapy.core.records.authors import read_authors
from webtext_scrapy.core.records.bodies import PostGroup, select_body_blocks
from webtext_scrapy.core.records.detector import Detection, RecordDetector
from webtext_scrapy.core.utils.arrays import BoolArray

MIN_UPDATE_COUNT = 3
# The first update starts within this many blocks after the content, if it is not part of it.
MAX_UPDATE_DISTANCE = 10
_MIN_PROBABILITY = 0.1
_MIN_TIMESTAMP_RATIO = 0.8
# A heading that shows a time and is shorter than this shows nothing else.
_MIN_TIMED_HEADING_LENGTH = 20
_LIVE_NAME = re.compile(r"(?<![a-z])live|ticker|timeline|zhibo")


def is_declared_live(article: ArticleRegion) -> bool:
    json_ld_objects = article.dom.structured_data.json_ld_objects
    return any(item.get("@type") == "LiveBlogPosting" for item in json_ld_objects)


def find_updates(
    detector: RecordDetector, article: ArticleRegion, is_timestamp: BoolArray
) -> PostGroup | None:
    """`is_timestamp` is a mask of the blocks that show a time."""
    scored_groups, markers, blocks = detector.body_groups, detector.markers, article.document.blocks
    groups, first_blocks = scored_groups.groups, scored_groups.first_blocks
    is_excluded = markers.match_names("comment") & (blocks.node_starts > article.title_blocks.stop)
    is_valid = (
        groups.compute_means(markers.paths.sum_over_ancestors(is_excluded)[groups.anchors]) < 0.5
    )
    is_valid &= scored_groups.compute_coverage(is_timestamp) >= _MIN_TIMESTAMP_RATIO
    is_valid &= (groups.sizes >= MIN_UPDATE_COUNT) & (first_blocks >= article.title_blocks.stop)
    is_valid &= first_blocks <= article.content_range.stop + MAX_UPDATE_DISTANCE
    detection = scored_groups.select_group(is_valid)
    if detection is None or detection.probability < _MIN_PROBABILITY:
        return None
    if not _is_live_blog(detection, article, is_timestamp):
        return None
    records = detection.records
    is_heading = blocks.get_tag_ratio(HEADING) > 0.5
    is_heading &= ~is_timestamp | (blocks.lengths >= _MIN_TIMED_HEADING_LENGTH)
    bodies = [
        sorted({*body, *(block for block in markers.get_blocks(texts) if is_heading[block])})
        for texts, body in zip(records.ranges, select_body_blocks(records), strict=True)
    ]
    return PostGroup(records, bodies, is_live_blog=True)


def _is_live_blog(detection: Detection, article: ArticleRegion, is_timestamp: BoolArray) -> bool:
    """Unless the page says so, updates start with their time, and unlike comments are unsigned."""
    nodes, records, root = article.nodes, detection.records, int(detection.roots[0])
    if is_declared_live(article) or any(
        nodes.has_name(node, _LIVE_NAME) for node in (root, nodes.parents[root])
    ):
        return True
    first_blocks = [records.markers.get_blocks(texts).start for texts in records.ranges]
    return (
        float(is_timestamp[first_blocks].mean()) >= _MIN_TIMESTAMP_RATIO
        and any(map(article.has_content, detection.anchors.tolist()))
        and fmean(map(bool, read_authors(records, is_optional=True))) < 0.5
    )
