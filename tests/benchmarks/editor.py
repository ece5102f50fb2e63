"""Key-to-paint time by document size, and the editor's memory. Needs Linux, and a display."""

import json
import os
import sys
import textwrap
import time
from statistics import median, quantiles

import psutil
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nplm_keyboard import Assistant
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.editor.window import MainWindow
from nplm_keyboard.frontends.widgets.loop import QtLoop
from nplm_keyboard.system.reading import read_text
from nplm_keyboard.text.segmenting import UNSPACED_RUN
from tests.benchmarks.common import arguments, empty_home, show
from tests.frontends.ibus.desktop import Desktop
from tests.helpers import COMMAND, write

SENTENCE = "Thank you for the photos, which I did not recieve until today."
HAN = "我们明天下午在公司开会讨论新的计划"
IDLE_SECONDS = 20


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


def press(tab, letter):
    if letter.isascii():
        QTest.keyClick(tab, letter)
    else:  # QTest knows only ASCII
        QApplication.sendEvent(
            tab, QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier(0), letter)
        )


def key_times(tab, keys, clock=time.perf_counter):
    """Milliseconds from each key until the paint that it causes has finished."""
    watch = PaintWatch()
    tab.viewport().installEventFilter(watch)
    times = []
    for number, letter in enumerate(keys):
        watch.painted = False
        began = clock()
        press(tab, letter)
        while not watch.painted:
            QApplication.processEvents()
        times.append(1000 * (clock() - began))
        pause(0.03 if number % 20 else 0.42)  # the next keys then meet a check in progress
    return times


def summary(times):
    return {"median ms": median(times), "p99 ms": quantiles(times, n=100, method="inclusive")[-1]}


def key_to_paint(tab):
    return summary(key_times(tab, f"{SENTENCE} " * 5))


def close_unsaved(window):
    for tab in window.workspace.tabs:
        tab.document().setModified(False)
    window.close()


def open_at(window, path, text, place):
    path.write_text(text, encoding="utf-8")
    window.workspace.open_file(path)
    tab = window.workspace.current
    tab.setTextCursor(tab.span(place, place))
    return tab


def time_documents(window, home, prose, clock):
    for size in (50_000, 5_000_000):
        text = (prose * (size // len(prose) + 1))[:size]
        tab = open_at(window, home / f"{size}.txt", text, text.index("\n", size // 2) + 1)
        times = {False: [], True: []}
        for underlines in (False, True, True, False) * 2:  # so that both meet the same machine
            window.preferences.change(underline_errors=underlines)
            pause(1)
            times[underlines] += key_times(tab, SENTENCE + "\r", clock)
        for underlines, some in times.items():
            show(f"{size:,} characters, underlines {'on' if underlines else 'off'}", summary(some))


def time_long_lines(window, home, clock):
    window.preferences.change(underline_errors=True)
    for name, unit, size in [("Han line", HAN, 19_000), ("word", "abcdefghij", 100_000)]:
        for length in (size // 10, size):
            tab = open_at(window, home / f"{name}{length}.txt", (unit * length)[:length], length)
            pause(2)
            show(f"a {name} of {length:,}", summary(key_times(tab, unit * 2, clock)))


def wakes(process):
    threads = [psutil.Process(one.id) for one in process.threads()]
    return sum(thread.num_ctx_switches().voluntary for thread in threads)


def weigh(name, text, typed, **settings):
    """The command itself on a desktop: with a document open, while typed into, and afterwards."""
    with Desktop() as desktop:
        desktop.env["QT_IM_MODULE"] = "compose"
        os.environ["NPLM_KEYBOARD_HOME"] = desktop.env["NPLM_KEYBOARD_HOME"]
        Preferences().change(learning="on", hint_dismissed=True, **settings)
        file = write(desktop.home / "note.txt", text)
        process = psutil.Process(desktop.start(*COMMAND, "edit", file).pid)
        desktop.activate("note.txt")
        time.sleep(5)
        desktop.run("xdotool", "key", "ctrl+End")
        sizes = [process.memory_info().rss]
        for part in textwrap.wrap(typed, 40, drop_whitespace=False):
            # For a Han character it borrows a key, and only for half of the delay.
            desktop.run("xdotool", "type", "--delay", "40" if part.isascii() else "300", "--", part)
            for _ in range(6):  # a pause, in which what was typed is checked
                time.sleep(0.1)
                sizes.append(process.memory_info().rss)
        desktop.run("xdotool", "key", "ctrl+s")
        time.sleep(20)  # by then the caret has stopped blinking
        arrived = len(read_text(file)) - len(text)
        assert arrived > len(typed) // 2, f"only {arrived} keys arrived"
        before = wakes(process)
        time.sleep(IDLE_SECONDS)
        memory, woken = process.memory_info(), wakes(process) - before
    megabytes = {"open": sizes[0], "most while typing": max(sizes), "afterwards": memory.rss}
    megabytes["of which files"] = memory.shared
    show(f"{name}, resident MB", {when: size / 1e6 for when, size in megabytes.items()})
    show(f"{name}, idle", {"wakes a second": woken / IDLE_SECONDS})


def weigh_all(evaluation, prose, keys):
    pupils = json.loads((evaluation / "spelling" / "essays.json").read_bytes())
    misspelt = " ".join(essay["text"] for essay in pupils)
    english = prose[3000 : 3000 + keys // 2] + misspelt[: keys // 2]
    han = "".join(UNSPACED_RUN.findall(read_text(evaluation / "zh" / "messages.txt")))
    chinese = "。".join(textwrap.wrap(han[:3000], 15))
    some = chinese[1000 : 1000 + keys // 10]
    weigh("English", prose[:3000], english)
    weigh("Chinese", chinese[:1000], some, opening_language="zh")
    weigh("Chinese after opening in English", chinese[:1000], some)
    weigh("Both", prose[:3000], f"{english[: keys // 4]}\n{some}")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["keys", "memory"])
    parser.add_argument("--processor-time", action="store_true", help="of the window's thread")
    parser.add_argument("--keys", type=int, default=3000, help="typed while memory is watched")
    options = parser.parse_args()
    clock = time.thread_time if options.processor_time else time.perf_counter
    prose = read_text(options.evaluation / "author" / "past.txt")
    if options.only != "keys":
        weigh_all(options.evaluation, prose, options.keys)
    if options.only != "memory":
        with empty_home() as home:
            _, window = open_window()
            time_documents(window, home, prose, clock)
            time_long_lines(window, home, clock)
            close_unsaved(window)
    assert "torch" not in sys.modules
