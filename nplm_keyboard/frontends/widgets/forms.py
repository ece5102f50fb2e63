"""A page of settings. Each change applies at once and is kept."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QWidget

from nplm_keyboard.assistant.preferences import Preferences, range_of
from nplm_keyboard.frontends.widgets.loop import listen
from nplm_keyboard.frontends.widgets.plain import command_name


class Form(QWidget):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self.controls: dict[str, QWidget] = {}
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(14, 14, 14, 10)
        self.rows.setVerticalSpacing(8)

    def add(self, name: str, title: str, control: QWidget, show: Callable[[Any], None]) -> None:
        """`show` is given the setting's value, now and whenever it changes."""

        def follow() -> None:
            with QSignalBlocker(control):
                show(getattr(self._preferences.now, name))

        self.controls[name] = control
        if title:
            control.setAccessibleName(command_name(title))
            control.setMinimumHeight(30)
            self.rows.addRow(title, control)
        else:
            self.rows.addRow(control)
        listen(self, self._preferences.changed, follow)
        follow()

    def _change(self, name: str, value: object) -> None:
        self._preferences.change(**{name: value})

    def choice(self, name: str, title: str, options: dict[Any, str]) -> None:
        box = QComboBox()
        for value, text in options.items():
            box.addItem(text, value)
        box.currentIndexChanged.connect(lambda: self._change(name, box.currentData()))
        self.add(name, title, box, lambda value: box.setCurrentIndex(max(0, box.findData(value))))

    def switch(self, name: str, title: str) -> None:
        box = QCheckBox(title)
        box.setMinimumHeight(24)
        box.toggled.connect(lambda on: self._change(name, on))
        self.add(name, "", box, box.setChecked)

    def number(self, name: str, title: str, unit: str = "", step: float = 1) -> None:
        """It is a whole number if `step` is."""
        decimals = None if isinstance(step, int) else 1
        box = QDoubleSpinBox(decimals=decimals or 0, singleStep=step)
        box.setKeyboardTracking(False)
        box.setRange(*range_of(name))
        box.setSuffix(unit)
        box.valueChanged.connect(lambda value: self._change(name, round(value, decimals)))
        self.add(name, title, box, box.setValue)
