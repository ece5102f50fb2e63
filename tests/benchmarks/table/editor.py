"""Through the editor's real window. Each list comes with its phrase."""

import re
from contextlib import contextmanager

from PySide6.QtCore import QTimer
from PySide6.QtGui import QInputMethodEvent, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from nplm_keyboard.frontends.editor.importing import import_paths
from nplm_keyboard.frontends.widgets.profile_dialog import ProfileDialog
from tests.benchmarks.editor import close_unsaved, open_window
from tests.benchmarks.table.trial import EXPECTED, NAME, TYPED, is_name_stored, row
from tests.helpers import wait_for, write


def until(condition):
    wait_for(lambda: QApplication.processEvents() or condition(), seconds=600)


@contextmanager
def editor():
    _, window = open_window()
    window.jobs.assistant.suggest("Did you recie")  # loads the speller's tables
    yield window
    close_unsaved(window)


def open_at_end(window, file):
    window.workspace.open_file(file)
    window.workspace.current.moveCursor(QTextCursor.MoveOperation.End)
    return window.workspace.current


@contextmanager
def until_the_profile_changes(window):
    changes = []
    window.jobs.profile_changed.connect(lambda: changes.append(True))
    yield
    until(lambda: changes)


@row("suggest and phrase", "editor", 3000)
def suggest(trial):
    with editor() as window:
        file = trial.file
        with trial.timed():
            tab = open_at_end(window, file)
            for letter in TYPED:
                QTest.keyClick(tab, letter)
                until(lambda: not tab.keyboard.view.pending)
        assert EXPECTED in window.strip.words


@row("check", "editor", 500)
def check(trial):
    """It checks what is on show."""
    with editor() as window:
        window.preferences.change(underline_errors=True)
        file = trial.file
        with trial.timed():
            tab = open_at_end(window, file)
            until(lambda: tab.underlines.proofing.findings)


@row("learn", "editor", 300)
def learn(trial):
    """A word at a time, as from an input method."""
    typed = re.findall(r"\S+\s*", trial.text)
    trial.size = len(typed)
    with editor() as window:
        tab = open_at_end(window, write(trial.home / "earlier.txt", trial.preface))
        until(lambda: not tab.keyboard.view.pending)
        with trial.timed():
            for word in typed:
                event = QInputMethodEvent()
                event.setCommitString(word)
                QApplication.sendEvent(tab, event)
                until(lambda: not tab.keyboard.view.pending)
            tab.keyboard.store()
            until(is_name_stored)


@row("forget", "editor", 3000)
def forget(trial):
    def agree():
        box = QApplication.activeModalWidget()
        next(button for button in box.buttons() if button is not box.defaultButton()).click()

    trial.fill_profile()
    with editor() as window, trial.timed(), until_the_profile_changes(window):
        window.profile_actions.show()
        page = window.findChild(ProfileDialog).words
        page.search.setText(NAME)
        QTimer.singleShot(0, agree)
        next(b for b in page.findChildren(QPushButton) if "Forget" in b.text()).click()
    assert not is_name_stored()


@row("import", "editor", 3000)
def import_(trial):
    with editor() as window, trial.timed(), until_the_profile_changes(window):
        import_paths(window, window.jobs, [trial.file])
    assert is_name_stored()


@row("fine-tune", "editor", 1200)
def fine_tune(trial):
    trial.fill_profile()
    with editor() as window, trial.timed(), until_the_profile_changes(window):
        window.learning.fine_tune()
        until(lambda: window.learning.tuning)  # training has begun
