"""Reading Windows' own text boxes, the Edit and RichEdit classes, through their messages."""

import ctypes
import re
from ctypes.wintypes import DWORD
from dataclasses import replace

from nplm_keyboard.frontends.windows.focus import Window
from nplm_keyboard.frontends.windows.sight import Sight, plain_lines
from nplm_keyboard.frontends.windows.win32 import ask
from nplm_keyboard.text.caret import MAX_CHUNK, TAIL_CHARACTERS

# Windows Forms and Delphi give the same boxes names of their own.
_CLASSES = re.compile(
    r"(windowsforms\d+\.)?(edit|richedit\w*)(\.app\..*)?|t(edit|memo|richedit)|thunderrt6textbox"
)
MULTILINE, PASSWORD, READ_ONLY, NUMBER = 0x4, 0x20, 0x800, 0x2000
_GET_TEXT, _GET_TEXT_LENGTH, _GET_SELECTION, _GET_PASSWORD_CHARACTER = 0x0D, 0x0E, 0xB0, 0xD2
#: The whole text comes across at each look, so a longer one is left unread.
_MAX_UNITS = 1_000_000


def is_edit_box(window: Window) -> bool:
    return bool(_CLASSES.fullmatch(window.kind))


def is_closed_to_prose(window: Window) -> bool:
    """Only an edit box's style has this meaning."""
    return is_edit_box(window) and bool(window.style & (PASSWORD | READ_ONLY | NUMBER))


def around_caret(window: Window, text: str, caret: int) -> tuple[str, str]:
    """`caret` is in UTF-16 units, and RichEdit from version 2 counts a line break as one."""
    if "richedit" in window.kind and window.kind != "richedit":
        text = text.replace("\r\n", "\n")
    units = text.encode("utf-16-le", "surrogatepass")
    before, after = (
        plain_lines(part.decode("utf-16-le", "replace"))
        for part in (units[: 2 * caret], units[2 * caret :])
    )
    return before[-TAIL_CHARACTERS:], after[:MAX_CHUNK]


def look_at_edit_box(window: Window, with_text: bool) -> Sight | None:
    """None if the program is too busy to answer."""
    mask = ask(window.handle, _GET_PASSWORD_CHARACTER)
    if mask:
        return Sight()
    length = None if mask is None else ask(window.handle, _GET_TEXT_LENGTH)
    if length is None:
        return None
    sight = Sight(True, (), bool(window.style & MULTILINE), tells_text=length <= _MAX_UNITS)
    if not (with_text and sight.tells_text):
        return sight
    start, end, text = DWORD(), DWORD(), ctypes.create_unicode_buffer(length + 1)
    answers = (
        ask(window.handle, _GET_SELECTION, ctypes.byref(start), ctypes.byref(end)),
        ask(window.handle, _GET_TEXT, len(text), text),
    )
    # A key may land between two of the questions.
    if None in answers or ask(window.handle, _GET_TEXT_LENGTH) != length:
        return sight
    around = around_caret(window, text.value, start.value)
    return replace(sight, around=around, selecting=start.value != end.value)
