"""Edits, as key events. Text goes as Unicode, whatever the layout, and never by the clipboard."""

import ctypes
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nplm_keyboard.frontends.windows import win32
from nplm_keyboard.frontends.windows.keys import Stroke
from nplm_keyboard.frontends.windows.win32 import INPUT, KEYBDINPUT, queries, user32
from nplm_keyboard.keyboard import Edit, Modifier

#: In an event's extra information, so that the hook knows our own.
OURS = 0x4E504C4D
EXTENDED, RELEASED, UNICODE = 0x1, 0x2, 0x4
_EXTENDED_KEYS = frozenset(
    {*range(0x21, 0x29), 0x2D, win32.DELETE}  # Page Up to Down, and Insert
    | {win32.RIGHT_CONTROL, win32.RIGHT_ALT, win32.LEFT_WINDOWS, win32.RIGHT_WINDOWS}
)
_MODIFIERS = {
    Modifier.SHIFT: win32.LEFT_SHIFT,
    Modifier.CTRL: win32.LEFT_CONTROL,
    Modifier.ALT: win32.LEFT_ALT,
    Modifier.META: win32.LEFT_WINDOWS,
}
_UNASSIGNED_KEY = 0xE8
_INPUT_KEYBOARD = 1


class Event(NamedTuple):
    code: int
    flags: int = 0
    scan: int = 0  # with UNICODE, a UTF-16 unit


def _press(key: int) -> Event:
    return Event(key, EXTENDED * (key in _EXTENDED_KEYS))


def _release(event: Event) -> Event:
    return event._replace(flags=event.flags | RELEASED)


def _taps(presses: Iterable[Event]) -> list[Event]:
    return [event for press in presses for event in (press, _release(press))]


def _chord(modifiers: Sequence[int], key: int) -> list[Event]:
    presses = [_press(one) for one in (*modifiers, key)]
    return [*presses, *map(_release, reversed(presses))]


def _typing(text: str) -> list[Event]:
    line_break = _chord([win32.LEFT_SHIFT], win32.ENTER)  # Enter alone would send a chat message
    events = []
    for unit in memoryview(text.encode("utf-16-le")).cast("H"):
        events += line_break if unit == ord("\n") else _taps([Event(0, UNICODE, unit)])
    return events


def events_of_edit(edit: Edit) -> list[Event]:
    return [
        *_taps([_press(win32.BACKSPACE)] * edit.before + [_press(win32.DELETE)] * edit.after),
        *_typing(edit.text),
        *_taps([_press(win32.RIGHT if edit.move > 0 else win32.LEFT)] * abs(edit.move)),
    ]


def events_of_key(stroke: Stroke, text: str) -> list[Event]:
    """For a key that had to wait behind a pick."""
    if text:
        return _typing(text)
    return _chord([key for one, key in _MODIFIERS.items() if one in stroke.modifiers], stroke.code)


def with_keys_lifted(held: Sequence[int], events: Sequence[Event]) -> list[Event]:
    """The writer may be holding Shift, with which Delete cuts and an arrow selects."""
    between = _taps([_press(_UNASSIGNED_KEY)]) if win32.MENU_KEYS.intersection(held) else []
    presses = [_press(key) for key in held]
    # Windows adds AltGr's left Ctrl by itself, and would never lift one that we had pressed.
    alt_gr = win32.RIGHT_ALT in held
    again = [one for one in presses if not (alt_gr and one.code == win32.LEFT_CONTROL)]
    return [*between, *map(_release, presses), *events, *again, *between] if events else []


def send(events: Sequence[Event], mark: int = OURS) -> None:
    """In one call, so that Windows puts no other key among them."""
    inputs = (INPUT * len(events))()
    for place, event in enumerate(events):
        scan = event.scan or queries.MapVirtualKeyW(event.code, 0)
        inputs[place] = INPUT(_INPUT_KEYBOARD, KEYBDINPUT(event.code, scan, event.flags, 0, mark))
    user32.SendInput(len(inputs), inputs, ctypes.sizeof(INPUT))
