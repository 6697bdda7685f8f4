"""The features that lists and threads share. A record's *context* is its root without its anchor.

Most are the mean of a value over a group's records, and all such means are computed at once.
"""

import numpy as np

from webtext_scrapy.core.dom import tags
from webtext_scrapy.core.layout.text_statistics import DIGIT, SENTENCE_END
from webtext_scrapy.core.model.schema import FeatureNames, Features, build_feature_matrix
from webtext_scrapy.core.records.groups import RecordGroups
from webtext_scrapy.core.records.markers import PageMarkers
from webtext_scrapy.core.utils.arrays import (
    FloatArray,
    compute_prefix_sums,
    count_equal_values,
    get_range_sums,
    to_int_array,
)

_MIN_PROSE_LENGTH, _MAX_NAME_LENGTH = 40, 30
_LINK_FLAGS = tags.LINK | tags.ATTACHMENT
_ANCESTOR_FLAGS = {
    "in_item_tag": tags.ITEM, "in_main_tag": tags.MAIN, "in_aside_tag": tags.ASIDE | tags.FOOTER,
    "in_navigation_tag": tags.NAV | tags.HEADER,
}  # fmt: skip
_PARTS = ("anchor", "root", "context")
# The rows of `_measure_text_nodes`: lengths of some types of text, then counts of fields.
_TEXT_TYPES = ("text", "link", "prose", "sentence", "repeated", "digit", "heading")
_FIELD_TYPES = ("date", "author", "link", "label", "heading", "block", "image")
_LENGTHS, _COUNTS = slice(len(_TEXT_TYPES)), slice(len(_TEXT_TYPES), None)
_PROSE_ROW, _DATE_ROW = _TEXT_TYPES.index("prose"), _COUNTS.start + _FIELD_TYPES.index("date")
_NAME_TYPES = ("body", "post", "signature", "comment", "aside", "list", "item", "title")
# How many of `_NAME_TYPES` are also measured inside an anchor.
_INNER_NAME_COUNT = 3


def _format_names(template: str, values: FeatureNames) -> FeatureNames:
    return tuple(map(template.format, values))


_LENGTH_NAMES = _format_names("{}_length", _PARTS)
_VARIANCE_NAMES = _format_names("{}_length_variance", _PARTS)
_ANCHOR_RATIO_NAMES = _format_names("anchor_{}_ratio", _TEXT_TYPES[1:])
_CONTEXT_RATIO_NAMES = _format_names("context_{}_ratio", _TEXT_TYPES[1:])
_ANCHOR_SHARE_NAMES = _format_names("anchor_{}_share", _TEXT_TYPES[: _PROSE_ROW + 1])
_ROOT_SHARE_NAMES = _format_names("root_{}_share", _TEXT_TYPES[: _PROSE_ROW + 1])
_ANCHOR_COUNT_NAMES = _format_names("anchor_{}_count", _FIELD_TYPES)
_ROOT_COUNT_NAMES = _format_names("root_{}_count", _FIELD_TYPES)
_ROOT_PRESENCE_NAMES = _format_names("root_has_{}", _FIELD_TYPES)
_CONTEXT_PRESENCE_NAMES = _format_names("context_has_{}", _FIELD_TYPES)
_ANCHOR_MARKUP_NAMES = _format_names("anchor_named_{}", _NAME_TYPES)
_RECORD_MARKUP_NAMES = _format_names("record_named_{}", _NAME_TYPES)
_CONTAINER_MARKUP_NAMES = _format_names("container_named_{}", _NAME_TYPES)
_INNER_MARKUP_NAMES = _format_names("inner_named_{}", _NAME_TYPES[:_INNER_NAME_COUNT])


def compute_group_features(markers: PageMarkers, groups: RecordGroups) -> dict[str, FloatArray]:
    paths, roots = markers.paths, groups.roots
    text_values = _measure_text_nodes(markers)
    sums = compute_prefix_sums(text_values)
    names, values = build_feature_matrix({
        **_describe_text(markers, groups, sums),
        **_describe_structure(markers, groups, sums[_DATE_ROW]),
        **_describe_markup(markers, groups, text_values[0]),
    })  # fmt: skip
    features = dict(zip(names, groups.compute_means(values), strict=True))
    for name, variance_name in zip(_LENGTH_NAMES, _VARIANCE_NAMES, strict=True):
        features[variance_name] -= features[name] ** 2

    total_length, total_prose = sums[(0, _PROSE_ROW), -1]
    starts = sums[0, paths.starts[roots[groups.offsets[:-1]]]]
    ends = sums[0, paths.ends[roots[groups.offsets[1:] - 1]]]
    heading = paths.nodes.match_tags("h1").argmax()
    return features | {
        "size": np.log(groups.sizes),
        "start": starts / total_length,
        "end": ends / total_length,
        "coverage": features["root_text_share"] * (total_length + 1) / (ends - starts),
        "title_distance": (starts - sums[0, paths.starts[heading]]) * (heading > 0),
        "outside_prose": np.log1p(np.maximum(1 - features["root_prose_share"], 0) * total_prose),
    }


def _measure_text_nodes(markers: PageMarkers) -> FloatArray:
    """Return one row for each of `_TEXT_TYPES` and `_FIELD_TYPES`, and a column for each text."""
    blocks, paths, parents = markers.document.blocks, markers.paths, markers.text_parents
    text_blocks, text_lengths = markers.text_blocks, paths.nodes.text_lengths
    flags = to_int_array(paths.nodes.flags)[parents]
    is_link = flags & (_LINK_FLAGS | tags.FRAGMENT | tags.CONTROL) > 0
    is_heading, is_repeated = flags & tags.HEADING > 0, markers.repeat_counts > 1
    is_author = markers.match_names("author") | markers.is_user_link
    values = np.array([
        np.ones(len(parents)),
        is_link,
        ~is_link & ~is_repeated & (blocks.lengths > _MIN_PROSE_LENGTH)[text_blocks],
        (blocks.text.last_classes == SENTENCE_END)[text_blocks],
        is_repeated,
        (blocks.text.class_counts[DIGIT] / blocks.lengths)[text_blocks],
        is_heading,
        markers.is_date,
        (is_author | is_author[paths.parents])[parents] & (text_lengths < _MAX_NAME_LENGTH),
        flags & _LINK_FLAGS > 0,
        markers.repeat_counts > 2,
        is_heading,
        np.bincount(to_int_array(paths.nodes.block_offsets))[:-1],
        np.bincount(paths.nodes.image_offsets, None, len(parents) + 1)[:-1] > 0,
    ])  # fmt: skip
    # A text node has its part of its block's weighted length.
    weights = blocks.lengths / np.bincount(text_blocks, text_lengths)
    values[_LENGTHS] *= text_lengths * weights[text_blocks]
    return values


def _describe_text(markers: PageMarkers, groups: RecordGroups, sums: FloatArray) -> Features:
    """`sums` are the prefix sums of `_measure_text_nodes`."""
    by_node = get_range_sums(sums, markers.paths.starts, markers.paths.ends).astype("f4")
    anchors, roots = by_node.take(groups.anchors, 1), by_node.take(groups.roots, 1)
    contexts = np.maximum(roots - anchors, 0)
    log_lengths = np.log1p([anchors[0], roots[0], contexts[0]])
    # The mean of a value times this is the group's share of the page's total.
    scales = groups.sizes[groups.group_ids] / (sums[: _PROSE_ROW + 1, -1:] + 1)
    return {
        _LENGTH_NAMES: log_lengths,
        _VARIANCE_NAMES: log_lengths**2,
        "anchor_ratio": anchors[0] / roots[0],
        _ANCHOR_RATIO_NAMES: anchors[_LENGTHS][1:] / anchors[0],
        _CONTEXT_RATIO_NAMES: contexts[_LENGTHS][1:] / (contexts[0] + 1),
        _ANCHOR_SHARE_NAMES: anchors[: len(scales)] * scales,
        _ROOT_SHARE_NAMES: roots[: len(scales)] * scales,
        _ANCHOR_COUNT_NAMES: np.log1p(anchors[_COUNTS]),
        _ROOT_COUNT_NAMES: np.log1p(roots[_COUNTS]),
        _ROOT_PRESENCE_NAMES: roots[_COUNTS] > 0,
        _CONTEXT_PRESENCE_NAMES: contexts[_COUNTS] > 0,
    }


def _describe_structure(
    markers: PageMarkers, groups: RecordGroups, date_counts: FloatArray
) -> Features:
    """`date_counts` is the number of dates before each text node."""
    paths, anchors, roots = markers.paths, groups.anchors, groups.roots
    sizes = groups.sizes[groups.group_ids]
    # These weights turn a mean over records into a mean over adjacent pairs.
    pair_weights = sizes / np.maximum(sizes - 1, 1)
    pair_weights[groups.offsets[:-1]] = 0
    previous = np.arange(-1, len(anchors) - 1)
    dates_before, dates_after = date_counts[paths.starts[roots]], date_counts[paths.ends[roots]]
    keys = np.array([paths.parents[roots], paths.tag_paths[anchors], paths.class_paths[anchors]])
    is_same = keys == keys.take(previous, 1)
    return {
        "root_date_share": (dates_after - dates_before) * sizes / (date_counts[-1] + 1),
        # In a record of several siblings, the date lies between two roots.
        "gap_has_date": (dates_before > dates_after[previous]) * pair_weights,
        ("same_parent", "same_tag_path", "same_class_path"): is_same * pair_weights,
        # Above 1 if the group omits nodes that resemble its anchors.
        "tag_path_count_ratio": count_equal_values(paths.column_paths)[anchors] / sizes,
        "key_count_ratio": count_equal_values(markers.local_keys)[anchors] / sizes,
    }


def _describe_markup(markers: PageMarkers, groups: RecordGroups, lengths: FloatArray) -> Features:
    """`lengths` are those of the text nodes."""
    paths, anchors, roots = markers.paths, groups.anchors, groups.roots
    # The names of a wrapper around most of the page describe the layout, not the records.
    is_part = 5 * (paths.ends - paths.starts) < 4 * len(lengths)
    is_named = markers.match_each_name(_NAME_TYPES) & is_part
    counts = paths.sum_over_ancestors(is_named)
    anchor_counts, container_counts = counts.take(anchors, 1), counts.take(paths.parents[roots], 1)
    text_counts = counts[:_INNER_NAME_COUNT].take(markers.text_parents, 1)
    sums = compute_prefix_sums(np.vstack((lengths, text_counts * lengths)))
    totals = get_range_sums(sums, paths.starts[anchors], paths.ends[anchors])
    flags = to_int_array(paths.nodes.flags)[anchors]
    return {
        **{name: flags & flag > 0 for name, flag in _ANCESTOR_FLAGS.items()},
        "anchor_is_div": paths.nodes.match_tags("div")[anchors],
        **{f"root_is_{tag}": paths.nodes.match_tags(tag)[roots] for tag in ("p", "li", "tr")},
        _ANCHOR_MARKUP_NAMES: is_named.take(anchors, 1),
        _RECORD_MARKUP_NAMES: anchor_counts > container_counts,
        _CONTAINER_MARKUP_NAMES: container_counts > 0,
        _INNER_MARKUP_NAMES: totals[1:] / totals[0] - anchor_counts[:_INNER_NAME_COUNT],
    }
