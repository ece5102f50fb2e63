"""What the dialogs share: a plain table, buttons, and a Close button under their parts."""

from collections.abc import Callable

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLayout,
    QPushButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)


def table(name: str, headings: list[str]) -> QTreeWidget:
    made = QTreeWidget()
    made.setAccessibleName(name)
    made.setHeaderLabels(headings)
    made.setRootIsDecorated(False)
    made.setUniformRowHeights(True)
    return made


def button(title: str, action: Callable[[], object]) -> QPushButton:
    made = QPushButton(title)
    made.setMinimumHeight(32)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: action())
    return made


def fill_dialog(dialog: QDialog, title: str, *parts: QWidget | QLayout) -> QPushButton:
    """Returns the Close button."""
    dialog.setWindowTitle(title)
    column = QVBoxLayout(dialog)
    for part in parts:
        column.addLayout(part) if isinstance(part, QLayout) else column.addWidget(part)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    column.addWidget(buttons)
    close = buttons.button(QDialogButtonBox.StandardButton.Close)
    close.setAutoDefault(False)
    return close
