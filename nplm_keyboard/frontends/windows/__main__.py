"""What Windows starts at login."""

import sys

from nplm_keyboard.frontends.widgets.binding import load_binding
from nplm_keyboard.system.anywhere.windows import RunningMark
from nplm_keyboard.system.blas import start_no_threads


def main() -> None:
    mark = RunningMark.claim()
    if mark is None:
        sys.exit("The floating assistant is running already.")
    start_no_threads()
    load_binding()
    from nplm_keyboard.frontends.windows.application import run_tray

    sys.exit(run_tray(mark))


if __name__ == "__main__":
    main()
