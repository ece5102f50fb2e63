import gc
import threading

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QLineEdit, QMessageBox

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.editor.code_points import qt_length
from nplm_keyboard.frontends.editor.window import MainWindow
from nplm_keyboard.frontends.widgets.key_events import sequence_of
from nplm_keyboard.frontends.widgets.loop import QtLoop
from nplm_keyboard.profile.locations import profile_folder
from tests.helpers import wait_for
from tests.keyboard.driver import Driver, gated

SPECIAL = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab, "\b": Qt.Key.Key_Backspace}
NONE = Qt.KeyboardModifier.NoModifier


class Writer(Driver):
    """A person at the real window."""

    def __init__(self, qtbot, opener, files=()):
        self.qtbot = qtbot
        self.predictor_runs = threading.Event()
        self.predictor_runs.set()

        self.window = MainWindow(Jobs(gated(opener, self.predictor_runs), QtLoop()))
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()
        self.problems = self.window.start(list(files))
        self.wait(lambda: self.window.jobs.assistant or self.window.jobs.failed)
        self.look()

    @property
    def tab(self):
        return self.window.workspace.current

    @property
    def text(self):
        return "‸".join(self.tab.around(10_000, 10_000))

    def wait(self, condition):
        wait_for(lambda: QApplication.processEvents() or condition())

    def look(self):
        QApplication.processEvents()
        self.wait(lambda: not (self.tab.keyboard.view.pending or self.tab.keyboard.waiting))
        return self.window.strip.words

    def put(self, text):
        before, after = text.split("‸")
        self.tab.load(before + after)
        cursor = QTextCursor(self.tab.document())
        cursor.setPosition(qt_length(before))
        self.tab.setTextCursor(cursor)

    def send(self, key):
        combination = sequence_of(key.chord)[0]
        code, modifiers = combination.key(), combination.keyboardModifiers()
        if key.repeat:
            text = "\t" * (key.name == "Tab")
            event = QKeyEvent(QEvent.Type.KeyPress, code, modifiers, text, True)
            QApplication.sendEvent(self.tab, event)
        else:
            self.press(code, modifiers)

    def press(self, key, modifiers=NONE):
        """A Qt key, or a chord's name; the table gives those with whether they repeat."""
        if isinstance(key, str) and len(key) > 1:
            super().press(key, repeat=modifiers is True)
            return
        self.qtbot.keyClick(QApplication.focusWidget() or self.tab, key, modifiers)

    def control(self, key, extra=NONE):
        self.press(key, Qt.KeyboardModifier.ControlModifier | extra)

    def type(self, text, modifiers=NONE):
        for character in text:
            if character.isascii():
                self.press(SPECIAL.get(character, character), modifiers)
            else:  # QTest knows only ASCII
                event = QKeyEvent(QEvent.Type.KeyPress, 0, modifiers, character)
                QApplication.sendEvent(self.tab, event)

    def configure(self, **settings):
        self.window.preferences.change(**settings)

    def underlined(self):
        return [
            one.cursor.selectedText()
            for one in self.tab.extraSelections()
            if one.format.underlineColor().isValid()
        ]

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.control(Qt.Key.Key_V)

    def compose(self, composing):
        QApplication.sendEvent(self.tab, QInputMethodEvent("´" * composing, []))

    def copy_all(self):
        self.command("copy_all")

    def save(self):
        if self.tab.path is None:
            self.answer(profile_folder().parent / "saved.txt")
        self.command("save")

    def leave(self):
        self.quit()

    def command(self, name):
        self.window.menus.actions[name].trigger()

    def notice(self, topic):
        self.wait(lambda: topic in self.window.notices.shown)
        return self.window.notices.shown[topic]

    def answer(self, *replies):
        """Answer the next dialogs, with a button's text, a path or a function that presses keys.

        Returns what they said.
        """
        said, waiting = [], list(replies)
        timer = QTimer(self.window, interval=5)

        def reply():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(waiting.pop(0)))
                dialog.accept()
            elif isinstance(dialog, QInputDialog):
                said.append(dialog.labelText())
                dialog.setTextValue(waiting.pop(0))
                dialog.accept()
            elif isinstance(dialog, QMessageBox):
                said.append(dialog.text())
                wanted = waiting.pop(0)
                buttons = {button.text().replace("&", ""): button for button in dialog.buttons()}
                wanted(dialog) if callable(wanted) else buttons[wanted].click()
            if not waiting:
                timer.stop()

        timer.timeout.connect(reply)
        timer.start()
        return said

    def refocus(self):
        """What a window manager does when a dialog closes."""
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def quit(self):
        self.predictor_runs.set()
        for tab in self.window.workspace.tabs:
            tab.keyboard.settle()
            tab.document().setModified(False)
        assert self.window.close()


@pytest.fixture(scope="session", autouse=True)
def _quick_collections():
    """Each test ends with a collection, which need not go through all that was imported."""
    gc.freeze()


@pytest.fixture
def start(qtbot, open_assistant, home):
    writers = []

    def start_one(*files, opener=open_assistant, first=False):
        if not (first or (home / "profile" / "settings.json").exists()):
            Preferences().change(hint_dismissed=True, underline_errors=False)
        writers.append(Writer(qtbot, opener, files))
        return writers[-1]

    yield start_one
    for writer in writers:
        writer.quit()
        writer.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    writers.clear()
    gc.collect()


@pytest.fixture
def writer(start):
    return start()
