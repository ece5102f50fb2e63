import pytest
from PySide6.QtCore import Qt

Key = Qt.Key


def undo_all(writer):
    texts = []
    while writer.tab.document().isUndoAvailable():
        writer.control(Key.Key_Z)
        texts.append(writer.text)
    return texts


def test_undo_takes_back_a_word_at_a_time(writer):
    writer.type("So, it's  🎉 done.\nBye")
    assert undo_all(writer) == [
        "So, it's  🎉 done.\n‸",
        "So, it's  🎉 done.‸",
        "So, it's  🎉 ‸",
        "So, it's  ‸",
        "So, ‸",
        "‸",
    ]
    writer.control(Key.Key_Y)
    assert writer.text == "So, ‸"


def test_a_paste_is_a_step_of_its_own(writer):
    writer.type("a")
    writer.paste("bc")
    writer.type("de")
    assert undo_all(writer) == ["abc‸", "a‸", "‸"]


@pytest.mark.parametrize("key", [Key.Key_Left, Key.Key_Backspace])
def test_typing_after_a_move_or_a_deletion_is_a_new_step(writer, key):
    writer.type("abc")
    writer.press(key)
    before = writer.text
    writer.type("de")
    assert undo_all(writer)[0] == before


def test_undo_stops_at_the_saved_text(writer):
    writer.type("one tw")
    writer.save()
    writer.refocus()
    writer.type("o")
    writer.control(Key.Key_Z)
    assert (writer.text, writer.tab.is_unsaved) == ("one tw‸", False)


def test_the_caret_stays_in_view_as_typing_wraps(writer):
    writer.put("line\n" * 60 + "‸")
    writer.type("word " * 60)
    assert writer.tab.viewport().rect().contains(writer.tab.cursorRect())


def test_a_pick_as_long_as_the_typed_word_is_still_a_step_of_its_own(writer):
    writer.configure(automatic_space=False)
    writer.type("I recieve")
    writer.accept("receive")
    writer.type("d")
    assert undo_all(writer)[:2] == ["I receive‸", "I recieve‸"]
