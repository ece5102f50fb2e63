"""Qt's event loop, as the assistant's jobs and the keyboard see it."""

from collections.abc import Callable
from typing import ParamSpec

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nplm_keyboard.assistant.events import Event

P = ParamSpec("P")


class QtLoop(QObject):
    _deliver = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._deliver.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, callback: Callable[[], object]) -> None:
        callback()

    def call_soon_threadsafe(self, callback: Callable[[], object]) -> None:
        self._deliver.emit(callback)

    def call_later(self, delay: float, callback: Callable[[], object]) -> None:
        QTimer.singleShot(round(1000 * delay), self, callback)


def listen(owner: QObject, event: Event[P], listener: Callable[P, object]) -> None:
    """Connect for as long as `owner` lives, as Qt does for its own signals."""
    event.connect(listener)
    owner.destroyed.connect(lambda: event.disconnect(listener))
