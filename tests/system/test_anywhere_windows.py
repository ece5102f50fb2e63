"""The registry and the named event are faked here; `make test-windows` uses Wine's."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from nplm_keyboard.system.anywhere import windows
from nplm_keyboard.system.anywhere.windows import APPROVAL_KEY, NAME, RUN_KEY
from nplm_keyboard.system.errors import UserError

EVENT_MODIFY_STATE = 0x2


class Windows:
    HKEY_CURRENT_USER = KEY_SET_VALUE = REG_SZ = None

    def __init__(self):
        self.values, self.started = {}, []
        self.running, self.starts, self.elevated = False, True, False

    def OpenKey(self, root, key, *access):
        return nullcontext(key)

    CreateKey = OpenKey

    def SetValueEx(self, key, name, reserved, kind, value):
        self.values[key, name] = value

    def QueryValueEx(self, key, name):
        if (key, name) not in self.values:
            raise FileNotFoundError
        return self.values[key, name], None

    def DeleteValue(self, key, name):
        self.QueryValueEx(key, name)
        del self.values[key, name]

    def OpenEventW(self, access, *_):
        return int(self.running and not (self.elevated and access & EVENT_MODIFY_STATE))

    def SetEvent(self, handle):
        self.running = False

    def CloseHandle(self, handle):
        pass

    def Popen(self, command, **options):
        self.started.append(command)
        self.running = self.starts
        return SimpleNamespace()


@pytest.fixture
def system(monkeypatch):
    fake = Windows()
    monkeypatch.setattr(windows, "winreg", fake)
    monkeypatch.setattr(windows, "_kernel32", fake)
    monkeypatch.setattr(windows.subprocess, "Popen", fake.Popen)
    monkeypatch.setattr(windows, "_PATIENCE_SECONDS", 0)
    return fake


def test_enabling_twice_starts_one_assistant_and_disabling_undoes_it_all(system):
    windows.enable()
    windows.enable()
    assert (windows.status(), len(system.started)) == (windows.Status(True, True), 1)
    windows.disable()
    windows.disable()
    assert (system.values, system.running, windows.status().enabled) == ({}, False, False)


@pytest.mark.parametrize(
    ("key", "value", "mention"),
    [(APPROVAL_KEY, b"\x03\0\0\0", "start-up apps"), (RUN_KEY, "old.exe", "Another copy")],
)
def test_what_keeps_it_from_starting_is_named_and_mended(system, key, value, mention):
    windows.enable()
    system.values[key, NAME] = value
    assert mention in str(windows.status())
    windows.enable()
    assert windows.status().advice == ()


def test_an_assistant_that_does_not_start_is_an_error(system):
    system.starts = False
    with pytest.raises(UserError, match="did not start"):
        windows.enable()


def test_one_that_an_administrator_started_is_seen_though_it_cannot_be_stopped(system):
    system.running = system.elevated = True
    windows.enable()
    assert (system.started, windows.RunningMark.claim()) == ([], None)
    with pytest.raises(UserError, match="did not stop"):
        windows.disable()
