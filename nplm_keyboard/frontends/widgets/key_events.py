"""Qt's key events, as the keyboard knows keys."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from nplm_keyboard.keyboard import Key, Modifier

_Qt = Qt.KeyboardModifier
_MODIFIERS = {
    _Qt.ControlModifier: Modifier.CTRL,
    _Qt.AltModifier: Modifier.ALT,
    _Qt.MetaModifier: Modifier.META,
    _Qt.ShiftModifier: Modifier.SHIFT,
    _Qt.KeypadModifier: Modifier.KEYPAD,
}
_NAMES: dict[int, str] = {Qt.Key.Key_Return: "Enter", Qt.Key.Key_Backtab: "Tab"}
_NAMELESS = {
    *(0, Qt.Key.Key_unknown, Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt),
    *(Qt.Key.Key_Meta, Qt.Key.Key_AltGr, Qt.Key.Key_CapsLock, Qt.Key.Key_NumLock),
}


def is_dead_key(event: QKeyEvent) -> bool:
    return Qt.Key.Key_Dead_Grave <= event.key() <= Qt.Key.Key_Dead_Longsolidusoverlay


def key_of_event(event: QKeyEvent) -> Key:
    code, text = event.key(), event.text()
    name = "" if code in _NAMELESS else _NAMES.get(code) or QKeySequence(code).toString()
    # By value, as `~` on Qt's flags is empty in the Windows wheel.
    held = event.modifiers().value
    modifiers = Modifier(sum(ours.value for qt, ours in _MODIFIERS.items() if held & qt.value))
    if code == Qt.Key.Key_Backtab:
        modifiers |= Modifier.SHIFT
    if len(name) != 1:
        modifiers &= ~Modifier.KEYPAD  # macOS sets it for the arrows
    if any(character < " " or character == "\x7f" for character in text):
        text = ""
    # Windows reports AltGr as Ctrl+Alt, and macOS types with Option.
    shifting = Modifier.ALT if sys.platform == "darwin" else Modifier.CTRL | Modifier.ALT
    if text and modifiers & (Modifier.CTRL | Modifier.ALT | Modifier.META) == shifting:
        return Key("", text, repeat=event.isAutoRepeat())
    if text and held & _Qt.GroupSwitchModifier.value:
        name = ""
    return Key(name, text, modifiers, event.isAutoRepeat())


def is_character(event: QKeyEvent) -> bool:
    """Whether it types something other than a space or a line end."""
    return bool(key_of_event(event).typed.strip())


def sequence_of(chord: str) -> QKeySequence:
    return QKeySequence(chord.replace("Enter", "Return"))


def shown_as(chord: str) -> str:
    """As this system writes it, such as with ⌘."""
    return sequence_of(chord).toString(QKeySequence.SequenceFormat.NativeText) or chord
