"""Setting up suggestions in other programs, for this user, on this system."""

import sys
from importlib import import_module
from typing import Protocol, cast

from nplm_keyboard.system.anywhere.state import Status

__all__ = ["Status", "disable", "enable", "status"]


class _System(Protocol):
    def enable(self) -> None: ...
    def disable(self) -> None: ...
    def status(self) -> Status: ...


def _system() -> _System:
    name = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    return cast(_System, import_module(f"{__name__}.{name}"))


def status() -> Status:
    return _system().status()


def enable() -> Status:
    """Start now and at each login. A UserError says what is missing, and what to do."""
    _system().enable()
    return status()


def disable() -> Status:
    """Stop, and undo all that `enable` did."""
    _system().disable()
    return status()
