"""Writing into a model's folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nplm_keyboard.system.errors import TrainingError, reason


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TrainingError(f"Cannot write to {folder}: {reason(error)}.") from error
