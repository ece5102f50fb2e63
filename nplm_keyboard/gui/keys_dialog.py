"""The list of keys under Help."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from nplm_keyboard.profile.settings import Settings


def _typing_keys(settings: Settings) -> list[tuple[str, str]]:
    rows = [
        (settings.tab_accepts, "Tab", "Take the first suggestion"),
        (settings.function_keys_pick, "F1 … F9", "Take that suggestion"),
        (settings.control_digits_pick, "Ctrl+1 … Ctrl+9", "Take that suggestion"),
        (settings.bare_digits_pick, "1 … 9", "Take that suggestion"),
        (True, "F11, Shift+Tab", "Take all the grey words at the caret"),
        (True, "Esc", "Hide the suggestions until the next word"),
        (settings.tab_accepts, "Esc, then Tab", "Type a tab character"),
    ]
    return [(keys, effect) for enabled, keys, effect in rows if enabled]


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, settings: Settings, actions: Iterable[QAction]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.resize(540, 600)
        self.table = QTreeWidget()
        self.table.setAccessibleName("Keys")
        self.table.setHeaderLabels(["Key", "Effect"])
        self.table.setRootIsDecorated(False)
        native = QKeySequence.SequenceFormat.NativeText
        commands = [(a.shortcut().toString(native), a.iconText().rstrip("…")) for a in actions]
        for keys, effect in _typing_keys(settings) + commands:
            if keys:
                QTreeWidgetItem(self.table, [keys, effect])
        self.table.setColumnWidth(0, self.table.sizeHintForColumn(0) + 30)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(self.table)
        column.addWidget(buttons)
