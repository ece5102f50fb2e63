"""The little that typing needs of an event loop, whichever toolkit runs it."""

from collections.abc import Callable
from typing import Generic, ParamSpec, Protocol

P = ParamSpec("P")


class Loop(Protocol):
    """The names are asyncio's, so one of its loops serves as it stands."""

    def call_soon_threadsafe(self, callback: Callable[[], object], /) -> object: ...
    def call_later(self, delay: float, callback: Callable[[], object], /) -> object: ...


class Event(Generic[P]):
    """Calls its listeners in the order in which they were connected."""

    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def connect(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def disconnect(self, listener: Callable[P, object]) -> None:
        self._listeners.remove(listener)

    def emit(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in list(self._listeners):
            listener(*args, **kwargs)


class Delay:
    """A call that is put off. Starting it again puts it off afresh."""

    def __init__(self, loop: Loop, callback: Callable[[], object]) -> None:
        self._loop, self._callback = loop, callback
        self._turn = 0

    def start(self, seconds: float) -> None:
        self.stop()
        turn = self._turn
        self._loop.call_later(seconds, lambda: turn == self._turn and self._callback())

    def stop(self) -> None:
        self._turn += 1
