"""Rules that need more than keys in and text out."""

import sqlite3
from contextlib import closing

import pytest

from nplm_keyboard.assistant import Settings
from nplm_keyboard.keyboard import Key
from nplm_keyboard.keyboard.bindings import PRESETS, Bindings, chords_in_force, conflicts
from tests.helpers import stored_bytes


def test_a_failed_write_is_tried_until_the_store_matches(start, home, monkeypatch):
    monkeypatch.setattr("nplm_keyboard.profile.database.BUSY_SECONDS", 0.01)
    writer, told = start(), []
    writer.jobs.told.connect(told.append)
    writer.configure(learning="on")
    writer.type("I regret Zorblat.")
    writer.wait(lambda: writer.clock.advance(2) or b"zorblat" in stored_bytes(home))
    with closing(sqlite3.connect(home / "profile" / "profile.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        writer.type("\b" * 17 + "Kept sentence.")
        writer.wait(lambda: writer.clock.advance(2) or told)
    writer.wait(lambda: writer.clock.advance(2) or b"kept sentence" in stored_bytes(home))
    writer.leave()
    assert b"zorblat" not in stored_bytes(home)
    assert len(told) == 1


def test_settings_that_another_program_changes_are_followed(start, assistant):
    writer = start()
    assistant.change_settings(suggestions=2)
    writer.wait(lambda: len(writer.look()) == 2)


def test_text_typed_before_a_no_is_never_stored(start, home):
    writer = start()
    writer.configure(learning="on")
    writer.type("We sailed to Velmora. ")
    writer.configure(learning="off")
    writer.configure(learning="on")
    writer.type("Then we came home. ")
    writer.leave()
    assert b"came home" in stored_bytes(home)
    assert b"velmora" not in stored_bytes(home)


def test_passed_over_words_give_up_their_places_only_if_asked(start):
    writer = start()
    for skip in (False, True):
        writer.configure(skip_passed_over=skip)
        writer.put("I want to ‸")
        seen = writer.look()
        writer.type(seen[0][0])
        later = writer.look()
        assert len(later) == 5
        assert (seen[0] in later) is not skip
    writer.type("\b")
    assert writer.look() == seen


def test_one_switch_takes_the_word_that_the_scan_has_reached(start):
    writer = start()
    writer.configure(scanning=True, scan_seconds=2.0)
    listed, places = writer.look(), []
    writer.clock.advance(1)
    for _ in range(7):
        places.append(writer.keyboard.view.highlighted)
        writer.clock.advance(2)
    assert places == [0, 1, 2, 3, 4, 0, 1]
    writer.press("Tab")
    assert writer.text == f"{listed[2]} ‸"
    writer.look()
    assert writer.keyboard.view.highlighted == 0


def test_nothing_is_highlighted_where_tab_types_a_tab(start):
    writer = start()
    assert writer.look()
    assert writer.keyboard.view.highlighted is None
    writer.type("I ")
    writer.look()
    assert writer.keyboard.view.highlighted == 0


def test_the_marks_key_turns_pages_and_esc_returns_to_the_words(start):
    writer = start()
    writer.type("I have ")
    words = writer.look()
    writer.press("F10")
    first = writer.look()
    writer.press("F10")
    assert first[:2] == ["?", "!"]
    assert not set(first) & set(writer.look())
    writer.press("Esc")
    assert writer.look() == words


def test_the_marks_key_offers_no_capital_that_would_cut_a_word_short(start):
    writer = start()
    writer.put("We met vel‸mora")
    writer.press("F10")
    assert writer.look() == [*'?!:"(']


def test_an_early_digit_whose_list_is_empty_is_typed(start):
    writer = start()
    writer.configure(bare_digits_pick=True)
    writer.type("xqzxqzxqzxqzxqzxqz5!")
    writer.look()
    assert writer.text == "xqzxqzxqzxqzxqzxqz5!‸"


def test_an_undone_pick_saves_no_keys(start):
    writer, saved = start(), []
    writer.keyboard.keys_saved.connect(saved.append)
    writer.type("see you tom")
    writer.accept("tomorrow")
    writer.press("F9")
    assert saved == [5, -5]


def test_an_expansion_of_several_lines(start, assistant):
    assistant.abbreviate(";sig", "Kind regards,\nMarta")
    writer = start()
    writer.type("Bye.\n;sig")
    writer.accept("Kind regards,\nMarta")
    assert writer.text == "Bye.\nKind regards,\nMarta ‸"


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_has_no_conflict_and_needs_no_chord(preset):
    chords = chords_in_force(Settings(keys=PRESETS[preset]))
    assert conflicts(chords) == {}
    assert not any(Key.named(keys[0]).is_shortcut for keys in chords.values())


def test_a_key_is_known_however_it_is_written():
    settings = Settings(keys={"marks": ("shift+ctrl+m", "f1"), "unknown": ("F2",)})
    assert Bindings(settings).action(Key.named("Ctrl+Shift+M")) == "marks"
    assert conflicts(chords_in_force(settings)) == {"F1": ["pick_1", "marks"]}


@pytest.mark.parametrize(
    ("before", "keys", "result"),
    [("Est-ce que vous avez reçu ma", "?", " ?"), ("Je vous remercie pour votre", ".", ".")],
)
def test_french_keeps_its_space_before_some_marks(start, assistant, before, keys, result):
    assistant.abbreviate("lt", "lettre")
    writer = start()
    writer.type(f"{before} lt")
    writer.accept("lettre")
    writer.type(keys)
    assert writer.text == f"{before} lettre{result}‸"


@pytest.mark.parametrize("space", "\u00a0\u202f")
def test_a_no_break_space_takes_the_place_of_a_picks_space(start, space):
    writer = start()
    writer.type("Je vous remercie pour votre lettr")
    writer.accept("lettre")
    writer.send(Key(space, space))
    writer.type("!")
    assert writer.text.endswith(f"lettre{space}!‸")


def test_a_spanish_dash_keeps_the_space_before_it(start):
    writer = start()
    writer.type("Ayer por la tarde fuimos a la casa de mi herma")
    writer.accept("hermano")
    writer.type("—el mayor")
    assert writer.text.endswith("hermano —el mayor‸")
