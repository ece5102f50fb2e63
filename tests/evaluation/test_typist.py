import pytest

from nplm_keyboard.evaluation.typist import type_texts


def suggest(before, k):
    return ["hello", "isn't"] if not before or before.endswith("i") else ["World"]


def test_a_count_by_hand():
    # "hello " costs 1, "it " 3, "isn’t" 2, "," 1, " world" 6: 13 keys for 21 characters.
    tally = type_texts(["hello it isn’t, world"], suggest, 5)
    assert tally.savings == pytest.approx(100 * 8 / 21)
    assert tally.recall(1) == 25


def test_chinese_is_scored_word_by_word_on_what_remains():
    lists = {"": ["你", "我们"], "我们去": ["玩"], "我们去图": ["书馆"]}
    tally = type_texts(["我们去图书馆"], lambda before, k: lists.get(before, []), 5)
    assert (tally.words, tally.ranks, tally.keys_saved) == (3, [2], 2)


def test_only_the_first_k_count():
    assert type_texts(["it isn’t"], suggest, 1).savings == 0


def test_case_counts_unless_ignored():
    assert type_texts(["a world"], suggest, 5, ignore_case=True).keys_saved == 4


def test_a_vowel_sign_is_part_of_its_word():
    tally = type_texts(["किताब पढ़ो"], lambda before, k: ["किताब", "पढ़ो"], 5)
    assert (tally.words, tally.ranks) == (2, [1, 2])
