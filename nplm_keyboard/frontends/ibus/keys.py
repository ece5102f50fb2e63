"""X keysyms as keys and text, with dead keys and Compose, through libxkbcommon."""

import ctypes
import os
import time
import unicodedata
from ctypes import c_char_p, c_int, c_size_t, c_uint32, c_void_p
from functools import cache

from nplm_keyboard.keyboard import Key, Modifier
from nplm_keyboard.system.errors import UserError

RELEASE = 1 << 30
WINDOW_KEYS = range(0xFFE7, 0xFFED)  # Meta, Alt and Super
BACKSPACE, DELETE = (0xFF08, 14), (0xFFFF, 111)  # the keysym, and the kernel's code for the key

_MASKS = {
    Modifier.SHIFT: 1,
    Modifier.CTRL: 1 << 2,
    Modifier.ALT: 1 << 3,
    Modifier.META: 1 << 6 | 1 << 26 | 1 << 27,
}
_SHORTCUT = Modifier.CTRL | Modifier.ALT | Modifier.META
_NAMES = {
    "ISO_Left_Tab": "Tab",
    "Return": "Enter",
    "BackSpace": "Backspace",
    "Escape": "Esc",
    "space": "Space",
    "Insert": "Ins",
    "Delete": "Del",
    "Prior": "PgUp",
    "Next": "PgDown",
}
_MODIFIER_KEYS = {*range(0xFFE1, 0xFFEF), *range(0xFE01, 0xFE14), 0xFF7E, 0xFF7F}
_COMPOSING, _COMPOSED, _CANCELLED = 1, 2, 3
_SIGNATURES = {
    "keysym_to_utf32": (c_uint32, c_uint32),
    "utf32_to_keysym": (c_uint32, c_uint32),
    "keysym_get_name": (c_int, c_uint32, c_char_p, c_size_t),
    "context_new": (c_void_p, c_int),
    "compose_table_new_from_locale": (c_void_p, c_void_p, c_char_p, c_int),
    "compose_state_new": (c_void_p, c_void_p, c_int),
    "compose_state_feed": (c_int, c_void_p, c_uint32),
    "compose_state_reset": (None, c_void_p),
    "compose_state_get_status": (c_int, c_void_p),
    "compose_state_get_utf8": (c_int, c_void_p, c_char_p, c_size_t),
}


@cache
def _xkb() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL("libxkbcommon.so.0")
    except OSError as error:
        raise UserError("The input method needs libxkbcommon (Debian: libxkbcommon0).") from error
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, f"xkb_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def is_modifier(keysym: int) -> bool:
    return keysym in _MODIFIER_KEYS


def _character(keysym: int) -> str:
    character = chr(_xkb().xkb_keysym_to_utf32(keysym))
    return "" if unicodedata.category(character) in ("Cc", "Cs") else character


def key_of(character: str) -> tuple[int, int]:
    """A key that types it, and is at no place on the keyboard."""
    return _xkb().xkb_utf32_to_keysym(ord(character)), 0


def read_key(keysym: int, state: int, repeat: bool = False) -> Key:
    buffer = ctypes.create_string_buffer(64)
    _xkb().xkb_keysym_get_name(keysym, buffer, len(buffer))
    name, character = buffer.value.decode(), _character(keysym)
    modifiers = Modifier(sum(flag.value for flag, mask in _MASKS.items() if state & mask))
    if name.startswith("KP_"):
        name, modifiers = name.removeprefix("KP_"), modifiers | Modifier.KEYPAD
    name = _NAMES.get(name) or character.upper() or name
    return Key(name, "" if modifiers & _SHORTCUT else character, modifiers, repeat)


class Repeats:
    """Tells a key that is held down from one pressed again."""

    _DELAY, _INSTANT = 0.15, 0.005  # seconds: no keyboard repeats sooner; no finger is quicker

    def __init__(self) -> None:
        self._keysym, self._since, self._released = 0, 0.0, 0.0

    def release(self, keysym: int) -> None:
        if keysym == self._keysym:
            self._released = time.monotonic()

    def press(self, keysym: int) -> bool:
        now = time.monotonic()
        # GTK sends no release between repeats. Qt sends one just before each.
        unreleased = not self._released or now - self._released < self._INSTANT
        repeats = keysym == self._keysym and unreleased and now - self._since > self._DELAY
        self._keysym, self._released = keysym, 0.0
        if not repeats:
            self._since = now
        return repeats


class Composer:
    """Programs leave dead keys and Compose to the input method. ~/.XCompose is honoured."""

    def __init__(self) -> None:
        xkb = _xkb()
        context = xkb.xkb_context_new(0)
        locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
        usual = "en_US.UTF-8"  # whose table nearly every locale shares
        for name in (locale if "utf" in locale.lower() else usual, usual):
            if table := xkb.xkb_compose_table_new_from_locale(context, name.encode(), 0):
                self._state = xkb.xkb_compose_state_new(table, 0)
                self._keysyms: list[int] = []
                return
        raise UserError("The input method needs X11's Compose tables (Debian: libx11-data).")

    @property
    def composing(self) -> bool:
        return bool(self._keysyms)

    def reset(self) -> None:
        _xkb().xkb_compose_state_reset(self._state)
        self._keysyms = []

    def feed(self, keysym: int) -> str | None:
        """What the key types as part of a sequence, which may be nothing; None outside one."""
        xkb = _xkb()
        xkb.xkb_compose_state_feed(self._state, keysym)
        status = xkb.xkb_compose_state_get_status(self._state)
        if status == _COMPOSING:
            self._keysyms.append(keysym)
            return ""
        begun, typed = self._keysyms, self._result() if status == _COMPOSED else None
        self.reset()
        if status == _CANCELLED:
            return self._unmatched(begun, keysym)
        return typed

    def _result(self) -> str:
        buffer = ctypes.create_string_buffer(1024)
        _xkb().xkb_compose_state_get_utf8(self._state, buffer, len(buffer))
        return buffer.value.decode(errors="ignore")

    def _unmatched(self, begun: list[int], last: int) -> str | None:
        """No letter is lost: `'` and `t` give `'t` where the apostrophe is a dead key."""
        if not _character(last):
            return "" if read_key(last, 0).name in ("Esc", "Backspace") else None
        alone = ""
        if len(begun) == 1:
            self.feed(begun[0])
            _xkb().xkb_compose_state_feed(self._state, ord(" "))
            alone = self._result()
            self.reset()
        return alone + _character(last)
