from dataclasses import replace

import pytest

from nplm_keyboard.frontends.windows.focus import Window
from nplm_keyboard.frontends.windows.keys import PACKET, Stroke
from nplm_keyboard.frontends.windows.sight import Sight
from nplm_keyboard.frontends.windows.win32 import LEFT_ALT, LEFT_SHIFT, LEFT_WINDOWS, RIGHT_ALT
from nplm_keyboard.keyboard import Ability, Modifier
from tests.frontends.windows.fakes import DEAD_KEY, MAIL, PROSE, FakeDesktop
from tests.helpers import stored_bytes
from tests.keyboard.table import ROWS

SUITED = [row for row in ROWS if row.suits(~Ability.UNDOES, has=("paste", "predictor_runs"))]


@pytest.fixture
def desktop(open_assistant):
    desktop = FakeDesktop(open_assistant)
    desktop.configure(learning_programs=("mail",))
    yield desktop
    desktop.leave()


@pytest.mark.parametrize("row", SUITED, ids=str)
def test_the_shared_table(desktop, open_assistant, home, row):
    row.run(desktop, open_assistant, home)


def test_a_field_that_tells_nothing_takes_a_correction(desktop):
    desktop.focus(Window(2), Sight(takes_prose=True))
    desktop.type("I recie")
    desktop.accept("receive")
    assert desktop.text == "I receive ‸"


def test_keys_pass_while_no_list_shows(desktop):
    desktop.put("see you tom‸")
    desktop.press("F1")
    desktop.type("o")
    assert desktop.look()
    desktop.press("Ctrl+1")
    assert desktop.passed == ["F1", "O", "Ctrl+1"]


def test_a_password_box_in_the_same_window_is_never_heard(desktop, home):
    desktop.configure(learning="on")
    desktop.type("We walked to the harbour today. ")
    desktop.look()
    desktop.sight, reads = Sight(), desktop.reads
    desktop.follower.focus_moved()
    desktop.type("Sunflower is a big word. Sunfl")  # all before the program has answered
    desktop.press("F1")
    assert (desktop.look(), desktop.passed[-1], desktop.reads) == ([], "F1", reads)
    desktop.leave()
    assert b"harbour" in stored_bytes(home)
    assert b"sunflower" not in stored_bytes(home)


def test_a_repeated_focus_event_keeps_the_word(desktop):
    desktop.type("I recie")
    desktop.follower.focus_moved()
    desktop.accept("receive")
    assert desktop.text == "I receive ‸"


def test_a_muted_program_is_not_read_but_can_be_named_in_the_menu(desktop):
    named = []
    desktop.follower.typed_in_program.connect(named.append)
    desktop.configure(muted_programs=("mail",))
    desktop.reads = 0
    desktop.focus(replace(MAIL, handle=2), PROSE)
    desktop.type("see you tom")
    assert (desktop.look(), desktop.reads, named) == ([], 0, ["mail"])


def test_a_late_pick_never_lands_in_another_window(desktop):
    desktop.predictor_runs.clear()
    desktop.type("see you tom\t")
    desktop.window, desktop.before = Window(2), ""
    desktop.predictor_runs.set()
    desktop.look()
    assert desktop.text == "‸"


def pick_early(desktop, keys):
    desktop.predictor_runs.clear()
    desktop.type("see you tom")
    desktop.press("F1")
    desktop.type(keys)
    assert desktop.text == "see you tom‸"


@pytest.mark.parametrize(("key", "gap"), [("\t", " "), ("\n", "")])
@pytest.mark.parametrize("window", [MAIL, Window(2)])
def test_keys_that_wait_for_the_next_field_get_there_unaltered_and_unlearned(
    desktop, home, key, gap, window
):
    desktop.configure(learning="on")
    desktop.focus(MAIL, replace(PROSE, several_lines=False))
    secret = "Sunflower is a big word. i like it , too. "
    pick_early(desktop, key + secret)
    desktop.configure(automatic_capitals=True)
    change = desktop.change

    def move_on(edit):
        change(edit)
        if edit.text == key:
            desktop.window, desktop.sight = window, Sight()

    desktop.change = move_on
    desktop.predictor_runs.set()
    desktop.look()
    assert desktop.text == f"see you tomorrow{gap}{key}{secret}‸"
    desktop.leave()
    assert b"sunflower" not in stored_bytes(home)


def test_keys_that_wait_within_a_field_are_still_followed(desktop, home):
    desktop.configure(learning="on", learning_programs=("mail",))
    desktop.focus(MAIL, replace(PROSE, tells_text=False))
    pick_early(desktop, "\nMy pass")
    desktop.predictor_runs.set()
    desktop.look()
    desktop.type("word is purple monkey dishwasher today. We all sailed to Velmora. And so on. ")
    desktop.leave()
    stored = stored_bytes(home)
    assert (b"velmora" in stored, b"dishwasher" in stored) == (True, False)


def test_the_list_comes_back_where_such_a_key_left_the_focus_alone(desktop):
    pick_early(desktop, "\nI rec")
    desktop.predictor_runs.set()
    desktop.look()
    desktop.type("ie")
    desktop.accept("receive")
    assert desktop.text.endswith("\nI receive ‸")


@pytest.mark.parametrize("event", ["clicked", "close"])
def test_a_click_or_a_pause_lets_out_the_keys_behind_every_pick(desktop, event):
    pick_early(desktop, "at si\t or ten")
    getattr(desktop.follower, event)()
    assert desktop.text == "see you tomat si or ten‸"


@pytest.mark.parametrize(
    ("stroke", "text"),
    [
        (Stroke(LEFT_ALT, 0, Modifier(0)), "at six"),
        (Stroke(LEFT_WINDOWS, 0, Modifier(0)), "at six"),
        (Stroke(DEAD_KEY, 0, Modifier(0)), "at six"),
        (Stroke(PACKET, 0xD83C, Modifier(0)), "at six"),  # half of an emoji
        (Stroke(PACKET, ord("\r"), Modifier(0)), "at six"),
        (Stroke(LEFT_SHIFT, 0, Modifier(0)), ""),
        (Stroke(RIGHT_ALT, 0, Modifier.CTRL), ""),  # AltGr
    ],
)
def test_a_stroke_that_cannot_wait_never_overtakes_those_that_do(desktop, stroke, text):
    desktop.predictor_runs.clear()
    desktop.type("see you tom\tat six")
    assert not desktop.follower.press(stroke)
    assert desktop.text == f"see you tom{text}‸"


def test_nothing_is_picked_over_a_selection(desktop):
    desktop.type("I recie")
    desktop.sight = replace(PROSE, selecting=True)
    assert desktop.look() == []


def test_what_is_selected_with_the_mouse_and_typed_over_is_unlearned(desktop, home):
    desktop.configure(learning="on")
    desktop.type("We walked to the harbour today. ")
    desktop.drag("‸", selecting=True)
    desktop.sight = PROSE
    desktop.type("We stayed at home all day. ")
    desktop.leave()
    assert b"harbour" not in stored_bytes(home)
    assert b"stayed" in stored_bytes(home)


def test_a_click_before_any_key_is_followed(desktop):
    desktop.configure(automatic_capitals=True)
    desktop.drag("we went ‸to the shop")
    desktop.type("u")
    assert desktop.text == "we went u‸to the shop"


def test_the_mouse_is_left_alone_where_nothing_is_suggested(desktop):
    assert desktop.hears_clicks
    desktop.focus(Window(2), Sight())
    assert not desktop.hears_clicks
    desktop.configure(muted_programs=("mail",))
    desktop.focus(MAIL, PROSE)
    desktop.type("w")
    assert not desktop.hears_clicks


def test_a_click_on_a_list_that_is_out_of_date_does_nothing(desktop):
    desktop.type("see you to")
    desktop.look()
    old = desktop.view
    desktop.type("m")
    desktop.look()
    desktop.follower.pick(0, old)
    assert desktop.text == "see you tom‸"
    desktop.follower.pick(0, desktop.view)
    assert desktop.text == "see you tomorrow ‸"


def test_no_list_shows_while_a_dead_key_waits(desktop):
    desktop.type("a caf")
    assert not desktop.follower.press(Stroke(DEAD_KEY, 0, Modifier(0)))
    assert desktop.look() == []
    desktop.type("é")
    assert "café" in desktop.look()


def test_an_accent_is_not_left_for_the_next_letter_when_we_enter_its_own(desktop):
    desktop.configure(automatic_capitals=True)
    desktop.press_dead_key()
    desktop.type("é")
    assert (desktop.text, desktop.accent_waits) == ("É‸", False)


def test_a_line_break_cannot_send_a_one_line_field(desktop):
    desktop.jobs.assistant.abbreviate("sig", "Yours,\nAnn")
    desktop.focus(Window(2), Sight(takes_prose=True))
    desktop.type("sig")
    desktop.accept("Yours,\nAnn")
    assert desktop.text == "Yours, Ann ‸"


def test_nothing_is_read_after_a_pause_until_it_ends(desktop):
    desktop.type("see you tom")
    desktop.follower.close()
    reads = desktop.reads
    assert (desktop.look(), desktop.reads) == ([], reads)
    desktop.focus(MAIL, PROSE)
    desktop.type("see you tom")
    assert desktop.look()
