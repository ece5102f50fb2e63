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

from nplm_keyboard.frontends.widgets.plain import command_name
from nplm_keyboard.profile.settings import Settings
from nplm_keyboard.system.translation import tr


def _typing_keys(settings: Settings) -> list[tuple[str, str]]:
    rows = [
        (settings.tab_accepts, "Tab", tr("Take the first suggestion")),
        (settings.function_keys_pick, "F1 … F9", tr("Take that suggestion")),
        (settings.control_digits_pick, "Ctrl+1 … Ctrl+9", tr("Take that suggestion")),
        (settings.bare_digits_pick, "1 … 9", tr("Take that suggestion")),
        (True, "F11, Shift+Tab", tr("Take all the grey words at the caret")),
        (True, "Esc", tr("Hide the suggestions until the next word")),
        (settings.tab_accepts, tr("Esc, then Tab"), tr("Type a tab character")),
    ]
    return [(keys, effect) for enabled, keys, effect in rows if enabled]


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, settings: Settings, actions: Iterable[QAction]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keys"))
        self.resize(540, 600)
        self.table = QTreeWidget()
        self.table.setAccessibleName(tr("Keys"))
        self.table.setHeaderLabels([tr("Key"), tr("Effect")])
        self.table.setRootIsDecorated(False)
        native = QKeySequence.SequenceFormat.NativeText
        commands = [(a.shortcut().toString(native), command_name(a.text())) for a in actions]
        for keys, effect in _typing_keys(settings) + commands:
            if keys:
                QTreeWidgetItem(self.table, [keys, effect])
        self.table.setColumnWidth(0, self.table.sizeHintForColumn(0) + 30)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(self.table)
        column.addWidget(buttons)
