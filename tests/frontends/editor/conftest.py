import gc
import threading

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QLineEdit, QMessageBox

from nplm_keyboard.frontends.editor.text_area import qt_length
from nplm_keyboard.frontends.editor.window import MainWindow
from nplm_keyboard.frontends.widgets.service import AssistantService
from tests.helpers import wait_for

SPECIAL = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab, "\b": Qt.Key.Key_Backspace}
NONE = Qt.KeyboardModifier.NoModifier


class Writer:
    """A person at the real window."""

    def __init__(self, qtbot, opener, files=()):
        self.qtbot = qtbot
        self.predictor_runs = threading.Event()
        self.predictor_runs.set()

        def open_gated(tell):
            assistant = opener(tell)
            suggest = assistant.suggest
            assistant.suggest = lambda *given: self.predictor_runs.wait() and suggest(*given)
            return assistant

        self.window = MainWindow(AssistantService(open_gated))
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()
        self.problems = self.window.start(list(files))
        self.wait(lambda: self.window.service.assistant or self.window.service.failed)
        self.look()

    @property
    def tab(self):
        return self.window.workspace.current

    @property
    def text(self):
        return self.tab.text_around(-10_000) + "‸" + self.tab.text_around(10_000)

    def wait(self, condition):
        wait_for(lambda: QApplication.processEvents() or condition(), seconds=30)

    def look(self):
        QApplication.processEvents()
        self.wait(lambda: not self.tab.suggester.pending)
        return self.window.strip.words

    def put(self, text):
        before, after = text.split("‸")
        self.tab.load(before + after)
        cursor = QTextCursor(self.tab.document())
        cursor.setPosition(qt_length(before))
        self.tab.setTextCursor(cursor)

    def press(self, key, modifiers=NONE):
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

    def accept(self, word):
        self.press(Qt.Key(Qt.Key.Key_F1 + self.look().index(word)))

    def command(self, name):
        self.window.menus.actions[name].trigger()

    def notice(self, topic):
        self.wait(lambda: topic in self.window.notices.shown)
        return self.window.notices.shown[topic]

    def answer(self, *replies):
        """Answer the next dialogs, with a button's text or a path. Returns what they said."""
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
                next(b for b in dialog.buttons() if b.text().replace("&", "") == wanted).click()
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
            tab.settle()
            tab.document().setModified(False)
        assert self.window.close()


@pytest.fixture
def start(qtbot, open_assistant):
    writers = []

    def start_one(*files, opener=open_assistant):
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
