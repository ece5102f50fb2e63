"""One stay in one field: its keys go to a Keyboard in order, and each is answered."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, replace

from jeepney import Message

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.ibus.absence import Absence
from nplm_keyboard.frontends.ibus.candidates import CandidateWindow
from nplm_keyboard.frontends.ibus.field import ProgramField, Report
from nplm_keyboard.frontends.ibus.keys import (
    RELEASE,
    WINDOW_KEYS,
    Composer,
    Repeats,
    is_modifier,
    read_key,
)
from nplm_keyboard.frontends.ibus.link import Link
from nplm_keyboard.frontends.ibus.programs import Program
from nplm_keyboard.frontends.ibus.protocol import Signals
from nplm_keyboard.keyboard import Ability, Edit, Host, Key, Keyboard, View

_FLOOD_STROKES = 40
_LIST_SECONDS = 1.5  # a pick waits for its list; longer, and the guard would step in
_EFFECT_SECONDS = 0.3  # within which a reset is put down to the last key
_QUEUED_SECONDS = 0.05  # a key this soon after a forwarded one may be ahead of it in the program


@dataclass
class _Stroke:
    call: Message | None  # None once it is answered
    key: Key | None = None  # None for a release or a bare modifier
    composing: bool = False  # a dead key or Compose is pending after it
    ours: bool = False  # we enter its text, if the Keyboard does not
    may_leave: bool = False  # it may begin a change of window


class Sitting:
    def __init__(
        self,
        link: Link,
        signals: Signals,
        jobs: Jobs,
        composer: Composer,
        program: Program,
        *,
        private: bool,
        tells_text: bool,
    ) -> None:
        self._link, self._signals, self._composer, self._program = link, signals, composer, program
        self._work_waits, self._view_changed = asyncio.Event(), asyncio.Event()
        self._field = ProgramField(link.send, signals, program, tells_text, self._work_waits.set)
        self._window = CandidateWindow(link.send, signals)
        self._host = Host(
            program.name,
            private=private,
            keys_overtake_edits=program.keys_overtake_edits,
            misses_clicks=program.misses_clicks,
        )
        self._keyboard = Keyboard(jobs, self._field, self._show, self._host)
        self._strokes: deque[_Stroke] = deque()
        self._repeats = Repeats()
        self._composing = self._flooded = False
        self._last_typed = False  # whether the last key typed something
        self._handed_control = "", 0.0  # the last key handed back that types no text, and when
        self._forwarded_at = 0.0
        self._worker = link.start_task(self._work())

    def close(self) -> None:
        """Nothing is committed: by now it would land in the next field."""
        self._worker.cancel()
        for stroke in self._strokes:
            self._answer(stroke, False)
        self._strokes.clear()
        self._composer.reset()
        self._keyboard.close()
        self._window.hide()

    def hand_over_held_text(self) -> None:
        """Before closing, in a field that keeps the focus."""
        if held := self._field.held:
            self._link.send(self._signals.preedit(""))
            self._link.send(self._signals.commit(held))

    @property
    def active(self) -> bool:
        return self._keyboard.active

    @property
    def unsettled(self) -> list[str]:
        """Nothing, if Tab has just taken the focus to another field."""
        return [] if self._just_handed_back("Tab") else self._keyboard.unsettled

    def _just_handed_back(self, *names: str) -> bool:
        name, when = self._handed_control
        return name in names and time.monotonic() - when < _EFFECT_SECONDS

    @property
    def is_busy(self) -> bool:
        return bool(self._strokes or self._field.edits) or self._keyboard.view.pending

    def _show(self, view: View) -> None:
        self._window.show(view)
        self._view_changed.set()

    def key_event(self, call: Message) -> None:
        stroke = self._read(call)
        if self._program.nests_keys:
            # A key that waits here holds up those before it, which then land after it.
            stroke.ours |= bool(stroke.key and stroke.key.text and self.active)
            if stroke.ours or not stroke.key:
                self._answer(stroke, stroke.ours)
        self._strokes.append(stroke)
        self._work_waits.set()

    def _read(self, call: Message) -> _Stroke:
        keysym, _, state = call.body
        if state & RELEASE:
            self._repeats.release(keysym)
        if state & RELEASE or is_modifier(keysym):
            return _Stroke(call, may_leave=keysym in WINDOW_KEYS and not state & RELEASE)
        key = read_key(keysym, state, self._repeats.press(keysym))
        if key.is_shortcut:
            self._composer.reset()
        elif (text := self._composer.feed(keysym)) is not None:
            return _Stroke(call, Key("", text), self._composer.composing, ours=True)
        return _Stroke(call, key)

    def _answer(self, stroke: _Stroke, taken: bool) -> None:
        if stroke.call:
            self._link.reply(stroke.call, "b", taken)
            stroke.call = None

    async def _work(self) -> None:
        while True:
            if self._field.edits:  # from a click, or a timer
                await self._flush()
            elif self._strokes:
                stroke = self._strokes[0]
                if stroke.may_leave:  # IBus drops a pre-edit if the next window is the quicker
                    self._keyboard.release()
                self._answer(stroke, bool(stroke.key and await self._press(stroke, stroke.key)))
                self._strokes.popleft()
            else:
                self._work_waits.clear()
                await self._work_waits.wait()

    async def _press(self, stroke: _Stroke, key: Key) -> bool:
        if stroke.composing != self._composing:
            self._composing = stroke.composing
            self._keyboard.compose(stroke.composing)
        if stroke.ours and not key.text:
            return True
        if key.text and self.active and Ability.DELETES_BEHIND not in self._field.abilities:
            if not stroke.ours and self._is_flooded():
                self._keyboard.moved()
                self._field.handed_back(key)
                return False
            await self._field.catch_up()  # after Tab, this key may be another field's
        await self._await_list(key)
        self._last_typed = bool(key.typed)
        taken = self._keyboard.press(key)
        edited = bool(self._field.edits)
        if edited and not await self._flush() and key.text:
            taken = False  # the edit was refused, and the character is still wanted
        if taken:
            return True
        if stroke.ours:
            self._field.apply(Edit(text=key.text, held=self._field.held))
            await self._flush()
            return True
        self._field.handed_back(key if self.active else Key(""))
        if not key.text:
            self._handed_control = key.name, time.monotonic()
        would_overtake = edited or time.monotonic() - self._forwarded_at < _QUEUED_SECONDS
        if would_overtake and stroke.call and self._program.needs_keys_forwarded:
            self._forwarded_at = time.monotonic()
            self._link.send(self._signals.forward(*stroke.call.body))
            return True
        return False

    def _is_flooded(self) -> bool:
        """Keys from a machine go straight back until they pause, as waits would pile them up."""
        crowded = self._flooded or len(self._strokes) > _FLOOD_STROKES
        self._flooded = crowded and not self._field.held and self._field.unsettled_seconds > 0
        return self._flooded

    async def _await_list(self, key: Key) -> None:
        deadline = time.monotonic() + _LIST_SECONDS
        while self._keyboard.would_wait(key):
            self._view_changed.clear()
            try:
                await asyncio.wait_for(self._view_changed.wait(), deadline - time.monotonic())
            except TimeoutError:
                return

    async def _flush(self) -> bool:
        if not (sent := await self._field.flush()):
            self._keyboard.moved()
            self._keyboard.reread()
        return sent

    def take_report(self, report: Report) -> None:
        if not self.active:
            return
        self._field.take_report(report)
        if "\n" in report.before + report.after:
            self._has_several_lines()
        if report.selecting:
            self._keyboard.moved(selecting=True)
        self._keyboard.reread()

    def _has_several_lines(self) -> None:
        if not self._host.several_lines:
            self._host = replace(self._host, several_lines=True)
            self._keyboard.describe(self._host)

    def caret_went_to_next_line(self) -> None:
        if self._last_typed:  # and not by a click or an arrow, which may have changed field
            self._has_several_lines()

    def reset(self) -> bool:
        """Returns whether the field is sure to be the same one."""
        if self._program.is_edited_by_keys:
            return True  # its clicks are watched for, and it may reset after any letter
        if self._just_handed_back(*self._program.keys_that_reset):
            return True  # the Keyboard has followed that key
        if self._program.resets_between_fields:
            return False
        self.moved()
        return True

    def resume(self, absence: Absence) -> None:
        self._keyboard.resume(absence.unsettled)
        self.moved(absence.selecting)

    def clicked(self, selecting: bool) -> None:
        """In the program's window. Over a held word it is for the program to say, by a reset."""
        if self._program.hides_clicks or not self._field.held:
            self.moved(selecting)

    def moved(self, selecting: bool = False) -> None:
        self._field.held, self._last_typed = "", False  # the program has committed what was held
        self._field.expect_no_echo()
        self._composer.reset()
        self._keyboard.moved(selecting=selecting)

    def click(self, index: int) -> None:
        if (place := self._window.place_of(index)) is not None:
            self._keyboard.pick(place)
