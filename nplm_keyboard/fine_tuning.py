"""Fine-tuning as its caller sees it: a process that reports progress and can be stopped."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec import Struct


class FineTuneResult(Struct, frozen=True, tag=True):
    """True if the new checkpoint was kept."""

    kept: bool
    message: str
    perplexity_before: float | None = None  # on held-out personal text
    perplexity_after: float | None = None
    failed: bool = False

    def __bool__(self) -> bool:
        return self.kept


class FineTuneProgress(Struct, frozen=True, tag=True):
    done: float  # from 0 to 1


class FineTuneProcess:
    def __init__(self, model: Path, profile: Path) -> None:
        self._cancelled = False
        # A fresh interpreter, unlike multiprocessing, never runs the caller's script again.
        # -P keeps the working folder off its path.
        command = [sys.executable, "-P", "-m", "nplm_keyboard.training.fine_tune_process"]
        self._process = subprocess.Popen(
            [*command, str(model), str(profile)],
            stdin=subprocess.PIPE,  # the child stops when this closes, as when its parent dies
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
            | getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def cancel(self) -> None:
        """Safe at any moment: a checkpoint is stored in one transaction."""
        self._cancelled = True
        self._process.kill()

    def wait(self, progress: Callable[[float], None]) -> FineTuneResult:
        decoder = msgspec.json.Decoder(FineTuneResult | FineTuneProgress)
        with self._process as process:
            try:
                for line in process.stdout or ():
                    message: FineTuneResult | FineTuneProgress = decoder.decode(line)
                    if isinstance(message, FineTuneResult):
                        return message
                    progress(message.done)
            finally:
                process.kill()
        if self._cancelled:
            return FineTuneResult(False, "Fine-tuning was cancelled; nothing has changed.")
        message_text = "Fine-tuning was stopped before it finished; nothing has changed."
        return FineTuneResult(False, message_text, failed=True)
