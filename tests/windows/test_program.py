"""The floating assistant as a user has it: a process of its own, started by `anywhere enable`."""

import ctypes
import random
import time
import winreg

import psutil
import pytest

from nplm_keyboard.keyboard import Key
from nplm_keyboard.system.anywhere.windows import NAME, RUN_KEY
from tests.helpers import run, wait_for
from tests.keyboard.driver import key_for
from tests.windows.desktop import click, list_on_screen, user32


def type_until_the_list_shows(form, text):
    def shows():
        form.press("Home")
        form.put("‸")
        form.type(text)
        deadline = time.monotonic() + 3
        wait_for(lambda: list_on_screen() or time.monotonic() > deadline)
        return list_on_screen()

    wait_for(shows)
    time.sleep(1)  # for the list to catch up with the last letter


@pytest.fixture
def process(form, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "windows")
    try:
        assert "are on" in run("anywhere", "enable").stdout
        type_until_the_list_shows(form, "see you tom")
        number = ctypes.c_ulong()
        user32.GetWindowThreadProcessId(
            user32.FindWindowW(None, "Suggestions"), ctypes.byref(number)
        )
        yield psutil.Process(number.value)
    finally:
        assert "are off" in run("anywhere", "disable").stdout


def mixed_keys(count):
    choose = random.Random(14)
    typing = [key_for(character) for character in "etaoinshrdlu TWI  .,'-!?1(é€\n\b\b"]
    others = [Key.named(chord) for chord in ("Left", "Right", "End", "Del", "Ctrl+3", "Shift+Left")]
    return choose.choices(typing * 4 + others, k=count)


def test_it_starts_at_login_with_no_console_until_it_is_disabled(process):
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
        assert "pythonw.exe" in winreg.QueryValueEx(key, NAME)[0]
        assert "running already" in run("tray").stderr
        run("anywhere", "disable")
        process.wait(30)
        with pytest.raises(FileNotFoundError):
            winreg.QueryValueEx(key, NAME)


def test_the_list_follows_the_caret_and_a_click_picks_without_taking_the_focus(form, process):
    first, foreground = list_on_screen(), user32.GetForegroundWindow()
    type_until_the_list_shows(form, "Hi,\nI hope that I shall see you tomorr")
    second = list_on_screen()
    assert (second.left > first.left, second.top > first.top) == (True, True)
    click(second.left + 20, second.top + 10)
    wait_for(lambda: form.text.endswith("see you tomorrow ‸"), 10)
    assert (user32.GetForegroundWindow(), form.ask()["focus"]) == (foreground, "text")


def test_fast_keys_arrive_as_they_do_without_us(form, process):
    def typed(field, count):
        form.focus(field)
        form.put("‸")
        for key in mixed_keys(count):
            form.send(key)
        return form.text

    # Wine lifts a Shift that is not down on the real keyboard if a window opens under the pointer.
    user32.SetCursorPos(1000, 740)
    fields = ("text", 2000), ("rich", 200), ("canvas", 200)
    with_us = [typed(*field) for field in fields]
    type_until_the_list_shows(form, "still the")
    run("anywhere", "disable")
    for field, text in zip(fields, with_us, strict=True):
        assert text.splitlines() == typed(*field).splitlines()
    assert len(with_us[0]) > 1000


def test_typing_goes_on_when_it_hangs_or_is_killed(form, process):
    process.suspend()
    form.type("\t1")
    assert form.text == "see you tom\t1‸"
    process.kill()
    process.wait(30)
    form.type("\t2")
    assert form.text == "see you tom\t1\t2‸"
    assert "not running" in run("anywhere", "status").stdout
