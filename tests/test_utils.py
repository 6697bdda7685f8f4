"""The vectorized searches agree with their obvious, slow definitions."""

import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from webtext_scrapy.core.layout.text_statistics import hash_texts
from webtext_scrapy.core.records.paths import hash_name_tokens
from webtext_scrapy.core.utils.ngrams import BUCKET_COUNT
from webtext_scrapy.core.utils.text import match_texts

TEXTS = st.lists(st.text("ab1 字", max_size=8), min_size=1, max_size=8)


@given(TEXTS, st.sampled_from(["ab", r"\d+ ", "字a?", "\0a"]).map(re.compile))
def test_match_texts_equals_one_search_for_each_text(texts, pattern):
    expected = [pattern.search(f"\0{text}") is not None for text in texts]
    assert match_texts(texts, pattern).tolist() == expected


@given(TEXTS)
def test_count_matches_equals_sum_of_values(texts):
    ngrams, table = hash_texts(texts), np.arange(BUCKET_COUNT) % 3 == 0
    assert ngrams.count_matches(table).tolist() == ngrams.sum_values(table.astype("f4")).tolist()


def test_name_tokens_ignore_case_digits_and_state_classes():
    tokens = hash_name_tokens(
        ["odd Post-Text1", "", "post-text is-open", "a b c d e", "answer_text"]
    )
    assert tokens.owners.tolist() == [0, 2, 3, 3, 3, 3, 4]
    assert tokens.is_first.tolist() == [True, True, True, False, False, False, True]
    assert tokens.hashes[0] == tokens.hashes[1] != tokens.hashes[-1]
    assert tokens.suffix_hashes[0] == tokens.suffix_hashes[-1] != tokens.suffix_hashes[2]
