"""The object that ibus-daemon calls. It follows the focus, with a Sitting for each field."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from jeepney import Message

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.ibus.absence import Absence
from nplm_keyboard.frontends.ibus.field import Report
from nplm_keyboard.frontends.ibus.keys import Composer
from nplm_keyboard.frontends.ibus.link import Link
from nplm_keyboard.frontends.ibus.menu import Menu
from nplm_keyboard.frontends.ibus.programs import Program, identify
from nplm_keyboard.frontends.ibus.protocol import (
    PRIVATE_HINT,
    TELLS_TEXT,
    WORD_PURPOSES,
    Signals,
    Variant,
    blocks,
    string_of,
)
from nplm_keyboard.frontends.ibus.screen import Screen
from nplm_keyboard.frontends.ibus.sitting import Sitting

_NO_FIELD = "fake"  # the client that has the focus while no text field does
_PURPOSE_SECONDS = 0.02  # a field's purpose comes just after its focus, and only if it differs


@dataclass(frozen=True)
class Shared:
    """What outlives an engine: the daemon makes a new one each time that ours is selected."""

    jobs: Jobs
    menu: Menu
    composer: Composer
    screen: Screen
    ibus_version: str


class Engine:
    def __init__(self, link: Link, path: str, shared: Shared) -> None:
        self._link, self._signals, self._shared = link, Signals(path), shared
        self._program = Program("", "")
        self._holds_words, self._masked, self._capabilities = True, False, 0
        self._caret = 0, 0
        self._report: Report | None = None  # one that came before the first key
        self._sitting: Sitting | None = None
        self._absence: Absence | None = None
        self._greeting: asyncio.TimerHandle | None = None
        #: The calls whose answer is empty.
        self.notices: dict[str, Callable[..., None]] = {
            "FocusIn": self._focus_in,
            "FocusInId": self._focus_in,
            "FocusOut": self._focus_out,
            "FocusOutId": self._focus_out,
            "Disable": self.disable,
            "Reset": self._reset,
            "Set": self._set_property,
            "SetCapabilities": self._set_capabilities,
            "SetSurroundingText": self._take_report,
            "SetCursorLocation": self._follow_caret,
            "CandidateClicked": self._click,
            "PropertyActivate": self._choose,
        }

    @property
    def _private(self) -> bool:
        stands_down = self._shared.menu.paused or self._program.is_private
        return stands_down or self._masked or not self._holds_words

    @property
    def _tells_text(self) -> bool:
        return bool(self._capabilities & TELLS_TEXT) and not self._program.must_not_be_read

    @property
    def is_busy(self) -> bool:
        return self._sitting is not None and self._sitting.is_busy

    def key_event(self, call: Message) -> None:
        self._greet()
        (self._sitting or self._sit_down()).key_event(call)

    def _sit_down(self) -> Sitting:
        blocking = blocks(self._capabilities, self._shared.ibus_version)
        self._sitting = sitting = Sitting(
            self._link,
            self._signals,
            self._shared.jobs,
            self._shared.composer,
            replace(self._program, blocks=blocking),
            private=self._private,
            tells_text=self._tells_text,
        )
        if self._report:
            sitting.take_report(self._report)
        if self._absence:
            sitting.resume(self._absence)
        self._report = None
        self._end_absence()
        if (self._program.hides_clicks or not self._tells_text) and not self._private:
            self._shared.screen.watch_clicks(sitting.clicked)
        return sitting

    def _focus_in(self, _context: str = "", client: str = "") -> None:
        self._leave()
        self._program = identify(client, self._shared.screen)
        if client != _NO_FIELD:
            self._shared.menu.program = self._program.name
            if self._absence and not self._absence.was_a_blink(self._program):
                self._end_absence()
        self._greeting = asyncio.get_running_loop().call_later(_PURPOSE_SECONDS, self._greet)

    def _focus_out(self, _context: str = "") -> None:
        sitting = self._sitting
        self._leave()
        may_blink = not (self._tells_text or self._program.hides_clicks)
        if sitting and sitting.unsettled and may_blink:
            self._absence = Absence(self._program, sitting.unsettled)
            self._shared.screen.watch_clicks(self._absence.clicked)
        elif (
            self._absence and self._program.client != _NO_FIELD and not self._absence.begin_again()
        ):
            self._end_absence()

    def _end_absence(self) -> None:
        if self._absence:
            self._absence = None
            self._shared.screen.watch_clicks(None)

    def disable(self) -> None:
        self._leave()
        self._end_absence()

    def _greet(self) -> None:
        if self._greeting:
            self._greeting.cancel()
            self._greeting = None
            self._ask_for_text()
            self.show_menu()

    def _ask_for_text(self) -> None:
        muted = self._program.name in self._shared.jobs.preferences.now.muted_programs
        if not (self._private or muted or self._program.must_not_be_read):
            self._link.send(self._signals.ask_for_text())

    def show_menu(self) -> None:
        self._link.send(self._signals.menu(self._shared.menu.items()))

    def _leave(self) -> None:
        """Drop all that the field held."""
        if self._sitting:
            self._sitting.close()
            self._shared.screen.watch_clicks(None)
        self._sitting = self._report = None
        self._masked = False

    def _start_afresh(self) -> None:
        """In the same field, which must now be treated in another way."""
        if self._sitting:
            self._sitting.hand_over_held_text()
        self._leave()

    def _reset(self) -> None:
        if not (self._sitting and self._sitting.reset()):
            self._leave()

    def _set_property(self, _interface: str, name: str, value: tuple[str, Any]) -> None:
        if name == "ContentType":
            purpose, hints = value[1]
            holds_words = purpose in WORD_PURPOSES and not hints & PRIVATE_HINT
            if holds_words != self._holds_words:
                self._holds_words = holds_words
                self._leave()
                self._ask_for_text()

    def _set_capabilities(self, capabilities: int) -> None:
        told, self._capabilities = self._tells_text, capabilities
        if self._tells_text != told:
            self._start_afresh()

    def _take_report(self, text: Variant, caret: int, anchor: int) -> None:
        if self._private or self._program.must_not_be_read:
            return
        report = Report.read(string_of(text), caret, anchor, self._program)
        if report and report.is_masked:
            self._start_afresh()
            self._masked = True
        elif not self._sitting:
            self._report = report
        elif report:
            self._sitting.take_report(report)

    def _follow_caret(self, x: int, y: int, _width: int, _height: int) -> None:
        (old_x, old_y), self._caret = self._caret, (x, y)
        if self._sitting and x < old_x and y > old_y:
            self._sitting.caret_went_to_next_line()

    def _click(self, index: int, _button: int, _state: int) -> None:
        if self._sitting:
            self._sitting.click(index)

    def _choose(self, key: str, state: int) -> None:
        was_private = self._private
        self._shared.menu.choose(key, state == 1)
        if self._private != was_private:
            self._start_afresh()
        self._ask_for_text()
        self.show_menu()
