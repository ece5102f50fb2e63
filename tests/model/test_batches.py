import numpy as np
import pytest

from nplm_keyboard.model.network import Network
from nplm_keyboard.model.next_token import NextToken
from nplm_keyboard.model.ngram import Ngram
from nplm_keyboard.model.passes import PADDING
from nplm_keyboard.system.arrays import softmax

TEXT = "Thank you very much for the zither, Anna.\nI would like to see it at the end of the day."


@pytest.fixture(scope="module")
def tokens(english_model):
    return np.array(NextToken(english_model).encode(TEXT)).T


def test_the_ngram_gives_a_row_what_it_gives_each_token(english_model, tokens):
    ngram, ids = Ngram(english_model.ngram), tokens[0].tolist()
    singly = [ngram.probability(ids[: end + 1])[0] for end in range(len(ids))]
    together = ngram.probabilities_along(np.array([[PADDING, *ids], [*ids, PADDING]]))
    assert together[0, 1:] == pytest.approx(singly, rel=1e-5)
    assert together[1, :-1] == pytest.approx(singly, rel=1e-5)


def test_the_network_gives_padded_contexts_what_it_gives_each(english_model, tokens):
    frequency = Ngram(english_model.ngram).frequency
    network, (ids, shapes) = Network(english_model.design, english_model.network, frequency), tokens
    ends = np.arange(1, len(ids))
    singly = []
    for end in ends:
        words = np.union1d(network.common, [ids[end]])
        logits = network.logits(network.read(ids[:end], shapes[:end]))[words]
        singly.append(np.log(softmax(logits)[words == ids[end]][0]))
    places = ends[:, None] + np.arange(-len(ids), 0)
    contexts = np.where(places < 0, PADDING, ids[places])
    together = network.log_probabilities(contexts, shapes[places], ends - 1, ids[1:])
    assert together == pytest.approx(singly, abs=0.15)
