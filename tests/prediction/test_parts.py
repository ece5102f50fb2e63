import numpy as np
import pytest
import torch

from nplm_keyboard.model.architectures import Architecture, Design
from nplm_keyboard.model.matrices import ByteMatrix
from nplm_keyboard.model.network import Network
from nplm_keyboard.model.ngram import Ngram
from nplm_keyboard.model.vocabulary import START_ID
from nplm_keyboard.model.weights import byte_rows
from nplm_keyboard.prediction.edit_costs import align
from nplm_keyboard.training.corpus import Stream
from nplm_keyboard.training.kneser_ney import estimate_ngram
from nplm_keyboard.training.network.architectures import load_network, new_network


@pytest.mark.parametrize("length", [1, 2, 5, 8])
@pytest.mark.parametrize(
    ("name", "direct"),
    [("nplm", False), ("nplm-2003", False), ("nplm-2003", True), ("lstm", False), ("gru", False)],
)
def test_numpy_equals_torch_and_the_previous_document_is_invisible(name, direct, length):
    torch.manual_seed(length)
    sizes = Design(Architecture(name), 8, 3, embedding=12, hidden=16, layers=2, direct=direct)
    untrained = new_network(sizes, 60)
    for parameter in untrained.parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    weights = untrained.to_weights()
    trained, typing = load_network(sizes, weights), Network(sizes, weights, np.ones(60))
    tokens, shapes = torch.randint(1, 60, (1, 40)), torch.randint(3, (1, 40))
    tokens[0, -length] = START_ID

    with torch.no_grad():
        hidden, query = (part[0, -1] for part in trained(tokens, shapes))
        word_logits = trained.word_logits(query).numpy()
        shape_logits = trained.shape_logits(hidden, torch.arange(60)).numpy()
    state = typing.read(tokens[0, -length:].numpy(), shapes[0, -length:].numpy())
    np.testing.assert_allclose(typing.logits(state), word_logits, atol=1e-3)
    rough = typing.rough_logits(state, np.arange(60))
    np.testing.assert_allclose(rough, word_logits, atol=0.03 * np.abs(word_logits).max())
    np.testing.assert_allclose(typing.common_logits(state), word_logits, atol=1e-3)
    np.testing.assert_allclose(typing.shape_logits(state, np.arange(60)), shape_logits, atol=1e-3)


@pytest.mark.parametrize("rows", [32, 37])
@pytest.mark.parametrize("columns", [(), (3,)])
def test_a_matrix_in_bytes_multiplies_nearly_as_one_in_floats(rows, columns):
    normal = np.random.default_rng(1).standard_normal
    matrix, vectors = normal((rows, 40), np.float32), normal((40, *columns), np.float32)
    product = ByteMatrix(*byte_rows(matrix)).dot(vectors)
    np.testing.assert_allclose(product, matrix @ vectors, atol=0.25)


def ngram_of(ids, size, entries=10**6):
    ids = np.array(ids, np.int32)
    stream = Stream(ids, np.zeros(len(ids), np.int8), np.array([len(ids)]), np.ones(1))
    return Ngram(estimate_ngram(stream, size, 3, entries))


@pytest.mark.parametrize("entries", [40, 10**6])
def test_ngram_probabilities_sum_to_one_pruned_or_not(entries):
    ids = np.random.default_rng(1).zipf(1.4, 4000) % 50
    ngram = ngram_of(ids, 50, entries)
    for end in range(1, 200):
        # A byte for each probability is right to within 4%.
        assert ngram.predict(ids[:end]).probabilities.sum() == pytest.approx(1, abs=0.07)


def test_one_tokens_probability_is_that_of_the_whole_forecast():
    ids = np.random.default_rng(1).zipf(1.4, 4000) % 50
    ngram = ngram_of(ids[:3000], 50, 500)
    for end in range(3000, 3200):
        whole = ngram.predict(ids[:end])
        expected = (pytest.approx(whole.probabilities[ids[end]], rel=1e-4), whole.depth)
        assert ngram.probability(ids[: end + 1].tolist()) == expected


def test_the_ngram_uses_two_tokens_of_context():
    ngram = ngram_of([0, 1, 2, 3, 0, 4, 2, 5] * 9, 6)
    assert ngram.predict(np.array([0, 1, 2])).probabilities.argmax() == 3
    assert ngram.predict(np.array([0, 4, 2])).probabilities.argmax() == 5


def test_likely_slips_cost_less_than_unlikely_ones():
    def cost(typed, word):
        table, lengths = align(typed, [word], ("qwertyuiop", "asdfghjkl", "zxcvbnm"))
        return table[lengths[0], 0]

    assert cost("water", "water") == 0
    assert cost("leter", "letter") < cost("wtaer", "water") < cost("wamer", "water")
    assert cost("watir", "water") < cost("warer", "water") < cost("wamer", "water")


@pytest.mark.parametrize("typed", ["ab", "baab", "abcabcabca"])
def test_a_word_costs_the_same_among_many_as_alone(typed):
    draw = np.random.default_rng(1)
    words = ["".join(draw.choice([*"abce"], draw.integers(1, 15))) for _ in range(200)]
    alone = np.hstack([align(typed, [word])[0] for word in words])
    np.testing.assert_array_equal(align(typed, words)[0], alone)
