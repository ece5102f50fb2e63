"""The functions and structures of Windows that the assistant uses. It imports on any system."""

import ctypes
import sys
from ctypes import c_int, c_size_t, c_ssize_t, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, LONG, LPWSTR, POINT, RECT, UINT, WORD

SHIFT, CONTROL, ALT, CAPS_LOCK = 0x10, 0x11, 0x12, 0x14
LEFT_SHIFT, RIGHT_SHIFT, LEFT_CONTROL, RIGHT_CONTROL, LEFT_ALT, RIGHT_ALT = range(0xA0, 0xA6)
LEFT_WINDOWS, RIGHT_WINDOWS = 0x5B, 0x5C
BACKSPACE, ENTER, LEFT, RIGHT, DELETE = 0x08, 0x0D, 0x25, 0x27, 0x2E
MODIFIER_KEYS = (*range(LEFT_SHIFT, RIGHT_ALT + 1), LEFT_WINDOWS, RIGHT_WINDOWS)
#: Each opens a menu if it goes up with no other key pressed since.
MENU_KEYS = frozenset({LEFT_ALT, RIGHT_ALT, LEFT_WINDOWS, RIGHT_WINDOWS})

_ABORT_IF_HUNG, _PATIENCE_MS = 0x2, 500


class KBDLLHOOKSTRUCT(ctypes.Structure):
    _fields_ = (
        ("vkCode", DWORD),
        ("scanCode", DWORD),
        ("flags", DWORD),
        ("time", DWORD),
        ("dwExtraInfo", c_size_t),
    )


class KEYBDINPUT(ctypes.Structure):
    _fields_ = (
        ("wVk", WORD),
        ("wScan", WORD),
        ("dwFlags", DWORD),
        ("time", DWORD),
        ("dwExtraInfo", c_size_t),
    )


class INPUT(ctypes.Structure):
    # The real one is a union, whose mouse member is eight bytes longer.
    _fields_ = (("type", DWORD), ("ki", KEYBDINPUT), ("padding", ctypes.c_byte * 8))


class GUITHREADINFO(ctypes.Structure):
    _fields_ = (
        ("cbSize", DWORD),
        ("flags", DWORD),
        ("hwndActive", HWND),
        ("hwndFocus", HWND),
        ("hwndCapture", HWND),
        ("hwndMenuOwner", HWND),
        ("hwndMoveSize", HWND),
        ("hwndCaret", HWND),
        ("rcCaret", RECT),
    )


def _library(name: str, *, blocks: bool, **signatures: tuple[type | None, ...]) -> ctypes.CDLL:
    """Each signature is the result, then the arguments. A call that cannot block keeps the GIL:
    the hook would otherwise queue behind a prediction to get it back, a dozen times a key."""
    if sys.platform != "win32":
        return ctypes.CDLL(None)
    library = ctypes.WinDLL(name) if blocks else ctypes.PyDLL(name)
    for function, (result, *arguments) in signatures.items():
        getattr(library, function).restype = result
        getattr(library, function).argtypes = arguments
    return library


queries = _library(
    "user32",
    blocks=False,
    ClientToScreen=(BOOL, HWND, c_void_p),
    GetAncestor=(HWND, HWND, UINT),
    GetAsyncKeyState=(ctypes.c_short, c_int),
    GetClassNameW=(c_int, HWND, LPWSTR, c_int),
    GetGUIThreadInfo=(BOOL, DWORD, c_void_p),
    GetKeyState=(ctypes.c_short, c_int),
    GetKeyboardLayout=(HANDLE, DWORD),
    GetWindowLongW=(LONG, HWND, c_int),
    GetWindowRect=(BOOL, HWND, c_void_p),
    GetWindowThreadProcessId=(DWORD, HWND, c_void_p),
    MapVirtualKeyW=(UINT, UINT, UINT),
    ToUnicodeEx=(c_int, UINT, UINT, c_void_p, LPWSTR, c_int, UINT, HANDLE),
)
user32 = _library(
    "user32",
    blocks=True,
    CallNextHookEx=(c_ssize_t, HANDLE, c_int, c_size_t, c_ssize_t),
    MsgWaitForMultipleObjectsEx=(DWORD, DWORD, c_void_p, DWORD, DWORD, DWORD),
    PeekMessageW=(BOOL, c_void_p, HWND, UINT, UINT, UINT),
    SendInput=(UINT, UINT, c_void_p, c_int),
    SendMessageTimeoutW=(c_ssize_t, HWND, UINT, c_void_p, c_void_p, UINT, UINT, c_void_p),
    SetWinEventHook=(HANDLE, DWORD, DWORD, HANDLE, c_void_p, DWORD, DWORD, DWORD),
    SetWindowsHookExW=(HANDLE, c_int, c_void_p, HANDLE, DWORD),
    UnhookWindowsHookEx=(BOOL, HANDLE),
    WindowFromPoint=(HWND, POINT),
)
kernel32 = _library(
    "kernel32",
    blocks=True,
    CloseHandle=(BOOL, HANDLE),
    CreateEventW=(HANDLE, c_void_p, BOOL, BOOL, LPWSTR),
    GetModuleHandleW=(HANDLE, LPWSTR),
    OpenProcess=(HANDLE, DWORD, BOOL, DWORD),
    QueryFullProcessImageNameW=(BOOL, HANDLE, DWORD, LPWSTR, c_void_p),
    SetEvent=(BOOL, HANDLE),
)
imm32 = _library("imm32", blocks=True, ImmGetDefaultIMEWnd=(HWND, HWND))


def is_down(key: int) -> bool:
    return bool(queries.GetAsyncKeyState(key) & 0x8000)


def ask(window: int, message: int, first: object = 0, second: object = 0) -> int | None:
    """A window's answer, or None if its program is too busy. Never for the hook's thread."""
    answer = c_size_t()
    answered = user32.SendMessageTimeoutW(
        window, message, first, second, _ABORT_IF_HUNG, _PATIENCE_MS, ctypes.byref(answer)
    )
    return answer.value if answered else None
