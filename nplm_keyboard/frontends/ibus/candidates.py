"""The list, in the desktop's own candidate window."""

import asyncio
from collections.abc import Callable

from jeepney import Message

from nplm_keyboard.frontends.ibus.protocol import Signals
from nplm_keyboard.keyboard import PHRASE, View

_FLICKER_SECONDS = 0.06  # a list that is replaced this soon is not hidden first


class CandidateWindow:
    def __init__(self, send: Callable[[Message], None], signals: Signals) -> None:
        self._send, self._signals = send, signals
        self._places: list[int] = []  # for Keyboard.pick, of each candidate on show
        self._hiding: asyncio.TimerHandle | None = None

    def show(self, view: View) -> None:
        if view.pending and not view.suggestions:
            if self._places and not self._hiding:
                self._hiding = asyncio.get_running_loop().call_later(_FLICKER_SECONDS, self.hide)
            return
        if not view.suggestions:
            self.hide()
            return
        self._stop_hiding()
        words, labels = [one.word for one in view.suggestions], list(view.labels)
        self._places = list(range(len(words)))
        if view.longest and view.longest.word not in words:
            words.append(view.longest.word)
            labels.append(view.phrase_label)
            self._places.append(PHRASE)
        # The panel numbers a candidate that has no label, though no digit picks it.
        labels = [label or " " for label in labels]
        self._send(self._signals.show_list(labels, words, view.highlighted))

    def _stop_hiding(self) -> None:
        if self._hiding:
            self._hiding.cancel()
            self._hiding = None

    def hide(self) -> None:
        self._stop_hiding()
        if self._places:
            self._places = []
            self._send(self._signals.hide_list())

    def place_of(self, index: int) -> int | None:
        current = index < len(self._places) and not self._hiding
        return self._places[index] if current else None
