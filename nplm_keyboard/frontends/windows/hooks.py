"""Hearing keys, clicks and changes of focus in every program."""

import ctypes
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_int, c_size_t, c_ssize_t
from ctypes.wintypes import DWORD, HANDLE, HWND, LONG, POINT
from typing import Protocol

from nplm_keyboard.assistant.jobs import Loop
from nplm_keyboard.frontends.windows import sending
from nplm_keyboard.frontends.windows.focus import is_ours
from nplm_keyboard.frontends.windows.keys import PACKET, Stroke, held_modifiers
from nplm_keyboard.frontends.windows.win32 import (
    KBDLLHOOKSTRUCT,
    LEFT_CONTROL,
    MODIFIER_KEYS,
    RIGHT_ALT,
    is_down,
    kernel32,
    user32,
)

# 64-bit Windows, the only kind that Qt runs on, has one calling convention.
_Hook = ctypes.CFUNCTYPE(c_ssize_t, c_int, c_size_t, c_ssize_t)
_EventHook = ctypes.CFUNCTYPE(None, HANDLE, DWORD, HWND, LONG, LONG, DWORD, DWORD)
_KEYBOARD, _MOUSE = 13, 14
_FOREGROUND_EVENT, _FOCUS_EVENT, _SKIP_OWN_PROCESS = 0x3, 0x8005, 0x2
_BUTTON_PRESSES = frozenset({0x201, 0x204, 0x207, 0x20B})
_LEFT_BUTTON_RELEASE = 0x202
_KEY_UP = 0x80
#: The scan code of the left Ctrl that Windows makes up for AltGr. It never bears our mark.
_ALT_GR_CONTROL = 0x21D


class Listener(Protocol):
    def press(self, stroke: Stroke) -> bool: ...
    def clicked(self) -> None: ...
    def released(self) -> None: ...
    def focus_moved(self) -> None: ...


class Hooks:
    """Every call is made on the loop's thread."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._listener: Listener | None = None
        self._procedures = {_KEYBOARD: _Hook(self._on_key), _MOUSE: _Hook(self._on_mouse)}
        self._event_procedure = _EventHook(self._on_event)
        self._installed: dict[int, int] = {}
        self._down = 0
        self._taken: set[int] = set()
        self._lifted: list[int] = []
        self._kept_back: list[sending.Event] | None = None  # a list while an edit is being sent
        for event in (_FOREGROUND_EVENT, _FOCUS_EVENT):
            user32.SetWinEventHook(
                event, event, None, self._event_procedure, 0, 0, _SKIP_OWN_PROCESS
            )

    def listen(self, listener: Listener | None) -> None:
        """With None, no key or click comes through this process at all."""
        self._listener = listener
        self._remove(_MOUSE)
        self._remove(_KEYBOARD)
        if listener:
            self._install(_KEYBOARD)
            listener.focus_moved()

    def hear_clicks(self, wanted: bool) -> None:
        """Every movement of the mouse then comes through this process too."""
        self._install(_MOUSE) if wanted else self._remove(_MOUSE)

    def send(self, events: list[sending.Event]) -> None:
        """A key that the writer presses meanwhile goes after them."""
        self._lifted = [key for key in MODIFIER_KEYS if is_down(key)]
        kept_back = self._kept_back = []
        try:
            sending.send(sending.with_keys_lifted(self._lifted, events))
        finally:
            self._kept_back = None
            if kept_back:
                self._loop.call_soon_threadsafe(lambda: sending.send(kept_back, mark=0))

    def _install(self, kind: int) -> None:
        if kind not in self._installed:
            module = kernel32.GetModuleHandleW(None)
            self._installed[kind] = user32.SetWindowsHookExW(
                kind, self._procedures[kind], module, 0
            )

    def _remove(self, kind: int) -> None:
        if hook := self._installed.pop(kind, None):
            user32.UnhookWindowsHookEx(hook)

    def _on_key(self, code: int, message: int, address: int) -> int:
        taken = False
        with _surviving_bugs():
            taken = code == 0 and self._takes(KBDLLHOOKSTRUCT.from_address(address))
        return 1 if taken else int(user32.CallNextHookEx(None, code, message, address))

    def _takes(self, event: KBDLLHOOKSTRUCT) -> bool:
        if event.dwExtraInfo == sending.OURS or not self._listener:
            return False
        key, released = event.vkCode, bool(event.flags & _KEY_UP)
        if self._kept_back is not None:
            if key == LEFT_CONTROL and event.scanCode == _ALT_GR_CONTROL:
                # Unless we caused it, it is made up again when its Alt is sent.
                return RIGHT_ALT not in self._lifted
            self._kept_back.append(_copy_of(event))
            return True
        repeat = key == self._down
        if released:
            self._down = 0 if repeat else self._down
            # A program that never saw F10 go down would still open its menu as it comes up.
            taken = key in self._taken
        else:
            self._down = key
            taken = self._listener.press(Stroke(key, event.scanCode, held_modifiers(), repeat))
        if released or not taken:
            self._taken.discard(key)
        elif not repeat:  # a key that has once gone down in the program must come up there
            self._taken.add(key)
        return taken

    def _on_mouse(self, code: int, message: int, address: int) -> int:
        with _surviving_bugs():
            if code == 0 and self._listener:
                self._hear_mouse(self._listener, message, POINT.from_address(address))
        return int(user32.CallNextHookEx(None, code, message, address))

    def _hear_mouse(self, listener: Listener, message: int, pointer: POINT) -> None:
        if message == _LEFT_BUTTON_RELEASE:
            self._loop.call_soon_threadsafe(listener.released)
        elif message in _BUTTON_PRESSES and not is_ours(user32.WindowFromPoint(pointer)):
            if self._kept_back is None:
                listener.clicked()  # what it sends goes in front of the click
            else:  # it is in the middle of an edit
                self._loop.call_soon_threadsafe(listener.clicked)

    def _on_event(self, hook: int, event: int, *details: int) -> None:
        self._loop.call_soon_threadsafe(lambda: self._focus_moved(event))

    def _focus_moved(self, event: int) -> None:
        if self._listener and event == _FOREGROUND_EVENT:
            # Windows silently drops a hook that was once slow, as after a sleep.
            self._remove(_KEYBOARD)
            self._install(_KEYBOARD)
        if self._listener:
            self._listener.focus_moved()


@contextmanager
def _surviving_bugs() -> Iterator[None]:
    """ctypes would answer Windows at random; this way the key or click passes."""
    try:
        yield
    except Exception:
        traceback.print_exc()


def _copy_of(event: KBDLLHOOKSTRUCT) -> sending.Event:
    flags = event.flags & sending.EXTENDED | sending.RELEASED * bool(event.flags & _KEY_UP)
    if event.vkCode == PACKET:
        return sending.Event(0, flags | sending.UNICODE, event.scanCode)
    return sending.Event(event.vkCode, flags, event.scanCode)
