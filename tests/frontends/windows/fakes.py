"""A desktop with an American keyboard and one program, for the parts that need no Windows."""

import threading
from dataclasses import replace

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.windows import sending
from nplm_keyboard.frontends.windows.focus import Window
from nplm_keyboard.frontends.windows.follower import Follower
from nplm_keyboard.frontends.windows.keys import KEY_NAMES, PACKET, Stroke
from nplm_keyboard.frontends.windows.sight import Box, Sight
from nplm_keyboard.keyboard import Edit, Modifier, View
from tests.helpers import wait_for
from tests.keyboard.driver import Clock, Driver, gated

CODES = {name: code for code, name in KEY_NAMES.items()}
CHARACTER_KEY, DEAD_KEY = 0xE2, 0xDE
MAIL = Window(1, "page", program="mail")
PROSE = Sight(True, (1,), several_lines=True, tells_text=True, caret=Box(5, 5, 5, 20))
_EFFECTS = {
    "Enter": Edit(text="\n"),
    "Tab": Edit(text="\t"),
    "Backspace": Edit(before=1),
    "Del": Edit(after=1),
    "Left": Edit(move=-1),
    "Right": Edit(move=1),
}


def stroke_of(key):
    """A character travels in the scan code, which the fake layout reads back."""
    if key.name in CODES:
        return Stroke(CODES[key.name], 32 * (key.name == "Space"), key.modifiers, key.repeat)
    return Stroke(CHARACTER_KEY, ord(key.text or key.name), key.modifiers, key.repeat)


class FakeDesktop(Driver):
    """The program takes keys at once, and answers a look only when time passes."""

    def __init__(self, opener):
        self.window, self.sight = MAIL, PROSE
        self.before = self.after = ""
        self.hears_clicks = self.accent_waits = False
        self.view, self.passed, self.reads = View(), [], 0
        self.clock, self.predictor_runs = Clock(), threading.Event()
        self.predictor_runs.set()
        self.jobs = Jobs(gated(opener, self.predictor_runs), self.clock)
        self.follower = Follower(self.jobs, _Windows(self))
        self.follower.shown.connect(lambda view, caret: setattr(self, "view", view))
        wait_for(lambda: self.jobs.assistant)
        self.focus(MAIL, PROSE)

    def focus(self, window, sight):
        self.window, self.sight, self.before, self.after = window, sight, "", ""
        self.follower.focus_moved()
        self.look()

    @property
    def text(self):
        return f"{self.before}‸{self.after}"

    def change(self, edit):
        self.before, self.after = edit.apply(self.before, self.after)

    def send(self, key):
        if len(key.text) == 1 and ord(key.text) > 0xFFFF:
            for unit in memoryview(key.text.encode("utf-16-le")).cast("H"):
                assert not self.follower.press(Stroke(PACKET, unit, Modifier(0)))
            self.change(Edit(text=key.text))
        elif not self.follower.press(stroke_of(key)):
            self.passed.append(key.chord)
            self.accent_waits = False
            self.change(Edit(text=key.text) if key.text else _EFFECTS.get(key.chord, Edit()))

    def press_dead_key(self):
        self.accent_waits = not self.follower.press(Stroke(DEAD_KEY, 0, Modifier(0)))

    def put(self, text):
        self.follower.clicked()
        self.before, self.after = text.split("‸")
        self.look()

    def drag(self, text, *, selecting=False):
        """So slowly that the looks which follow the press are over before the release."""
        if self.hears_clicks:
            self.follower.clicked()
        for _ in range(30):
            self.look()
        self.before, self.after = text.split("‸")
        self.sight = replace(self.sight, selecting=selecting)
        if self.hears_clicks:
            self.follower.released()
        self.look()

    def paste(self, text):
        self.press("Ctrl+V")
        self.change(Edit(text=text))
        self.look()

    def look(self):
        for _ in range(3):
            self.clock.advance(0.02)
            wait_for(lambda: self.clock.turn() or not self.view.pending)
        return [suggestion.word for suggestion in self.view.suggestions]

    def configure(self, **settings):
        self.jobs.preferences.change(**settings)

    def leave(self):
        self.predictor_runs.set()
        self.follower.close()
        self.jobs.close()


class _Windows:
    def __init__(self, desktop):
        self._desktop = desktop

    def focused_window(self):
        return self._desktop.window

    def typed_in(self, window, stroke):
        return None if stroke.code == DEAD_KEY else chr(stroke.scan).strip("\0")

    def use_up_accent(self, window, stroke):
        self._desktop.accent_waits = False

    def look(self, window, with_text, done):
        desktop, sight = self._desktop, self._desktop.sight
        if with_text and sight.tells_text:
            desktop.reads += 1
            sight = replace(sight, around=(desktop.before, desktop.after))
        desktop.clock.call_soon_threadsafe(lambda: done(sight))

    def hear_clicks(self, wanted):
        self._desktop.hears_clicks = wanted

    def send(self, events):
        for event in events:
            if not event.flags & sending.RELEASED:
                effect = _EFFECTS.get(KEY_NAMES.get(event.code), Edit())
                self._desktop.change(Edit(text=chr(event.scan)) if event.scan else effect)
