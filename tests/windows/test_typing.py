from unittest.mock import Mock

import pytest

from nplm_keyboard.frontends.windows import typing_thread
from nplm_keyboard.frontends.windows.hooks import _MOUSE
from nplm_keyboard.frontends.windows.win32 import (
    BACKSPACE,
    LEFT_ALT,
    LEFT_CONTROL,
    RIGHT_ALT,
    is_down,
)
from nplm_keyboard.keyboard import Ability
from tests.helpers import stored_bytes, wait_for, words
from tests.keyboard.table import ROWS
from tests.windows.desktop import click, holding, user32

SUITED = [row for row in ROWS if row.suits(~Ability.UNDOES, has=("paste", "predictor_runs"))]
SENTENCE = "We walked to the harbour today. "


@pytest.mark.parametrize("row", SUITED, ids=str)
def test_the_shared_table(writer, open_assistant, home, row):
    row.run(writer, open_assistant, home)


@pytest.mark.parametrize("field", ["text", "rich", "name", "canvas"])
def test_a_correction_whether_or_not_the_program_tells_its_text(writer, field):
    writer.focus(field)
    writer.type("I recie")
    writer.accept("receive")
    assert writer.text == "I receive ‸"


@pytest.mark.parametrize("field", ["text", "rich"])
def test_the_text_before_the_caret_is_read(writer, field):
    writer.focus(field)
    writer.put("🎉 Hi,\n\nWe met Dr. Doudna today.\nLater Do‸\nBye")
    assert writer.look() == []
    writer.type("u")
    writer.accept("Doudna")
    assert writer.text.endswith("\nLater Doudna ‸\nBye")


def test_a_phrase_key_with_shift_neither_selects_nor_leaves_shift_down(writer):
    writer.put("a ye‸ow kite")
    writer.configure(keys={"accept": ("Shift+F5",)})
    writer.type("l")
    first = writer.look()[0]
    writer.press("Shift+F5")
    writer.type("red ")
    assert writer.text == f"a {first} red ‸kite"


@pytest.mark.parametrize("field", ["text", "canvas"])
def test_nothing_is_edited_after_a_click_or_a_change_of_field(writer, field):
    writer.focus(field)
    writer.type("I recie")
    assert writer.look()
    click(14, {"text": 36, "canvas": 408}[field])
    assert writer.look() == []
    writer.press("F2")
    assert writer.text == "‸I recie"
    writer.type("So")
    writer.focus("name")
    writer.press("F2")
    writer.type("x")
    texts = writer.form.ask()
    assert (texts[field], texts["name"]) == ("So‸I recie", "x‸")


def test_every_click_is_heard_with_its_release_and_before_any_key(writer):
    heard, follower = [], writer.typing._follower
    follower.clicked = lambda: heard.append("down")
    follower.released = lambda: heard.append("up")
    click(100, 40)
    click(300, 40)
    wait_for(lambda: heard == ["down", "up"] * 2, 10)


def test_clicks_are_heard_in_the_next_field_after_windows_has_dropped_the_hook(writer):
    writer.type("x")
    assert user32.UnhookWindowsHookEx(writer.typing._hooks._installed[_MOUSE])
    writer.focus("canvas")
    writer.type("I recie")
    assert writer.look()
    click(14, 408)
    assert writer.look() == []


@pytest.mark.parametrize("field", ["password", "number", "terminal"])
def test_a_private_field_gets_no_list_and_every_key(writer, field):
    writer.focus(field)
    typed = "1234" if field == "number" else "see you tom"
    writer.type(typed)
    assert writer.look() == []
    writer.press("F2")
    assert writer.text == f"{typed}‸"
    assert not any(view.suggestions for view in writer.views)


def test_tab_moves_on_in_a_form(writer):
    writer.focus("name")
    writer.type("john")
    assert writer.look()
    writer.type("\tsecret")
    assert writer.look() == []
    texts = writer.form.ask()
    assert (texts["name"], texts["password"], texts["focus"]) == ("john‸", "secret‸", "password")


@pytest.mark.parametrize("allowed", [False, True])
@pytest.mark.parametrize("field", ["password", "undeclared", "name"])
def test_a_password_is_in_no_file_and_no_later_list(writer, open_assistant, home, field, allowed):
    writer.configure(learning="on", learning_programs=("mail",) * allowed)
    for password in ("Sunflowerine", "Sunflowerine horse battery staple", "Sunflowerine7!x.") * 2:
        writer.focus(field)
        writer.type(password)
        writer.put("‸")
        writer.focus("text")
    writer.type(SENTENCE + "Sunflow")
    assert "Sunflowerine" not in writer.look()
    writer.leave()
    assert b"sunflowerine" not in stored_bytes(home)
    assert (b"harbour today" in stored_bytes(home)) == allowed
    with open_assistant() as assistant:
        assert "Sunflowerine" not in words(assistant, "Sunflow")


def test_a_muted_program_and_a_pause_leave_the_keys_alone(writer):
    writer.configure(muted_programs=("mail",))
    writer.type("see you tom")
    assert writer.look() == []
    writer.configure(muted_programs=())
    writer.type("o")
    assert writer.look()
    writer.typing.pause(True)
    assert writer.look() == []
    writer.type("\t")
    assert writer.text == "see you tomo\t‸"


def test_nothing_is_read_during_a_pause(writer, monkeypatch):
    writer.type("see you tom")
    assert writer.look()
    writer.typing.pause(True)
    writer.settle()
    monkeypatch.setattr(typing_thread, "look", look := Mock(wraps=typing_thread.look))
    writer.focus("rich")
    writer.type("see you tom")
    assert (writer.look(), look.called) == ([], False)
    writer.typing.pause(False)
    writer.settle()
    writer.type("o")
    assert "tomorrow" in writer.look()


def test_an_edit_made_under_alt_gr_is_whole_and_opens_no_menu(writer):
    """Wine makes up no Ctrl for AltGr, so it is pressed here."""
    writer.type("I recie")
    place = writer.look().index("receive")
    with holding(LEFT_CONTROL, RIGHT_ALT):
        writer.typing.pick(place, writer.view)
        writer.settle()
        assert is_down(RIGHT_ALT)
    writer.type("it")
    assert writer.text == "I receive it‸"


@pytest.mark.parametrize("taken", [(False, True), (True, False, True)])
def test_a_held_key_comes_up_though_its_last_repeat_was_taken(writer, taken):
    writer.typing._follower.press = Mock(side_effect=taken)
    with holding(*[BACKSPACE] * len(taken)):
        assert is_down(BACKSPACE)
    assert not is_down(BACKSPACE)


def pick_early(writer, field):
    writer.focus(field)
    writer.predictor_runs.clear()
    writer.type("see you tom")
    writer.press("F1")


def test_keys_behind_a_late_pick_follow_tab_as_they_were_typed(writer):
    writer.configure(automatic_capitals=True)
    pick_early(writer, "name")
    password = "so. i say , then " * 3
    writer.type("\t" + password)
    writer.predictor_runs.set()
    writer.look()
    texts = writer.form.ask()
    assert (texts["name"], texts["password"]) == ("see you tomorrow ‸", password + "‸")


@pytest.mark.parametrize(
    ("height", "text"), [(160, "see you tomat six‸"), (36, "‸see you tomat six")]
)
def test_keys_behind_a_late_pick_go_in_front_of_a_click(writer, height, text):
    pick_early(writer, "text")
    writer.type("at six")
    click(14, height)
    writer.predictor_runs.set()
    writer.look()
    texts = writer.form.ask()
    assert (texts["text"], texts["name"]) == (text, "‸")


def test_keys_behind_a_late_pick_outlast_a_pause(writer):
    pick_early(writer, "text")
    writer.type("at six")
    writer.typing.pause(True)
    writer.settle()
    assert writer.text == "see you tomat six‸"


def test_keys_behind_a_late_pick_go_in_before_alt_opens_a_menu(writer):
    pick_early(writer, "text")
    writer.type("at six")
    with holding(LEFT_ALT):
        assert writer.text == "see you tomat six‸"
        writer.press("F2")  # so that the form's menu stays shut
