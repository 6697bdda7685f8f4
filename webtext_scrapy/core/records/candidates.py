"""The keys that group links into candidate lists, and text containers into candidate threads."""

import numpy as np

from webtext_scrapy.core.dom.tags import CONTROL, HEADING, LINK
from webtext_scrapy.core.records.groups import RecordGroups, find_groups
from webtext_scrapy.core.records.markers import PageMarkers
from webtext_scrapy.core.records.paths import (
    combine_hashes,
    concatenate_ranges,
    hash_name_tokens,
    number_occurrences,
)
from webtext_scrapy.core.utils.arrays import IntArray, compute_prefix_counts, to_int_array


def find_link_groups(markers: PageMarkers) -> RecordGroups:
    """The items of the result are indexes into `markers.links`."""
    paths, links = markers.paths, markers.links
    nodes, distances, shapes = links.nodes, links.ancestor_distances, markers.url_shapes
    tag_paths = combine_hashes(paths.tag_paths[nodes], distances)
    column_paths = combine_hashes(paths.column_paths[nodes], distances)
    sibling_keys = combine_hashes(paths.parents[nodes], distances)
    base_keys = [
        tag_paths,
        combine_hashes(tag_paths, shapes),
        combine_hashes(column_paths, number_occurrences(sibling_keys)),
        combine_hashes(column_paths, number_occurrences(sibling_keys[::-1])[::-1], distances),
        combine_hashes(paths.class_paths[nodes], distances),
        # These two ignore wrappers that only some records have.
        combine_hashes(shapes, links.has_text.astype(np.intp)),
        combine_hashes(paths.classes[nodes], markers.local_keys[paths.parents[nodes]], distances),
    ]
    items, keys = np.tile(links.indexes, len(base_keys)), np.concatenate(base_keys)
    groups = find_groups(paths, nodes, items, keys)
    # Lists in different containers can have the same path.
    container_keys = combine_hashes(groups.group_ids, paths.parents[groups.roots])
    items, keys = np.concatenate((items, groups.items)), np.concatenate((keys, container_keys))
    # A listing's last page can have one entry, which only a date beside it identifies.
    is_date = np.pad(markers.is_date, 1)
    may_be_single = links.has_text & (is_date[paths.starts[nodes]] | is_date[paths.ends[nodes] + 1])
    return find_groups(paths, nodes, items, keys, may_be_single)


def find_body_groups(markers: PageMarkers) -> RecordGroups:
    """The items of the result are nodes."""
    paths, nodes = markers.paths, markers.paths.nodes
    all_nodes = np.arange(len(paths.parents))
    is_candidate = to_int_array(nodes.flags) & (LINK | CONTROL | HEADING) == 0
    is_candidate &= markers.document.blocks.is_node_dominant & (all_nodes > 0)
    candidates = all_nodes[is_candidate]
    parents = paths.parents[candidates]
    ordinals = number_occurrences(combine_hashes(parents, paths.tags[candidates]))
    path_keys = [
        paths.class_paths[candidates],
        combine_hashes(paths.column_paths[candidates], ordinals),
        combine_hashes(markers.local_keys[candidates], markers.local_keys[parents]),
    ]
    token_items, token_keys = _build_token_keys(markers, candidates)
    items = np.concatenate((np.tile(candidates, len(path_keys)), token_items))
    keys = np.concatenate((*path_keys, token_keys))
    # An article's only comment repeats nothing, so only its markup identifies it.
    may_be_single = paths.sum_over_ancestors(markers.match_names("comment")) > 1
    return find_groups(paths, all_nodes, items, keys, may_be_single)


def _build_token_keys(markers: PageMarkers, candidates: IntArray) -> tuple[IntArray, IntArray]:
    """Return a node and a key for each class, id and role of each of `candidates`."""
    paths, signatures = markers.paths, markers.paths.nodes.signatures
    classes, roles = paths.class_tokens, hash_name_tokens(item.roles for item in signatures)
    owners = np.concatenate((classes.owners, roles.owners, classes.owners[classes.is_first]))
    # "question-text" and "answer-text" are the same field, if their tags are the same too.
    hashes = np.concatenate((classes.hashes, roles.hashes, classes.suffix_hashes[classes.is_first]))
    token_counts = np.bincount(owners, None, len(signatures))
    signature_ids = paths.signature_ids[candidates]
    counts = token_counts[signature_ids]
    first_indexes = compute_prefix_counts(token_counts)[signature_ids]
    tokens = owners.argsort()[concatenate_ranges(first_indexes, counts)]
    nodes, is_suffix = candidates.repeat(counts), tokens >= len(classes.owners) + len(roles.owners)
    return nodes, hashes[tokens] + paths.tags[nodes] * is_suffix
