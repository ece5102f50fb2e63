"""Questions that a writer who has not seen them, and types on, cannot answer to their loss."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox, QPushButton, QWidget

from nplm_keyboard.frontends.widgets.key_events import is_character, key_of_event
from nplm_keyboard.frontends.widgets.plain import message_box
from nplm_keyboard.system.translation import tr


class _TypingGuard(QObject):
    """QMessageBox would take a bare letter for a button's mnemonic."""

    def __init__(self, box: QMessageBox, cancel: QPushButton) -> None:
        super().__init__(box)
        self._cancel, self._typing = cancel, False
        for widget in (box, *box.buttons()):
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if is_character(event):
            self._typing = True
            self._cancel.setFocus()  # for the Space or Enter that ends the word
            return True
        return self._typing and key_of_event(event).name == "Tab"  # it was meant as a pick


def ask(parent: QWidget, text: str, *choices: str, safe: bool = False) -> str | None:
    """The choice made, or None for Cancel. Enter takes the first only if that is `safe`."""
    box = message_box(parent, text)
    buttons = [box.addButton(choice, QMessageBox.ButtonRole.AcceptRole) for choice in choices]
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0] if safe else cancel)
    _TypingGuard(box, cancel)
    box.exec()
    box.deleteLater()
    clicked = box.clickedButton()
    return next((c for c, button in zip(choices, buttons, strict=True) if button is clicked), None)


def ask_where_to_write(
    parent: QWidget, title: str, start: Path, kinds: str, complete: Callable[[Path], Path] = Path
) -> Path | None:
    """`complete` may add a suffix to the name that was typed."""
    unasked = QFileDialog.Option.DontConfirmOverwrite  # a bare `y` would answer Qt's own question
    name = QFileDialog.getSaveFileName(parent, title, str(start), kinds, options=unasked)[0]
    if not name:
        return None
    path = complete(Path(name))
    question = tr("{0} exists already. Replace it?", path.name)
    return path if not os.path.lexists(path) or ask(parent, question, tr("&Replace")) else None
