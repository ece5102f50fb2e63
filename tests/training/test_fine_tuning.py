import json
import subprocess
import sys
import threading

import psutil
import pytest

from nplm_keyboard import Assistant
from nplm_keyboard.assistant.fine_tuning import FineTuneReport, FineTuneResult, Outcome, Verdict
from nplm_keyboard.model.format import read_model
from nplm_keyboard.model.weights import pack_network
from nplm_keyboard.profile.checkpoint_data import TunedNetwork
from nplm_keyboard.profile.checkpoints import KEPT, Scores
from nplm_keyboard.profile.training_text import TrainingText
from nplm_keyboard.training.tuning import savings
from nplm_keyboard.training.tuning import tune as tuning
from nplm_keyboard.training.tuning.writings import by_language
from tests.helpers import MEALS, run, stored_bytes, story, wait_for, words
from tests.processes import children_running, has_ended

PLACES = ["Velmora", "the garden", "the kitchen", "the barn"]
TEXT = story(500, seed=2, meals=MEALS | {"giraffe": "hay"}, places=PLACES)


def tune(model, profile, progress):
    return FineTuneResult.of(
        FineTuneReport([tuning.fine_tune(model, profile, progress)], [], False)
    )


@pytest.fixture
def writer(tiny_model, notices):
    with Assistant.open(tiny_model, tell=notices.append) as assistant:
        assistant.learn(TEXT)
        yield assistant


@pytest.fixture
def tune_here(writer, tiny_model, monkeypatch):
    """The same work without the seconds that a new process takes to start."""
    monkeypatch.setattr(savings, "_TYPED_CHARACTERS", 600)
    return lambda progress=lambda _: None: tune(read_model(tiny_model), writer.profile, progress)


def children():
    return children_running("nplm_keyboard.training.tuning.process")


def test_too_little_text_says_so(assistant, english_model):
    assistant.learn("Only a few words.")
    result = tune(english_model, assistant.profile, print)
    assert not result
    assert "too little text" in result.message


def test_a_script_needs_no_main_guard_and_the_result_goes_live(writer, tiny_model, tmp_path):
    before = writer.word_probability("Now the old giraffe eats ", "hay")[1]
    (tmp_path / "script.py").write_text(
        "from nplm_keyboard import Assistant\n"
        f"print(Assistant.open({str(tiny_model)!r}).fine_tune().kept)\n"
    )
    script = subprocess.run(
        [sys.executable, tmp_path / "script.py"], capture_output=True, text=True
    )
    assert (script.stdout, script.stderr) == ("True\n", "")
    assert writer.word_probability("Now the old giraffe eats ", "hay")[1] > before
    assert json.loads(run("checkpoints", "list", "--json").stdout)[0]["active"]
    assert "bundled network" in run("checkpoints", "rollback").stdout
    assert writer.word_probability("Now the old giraffe eats ", "hay")[1] == before


def test_new_words_get_rows_and_runs_go_on_from_the_last(writer, tune_here, tiny_model):
    first, second = tune_here(), tune_here()
    assert first.perplexity_after < first.perplexity_before
    assert f"{first.savings_after:.1f}% with this fine-tuning" in first.message
    assert f"{first.savings_after:.1f}% of keys saved" in writer.checkpoints()[0].gain
    assert second.perplexity_before == pytest.approx(first.perplexity_after, rel=1e-3)
    base = read_model(tiny_model).identity
    tuned = writer.profile.checkpoints.live_network(base)
    assert set(tuned.new_words) == {"velmora", "giraffe"}
    assert "Velmora" in words(writer, "Then the cat sleeps in ")


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("_MIN_GAIN", 99, "no better"),
        ("noise", lambda _: -99, "no better"),
    ],
)
def test_a_result_that_fails_a_check_is_dropped(writer, tune_here, monkeypatch, name, value, cause):
    monkeypatch.setattr(tuning, name, value)
    assert cause in tune_here().message
    assert writer.profile.checkpoints.all() == []


def test_cancelled_and_killed_runs_lose_nothing(writer, tune_here, tiny_model):
    assert tune_here()
    stored, offered = writer.profile.checkpoints.all(), writer.suggest("Now the giraffe eats ")
    assert "cancelled" in writer.fine_tune(lambda _: writer.cancel_fine_tune()).message

    killed = []

    def kill(_):
        if killed:  # progress that it sent before it died
            return
        killed.extend(children())
        for child in killed:
            assert sys.platform == "win32" or child.nice() > psutil.Process().nice()
            child.kill()
            wait_for(lambda child=child: has_ended(child))

    assert writer.fine_tune(kill).failed
    assert writer.profile.checkpoints.all() == stored
    assert Assistant.open(tiny_model).suggest("Now the giraffe eats ") == offered


def test_closing_stops_a_run(writer):
    results = []
    thread = threading.Thread(target=lambda: results.append(writer.fine_tune()))
    thread.start()
    wait_for(lambda: writer.close() or results)
    thread.join()
    assert "cancelled" in results[0].message
    assert children() == []


def test_forgetting_retires_only_checkpoints_that_saw_the_word(writer, tune_here, home):
    assert tune_here()
    writer.forget("unrelated")
    assert writer.profile.checkpoints.live()
    writer.forget("Velmora")
    assert writer.profile.checkpoints.all() == []
    assert tune_here()
    assert b"velmora" not in stored_bytes(home)
    assert "Velmora" not in words(writer, "Then the cat sleeps in Velm")


def test_a_word_forgotten_during_a_run_never_reaches_a_checkpoint(writer, tune_here, home):
    assert "removed" in tune_here(lambda done: done < 0.1 and writer.forget("Velmora")).message
    assert b"velmora" not in stored_bytes(home)


def test_removing_a_source_retires_its_checkpoints(writer, tune_here):
    assert tune_here()
    writer.remove_sources([writer.sources()[0].id])
    assert writer.profile.checkpoints.all() == []


def test_a_checkpoint_of_another_base_is_ignored_and_rebuilt(writer, tune_here, notices):
    untuned = writer.suggest("Now the giraffe eats ")
    writer.profile.checkpoints.add("older", TunedNetwork([], [], b"?"), 1, Scores(9, 8))
    assert writer.needs_rebuild
    assert writer.suggest("Now the giraffe eats ") == untuned
    assert tune_here()
    assert not writer.needs_rebuild
    assert notices == []


def test_the_last_few_are_kept_with_rollback(writer):
    checkpoints = writer.profile.checkpoints
    for _ in range(5):
        checkpoints.add("base", TunedNetwork([], [], b"?"), 1, Scores(9, 8))
    assert [info.id for info in checkpoints.all()] == [1, 2, 3, 4, 5][-KEPT:]
    checkpoints.roll_back()
    assert [info.id for info in checkpoints.live()] == [4]
    checkpoints.roll_back(5)
    assert [info.id for info in checkpoints.live()] == [5]
    checkpoints.roll_back(0)
    assert checkpoints.live() == []


def test_each_model_keeps_and_rolls_back_its_own(writer):
    checkpoints = writer.profile.checkpoints
    for base in ["en", "en", *["zh"] * 5]:
        checkpoints.add(base, TunedNetwork([], [], b"?"), 1, Scores(9, 8))
    assert [info.id for info in checkpoints.all()] == [1, 2, 5, 6, 7]
    checkpoints.roll_back(1)
    assert [info.id for info in checkpoints.live()] == [1, 7]


def test_an_export_carries_the_checkpoint(writer, tune_here, tmp_path):
    assert tune_here()
    offered = writer.suggest("Now the giraffe eats ")
    writer.profile.export(tmp_path / "copy")
    writer.profile.erase()
    assert writer.suggest("Now the giraffe eats ") != offered
    writer.profile.import_from(tmp_path / "copy")
    assert writer.suggest("Now the giraffe eats ") == offered


@pytest.mark.parametrize(
    "damage", [lambda data: data[:500], lambda data: data[:5000] + b"\xff" * 64 + data[5064:]]
)
def test_a_run_goes_on_past_a_checkpoint_that_was_stored_damaged(
    writer, tiny_model, tune_here, notices, damage
):
    model = read_model(tiny_model)
    network = damage(pack_network(model.network))
    writer.profile.checkpoints.add(model.identity, TunedNetwork([], [], network), 1, Scores(9, 8))
    assert tune_here()
    assert [info.id for info in writer.checkpoints()] == [2]
    assert "damaged" in notices[0]


def test_each_model_gets_the_lines_in_its_own_language(assistant):
    assistant.learn("Ich habe heute leider keine Zeit für dich.\nMarta\n我们明天去图书馆。")
    assistant.learn("I have no time for you today, I am afraid.\nMarta")
    sentences = assistant.profile.database.read(TrainingText.load).sentences
    own = by_language(sentences, ["en", "de", "zh", "fr"])
    ids = {code: [one.id for one in found] for code, found in own.items()}
    assert ids == {"de": [1, 2], "zh": [3], "en": [4, 5], "fr": []}


def test_only_the_last_few_checkpoints_of_vanished_models_stay(writer):
    for base in ["present", "a", "b", "c", "d"]:
        writer.profile.checkpoints.add(base, TunedNetwork([], [], b"?"), 1, Scores(9, 8))
    writer.profile.checkpoints.drop_all_but(["present"])
    assert [info.base for info in writer.checkpoints()] == ["present", "b", "c", "d"]


@pytest.mark.parametrize(("after", "is_explained"), [(65.0, True), (65.2, False), (66.0, False)])
def test_keeping_a_network_that_saved_fewer_keys_is_explained(after, is_explained):
    message = Outcome(Verdict.KEPT, scores=Scores(90, 80, 65.2, after)).message
    assert ("within chance" in message) is is_explained
