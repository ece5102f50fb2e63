import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QTextCursor
from PySide6.QtWidgets import QApplication

from nplm_keyboard import Assistant
from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.documents.document import Encoding, open_document, save_document
from nplm_keyboard.documents.recovery import Recovery
from nplm_keyboard.frontends.editor.savings_dialog import SavingsDialog
from nplm_keyboard.frontends.editor.text_area import TextArea
from nplm_keyboard.system import reading
from tests.helpers import stored_bytes, wait_for, write

Key = Qt.Key
PIECES = [
    "\r\n",
    "\n",
    "\r",
    "\u2029",
    "\u2028",
    "\u00a0",
    "\ufeff",
    "\ufffc",
    "\ufdd0",
    "\f",
    "🎉",
]
TEXT = st.lists(
    st.sampled_from([*PIECES, " ", "ab"]) | st.characters(codec="utf-8", min_codepoint=1),
    max_size=20,
).map("".join)
ENCODINGS = [Encoding(c, m) for c in ("utf-8", "utf-16-le", "utf-16-be", "gb18030") for m in (0, 1)]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "note.txt").write_bytes(b"old text\n")
    return tmp_path / "note.txt"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(TEXT, st.sampled_from(ENCODINGS))
def test_any_file_comes_back_through_the_widget(qapp, path, text, encoding):
    data = ("\ufeff" * encoding.marks + text).encode(encoding.codec)
    path.write_bytes(data)
    document, area = open_document(path, encoding.codec), TextArea()
    area.load(document.text)
    area.selectAll()
    area.textCursor().insertText("other\nwords")
    area.undo()
    save_document(path, area.exact_text(), document.encoding)
    assert path.read_bytes() == data


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30), st.text("a \n", max_size=6))))
def test_the_word_count_follows_any_edits(qapp, edits):
    area = TextArea()
    area.load("one two\r\nthree\n\nfour five")
    for start, end, text in edits:
        cursor, last = area.textCursor(), area.document().characterCount() - 1
        cursor.setPosition(min(start, last))
        cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(text) if start % 5 else area.undo()
        assert area.word_count.total == len(area.toPlainText().split())


def test_only_the_touched_bytes_change(start, path):
    path.write_bytes(b"caf\xe9\xa0one\r\ntwo\nthree\r\nfour\rend")
    writer = start(path)
    assert writer.window.status.encoding.text() == "Windows-1252"
    writer.type("new\n")
    writer.press(Key.Key_Down)
    writer.press(Key.Key_End)
    writer.type("!")
    assert writer.window.isWindowModified()
    writer.control(Key.Key_S)
    assert path.read_bytes() == b"new\r\ncaf\xe9\xa0one\r\ntwo!\nthree\r\nfour\rend"
    assert not writer.window.isWindowModified()


def test_copying_keeps_no_break_spaces(writer):
    writer.put("5\u00a0km\nfar‸")
    writer.control(Key.Key_A)
    writer.control(Key.Key_X)
    writer.control(Key.Key_V)
    assert writer.text == "5\u00a0km\nfar‸"


def test_text_that_does_not_fit_offers_utf8(start, path):
    path.write_bytes(b"caf\xe9")
    writer = start(path)
    writer.type("→")
    said = writer.answer("Cancel", "Save as UTF-8")
    writer.command("save")
    assert path.read_bytes() == b"caf\xe9"
    writer.command("save")
    assert path.read_bytes() == "→café".encode()
    assert "Windows-1252 has no “→”" in said[0]


def test_reopening_in_another_encoding(start, path):
    path.write_bytes("é".encode())
    writer = start(path)
    menu = writer.window.status.encoding.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if "1252" in action.text()).trigger()
    assert writer.text == "‸Ã©"


def test_a_failed_save_keeps_the_window_the_text_and_the_file(start, path):
    writer = start(path)
    writer.type("new ")
    path.chmod(0o444)
    said = writer.answer("Save", "OK")
    assert not writer.window.close()
    assert "read-only" in said[1]
    assert (writer.text, path.read_bytes()) == ("new ‸old text\n", b"old text\n")
    assert writer.window.isWindowModified()


def test_unsaved_work_is_dropped_only_when_asked(writer, tmp_path):
    writer.type("first")
    writer.control(Key.Key_N)
    writer.type("second")
    writer.answer("Discard", "Cancel")
    assert not writer.window.close()
    assert [tab.exact_text() for tab in writer.window.workspace.tabs] == ["first", "second"]
    writer.answer("Save", tmp_path / "second.txt")
    writer.command("close")
    assert (tmp_path / "second.txt").read_text() == "second"
    assert writer.text == "first‸"


def test_a_change_on_disk_is_noticed_and_never_overwritten_unasked(start, path):
    writer = start(path)
    path.write_bytes(b"their text")
    notice = writer.notice(writer.tab.recovery_name)
    writer.answer("Cancel")
    writer.command("save")
    notice.buttons["Re&load"].click()
    assert writer.text == "‸their text"
    path.unlink()
    assert "no longer on disk" in writer.notice(writer.tab.recovery_name).label.text()
    assert writer.tab.is_unsaved


def test_dropped_files_open_once_and_become_recent(start, path):
    writer = start()
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))] * 2)
    action, button = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton
    writer.window.dropEvent(QDropEvent(QPointF(), action, data, button, Qt.KeyboardModifier(0)))
    writer.wait(lambda: writer.tab.path)
    assert writer.window.workspace.count() == 1
    assert start().window.preferences.now.recent_files == (str(path),)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids this name")
def test_a_files_name_is_never_markup(start, tmp_path):
    writer = start(tmp_path / "<b>&x[*].txt")
    assert writer.window.windowHandle().title().startswith("<b>&x[*].txt ")
    assert writer.window.workspace.tabText(0) == "<b>&&x[*].txt"
    assert "&lt;b>&amp;x" in writer.window.workspace.tabToolTip(0)


def test_an_unreadable_file_is_explained(start, path):
    path.write_bytes(bytes(range(256)))
    writer = start(path)
    assert "binary" in writer.problems[0] == writer.notice("not opened").label.text()
    assert writer.tab.path is None


def test_an_overlong_paste_is_refused(writer):
    QApplication.clipboard().setText("x" * 300_000)
    writer.control(Key.Key_V)
    assert "a line of more than" in writer.notice("message").label.text()
    assert writer.text == "‸"


def test_without_a_model_the_editor_still_edits_and_saves(start, path, tmp_path):
    writer = start(path, opener=lambda tell: Assistant.open(tmp_path / "missing"))
    assert "no model folder" in writer.notice("model").label.text()
    writer.type("a\tb ")
    writer.control(Key.Key_S)
    assert path.read_bytes() == b"a\tb old text\n"


def test_find_and_replace(writer):
    writer.put("‸Cat, cat and a catalogue 🎉 cat")
    bar = writer.window.find_bar
    writer.control(Key.Key_F)
    writer.type("cat\n\n")
    assert writer.tab.textCursor().selectionStart() == 5
    writer.type("\tcat cat\n")
    assert writer.tab.exact_text() == "Cat, cat cat and a catalogue 🎉 cat"
    bar.whole_words.setChecked(True)
    bar.match_case.setChecked(True)
    bar.replacement.setText("<b>")
    bar.replace_all()
    assert writer.tab.exact_text() == "Cat, <b> <b> and a catalogue 🎉 <b>"
    writer.press(Key.Key_Escape)
    writer.control(Key.Key_Z)
    assert writer.tab.exact_text() == "Cat, cat cat and a catalogue 🎉 cat"


TYPE_AND_WAIT = """
import sys
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from nplm_keyboard import Assistant
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.widgets.loop import QtLoop
from nplm_keyboard.frontends.editor.window import MainWindow
application = QApplication([])
window = MainWindow(Jobs(lambda tell: Assistant.open(), QtLoop()))
window.start([Path(sys.argv[1])])
QTest.keyClicks(window.workspace.current, "edited ")
QTest.keyClicks(window.workspace.new_tab(), "never saved")
application.exec()
"""


def test_work_is_recovered_after_a_real_kill(start, path, home):
    path.write_bytes(b"caf\xe9\r\n")
    process = subprocess.Popen([sys.executable, "-c", TYPE_AND_WAIT, path])
    try:
        wait_for(lambda: len(list(home.glob("recovery/*/*.unsaved"))) == 2)
        neighbour = start()
        assert neighbour.tab.is_blank
        neighbour.quit()
    finally:
        process.kill()
        process.wait()
    assert os.name == "nt" or (home / "recovery").stat().st_mode & 0o077 == 0

    writer = start(path)
    assert "2 unsaved documents" in writer.notice("recovered").label.text()
    texts = [tab.exact_text() for tab in writer.window.workspace.tabs]
    assert texts == ["edited café\r\n", "never saved"]
    writer.command("save")
    assert path.read_bytes() == b"edited caf\xe9\r\n"
    writer.answer("Discard")
    assert writer.window.close()
    assert stored_bytes(home / "recovery") == b""


def test_a_recovery_copy_that_failed_or_went_is_made_again(writer, home):
    blocker = write(home / "recovery", "a file where the folder should be")
    writer.type("draft")
    writer.wait(lambda: writer.notice("recovery failed"))
    blocker.unlink()
    writer.wait(lambda: list(home.glob("recovery/*/*.unsaved")))
    if os.name != "nt":  # where the open lock cannot be deleted
        shutil.rmtree(home / "recovery")
        writer.wait(lambda: list(home.glob("recovery/*/*.unsaved")))
        assert Recovery(home / "recovery").adopt(pytest.fail) == {}


def test_a_recovery_copy_goes_when_the_edit_is_undone(writer, home):
    writer.type("draft")
    writer.wait(lambda: list(home.glob("recovery/*/*.unsaved")))
    writer.control(Key.Key_Z)
    writer.wait(lambda: not list(home.glob("recovery/*/*.unsaved")))
    assert writer.text == "‸"


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20), st.text("a🎉\n", max_size=4))))
def test_changes_are_reported_in_code_points(qapp, edits):
    area, mirror = TextArea(), []
    area.changed.connect(lambda c: mirror.__setitem__(slice(c.start, c.start + c.removed), c.added))
    area.load("🎉 one\r\n👩‍👧 two")
    for start, end, text in edits:
        area.span(start, end).insertText(text) if start % 4 else area.undo()
        assert "".join(mirror) == area.between(0, 999) == area.toPlainText()


def test_save_as_adds_a_suffix_and_asks_before_that_replaces_a_file(writer, tmp_path):
    (tmp_path / "mail1.txt").write_text("old")
    writer.type("new")
    said = writer.answer(tmp_path / "mail1", "Cancel", tmp_path / "mail1", "Replace")
    writer.command("save_as")
    assert (tmp_path / "mail1.txt").read_text() == "old"
    writer.command("save_as")
    assert (tmp_path / "mail1.txt").read_text() == "new"
    assert said[0] == "mail1.txt exists already. Replace it?"


@pytest.mark.parametrize("text", ["\x1b[31mred\x1b[0m " * 3, "word " * 44_000], ids=len)
def test_what_was_pasted_and_saved_opens_again(start, tmp_path, text):
    writer = start(tmp_path / "a.txt")
    writer.paste(text)
    writer.command("save")
    assert open_document(tmp_path / "a.txt").text == text


def test_a_paste_may_not_make_its_line_too_long_to_open(qapp):
    area, refusals, data = TextArea(), [], QMimeData()
    area.refused.connect(refusals.append)
    data.setText("word " * 30_000)
    area.insertFromMimeData(data)
    area.insertFromMimeData(data)
    assert (len(refusals), area.places.length) == (1, 150_000)


def test_a_huge_word_is_wrapped_anywhere_since_that_is_far_quicker(qapp):
    area, data, modes = TextArea(), QMimeData(), []
    data.setText("x" * 9000)
    for fill in (
        lambda: area.insertFromMimeData(data),
        lambda: area.load("word " * 2000 + "字" * 9000),
        lambda: area.load(data.text()),
    ):
        fill()
        modes.append(area.wordWrapMode().name)
    assert modes == ["WrapAnywhere", "WrapAtWordBoundaryOrAnywhere", "WrapAnywhere"]


def test_the_status_bar_offers_every_encoding(start, path):
    path.write_bytes("Привет".encode("koi8-r"))
    writer = start(path)
    menu = writer.window.status.encoding.menu()
    menu.aboutToShow.emit()
    assert len(menu.actions()) == len(reading.ENCODINGS)
    next(action for action in menu.actions() if "KOI8-R" in action.text()).trigger()
    assert writer.text == "‸Привет"


def test_the_window_files_and_keys_saved_are_remembered(start, tmp_path):
    paths = [tmp_path / name for name in ("我的\u3000信.txt", "gone.txt", "b.txt")]
    for path in paths:
        path.write_text("")
    writer = start(*paths)
    assert str(paths[0]) in writer.window.preferences.now.recent_files
    writer.window.resize(700, 500)
    writer.type("see you tom")
    writer.accept("tomorrow")
    writer.quit()
    paths[1].unlink()

    later = start()
    assert [tab.path for tab in later.window.workspace.tabs] == paths[::2]
    assert (later.window.size().toTuple(), later.problems) == ((700, 500), [])
    later.configure(keys_saved={"2020-01-06": 7} | later.window.preferences.now.keys_saved)
    later.command("keys_saved")
    table = later.window.findChild(SavingsDialog).table
    assert [table.topLevelItem(row).text(1) for row in range(2)] == ["5", "7"]


def test_the_open_files_are_remembered_without_a_clean_close(start, tmp_path):
    a, b, c, d = (write(tmp_path / f"{name}.txt", name) for name in "abcd")
    start(a).quit()
    tabs = start(b, c).window.workspace
    assert Preferences().now.open_files == (str(b), str(c))
    tabs.open_file(d)
    tabs.setCurrentIndex(0)
    tabs.tabBar().moveTab(1, 2)
    assert Preferences().now.open_files == (str(b), str(d), str(c))
    tabs.close_tab(tabs.tabs[2])
    assert Preferences().now.open_files == (str(b), str(d))
    assert start().tab.is_blank
    assert Preferences().now.open_files == (str(b), str(d))


def test_many_tabs_keep_their_names_readable_and_scroll(start, tmp_path):
    names = [f"Letter to Ann {number}.txt" for number in range(11)] + ["long " * 20 + "end.txt"]
    writer = start(*(tmp_path / name for name in names))
    bar = writer.window.workspace.tabBar()
    assert bar.tabRect(0).width() > bar.fontMetrics().horizontalAdvance(names[0])
    assert bar.tabRect(11).width() < bar.width() / 2
    assert bar.rect().contains(bar.tabRect(11).center())
    assert bar.accessibleTabName(11) == names[11]


@pytest.mark.parametrize(("edit", "kept"), [("", []), ("my ", [(None, "my old text\n", True)])])
def test_saving_onto_another_tabs_file_leaves_one_tab_of_it(start, path, edit, kept):
    writer = start(path)
    tabs = writer.window.workspace
    writer.type(edit)
    writer.command("new")
    writer.type("new")
    writer.answer(path, "Replace")
    writer.command("save_as")
    tabs.check_disk()
    states = [(tab.path, tab.exact_text(), tab.is_unsaved) for tab in tabs.tabs]
    assert states == [*kept, (path, "new", False)]
    assert set(writer.window.notices.shown) == {"consent"}
