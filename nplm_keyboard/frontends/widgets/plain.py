"""Showing the writer's words and file names as plain text, where Qt would read markup."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QDialog, QLabel, QMessageBox, QWidget

APP_NAME = "NPLM Keyboard"


def plain_label(text: str = "", *, wrap: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    label.setText(text)
    return label


def menu_text(text: str) -> str:
    """For menus, tabs and buttons, where & marks a mnemonic and a tab starts a shortcut."""
    return " ".join(text.replace("&", "&&").split())


def command_name(title: str) -> str:
    """A menu's or label's title without its mnemonic, which Chinese puts in brackets."""
    return re.sub(r"\(&.\)|&|…", "", title)


def tooltip_text(text: str) -> str:
    """Only text that Qt may take for markup is marked up, as screen readers read that out."""
    escaped = text.replace("&", "&amp;").replace("<", "&lt;")  # `html` takes 0.7 MB to import
    return text if escaped == text else f"<qt>{escaped}</qt>"


def announce(widget: QWidget, text: str) -> None:
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def show_report(parent: QWidget, text: str, details: list[str]) -> None:
    box = message_box(parent, text)
    box.setDetailedText("\n".join(details))
    present(box)


def message_box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle(APP_NAME)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def show_error(parent: QWidget, text: str) -> None:
    box = message_box(parent, text)
    box.setIcon(QMessageBox.Icon.Warning)
    box.exec()
    box.deleteLater()
