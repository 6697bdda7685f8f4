"""Evidence about a page's nodes and links, shared by the group features and the field readers."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.records.links import Links
from webtext_scrapy.core.records.paths import NodePaths, combine_hashes, hash_strings
from webtext_scrapy.core.utils.arrays import BoolArray, IntArray, to_int_array
from webtext_scrapy.core.utils.text import match_texts

COMMENT_NAMES = "comment cmt komment coment pinglun discussion review"
# Matched against each lower-cased word of the tag, classes, id and roles, padded with spaces.
_NAME_PATTERNS = {
    "navigation": "nav|menu|crumb|header|toolbar|pagin|pager|dropdown",
    "aside": "side|footer|widget|relat|recommend|popular| hot|rank|recent|similar|trend|banner",
    "list": "list|result|archive|news|grid|views|items|loop|feed",
    "item": "item|entry|card|teaser|article|topic|thread| row",
    "title": "title| tit |subject|headline|heading",
    "post": "post|message|msg|reply|answer|question|floor|update",
    "comment": COMMENT_NAMES.replace(" ", "|"),
    "body": "body|content|text|txt|cooked|prose|markdown| md |wrapper| con |cont ",
    "author": "author|user|member|poster|nick|creator|byline|profile|autor|avatar|name",
    "date": "date|time|posted|created|publish|datum",
    "signature": "signat| sig | sign |sigline",
    "control": "button|btn|action|share|vote|like|react|control|tool|report|edit|rating",
}
_NAME_FLAGS = {name: 1 << bit for bit, name in enumerate(_NAME_PATTERNS)}
_SEPARATOR_FLAG = 1 << len(_NAME_FLAGS)
_NAME_REGEXES = [re.compile(pattern.encode()) for pattern in _NAME_PATTERNS.values()]

# A permissive test, for counting. `records.dates` parses the dates of the selected group.
_NUMERIC_DATE = re.compile(
    r"\d(?:\d?[-/]\d\d?(?!\d{3})|\d?\.\d\d?\.|\d?-[A-Z][a-z]{2}-|\d?:\d\d|\s?[年月天일월]|\s?(?:小[时時]|分[钟鐘])"
    r"|\d?(?:st|nd|rd|th|\.)?,? (?:[^\W\d]{3,10}\.?,? )?(?:19|20)\d\d"
    r"| ?(?:min|hour|day|week|month|year|[hdwy]\b|mo\b))"
)
# As an alternative of the first pattern, this would keep `re` from skipping to the next digit.
_MONTH_AND_DAY = re.compile(r"(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? '?\d")
MAX_FIELD_CHARACTERS = 120
_USER_URL = re.compile(
    r"[/?&=_\0-](?:(?<=/)[@~]|(?i:u|users?|members?|memberlist|profile?s?|people|authors?|space|uid|userid"
    r"|showuser|mitglied(?:er)?|membres?|viewprofile\w*|userinfo|usercard)[/?.=_-])"
)
_URL_SUFFIX = re.compile(r"\.\w{2,5}$")
_QUERY_VALUE = re.compile(r"=[^&]*+")


class PageMarkers:
    def __init__(self, document: ParsedDocument) -> None:
        self.document = document
        self.paths = NodePaths(document.dom.nodes)

    def match_names(self, *name_types: str) -> BoolArray:
        """Return a mask of the nodes whose own markup has a name of one of `name_types`."""
        return self._name_flags & sum(map(_NAME_FLAGS.__getitem__, name_types)) > 0

    def match_each_name(self, name_types: tuple[str, ...]) -> BoolArray:
        """Return the result of `match_names` for each of `name_types`, as rows."""
        return self._name_flags & to_int_array([_NAME_FLAGS[n] for n in name_types])[:, None] > 0

    def match_markup(self, pattern: re.Pattern[str], node_mask: BoolArray) -> BoolArray:
        """Return the nodes of `node_mask` whose lower-cased classes or roles match `pattern`."""
        signatures, ids = self.paths.nodes.signatures, self.paths.signature_ids
        is_match = np.zeros(len(signatures), np.bool_)
        for index in set(ids[node_mask].tolist()):
            is_match[index] = signatures[index].has_name(pattern)
        return is_match[ids] & node_mask

    @cached_property
    def _name_flags(self) -> IntArray:
        """By node: the `_NAME_FLAGS` of its markup."""
        blocks = self.document.blocks
        words = blocks.markup_ngrams.folded_data.split()
        flags = np.fromiter(map(_get_word_flags, words), np.intp, len(words))
        starts = (flags == _SEPARATOR_FLAG).nonzero()[0]
        return np.bitwise_or.reduceat(flags, starts)[blocks.signature_ids]

    def get_blocks(self, texts: range) -> range:
        """Return the blocks that overlap the text nodes `texts`."""
        return range(self.text_blocks[texts.start], self.text_blocks[texts.stop - 1] + 1)

    @cached_property
    def links(self) -> Links:
        return Links(self.document.dom)

    @cached_property
    def local_keys(self) -> IntArray:
        """By node: a hash of its tag, first class and column."""
        return combine_hashes(self.paths.tags, self.paths.classes, self.paths.columns)

    @cached_property
    def url_shapes(self) -> IntArray:
        """By link: a hash of its URL's depth, first directory, extension and parameter names."""
        return hash_strings(map(_get_url_shape, self.links.references))

    @cached_property
    def text_parents(self) -> IntArray:
        return to_int_array(self.paths.nodes.text_parents)

    @cached_property
    def text_blocks(self) -> IntArray:
        """By text node: its block."""
        blocks = self.document.blocks
        return blocks.indexes.repeat(blocks.text_node_counts)

    @cached_property
    def is_date(self) -> BoolArray:
        """By text node: whether it is short and resembles a date or a time."""
        is_date = self.paths.nodes.match_tags("time", "relative-time")[self.text_parents]
        indexes = (self.paths.nodes.text_lengths <= MAX_FIELD_CHARACTERS).nonzero()[0]
        is_date[indexes] |= match_dates([self.stripped_texts[index] for index in indexes.tolist()])
        return is_date

    @cached_property
    def is_user_link(self) -> BoolArray:
        """By node: whether it is a link to a user's profile."""
        links = self.links
        is_match = match_texts(links.references, _USER_URL)
        is_user_link = np.zeros(len(self.paths.parents), np.bool_)
        is_user_link[links.nodes[is_match & links.has_text]] = True
        return is_user_link

    @cached_property
    def stripped_texts(self) -> list[str]:
        return [*map(str.strip, self.paths.nodes.text_nodes)]

    @cached_property
    def repeat_counts(self) -> IntArray:
        """By text node: how many text nodes have the same text."""
        texts = self.stripped_texts
        return np.fromiter(map(Counter(texts).__getitem__, texts), np.intp)


def match_dates(texts: Sequence[str]) -> BoolArray:
    """Return a mask of the `texts` that contain something like a date or a time."""
    return match_texts(texts, _NUMERIC_DATE) | match_texts(texts, _MONTH_AND_DAY)


@lru_cache(maxsize=8192)
def _get_word_flags(word: bytes) -> int:
    if word == b"\0":
        return _SEPARATOR_FLAG
    padded_word = b" %s " % word
    return sum(1 << bit for bit, regex in enumerate(_NAME_REGEXES) if regex.search(padded_word))


def _get_url_shape(reference: str) -> str:
    path, _, query = reference.partition("#")[0].partition("?")
    segments = path.split("/")
    directory = next((item for item in segments[:-1] if item.isalpha()), "")
    suffix = _URL_SUFFIX.search(path[-6:])
    return f"{len(segments)} {directory} {suffix and suffix[0]} {_QUERY_VALUE.sub('', query)}"
