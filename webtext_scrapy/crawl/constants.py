"""Meta keys, stat names and signals. Users and stored queues depend on their values."""

ENABLED_META_KEY = "webtext"
TITLE_META_KEY = "webtext_title"
TITLE_META_KEYS = (TITLE_META_KEY, "title", "link_text")
PUBLISHED_META_KEY = "webtext_published"
ENTRY_META_KEY = "_webtext_entry"  # the response is a listing's entry, whatever its status
STATE_META_KEY = "_webtext_state"
PAGE_NUMBER_META_KEY = "webtext_page"
# The URL of the page from which an item is carried to other pages in meta or cb_kwargs.
ITEM_ORIGIN_META_KEY = "_webtext_item_url"

ENCODING_CORRECTED_STAT = "webtext/encoding_corrected"
JOIN_FAILED_STAT = "webtext/join/failed"
JOIN_FAILED_STATUS_STAT = "webtext/join/failed/{}"
JOIN_REJECTED_STAT = "webtext/join/rejected"
JOINED_PAGES_STAT = "webtext/join/pages"
KNOWN_PAGES_STAT = "webtext/state/known"
PAGING_STOPPED_STAT = "webtext/state/paging_stopped"
REPEATED_REQUESTS_STAT = "webtext/state/repeated"
RESPONSE_COUNT_STAT = "webtext/response_count"
STALE_RULE_STAT = "webtext/rules/stale/{}"
STATUS_STAT = "webtext/status/{}"
UNWRITABLE_ITEMS_STAT = "webtext/unwritable_items"
WORKERS_DIED_STAT = "webtext/workers/died"
WRITE_FAILED_STAT = "webtext/write_failed"

# The stats of the news spider.
DROPPED_STAT = "news/dropped/{}"
FAILED_STAT = "news/failed/{}"
FIRST_FAILURE_STAT = "news/first_failure"
LISTING_PAGES_STAT = "news/listing_pages"

# Sent for each later page that was joined, with `url` (the first page) and `later_urls`.
PAGE_JOINED_SIGNAL = object()
# Sent with `url` (the first page) if a later page is missing, but a later attempt could get it.
PAGE_MISSING_SIGNAL = object()
