"""A Win32 program to type into. It answers a line of JSON once it has taken every key."""

import ctypes
import json
import queue
import sys
import threading
from ctypes import byref, c_int, c_void_p
from ctypes.wintypes import DWORD, HWND, LPCWSTR, MSG, UINT

user32 = ctypes.WinDLL("user32")
user32.CreateWindowExW.restype = HWND
user32.CreateWindowExW.argtypes = [DWORD, LPCWSTR, LPCWSTR, DWORD, *[c_int] * 4, *[c_void_p] * 4]
user32.SendMessageW.argtypes = [HWND, UINT, c_void_p, c_void_p]
VISIBLE, FRAME, CHILD, TAB_STOP, BORDER = 0x10000000, 0xCF0000, 0x40000000, 0x10000, 0x800000
ONE_LINE, LINES = 0x80, 0x4 | 0x40 | 0x1000
#: Class and style. "Canvas" stands for a toolkit's own box, which tells nothing of itself.
FIELDS = {
    "text": ("Edit", LINES),
    "rich": ("RICHEDIT50W", LINES),
    "name": ("Edit", ONE_LINE),
    "password": ("Edit", ONE_LINE | 0x20),
    "number": ("Edit", ONE_LINE | 0x2000),
    "undeclared": ("Canvas", ONE_LINE | 0x20),
    "canvas": ("Canvas", LINES),
    "terminal": ("PuTTY", LINES),
}


def register_as_edit(name):
    window_class = (c_void_p * 9)()  # WNDCLASSW, whose last member is the name
    assert user32.GetClassInfoW(None, "Edit", window_class)
    window_class[8] = ctypes.cast(name, c_void_p)
    assert user32.RegisterClassW(window_class)


def text_of(field):
    text, caret = ctypes.create_unicode_buffer(100_000), DWORD()
    user32.SendMessageW(fields[field], 0x0D, len(text), text)
    user32.SendMessageW(fields[field], 0xB0, byref(caret), None)
    whole = text.value.replace("\r\n", "\n") if field == "rich" else text.value
    units, cut = whole.encode("utf-16-le"), 2 * caret.value
    return f"{units[:cut].decode('utf-16-le')}‸{units[cut:].decode('utf-16-le')}".replace("\r", "")


def serve(verb, field, text):
    if verb == "focus":
        user32.SetForegroundWindow(frame)
        user32.SetFocus(fields[field])
    elif verb == "put":
        before, after = text.replace("\n", "\r" if field == "rich" else "\r\n").split("‸")
        caret = len(before.encode("utf-16-le")) // 2
        user32.SetWindowTextW(fields[field], before + after)
        user32.SendMessageW(fields[field], 0xB1, caret, caret)
    elif verb == "paste":
        user32.SendMessageW(fields[field], 0xC2, 1, ctypes.create_unicode_buffer(text))
    focus = next((name for name in fields if fields[name] == user32.GetFocus()), None)
    return {"focus": focus, **{name: text_of(name) for name in fields}}


ctypes.WinDLL("msftedit")
names = [ctypes.create_unicode_buffer(name) for name in ("Canvas", "PuTTY")]
for name in names:
    register_as_edit(name)
frame = user32.CreateWindowExW(0, "#32770", "Form", FRAME | VISIBLE, 0, 0, 640, 560, 0, 0, 0, 0)
fields = {
    name: user32.CreateWindowExW(
        *(0, kind, "", style | CHILD | VISIBLE | TAB_STOP | BORDER),
        *(10, 10 + 62 * row, 600, 56, frame, 0, 0, 0),
    )
    for row, (name, (kind, style)) in enumerate(FIELDS.items())
}
one_line = [fields[name] for name, (_, style) in FIELDS.items() if style & ONE_LINE]
requests, message = queue.SimpleQueue(), MSG()
threading.Thread(target=lambda: [*map(requests.put, sys.stdin), requests.put("")]).start()
while True:
    request = None if requests.empty() else requests.get()
    while user32.PeekMessageW(byref(message), None, 0, 0, 1):
        if not (message.hWnd in one_line and user32.IsDialogMessageW(frame, byref(message))):
            user32.TranslateMessage(byref(message))
            user32.DispatchMessageW(byref(message))
    if request == "":
        break
    if request:
        print(json.dumps(serve(*json.loads(request))), flush=True)
    user32.MsgWaitForMultipleObjects(0, None, False, 15, 0x4FF)
