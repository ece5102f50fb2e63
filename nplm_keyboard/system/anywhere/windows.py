"""On Windows: the floating assistant, started from the user's own Run key."""

import ctypes
import os
import subprocess
import sys
import time
from contextlib import suppress
from ctypes.wintypes import HANDLE
from pathlib import Path
from typing import Any, Self

from nplm_keyboard.system.anywhere.state import Status
from nplm_keyboard.system.errors import UserError, reason
from nplm_keyboard.system.translation import tr

if sys.platform == "win32":
    import winreg

    _kernel32 = ctypes.WinDLL("kernel32")
    _kernel32.CreateEventW.restype = _kernel32.OpenEventW.restype = HANDLE
else:  # tests put fakes here
    winreg: Any = None
    _kernel32: Any = None

NAME = "NPLM Keyboard"
RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
#: Where Task Manager and Settings note the start-up programs that the user has switched off.
APPROVAL_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
STOP_EVENT = r"Local\nplm-keyboard-stop"
_MAY_SET_EVENT, _MAY_WAIT = 0x2, 0x100000
_DETACHED = 0x8 | 0x200  # no console, and a process group of its own
_PATIENCE_SECONDS = 20


class RunningMark:
    """A named event. It exists just while the assistant runs, and setting it tells that to stop."""

    def __init__(self, handle: int) -> None:
        self._handle = HANDLE(handle)

    @classmethod
    def claim(cls) -> Self | None:
        """None if an assistant is running already."""
        return None if _reach() else cls(_kernel32.CreateEventW(None, True, False, STOP_EVENT))

    @property
    def is_told_to_stop(self) -> bool:
        return bool(_kernel32.WaitForSingleObject(self._handle, 0) == 0)


def _reach(*, stop: bool = False) -> bool:
    """Whether an assistant is running. One that runs as administrator can be seen, not stopped."""
    handle = _kernel32.OpenEventW(_MAY_SET_EVENT if stop else _MAY_WAIT, False, STOP_EVENT)
    if handle:
        if stop:
            _kernel32.SetEvent(HANDLE(handle))
        _kernel32.CloseHandle(HANDLE(handle))
    return bool(handle)


def _comes_to(running: bool) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while _reach() != running and time.monotonic() < deadline:
        time.sleep(0.05)
    return _reach() == running


def windowless_python() -> str:
    windowless = Path(sys.executable).with_name("pythonw.exe")
    return str(windowless if windowless.exists() else sys.executable)


def _command() -> list[str]:
    return [windowless_python(), "-P", "-m", "nplm_keyboard.frontends.windows"]


def _stored(key: str) -> object:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return winreg.QueryValueEx(opened, NAME)[0]
    except OSError:
        return None


def _delete(key: str) -> None:
    with (
        suppress(FileNotFoundError),
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, key, 0, winreg.KEY_SET_VALUE) as opened,
    ):
        winreg.DeleteValue(opened, NAME)


def enable() -> None:
    try:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            winreg.SetValueEx(key, NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(_command()))
        _delete(APPROVAL_KEY)
        if not _reach():
            _start()
    except OSError as error:
        raise UserError(tr("Cannot set up the floating assistant: {0}.", reason(error))) from error
    if not _comes_to(running=True):
        raise UserError(tr("The floating assistant did not start; nplm-keyboard tray shows why."))


def _start() -> None:
    # It outlives this process, so it must keep neither our streams nor our folder in use.
    process = subprocess.Popen(
        _command(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=os.path.expanduser("~"),
        creationflags=_DETACHED,
    )
    process.returncode = 0  # nobody waits for it


def disable() -> None:
    try:
        _delete(RUN_KEY)
        _delete(APPROVAL_KEY)
    except OSError as error:
        raise UserError(tr("Cannot change what starts at login: {0}.", reason(error))) from error
    _reach(stop=True)
    if not _comes_to(running=False):
        raise UserError(tr("The floating assistant did not stop; end pythonw in Task Manager."))


def status() -> Status:
    command, approval, running = _stored(RUN_KEY), _stored(APPROVAL_KEY), _reach()
    advice = []
    if command and isinstance(approval, bytes) and int.from_bytes(approval[:1]) % 2:
        command = None
        advice.append(tr("It is switched off among Windows’ start-up apps."))
    elif command and str(command).lower() != subprocess.list2cmdline(_command()).lower():
        advice.append(tr("Another copy of the program is set to start at login."))
    if advice or not (command and running):
        advice.append(tr("To switch it on, run: nplm-keyboard anywhere enable"))
    return Status(bool(command), running, tuple(advice))
