import json
from collections import Counter

import pytest

from nplm_keyboard.system.errors import ModelError
from tests.helpers import MEALS, invoke, story, write


def test_samples_follow_the_seed_and_the_corpus(tiny_model):
    def draw(*options):
        return invoke("sample", "--model", tiny_model, "-n", 20, *options).splitlines()

    assert draw("--seed", 1) == draw("--seed", 1) != draw("--seed", 2)
    assert sum(". Then the " in text and text.endswith(".") for text in draw("--seed", 1)) > 15
    assert len({*draw("--temperature", 0), *draw("--top-k", 1)}) == 1


def test_draws_are_multinomial_within_the_top_k(tiny_model):
    def animals(*options):
        prompt = ["Now the old", "--length", 1, "-n", 400, "--seed", 1, "--model", tiny_model]
        return Counter(invoke("sample", *prompt, *options).splitlines())

    assert all(60 < animals()[f"Now the old {animal}"] < 140 for animal in MEALS)
    assert len(animals("--top-k", 2)) == 2
    assert len(animals("--temperature", 20)) > 10


def test_similar_words_and_their_plot(tmp_path):
    found = json.loads(
        invoke("similar", "TUESDAY", "-k", 4, "--json", "--plot", tmp_path / "a.png")
    )
    assert [one["word"][-3:] for one in found] == ["day"] * 4
    assert 1 > found[0]["cosine"] > found[-1]["cosine"]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ModelError, match="not among"):
        invoke("similar", "zorblat")


def test_several_models_share_one_table(tiny_model, tmp_path):
    text, other = write(tmp_path / "a.txt", story(8, seed=5)), tmp_path / "other"
    lines = write(tmp_path / "b.txt", "the cat eats")
    invoke("train", lines, "--architecture", "ngram", "--out", other)
    with pytest.raises(ModelError, match="no embeddings"):
        invoke("similar", "cat", "--model", other)
    arguments = ["evaluate", text, "--model", tiny_model, "--model", other]
    good, poor = json.loads(invoke(*arguments, "--json", "-k", 2))
    assert good["top_1"] < good["next_word_recall"] < good["top_3"] < good["top_5"]
    assert good["keystroke_savings"] > poor["keystroke_savings"]
    assert good["unknown_words"] == 0 < poor["unknown_words"]
    assert good["model_megabytes"] > poor["model_megabytes"] > 0
    headings, first, second, *notes = invoke(*arguments).splitlines()
    assert all(name in headings for name in ("Perplexity", "Top-3", "MB", "Median ms"))
    assert first.startswith(str(tiny_model))
    assert second.startswith(str(other))
    assert "left out of perplexity" in notes[-1]
