"""The features of the block classifier."""

from collections.abc import Iterator

import numpy as np

from webtext_scrapy.core.dom import tags
from webtext_scrapy.core.features.inputs import FeatureInputs, get_neighbors, repeat_constants
from webtext_scrapy.core.features.page import hash_page_vocabulary
from webtext_scrapy.core.layout import text_statistics as characters
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.model.ngram_weights import NgramWeights
from webtext_scrapy.core.model.schema import (
    FeatureMatrix,
    Features,
    prefix_names,
    stack_features,
)
from webtext_scrapy.core.status import PageType
from webtext_scrapy.core.titles.regions import ArticleLocation
from webtext_scrapy.core.utils.arrays import (
    compute_prefix_sums,
    count_equal_values,
    sum_over_ranges,
    to_int_array,
)

_CLASSES = ("other", "capital", "digit", "space", "comma", "sentence_end", "colon", "cjk")
_CLASS_ROWS = [getattr(characters, name.upper()) for name in _CLASSES]
_CLASS_NAMES = prefix_names("character_ratio", _CLASSES)
_TAGS = (
    "link", "italic", "control", "code", "pre", "heading", "paragraph", "item", "cell", "quote",
    "caption", "aside", "form", "main", "fallback", "attachment",
)  # fmt: skip
_TAG_ROWS = [getattr(tags, name.upper()).bit_length() - 1 for name in _TAGS]
_TAG_NAMES = prefix_names("tag_ratio", _TAGS)
_BLOCK_NAMES = ("link_ratio", "text_score", "ends_sentence", "markup_score")
_PREVIOUS_NAMES, _NEXT_NAMES = (prefix_names(side, _BLOCK_NAMES) for side in ("previous", "next"))
_SUBTREE_NAMES = (
    "text_share", "link_ratio", "markup_score", "markup_residual", "container_score", "text_score",
    "density", "digit_ratio", "sibling_count", "block_count", "mean_length", "image_ratio",
)  # fmt: skip
_PARENT_NAMES = prefix_names("parent", _SUBTREE_NAMES)
_GRANDPARENT_NAMES = prefix_names("grandparent", _SUBTREE_NAMES[:-1])
_GREAT_GRANDPARENT_NAMES = prefix_names("great_grandparent", _SUBTREE_NAMES[:-4])
_ANCESTOR_NAMES = prefix_names("ancestors", (
    "negative_markup_score", "negative_markup_residual", "markup_score", "markup_residual",
    "container_score", "list_count", "negative_heading_score",
))  # fmt: skip
_TYPE_NAMES = prefix_names("type_score", tuple(PageType))
# This many siblings with one signature form a list of posts, products or teasers.
_MIN_LIST_SIZE = 3
# Greater than any text length and any signature hash.
_UPPER_BOUND = 2.0**32


def compute_block_features(
    document: ParsedDocument, location: ArticleLocation, weights: NgramWeights
) -> FeatureMatrix:
    inputs = FeatureInputs(document, weights)

    def generate_groups() -> Iterator[Features]:
        yield _compute_content_features(document, location, inputs)
        yield _compute_ancestor_features(document, inputs)
        yield _compute_path_features(document, location, inputs)
        yield _compute_position_features(document, location, inputs)
        yield _compute_page_features(document, location, inputs, weights)

    return stack_features(generate_groups(), document.blocks.count)


def _compute_content_features(
    document: ParsedDocument, location: ArticleLocation, inputs: FeatureInputs
) -> Features:
    """Describe the block, its two neighbors and the preceding heading."""
    blocks, typography, text = document.blocks, document.typography, document.blocks.text
    rows = np.array([
        blocks.link_ratios, inputs.text_scores, text.last_classes == characters.SENTENCE_END,
        inputs.block_markup_scores[0],
    ])  # fmt: skip
    previous_rows, next_rows = get_neighbors(rows)
    counts, block_nodes = text.class_counts, to_int_array(blocks.nodes.block_nodes)
    return {
        _BLOCK_NAMES: rows,
        _PREVIOUS_NAMES: previous_rows,
        _NEXT_NAMES: next_rows,
        "length": blocks.lengths,
        "prefix_score": inputs.prefix_scores,
        "heading_rank": typography.heading_ranks,
        "last_heading_prefix_score": inputs.prefix_scores[typography.previous_headings],
        "last_heading_rank": typography.heading_ranks[typography.previous_headings],
        "blocks_since_heading": blocks.indexes - typography.previous_headings,
        _CLASS_NAMES: counts[_CLASS_ROWS] / blocks.lengths,
        "punctuation_count": counts[characters.COMMA] + counts[characters.SENTENCE_END],
        "first_character_class": text.first_classes,
        "last_character_class": text.last_classes,
        _TAG_NAMES: blocks.tag_ratios[_TAG_ROWS],
        "is_hidden": blocks.is_hidden,
        "is_centered": typography.is_centered,
        "bold_ratio": typography.bold_ratios,
        "element_block_count": (blocks.node_ends - blocks.node_starts)[block_nodes],
        "mean_text_score": inputs.text_scores / np.sqrt(blocks.lengths),
        ("markup_residual", "container_score"): inputs.block_markup_scores[1:],
        "is_boilerplate": document.density.is_boilerplate,
        "preceding_image_count": blocks.image_counts,
        "occurrence_count": np.bincount(text.first_occurrences)[text.first_occurrences],
        "blocks_since_first_occurrence": blocks.indexes - text.first_occurrences,
        "title_overlap": location.titles.overlaps,
        "description_overlap": inputs.description_overlaps,
        "text_share": inputs.text_lengths / inputs.total_text,
    }


def _compute_ancestor_features(document: ParsedDocument, inputs: FeatureInputs) -> Features:
    """Describe the three nearest subtrees of the block, and sums over all of its subtrees."""
    blocks, subtrees, densities = document.blocks, document.subtrees, document.density.scores
    starts, ends, markup_scores = subtrees.starts, subtrees.ends, inputs.subtree_markup_scores
    texts, lengths, links, scores, digits, images = subtrees.sum_blocks(np.array([
        inputs.text_lengths, blocks.lengths, inputs.link_lengths, inputs.text_scores,
        blocks.text.class_counts[characters.DIGIT], blocks.image_counts,
    ]))  # fmt: skip
    sizes, shares = ends - starts, texts / inputs.total_text
    hashes = blocks.signature_hashes[blocks.signature_ids[subtrees.root_nodes]]
    sibling_counts = count_equal_values(subtrees.parents * _UPPER_BOUND + hashes)
    rows = np.array([
        shares, links / lengths, *markup_scores, scores / sizes,
        densities / (abs(densities.max()) + 1), digits / lengths, sibling_counts, sizes,
        lengths / sizes, images / sizes,
    ], np.float32)  # fmt: skip
    parents = subtrees.by_block
    grandparents = subtrees.parents[parents]

    # Class names and headings say little about a subtree that contains most of the page.
    weighted_scores = markup_scores[:2] * (1 - shares)
    heading_scores = (inputs.text_scores + inputs.prefix_scores) * document.typography.is_heading
    values = (
        *np.minimum(weighted_scores, 0), *weighted_scores, np.maximum(markup_scores[2], 0),
        sibling_counts >= _MIN_LIST_SIZE, np.minimum(heading_scores[starts], 0) * (1 - shares),
    )  # fmt: skip
    sums = np.array([sum_over_ranges(starts, ends, row, blocks.count) for row in values])
    sums[:2] += np.minimum(inputs.block_markup_scores[:2], 0)
    sums[2:4] += inputs.block_markup_scores[:2]
    mean_negative_score = (sums[0] * inputs.text_lengths).sum() / inputs.total_text
    return {
        _PARENT_NAMES: rows.take(parents, 1),
        _GRANDPARENT_NAMES: rows[:-1].take(grandparents, 1),
        _GREAT_GRANDPARENT_NAMES: rows[:-4].take(subtrees.parents[grandparents], 1),
        _ANCESTOR_NAMES: sums,
        "relative_negative_markup_score": sums[0] - mean_negative_score,
        "relative_container_score": sums[4] - sums[4].max(),
        "text_before_in_parent": inputs.text_sums[:-1] - inputs.text_sums[starts[parents]],
        "text_after_in_parent": inputs.text_sums[ends[parents]] - inputs.text_sums[1:],
    }


def _compute_path_features(
    document: ParsedDocument, location: ArticleLocation, inputs: FeatureInputs
) -> Features:
    """Describe the blocks with the same tag path, and with the same parent signature."""
    blocks, anchors = document.blocks, location.anchors
    path_ids, signature_ids = blocks.tag_path_ids, blocks.parent_signature_ids
    counts = np.bincount(path_ids)[path_ids]
    rows = inputs.text_lengths, inputs.link_lengths, blocks.lengths, inputs.text_scores
    texts, links, lengths, scores = (np.bincount(path_ids, row)[path_ids] for row in rows)
    text_since_title = inputs.text_sums[:-1] - inputs.text_sums[anchors]
    distances = np.where(blocks.indexes > anchors, text_since_title, _UPPER_BOUND)
    min_distances = np.full((2, blocks.count), _UPPER_BOUND)
    np.minimum.at(min_distances[0], path_ids, distances)
    np.minimum.at(min_distances[1], signature_ids, distances)
    signature_texts = np.bincount(signature_ids, inputs.text_lengths)[signature_ids]
    return {
        "text_since_title": text_since_title,
        "path_block_count": counts,
        "path_text_share": texts / inputs.total_text,
        "path_relative_text": texts / (texts.max() + 1),
        "path_link_ratio": links / lengths,
        "path_mean_length": lengths / counts,
        "path_text_score": scores / counts,
        "path_distance_from_title": min_distances[0][path_ids],
        "signature_distance_from_title": min_distances[1][signature_ids],
        "signature_text_share": signature_texts / inputs.total_text,
        "signature_block_count": np.bincount(signature_ids)[signature_ids],
    }


def _compute_position_features(
    document: ParsedDocument, location: ArticleLocation, inputs: FeatureInputs
) -> Features:
    """Describe the block's position relative to its title and to the located region."""
    blocks, typography = document.blocks, document.typography
    depths = document.subtrees.block_depths
    indexes, anchors, distances = blocks.indexes, location.anchors, location.ancestor_distances
    text_by_distance = np.bincount(distances, inputs.text_lengths * (indexes > anchors))
    # A heading that is followed by a date line starts another article or a comment.
    is_date_line = blocks.text.is_date_line
    is_dated = typography.is_heading & np.append(is_date_line[1:], False) & (indexes > anchors)
    counts = compute_prefix_sums(np.array([typography.heading_ranks > 0, is_dated, is_date_line]))
    excludes_title = (blocks.node_starts > anchors[0]) | (blocks.node_ends <= anchors[0])
    is_other_article = blocks.nodes.match_tags("article") & excludes_title
    count_names = ("headings_since_title", "dated_headings_since_title", "dates_since_title")
    end = location.regions[-1].stop
    return {
        "relative_position": indexes / blocks.count,
        "depth_below_title": depths - depths[anchors],
        "blocks_since_title": indexes - anchors,
        "links_since_title": inputs.link_sums[:-1] - inputs.link_sums[anchors],
        count_names: counts[:, :-1] - counts.take(anchors, 1),
        "other_article_depth": blocks.sum_over_nodes(is_other_article),
        "ancestor_distance": distances,
        "text_nearer_title": compute_prefix_sums(text_by_distance)[distances],
        "text_share_at_distance": text_by_distance[distances] / inputs.total_text,
        "is_in_region": location.region_mask,
        "is_located": location.content_mask,
        "blocks_into_region": indexes - location.regions[0].start,
        "blocks_left_in_region": end - indexes,
        "text_left_in_region": inputs.text_sums[end] - inputs.text_sums[1:],
    }


def _compute_page_features(
    document: ParsedDocument,
    location: ArticleLocation,
    inputs: FeatureInputs,
    weights: NgramWeights,
) -> Features:
    blocks, data = document.blocks, document.dom.structured_data
    start, end = location.regions[0].start, location.regions[-1].stop
    region_text = inputs.text_sums[end] - inputs.text_sums[start]
    article_text = (blocks.get_tag_ratio(tags.ARTICLE) * inputs.text_lengths).sum()
    types = (
        f"{[item.get('@type') for item in data.json_ld_objects]}{data.meta.get('og:type')}".lower()
    )
    type_scores = weights.score_page(hash_page_vocabulary(document))
    values = {
        "title_relevance": location.titles.relevance,
        "title_count": len(location.titles.article_nodes),
        "total_text": inputs.total_text,
        "region_text": region_text,
        "region_text_share": region_text / inputs.total_text,
        "region_link_ratio": (inputs.link_sums[end] - inputs.link_sums[start]) / (region_text + 1),
        "has_main": blocks.get_tag_ratio(tags.MAIN).max(),
        "article_text_share": article_text / inputs.total_text,
        "declares_article": "article" in types or "blogpost" in types,
        **dict(zip(_TYPE_NAMES, type_scores.tolist(), strict=True)),
    }
    return repeat_constants(values, blocks.count)
