"""Choosing the languages in use."""

from PySide6.QtWidgets import QCheckBox, QGridLayout, QMenu, QWidget, QWidgetAction

from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.widgets.plain import menu_text
from nplm_keyboard.text.language import installed_languages

_COLUMNS = 3


def language_names() -> dict[str, str]:
    return {language.code: language.name for language in installed_languages().values()}


class LanguageChooser(QWidget):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self.boxes = {code: QCheckBox(menu_text(name)) for code, name in language_names().items()}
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


def language_menu(parent: QWidget, preferences: Preferences) -> QMenu:
    menu, chooser = QMenu(parent), LanguageChooser(preferences)
    chooser.setContentsMargins(10, 8, 10, 8)
    action = QWidgetAction(menu)
    action.setDefaultWidget(chooser)
    menu.addAction(action)
    menu.aboutToShow.connect(lambda: chooser.show_codes(preferences.now.languages))
    return menu
