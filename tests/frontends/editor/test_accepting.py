import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication

from tests.keyboard.table import ROWS

Key, Modifier = Qt.Key, Qt.KeyboardModifier


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_the_shared_table(writer, open_assistant, home, row):
    row.run(writer, open_assistant, home)


def test_tab_takes_the_first_suggestion(writer):
    writer.type("see you tom")
    assert writer.look()[0] == "tomorrow"
    writer.type("\t")
    assert writer.text == "see you tomorrow ‸"
    assert writer.window.status.keys_saved.text() == "5 keys saved"


def test_function_keys_control_digits_and_clicks_pick(writer, qtbot):
    slot = writer.window.strip.slots[2]
    for pick in (
        lambda: writer.press(Key.Key_F3),
        lambda: writer.control(Key.Key_3),
        lambda: qtbot.mouseClick(slot, Qt.MouseButton.LeftButton),
    ):
        writer.put("I want to ‸")
        third = writer.look()[2]
        pick()
        assert writer.text == f"I want to {third} ‸"
        assert writer.tab.hasFocus()


def test_going_back_into_a_typed_word_replaces_all_of_it(writer):
    writer.type("I need helo")
    writer.press(Key.Key_Left)
    writer.accept("help")
    assert writer.text == "I need help ‸"


@pytest.mark.parametrize(("typed", "word"), [("my bicy", "bicycle"), ("Thank you very ", "much")])
def test_an_accepted_word_is_one_step_of_undo(writer, typed, word):
    writer.type(typed)
    writer.accept(word)
    accepted = writer.text
    writer.type("ok")
    writer.control(Key.Key_Z)
    assert writer.text == accepted
    writer.control(Key.Key_Z)
    assert writer.text == f"{typed}‸"


def test_other_keys_do_what_they_do_anywhere(writer):
    for keys in ("I have ", "1", " to", "\n", "go "):
        writer.type(keys)
        writer.look()
    writer.type("€", Modifier.GroupSwitchModifier)
    alt_gr = Modifier.ControlModifier | Modifier.AltModifier
    writer.look()
    QApplication.sendEvent(writer.tab, QKeyEvent(QEvent.Type.KeyPress, Key.Key_2, alt_gr, "²"))
    writer.press(Key.Key_Return, Modifier.ShiftModifier)
    writer.look()
    writer.press(Key.Key_Up)
    assert writer.text == "I have 1 to\n‸go €²\n"


def test_tab_is_a_tab_at_a_lines_start_or_after_escape(writer):
    writer.type("\t\tone")
    assert writer.look()
    writer.press(Key.Key_Escape)
    writer.type("s")
    assert writer.look() == []
    writer.type("\t")
    assert writer.text == "\t\tones\t‸"
    assert writer.look()


def test_there_is_a_keyboard_route_out_and_back(writer):
    stops = []
    while not stops or stops[-1] is not writer.tab:
        writer.control(Key.Key_J)
        stops.append(QApplication.focusWidget())
    assert writer.window.status.encoding in stops
    assert writer.notice("consent").buttons["&Yes, learn"] in stops


def test_no_list_while_an_input_method_composes(writer):
    writer.type("I like ")
    QApplication.sendEvent(writer.tab, QInputMethodEvent("ni", []))
    assert writer.look() == []
    writer.press(Key.Key_F1)
    commit = QInputMethodEvent()
    commit.setCommitString("tea ")
    QApplication.sendEvent(writer.tab, commit)
    assert writer.text == "I like tea ‸"
    assert writer.look()


def test_no_list_after_a_dead_key(writer):
    writer.type("a caf")
    QApplication.sendEvent(
        writer.tab, QKeyEvent(QEvent.Type.KeyPress, Key.Key_Dead_Acute, Modifier(0))
    )
    assert writer.look() == []
    writer.type("é")
    assert "café" in writer.look()


def test_an_early_tab_with_no_result_types_nothing(writer):
    writer.type("ъъъъъъъъъ\t!")
    writer.wait(lambda: "!" in writer.text)
    assert writer.text == "ъъъъъъъъъ!‸"


def test_saving_includes_the_keys_behind_a_waiting_tab(start, tmp_path):
    writer = start(tmp_path / "new.txt")
    writer.type("Thank you very \tindeed")
    writer.control(Key.Key_S)
    assert (tmp_path / "new.txt").read_text() == "Thank you very much indeed"


def test_fast_keys_never_wait_for_a_slow_predictor(writer, qtbot, english):
    assert writer.look()
    writer.predictor_runs.clear()
    text = "so many words go by " * 10
    for character in text:
        writer.type(character)
        QApplication.processEvents()
        assert writer.window.strip.words == []
    qtbot.mouseClick(writer.window.strip.slots[0], Qt.MouseButton.LeftButton)
    assert writer.text == text + "‸"
    shown = []
    writer.tab.view_changed.connect(lambda: shown.append(writer.window.strip.words))
    writer.predictor_runs.set()
    writer.look()
    assert shown[0] == [suggestion.word for suggestion in english.suggest(text)]


def test_grey_text_is_drawn_but_is_no_part_of_the_document(writer):
    writer.type("see you tom")
    writer.look()
    assert writer.tab.inline.text == "orrow"
    with_grey = writer.tab.viewport().grab().toImage()
    writer.command("copy_all")
    assert QApplication.clipboard().text() == writer.tab.exact_text() == "see you tom"
    writer.window.preferences.change(placement="strip")
    writer.look()
    beside_caret = writer.tab.cursorRect().adjusted(5, 0, 60, 0)
    assert writer.tab.viewport().grab().toImage().copy(beside_caret) != with_grey.copy(beside_caret)


def test_without_the_strip_a_word_shows_below_the_caret_in_mid_line(writer):
    writer.window.preferences.change(placement="inline")
    writer.put("see you tom‸ at noon")
    writer.look()
    writer.tab.repaint()
    assert (writer.tab.inline.text, writer.tab.inline.below) == ("tomorrow", True)
    assert not writer.window.strip.isVisible()


def test_one_key_takes_a_phrase(writer):
    writer.type("Let me know if you ha")
    writer.wait(lambda: writer.tab.inline and writer.tab.inline.text.startswith("ve any"))
    writer.press(Key.Key_F11)
    assert writer.text.startswith("Let me know if you have any ")


def test_a_correction_is_marked_and_never_applied_unasked(writer):
    writer.type("Did you recieve")
    writer.look()
    assert writer.window.strip.slots[0].accessibleName() == "1 receive (spelling)"
    writer.type(" it")
    assert writer.text == "Did you recieve it‸"


def test_suggestions_are_announced_after_a_pause_and_never_move_the_layout(writer, qtbot):
    def layout():
        return [part.geometry() for part in (writer.tab, *writer.window.strip.slots)]

    before = layout()
    with qtbot.waitSignal(writer.window.strip.announced, timeout=30_000) as heard:
        writer.type("an internationaliz")
    assert heard.args[0].startswith("1 internationaliz")
    assert layout() == before
    assert writer.window.strip.slots[0].height() >= 44
