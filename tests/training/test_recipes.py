from pathlib import Path

import pytest
import torch

from nplm_keyboard.model.format import read_model
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.training.choices import make_recipe, read_choices
from nplm_keyboard.training.corpus import CorpusFiles
from nplm_keyboard.training.inputs import prepare
from nplm_keyboard.training.network.architectures import load_network
from nplm_keyboard.training.network.trainer import Trainer
from tests.helpers import story, write


def test_a_recipe_overrules_the_one_that_it_extends(tmp_path):
    write(tmp_path / "base.toml", "seed = 5\n[schedule]\ntokens = 9\ndropout = 0.1")
    own = write(tmp_path / "own.toml", 'extends = "base.toml"\n[schedule]\npasses = 2')
    assert read_choices(own) == {"seed": 5, "schedule.dropout": 0.1, "schedule.passes": 2}
    write(tmp_path / "base.toml", 'extends = "own.toml"')
    with pytest.raises(TrainingError, match="extends itself"):
        read_choices(own)


def test_every_bundled_recipe_is_valid():
    paths = list((Path(__file__).parents[2] / "models").glob("*/recipe.toml"))
    assert {make_recipe(read_choices(path)).corpus.test_share for path in paths} == {0}


def test_listed_frequencies_bring_in_words_that_the_corpus_lacks(tmp_path):
    corpus = write(tmp_path / "corpus.txt", story(50, 1))
    listed = write(tmp_path / "list.tsv", "the\t0.05\nold\nhouse\t0.01\nhut\t1e-06\nhovel\t2e-07\n")
    choices = {"vocabulary.word_lists": [str(listed)], "vocabulary.leave_out": ["old"]}
    inputs = prepare(CorpusFiles([corpus]), choices)
    assert inputs.vocabulary.words == ["house", "the"]
    assert inputs.smoothed_counts()[inputs.vocabulary.id_of("house")] > 0
    weights = dict(zip(inputs.lexicon.spellings, inputs.lexicon.weights, strict=True))
    assert weights["hut"] > 4 * weights["hovel"]
    assert "old" not in weights


def test_a_network_grows_deeper_and_starts_with_the_same_answers(tiny_model):
    base = read_model(tiny_model)
    files = CorpusFiles([tiny_model.parent / "corpus.txt"])
    trainer = Trainer(
        prepare(files, {"network.layers": base.design.layers + 1}, base), torch.device("cpu")
    )
    trainer.initialise()
    tokens = torch.randint(1, len(base.vocabulary), (2, base.design.n_step + 3))
    old, new = load_network(base.design, base.network), trainer.network
    assert len(new.blocks) == len(old.blocks) + 1
    torch.testing.assert_close(new(tokens, tokens * 0), old(tokens, tokens * 0))
