"""What proofreading has found in the part of a field that is on show."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from nplm_keyboard.assistant import (
    Assistant,
    Finding,
    FindingKind,
    Suggestion,
    SuggestionKind,
    WordReport,
    fenced_code,
)
from nplm_keyboard.assistant.events import Delay, Event
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.keyboard.listing import Choices
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.casing import key_of

_PAUSE_SECONDS = 0.4
# In characters: how far an edit can change a verdict, what is read on each side of the text that
# is judged, and how much is judged ahead of scrolling or searching.
_REACH, _CONTEXT, _AHEAD = 100, 300, 2000
_FIRST_SCRAP = re.compile(r".{0,40}?(?:[.!?]\s|\n)")
_LAST_SCRAP = re.compile(r"(?<=[.!?\n])[^.!?\n]{1,40}\Z")
_FENCE_SEARCH = 200_000


class Proofing:
    """The rest of a long text is checked only when it is scrolled or searched to."""

    def __init__(
        self, jobs: Jobs, between: Callable[[int, int], str], visible: Callable[[], range]
    ) -> None:
        self._jobs, self._between, self._visible = jobs, between, visible
        self.changed: Event[[]] = Event()
        self._found: list[Finding] = []
        self._checked = range(0)
        self._stale: range | None = None
        self._typed_at: int | None = None
        self._ignored: set[str] = set()
        self._turn = 0  # an answer from an earlier turn is for another text
        self._search_turn = -1
        self._pause = Delay(jobs.loop, self._check_visible)

    @property
    def findings(self) -> list[Finding]:
        """All but one in the word being typed."""
        return [one for one in self._found if not _touches(one, self._typed_at)]

    def at(self, caret: int) -> Finding | None:
        return next((one for one in self.findings if _touches(one, caret)), None)

    def edited(self, start: int, removed: int, added: str) -> None:
        end, shift = start + removed, len(added) - removed

        def follow(place: int) -> int:
            return place if place <= start else max(start, place + shift)

        kept = [one for one in self._found if one.end < start or end < one.start]
        touched = len(kept) < len(self._found)
        self._found = [one if one.end < start else _shifted(one, shift) for one in kept]
        checked, stale = self._checked, self._stale or range(start, end)
        self._checked = range(follow(checked.start), follow(checked.stop))
        self._typed_at = start + len(added)
        self._stale = range(
            min(follow(stale.start), start), max(follow(stale.stop), self._typed_at) + 1
        )
        self._turn += 1
        self.look_again()
        if touched:
            self.changed.emit()

    def moved(self, caret: int) -> None:
        if self._typed_at not in (None, caret):
            hidden, self._typed_at = len(self.findings) < len(self._found), None
            if hidden:
                self.changed.emit()

    def look_again(self) -> None:
        """Other text has come into view."""
        self._pause.start(_PAUSE_SECONDS)

    def reset(self) -> None:
        """The writer's words or settings have changed."""
        self._checked = range(0)
        self._turn += 1
        self.look_again()

    def stop(self) -> None:
        self._turn += 1
        self._pause.stop()

    def _check_visible(self) -> None:
        if self._turn == self._search_turn:
            return  # the search for the next finding looks again when it ends
        visible, checked, stale = self._visible(), self._checked, self._stale
        if not self._jobs.preferences.now.underline_errors or not visible:
            self._keep(range(0), range(0), [])
        elif (
            visible.start < checked.start
            or checked.stop < visible.stop
            or len(stale or ()) > _AHEAD
        ):
            span = range(max(0, visible.start - _REACH), visible.stop + _AHEAD)
            self._check(span, partial(self._keep, span, span))
        elif stale:
            span = range(max(0, stale.start - _REACH), stale.stop + _REACH)
            self._check(span, partial(self._keep, checked, span))

    def _check(self, span: range, done: Callable[[list[Finding]], None]) -> None:
        """`done` is given the findings that start in `span`, unless the text changes first."""
        self._turn += 1
        turn, start = self._turn, max(0, span.start - _CONTEXT)
        text = self._between(start, span.stop + _CONTEXT)
        # A few words cut from their sentence may pass for another language, and load its model.
        if len(text) == span.stop + _CONTEXT - start:
            text = _LAST_SCRAP.sub("", text)
        if start and (scrap := _FIRST_SCRAP.match(text)):
            start, text = start + scrap.end(), text[scrap.end() :]
        earlier = self._between(0, start) if start < _FENCE_SEARCH else ""

        def check(assistant: Assistant) -> list[Finding]:
            if turn != self._turn:
                return []
            code = _rest_of_code(earlier, text)
            moved = (_shifted(one, start + code) for one in assistant.check(text[code:]))
            return [one for one in moved if one.start in span]

        def deliver(found: list[Finding]) -> None:
            if turn == self._turn:
                done([one for one in found if self._key(one) not in self._ignored])

        self._jobs.check(check, deliver)

    def _keep(self, checked: range, judged: range, found: list[Finding]) -> None:
        others = [one for one in self._found if one.start in checked and one.start not in judged]
        found, old = sorted(others + found, key=lambda one: one.start), self.findings
        self._found, self._checked, self._stale = found, checked, None
        if self.findings != old:
            self.changed.emit()

    def find_next(self, caret: int, length: int, done: Callable[[Finding | None], None]) -> None:
        """The first finding past the caret, going round at the text's end."""

        def search(start: int, stop: int) -> None:
            span = range(start, min(stop, start + _AHEAD))
            self._check(span, partial(look, span, stop))
            self._search_turn = self._turn

        def look(span: range, stop: int, found: list[Finding]) -> None:
            self._search_turn = -1
            if found:
                self._typed_at = None
                self._keep(span, span, found)
                self.look_again()
                done(found[0])
            elif span.stop < stop:
                search(span.stop, stop)
            elif stop > caret > 0:
                search(0, caret)
            else:
                self.look_again()
                done(None)

        search(caret, length + 1)

    def _key(self, finding: Finding) -> str:
        """A misspelling is ignored everywhere, and a real word only after the same words."""
        before = 0 if finding.kind is FindingKind.SPELLING else 20
        return key_of(self._between(max(0, finding.start - before), finding.end))

    def ignore(self, finding: Finding) -> None:
        self._ignored.add(self._key(finding))
        self._found = [one for one in self._found if self._key(one) not in self._ignored]
        self.changed.emit()

    def add(self, finding: Finding) -> None:
        def tell(report: WordReport) -> None:
            for problem in report.problems:
                self._jobs.told.emit(problem)

        word = self._between(finding.start, finding.end)
        self.ignore(finding)
        self._jobs.change(lambda assistant: assistant.add_words([word]), tell)

    def choices(self, caret: int, correct: Callable[[int, int, str], None], most: int) -> Choices:
        """What the writer can do about the finding at the caret, if there is one."""
        finding = self.at(caret)
        if finding is None:
            return []
        commands = {tr("Ignore"): self.ignore}
        if finding.kind in (FindingKind.SPELLING, FindingKind.MISSING_SPACE):
            commands[tr("Add to my words")] = self.add
        words: Choices = [
            (
                Suggestion(word, 0, 1.0, SuggestionKind.CORRECTION),
                partial(correct, finding.start, finding.end, word),
            )
            for word in finding.replacements[: max(1, most - len(commands))]
        ]
        others: Choices = [
            (Suggestion(f"[{title}]", 0, 1.0, SuggestionKind.NEXT), partial(act, finding))
            for title, act in commands.items()
        ]
        return (words + others)[:most]


def _rest_of_code(earlier: str, text: str) -> int:
    """How much of `text` belongs to a fence that was opened earlier."""
    cut = len(earlier)
    return next(
        (one.stop - cut for one in fenced_code(earlier + text) if one.start < cut < one.stop), 0
    )


def _touches(finding: Finding, place: int | None) -> bool:
    return place is not None and finding.start <= place <= finding.end


def _shifted(finding: Finding, by: int) -> Finding:
    return replace(finding, start=finding.start + by, end=finding.end + by)
