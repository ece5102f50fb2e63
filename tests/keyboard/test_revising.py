"""What is learned in another program when the writer goes back over the text, or away from it."""

import pytest

from tests.keyboard.test_other_programs import (
    ABLE,
    ALLOWED,
    BLIND,
    FORM,
    LETTER,
    each_field,
    stored_after,
)

FIRST, SECOND = "We sailed to Velmora today. ", "My boss is a Zorblatt. "


def click(writer):
    writer.keyboard.moved()


def select(writer):
    writer.keyboard.moved(selecting=True)


def change_window(writer):
    writer.keyboard.close()
    writer.field.before = writer.field.held = ""  # only the caret's paragraph is told
    writer.focus()


def what_stays(writer, home, *steps):
    """Whether each sentence is stored after the steps: text with a space, chords and calls."""
    writer.configure(**ALLOWED)
    writer.field.around = lambda *_: ("", "")  # no report says what a key did
    for step in steps:
        if callable(step):
            step(writer)
        elif " " in step:
            writer.type(step)
            writer.clock.advance(2)
        else:
            writer.press(step)
    stored = stored_after(writer, home)
    return b"velmora" in stored, b"zorblatt" in stored


@pytest.mark.parametrize(
    ("steps", "stays"),
    [
        (["Ctrl+Backspace"] * 2 + ["saint. "], (True, False)),
        (["Ctrl+Backspace"] * 6, (False, False)),
        (["And th", "Ctrl+Backspace", "so on. "], (True, True)),
        (["Ctrl+A", "Backspace"], (False, False)),
        (["Ctrl+A", "No. "], (False, False)),
        (["Ctrl+A", "Ctrl+V"], (False, False)),
        (["Ctrl+S", "Shift+Home", "Del"], (False, False)),
        (["Shift+Home", "Ctrl+C", "Ctrl+X"], (False, False)),
        (["Left", "Backspace"], (False, False)),
        (["Ctrl+Z"], (False, False)),
        ([click, select, "No. "], (False, False)),
        (["Home", "My password is: "], (False, False)),
        ([click, "My password is: "], (False, False)),
        (["Ctrl+A", "Ctrl+C", "Backspace"], (True, True)),
        (["Ctrl+A", "End", "So on. "], (True, True)),
        (["Home", "Well, ", "Ctrl+V"], (True, True)),
        (["Ctrl+Enter", "Ctrl+Z"], (True, True)),
        (["Enter", click, "Backspace"], (False, False)),
        (["Enter", click, "Next one", "Ctrl+A", "Backspace"], (True, True)),
        ([click, "Next one", "Ctrl+A", "Backspace"], (True, True)),
    ],
    ids=lambda value: " ".join(getattr(one, "__name__", str(one)) for one in value),
)
def test_what_a_key_may_have_deleted_is_unlearned(start, home, steps, stays):
    assert what_stays(start(LETTER, BLIND), home, FIRST + SECOND, *steps) == stays


@each_field
def test_a_message_that_enter_may_have_sent_is_kept(start, home, abilities):
    steps = FIRST, "Enter", SECOND, "Ctrl+A", "Backspace"
    assert what_stays(start(FORM, abilities), home, *steps) == (True, False)


@pytest.mark.parametrize("abilities", [ABLE, BLIND], ids=str)
@pytest.mark.parametrize("cue", ["The wifi password is:\n", "The wifi password is "])
@pytest.mark.parametrize("errand", [(), ("a search", change_window)], ids=len)
def test_a_secret_is_still_awaited_after_another_window(start, home, abilities, cue, errand):
    steps = cue, change_window, *errand, SECOND + "\n", change_window, FIRST
    assert what_stays(start(LETTER, abilities), home, *steps) == (True, False)


def test_a_secret_that_was_given_is_not_awaited(start, home):
    steps = "Hi,\nThe wifi password is Sunflower. ", change_window, FIRST
    assert what_stays(start(LETTER, ABLE), home, *steps)[0]


def autocorrect(old, new):
    def correct(writer):
        writer.field.before = writer.field.before.replace(old, new)
        writer.keyboard.reread()

    return correct


@pytest.mark.parametrize(
    ("correct", "ending", "is_kept"),
    [
        (autocorrect("teh", "the"), ["Ctrl+A", "Backspace"], False),
        (autocorrect("'", "’"), ["Ctrl+A", "Backspace"], False),
        (autocorrect("'", "’"), [], True),
    ],
)
def test_a_programs_own_correction_settles_nothing(start, home, correct, ending, is_kept):
    writer = start(LETTER, ABLE)
    writer.configure(**ALLOWED)
    writer.type(FIRST + "It's teh ")
    correct(writer)
    writer.type("end of it all. ")
    for chord in ending:
        writer.press(chord)
    stored = stored_after(writer, home)
    assert (b"velmora" in stored, b"it's teh end" in stored) == (is_kept, is_kept)
