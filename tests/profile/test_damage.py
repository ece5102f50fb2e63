import os
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import Mock

import pytest

from nplm_keyboard.assistant import open_upkeep
from nplm_keyboard.profile import database
from nplm_keyboard.profile import texts as texts_module
from nplm_keyboard.profile.settings import Settings
from nplm_keyboard.profile.sources import list_sources
from nplm_keyboard.system.errors import ProfileError
from tests.helpers import words, write
from tests.profile.probes import add_checkpoint, prose, texts, uses

PAGE = 4096
WEIGHTS = b"weights." * 4000


@pytest.fixture
def filled(upkeep):
    upkeep.learn("Ask Velmora. " + prose(3000, seed=1))
    upkeep.hide_words("however")
    upkeep.profile.forget(["Zorblat"], ())
    upkeep.abbreviate("brb", "be right back")
    add_checkpoint(upkeep, network=WEIGHTS)
    return upkeep


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


def zero_page(path, place):
    overwrite(path, place - place % PAGE, bytes(PAGE))


def assert_choices_kept(upkeep):
    assert upkeep.word_choices().bars("however")
    assert upkeep.word_choices().bars("zorblat")


def test_a_bad_page_in_a_checkpoint_costs_only_the_checkpoint(filled, store, notices, tmp_path):
    before = texts(filled)
    zero_page(store, store.read_bytes().rindex(b"weights.") - 3 * PAGE)
    assert filled.profile.snapshots.network("base") is None
    assert (texts(filled), filled.checkpoints()) == (before, [])
    assert_choices_kept(filled)
    (aside,) = store.parent.glob("profile.damaged-*")
    assert str(aside) in notices[0]

    copy = aside.replace(tmp_path / "copy")
    filled.erase()
    filled.import_profile(copy)
    assert texts(filled) == before
    assert_choices_kept(filled)
    assert "what could be read" in notices[-1]


def test_whichever_page_is_lost_the_rest_is_imported(filled, store, tmp_path, monkeypatch):
    before, data = texts(filled), store.read_bytes()
    with closing(sqlite3.connect(store)) as connection:
        roots = dict(connection.execute("SELECT name, rootpage FROM sqlite_master"))
    places = {
        name: (roots[name] - 1) * PAGE
        for name in ("forgotten", "words", "sources", "documents", "sentences")
    }
    places |= {"header": 0, "text": data.index(before[150].encode())}
    for name, place in places.items():
        (tmp_path / "copy").write_bytes(data)
        zero_page(tmp_path / "copy", place)
        monkeypatch.setenv("NPLM_KEYBOARD_HOME", str(tmp_path / name))
        other = open_upkeep(print)
        other.import_profile(tmp_path / "copy")
        assert_choices_kept(other)
        page = data[place - place % PAGE :][:PAGE]
        assert texts(other) == [text for text in before if text.encode() not in page], name


def test_a_store_beyond_salvage_is_set_aside(filled, open_assistant, store, notices):
    data = b"\xff" * store.stat().st_size
    store.write_bytes(data)
    restarted = open_assistant()
    assert words(restarted, "Thank you very ")[0] == "much"
    (aside,) = store.parent.glob("profile.damaged-*")
    assert aside.read_bytes() == data
    assert str(aside) in notices[0]
    restarted.learn("Ask Quenby. See Quenby.")
    assert "Quenby" in words(restarted, "Ask Quen")


@pytest.mark.parametrize(
    "damage",
    [
        "network = substr(network, 1, 100) || zeroblob(64) || substr(network, 165)",
        "network = substr(network, 1, 100)",
        "trained_words = 'not JSON'",
    ],
)
def test_a_damaged_checkpoint_gives_way_to_the_one_before(filled, notices, damage):
    add_checkpoint(filled, network=WEIGHTS * 2)
    query = f"UPDATE checkpoint_data SET {damage} WHERE id = 2"
    filled.profile.database.write(lambda connection: connection.execute(query))
    assert filled.profile.snapshots.network("base").network == WEIGHTS
    assert notices == ["Checkpoint 2 was damaged, so it was deleted; fine-tune to make another."]


def test_forgetting_takes_a_checkpoint_whose_words_cannot_be_read(filled):
    query = "UPDATE checkpoint_data SET trained_words = 'not JSON'"
    filled.profile.database.write(lambda connection: connection.execute(query))
    assert filled.profile.forget(["Quenby"], ()).checkpoints == 1


def test_an_empty_store_file_earns_a_notice(filled, open_assistant, store, notices):
    store.write_bytes(b"")
    assert words(open_assistant(), "Thank you very ")[0] == "much"
    assert len(notices) == 1
    assert "empty" in notices[0]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_a_closed_folder_earns_a_notice(filled, store, notices):
    was_root = os.geteuid() == 0
    store.parent.chmod(0)
    try:
        if was_root:
            os.seteuid(65534)
        filled.profile.snapshots.tend()
        filled.word_choices()
    finally:
        if was_root:
            os.seteuid(0)
        store.parent.chmod(0o700)
    assert len(notices) == 1
    assert "permission denied" in notices[0]


def test_a_trailing_comma_costs_no_setting(upkeep, store, notices):
    store.parent.mkdir(parents=True)
    text = '{"font_size": 28, "suggestions": nine, "theme": "high-contrast",}'
    write(store.with_name("settings.json"), text)
    assert upkeep.settings() == upkeep.settings() == Settings(font_size=28, theme="high-contrast")
    assert len(notices) == 1
    assert "settings.json" in notices[0]
    upkeep.change_settings(suggestions=3)
    assert upkeep.settings() == Settings(font_size=28, theme="high-contrast", suggestions=3)
    assert store.with_name("settings.damaged.json").read_text() == text


def test_a_failed_import_says_which_files_were_stored(upkeep, tmp_path, monkeypatch):
    monkeypatch.setattr(texts_module, "MAX_WORDS", 4)
    files = [write(tmp_path / f"{name}.txt", f"Do ask {name}.") for name in ("Ann", "Bo", "Cy")]
    report = upkeep.learn_files(files)
    assert (report.learned, report.not_stored) == ([(files[0], 3)], files[1:])
    assert "up to 4 words" in report.failure
    assert texts(upkeep) == ["Do ask Ann."]


def test_a_write_that_met_a_lock_can_be_repeated(upkeep, store, monkeypatch, notices):
    upkeep.change_settings(learning="on")
    upkeep.store_typed("sitting", ["\nI regret Zorblat."])
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with closing(sqlite3.connect(store, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        with pytest.raises(ProfileError, match="locked"):
            upkeep.store_typed("sitting", ["\nKept sentence."])
        assert uses(upkeep, "zorblat") == 1
    upkeep.store_typed("sitting", ["\nKept sentence."])
    assert texts(upkeep) == ["Kept sentence."]
    assert notices == []


def test_a_backup_that_is_being_copied_in_is_waited_for(filled, store, notices):
    before, data = texts(filled), store.read_bytes()
    with store.open("wb", buffering=0) as file, ThreadPoolExecutor(1) as pool:
        file.write(data[: 3 * PAGE])
        reading = pool.submit(texts, filled)
        with pytest.raises(ProfileError, match="being copied"):
            filled.profile.database.read(list_sources, patience=0.2)
        file.write(data[3 * PAGE :])
    assert (reading.result(), notices) == (before, [])


def test_a_damaged_or_missing_profile_replaces_no_export(filled, store, tmp_path):
    filled.export_profile(backup := tmp_path / "backup")
    good = backup.read_bytes()
    zero_page(store, store.read_bytes().index(b"Velmora"))
    for spoil in (lambda: None, store.unlink):
        spoil()
        with pytest.raises(ProfileError, match="was not replaced"):
            filled.export_profile(backup)
        assert backup.read_bytes() == good


def test_a_store_that_cannot_be_mended_can_still_be_exported(filled, store, tmp_path, monkeypatch):
    before = texts(filled)
    zero_page(store, store.read_bytes().rindex(b"weights.") - 3 * PAGE)
    with monkeypatch.context() as patch:
        patch.setattr(database, "write_atomically", Mock(side_effect=OSError(28, "No space")))
        filled.export_profile(tmp_path / "rescued")
    filled.erase()
    filled.import_profile(tmp_path / "rescued")
    assert texts(filled) == before


def test_an_index_that_came_back_read_only_is_still_destroyed(filled, store):
    for path in (paths := list(store.parent.glob("index-*"))):
        path.chmod(0o400)
        os.link(path, store.parent.with_name(path.name))
    filled.erase()
    links = [store.parent.with_name(path.name) for path in paths]
    assert links
    assert not any(path.exists() for path in paths)
    assert all(link.stat().st_mode & 0o200 and not any(link.read_bytes()) for link in links)
