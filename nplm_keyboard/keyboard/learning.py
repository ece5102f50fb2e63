"""Keeping the store in step with what the writer has typed in one field."""

import secrets
from collections.abc import Callable, Container

from nplm_keyboard.assistant.events import Delay
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.keyboard.authorship import Authorship
from nplm_keyboard.keyboard.field import Origin
from nplm_keyboard.keyboard.passages import Excerpt, finished_sentences

_SETTLE_SECONDS = 1.5


class Learner:
    """It learns a sitting at a time. Until one ends, what is deleted is unlearned."""

    def __init__(
        self, jobs: Jobs, program: str | None, read: Callable[[Authorship], list[Excerpt]]
    ) -> None:
        """`program` is None in a field of our own."""
        self._jobs, self._program, self._read = jobs, program, read
        self._settle = Delay(jobs.loop, self.store)
        self._aside: dict[str, list[Excerpt]] = {}  # sittings that have ended, but may yet shrink
        self._begin()

    def _begin(self) -> None:
        self.sitting = secrets.token_hex(16)
        self._authorship = Authorship()
        self._changed = False
        self._stored: list[Excerpt] = []
        self._settle.stop()

    @property
    def _has_consent(self) -> bool:
        """A pause keeps it for the text typed before; a no, or an erasure, does not."""
        settings, program = self._jobs.preferences.now, self._program
        allowed = program is None or (program != "" and program in settings.learning_programs)
        return allowed and settings.learning in ("on", "paused")

    def follow_settings(self) -> None:
        if not self._has_consent:
            self._begin()  # what is not stored yet never will be
            self._aside = {sitting: [] for sitting in self._aside}  # nor stored again

    def edited(self, start: int, removed: int, added: str, origin: Origin) -> None:
        if not self._has_consent:
            return
        if self._jobs.is_removed(self.sitting):
            self._begin()
        if origin is Origin.RESTORED:
            self._authorship.restore(start, removed, added)
        else:
            own = origin is Origin.TYPED and self._jobs.preferences.now.learning == "on"
            self._authorship.edit(start, removed, added, own=own)
        self._changed = True
        self._settle.start(_SETTLE_SECONDS)

    def store(self) -> None:
        changed, self._changed = self._changed, False
        if not changed or not (self._stored or self._authorship.runs):
            return
        if (excerpts := self._read(self._authorship)) or self._stored:
            self._stored = excerpts
            self._write(self.sitting, excerpts)

    def _write(self, sitting: str, excerpts: list[Excerpt]) -> None:
        program = self._program

        def passages() -> list[str]:
            found = (passage for excerpt in excerpts for passage in excerpt.passages())
            return list(found if program is None else finished_sentences(found))

        self._jobs.store_typed(sitting, passages, program or "")

    def commit(self) -> None:
        """Keep what has been learned so far, whatever becomes of the text."""
        self.set_aside()
        self.keep()

    def set_aside(self) -> None:
        """End the sitting, as its text can no longer be followed."""
        self.store()
        if self._stored:
            self._aside[self.sitting] = self._stored
        self._begin()

    @property
    def unsettled(self) -> list[str]:
        return list(self._aside)

    def adopt(self, sittings: list[str]) -> None:
        """Another learner's, which can be withdrawn though their text is no longer known."""
        self._aside |= {sitting: [] for sitting in sittings}

    def keep(self) -> None:
        """The sittings that were set aside stay learned."""
        self._aside.clear()

    def withdraw(self, but: Container[str] = ()) -> None:
        """Unlearn the sittings that were set aside."""
        for sitting in [one for one in self._aside if one not in but]:
            del self._aside[sitting]
            self._write(sitting, [])

    def shorten(self, sitting: str, characters: int) -> None:
        """Unlearn the last characters of one, if it is set aside."""
        if characters and (excerpts := self._aside.get(sitting)) is not None:
            self._aside[sitting] = [excerpt.short_of_caret(characters) for excerpt in excerpts]
            if not excerpts or self._aside[sitting] != excerpts:
                self._write(sitting, self._aside[sitting])
