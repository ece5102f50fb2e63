"""The command's entry point, and the one place where a UserError becomes a sentence."""

import io
import os
import sys

from nplm_keyboard.system.errors import UserError


def main() -> None:
    # One context's matrices are too small for threads, which would only spin and slow start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Training threads that spin while they wait crawl as soon as the machine has other work.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    from nplm_keyboard.cli.commands import app

    try:
        app(prog_name="nplm-keyboard")
    except UserError as error:
        sys.exit(str(error))
