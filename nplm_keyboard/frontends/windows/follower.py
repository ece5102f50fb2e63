"""Following the focus from field to field, with a `Keyboard` for each."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol

from nplm_keyboard.assistant.events import Delay, Event
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.windows import sending
from nplm_keyboard.frontends.windows.focus import Window
from nplm_keyboard.frontends.windows.keys import KeyReader, Stroke, can_wait, may_leave_field
from nplm_keyboard.frontends.windows.sight import Box, Sight
from nplm_keyboard.keyboard import Ability, Edit, Host, Key, Keyboard, View

# A program takes a key some time after the hook has passed it, and its window may be moved, so
# looks follow each key at growing intervals. They go on while the list shows.
_FIRST_LOOK_SECONDS, _SLOWEST_LOOK_SECONDS, _SLOWING = 0.01, 0.4, 3
_EDITS = Ability.DELETES_BEHIND | Ability.DELETES_AHEAD | Ability.MOVES_CARET


class Desktop(Protocol):
    """None of these waits."""

    def focused_window(self) -> Window | None: ...
    def typed_in(self, window: Window, stroke: Stroke) -> str | None: ...
    def use_up_accent(self, window: Window, stroke: Stroke) -> None: ...
    def look(
        self, window: Window, with_text: bool, done: Callable[[Sight | None], None]
    ) -> None: ...
    def send(self, events: list[sending.Event]) -> None: ...
    def hear_clicks(self, wanted: bool) -> None: ...


class _Field:
    def __init__(self, sight: Sight, apply: Callable[[Edit], None]) -> None:
        self.abilities = _EDITS | Ability.READS_CONTEXT if sight.tells_text else _EDITS
        self.apply = apply
        self.before = self.after = ""

    def around(self, before: int, after: int) -> tuple[str, str]:
        return self.before[max(0, len(self.before) - before) :], self.after[:after]


class Follower:
    """No key reaches a `Keyboard` until a look has shown that its field takes prose."""

    def __init__(self, jobs: Jobs, desktop: Desktop) -> None:
        self.shown: Event[View, Box | None] = Event()
        self.typed_in_program: Event[str] = Event()
        self._jobs, self._desktop = jobs, desktop
        self._window: Window | None = None
        self._program: str | None = None
        self._reader: KeyReader | None = None
        self._sight = Sight()
        self._field = _Field(self._sight, self._apply)
        self._keyboard: Keyboard | None = None
        self._view = View()
        self._strokes: list[tuple[Stroke, str]] = []  # a waiting pick and those since, with texts
        self._next_look = Delay(jobs.loop, self._look)
        self._interval = _FIRST_LOOK_SECONDS
        self._looking = self._in_doubt = self._closed = False
        # Counted, to tell whether a look was overtaken.
        self._focus_changes = self._text_changes = 0

    def press(self, stroke: Stroke) -> bool:
        self._follow_window()
        if not (window := self._window) or not self._reader:
            return False
        was_composing, key = self._reader.composing, self._reader.read(stroke)
        if key and key.text and self._program != window.program:
            self._program = window.program
            self.typed_in_program.emit(self._program)
        if self._in_doubt or not can_wait(stroke, key):
            self._give_up_pick()
        keyboard = self._keyboard
        if key and (not keyboard or keyboard.active):
            self._text_changed()
        if not keyboard:
            return False
        if self._reader.composing != was_composing:
            keyboard.compose(self._reader.composing)
        if not key:
            return False
        if self._in_doubt:
            keyboard.moved()
            return False
        if not keyboard.waiting:
            self._strokes.clear()
        resend = partial(self._resend, key, len(self._strokes))
        self._strokes.append((stroke, key.text))
        taken = keyboard.press(replace(key, resend=resend))
        if taken and was_composing and key.text:
            # The program never gets this key, so the accent would go on the next letter too.
            self._desktop.use_up_accent(window, stroke)
        return taken

    def pick(self, place: int, seen: View) -> None:
        """A click on the list, which is drawn on another thread and so may be behind."""
        self._follow_window()
        if self._keyboard and not self._in_doubt and seen == self._view:
            self._keyboard.pick(place)

    def clicked(self) -> None:
        """Before the program has the click, which may take the caret from the keys held back."""
        self._give_up_pick()
        if self._keyboard:
            self._keyboard.moved()
        self._text_changed()

    def released(self) -> None:
        """The mouse may have been dragged over some text since its button went down."""
        self._text_changed()

    def focus_moved(self) -> None:
        self._closed = False
        self._follow_window()
        # Where fields share a window, the next key may be for a password's.
        self._in_doubt = bool(self._sight.element)
        self._focus_changes += 1
        self._interval = _FIRST_LOOK_SECONDS
        self._look()

    def close(self) -> None:
        """Until the next `focus_moved`, even a look that was due reads nothing."""
        self._give_up_pick()
        self._closed = True
        self._follow_window()

    def _give_up_pick(self) -> None:
        """Send the keys that wait behind it now. There may be another pick among them."""
        while self._keyboard and self._keyboard.waiting:
            self._keyboard.moved()

    def _resend(self, key: Key, place: int) -> None:
        may_leave = may_leave_field(key, self._sight.several_lines)
        strokes = self._strokes[place : None if may_leave else place + 1]
        self._send([event for one in strokes for event in sending.events_of_key(*one)])
        if len(strokes) > 1:
            # The later keys were for a field that no look has seen, and have gone as typed.
            self._leave_field()

    def _follow_window(self) -> None:
        window = None if self._closed else self._desktop.focused_window()
        if window != self._window:
            self._leave_field()
            self._focus_changes += 1
            self._window = window
            self._reader = KeyReader(partial(self._desktop.typed_in, window)) if window else None
            self._text_changed()

    def _leave_field(self) -> None:
        keyboard, self._keyboard, self._sight = self._keyboard, None, Sight()
        self._field.before = self._field.after = ""
        self._strokes.clear()
        self._desktop.hear_clicks(False)
        if keyboard:
            keyboard.close()

    def _apply(self, edit: Edit) -> None:
        if not self._sight.several_lines:
            edit = replace(edit, text=edit.text.replace("\n", " "))  # Enter would send the form
        if not self._in_doubt:
            self._send(sending.events_of_edit(edit))

    def _send(self, events: list[sending.Event]) -> None:
        # What comes later than its key must never land in another window.
        if self._desktop.focused_window() == self._window:
            self._desktop.send(events)
            self._text_changed()

    def _text_changed(self) -> None:
        self._text_changes += 1
        self._interval = _FIRST_LOOK_SECONDS
        self._next_look.start(self._interval if self._keyboard else 0)

    def _look(self) -> None:
        self._follow_window()
        if self._window and not self._looking:
            self._looking = True
            active = bool(self._keyboard and self._keyboard.active)
            self._desktop.hear_clicks(active)
            seen = partial(self._seen, self._focus_changes, self._text_changes)
            self._desktop.look(self._window, active and not self._in_doubt, seen)

    def _seen(self, focus_changes: int, text_changes: int, sight: Sight | None) -> None:
        self._looking = False
        if focus_changes != self._focus_changes:
            self._look()
            return
        fresh = text_changes == self._text_changes
        if sight:
            self._take_in(sight, fresh)
        if self._interval < _SLOWEST_LOOK_SECONDS or self._view.suggestions:
            self._next_look.start(min(self._interval, _SLOWEST_LOOK_SECONDS))
            self._interval = min(self._interval * _SLOWING, _SLOWEST_LOOK_SECONDS)

    def _take_in(self, sight: Sight, fresh: bool) -> None:
        self._in_doubt = False
        if sight != self._sight:
            self._enter_field(sight)
        caret_moved, self._sight = sight.caret != self._sight.caret, sight
        if not self._keyboard:
            return
        if fresh and sight.selecting:
            # Backspace would now take the selection, and not a letter.
            self._keyboard.moved(selecting=True)
        elif fresh and sight.around:
            self._field.before, self._field.after = sight.around
            self._keyboard.reread()
        if caret_moved:
            self._show(self._view)

    def _enter_field(self, sight: Sight) -> None:
        self._leave_field()
        if sight.takes_prose and self._window:
            self._field, self._interval = _Field(sight, self._apply), 0.001
            host = Host(self._window.program, sight.several_lines)
            self._keyboard = Keyboard(self._jobs, self._field, self._show, host)

    def _show(self, view: View) -> None:
        self._view = view
        self.shown.emit(view, self._sight.caret)
