"""Real keys, into a real program, past the real hook."""

import ctypes
import json
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import contextmanager
from ctypes.wintypes import RECT
from pathlib import Path

from PySide6.QtCore import Qt

from nplm_keyboard.frontends.windows import sending
from nplm_keyboard.frontends.windows.keys import Stroke
from nplm_keyboard.frontends.windows.typing_thread import TypingThread
from nplm_keyboard.keyboard import Key, Modifier, View
from tests.frontends.windows.fakes import CODES
from tests.helpers import wait_for
from tests.keyboard.driver import Driver, gated

user32 = ctypes.WinDLL("user32")
user32.VkKeyScanW.restype = ctypes.c_short
# Wine's VkKeyScanW misses these, and it shows a hook the release of a Unicode key as a press.
BRACKETS = {"(": 0x139, ")": 0x130}


def events_of(key):
    """As the keyboard's own keys where the layout has them, and else as an on-screen one's."""
    if key.name in CODES:
        return sending.events_of_key(Stroke(CODES[key.name], 0, key.modifiers), "")
    character = key.text or key.name.lower()
    found = user32.VkKeyScanW(ord(character)) if character.isascii() else -1
    found = BRACKETS.get(character, found)
    if found < 0:
        return sending.events_of_key(Stroke(0, 0, key.modifiers), character)
    modifiers = key.modifiers | (Modifier.SHIFT if found & 0x100 else Modifier(0))
    return sending.events_of_key(Stroke(found & 0xFF, 0, modifiers), "")


class Form(Driver):
    def __init__(self):
        program = Path(sys.executable).with_name("mail.exe")
        self._process = subprocess.Popen(
            [program, Path(__file__).with_name("form.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.field, self._holding = "text", None

    def ask(self, verb="", text=""):
        print(json.dumps([verb, self.field, text]), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def focus(self, field):
        self.field = field
        self.ask("focus")

    @property
    def text(self):
        return self.ask()[self.field]

    def put(self, text):
        self.ask("put", text)

    def send(self, key):
        """A function key or Tab stays down until the next key, which may be its repeat."""
        events = events_of(key)
        if not key.repeat:
            self.let_go()
        if key.name in ("F1", "Tab") and not key.modifiers:
            self._holding = events.pop()
        sending.send(events, mark=0)

    def let_go(self):
        if self._holding:
            sending.send([self._holding], mark=0)
        self._holding = None

    def close(self):
        self._process.communicate("")


class Writer(Driver):
    """The assistant runs in this process, so that its list can be read."""

    def __init__(self, form, opener):
        self.form, self.view, self.views = form, View(), []
        self.predictor_runs = threading.Event()
        self.predictor_runs.set()
        self.typing = TypingThread(gated(opener, self.predictor_runs))
        self.typing.shown.connect(self._shown, Qt.ConnectionType.DirectConnection)
        self.typing.start()
        wait_for(lambda: self._on_loop(lambda: self.typing._hooks._listener))
        self.configure(learning_programs=("mail",))
        self.settle()

    def _shown(self, view, caret):
        self.view, self.caret = view, caret
        self.views.append(view)

    def _on_loop(self, function):
        result = Future()
        self.typing._loop.call_soon_threadsafe(lambda: result.set_result(function()))
        return result.result(30)

    def settle(self):
        """Until the program has taken every key, and has been looked at since."""
        follower = self.typing._follower
        self.form.ask()
        for _ in range(3):
            self._on_loop(follower._look)
            wait_for(lambda: not follower._looking)

    def configure(self, **settings):
        self._on_loop(lambda: self.typing._jobs.preferences.change(**settings))

    def focus(self, field):
        self.form.focus(field)
        self.settle()

    @property
    def text(self):
        return self.form.text

    def send(self, key):
        self.form.send(key)

    def put(self, text):
        self.send(Key("Home"))
        self.form.put(text)
        self.settle()

    def paste(self, text):
        self.press("Ctrl+K")
        self.form.ask("paste", text)
        self.settle()

    def look(self):
        self.settle()
        wait_for(lambda: not self._on_loop(lambda: self.view).pending)
        return [suggestion.word for suggestion in self.view.suggestions]

    def leave(self):
        self.predictor_runs.set()
        self.typing.stop()


def list_on_screen():
    """The floating list's rectangle, or None."""
    window, box = user32.FindWindowW(None, "Suggestions"), RECT()
    showing = user32.IsWindowVisible(window) and user32.GetWindowRect(window, ctypes.byref(box))
    return box if showing else None


def click(x, y):
    user32.SetCursorPos(x, y)
    user32.mouse_event(0x2, 0, 0, 0, 0)
    user32.mouse_event(0x4, 0, 0, 0, 0)


@contextmanager
def holding(*keys):
    """A key that is given again repeats."""
    sending.send([sending._press(key) for key in keys], mark=0)
    try:
        yield
    finally:
        lifted = dict.fromkeys(reversed(keys))
        sending.send([sending._release(sending._press(key)) for key in lifted], mark=0)
