import sys

import pytest

from nplm_keyboard.model.format import read_model
from nplm_keyboard.system.errors import MissingExtraError
from tests.helpers import TINY_RECIPE, invoke, story, write


@pytest.fixture(autouse=True)
def no_extras(monkeypatch):
    for module in ("matplotlib", "huggingface_hub", "tokenizers"):
        monkeypatch.setitem(sys.modules, module, None)


@pytest.fixture
def corpus(tmp_path):
    recipe = write(tmp_path / "recipe.toml", TINY_RECIPE.replace("120_000", "3_000"))
    return [write(tmp_path / "corpus.txt", story(200, seed=1)), "--recipe", recipe]


def test_training_saves_its_model_without_the_plot(corpus, tmp_path):
    said = invoke("train", *corpus, "--out", tmp_path / "model")
    assert 'pip install ".[plots]"' in said
    assert "carrots" in read_model(tmp_path / "model").vocabulary.keys
    assert not (tmp_path / "model" / "loss.png").exists()


def test_asking_for_a_plot_names_the_extra(corpus, tiny_model, tmp_path):
    for command in (["find-lr", *corpus], ["similar", "cat", "--model", tiny_model]):
        with pytest.raises(MissingExtraError, match=r"\[plots\]"):
            invoke(*command, "--plot", tmp_path / "a.png")


def test_asking_for_public_vectors_names_the_extra(corpus, tmp_path):
    with pytest.raises(MissingExtraError, match=r"\[pretrained\]"):
        invoke("train", *corpus, "--out", tmp_path / "m", "--set", 'pretrained_embeddings="gpt2"')
