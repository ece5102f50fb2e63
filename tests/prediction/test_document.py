import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nplm_keyboard.model.vocabulary import Vocabulary
from nplm_keyboard.prediction.context import ContextReader
from nplm_keyboard.prediction.document import SHAPE_TALLIES, DocumentWords
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.shortlist import shortlist

VOCABULARY = Vocabulary(["a", "b", "c"])


@given(st.lists(st.sampled_from(["a", "b", "c", "zed", "yon"]), min_size=2, max_size=40))
def test_tallies_are_those_of_plain_counting(written):
    document = DocumentWords(ContextReader(VOCABULARY).read(" ".join(written)), len(VOCABULARY))
    ids = {word: VOCABULARY.id_of(word) for word in "abc"} | document.strangers
    assert document.strangers.keys() == set(written) - set("abc")
    padded = [None, None, *written]
    for word, tallies in zip(ids, document.tallies(np.array([*ids.values()])).T, strict=True):
        before = [padded[place : place + 2] for place, one in enumerate(written) if one == word]
        assert tallies[0] == len(before)
        assert tallies[4] == sum(pair[1] == written[-1] for pair in before)
        assert tallies[5] == sum(pair[0] == written[-2] for pair in before)
        assert tallies[6] == before.count(written[-2:])


def test_a_capital_counts_only_where_it_was_a_choice():
    context = ContextReader(VOCABULARY).read("Zed a Zed b ZED c zed Zed. Zed")
    document = DocumentWords(context, len(VOCABULARY))
    assert document.tallies(document.stranger_ids)[SHAPE_TALLIES, 0].tolist() == [1, 2, 1]


@pytest.mark.parametrize("text", ["", "I met Zorblat and Quenby. Then Quenby told Zorblat that "])
def test_the_ranker_is_given_the_first_estimates_and_they_sum_to_one(english_model, text):
    forecast = Predictor(english_model).forecast(text)
    total = forecast.likely_probabilities.sum() + forecast.document_strangers.sum()
    assert total == pytest.approx(1, abs=1e-4)
    known, strangers = shortlist(english_model.vocabulary, forecast, "")
    first = np.concatenate([forecast.probabilities(known), forecast.document_strangers])
    estimates = forecast.evidence(np.concatenate([known, strangers])).estimates
    # The common words were scored in bytes at first.
    np.testing.assert_allclose(estimates, first, rtol=0.05)
