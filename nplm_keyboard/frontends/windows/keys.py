"""From the keys that the hook hears to the keys that `Keyboard` takes."""

import ctypes
from collections.abc import Callable
from typing import NamedTuple

from nplm_keyboard.frontends.windows import win32
from nplm_keyboard.frontends.windows.win32 import is_down, queries
from nplm_keyboard.keyboard import Key, Modifier

#: An on-screen keyboard or a dictation program sends each UTF-16 unit as this key.
PACKET = 0xE7
KEY_NAMES = {
    win32.BACKSPACE: "Backspace",
    0x09: "Tab",
    win32.ENTER: "Enter",
    0x13: "Pause",
    0x1B: "Esc",
    0x20: "Space",
    **dict(enumerate(["PgUp", "PgDown", "End", "Home", "Left", "Up", "Right", "Down"], 0x21)),
    0x2D: "Ins",
    win32.DELETE: "Del",
    **{0x6F + number: f"F{number}" for number in range(1, 13)},
}
_KEYPAD = range(0x60, 0x70)
_LOCKS = (win32.CAPS_LOCK, 0x90, 0x91)
_VOLUME_AND_MEDIA = range(0xAD, 0xB4)
_LEAVE_CARET_ALONE = frozenset(
    (*win32.MODIFIER_KEYS, win32.SHIFT, win32.CONTROL, win32.ALT, *_LOCKS, *_VOLUME_AND_MEDIA)
)
_CHORDS = {Modifier.SHIFT: win32.SHIFT, Modifier.CTRL: win32.CONTROL, Modifier.ALT: win32.ALT}
_ALT_GR = Modifier.CTRL | Modifier.ALT
_EDIT_IN_PLACE = (
    *(ctrl + name for ctrl in ("", "Ctrl+") for name in ("Backspace", "Del", "Left", "Right")),
    *("Home", "End", "Ctrl+A", "Ctrl+C", "Ctrl+V", "Ctrl+X", "Ctrl+Y", "Ctrl+Z"),
)
_GO_BETWEEN_LINES = ("Enter", "Up", "Down", "Ctrl+Home", "Ctrl+End")
_KEEP_DEAD_KEY = 0x4  # without this, asking would use up the accent that the program waits for


class Stroke(NamedTuple):
    code: int  # Windows' virtual key
    scan: int
    modifiers: Modifier
    repeat: bool = False


#: What a stroke types in the focused window's layout; None for a dead key.
Layout = Callable[[Stroke], str | None]


def held_modifiers() -> Modifier:
    held = Modifier(0)
    for modifier, key in _CHORDS.items():
        if is_down(key):
            held |= modifier
    windows_key = is_down(win32.LEFT_WINDOWS) or is_down(win32.RIGHT_WINDOWS)
    return held | Modifier.META if windows_key else held


def typed_in(window: int, stroke: Stroke, *, keep_accent: bool = True) -> str | None:
    """Each window's thread has a layout of its own."""
    state = (ctypes.c_ubyte * 256)()
    for modifier, key in _CHORDS.items():
        state[key] = 0x80 * (modifier in stroke.modifiers)
    state[win32.CAPS_LOCK] = queries.GetKeyState(win32.CAPS_LOCK) & 1
    layout = queries.GetKeyboardLayout(queries.GetWindowThreadProcessId(window, None))
    text = ctypes.create_unicode_buffer(8)
    count = queries.ToUnicodeEx(
        stroke.code, stroke.scan, state, text, len(text), _KEEP_DEAD_KEY * keep_accent, layout
    )
    return None if count < 0 else text.value[:count]


def can_wait(stroke: Stroke, key: Key | None) -> bool:
    """Whether keys may stay held back past this stroke: it can join them, or alters nothing."""
    if key:
        return bool(key.name or key.text)
    opens_menu = stroke.code in win32.MENU_KEYS and Modifier.CTRL not in stroke.modifiers
    return stroke.code in _LEAVE_CARET_ALONE and not opens_menu


def may_leave_field(key: Key, several_lines: bool) -> bool:
    chord = key.chord.replace("Shift+", "")
    stays = _EDIT_IN_PLACE + _GO_BETWEEN_LINES * several_lines
    return not key.text and chord not in stays


class KeyReader:
    """For one field."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._high_surrogate = ""
        self.composing = False

    def read(self, stroke: Stroke) -> Key | None:
        """None for a stroke that types nothing yet, and moves nothing."""
        if stroke.code in _LEAVE_CARET_ALONE:
            return None
        if stroke.code == PACKET:
            return self._read_packet(chr(stroke.scan))
        modifiers = stroke.modifiers | (Modifier.KEYPAD if stroke.code in _KEYPAD else Modifier(0))
        chord = modifiers & (_ALT_GR | Modifier.META)
        text = "" if chord and chord != _ALT_GR else self._layout(stroke)
        after_accent, self.composing = self.composing, text is None and not self.composing
        if self.composing:
            return None
        # The layout joins an accent to its letter only once the program has taken the accent.
        if after_accent and (not text or len(text) > 1 or text.isascii()):
            return Key("")
        if not text or text < " " or text == "\x7f":
            name = KEY_NAMES.get(stroke.code) or (self._shortcut_name(stroke) if chord else "")
            return Key(name, "", modifiers, stroke.repeat)
        return Key(
            KEY_NAMES.get(stroke.code, text.upper()), text, modifiers & ~chord, stroke.repeat
        )

    def _shortcut_name(self, stroke: Stroke) -> str:
        """Programs go by a letter key's code, so Ctrl+Z undoes in a Russian layout too."""
        if "A" <= chr(stroke.code) <= "Z":
            return chr(stroke.code)
        return (self._layout(stroke._replace(modifiers=Modifier(0))) or "").upper()

    def _read_packet(self, unit: str) -> Key | None:
        units, self._high_surrogate = self._high_surrogate + unit, ""
        if "\ud800" <= unit < "\udc00":
            self._high_surrogate = unit
            return None
        text = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if text < " ":
            return Key("")
        return Key("Space" if text == " " else "", text)
