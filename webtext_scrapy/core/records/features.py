"""The features of candidate groups. None depends on a language or on another model."""

import re
from collections.abc import Mapping

import numpy as np

from webtext_scrapy.core.model.schema import FeatureMatrix, build_feature_matrix
from webtext_scrapy.core.records.group_features import compute_group_features
from webtext_scrapy.core.records.groups import RecordGroups
from webtext_scrapy.core.records.markers import PageMarkers
from webtext_scrapy.core.records.paths import combine_hashes, hash_strings, number_occurrences
from webtext_scrapy.core.utils.arrays import FloatArray, count_equal_values
from webtext_scrapy.core.utils.text import match_texts

_URL_PATTERNS = {
    "url_document": re.compile(r"\.(?:pdf|docx?|xlsx?)\b", re.IGNORECASE),
    "url_number": re.compile(r"[0-9][0-9][0-9]"),
    "url_slug": re.compile(r"-\w++-\w++-"),
}
_MAX_URL_REPEATS = 5


def compute_entry_features(markers: PageMarkers, groups: RecordGroups) -> FeatureMatrix:
    """`groups` is the result of `find_link_groups`."""
    references, items = markers.links.references, groups.items
    url_hashes = hash_strings(reference.partition("#")[0] for reference in references)
    by_link = {
        "has_text": markers.links.has_text,
        "url_length": np.log1p([*map(len, references)]),
        "url_repeats": np.minimum(count_equal_values(url_hashes), _MAX_URL_REPEATS),
        **{name: match_texts(references, pattern) for name, pattern in _URL_PATTERNS.items()},
    }
    features = compute_group_features(markers, groups)
    features.update(
        zip(by_link, groups.compute_means(np.array([*by_link.values()])[:, items]), strict=True)
    )
    is_first = number_occurrences(combine_hashes(groups.group_ids, url_hashes[items])) == 0
    features["url_distinct"] = groups.compute_means(is_first)
    url_counts = features["url_distinct"] * groups.sizes
    return _build_matrix(features, {
        "size": url_counts,
        "title_mass": url_counts * np.expm1(features["anchor_length"]),
        "dated_size": url_counts * features["root_has_date"],
        "record_mass": url_counts * np.expm1(features["root_length"]),
    })  # fmt: skip


def compute_post_features(markers: PageMarkers, groups: RecordGroups) -> FeatureMatrix:
    """`groups` is the result of `find_body_groups`."""
    features = compute_group_features(markers, groups)
    mass = features["anchor_prose_share"] * (groups.sizes > 1)
    return _build_matrix(features, {
        "prose": mass,
        "dated_prose": mass * features["context_has_date"],
        "signed_prose": mass * features["context_has_author"],
        "dated_size": groups.sizes * features["context_has_date"] * features["context_has_author"],
    })  # fmt: skip


def _build_matrix(
    features: dict[str, FloatArray], ranked_values: Mapping[str, FloatArray]
) -> FeatureMatrix:
    """Each of `ranked_values` is divided by its maximum over the page's groups."""
    relative = {f"relative_{name}": row / (row.max() or 1) for name, row in ranked_values.items()}
    return build_feature_matrix(dict((features | relative).items()))
