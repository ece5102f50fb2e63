"""Choosing the languages in use."""

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.widgets.plain import menu_text

_COLUMNS = 3


class LanguageChooser(QWidget):
    def __init__(self, preferences: Preferences, names: dict[str, str]) -> None:
        super().__init__()
        self._preferences = preferences
        self.boxes = {code: QCheckBox(menu_text(name)) for code, name in names.items()}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, box in enumerate(self.boxes.values()):
            grid.addWidget(box, *divmod(place, _COLUMNS))
            box.clicked.connect(self._choose)

    def show_codes(self, codes: tuple[str, ...]) -> None:
        for code, box in self.boxes.items():
            box.setChecked(code in codes or not codes)

    def _choose(self) -> None:
        """All of them is stored as none, so that a language installed later is used too."""
        codes = tuple(code for code, box in self.boxes.items() if box.isChecked())
        if codes:
            self._preferences.change(languages=() if len(codes) == len(self.boxes) else codes)
        else:
            self.show_codes(self._preferences.now.languages)
