"""A program's end of the model's process. Only a thread of its own ever waits on the pipes."""

import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median

import msgspec
import numpy as np
import psutil

from nplm_keyboard.model.large.folder import checked_manifest
from nplm_keyboard.model.large.messages import Request, Surprises, Tokens, receive, send
from nplm_keyboard.model.large.pieces import Pieces, SteadyWindow
from nplm_keyboard.system.children import start_module
from nplm_keyboard.system.errors import ModelError
from nplm_keyboard.system.translation import tr

_FREE_TO_START, _FREE_TO_GO_ON = 600_000_000, 100_000_000  # bytes of memory
_HUNG_SECONDS = 180
_REMEMBERED = 32
_PACES_KEPT = 15
# What a pass costs beside its tokens, in tokens; and the share of the time left that it may take.
_OVERHEAD, _USABLE_TIME = 1.4, 0.7
_FORGET = Request(())


class NoAnswerError(Exception):
    """The model is late, or has stopped."""


class LargeModel:
    def __init__(self, folder: Path, tell: Callable[[str], None]) -> None:
        """`tell` hears once, on any thread, if the model cannot go on."""
        self.is_stopped = False
        #: By `time.monotonic`. With none, a question waits for its answer.
        self.deadline: float | None = None
        self._tell = tell
        self._changed = threading.Condition()
        self._pieces: Pieces | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._wanted: Request | None = None
        self._guesses: deque[str] = deque()
        self._forgetting = False
        self._window = SteadyWindow()
        self._answers: dict[Request, Surprises] = {}
        self._paces: deque[float] = deque([0], _PACES_KEPT)  # seconds a token, in recent passes
        self._thread = threading.Thread(
            target=self._run, args=[folder], name="large-model", daemon=True
        )
        self._thread.start()

    @property
    def pieces(self) -> Pieces:
        if self.deadline is None:
            with self._changed:
                self._wait(lambda: self._pieces is not None)
        if not self._pieces:
            raise NoAnswerError
        return self._pieces

    def context(self, text: str) -> tuple[Tokens, str]:
        """As `Pieces.context`."""
        return self.pieces.context(text if self.deadline is None else self._window(text))

    def following(self, context: Tokens, paths: tuple[Tokens, ...] = ()) -> Surprises:
        """What comes after each path, or with no paths after the context itself."""
        request = Request(context, paths)
        with self._changed:
            if request not in self._answers:
                self._wanted = request
                self._changed.notify_all()
                self._wait(lambda: request in self._answers)
            self._answers[request] = rows = self._answers.pop(request)  # now the newest
            return rows

    def has_time_for(self, paths: int) -> bool:
        """Whether a pass over so many is likely to meet the deadline."""
        if self.deadline is None:
            return True
        with self._changed:
            needed = median(self._paces) * _cost(paths)
        return needed <= (self.deadline - time.monotonic()) * _USABLE_TIME

    def work_ahead(self, texts: Iterable[str]) -> None:
        """Use the time until the next key on the settled texts that it may leave."""
        with self._changed:
            self._guesses = deque(texts)
            self._changed.notify_all()

    def forget(self) -> None:
        with self._changed:
            self._wanted, self._forgetting = None, True
            self._window = SteadyWindow()
            self._guesses.clear()
            self._answers.clear()
            self._changed.notify_all()

    def check_memory(self) -> None:
        if psutil.virtual_memory().available < _FREE_TO_GO_ON:
            self._stop(_short_of_memory())

    def close(self) -> None:
        self._stop("")

    def _wait(self, is_done: Callable[[], bool]) -> None:
        seconds = _HUNG_SECONDS if self.deadline is None else self.deadline - time.monotonic()
        self._changed.wait_for(lambda: self.is_stopped or is_done(), seconds)
        if not is_done():
            if self.deadline is None:
                self._stop(_stopped())
            raise NoAnswerError

    def _stop(self, message: str) -> None:
        with self._changed:
            if message and not self.is_stopped:
                self._tell(message)
            self.is_stopped = True
            if self._process:
                self._process.kill()
            self._changed.notify_all()

    def _run(self, folder: Path) -> None:
        try:
            if psutil.virtual_memory().available < _FREE_TO_START:
                raise ModelError(_short_of_memory())
            checked_manifest(folder)
            with self._changed:
                if self.is_stopped:
                    return
                self._process = start_module("nplm_keyboard.model.large.process", [folder])
            with self._process as process:
                self._serve(process, Pieces(folder))
        except ModelError as error:
            self._stop(str(error))
        except (OSError, EOFError, MemoryError):
            pass
        finally:
            self._stop(_stopped())

    def _serve(self, process: subprocess.Popen[bytes], pieces: Pieces) -> None:
        assert process.stdin
        assert process.stdout
        receive(process.stdout)  # it has loaded
        with self._changed:
            self._pieces = pieces
            self._changed.notify_all()
        while request := self._next(pieces):
            began = time.monotonic()
            send(process.stdin, msgspec.msgpack.encode(request))
            if data := receive(process.stdout):
                rows = np.frombuffer(data, np.uint8).reshape(len(request.paths) or 1, -1)
                self._keep(Request(request.context, request.paths), rows, time.monotonic() - began)

    def _next(self, pieces: Pieces) -> Request | None:
        with self._changed:
            while not self.is_stopped:
                if self._forgetting:
                    self._forgetting = False
                    pieces.of_word.cache_clear()
                    return _FORGET
                if self._wanted:
                    return self._wanted
                if not self._guesses:
                    self._changed.wait()
                    continue
                context, _ = self.context(self._guesses.popleft())
                if Request(context) not in self._answers:
                    return Request(context, is_guess=True)
        return None

    def _keep(self, request: Request, rows: Surprises, seconds: float) -> None:
        with self._changed:
            self._paces.append(seconds / _cost(len(request.paths)))
            if self._forgetting:
                return
            self._answers[request] = rows
            if len(self._answers) > _REMEMBERED:
                del self._answers[next(iter(self._answers))]
            if self._wanted == request:
                self._wanted = None
            self._changed.notify_all()


def _cost(paths: int) -> float:
    return _OVERHEAD + max(2, paths)  # no pass reads fewer than two tokens


def _stopped() -> str:
    return tr("The large model has stopped; suggestions go on without it until you restart.")


def _short_of_memory() -> str:
    return tr("Memory is short, so suggestions go on without the large model until you restart.")
