"""Which keys pick a suggestion."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from nplm_keyboard.profile.settings import Settings

PHRASE = -1

_Modifier = Qt.KeyboardModifier


def picked_by(event: QKeyEvent, settings: Settings) -> int | None:
    """The place in the list that a key asks for, or PHRASE."""
    key, modifiers = event.key(), event.modifiers()
    bare = modifiers == _Modifier.NoModifier
    if key == Qt.Key.Key_Tab and bare and settings.tab_accepts:
        return 0
    if key == Qt.Key.Key_Backtab and modifiers in (_Modifier.ShiftModifier, _Modifier.NoModifier):
        return PHRASE
    if key == Qt.Key.Key_F11 and bare:
        return PHRASE
    if Qt.Key.Key_F1 <= key <= Qt.Key.Key_F9 and bare and settings.function_keys_pick:
        return key - Qt.Key.Key_F1
    if Qt.Key.Key_1 <= key <= Qt.Key.Key_9:
        place = key - Qt.Key.Key_1
        # Some layouts need Shift for digits. AltGr reads as Ctrl+Alt, and so matches neither.
        modifiers &= ~_Modifier.ShiftModifier
        control = modifiers & ~_Modifier.KeypadModifier == _Modifier.ControlModifier
        if control and settings.control_digits_pick:
            return place
        if not modifiers and settings.bare_digits_pick and place < settings.suggestions:
            return place
    return None


def key_label(place: int, settings: Settings) -> str:
    """The key to show beside a suggestion."""
    function_key = settings.function_keys_pick and not settings.bare_digits_pick
    return f"F{place + 1}" if function_key else str(place + 1)
