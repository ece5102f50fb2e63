"""The assistant behind threads, so that typing never waits for it."""

import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from nplm_keyboard.assistant.assistant import Assistant
from nplm_keyboard.assistant.events import Event, Loop
from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.system.errors import UserError
from nplm_keyboard.system.memory import Housekeeper

__all__ = ["Jobs", "Loop", "Opener"]

T = TypeVar("T")
Opener = Callable[[Callable[[str], None]], Assistant]
Passages = Callable[[], Sequence[str]]

_UPKEEP_SECONDS = 1.2  # with a toolkit's rare timers, that is still under one wake a second


def _ignore(_result: object) -> None:
    """For a job whose result nobody waits for."""


class Jobs:
    """Call it on the loop's thread, where its results and events also arrive."""

    def __init__(self, opener: Opener, loop: Loop) -> None:
        """`opener` is given a function to tell the writer of trouble with."""
        self.loop = loop
        self.ready: Event[[]] = Event()
        self.unavailable: Event[str] = Event()
        self.told: Event[str] = Event()
        self.profile_changed: Event[[]] = Event()
        self.assistant: Assistant | None = None
        self.failed = False
        self.closing = threading.Event()
        self.preferences = Preferences(self._tell)
        self._opened = threading.Event()
        self._unstored: dict[str, tuple[Passages, str]] = {}  # the storing thread's alone
        self._trouble = ""
        self._housekeeper = Housekeeper()
        self._predicting = ThreadPoolExecutor(1, "predict")
        self._storing = ThreadPoolExecutor(1, "store")  # one thread keeps changes in order
        self._checking = ThreadPoolExecutor(1, "check")
        self._long_jobs = ThreadPoolExecutor(2, "long-job")
        self._watches: list[tuple[Callable[[], bool], Callable[[], object]]] = []
        self.watch(lambda: self.preferences.is_stale, self.preferences.reload)
        self._upkeep = threading.Thread(target=self._keep_up, name="upkeep", daemon=True)
        # It is first in the queue, so every prediction finds the model open.
        self._predicting.submit(self._open, opener).add_done_callback(_report_bug)
        self._upkeep.start()

    def post(self, function: Callable[[], object]) -> None:
        """Run `function` on the loop. Any thread may call this."""
        if not self.closing.is_set():
            self.loop.call_soon_threadsafe(lambda: self.closing.is_set() or function())

    def _tell(self, message: str) -> None:
        self.post(lambda: self.told.emit(message))

    def _open(self, opener: Opener) -> None:
        try:
            self.assistant = opener(self._tell)
            self.assistant.large_model.hurry()
            self.post(self.ready.emit)
        except UserError as error:
            self.failed, message = True, str(error)
            self.post(lambda: self.unavailable.emit(message))
        finally:
            self.failed = self.assistant is None
            self._opened.set()

    def predict(
        self, job: Callable[[Assistant], T], done: Callable[[T | None], object]
    ) -> Future[T | None]:
        """Cancel the future once its answer is no longer wanted. A failure answers None."""

        def failed(message: str) -> None:
            self.told.emit(message)
            done(None)

        return self._submit(self._predicting, job, done, failed)

    def read(self, job: Callable[[Assistant], T], done: Callable[[T], object]) -> None:
        self._submit(self._storing, job, done, self.told.emit)

    def check(self, job: Callable[[Assistant], T], done: Callable[[T], object]) -> Future[T | None]:
        """Proofreading has a thread of its own, so that it holds up no list and no write."""
        return self._submit(self._checking, job, done, self.told.emit)

    def drop_text(self) -> None:
        """Have the predictors let go of the text that they were last given."""
        self.predict(lambda assistant: assistant.drop_text(), _ignore)

    def change(
        self,
        job: Callable[[Assistant], T],
        done: Callable[[T], object] = _ignore,
        failed: Callable[[str], object] | None = None,
        *,
        long: bool = False,
    ) -> None:
        """Run a job that alters the profile, then have everything that shows it look again."""

        def finish(result: T) -> None:
            done(result)
            self.profile_changed.emit()

        pool = self._long_jobs if long else self._storing
        self._submit(pool, job, finish, failed or self.told.emit)

    def store_typed(self, document: str, passages: Passages, program: str) -> None:
        """Make the store match a document, trying until it does.

        Unlike `change`, this leaves the list on show alone, as the writer may be reading it.
        """

        def store(assistant: Assistant) -> None:
            self._unstored[document] = passages, program
            self._catch_up(assistant)

        self.read(store, _ignore)

    def is_removed(self, document: str) -> bool:
        """Whether what `store_typed` kept of it was removed, by this program or another."""
        snapshot = self.assistant.profile.snapshots.last if self.assistant else None
        return snapshot is not None and document in snapshot.removed_sittings

    def _catch_up(self, assistant: Assistant) -> None:
        try:
            for document, (passages, program) in list(self._unstored.items()):
                assistant.store_typed(document, passages(), program)
                del self._unstored[document]
            self._trouble = ""
        except UserError as error:
            if str(error) != self._trouble:
                self._tell(str(error))
            self._trouble = str(error)

    def watch(self, condition: Callable[[], bool], then: Callable[[], object]) -> None:
        """Test `condition` now and then, off the loop, and call `then` on it if that holds."""
        self._watches.append((condition, then))

    def _keep_up(self) -> None:
        """Take in other programs' changes, and try failed writes again."""
        retry: Future[None] | None = None
        while not self.closing.wait(_UPKEEP_SECONDS):
            for condition, then in list(self._watches):
                if condition():
                    self.post(then)
            if self._trouble and (retry is None or retry.done()):
                retry = self._submit(self._storing, self._catch_up, _ignore, self.told.emit)
            if self.assistant:
                with suppress(UserError):  # the next suggestion meets it too, and tells
                    self.assistant.refresh()
            self._housekeeper.tidy()

    def _submit(
        self,
        pool: ThreadPoolExecutor,
        job: Callable[[Assistant], T],
        done: Callable[[T], object],
        failed: Callable[[str], object],
    ) -> Future[T | None]:
        def run() -> T | None:
            self._opened.wait()
            if self.assistant is None:
                return None
            try:
                result = job(self.assistant)
            except UserError as error:
                message = str(error)
                self.post(lambda: failed(message))
                return None
            self.post(lambda: done(result))
            return result

        if self.closing.is_set():
            return Future()
        future = pool.submit(run)
        future.add_done_callback(_report_bug)
        return future

    def close(self) -> None:
        """Waits for what is still to be stored."""
        if self._trouble:
            self.read(self._catch_up, _ignore)
        self.closing.set()
        self._upkeep.join()
        self._storing.shutdown()
        for pool in (self._predicting, self._checking):
            pool.shutdown(cancel_futures=True)
        if self.assistant:
            self.assistant.close()
        self._long_jobs.shutdown(cancel_futures=True)


def _report_bug(future: Future[T]) -> None:
    if not future.cancelled() and (error := future.exception()):
        sys.excepthook(type(error), error, error.__traceback__)
