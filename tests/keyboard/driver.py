"""A writer at a field, and a field that is a plain string."""

import heapq
import itertools
import queue
import threading
from dataclasses import replace
from functools import partial

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.keyboard import Ability, Edit, Key, Keyboard, Origin
from tests.helpers import wait_for

EVERYTHING = ~Ability(0)
NAMES = {"\n": "Enter", "\t": "Tab", "\b": "Backspace", " ": "Space"}


def key_for(character):
    return Key(NAMES.get(character, character.upper()), character * character.isprintable())


def gated(opener, runs):
    """The predictor answers only while the event `runs` is set."""

    def open_gated(tell):
        assistant = opener(tell)
        suggest = assistant.suggest
        assistant.suggest = lambda *given: runs.wait() and suggest(*given)
        return assistant

    return open_gated


class Driver:
    """What the table needs of a front end. A subclass supplies:

    `text`, with ‸ at the caret; `put(text)`, which the writer did not type; `send(key)`;
    `look()`, the words listed once the list has come; `configure(**settings)`; and `leave()`, which
    takes the focus away and returns once all is stored. Some rows also need `paste(text)`,
    `compose(bool)`, `copy_all()` and `predictor_runs`, as their `uses` says; `profile` there means
    that `run` must be given `open_assistant`. `dashes` means that it can type –, — and ·. A field
    of our own has them all, and `save()`.
    """

    def press(self, chord, repeat=False):
        self.send(replace(Key.named(chord), repeat=repeat))

    def type(self, text):
        for character in text:
            self.send(key_for(character))

    def accept(self, word):
        listed = self.look()
        assert word in listed
        self.press(f"F{listed.index(word) + 1}")


class Clock:
    """A loop whose time passes only when a test says so."""

    def __init__(self):
        self._now, self._order, self._timers = 0, itertools.count(), []
        self._posted = queue.SimpleQueue()

    def call_soon_threadsafe(self, callback):
        self._posted.put(callback)

    def call_later(self, delay, callback):
        heapq.heappush(self._timers, (self._now + delay, next(self._order), callback))

    def turn(self):
        while not self._posted.empty():
            self._posted.get()()

    def advance(self, seconds):
        end = self._now + seconds
        self.turn()
        while self._timers and self._timers[0][0] <= end:
            self._now, _, callback = heapq.heappop(self._timers)
            callback()
        self._now = end


class StringField:
    """It refuses what it is not able to do."""

    def __init__(self, abilities):
        self.abilities = abilities
        self.before = self.held = self.after = ""
        self.undo = []

    def around(self, before, after):
        assert Ability.READS_CONTEXT in self.abilities
        return self.before[-before:] if before else "", self.after[:after]

    def between(self, start, end):
        return (self.before + self.after)[start:end]

    def apply(self, edit):
        assert not edit.before or Ability.DELETES_BEHIND in self.abilities
        assert not edit.after or Ability.DELETES_AHEAD in self.abilities
        assert not edit.move or Ability.MOVES_CARET in self.abilities
        self.change(edit)
        self.held = edit.held

    def change(self, edit):
        self.undo.append((len(self.before) - edit.before, edit, self.before, self.after))
        self.before, self.after = edit.apply(self.before, self.after)


class StringWriter(Driver):
    """With a `host`, the field is another program's and reports none of its edits."""

    def __init__(self, opener, host=None, abilities=EVERYTHING, resends=True):
        self.predictor_runs = threading.Event()
        self.predictor_runs.set()
        self.clock, self.host, self.resends = Clock(), host, resends
        self.jobs = Jobs(gated(opener, self.predictor_runs), self.clock)
        self.field = StringField(abilities)
        self.passed, self.views = [], []
        self.focus()
        self.wait(lambda: self.jobs.assistant)

    def focus(self):
        self.keyboard = Keyboard(self.jobs, self.field, self.views.append, self.host)

    @property
    def text(self):
        return f"{self.field.before}{self.field.held}‸{self.field.after}"

    def wait(self, condition):
        wait_for(lambda: self.clock.turn() or condition(), seconds=30)

    def look(self):
        self.wait(lambda: not self.keyboard.view.pending and not self.keyboard.waiting)
        return [suggestion.word for suggestion in self.keyboard.view.suggestions]

    def configure(self, **settings):
        self.jobs.preferences.change(**settings)

    def put(self, text):
        field = self.field
        self.keyboard.commit()
        length = len(field.before + field.after)
        field.before, field.after = text.split("‸")
        field.held = ""
        self._report(0, length, field.before + field.after, Origin.OTHER)
        self._moved()

    def _report(self, *edit):
        if not self.host:
            self.keyboard.edited(*edit)
            self._moved()

    def _moved(self):
        self.keyboard.moved(len(self.field.before))
        self.keyboard.reread()

    def _edit(self, edit, origin):
        start = len(self.field.before) - edit.before
        self.field.change(edit)
        self._report(start, edit.before + edit.after, edit.text, origin)

    def send(self, key):
        usual = partial(self._act, key)
        if not self.keyboard.press(replace(key, resend=usual if self.resends else None)):
            usual()
        self.keyboard.reread()

    def _act(self, key):
        field = self.field
        assert not field.held
        self.passed.append(key.chord)
        if text := key.typed or "\t" * (key.chord == "Tab"):
            self._edit(Edit(text=text), Origin.TYPED)
        elif key.chord == "Backspace":
            self._edit(Edit(before=len(field.before[-1:])), Origin.OTHER)
        elif key.chord == "Del":
            self._edit(Edit(after=len(field.after[:1])), Origin.OTHER)
        elif key.chord in ("Left", "Right"):
            step = 1 if key.chord == "Right" else -len(field.before[-1:])
            field.before, field.after = Edit(move=step).apply(field.before, field.after)
            self._moved()
        elif key.chord == "Ctrl+Z":
            start, edit, field.before, field.after = field.undo.pop()
            restored = field.between(start, start + edit.before + edit.after)
            self._report(start, len(edit.text), restored, Origin.RESTORED)

    def paste(self, text):
        self.press("Ctrl+V")
        self._edit(Edit(text=text), Origin.OTHER)
        self.keyboard.reread()

    def compose(self, composing):
        self.keyboard.compose(composing)

    def copy_all(self):
        self.keyboard.commit()

    def save(self):
        self.keyboard.store()

    def leave(self):
        self.predictor_runs.set()
        self.keyboard.close()
        self.jobs.close()
