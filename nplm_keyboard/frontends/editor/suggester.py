"""One editor's current suggestions, which are always for exactly the text it holds now."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from nplm_keyboard.frontends.widgets.preferences import Preferences
from nplm_keyboard.frontends.widgets.service import AssistantService
from nplm_keyboard.prediction.suggestion import Suggestion


class Suggester(QObject):
    changed = Signal()
    settled = Signal()  # `pending` has become false

    def __init__(
        self,
        parent: QObject,
        service: AssistantService,
        preferences: Preferences,
        context: Callable[[], str | None],
    ) -> None:
        """`context` gives the text before the caret, or None where no list belongs."""
        super().__init__(parent)
        self._service, self._preferences, self._context = service, preferences, context
        self.suggestions: list[Suggestion] = []
        self.phrase: Suggestion | None = None
        self.pending = False
        self._turn = 0
        self._future: Future[Any] | None = None
        # One edit fires several signals; the request waits until they are over.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._request)
        service.unavailable.connect(self.invalidate)
        service.profile_changed.connect(self.invalidate)
        preferences.changed.connect(self.invalidate)

    @property
    def longest(self) -> Suggestion | None:
        """What the grey text shows and the phrase key takes."""
        return self.phrase or next(iter(self.suggestions), None)

    def invalidate(self) -> None:
        self.stop()
        self.pending = True
        self._timer.start()
        self.changed.emit()

    def stop(self) -> None:
        self._turn += 1
        self._timer.stop()
        self.suggestions, self.phrase, self.pending = [], None, False
        if self._future:
            self._future.cancel()
            self._future = None

    def _request(self) -> None:
        text, turn, k = self._context(), self._turn, self._preferences.now.suggestions
        if text is None or self._service.failed:
            self._receive(turn, None, [])
        else:
            self._future = self._service.predict(
                lambda assistant: assistant.suggest(text, k),
                lambda found: self._receive(turn, text, found or []),
            )

    def _receive(self, turn: int, text: str | None, found: list[Suggestion]) -> None:
        if turn != self._turn or not self.pending:
            return
        self.suggestions, self.pending = found, False
        self.changed.emit()
        self.settled.emit()
        wanted = found and turn == self._turn and self._preferences.now.placement != "strip"
        if wanted and text is not None:
            self._future = self._service.predict(
                lambda assistant: assistant.suggest_phrase(text),
                lambda phrase: self._receive_phrase(turn, phrase),
            )

    def _receive_phrase(self, turn: int, phrase: Suggestion | None) -> None:
        if turn == self._turn and phrase and phrase.word.startswith(self.suggestions[0].word):
            self.phrase = phrase
            self.changed.emit()

    def finish(self, seconds: float) -> None:
        """Settle now: wait this long for the answer, and do without it after that."""
        if self._timer.isActive():
            self._timer.stop()
            self._request()
        if self.pending:
            found = None
            if self._future and wait([self._future], seconds).done:
                found = None if self._future.exception() else self._future.result()
            self._receive(self._turn, None, found or [])
