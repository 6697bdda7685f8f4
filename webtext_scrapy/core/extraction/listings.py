"""Decide whether a doubtful page is a listing, by whether its content is a list of entries."""

from dataclasses import replace

import numpy as np

from webtext_scrapy.core.classification.blocks import BlockClassification
from webtext_scrapy.core.classification.page import PageClassification
from webtext_scrapy.core.extraction.status import REJECTION_PROBABILITY
from webtext_scrapy.core.records.detector import Detection, RecordDetector
from webtext_scrapy.core.records.threads import select_posts
from webtext_scrapy.core.status import PageType

# Probabilities of a listing. The detector runs only between the first and the last.
_PLAUSIBLE_LISTING, _LIKELY_LISTING, _CERTAIN_LISTING = 0.05, 0.25, 0.8
# Probabilities of the page's best list.
_PLAUSIBLE_LIST, _LIKELY_LIST, _CERTAIN_LIST = 0.2, 0.55, 0.75
# The fraction of the content that may lie outside the entries. It is lower without dates, because
# a notice's attachments are such a list.
_MAX_DATED_OUTSIDE_RATIO, _MAX_UNDATED_OUTSIDE_RATIO = 0.25, 0.04
# The text that may introduce a certain, dated list on a likely listing, whatever its fraction.
_MAX_INTRODUCTION_LENGTH = 600
# Longer records are the sections of an article.
_MAX_MEAN_ENTRY_LENGTH = 1000
# Text without a link or date is an article's if it is this much of the content.
_MIN_UNBROKEN_RATIO, _MIN_UNBROKEN_LENGTH = 0.4, 200


def revise_listing_probability(
    detector: RecordDetector, blocks: BlockClassification, page: PageClassification
) -> PageClassification:
    """Return `page` as a listing if its content is a list, and as none if it has no list."""
    probability = page.listing_probability
    # Product and landing pages have lists beside their content.
    if not _PLAUSIBLE_LISTING <= probability <= _CERTAIN_LISTING or page.page_type in (
        PageType.PRODUCT,
        PageType.LANDING,
    ):
        return page
    # This cheap measure spares most articles the detector: links and dates divide a list's text.
    layout = detector.document.blocks
    is_divider = (layout.link_ratios > 0.5) | layout.text.is_date_line
    lengths = layout.lengths * blocks.probabilities
    unbroken_length = np.bincount(is_divider.cumsum(), lengths * ~is_divider).max()
    if probability >= REJECTION_PROBABILITY:
        if unbroken_length <= _MAX_INTRODUCTION_LENGTH:
            return page
        if (detection := detector.link_list) and detection.probability >= _PLAUSIBLE_LIST:
            return page
        return replace(page, type_probabilities=page.type_probabilities | {PageType.LISTING: 0})
    min_length = (
        _MAX_INTRODUCTION_LENGTH if probability >= _LIKELY_LISTING else _MIN_UNBROKEN_LENGTH
    )
    is_article = unbroken_length > max(_MIN_UNBROKEN_RATIO * lengths.sum(), min_length)
    if is_article and page.page_type is not PageType.LISTING:
        return page
    if not (detection := detector.link_list) or not _is_main_content(detection, blocks, page):
        return page
    # Each post of a thread can have a link too, to itself or to its author.
    posts = page.page_type is PageType.FORUM and select_posts(detector, blocks.probabilities)
    is_thread = posts and posts.probability >= _CERTAIN_LIST
    return page if is_thread else page.assign_type(PageType.LISTING)


def _is_main_content(
    detection: Detection, blocks: BlockClassification, page: PageClassification
) -> bool:
    is_likely = page.listing_probability >= _LIKELY_LISTING
    if detection.probability < (_LIKELY_LIST if is_likely else _CERTAIN_LIST):
        return False
    records = detection.records
    lengths, is_entry = records.markers.document.blocks.lengths, records.build_block_mask()
    entry_length = float(lengths[is_entry].sum())
    outside_length = float((lengths * blocks.probabilities)[~is_entry].sum())
    has_dates = records.has_dates()
    if has_dates and page.page_type is PageType.LISTING:
        return True
    max_ratio = _MAX_DATED_OUTSIDE_RATIO if has_dates else _MAX_UNDATED_OUTSIDE_RATIO
    max_length = max_ratio * (entry_length + outside_length)
    if has_dates and is_likely and detection.probability >= _CERTAIN_LIST:
        max_length = max(max_length, min(_MAX_INTRODUCTION_LENGTH, entry_length))
    is_short = entry_length <= _MAX_MEAN_ENTRY_LENGTH * records.count
    return is_short and outside_length <= max_length
