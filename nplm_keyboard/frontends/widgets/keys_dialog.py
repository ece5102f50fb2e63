"""Every key, with a way to change it."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QDialog, QHBoxLayout, QLineEdit, QTreeWidgetItem, QWidget

from nplm_keyboard.assistant import Settings
from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.widgets.dialog_parts import button, fill_dialog, table
from nplm_keyboard.frontends.widgets.key_events import key_of_event, shown_as
from nplm_keyboard.frontends.widgets.loop import listen
from nplm_keyboard.frontends.widgets.plain import plain_label
from nplm_keyboard.keyboard.bindings import (
    PICKS,
    PRESETS,
    Chords,
    chords_in_force,
    command_chords,
    conflicts,
)
from nplm_keyboard.system.translation import tr

#: For each command of a window's, its title and its usual keys.
Commands = Mapping[str, tuple[str, tuple[str, ...]]]
_ACTION = Qt.ItemDataRole.UserRole


def _typing_titles() -> dict[str, str]:
    return {
        "accept": tr("Take the highlighted suggestion"),
        **{pick: tr("Take suggestion {0}", number) for number, pick in enumerate(PICKS, 1)},
        "phrase": tr("Take all the grey words at the caret"),
        "marks": tr("List ? ! and the other marks that need Shift"),
        "undo_pick": tr("Undo the last pick"),
        "dismiss": tr("Hide the suggestions until the next word"),
    }


class KeyCatcher(QLineEdit):
    """It takes any one key, Tab and Esc too, and is shown only while one is awaited."""

    caught = Signal(str)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            key = key_of_event(event)
            if key.name and not key.repeat:
                self.caught.emit(key.chord)
            return True
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
        return super().event(event)


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, preferences: Preferences, commands: Commands) -> None:
        super().__init__(parent)
        self.resize(720, 640)
        self._preferences, self._commands = preferences, commands
        self._titles = _typing_titles() | {name: title for name, (title, _) in commands.items()}
        self._adding = False
        self.table = table(tr("Keys"), [tr("Effect"), tr("Key"), tr("Conflicts with")])
        self.table.itemActivated.connect(lambda: self._await_key(adding=False))
        self.catcher = KeyCatcher(placeholderText=tr("Press the new key"))
        self.catcher.setAccessibleName(tr("Press the new key"))
        self.catcher.setMinimumHeight(32)
        self.catcher.caught.connect(self._caught)
        self.warning = plain_label(wrap=True)
        self.presets = self._presets()
        self.buttons = {
            title: button(title, action)
            for title, action in {
                tr("C&hange"): lambda: self._await_key(adding=False),
                tr("&Add"): lambda: self._await_key(adding=True),
                tr("&No Key"): lambda: self._bind(()),
                tr("&Usual Keys"): lambda: self._bind(None),
            }.items()
        }
        row, label = QHBoxLayout(), plain_label(tr("Preset"))
        label.setBuddy(self.presets)  # on Linux, Qt names a combo box by its value
        for part in (label, self.presets, *self.buttons.values()):
            row.addWidget(part)
        close = fill_dialog(self, tr("Keys"), self.table, self.warning, self.catcher, row)
        close.setFocus()  # on the table, Enter and a letter typed after a slip would bind it
        self.catcher.hide()
        listen(self, preferences.changed, self._fill)
        self.table.ensurePolished()  # so that rows are measured with the theme's padding
        self._fill()

    def _presets(self) -> QComboBox:
        box = QComboBox(placeholderText=tr("Your own keys"))
        box.setMinimumHeight(32)
        box.addItem(tr("Standard keys"), "standard")
        box.addItem(tr("Left hand"), "left_hand")
        box.addItem(tr("Right hand"), "right_hand")
        box.addItem(tr("Number pad"), "number_pad")
        box.activated.connect(lambda: self._use_preset(box.currentData()))
        return box

    def _use_preset(self, name: str) -> None:
        """The keys of commands stay as the writer has set them."""
        typing = _typing_titles()
        kept = {a: keys for a, keys in self._preferences.now.keys.items() if a not in typing}
        self._preferences.change(keys=kept | PRESETS[name])

    def _chords(self, settings: Settings) -> Chords:
        usual = {name: keys for name, (_, keys) in self._commands.items()}
        return chords_in_force(settings) | command_chords(usual, settings)

    @property
    def _selected(self) -> str | None:
        item = self.table.currentItem()
        return item.data(0, _ACTION) if item else None

    def _fill(self) -> None:
        settings, selected = self._preferences.now, self._selected
        chords, scroll = self._chords(settings), self.table.verticalScrollBar()
        clashes, scrolled = conflicts(chords), scroll.value()
        self.table.clear()
        for action, keys in chords.items():
            others = {o for users in clashes.values() if action in users for o in users} - {action}
            cells = map(shown_as, keys), sorted(self._titles[other] for other in others)
            item = QTreeWidgetItem(self.table, [self._titles[action], *map(", ".join, cells)])
            item.setData(0, _ACTION, action)
            if action == (selected or "accept"):
                self.table.setCurrentItem(item)
        for column in (0, 1):
            self.table.setColumnWidth(column, self.table.sizeHintForColumn(column) + 20)
        scroll.setValue(scrolled)
        shared = ", ".join(map(shown_as, clashes))
        self.warning.setText(tr("These keys have more than one job: {0}", shared) * bool(clashes))
        self.warning.setVisible(bool(clashes))
        typing = {a: keys for a, keys in settings.keys.items() if a in _typing_titles()}
        preset = next((name for name, keys in PRESETS.items() if keys == typing), "")
        self.presets.setCurrentIndex(self.presets.findData(preset))

    def _await_key(self, *, adding: bool) -> None:
        self._adding = adding
        self.catcher.show()
        self.catcher.setFocus()

    def _caught(self, chord: str) -> None:
        present = self._chords(self._preferences.now).get(self._selected or "", ())
        self.table.setFocus()
        self._bind(tuple(dict.fromkeys([*(present if self._adding else ()), chord])))

    def _bind(self, chords: tuple[str, ...] | None) -> None:
        if action := self._selected:
            keys = self._preferences.now.keys | {action: chords}
            self._preferences.change(keys={a: c for a, c in keys.items() if c is not None})
