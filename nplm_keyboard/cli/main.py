"""The command's entry point, and the one place where a UserError becomes a sentence."""

import gc
import io
import os
import sys

from nplm_keyboard.system.blas import start_no_threads
from nplm_keyboard.system.errors import UserError
from nplm_keyboard.system.memory import do_without_openssl


def _set_up_streams() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if not isinstance(stream, io.TextIOWrapper):
            continue
        # Windows gives a pipe its legacy code page, which lacks most of the world's letters.
        if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
        if stream is sys.stdout:
            stream.reconfigure(errors="backslashreplace")


def main() -> None:
    start_no_threads()
    # Training threads that spin while they wait crawl as soon as the machine has other work.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    _set_up_streams()
    # Imports make much that lasts and little rubbish, so the collector need never look at it.
    gc.disable()
    command = sys.argv[1] if sys.argv[1:] else "edit"
    if command in ("edit", "suggest"):
        do_without_openssl()
    from nplm_keyboard.cli.commands import make_app

    app = make_app(command)
    gc.freeze()
    gc.enable()
    try:
        # Typer would expand %NAME% and wildcards in every argument; cli.paths expands paths only.
        app(prog_name="nplm-keyboard", windows_expand_args=False)
    except UserError as error:
        sys.exit(str(error))
    finally:
        gc.freeze()  # or the collector would go through everything once more on the way out
