"""The settings. Each change applies at once and is kept."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLabel,
    QVBoxLayout,
    QWidget,
)

from nplm_keyboard.gui.preferences import Preferences
from nplm_keyboard.profile.settings import MAX_FONT_SIZE, MAX_SUGGESTIONS, MIN_FONT_SIZE


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, preferences: Preferences) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self._preferences = preferences
        self.controls: dict[str, QWidget] = {}
        self._setters: dict[str, Callable[[Any], None]] = {}
        self._form = QFormLayout()
        self._form.setVerticalSpacing(8)

        self._heading("Suggestions")
        self._choice("suggestions", "How &many", {n: str(n) for n in range(1, MAX_SUGGESTIONS + 1)})
        places = {
            "both": "Strip and caret",
            "strip": "In the strip only",
            "inline": "At the caret only",
        }
        self._choice("placement", "&Where", places)
        self._switch("automatic_space", "Add a &space after an accepted word")
        self._heading("Keys")
        self._switch("tab_accepts", "&Tab takes the first suggestion")
        self._switch("function_keys_pick", "&F1 to F9 pick")
        self._switch("control_digits_pick", "&Ctrl+1 to Ctrl+9 pick")
        self._switch("bare_digits_pick", "&Digits pick (press Esc first to type one)")
        self._heading("Appearance")
        themes = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
        self._choice("theme", "T&heme", themes | {"high-contrast": "High contrast"})
        families = {family: family for family in QFontDatabase.families()}
        self._choice("font_family", "F&ont", {"": "The system’s"} | families)
        sizes = {size: f"{size} pt" for size in range(MIN_FONT_SIZE, MAX_FONT_SIZE + 1)}
        self._choice("font_size", "Si&ze", sizes)
        self._heading("Learning")
        states = {"ask": "Ask me", "on": "On", "paused": "Paused", "off": "Off"}
        self._choice("learning", "&Learn as I type", states)
        self._switch("fine_tune_when_idle", "F&ine-tune when I have stopped typing")

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 10, 18, 14)
        column.addLayout(self._form)
        column.addWidget(buttons)
        preferences.changed.connect(self._show_values)
        self._show_values()

    def _heading(self, text: str) -> None:
        label = QLabel(f"<b>{text}</b>")
        label.setContentsMargins(0, 8, 0, 0)
        self._form.addRow(label)

    def _choice(self, name: str, title: str, options: dict[Any, str]) -> None:
        box = self.controls[name] = QComboBox()
        box.setAccessibleName(title.replace("&", ""))
        box.setMinimumHeight(30)
        for value, text in options.items():
            box.addItem(text, value)
        box.currentIndexChanged.connect(
            lambda: self._preferences.change(**{name: box.currentData()})
        )
        self._setters[name] = lambda value: box.setCurrentIndex(max(0, box.findData(value)))
        self._form.addRow(title, box)

    def _switch(self, name: str, title: str) -> None:
        box = self.controls[name] = QCheckBox(title)
        box.setMinimumHeight(24)
        box.toggled.connect(lambda on: self._preferences.change(**{name: on}))
        self._setters[name] = box.setChecked
        self._form.addRow(box)

    def _show_values(self) -> None:
        for name, setter in self._setters.items():
            with QSignalBlocker(self.controls[name]):
                setter(getattr(self._preferences.now, name))
