"""Keys, and other ways to pick."""

from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, QPointF, QRect, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from nplm_keyboard.frontends.widgets.keys_dialog import KeysDialog
from nplm_keyboard.keyboard.presence import Presence

Key, Modifier = Qt.Key, Qt.KeyboardModifier


def send(writer, key, modifiers, text):
    QApplication.sendEvent(writer.tab, QKeyEvent(QEvent.Type.KeyPress, key, modifiers, text))


def rebind(writer, dialog, title, key, button="C&hange"):
    dialog.table.setCurrentItem(dialog.table.findItems(title, Qt.MatchFlag.MatchExactly)[0])
    dialog.buttons[button].click()
    writer.qtbot.keyClick(dialog.catcher, key)
    return dialog.table.currentItem()


def test_any_key_can_be_changed_and_a_conflict_is_shown(start, tmp_path):
    writer = start(tmp_path / "a.txt")
    writer.command("keys")
    dialog = writer.window.findChild(KeysDialog)
    assert rebind(writer, dialog, "Save", Key.Key_Tab).text(2) == "Take the highlighted suggestion"
    assert dialog.warning.text() == "These keys have more than one job: Tab"
    assert rebind(writer, dialog, "Save", Key.Key_F6).text(2) == ""
    added = rebind(writer, dialog, "Take suggestion 1", Key.Key_Down, "&Add")
    assert added.text(1) == "F1, Ctrl+1, Down"
    dialog.close()
    writer.refocus()
    writer.type("see you tom")
    writer.look()
    writer.press(Key.Key_Down)
    writer.press(Key.Key_F6)
    assert (tmp_path / "a.txt").read_text() == "see you tomorrow "


def test_the_number_pad_preset(writer):
    writer.command("keys")
    dialog = writer.window.findChild(KeysDialog)
    dialog.presets.setCurrentText("Number pad")
    dialog.presets.activated.emit(dialog.presets.currentIndex())
    writer.put("I want to ‸")
    third = writer.look()[2]
    send(writer, Key.Key_3, Modifier.KeypadModifier, "3")
    send(writer, Key.Key_3, Modifier.NoModifier, "3")
    assert writer.text == f"I want to {third} 3‸"
    assert writer.window.strip.slots[2].key == "Num+3"


def test_control_3_picks_and_the_number_pads_3_types(writer):
    writer.configure(bare_digits_pick=True)
    writer.put("I want to ‸")
    third = writer.look()[2]
    send(writer, Key.Key_3, Modifier.ControlModifier | Modifier.ShiftModifier, "")
    writer.look()
    send(writer, Key.Key_3, Modifier.KeypadModifier, "3")
    assert writer.text == f"I want to {third} 3‸"


def test_on_macos_option_types_and_the_systems_keys_are_left_alone(start, monkeypatch):
    for module in (
        "keyboard.bindings",
        "frontends.widgets.key_events",
        "frontends.editor.commands",
    ):
        monkeypatch.setattr(f"nplm_keyboard.{module}.sys", SimpleNamespace(platform="darwin"))
    writer = start()
    writer.type("Open the windo")
    writer.accept("window")
    send(writer, Key.Key_Semicolon, Modifier.AltModifier, "…")
    assert writer.text == "Open the window…‸"
    writer.look()
    assert writer.tab.keyboard.view.phrase_label == "Shift+Tab"
    assert writer.window.menus.actions["previous_tab"].shortcut().toString() == "Meta+Shift+Tab"


@pytest.mark.parametrize("direction", ["across", "down"])
def test_the_list_at_the_caret_follows_it_and_never_covers_it(writer, direction):
    writer.configure(list_position="caret", list_direction=direction)
    strip, tab = writer.window.strip, writer.tab
    for text in ("I want to ‸", "line\n" * 60 + "I want to ‸"):
        writer.put(text)
        writer.look()
        corner = tab.viewport().mapTo(strip.parentWidget(), tab.cursorRect().topLeft())
        caret = QRect(corner, tab.cursorRect().size()).adjusted(0, 1, 0, -1)
        assert strip.isVisible()
        assert strip.parentWidget().rect().contains(strip.geometry())
        assert not strip.geometry().intersects(caret)
        assert strip.geometry().adjusted(-9, -9, 9, 9).intersects(caret)
    assert (strip.slots[1].x() == strip.slots[0].x()) == (direction == "down")
    writer.press(Key.Key_Escape)
    writer.wait(strip.isHidden)


def test_a_fixed_list_that_runs_down_stands_beside_the_text(writer):
    writer.configure(list_direction="down")
    window = writer.window
    writer.wait(lambda: window.strip.x() > window.workspace.geometry().right())
    assert window.strip.slots[1].y() > window.strip.slots[0].y()


def test_resting_the_pointer_picks_once(writer, qtbot):
    writer.configure(dwell=True, dwell_seconds=0.2)
    writer.type("Thank you very ")
    writer.look()
    slot = writer.window.strip.slots[0]

    def point(x):
        at = QPointF(x, 9)
        none = Qt.MouseButton.NoButton
        event = QMouseEvent(QEvent.Type.MouseMove, at, at, none, none, Modifier.NoModifier)
        QApplication.sendEvent(slot, event)

    point(9)
    writer.wait(lambda: writer.text == "Thank you very much ‸")
    writer.look()
    point(10)
    assert slot.dwell.state() is slot.dwell.State.Stopped
    QApplication.sendEvent(slot, QEvent(QEvent.Type.Leave))
    point(11)
    assert slot.dwell.state() is slot.dwell.State.Running


def test_our_input_method_is_told_to_stand_down_while_the_editor_has_the_focus(writer):
    assert Presence().is_claimed
    writer.quit()
    assert not Presence().is_claimed


def inked_rows(writer, x):
    """Those of the page in which something is drawn just to the right of `x`."""
    image = writer.tab.viewport().grab().toImage()
    ground = image.pixel(image.width() // 2, image.height() - 1)
    columns = range(x + 3, x + 20)
    return [y for y in range(image.height()) if any(image.pixel(n, y) != ground for n in columns)]


def test_grey_text_grows_with_the_text(writer):
    heights = []
    for size in (10, 28):
        writer.configure(font_size=size)
        writer.put("see you tom‸")
        writer.look()
        x = writer.tab.cursorRect().right()
        heights.append(len(inked_rows(writer, x)))
    assert heights[1] > 2 * heights[0] > 0


@pytest.mark.parametrize("lead", ["", "(我们) "])
def test_grey_text_sits_on_the_lines_baseline(writer, lead):
    writer.put(f"{lead}I will see you tom‸")
    writer.look()
    x, grey = writer.tab.cursorRect().right(), writer.tab.inline.text
    offered = inked_rows(writer, x)
    writer.configure(placement="strip")
    writer.put(f"‸{lead}I will see you tom{grey}")
    writer.look()
    assert abs(offered[-1] - inked_rows(writer, x)[-1]) <= 1


def test_right_to_left_lines_sit_on_the_right_with_grey_text_on_the_carets_left(writer):
    writer.put("שלום לכולם שלום לכ‸\nhello")
    writer.look()
    tab = writer.tab
    with_grey, caret = tab.viewport().grab().toImage(), tab.cursorRect()
    assert tab.inline.text.startswith("ולם")
    assert caret.left() > tab.viewport().width() / 2
    writer.configure(placement="strip")
    writer.look()
    without = tab.viewport().grab().toImage()
    typed, left = caret.adjusted(5, 0, 80, 0), caret.adjusted(-40, 0, -5, 0)
    assert with_grey.copy(typed) == without.copy(typed)
    assert with_grey.copy(left) != without.copy(left)
    assert tab.cursorRect(tab.span(19, 19)).left() < 20


def test_a_scan_shows_its_list_even_where_only_grey_text_is_wanted(writer):
    writer.configure(placement="inline", scanning=True)
    writer.type("Thank you very ")
    assert writer.look()
    assert writer.window.strip.isVisible()


@pytest.mark.parametrize(
    ("text", "key", "first"),
    [("How are you‸", Key.Key_F10, "?"), ("‸It is nesesery to go.", Key.Key_F7, "necessary")],
)
def test_marks_and_replacements_are_listed_where_only_grey_text_is_wanted(writer, text, key, first):
    writer.configure(placement="inline")
    strip = writer.window.strip
    writer.put(text)
    writer.press(key)
    writer.wait(lambda: strip.words[:1] == [first])
    assert strip.isVisible()
    writer.press(Key.Key_Tab)
    writer.look()
    writer.wait(strip.isHidden)


def test_only_the_text_that_has_the_focus_is_scanned(writer):
    writer.configure(scanning=True, scan_seconds=0.2)
    behind = writer.tab
    writer.look()
    writer.command("new")
    writer.look()
    stepped = []
    behind.view_changed.connect(lambda: stepped.append(behind.keyboard.view.highlighted))
    writer.wait(lambda: writer.tab.keyboard.view.highlighted == 3)
    assert len(set(stepped)) < 2
    writer.command("next_tab")
    writer.wait(lambda: len(set(stepped)) == 2)
