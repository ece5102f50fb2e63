import random
import shutil

import numpy as np
import pytest
import torch

from nplm_keyboard.model.format import read_model
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.ranker import Ranker
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.training.ranker import replay
from nplm_keyboard.training.ranker.fitting import _Ranker, fit_weights
from nplm_keyboard.training.ranker.refitting import ReplayedFiles
from nplm_keyboard.training.ranker.replay import Choice, History, Replay
from nplm_keyboard.training.ranker.typist import Typist
from nplm_keyboard.training.ranker.variants import find_variants, in_first_variety
from tests.helpers import invoke, story, write


def test_numpy_equals_torch_whatever_the_order_of_the_features(english_model):
    weights = english_model.ranker
    trained = _Ranker(len(weights.features), weights.tensors["middle.weight"].shape[::-1])
    trained.load_state_dict({name: torch.tensor(w) for name, w in weights.tensors.items()})
    features = np.random.default_rng(1).normal(size=(len(weights.features), 7)).astype("f")
    expected = trained(torch.from_numpy(features.T)).detach().numpy().T
    backwards = Ranker(weights, weights.features[::-1])
    np.testing.assert_allclose(backwards.log_odds(features[::-1].copy()), expected, atol=1e-3)


def test_fitting_learns_to_weigh_a_new_feature(english_model):
    features, draw = (*english_model.ranker.features, "new.hint"), np.random.default_rng(1)
    choices = []
    for meant in draw.integers(4, size=2500).tolist():
        rows = np.zeros((4, len(features)), np.float16)
        rows[meant, -1] = 1
        choices.append(Choice(rows, meant, 0, 1.0))
    fitted = Ranker(fit_weights(choices, features, None, 6, seed=1), features)
    forms, _ = fitted.probabilities(choices[0].features.T.astype("f"))
    assert forms[0, choices[0].meant] > 0.8


def replayed(model, history, feature, **options):
    """That feature of the word meant, in each list."""
    predictor, draw = Predictor(model), random.Random(2)
    choices = Replay(predictor, Typist(model, {}, draw), draw, **options).choices(history)
    column = predictor.features.index(feature)
    return [float(one.features[one.meant, column]) for one in choices if one.meant >= 0]


@pytest.mark.parametrize(("number", "own", "uses"), [(0, 3, 0), (2, 3, 2), (2, 1, 1)])
def test_a_replayed_writer_remembers_only_their_earlier_documents(english_model, number, own, uses):
    history = History(["Many thanks."] * 3, {number: 1.0}, own=own)
    found = replayed(english_model, history, "memory.uses")
    assert {round(np.expm1(one) / 8) for one in found} == {uses}


def test_a_draft_that_is_stored_as_typed_never_holds_the_word_to_come(english_model, monkeypatch):
    monkeypatch.setattr(replay, "_STORED_AS_TYPED", 1)
    monkeypatch.setattr(replay, "_LEAVES_MISTAKES", 0)
    history = History(["Please send me that long report about our new office before noon"], {0: 1})
    assert any(replayed(english_model, history, "memory.tokens"))
    assert not any(replayed(english_model, history, "memory.uses"))


def test_a_replayed_writer_may_fine_tune(tiny_model):
    model, documents = read_model(tiny_model), [story(250, seed=4), story(3, seed=5)]
    history = History(documents, {1: 1.0}, tuned_at=1)
    assert set(replayed(model, history, "tuned.is_used", tunes=True)) == {1}
    assert set(replayed(model, history, "tuned.is_used")) == {0}


def test_variants_are_pairs_of_one_word(english_model):
    keys = english_model.vocabulary.keys
    pairs = {(keys[one], keys[other]) for one, other in find_variants(english_model).tolist()}
    assert {("colour", "color"), ("realise", "realize"), ("centre", "center")} <= pairs
    assert not {("four", "for"), ("tour", "tor"), ("filled", "filed")} & pairs
    assert in_first_variety(english_model, ["Color the center"]) == ["Colour the centre"]


def test_the_command_fits_a_ranker_on_writers(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    (writers := tmp_path / "writers").mkdir()
    corpus = tiny_model.parent / "corpus.txt"
    arguments = ["fit-ranker", corpus, "--model", folder, "--words", 2000, "--writers", writers]
    with pytest.raises(TrainingError, match="holds no"):
        invoke(*arguments)
    write(writers / "one.txt", story(80, seed=3))
    invoke(*arguments, "--misspellings", write(tmp_path / "list.txt", "hourse->horse\n"))
    old, new = read_model(tiny_model), read_model(folder)
    assert new.identity == old.identity
    assert not np.array_equal(new.ranker.tensors["exit.weight"], old.ranker.tensors["exit.weight"])
    assert invoke("suggest", "Today the old horse eats ", "-k", 1, "--model", folder) == "hay\n"


def test_a_ranker_is_never_fitted_on_training_text(tmp_path):
    corpus = write(tmp_path / "corpus.txt", story(2500, seed=1))
    valid, model = write(tmp_path / "valid.txt", story(400, seed=2)), tmp_path / "model"
    options = "--architecture", "ngram", "--set", "blend.words=1"
    invoke("train", corpus, "--valid", valid, "--out", model, *options)
    with pytest.raises(TrainingError, match="--valid"):
        invoke("fit-ranker", corpus, "--model", model)
    files, *_ = ReplayedFiles([corpus], validation=[valid]).read(read_model(model))
    assert [len(file.scored) for file in files] == [0, len(files[1].documents)]
    invoke("fit-ranker", corpus, "--valid", valid, "--model", model, "--words", 2000)
    assert read_model(model).ranker
