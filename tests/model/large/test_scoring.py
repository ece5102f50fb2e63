import random
import time
from contextlib import closing

import numpy as np
import pytest

from nplm_keyboard.model.large.connection import LargeModel
from nplm_keyboard.model.large.messages import MAX_CONTEXT
from nplm_keyboard.model.large.pieces import Pieces, SteadyWindow, window
from nplm_keyboard.model.large.search import WordSearch
from nplm_keyboard.model.large.transformer import Transformer
from tests.helpers import story


def logits(transformer, context, paths=()):
    while (found := transformer.advance(context, paths)) is None:
        pass
    return found


@pytest.fixture
def search(tiny):
    def make(settled, typed):
        context, lead = model.pieces.context(settled)
        return WordSearch(model, context, model.following(context)[0], lead, typed)

    model = LargeModel(tiny.folder, pytest.fail)
    yield make
    model.close()


def test_each_path_of_a_pass_scores_as_it_would_alone_in_the_original_model(tiny):
    import torch
    from transformers import LlamaForCausalLM

    pieces, original = Pieces(tiny.folder), LlamaForCausalLM.from_pretrained(tiny.source)
    context, _ = pieces.context("The old ")
    dog, cat = pieces.encode(" dog eats"), pieces.encode(" cat eats")
    paths = dog[:1], dog, cat[:1], cat
    for path, row in zip(paths, logits(Transformer(tiny.folder), context, paths), strict=True):
        expected = original(torch.tensor([context + path])).logits[0, -1].detach().numpy()
        np.testing.assert_allclose(row, expected, atol=0.25)


def test_no_result_depends_on_what_the_cache_held(tiny):
    draw, used = random.Random(1), Transformer(tiny.folder)
    tokens, _ = Pieces(tiny.folder).context(story(2, seed=1))
    for _ in range(12):
        context = (*tokens[: draw.randrange(2, len(tokens))], draw.randrange(200))
        paths = draw.choice([(), ((5,),), ((5,), (5, 6), (7,))])
        fresh = logits(Transformer(tiny.folder), context, paths)
        np.testing.assert_array_equal(logits(used, context, paths), fresh)


def test_a_long_texts_window_seldom_moves():
    draw = random.Random(1)
    text = " ".join("".join(draw.choices("abcdefgh", k=4)) for _ in range(1500))
    starts = [end - len(window(text[:end])) for end in range(2000, len(text), 5)]
    assert 1 < len(set(starts)) < len(starts) / 30

    steady = SteadyWindow()
    lengths = {end: len(steady(text[:end])) for end in range(2000, len(text), 5)}
    assert 1 < len({end - length for end, length in lengths.items()}) < len(set(starts))
    assert all(200 < length <= 1800 for length in lengths.values())
    assert text[::-1].endswith(steady(text[::-1]))


@pytest.mark.parametrize("text", ["😀" * 5000, "x" * 9000, " " * 3000, "a\ud800 b ", ""])
def test_any_text_fits_the_cache(tiny, text):
    assert 0 < len(Pieces(tiny.folder).context(text)[0]) <= MAX_CONTEXT


@pytest.mark.parametrize("typed", ["", "z", "zor", "zorbl"])
def test_a_whole_word_is_scored_and_not_only_its_first_token(search, typed):
    found = search("The old dog eats ", typed)
    assert found.estimate("zorblax", 0).chance > 0.8 * found.mass
    assert found.estimate("zor", 0).chance < 0.05
    assert "zorblax" in [ending.word for ending in found.endings() if ending.is_whole]


def test_a_search_asks_for_no_more_than_there_is_time_for(tiny):
    with closing(LargeModel(tiny.folder, pytest.fail)) as model:
        context, lead = model.pieces.context("The old dog eats ")
        first = model.following(context)[0]

        def search(seconds_a_token):
            model._paces.extend([seconds_a_token] * 100)
            model.deadline = time.monotonic() + 600
            found = WordSearch(model, context, first, lead, "zo")
            return found.is_complete, found.estimate("zorblax", 0).unread

        assert search(1000) == (False, 2)
        assert [request.paths for request in model._answers] == [()]
        assert search(1) == (True, 0)


def test_a_small_letter_finds_a_capital_but_not_the_reverse(search):
    assert search("We sailed to ", "q").mass > 0.8
    assert search("We sailed to ", "Q").mass > 0.8
    assert search("The old dog eats ", "Z").mass < 0.05
