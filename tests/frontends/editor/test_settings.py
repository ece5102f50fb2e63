import subprocess
import sys

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QAccessible, QColor, QPalette
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QWidget,
)

from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.editor.application import open_in_the_locales_language
from nplm_keyboard.frontends.widgets.keys_dialog import KeysDialog
from nplm_keyboard.frontends.widgets.settings_dialog import SettingsDialog
from nplm_keyboard.frontends.widgets.system_check import missing_packages
from nplm_keyboard.frontends.widgets.theme import THEMES, TINTS
from nplm_keyboard.system import anywhere
from nplm_keyboard.system.errors import UserError


def test_settings_apply_at_once_and_are_kept(writer, start):
    writer.command("settings")
    dialog = writer.window.findChild(SettingsDialog)
    dialog.controls["suggestions"].setCurrentText("9")
    dialog.controls["theme"].setCurrentText("Dark")
    dialog.controls["font_size"].setCurrentText("20 pt")
    dialog.controls["automatic_space"].click()
    assert len(writer.look()) == 9
    assert writer.tab.palette().color(QPalette.ColorRole.Base) == QColor(THEMES["dark"].page)
    dialog.close()
    writer.quit()

    restarted = start()
    assert restarted.tab.font().pointSize() == 20
    restarted.type("see you tom")
    restarted.accept("tomorrow")
    assert restarted.text == "see you tomorrow‸"


def test_the_editor_starts_with_its_settings_changed(start):
    switches = ["scanning", "dwell", "automatic_capitals", "skip_passed_over", "bare_digits_pick"]
    Preferences().change(
        **dict.fromkeys(switches, True),
        suggestions=9,
        list_position="caret",
        list_direction="down",
        theme="high-contrast",
        page_tint="green",
        font_family="No Such Font",
        font_size=30,
        line_spacing=300,
        letter_spacing=150,
        line_width=20,
        keys={"save": ("Pause",)},
    )
    writer = start()
    writer.command("new")
    writer.type("see you tom")
    writer.accept("tomorrow")
    assert writer.text == "See you tomorrow ‸"


def test_keys_can_be_changed(writer):
    writer.window.preferences.change(bare_digits_pick=True, tab_accepts=False)
    writer.type("Thank you very ")
    writer.look()
    writer.type("1")
    writer.press(Qt.Key.Key_Escape)
    writer.type("12\tx\t")
    assert writer.text == "Thank you very much 12\tx\t‸"


def test_many_suggestions_take_more_rows(writer):
    slots = writer.window.strip.slots
    assert slots[4].y() == slots[0].y()
    writer.window.preferences.change(suggestions=9)
    writer.wait(lambda: slots[8].y() > slots[0].y())
    assert slots[8].width() > writer.window.width() / 6


@pytest.mark.parametrize("direction", ["across", "down"])
@pytest.mark.parametrize("size", [36, 72, 96])
def test_large_type_leaves_the_window_its_size_and_the_caret_in_view(writer, size, direction):
    window, tab = writer.window, writer.tab
    window.resize(900, 620)
    writer.put("one line\n" * 8 + "I want to ‸")
    writer.configure(font_size=size, list_direction=direction)
    for _ in range(3):  # each layout asks for the next
        writer.look()
    assert window.size().toTuple() == (900, 620)
    assert tab.viewport().rect().contains(tab.cursorRect())
    assert tab.width() > 400
    assert window.strip.slots[0].font().pointSize() > 14


def test_the_list_has_the_texts_size_where_there_is_room(writer):
    writer.configure(font_size=36)
    writer.window.resize(2400, 900)
    writer.wait(lambda: writer.window.strip.slots[0].font().pointSize() == 36)


def test_zooming_leaves_a_reader_where_they_scrolled_to(writer):
    writer.put("one line\n" * 200 + "‸")
    writer.tab.verticalScrollBar().setValue(0)
    writer.configure(font_size=30)
    writer.look()
    assert writer.tab.verticalScrollBar().value() == 0


def test_zoom(writer):
    size = writer.tab.font().pointSize()
    writer.control(Qt.Key.Key_Equal)
    assert writer.tab.font().pointSize() == size + 1
    writer.control(Qt.Key.Key_0)
    assert writer.tab.font().pointSize() == size


def test_the_first_start_sets_things_up_and_never_takes_the_focus(start, qtbot):
    writer = start(first=True)
    panel = writer.window.first_start
    assert panel.isVisible()
    assert not writer.window.notices.shown
    for box in (panel.learning, panel.capitals):
        qtbot.mouseClick(box, Qt.MouseButton.LeftButton, pos=QPoint(8, box.height() // 2))
    writer.type("hello")
    assert (writer.text, writer.window.status.learning.text()) == ("Hello‸", "Learning")
    panel.done.click()
    assert not panel.isVisible()
    assert not start().window.first_start.isVisible()


@pytest.mark.parametrize("first", [True, False])
def test_a_small_window_shows_all_that_is_said_of_learning(start, first):
    writer = start(first=first)
    window = writer.window
    panel = window.first_start if first else writer.notice("consent")
    assert window.height() == 620
    window.resize(420, 300)
    for _ in range(5):  # each layout asks the one round it
        QApplication.processEvents()
    for label in panel.findChildren(QLabel):
        assert label.height() >= label.heightForWidth(label.width())


def test_a_first_start_with_nothing_ticked_is_no_consent(start):
    writer = start(first=True)
    writer.window.first_start.done.click()
    assert writer.window.preferences.now.learning == "off"


def test_help_lists_the_keys_and_none_clash(writer):
    writer.command("keys")
    table = writer.window.findChild(KeysDialog).table
    effects = [table.topLevelItem(row).text(0) for row in range(table.topLevelItemCount())]
    assert {"Take the highlighted suggestion", "Save", "Pause or Resume Learning"} <= set(effects)
    assert writer.window.findChild(KeysDialog).warning.text() == ""


def test_every_control_has_an_accessible_name(writer):
    for name in ("find", "settings", "show_learned", "keys", "keys_saved"):
        writer.command(name)
    kinds = (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, type(writer.tab))
    controls = [
        control
        for control in writer.window.findChildren(QWidget)
        if isinstance(control, kinds)
        and (control.isVisible() or isinstance(control, (QCheckBox, QComboBox)))
        and not control.inherits("QHeaderView")
    ]
    names = [QAccessible.queryAccessibleInterface(c).text(QAccessible.Text.Name) for c in controls]
    assert len(controls) > 30
    assert [control for control, name in zip(controls, names, strict=True) if not name] == []


@pytest.mark.parametrize("colours", THEMES.values(), ids=THEMES)
def test_text_has_enough_contrast(colours):
    def luminance(name):
        parts = QColor(name).getRgbF()[:3]
        linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [(colours.text, ground) for ground in (colours.page, colours.window, colours.notice)]
    dark = luminance(colours.page) < 0.5
    pairs += [
        (ink, tint[dark]) for tint in TINTS.values() for ink in (colours.text, colours.quiet_text)
    ]
    for pair in [*pairs, (colours.quiet_text, colours.page), (colours.on_accent, colours.accent)]:
        assert max(map(luminance, pair)) / min(map(luminance, pair)) >= 4.5


@pytest.mark.parametrize("theme", ["dark", "high-contrast"])
def test_a_file_dialogs_black_arrows_have_a_light_ground(writer, theme):
    writer.configure(theme=theme)
    dialog = QFileDialog(writer.window, options=QFileDialog.Option.DontUseNativeDialog)
    image = dialog.findChild(QAbstractButton, "toParentButton").grab().toImage()
    assert image.pixelColor(3, 3).lightnessF() > 0.5


def test_a_missing_library_is_named_by_its_package():
    assert missing_packages({"libnot-there.so.9": "its-package"}) == ["its-package"]


TYPE_IN_THE_REAL_PROGRAM = """
import sys
sockets = []
sys.addaudithook(lambda event, _: event.startswith("socket.") and sockets.append(event))
import psutil
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from nplm_keyboard.cli.main import main
from nplm_keyboard.frontends.editor.window import MainWindow

def write(window):
    window.preferences.change(learning="on")
    QTest.keyClicks(window.workspace.current, "Thank you very \\tfor the fone. ")
    window.workspace.save(window.workspace.current)
    sockets.extend(psutil.Process().net_connections("inet"))
    window.close()

show = MainWindow.show
MainWindow.show = lambda window: (show(window), QTimer.singleShot(0, lambda: write(window)))
try:
    main()
finally:
    print("torch" in sys.modules, sockets, "PySide6.QtNetwork" in sys.modules)
"""


def run_real_program(*arguments):
    command = [sys.executable, "-c", TYPE_IN_THE_REAL_PROGRAM, "edit", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_typing_and_learning_use_neither_torch_nor_the_network(tmp_path, assistant):
    result = run_real_program(tmp_path / "a.txt")
    assert (result.returncode, result.stdout) == (0, "False [] False\n"), result.stderr
    assert (tmp_path / "a.txt").read_text() == "Thank you very much for the fone. "
    assert assistant.sources()[0].words == 7


def test_the_editor_exits_with_failure_when_its_model_is_missing(tmp_path):
    result = run_real_program(tmp_path / "a.txt", "--model", tmp_path / "missing")
    assert result.returncode == 1
    assert "There is no model folder" in result.stderr
    assert "Traceback" not in result.stderr
    assert "for the fone" in (tmp_path / "a.txt").read_text()


def test_damaged_settings_get_a_notice_and_keep_what_can_be_read(start, home):
    (home / "profile").mkdir(parents=True)
    (home / "profile" / "settings.json").write_text('{"font_size": 28,}')
    writer = start()
    assert "settings.json is damaged" in writer.notice("message").label.text()
    assert writer.tab.font().pointSize() == 28


def test_languages_can_be_narrowed_but_not_to_none(writer):
    writer.command("settings")
    boxes = writer.window.findChild(SettingsDialog).controls["languages"].boxes
    for code in [*(code for code in boxes if code != "en"), "en"]:
        boxes[code].click()
    assert writer.window.preferences.now.languages == ("en",)
    assert boxes["en"].isChecked()


@pytest.mark.parametrize(("locale", "code"), [("zh_SG", "zh"), ("is_IS", "en"), ("C", "en")])
def test_the_first_start_takes_the_opening_language_from_the_locale(locale, code):
    open_in_the_locales_language(Preferences(), QLocale(locale))
    assert Preferences().now.opening_language == code
    Preferences().change(opening_language="en")
    open_in_the_locales_language(Preferences(), QLocale("zh_CN"))
    assert Preferences().now.opening_language == "en"


def test_the_switch_for_other_programs_says_what_is_missing(writer, monkeypatch):
    def refuse():
        raise UserError("Install IBus first.")

    monkeypatch.setattr(anywhere, "status", lambda: anywhere.Status(False, False))
    monkeypatch.setattr(anywhere, "enable", refuse)
    writer.configure(muted_programs=("game",))
    writer.command("settings")
    dialog = writer.window.findChild(SettingsDialog)
    page = dialog.anywhere
    dialog.pages.setCurrentWidget(page)
    writer.wait(page.switch.isEnabled)
    page.switch.click()
    writer.wait(lambda: page.status.text() == "Install IBus first.")
    assert not page.switch.isChecked()
    monkeypatch.setattr(anywhere, "enable", lambda: anywhere.Status(True, True))
    page.switch.click()
    writer.wait(lambda: page.status.text() == str(anywhere.Status(True, True)))
    assert page.switch.isChecked()
    page.programs.topLevelItem(0).setCheckState(2, Qt.CheckState.Unchecked)
    assert writer.window.preferences.now.muted_programs == ()
