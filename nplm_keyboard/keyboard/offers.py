"""One field's current suggestions, which are always for exactly the text that it holds now."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from nplm_keyboard.assistant import MAX_K, Suggestion
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.keyboard.passed_over import PassedOver


class Offers:
    def __init__(
        self,
        jobs: Jobs,
        question: Callable[[], str | list[Suggestion]],
        usable: Callable[[Suggestion], bool],
        changed: Callable[[], None],
    ) -> None:
        """`question` gives the text before the caret or, to predict nothing, the list itself."""
        self._jobs, self._question, self._usable, self._changed = jobs, question, usable, changed
        self.suggestions: list[Suggestion] = []
        self._phrase: Suggestion | None = None
        self.pending = False
        self._turn = 0
        self._text: str | None = None  # what was last asked about
        self._future: Future[Any] | None = None
        self._passed = PassedOver()

    @property
    def longest(self) -> Suggestion | None:
        """What the grey text shows and the phrase key takes."""
        return self._phrase or next(iter(self.suggestions), None)

    def renew(self) -> None:
        self._drop()
        self.pending, turn = True, self._turn
        # One edit may be reported in several steps; the request waits until they are over.
        self._jobs.post(lambda: self._request(turn))

    def fix(self, suggestions: list[Suggestion]) -> None:
        """Offer these, until the next `renew`."""
        self._drop()
        self.suggestions, self._text = suggestions, None
        self._passed = PassedOver()

    def _drop(self) -> None:
        self._turn += 1
        self.suggestions, self._phrase, self.pending = [], None, False
        if self._future:
            self._future.cancel()
            self._future = None

    def _request(self, turn: int) -> None:
        if turn != self._turn or self._future or not self.pending:
            return
        text = self._question()
        if not isinstance(text, str):
            self.fix(text)
            self._changed()
            return
        self._text, settings = text, self._jobs.preferences.now
        k = min(MAX_K, settings.suggestions + self._passed.before_list(text, settings))
        self._future = self._jobs.predict(
            lambda assistant: assistant.suggest(text, k), lambda found: self._receive(turn, found)
        )

    def _receive(self, turn: int, found: list[Suggestion] | None) -> None:
        if turn != self._turn or not self.pending:
            return
        settings, text = self._jobs.preferences.now, self._text
        usable = filter(self._usable, found or [])
        self.suggestions = self._passed.show(usable, settings.suggestions)
        self.pending = False
        self._changed()
        wanted = self.suggestions and turn == self._turn and settings.placement != "strip"
        if wanted and text is not None:
            self._future = self._jobs.predict(
                lambda assistant: assistant.suggest_phrase(text),
                lambda phrase: self._receive_phrase(turn, phrase),
            )

    def _receive_phrase(self, turn: int, phrase: Suggestion | None) -> None:
        if turn == self._turn and phrase and phrase.word.startswith(self.suggestions[0].word):
            self._phrase = phrase
            self._changed()

    def finish(self, seconds: float) -> None:
        """Settle now: wait this long for the answer, and do without it after that."""
        turn = self._turn
        self._request(turn)
        if self.pending and turn == self._turn:
            future = self._future
            if future and wait([future], seconds).done and not future.exception():
                self._receive(turn, future.result())
            else:
                self._receive(turn, None)
