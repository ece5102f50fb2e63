"""The assistant behind threads, so that the editor never waits for it."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.system.errors import UserError

T = TypeVar("T")


class AssistantService(QObject):
    """Results and messages arrive on the GUI thread."""

    ready = Signal()
    unavailable = Signal(str)
    told = Signal(str)
    profile_changed = Signal()
    _deliver = Signal(object)

    def __init__(self, opener: Callable[[Callable[[str], None]], Assistant]) -> None:
        super().__init__()
        self._opener = opener
        self.assistant: Assistant | None = None
        self.failed = False
        self.closing = threading.Event()
        self._opened = threading.Event()
        self._predicting = ThreadPoolExecutor(1, "predict")
        self._storing = ThreadPoolExecutor(1, "store")  # one thread keeps changes in order
        self._long_jobs = ThreadPoolExecutor(2, "long-job")
        self._deliver.connect(self._call, Qt.ConnectionType.QueuedConnection)
        # It is first in the queue, so every prediction finds the model open.
        self._predicting.submit(self._open).add_done_callback(_report_bug)

    def _call(self, function: Callable[[], None]) -> None:
        if not self.closing.is_set():
            function()

    def post(self, function: Callable[[], object]) -> None:
        """Run `function` on the GUI thread."""
        self._deliver.emit(function)

    def _tell(self, message: str) -> None:
        self.post(lambda: self.told.emit(message))

    def _open(self) -> None:
        try:
            self.assistant = self._opener(self._tell)
            self.post(self.ready.emit)
        except UserError as error:
            message = str(error)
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

    def change(
        self,
        job: Callable[[Assistant], T],
        done: Callable[[T], object] = lambda result: None,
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

    def learn(self, old: list[str], new: list[str]) -> None:
        """Unlike `change`, this leaves the list on show alone, as the writer may be reading it."""
        self.read(lambda assistant: assistant.revise_typed(old, new), lambda _: None)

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
        self.closing.set()
        self._storing.shutdown()
        self._predicting.shutdown(cancel_futures=True)
        if self.assistant:
            self.assistant.close()
        self._long_jobs.shutdown(cancel_futures=True)


def _report_bug(future: Future[T]) -> None:
    if not future.cancelled() and (error := future.exception()):
        sys.excepthook(type(error), error, error.__traceback__)
