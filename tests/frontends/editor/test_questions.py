"""A writer who slips onto a shortcut, and types on without looking up."""

import pytest
from PySide6.QtCore import Qt

from nplm_keyboard.frontends.widgets.keys_dialog import KeysDialog

Key = Qt.Key


def typing(writer, *keys):
    def reply(dialog):
        dialog.activateWindow()
        writer.wait(dialog.isActiveWindow)
        for key in keys:
            if dialog.isVisible():
                writer.type(key) if isinstance(key, str) else writer.press(*key)
            for button in dialog.buttons():
                if button.isDown():  # a mnemonic's click is animated, and so comes later
                    button.click()
        if dialog.isVisible():
            dialog.reject()

    return reply


@pytest.mark.parametrize("keys", ["ednesday ", "as\n", "e\t\n", "e\t\t "])
def test_typing_on_after_a_slip_onto_close_keeps_the_document(writer, keys):
    writer.type("Dear Ann")
    writer.answer(typing(writer, *keys))
    writer.control(Key.Key_W)
    assert writer.text == "Dear Ann‸"


@pytest.mark.parametrize("keys", ["e", " ", "\n", "a\t "])
def test_typing_never_erases_the_profile(writer, keys):
    writer.configure(learning="on")
    writer.answer(typing(writer, *keys))
    writer.command("erase")
    assert writer.window.preferences.now.learning == "on"


def test_typing_never_replaces_a_file(writer, tmp_path):
    (tmp_path / "old.txt").write_text("old")
    writer.type("new")
    writer.answer(tmp_path / "old.txt", typing(writer, *"yr "))
    writer.command("save_as")
    assert (tmp_path / "old.txt").read_text() == "old"


@pytest.mark.parametrize(
    "keys",
    [
        ["x", (Key.Key_Left,), "\n"],
        ["\t", " "],
        [(Key.Key_E, Qt.KeyboardModifier.AltModifier)],
    ],
    ids=["arrows", "Tab", "Alt"],
)
def test_a_question_can_be_answered_from_the_keyboard(writer, keys):
    writer.configure(learning="on")
    writer.answer(typing(writer, *keys))
    writer.command("erase")
    assert writer.window.preferences.now.learning != "on"


def test_typing_on_after_a_slip_onto_a_notice_does_not_answer_it(writer):
    writer.notice("consent")
    writer.control(Key.Key_J)
    writer.type("ohn is")
    assert writer.window.preferences.now.learning == "ask"
    assert writer.text == "ohn is‸"


@pytest.mark.parametrize(("first", "learning"), [(True, "ask"), (False, "paused")])
def test_typing_on_after_a_slip_onto_a_learning_switch_goes_into_the_text(start, first, learning):
    writer = start(first=first)
    writer.configure(learning=learning)
    writer.control(Key.Key_J)
    writer.type("my friend")
    assert (writer.window.preferences.now.learning, writer.text) == (learning, "my friend‸")


def test_a_letter_on_a_button_of_the_find_bar_leaves_the_found_word_alone(writer):
    writer.put("‸my friend")
    writer.command("find")
    writer.type("friend\n")
    writer.window.find_bar.match_case.setFocus()
    writer.type("x")
    assert writer.tab.exact_text() == "my friend"


@pytest.mark.parametrize("keys", ["\nThen", "so\nand"])
def test_typing_on_after_a_slip_onto_the_list_of_keys_changes_none(writer, keys):
    writer.control(Key.Key_Slash)
    dialog = writer.window.findChild(KeysDialog)
    dialog.activateWindow()
    writer.wait(dialog.isActiveWindow)
    writer.type(keys)
    assert writer.window.preferences.now.keys == {}
    writer.type("\t\n")
    assert dialog.catcher.hasFocus()
