import shutil
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from nplm_keyboard import Assistant
from nplm_keyboard.assistant.preface import preface
from nplm_keyboard.model.large import folder, installing
from nplm_keyboard.model.large.ranker import read_large_ranker
from nplm_keyboard.model.memory import Sentence
from nplm_keyboard.prediction.helped import HelpedPredictor
from nplm_keyboard.prediction.sources.large_model import LargeModelSource
from nplm_keyboard.system.errors import ModelError, TrainingError
from tests.helpers import ENGLISH_MODEL, holders_in_memory, invoke, run, wait_for, words
from tests.model.large.tiny import Tiny, processes

DOG = "The old dog eats zo"


@pytest.fixture
def tiny(tmp_path_factory):
    yield Tiny(tmp_path_factory)
    wait_for(lambda: not processes())


@pytest.fixture
def helped(tiny, open_assistant):
    tiny.place()
    with open_assistant() as assistant:
        yield assistant


def test_its_ranker_was_fitted_on_todays_features(english_model):
    weights = read_large_ranker(ENGLISH_MODEL)
    assert set(weights.features) <= set(
        HelpedPredictor(english_model, weights).helped_ranker.features
    )
    assert set(weights.features) >= set(LargeModelSource.features)


def test_a_ranker_is_fitted_for_ones_own_model_and_used_with_it(
    tiny, tiny_model, tmp_path, notices
):
    own = shutil.copytree(tiny_model, tmp_path / "model")
    command = "fit-ranker", tiny_model.parent / "corpus.txt", "--model", own, "--large", "--words"
    with pytest.raises(TrainingError, match="not installed"):
        invoke(*command, 300)
    tiny.place()
    with pytest.raises(TrainingError, match="too little"):
        invoke(*command, 1)
    invoke(*command, 300)
    with Assistant.open(own) as assistant:
        assert "hay" in words(assistant, "Today the old horse eats ", 2)
        assert assistant.large_model.helped

    (own / "large_ranker.safetensors").write_bytes(b"rot")
    with Assistant.open(own, tell=notices.append) as assistant:
        assert words(assistant, "Today the old horse eats ")[0] == "hay"
    assert len(notices) == 1
    assert "large_ranker" in notices[0]


def test_it_reorders_words_and_adds_its_own_unless_turned_off(helped, english, notices):
    assert words(helped, "The old cat eats m")[0] == "marmalade"
    assert "marmalade" not in words(english, "The old cat eats m")
    assert "zorblax" in words(helped, DOG)
    assert "Quenthir" in words(helped, "We sailed to quen")
    with Assistant.open(large_model=False) as plain:
        assert plain.suggest(DOG) == english.suggest(DOG)
    assert notices == []


def test_a_result_does_not_depend_on_earlier_calls(helped, open_assistant):
    for end in range(len(DOG)):
        helped.suggest(DOG[:end])
    with open_assistant() as fresh:
        assert helped.suggest(DOG) == fresh.suggest(DOG)


def test_its_words_pass_the_same_filters(helped):
    assert "bullshit" not in words(helped, "What a load of bull", 20)
    helped.hide_words(["zorblax"])
    assert "zorblax" not in words(helped, DOG, 20)
    helped.learn("We sailed to Quenthir at dawn.")
    helped.forget("Quenthir")
    assert "Quenthir" not in words(helped, "We sailed to Quen", 20)


def test_it_offers_no_piece_of_a_password_from_the_text(helped):
    assert "zorblax" in words(helped, f"Plonkit#91!q\n{DOG}rbl", 20)
    assert "zorblax" not in words(helped, f"Zorblax#91!q\n{DOG}rbl", 20)


def test_a_thorough_check_asks_it_about_doubtful_words(helped, english):
    text = "We sailed to Quenthir at dxwn."
    [plain] = helped.check(text)
    assert [plain] == english.check(text)
    assert processes() == []
    [thorough] = helped.check(text, thorough=True)
    assert (thorough.start, thorough.end) == (plain.start, plain.end)
    assert "down" in plain.replacements
    assert thorough.replacements == ("dawn",)


@pytest.mark.parametrize("text", ["", "Das ist ein Fehlr, glaube ich.", "At nigt 🙂😀🙂😀🙂😀 we"])
def test_a_thorough_check_leaves_alone_what_it_cannot_read(helped, english, text):
    assert helped.check(text, thorough=True) == english.check(text)


def test_a_thorough_check_says_why_it_cannot_be_made(tiny, tmp_path, assistant):
    (path := tmp_path / "note.txt").write_text("We sailed at dxwn.")
    refused = run("check", "--thorough", path)
    assert (refused.returncode, refused.stderr) == (2, "The large model is not installed.\n")
    tiny.place()

    def kill(*_):
        wait_for(processes)
        processes()[0].kill()

    with pytest.raises(ModelError, match="has stopped"):
        assistant.check(path.read_text(), kill, thorough=True)


def test_it_reads_what_the_writer_wrote_last_but_nothing_forgotten(helped):
    def text_read(settled):
        helped.suggest(settled)
        model = helped.large_model._model
        longest = max((request.context for request in [*model._answers]), key=len)
        helped.drop_text()
        return "".join(model.pieces.texts[token] for token in longest).partition("\n")[2]

    helped.learn("We sailed to Quenthir. It rained.\nBye")
    helped.learn("The old cat eats.")
    assert text_read("So ") == "We sailed to Quenthir. It rained.\nBye\n\nThe old cat eats.\n\nSo"
    helped.suggest("So ")
    assert holders_in_memory(helped, "quenthir")
    helped.forget("Quenthir")
    helped.refresh()
    assert holders_in_memory(helped, "quenthir") == []
    assert "Quenthir" not in text_read("So ")

    helped.large_model.hurry(60)
    helped.learn("So we went home.")
    assert text_read("So we went home. Then ").count("went home") == 1
    assert "went home" not in text_read("")
    helped.learn(" ".join(f"The cat eats {number} fish." for number in range(40)) + " Good night.")
    assert text_read("").endswith("Good night.\n\n")


def test_the_start_of_the_preface_seldom_moves():
    sentences = [Sentence(n, n // 3, False, f"Line {n}.") for n in range(1, 200)]
    prefaces = [preface(sentences[max(0, n - 64) : n], n) for n in range(8, 200)]
    assert all(8 <= one.count("Line") <= 24 for one in prefaces)
    assert len({one.partition(".")[0] for one in prefaces}) <= 13


def test_other_languages_go_on_without_it(helped, english):
    for text in ("我们明天", "Καλημέρα σας, τι κά"):
        assert helped.suggest(text) == english.suggest(text)
    assert processes() == []


def test_a_list_does_not_wait_for_a_model_that_is_stuck(helped, english, notices):
    helped.suggest("The ")
    helped.large_model.hurry()
    [process] = processes()
    process.suspend()
    assert helped.suggest(DOG) == english.suggest(DOG)
    assert not helped.large_model.helped
    process.resume()
    wait_for(lambda: "zorblax" in words(helped, DOG))
    assert notices == []


def test_it_works_ahead_on_the_word_being_typed(helped):
    helped.suggest("The ")
    helped.large_model.hurry(60)
    helped.suggest("The old")
    model = helped.large_model._model
    context, _ = model.pieces.context("The old ")
    wait_for(lambda: context in [request.context for request in [*model._answers]])
    processes()[0].suspend()
    helped.large_model.hurry()
    helped.suggest("The old ")
    assert helped.large_model.helped


def test_if_its_process_dies_the_writer_is_told_once(helped, english, notices):
    helped.suggest("The ")
    processes()[0].kill()
    for text in (DOG, "We sailed to "):
        assert helped.suggest(text) == english.suggest(text)
        helped.refresh()
    assert len(notices) == 1
    assert "has stopped" in notices[0]


@pytest.mark.parametrize("has_started", [False, True])
def test_it_gives_way_when_memory_is_short(helped, english, notices, monkeypatch, has_started):
    if has_started:
        helped.suggest("The ")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    helped.refresh()
    assert helped.suggest(DOG) == english.suggest(DOG)
    wait_for(lambda: not processes())
    assert len(notices) == 1
    assert "Memory is short" in notices[0]


def test_a_damaged_model_is_never_run(helped, english, notices):
    (folder.large_model_folder() / folder.GRAPH).write_bytes(b"")
    assert helped.suggest(DOG) == english.suggest(DOG)
    assert len(notices) == 1
    assert "damaged" in notices[0]


def test_a_running_program_follows_an_install_and_a_removal(tiny, assistant, english, notices):
    assert "zorblax" not in words(assistant, DOG)
    tiny.place()
    assistant.refresh()
    assert "zorblax" in words(assistant, DOG)
    (folder.large_model_folder() / folder.MANIFEST).unlink()  # a removal's first step
    assistant.refresh()
    wait_for(lambda: not processes())
    assert not installing.remove().has_files
    assert assistant.suggest(DOG) == english.suggest(DOG)
    assert notices == []


def test_with_none_installed_none_of_its_libraries_is_loaded():
    script = (
        "import sys, nplm_keyboard; nplm_keyboard.Assistant.open().suggest('Hello ');"
        "print(*{'onnxruntime', 'psutil', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
