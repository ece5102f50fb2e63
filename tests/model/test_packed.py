"""Packed words answer as a sorted list of strings does."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nplm_keyboard.model.packed import SortedPacked

WORDS = st.text("ab'é中𠀀", max_size=4)


@given(st.sets(WORDS, max_size=150), st.integers(0, 2), WORDS)
def test_words_are_found_as_in_a_list(distinct, first, asked):
    words = ["z"] * first + sorted(distinct)
    packed = SortedPacked(words, first)
    assert [*packed] == [packed[n] for n in range(len(words))] == words
    assert packed.lengths().tolist() == [*map(len, words)]
    assert packed.take(np.arange(len(words))[::-1]) == words[::-1]
    assert [*map(packed.find, words[first:])] == [*range(first, len(words))]
    assert (asked in packed) == (asked in distinct)
    starting = [word for word in words[first:] if word.startswith(asked)]
    span = packed.starting_with(asked)
    assert (packed.within(span), len(span)) == (starting, len(starting))
    odd = [n for n, word in enumerate(words) if "'" in word or not word.isascii()]
    assert packed.beyond_ascii(or_with="'").tolist() == odd


def test_many_words_and_odd_questions():
    words = sorted(map(str, range(10_000)))
    packed = SortedPacked(words)
    assert [*packed] == words
    assert [*map(packed.find, words)] == [*range(len(words))]
    assert packed.starting_with("") == range(len(words))
    assert "0\n1" not in packed
    assert "\ud800" not in packed
    assert not packed.starting_with("\ud800")
