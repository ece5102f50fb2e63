"""Key-to-paint time by document size, and the editor's memory. Needs a display or Xvfb."""

import sys
import time
from statistics import median, quantiles

import psutil
from PySide6.QtCore import QEvent, QObject
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nplm_keyboard import Assistant
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.editor.window import MainWindow
from nplm_keyboard.frontends.widgets.loop import QtLoop
from nplm_keyboard.system.reading import read_text
from tests.benchmarks.common import arguments, empty_home, show

SENTENCES = "Thank you for the photos, which I did not recieve until today. " * 5


class PaintWatch(QObject):
    painted = False

    def eventFilter(self, _, event):
        self.painted = self.painted or event.type() == QEvent.Type.Paint
        return False


def pause(seconds):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        QApplication.processEvents()
        time.sleep(0.001)


def open_window():
    application = QApplication.instance() or QApplication([])
    window = MainWindow(Jobs(lambda tell: Assistant.open(tell=tell), QtLoop()))
    window.preferences.change(learning="on", hint_dismissed=True, underline_errors=False)
    window.show()
    window.start([])
    while not window.workspace.current.keyboard.view.suggestions:
        pause(0.05)
    return application, window


def key_to_paint(tab):
    """Milliseconds from each key until the paint that it causes has finished."""
    watch = PaintWatch()
    tab.viewport().installEventFilter(watch)
    times = []
    for number, letter in enumerate(SENTENCES):
        watch.painted = False
        began = time.perf_counter()
        QTest.keyClick(tab, letter)
        while not watch.painted:
            QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - began))
        pause(0.03 if number % 20 else 0.42)  # the next keys then meet a check in progress
    return {"median ms": median(times), "p99 ms": quantiles(times, n=100)[-1]}


def close_unsaved(window):
    for tab in window.workspace.tabs:
        tab.document().setModified(False)
    window.close()


if __name__ == "__main__":
    prose = read_text(arguments(__doc__).parse_args().evaluation / "author" / "past.txt")
    with empty_home() as home:
        _, window = open_window()
        for size in (50_000, 5_000_000):
            path = home / f"{size}.txt"
            path.write_text((prose * (size // len(prose) + 1))[:size], encoding="utf-8")
            window.workspace.open_file(path)
            tab = window.workspace.current
            cursor = tab.textCursor()
            cursor.setPosition(tab.document().findBlock(size // 2).position())
            tab.setTextCursor(cursor)
            for underlines in (False, True):
                window.preferences.change(underline_errors=underlines)
                pause(3)
                figures = key_to_paint(tab) | {"MB": psutil.Process().memory_info().rss / 1e6}
                show(f"{size:,} characters, underlines {'on' if underlines else 'off'}", figures)
        close_unsaved(window)
    assert "torch" not in sys.modules
