"""Looking at other processes, which may end at any moment."""

from contextlib import suppress

import psutil


def children_running(module):
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            found += [child] * (module in child.cmdline())
    return found


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
