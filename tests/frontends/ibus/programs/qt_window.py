"""A Qt window to type into: qt_window.py NAME. It is driven as gtk_window.py is."""

import json
import sys

from PySide6.QtCore import QEvent, QObject, QSocketNotifier
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QVBoxLayout, QWidget

NAME = sys.argv[1]
SHIFT_R = 0xFFE2
seen = {"marks": 0, "keys": [], "preedit": ""}


class Watcher(QObject):
    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.InputMethod:
            seen["preedit"] = event.preeditString()
        elif event.type() == QEvent.Type.KeyRelease:
            seen["marks"] += event.nativeVirtualKey() == SHIFT_R
        elif event.type() == QEvent.Type.KeyPress and event.nativeVirtualKey() != SHIFT_R:
            seen["keys"].append(event.nativeVirtualKey())
        return False


def state_of(field):
    if isinstance(field, QLineEdit):
        text, units = field.text(), field.cursorPosition()
    else:
        text, units = field.toPlainText(), field.textCursor().position()
    return text, len(text.encode("utf-16-le")[: 2 * units].decode("utf-16-le"))


def fill(field, text, caret):
    seen["keys"] = []
    units = len(text[:caret].encode("utf-16-le")) // 2
    if isinstance(field, QLineEdit):
        field.setText(text)
        field.setCursorPosition(units)
    else:
        field.setPlainText(text)
        cursor = field.textCursor()
        cursor.setPosition(units)
        field.setTextCursor(cursor)


def answer():
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    name, content = json.loads(line)
    if name:
        window.setFocus()
        fields[name].setFocus()
    if content:
        fill(fields[name], *content)
    focus = next((name for name, field in fields.items() if field.hasFocus()), None)
    states = {name: state_of(field) for name, field in fields.items()}
    print(
        json.dumps(seen | {"fields": states, "focus": focus, "active": window.isActiveWindow()}),
        flush=True,
    )


application = QApplication([NAME])
window, watcher = QWidget(windowTitle=NAME), Watcher()
fields = {
    "text": QPlainTextEdit(),
    "line": QLineEdit(),
    "hidden": QLineEdit(echoMode=QLineEdit.EchoMode.Password),
}
layout = QVBoxLayout(window)
for field in fields.values():
    layout.addWidget(field)
    field.installEventFilter(watcher)
window.resize(600, 300)
window.show()
notifier = QSocketNotifier(0, QSocketNotifier.Type.Read)
notifier.activated.connect(answer)
application.exec()
