"""Progress of long commands: a bar in a terminal, and a line now and then in a log."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

_LOG_SECONDS = 60


def _bar(console: Console) -> Progress:
    return Progress(
        TextColumn("{task.description}"),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=console,
        speed_estimate_period=300,
        transient=True,
        disable=not console.is_terminal,
    )


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    with _bar(Console(stderr=True)) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def interruptible() -> Iterator[Callable[[], bool]]:
    """The first Ctrl+C asks the work to wind up; a second stops it at once."""
    asked = threading.Event()

    def ask(*_: object) -> None:
        asked.set()
        signal.signal(signal.SIGINT, previous)

    previous = signal.signal(signal.SIGINT, ask)
    try:
        yield asked.is_set
    finally:
        signal.signal(signal.SIGINT, previous)


class TrainingProgress:
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._bar = _bar(self._console)
        self._task = self._bar.add_task("Preparing", total=None)
        self._logged = time.monotonic()
        self._loss: float | None = None

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def note(self, message: str) -> None:
        self._console.print(message)

    def advance(self, step: int, steps: int, loss: float) -> None:
        if self._loss is None:
            self._bar.reset(self._task, total=steps, completed=step)
        self._loss = loss if self._loss is None else 0.95 * self._loss + 0.05 * loss
        self._bar.update(self._task, completed=step, description=f"Loss {self._loss:.3f}")
        left = self._bar.tasks[0].time_remaining
        if self._bar.disable and left and time.monotonic() - self._logged >= _LOG_SECONDS:
            self._logged = time.monotonic()
            self.note(
                f"Step {step:,} of {steps:,}: loss {self._loss:.3f}, "
                f"{timedelta(seconds=left)} left."
            )
