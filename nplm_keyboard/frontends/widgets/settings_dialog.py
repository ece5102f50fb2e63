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

from nplm_keyboard.frontends.widgets.model_chooser import ModelChooser
from nplm_keyboard.frontends.widgets.plain import command_name
from nplm_keyboard.frontends.widgets.preferences import Preferences
from nplm_keyboard.frontends.widgets.service import AssistantService
from nplm_keyboard.profile.settings import MAX_FONT_SIZE, MAX_SUGGESTIONS, MIN_FONT_SIZE
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.detection import LanguageCode, language_name


class SettingsDialog(QDialog):
    def __init__(
        self, parent: QWidget, service: AssistantService, preferences: Preferences
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Settings"))
        self._preferences = preferences
        self.controls: dict[str, QWidget] = {}
        self._setters: dict[str, Callable[[Any], None]] = {}
        self._form = QFormLayout()
        self._form.setVerticalSpacing(8)

        self._heading(tr("Suggestions"))
        self._choice(
            "suggestions", tr("How &many"), {n: str(n) for n in range(1, MAX_SUGGESTIONS + 1)}
        )
        places = {
            "both": tr("Strip and caret"),
            "strip": tr("In the strip only"),
            "inline": tr("At the caret only"),
        }
        self._choice("placement", tr("&Where"), places)
        languages = {language.value: language_name(language) for language in LanguageCode}
        self._choice("opening_language", tr("In an &empty document"), languages)
        self.controls["model"] = model = ModelChooser(service, preferences)
        self._setters["model"] = model.show_folder
        self._form.addRow(tr("Mode&l"), model)
        self._switch("automatic_space", tr("Add a &space after an accepted word"))
        self._heading(tr("Keys"))
        self._switch("tab_accepts", tr("&Tab takes the first suggestion"))
        self._switch("function_keys_pick", tr("&F1 to F9 pick"))
        self._switch("control_digits_pick", tr("&Ctrl+1 to Ctrl+9 pick"))
        self._switch("bare_digits_pick", tr("&Digits pick (press Esc first to type one)"))
        self._heading(tr("Appearance"))
        themes = {"system": tr("Follow the system"), "light": tr("Light"), "dark": tr("Dark")}
        self._choice("theme", tr("T&heme"), themes | {"high-contrast": tr("High contrast")})
        families = {family: family for family in QFontDatabase.families()}
        self._choice("font_family", tr("F&ont"), {"": tr("The system’s")} | families)
        sizes = {size: tr("{0} pt", size) for size in range(MIN_FONT_SIZE, MAX_FONT_SIZE + 1)}
        self._choice("font_size", tr("Si&ze"), sizes)
        self._heading(tr("Learning"))
        states = {"ask": tr("Ask me"), "on": tr("On"), "paused": tr("Paused"), "off": tr("Off")}
        self._choice("learning", tr("Le&arn as I type"), states)
        self._switch("fine_tune_when_idle", tr("F&ine-tune when I have stopped typing"))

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
        box.setAccessibleName(command_name(title))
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
