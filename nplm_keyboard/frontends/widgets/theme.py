"""Colours and type. Every pair of text and ground has a contrast of at least 4.5 to 1."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from nplm_keyboard.assistant import Settings


class Colours(NamedTuple):
    page: str
    window: str
    notice: str
    text: str
    quiet_text: str
    border: str
    accent: str
    on_accent: str


THEMES = {
    "light": Colours(
        "#fffefb", "#f1efea", "#e3ecfa", "#1f2328", "#666b73", "#c9c6bf", "#2563c9", "#ffffff"
    ),
    "dark": Colours(
        "#1c1f24", "#282c33", "#26364f", "#e6e8eb", "#9aa2ad", "#4d5460", "#7fb0ff", "#10141a"
    ),
    "high-contrast": Colours(
        "#000000", "#000000", "#000050", "#ffffff", "#5cf2ff", "#ffffff", "#ffff00", "#000000"
    ),
}
#: The page's colour under a light theme, and under a dark one.
TINTS = {
    "cream": ("#fbf3df", "#26221a"),
    "yellow": ("#fdf8c4", "#262612"),
    "green": ("#e3f4e1", "#17261b"),
    "blue": ("#e2eefb", "#172233"),
    "pink": ("#fce9ee", "#2b1b21"),
    "grey": ("#ededed", "#2a2a2a"),
}
_ROOMY = """
QTreeView::item { padding: 5px }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0 }
QDialogButtonBox QPushButton { min-height: 24px; min-width: 70px }
"""
_EMPTY_BOXES = "QCheckBox::indicator:unchecked { border: 1px solid #9aa2ad; border-radius: 2px }"
# Fusion derives outlines from the window's colour, which leaves none to see on black.
_OUTLINES = """
QPushButton, QComboBox, QDoubleSpinBox, QLineEdit, QMenu, QTabBar::tab,
QHeaderView::section, QTreeView
    { border: 1px solid white; padding: 5px 10px; background: black; color: white }
QCheckBox::indicator { border: 1px solid white; width: 14px; height: 14px }
QCheckBox::indicator:checked, QMenu::item:selected, QTabBar::tab:selected
    { background: yellow; color: black }
QPushButton:focus, QComboBox:focus, QLineEdit:focus { border: 2px solid yellow }
QTabBar QToolButton { background: black; color: white }
QTreeView::item:selected { background: yellow; color: black }
QLineEdit { placeholder-text-color: #5cf2ff }
QPushButton:disabled, QMenu::item:disabled { color: gray; border-color: gray }
"""
# Qt draws these arrows black in any palette.
_ARROWS = """
#backButton, #forwardButton, #toParentButton { background: #c9c6bf; border: 0; padding: 3px }
"""
_EXTRA_STYLES = {"high-contrast": _OUTLINES + _ARROWS, "dark": _EMPTY_BOXES + _ARROWS}


def text_font(settings: Settings) -> QFont:
    font = QApplication.font()
    if settings.font_family:
        font.setFamily(settings.font_family)
    font.setPointSize(settings.font_size)
    # Set at all, it turns ligatures off.
    if settings.letter_spacing != Settings().letter_spacing:
        font.setLetterSpacing(QFont.SpacingType.PercentageSpacing, settings.letter_spacing)
    return font


def _is_dark(palette: QPalette) -> bool:
    return palette.color(QPalette.ColorRole.Base).lightnessF() < 0.5


def page_colour(settings: Settings) -> QColor:
    palette = QApplication.palette()
    if settings.page_tint not in TINTS:
        return palette.color(QPalette.ColorRole.Base)
    return QColor(TINTS[settings.page_tint][_is_dark(palette)])


def error_colour(palette: QPalette) -> QColor:
    return QColor("#ff8a80" if _is_dark(palette) else "#c62828")


def _system_theme() -> str:
    hints = QApplication.styleHints()
    if hints.accessibility().contrastPreference() == Qt.ContrastPreference.HighContrast:
        return "high-contrast"
    return "dark" if hints.colorScheme() == Qt.ColorScheme.Dark else "light"


def apply_theme(choice: str) -> None:
    name = _system_theme() if choice == "system" else choice
    application = QApplication.instance()
    if not isinstance(application, QApplication) or application.property("theme") == name:
        return
    application.setProperty("theme", name)
    colours, role = THEMES[name], QPalette.ColorRole
    palette = QPalette(QColor(colours.window), QColor(colours.window))
    for colour, roles in [
        (colours.page, [role.Base, role.ToolTipBase]),
        (colours.notice, [role.AlternateBase]),
        (colours.text, [role.Text, role.WindowText, role.ButtonText, role.ToolTipText]),
        (colours.quiet_text, [role.PlaceholderText]),
        (colours.border, [role.Mid]),
        (colours.accent, [role.Highlight, role.Accent, role.Link]),
        (colours.on_accent, [role.HighlightedText]),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#858585"))
    application.setStyleSheet("")
    application.setStyle("Fusion")  # native styles ignore parts of a palette
    application.setPalette(palette)
    application.setStyleSheet(_ROOMY + _EXTRA_STYLES.get(name, ""))
