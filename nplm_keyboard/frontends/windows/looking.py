"""Asking another program about its field. It may be slow to answer, so no hook ever does it."""

from dataclasses import replace
from functools import cache

from nplm_keyboard.frontends.windows import edit_boxes, focus
from nplm_keyboard.frontends.windows.automation import open_automation
from nplm_keyboard.frontends.windows.focus import Window
from nplm_keyboard.frontends.windows.sight import Sight
from nplm_keyboard.frontends.windows.win32 import ask, imm32

_IME_CONTROL, _GET_CONVERSION_MODE, _GET_OPEN_STATUS, _NATIVE_MODE = 0x283, 0x1, 0x5, 0x1

_automation = cache(open_automation)


def _input_method_converts(window: Window) -> bool:
    """Keys are then not the letters that the program gets."""
    method = imm32.ImmGetDefaultIMEWnd(window.handle)
    if not method or not ask(method, _IME_CONTROL, _GET_OPEN_STATUS):
        return False
    return bool((ask(method, _IME_CONTROL, _GET_CONVERSION_MODE) or 0) & _NATIVE_MODE)


def look(window: Window, with_text: bool) -> Sight | None:
    """Always from one thread. None if the program is busy, or the focus has left meanwhile."""
    if (
        window.is_terminal
        or edit_boxes.is_closed_to_prose(window)
        or _input_method_converts(window)
    ):
        return Sight()
    automation = _automation()
    sight = automation.look(with_text) if automation else None
    if not edit_boxes.is_edit_box(window):
        sight = sight or Sight(takes_prose=True)
    elif sight and (sight.tells_text or not sight.takes_prose):
        sight = replace(sight, several_lines=bool(window.style & edit_boxes.MULTILINE))
    else:
        sight = edit_boxes.look_at_edit_box(window, with_text)
    if sight is None or focus.focused_window() != window:
        return None
    return replace(sight, caret=focus.system_caret() or sight.caret or focus.bottom_corner(window))
