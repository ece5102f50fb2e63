"""The process that `fine_tuning.FineTuneProcess` starts. It answers in lines of JSON."""

import os
import signal
import sys
import threading
from pathlib import Path

import msgspec

from nplm_keyboard.errors import UserError
from nplm_keyboard.fine_tuning import FineTuneProgress, FineTuneResult
from nplm_keyboard.model_format import read_model
from nplm_keyboard.profile.profile import Profile


def _send(message: FineTuneProgress | FineTuneResult) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(model: Path, profile: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if hasattr(os, "nice"):
        os.nice(15)
    import torch

    from nplm_keyboard.training.fine_tune import fine_tune

    # Started late, as on Windows a thread that waits on stdin blocks the loading of libraries.
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    torch.set_num_threads(max(1, min(4, (os.cpu_count() or 1) // 2)))  # the rest are the writer's
    notices: list[str] = []
    try:
        result = fine_tune(
            read_model(model),
            Profile(profile, notices.append),
            lambda done: _send(FineTuneProgress(done)),
        )
    except UserError as error:
        result = FineTuneResult(False, str(error), failed=True)
    _send(msgspec.structs.replace(result, message=" ".join([*notices, result.message])))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
