import os
import random
from collections import Counter

import numpy as np
import pytest

from nplm_keyboard.assistant import open_upkeep
from nplm_keyboard.model.indexing import build_segment
from nplm_keyboard.model.memory import ROW_BIT, Memory
from nplm_keyboard.profile import index
from nplm_keyboard.profile.training_text import TrainingText
from tests.helpers import run, stored_bytes, words, write
from tests.profile.probes import learn_file, prose, uses


def memory_of(upkeep):
    return upkeep.profile.snapshots.current().memory


def entries(memory):
    """Each token, with the code of its context."""
    return Counter(
        pair
        for one in memory.segments
        for pair in zip(
            one.arrays["codes"].tolist(),
            one.words.keys(one.arrays["entries"] >> ROW_BIT),
            strict=True,
        )
    )


def assert_in_step(upkeep):
    sentences = upkeep.profile.database.read(TrainingText.load).sentences
    assert entries(memory_of(upkeep)) == entries(Memory([build_segment(sentences)]))


def test_a_reader_stays_in_step_with_any_run_of_changes(upkeep, tmp_path, store, monkeypatch):
    monkeypatch.setattr(index, "TAIL_WORDS", 60)
    monkeypatch.setattr(index, "_UNSETTLED_WORDS", 20)
    monkeypatch.setattr(index, "_SENTENCES_AT_ONCE", 9)
    upkeep.change_settings(learning="on")
    choose, reader, most = random.Random(1), open_upkeep(), 0
    for step in range(60):
        text, name = prose(choose.choice([10, 40, 200]), choose.randrange(6)), choose.choice("abc")
        route = choose.randrange(10)
        if route < 3:
            upkeep.learn(prose(70, step))
        elif route < 6:
            upkeep.store_typed(name, [text])
        elif route < 9:
            learn_file(upkeep, tmp_path / f"{name}.txt", text)
        elif upkeep.sources():
            upkeep.remove_sources([upkeep.sources()[-1].id])
        assert_in_step(reader)
        most = max(most, len(list(store.parent.glob("index-*"))))
    assert 2 <= most <= 3


def test_a_reader_maps_what_is_large_and_keeps_what_is_unchanged(upkeep):
    upkeep.learn(prose(5000, seed=1))
    upkeep.add_words("Quenby")
    reader = open_upkeep()
    first = reader.profile.snapshots.current()
    large, tail = first.memory.segments
    assert not large.arrays["codes"].flags.writeable
    assert tail.tokens < 300
    assert reader.profile.snapshots.current() is first
    upkeep.hide_words("however")
    second = reader.profile.snapshots.current()
    assert second.memory is first.memory
    assert second.choices.added is first.choices.added
    upkeep.learn("Ask Velmora.")
    assert memory_of(reader).segments[0] is large
    assert reader.word_choices() is second.choices
    assert uses(reader, "velmora") == 1


def test_a_forgotten_word_leaves_even_a_mapped_file_and_a_later_context(upkeep, home):
    upkeep.change_settings(learning="on")
    start = prose(5000, seed=1) + " Ask Velmora. " + prose(80, seed=2)
    for text in (start, start + " " + prose(600, seed=3)):
        upkeep.store_typed("sitting", [text])
    *mapped, _ = memory_of(open_upkeep()).segments
    assert len(mapped) == 2
    upkeep.profile.forget(["Velmora"], ())
    assert not any(np.any(values) for one in mapped for values in one.arrays.values())
    assert b"velmora" not in stored_bytes(home)
    assert_in_step(upkeep)


@pytest.mark.parametrize("kept", [None, 0, 1000])
def test_a_missing_or_damaged_index_is_rebuilt(upkeep, open_assistant, store, kept, notices):
    upkeep.learn(prose(2000, seed=1))
    (path,) = store.parent.glob("index-*")
    data = path.read_bytes()
    path.unlink()
    if kept is not None:
        path.write_bytes(data[:kept] + b"\xff" * kept + data[2 * kept :] if kept else b"")
    assert_in_step(open_assistant())
    assert notices == []


def test_an_index_in_another_layout_is_rebuilt(upkeep, open_assistant, notices):
    upkeep.learn(prose(2000, seed=1))
    renaming = "UPDATE segments SET layout = replace(layout, 'entries', 'rows')"
    assert upkeep.profile.database.write(lambda connection: connection.execute(renaming).rowcount)
    assert_in_step(open_assistant())
    assert notices == []


def test_silent_damage_is_found_off_the_keys_path(upkeep, store):
    upkeep.learn(prose(2000, seed=1))
    (path,) = store.parent.glob("index-*")
    status = path.stat()
    path.write_bytes(path.read_bytes()[:-8000] + bytes(8000))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    upkeep.profile.snapshots.tend(thoroughly=True)
    assert_in_step(upkeep)


def test_work_on_text_that_changed_meanwhile_is_thrown_away(upkeep, home, monkeypatch):
    def build_while_forgetting(sentences):
        monkeypatch.setattr(index, "build_segment", build_segment)
        segment = build_segment(sentences)
        upkeep.profile.words.forget(["Velmora"], ())
        return segment

    monkeypatch.setattr(index, "build_segment", build_while_forgetting)
    upkeep.learn("Ask Velmora. " + prose(2000, seed=1))
    assert b"velmora" not in stored_bytes(home)
    assert_in_step(upkeep)


def test_much_text_is_indexed_by_another_process(upkeep, monkeypatch):
    monkeypatch.setattr(index, "_WORDS_FOR_OWN_PROCESS", 1000)
    monkeypatch.setattr(index, "build_segment", None)
    upkeep.learn(prose(2000, seed=1))
    assert_in_step(upkeep)


def test_another_processes_changes_are_in_the_very_next_list(assistant, tmp_path):
    assert "Velmora" not in words(assistant, "Ask Velm")
    text = "We sailed to Velmora. They all love Velmora. " + prose(1000, seed=1)
    assert run("learn", write(tmp_path / "a.txt", text)).returncode == 0
    assert "Velmora" in words(assistant, "Ask Velm")
    assert run("words", "forget", "Velmora").returncode == 0
    assert "Velmora" not in words(assistant, "Ask Velm")
