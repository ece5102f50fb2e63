"""Holding NumPy's matrix products to one thread while we work, in a program that is not ours.

A key's matrices are too small to share out. OpenBLAS's other threads would spin, and on a busy
machine the key would wait for them.
"""

import os
from contextlib import ContextDecorator
from functools import cached_property
from threading import Lock
from typing import Any

_SETTING = "OPENBLAS_NUM_THREADS"


def start_no_threads() -> None:
    """For our own programs, before NumPy is imported."""
    os.environ.setdefault(_SETTING, "1")


class _OneThread(ContextDecorator):
    """The limit is the whole process's, so the last to leave gives the old one back."""

    def __init__(self) -> None:
        self._lock, self._users = Lock(), 0
        self._before: list[tuple[Any, int]] = []

    @cached_property
    def _libraries(self) -> list[Any]:
        if os.environ.get(_SETTING) == "1":
            return []  # finding them would add a twentieth to the time to start
        from threadpoolctl import ThreadpoolController

        return [*ThreadpoolController().select(internal_api="openblas").lib_controllers]

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._before = [(library, library.num_threads) for library in self._libraries]
                for library in self._libraries:
                    library.set_num_threads(1)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                for library, threads in self._before:
                    library.set_num_threads(threads)


on_one_thread = _OneThread()
