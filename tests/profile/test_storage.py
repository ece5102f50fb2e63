import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.profile.schema import note
from nplm_keyboard.profile.settings import Settings
from nplm_keyboard.profile.settings_file import SettingsFile
from nplm_keyboard.profile.sources import GIVEN
from nplm_keyboard.system.errors import ProfileError
from tests.helpers import COMMAND, stored_bytes, story, wait_for, words, write
from tests.profile.probes import learn_file, texts

VELMORA = "We sailed to Velmora at dawn. They all left Velmora."


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_only_the_owner_can_read_the_profile(assistant, store, tmp_path):
    assistant.learn(story(100, seed=1))
    SettingsFile(store.parent).change(theme="dark")
    write(tmp_path / "copy", "An older export.").chmod(0o644)
    assistant.profile.export(tmp_path / "copy")
    for path in (store.parent, *store.parent.iterdir(), tmp_path / "copy"):
        assert path.stat().st_mode & 0o077 == 0


def test_a_newer_store_is_left_untouched(assistant, open_assistant, store, notices):
    assistant.learn(VELMORA)
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("PRAGMA user_version = 99")
    data, restarted = store.read_bytes(), open_assistant()
    assert words(restarted, "Thank you very ")[0] == words(restarted, "Thank you very m")[0]
    for change in (lambda: restarted.learn("More."), restarted.profile.erase):
        with pytest.raises(ProfileError, match="newer version"):
            change()
    assert len(notices) == 1
    assert store.read_bytes() == data


def test_a_kill_in_the_middle_of_learning_loses_nothing(assistant, open_assistant, store, tmp_path):
    assistant.learn(VELMORA)
    journal = store.with_name("profile.sqlite3-journal")
    (tmp_path / "long.txt").write_text(story(60_000, seed=1))
    process = subprocess.Popen([*COMMAND, "learn", tmp_path / "long.txt"])
    wait_for(journal.exists)
    process.kill()
    process.wait()
    assert journal.exists()  # so the transaction was still open
    restarted = open_assistant()
    assert "Velmora" in words(restarted, "Velm")
    assert [source.name for source in restarted.profile.texts.sources()] == [GIVEN]
    assert restarted.profile.database.set_aside_files() == []


def test_several_processes_may_write_at_once(assistant, tmp_path):
    processes = []
    for name in ("Quenby", "Zorblat"):
        (tmp_path / f"{name}.txt").write_text(f"Ask {name}. See {name}.\n" + story(2000, seed=1))
        processes.append(subprocess.Popen([*COMMAND, "learn", tmp_path / f"{name}.txt"]))
    while any(process.poll() is None for process in processes):
        assistant.learn(VELMORA)
        assistant.suggest("The ")
    assert [process.returncode for process in processes] == [0, 0]
    for name in ("Quenby", "Zorblat", "Velmora"):
        assert name in words(assistant, f"Ask {name[:4]}")


def test_an_import_merges_and_forgetting_wins(assistant, store, tmp_path):
    other = Profile(tmp_path / "other", print)
    other.texts.give(VELMORA + " Ask Quenby. See Quenby.")
    other.forget(["Zorblat"], ())
    other.words.abbreviate({"brb": "be right back"})
    SettingsFile(tmp_path / "other").change(theme="dark", learning="on")
    other.export(tmp_path / "copy")

    assistant.learn("Ask Zorblat. See Zorblat. Ask Xanthix. See Xanthix.")
    assistant.forget("Quenby")
    for _ in range(2):
        assistant.profile.import_from(tmp_path / "copy")
    assert {e.word: e.uses for e in assistant.word_list()} == {"Velmora": 2, "Xanthix": 2}
    assert words(assistant, "brb")[0] == "be right back"
    assert SettingsFile(store.parent).load() == Settings(theme="dark")  # consent does not travel
    assert b"quenby" not in stored_bytes(store.parent)
    assert b"zorblat" not in stored_bytes(store.parent)


@pytest.mark.parametrize("keep", [0, 10, 9000])
def test_a_bad_export_changes_nothing(assistant, store, tmp_path, keep):
    assistant.learn(VELMORA)
    assistant.profile.export(tmp_path / "copy")
    (tmp_path / "copy").write_bytes((tmp_path / "copy").read_bytes()[:keep])
    before = store.read_bytes()
    with pytest.raises(ProfileError, match="not an exported profile"):
        assistant.profile.import_from(tmp_path / "copy")
    assert store.read_bytes() == before


def test_erasing_spares_only_recovery_files(assistant, store, home):
    assistant.learn(VELMORA)
    SettingsFile(store.parent).change(recent_files=["velmora.txt"])
    store.with_name("profile.damaged-1.sqlite3").write_text("Velmora")
    (home / "recovery").mkdir()
    (home / "recovery" / "draft").write_text("Velmora")
    assistant.profile.erase()
    assert "Velmora" not in words(assistant, "Velm")
    assert b"velmora" not in stored_bytes(store.parent)
    assert (home / "recovery" / "draft").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bad_setting_resets_only_itself(tmp_path, encoding):
    text = '{"suggestions": 12, "theme": "Dark", "font_size": "big", "tab_accepts": false, "x": 1}'
    (tmp_path / "settings.json").write_text(text, encoding=encoding)
    assert SettingsFile(tmp_path).load() == Settings(theme="dark", tab_accepts=False)


def test_a_program_does_not_screen_again_after_one_with_other_cues(assistant, store):
    assistant.learn("We sailed to Velmora.")
    assistant.refresh()
    assistant.profile.database.write(lambda connection: note(connection, "cues", "older"))
    before = store.read_bytes()
    assistant.refresh()
    assert store.read_bytes() == before


def test_an_import_keeps_the_order_of_writing(upkeep, tmp_path):
    upkeep.learn("First.")
    learn_file(upkeep, tmp_path / "a.txt", "Second.")
    upkeep.learn("Third.")
    upkeep.export_profile(tmp_path / "export")
    upkeep.erase()
    upkeep.import_profile(tmp_path / "export")
    assert texts(upkeep) == ["First.", "Second.", "Third."]
