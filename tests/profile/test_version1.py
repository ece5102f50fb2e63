import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from nplm_keyboard import Assistant
from nplm_keyboard.documents.recovery import Recovery
from nplm_keyboard.system.errors import ProfileError
from tests.helpers import run, stored_bytes, words
from tests.profile.probes import learn_file, texts, uses

SOURCES = [
    "stories/animals.txt",
    "letters/to Quenby.txt",
    "Given by a script",
    "Typed in the editor",
    "stories/more.txt",
]
SECRETS = ["My password for the bank is Sunflower!", "Password:", "Buttercup"]
KILLED_WHILE_MIGRATING = """
import os
from nplm_keyboard.assistant import open_upkeep
from nplm_keyboard.profile import database, migration
database._PRAGMAS = ("cache_size = 1",)  # so that the file itself is half rewritten
migration.screen_stored_text = lambda connection: os._exit(9)
open_upkeep().sources()
"""


def old_sentences(path):
    with closing(sqlite3.connect(path)) as connection:
        rows = connection.execute("SELECT text FROM sentences ORDER BY source, id")
        return [text[1:] for (text,) in rows]


def assert_whole(upkeep):
    assert [source.name for source in upkeep.sources()] == SOURCES
    choices = upkeep.word_choices()
    assert (choices.added, choices.hidden) == ({"zquery": "zQuery"}, {"however"})
    assert choices.abbreviations == {"brb": "be right back"}
    assert choices.bars("zorblat")
    assert uses(upkeep, "tarnowick") == uses(upkeep, "ondrejka") == 2
    assert uses(upkeep, "图书馆") == 1
    assert uses(upkeep, "sunflower") == uses(upkeep, "buttercup") == 0
    assert (upkeep.settings().theme, upkeep.settings().font_size) == ("dark", 28)
    assert len(upkeep.live_checkpoints()) == 1


def test_a_profile_and_its_model_open_whole(version1, store, notices):
    before = old_sentences(store)
    assistant = Assistant.open(version1 / "model", tell=notices.append)
    assert_whole(assistant)
    assert texts(assistant) == before
    assert "Velmora" in words(assistant, "Then the cat sleeps in ")
    tuned = assistant.word_probability("Now the old giraffe eats ", "hay")[1]
    assistant.roll_back(0)
    assert assistant.word_probability("Now the old giraffe eats ", "hay")[1] < tuned
    assert notices == []


@pytest.mark.parametrize("name", ["export.nplm-profile", "backup"])
def test_an_export_or_a_backup_opens_whole_but_for_its_secrets(
    version1, store, upkeep, notices, name
):
    before = old_sentences(store.replace(version1 / "backup"))
    upkeep.import_profile(version1 / name)
    assert_whole(upkeep)
    assert texts(upkeep) == [text for text in before if text not in SECRETS]
    assert b"sunflower" not in stored_bytes(store.parent)
    assert notices[0].endswith("password or a key: 3.")


def test_a_recovery_copy_opens_whole(version1, home):
    recovery = Recovery(home / "recovery")
    (document,) = recovery.adopt(pytest.fail).values()
    recovery.close()
    assert document.text == "Dear Quenby,\r\nThe café opens at nine.\r\n"
    assert (document.encoding.codec, document.path) == ("cp1252", Path("letter.txt"))


def test_a_kill_in_the_middle_of_migrating_loses_nothing(version1, store, upkeep, notices):
    before, data = old_sentences(store), store.read_bytes()
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_MIGRATING]).returncode == 9
    assert store.read_bytes() != data
    assert texts(upkeep) == before
    upkeep.profile.update_index()
    assert_whole(upkeep)
    assert notices == []


def test_old_secrets_are_told_of_once_and_can_be_deleted(version1, upkeep, home):
    assert [info.active for info in upkeep.checkpoints()] == [True, False]
    with pytest.raises(ProfileError, match="password"):
        upkeep.roll_back(2)
    first, second = (run("profile", "sources").stderr for _ in range(2))
    assert "3 stored sentences" in first
    assert "profile delete-secrets" in first
    assert second == ""
    assert upkeep.count_secrets() == 3
    assert "3" in run("profile", "delete-secrets").stdout
    assert b"sunflower" not in stored_bytes(home)
    assert b"buttercup" not in stored_bytes(home)
    assert [info.id for info in upkeep.checkpoints()] == [1]


def test_deleting_secrets_reaches_a_store_that_was_set_aside(version1, store, upkeep):
    store.with_name("profile.damaged-1.sqlite3").write_bytes(store.read_bytes())
    assert upkeep.delete_secrets() == len(SECRETS)
    assert b"sunflower" not in stored_bytes(store.parent)
    assert uses(upkeep, "tarnowick") == 2


def test_an_old_source_takes_only_the_checkpoints_that_saw_it(version1, upkeep):
    upkeep.remove_sources([5])
    assert [info.id for info in upkeep.checkpoints()] == [1]


def test_an_old_source_whose_name_was_blanked_is_found_again(version1, store, upkeep):
    path = (version1 / "Zorblat.txt").resolve()
    with closing(sqlite3.connect(store)) as connection, connection:
        query = "UPDATE sources SET name = ? WHERE id = 4"
        connection.execute(query, (str(path.with_stem("□")),))
    learn_file(upkeep, path, "Hello. I typed this to Ondrejka. Then Ondrejka answered.")
    assert len(upkeep.sources()) == len(SOURCES)
    assert uses(upkeep, "ondrejka") == 2


def test_a_store_that_was_set_aside_is_salvaged_before_forgetting_deletes_it(
    version1, store, upkeep
):
    store.with_name("profile.damaged-1.sqlite3").write_bytes(b"\0" * 100 + store.read_bytes()[100:])
    store.unlink()
    assert upkeep.forget("Velmora").copies == 1
    assert uses(upkeep, "tarnowick") == 2
    assert upkeep.word_choices().hidden == {"however"}
    assert b"velmora" not in stored_bytes(store.parent)


@pytest.mark.parametrize("damaged", [slice(0, 4096), slice(4096 * 5, 4096 * 6)])
def test_a_damaged_profile_is_salvaged_and_migrated(version1, store, upkeep, notices, damaged):
    before, data = old_sentences(store), bytearray(store.read_bytes())
    data[damaged] = bytes(len(data[damaged]))
    store.write_bytes(data)
    assert texts(upkeep) == before
    assert upkeep.word_choices().bars("however")
    assert upkeep.word_choices().bars("zorblat")
    assert "set aside" in notices[0]
