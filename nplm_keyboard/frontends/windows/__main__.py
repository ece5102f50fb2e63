"""What Windows starts at login."""

import os
import sys

from nplm_keyboard.frontends.widgets.binding import load_binding
from nplm_keyboard.system.anywhere.windows import RunningMark


def main() -> None:
    mark = RunningMark.claim()
    if mark is None:
        sys.exit("The floating assistant is running already.")
    # Before NumPy loads: one context's matrices are too small for threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    load_binding()
    from nplm_keyboard.frontends.windows.application import run_tray

    sys.exit(run_tray(mark))


if __name__ == "__main__":
    main()
