"""What Windows does round the hook, and Wine does not."""

import ctypes
from ctypes.wintypes import POINT
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from nplm_keyboard.frontends.windows import hooks, sending
from nplm_keyboard.frontends.windows.win32 import (
    BACKSPACE,
    KBDLLHOOKSTRUCT,
    LEFT_CONTROL,
    RIGHT_ALT,
)
from nplm_keyboard.keyboard import Edit
from tests.keyboard.driver import Clock


class Windows:
    """In a layout with AltGr, it puts an unmarked left Ctrl in front of each right Alt.

    That Ctrl is not lifted while a true one is down, and one that a program sends counts as true.
    """

    def __init__(self):
        self.clock, self.listener = Clock(), SimpleNamespace(focus_moved=Mock(), press=Mock())
        self.listener.press.return_value = False
        self.down, self.pressed, self._has_true_control = set(), [], False
        self.meanwhile = []  # keys that the writer presses while an edit is being sent
        self.hooks = hooks.Hooks(self.clock)
        self.hooks.listen(self.listener)

    def key(self, code, *, up=False, mark=0):
        if code == LEFT_CONTROL:
            self._has_true_control = not up
        if code == RIGHT_ALT and not self._has_true_control:
            self._deliver(LEFT_CONTROL, 0x21D, up, 0)
        self._deliver(code, 0, up, mark)

    def _deliver(self, code, scan, up, mark):
        if self.hooks._takes(KBDLLHOOKSTRUCT(code, scan, 0x80 * up, 0, mark)):
            return
        if up:
            self.down.discard(code)
        else:
            self.pressed.append((code, set(self.down)))
            self.down.add(code)

    def send(self, events, mark=sending.OURS):
        while self.meanwhile:
            self.key(self.meanwhile.pop())
        for event in events:
            self.key(event.code, up=bool(event.flags & sending.RELEASED), mark=mark)

    def erase(self):
        self.hooks.send(sending.events_of_edit(Edit(before=1)))
        self.clock.turn()


@pytest.fixture
def windows(monkeypatch):
    for name in ("user32", "kernel32", "held_modifiers"):
        monkeypatch.setattr(hooks, name, Mock())
    windows = Windows()
    monkeypatch.setattr(hooks, "is_down", windows.down.__contains__)
    monkeypatch.setattr(sending, "send", windows.send)
    return windows


@pytest.mark.parametrize("held_before", [True, False])
def test_alt_gr_alters_no_edit_and_leaves_no_control_down(windows, held_before):
    windows.key(RIGHT_ALT) if held_before else windows.meanwhile.append(RIGHT_ALT)
    windows.erase()
    assert (BACKSPACE, set()) in windows.pressed
    assert windows.down == {LEFT_CONTROL, RIGHT_ALT}
    windows.key(RIGHT_ALT, up=True)
    assert windows.down == set()


@pytest.mark.parametrize("taken", [(False, True), (True, False, True), (True, True)])
def test_a_key_comes_up_just_if_the_program_saw_it_go_down(windows, taken):
    windows.listener.press.side_effect = taken
    for _ in taken:
        windows.key(BACKSPACE)
    windows.down.add(BACKSPACE)  # to show whether the release gets through
    windows.key(BACKSPACE, up=True)
    assert (BACKSPACE in windows.down) == all(taken)


def test_a_click_is_heard_before_it_passes_but_never_inside_an_edit(windows, monkeypatch):
    monkeypatch.setattr(hooks, "is_ours", lambda window: False)
    hooks.user32.CallNextHookEx.return_value = 0
    clicked, pointer = Mock(), POINT()
    windows.listener.clicked = clicked

    def click(*_):
        windows.hooks._on_mouse(0, 0x201, ctypes.addressof(pointer))

    click()
    assert clicked.call_count == 1
    monkeypatch.setattr(sending, "send", click)
    windows.hooks.send(sending.events_of_edit(Edit(before=1)))
    assert clicked.call_count == 1
    windows.clock.turn()
    assert clicked.call_count == 2
