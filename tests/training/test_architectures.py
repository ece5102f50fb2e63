"""The one contract, on every architecture."""

import json
import subprocess
import sys

import pytest

from nplm_keyboard import Assistant
from nplm_keyboard.assistant.fine_tuning import Verdict
from nplm_keyboard.model.architectures import Architecture
from nplm_keyboard.model.format import MODEL_FILES, read_model, write_model
from nplm_keyboard.training.tuning.tune import fine_tune
from tests.helpers import MEALS, invoke, story, words, write

ENGLISH = ["i like dog", "i love coffee", "i hate milk"]
CHINESE = ["我 喜欢 玩具", "我 爱 爸爸", "我 讨厌 挨打"]
SMALL = ["--n-step", 4, "--embedding", 16, "--hidden", 24, "--learning-rate", 0.02, "--passes", 3]


def assert_learns_by_heart(folder, lines, *options):
    corpus = write(folder / "lines.txt", "\n".join(lines) + "\n")
    invoke("train", corpus, "--out", folder / "model", *options)
    assistant = Assistant.open(folder / "model")
    for start, _, last in (line.rpartition(" ") for line in lines):
        assert words(assistant, f"{start} ")[0] == last
        if "ngram" not in options:  # the n-gram must not be covering for the network
            assert assistant.word_probability(f"{start} ", last)[1] > 0.5


@pytest.mark.parametrize("lines", [ENGLISH, CHINESE], ids=["english", "chinese"])
@pytest.mark.parametrize("architecture", Architecture)
def test_three_lines_with_default_flags(tmp_path, architecture, lines):
    assert_learns_by_heart(tmp_path, lines, "--architecture", architecture)


@pytest.mark.parametrize("lines", [ENGLISH, CHINESE], ids=["english", "chinese"])
def test_the_2003_network_at_its_smallest(tmp_path, lines):
    sizes = ["--n-step", 2, "--embedding", 2, "--hidden", 2]
    assert_learns_by_heart(tmp_path, lines, "--architecture", "nplm-2003", *sizes)


def test_other_scripts_and_accents(tmp_path):
    lines = [
        "Schöne Grüße übrigens",
        "мы любим кофе",
        "ο καλός δρόμος",
        "मुझे चाय पसंद",
        "أنا أحب القهوة",
    ]
    assert_learns_by_heart(tmp_path, lines, "--architecture", "nplm-2003", "--direct", "--no-mix")
    assistant = Assistant.open(tmp_path / "model")
    assert words(assistant, "мы люб")[0] == "любим"
    assert words(assistant, "Schöne Gru")[0] == "Grüße"


@pytest.fixture(scope="module", params=Architecture)
def model(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    corpus = write(folder / "corpus.txt", story(1200, seed=1))
    options = ["--architecture", request.param, "--set", "blend.words=1"]
    options += SMALL * (request.param != "ngram")
    invoke("train", corpus, "--out", folder / "model", *options)
    return folder / "model"


def test_it_knows_its_corpus_and_its_capitals(model):
    assistant = Assistant.open(model)
    for animal, meal in MEALS.items():
        assert words(assistant, f"Today the old {animal} eats ")[0] == meal
    assert words(assistant, "Then the cat sleeps in lon")[0] == "London"
    assert words(assistant, "Now the big cat eats fish in London. ")[0] == "Then"
    assert words(assistant, "Now the big cat eats fish in the gadr")[0] == "garden"


def test_lists_are_ordered_distinct_and_independent_of_earlier_calls(model):
    texts = ["", "Now the ", "Zorblat Zorblat ", "the s", "x " * 50_000, "🎉 (", "我们"]
    assistant = Assistant.open(model)
    lists = [assistant.suggest(text, 9) for text in texts]
    for found in lists:
        chances = [one.probability for one in found]
        assert chances == sorted(chances, reverse=True)
        assert 0 < sum(chances) <= 1.05
        assert len({one.word.lower() for one in found}) == len(found)
        assert all(one.word.isalpha() for one in found)
    fresh = Assistant.open(model)
    assert [fresh.suggest(text, 9) for text in reversed(texts)] == lists[::-1]


def test_it_learns_fine_tunes_and_forgets(model):
    assistant, loaded = Assistant.open(model), read_model(model)
    assistant.learn(story(300, seed=2, places=["Velmora", "the barn"]))
    is_ngram = loaded.design.architecture is Architecture.NGRAM
    verdict = fine_tune(loaded, assistant.profile, lambda _: None).verdict
    assert verdict is (Verdict.UNSUITED if is_ngram else Verdict.KEPT)
    assert words(assistant, "Then the cat sleeps in V")[0] == "Velmora"
    assistant.forget("Velmora")
    assert "Velmora" not in words(assistant, "Then the cat sleeps in V")


def test_its_folder_round_trips_and_records_the_losses(model, tmp_path):
    write_model(tmp_path, read_model(model))
    for name in MODEL_FILES[:-1]:
        assert (tmp_path / name).read_bytes() == (model / name).read_bytes()
    manifest = json.loads((model / "model.json").read_text())
    is_ngram = manifest["architecture"] == "ngram"
    for losses in map(manifest["training"]["losses"].get, ["validation", "test"]):
        assert list(losses) == (["n-gram"] if is_ngram else ["network", "n-gram", "mixture"])
        assert all(0.3 < loss < 1.2 for loss in losses.values())
    assert is_ngram or (model / "loss.png").read_bytes().startswith(b"\x89PNG")


def test_it_samples_without_torch(model):
    script = (
        "import atexit, sys; atexit.register(lambda: print('torch' in sys.modules));"
        "from nplm_keyboard.cli.main import main; main()"
    )
    arguments = ["sample", "Now the big dog", "--model", model, "--top-k", "1", "--length", "3"]
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
    assert result.stdout.decode().splitlines() == ["Now the big dog eats bones in", "False"]
