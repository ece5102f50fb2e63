"""Presses keys on an X display."""

import re
import time
from contextlib import suppress

from Xlib import XK, X
from Xlib.display import Display
from Xlib.error import XError
from Xlib.ext import xtest

XK.load_keysym_group("xkb")
MODIFIERS = {"ctrl": "Control_L", "shift": "Shift_L", "alt": "Alt_L"}
CONTROLS = {"\n": "Return", "\t": "Tab", "\b": "BackSpace"}
#: Given keys of their own beforehand, since a map that changes under a program's keys garbles them.
EXTRA = ("dead_acute", "dead_grave", "dead_diaeresis", "Multi_key", "é", "€", "🎉")


def keysym_of(name):
    name = CONTROLS.get(name) or MODIFIERS.get(name) or name
    if len(name) > 1:
        return XK.string_to_keysym(name)
    return ord(name) if ord(name) < 0x100 else 0x1000000 + ord(name)


class Typist:
    def __init__(self, display):
        self._display, self._extra = Display(display), {}
        self.send("{shift}")  # the first key replaces the server's map with its own device's
        self.add_keys()

    def close(self):
        self._display.close()

    def active_title(self):
        atom = self._display.get_atom("_NET_ACTIVE_WINDOW")
        active = self._display.screen().root.get_full_property(atom, X.AnyPropertyType)
        with suppress(XError):  # no window is active, or it has closed
            return self._display.create_resource_object("window", active.value[0]).get_wm_name()

    def add_keys(self):
        rows = dict(enumerate(self._display.get_keyboard_mapping(8, 248), 8))
        spare = (code for code, row in rows.items() if code > 8 and not any(row))
        self._extra = {keysym_of(name): code for name, code in zip(EXTRA, spare, strict=False)}
        for keysym, code in self._extra.items():
            self._display.change_keyboard_mapping(code, [(keysym, keysym)])
        self._display.sync()

    def _codes(self, name):
        if name.isdigit() and len(name) > 1:
            return [int(name)]
        keysym = keysym_of(name)
        if code := self._extra.get(keysym):
            return [code]
        code, level = next(self._display.keysym_to_keycodes(keysym))
        return [*self._codes("shift"), code] if level else [code]

    def send(self, keys, delay_ms=0):
        """Plain text is typed. {F1} and {ctrl+a} are keys, and {29} is the key at a place."""
        for character, chord in re.findall(r"([^{])|\{(.+?)\}", keys):
            names = chord.split("+") if chord else [character]
            codes = [code for name in names for code in self._codes(name)]
            for code in codes:
                xtest.fake_input(self._display, X.KeyPress, code)
            for code in reversed(codes):
                xtest.fake_input(self._display, X.KeyRelease, code)
            self._display.sync()
            time.sleep(delay_ms / 1000)

    def hold(self, name, seconds):
        """The server repeats the key meanwhile."""
        (code,) = self._codes(name)
        self._display.change_keyboard_control(auto_repeat_mode=X.AutoRepeatModeOn)
        xtest.fake_input(self._display, X.KeyPress, code)
        self._display.sync()
        time.sleep(seconds)
        xtest.fake_input(self._display, X.KeyRelease, code)
        self._display.change_keyboard_control(auto_repeat_mode=X.AutoRepeatModeOff)
        self._display.sync()
