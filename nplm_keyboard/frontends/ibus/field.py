"""A text field in another program, as IBus lets us see and change it."""

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Self

from jeepney import Message

from nplm_keyboard.frontends.ibus.keys import BACKSPACE, DELETE, RELEASE, key_of
from nplm_keyboard.frontends.ibus.programs import Program
from nplm_keyboard.frontends.ibus.protocol import Signals
from nplm_keyboard.keyboard import Ability, Edit, Key
from nplm_keyboard.text.marks import with_straight_quotes

READING = Ability.READS_CONTEXT | Ability.DELETES_BEHIND | Ability.DELETES_AHEAD

_ECHO_SECONDS = 0.6  # for a program to report the letters that it was handed
_GAP_SECONDS = 0.03  # for it to act on a key, where no report will say that it has
_ECHOED = 8  # characters compared
_MASKS = frozenset("●•∗")


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


@dataclass(frozen=True)
class Report:
    """What a program tells of its text: often only the caret's paragraph, and often late."""

    before: str
    after: str
    selecting: bool

    @classmethod
    def read(cls, text: str, caret: int, anchor: int, program: Program) -> Self | None:
        """None if it cannot be trusted."""
        selecting, caret = caret != anchor, min(caret, anchor)
        if _utf16_length(text) != len(text):
            if program.counts_utf16 is None:
                return None
            if program.counts_utf16:
                caret = len(text.encode("utf-16-le")[: 2 * caret].decode("utf-16-le", "ignore"))
        return cls(text[:caret], text[caret:], selecting) if caret <= len(text) else None

    @property
    def is_masked(self) -> bool:
        """GTK 4 tells the dots of a password box that declares no purpose."""
        return len(self.before) > 1 and set(self.before + self.after) <= _MASKS


class ProgramField:
    """Programs queue the keys that are handed back, but act on a signal at once.

    So an edit would overtake the keys before it, and waits here until those have landed.
    """

    def __init__(
        self,
        send: Callable[[Message], None],
        signals: Signals,
        program: Program,
        tells_text: bool,
        edit_waits: Callable[[], None],
    ) -> None:
        self._send, self._signals, self._program = send, signals, program
        self._edit_waits = edit_waits
        unread = Ability.DELETES_BEHIND if program.is_edited_by_keys else Ability(0)
        self.abilities = READING if tells_text else unread
        self.edits: list[Edit] = []
        self.held = ""
        self._report: Report | None = None
        self._handed, self._handed_at = "", 0.0  # the last letters handed back; and any key
        self._reported = asyncio.Event()

    def around(self, before: int, after: int) -> tuple[str, str]:
        if not self._report:
            return "", ""
        return self._report.before[-before:] if before else "", self._report.after[:after]

    def apply(self, edit: Edit) -> None:
        self.edits.append(edit)
        self._edit_waits()

    def take_report(self, report: Report) -> None:
        self._report = report
        self._reported.set()

    def handed_back(self, key: Key) -> None:
        echoes = key.text and not (key.text.isspace() and self._program.omits_last_space)
        self._handed = (self._handed + key.text)[-_ECHOED:] if echoes else ""
        self._handed_at = time.monotonic()

    def expect_no_echo(self) -> None:
        """The letters handed back so far no longer stand before the caret."""
        self._handed = ""

    @property
    def _has_echoed(self) -> bool:
        told = self._report.before[-_ECHOED:] if self._report else ""
        told, handed = with_straight_quotes(told), with_straight_quotes(self._handed)
        return told.replace("\u00a0", " ").lower().endswith(handed.lower())

    @property
    def unsettled_seconds(self) -> float:
        """How much longer the last key handed back may take to land."""
        if self._program.nests_keys:
            return 0  # a wait would make the next keys nest, and land in reverse
        crowding = os.getloadavg()[0] / (os.cpu_count() or 1)  # programs then wait for their turn
        gap = min(_GAP_SECONDS * (1 + crowding), _ECHO_SECONDS)
        return max(0, self._handed_at + gap - time.monotonic())

    async def catch_up(self) -> bool:
        """Wait until the keys handed back have landed. False if the program shows other text."""
        if not (self._handed and Ability.READS_CONTEXT in self.abilities):
            if rest := self.unsettled_seconds:
                await asyncio.sleep(rest)
            return True
        with suppress(TimeoutError):
            async with asyncio.timeout(self._handed_at + _ECHO_SECONDS - time.monotonic()):
                while not self._has_echoed:
                    self._reported.clear()
                    await self._reported.wait()
        agrees = self._has_echoed or self._report is None
        self._handed, self._handed_at = "", 0.0
        return agrees

    async def flush(self) -> bool:
        """Send the waiting edits. False, with none sent, if they would delete on a guess."""
        # A line break is committed, since Enter may send the message.
        if self._program.is_edited_by_keys and all(edit.text.isprintable() for edit in self.edits):
            self._forward_edits()
            return True
        # LibreOffice deletes from the end of what it tells, which only a letter makes certain.
        exact = bool(self._handed) or not self._program.omits_last_space
        agrees = await self.catch_up()
        edits, self.edits = self.edits, []
        if not agrees and any(edit.before or edit.after for edit in edits):
            return False
        for edit in edits:
            if edit.before and not (exact and self._report):
                await self._retype(edit)
            else:
                self._send_edit(edit)
            exact = not self._program.omits_last_space
        return True

    def _send_edit(self, edit: Edit) -> None:
        if edit.before or edit.after:
            lengths = edit.before, edit.after
            if self._program.counts_utf16:
                wide = (_utf16_length(part) - len(part) for part in self.around(*lengths))
                lengths = edit.before + next(wide), edit.after + next(wide)
            self._send(self._signals.delete(*lengths))
        if edit.text and self.held:
            self._hold("")
        if edit.text:
            self._send(self._signals.commit(edit.text))
        if edit.held != self.held:
            self._hold(edit.held)

    def _hold(self, text: str) -> None:
        self.held = text
        self._send(self._signals.preedit(text))

    def _forward(self, keys: list[tuple[int, int]]) -> None:
        for key, state in product(keys, (0, RELEASE)):
            self._send(self._signals.forward(*key, state))

    def _forward_edits(self) -> None:
        """As keys, which join the program's queue behind those handed back, and need no wait."""
        edits, self.edits = self.edits, []
        for edit in edits:
            if edit.before and self._program.completes_inline:
                self._forward([key_of("~"), BACKSPACE])  # in place of any selection
            self._forward([BACKSPACE] * edit.before + [*map(key_of, edit.text)])

    async def _retype(self, edit: Edit) -> None:
        """With Backspace, where a request to delete would be ignored or misplaced."""
        self._forward([BACKSPACE] * edit.before + [DELETE] * edit.after)
        self.handed_back(Key(""))
        if edit.text:
            await self.catch_up()
            self._send_edit(Edit(text=edit.text))
