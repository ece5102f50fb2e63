"""Running one of our modules in a process of its own, which never outlives its parent."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable
from pathlib import Path


def start_module(module: str, arguments: Iterable[str | Path]) -> subprocess.Popen[bytes]:
    # A fresh interpreter, unlike multiprocessing, never runs the caller's script again.
    # -P keeps the working folder off its path.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,  # the child stops when this closes, as when its parent dies
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
        | getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def stop_with_parent() -> None:
    """Call it late, as on Windows a thread that waits on stdin blocks the loading of libraries."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
