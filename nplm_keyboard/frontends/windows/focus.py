"""The window that has the focus. Nothing here waits for another program."""

import ctypes
import os
from ctypes.wintypes import DWORD, POINT, RECT
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PureWindowsPath

from nplm_keyboard.frontends.windows.sight import Box
from nplm_keyboard.frontends.windows.win32 import GUITHREADINFO, kernel32, queries

# Remote desktops and virtual machines are among them, since any terminal may be inside.
_TERMINAL_CLASSES = frozenset(
    {"consolewindowclass", "cascadia_hosting_window_class", "virtualconsoleclass", "mintty"}
    | {"putty", "kitty", "vtwin32", "org.wezfurlong.wezterm", "ihwindowclass"}
)
_TERMINALS = frozenset(
    {"conhost", "openconsole", "windowsterminal", "alacritty", "wezterm-gui", "conemu", "conemu64"}
    | {"hyper", "tabby", "warp", "termius", "mobaxterm", "securecrt", "xshell", "powershell_ise"}
    | {"mstsc", "msrdc", "vmconnect", "virtualboxvm", "vmware", "vmplayer", "vncviewer"}
)
#: These run many programs under one name, so consent given to one would cover them all.
_HOSTS = frozenset(
    {"applicationframehost", "wwahost", "msedgewebview2", "dllhost", "rundll32", "mshta"}
    | {"java", "javaw", "python", "pythonw", "dotnet", "electron"}
)
_IN_MENU = 0x4 | 0x8 | 0x10
_GWL_STYLE, _GA_ROOT, _QUERY_LIMITED_INFORMATION = -16, 2, 0x1000
_EDIT_STYLES = 0xFFFF  # the other bits change with scroll bars and the like


@dataclass(frozen=True)
class Window:
    handle: int
    kind: str = ""  # its class, in small letters
    style: int = 0
    program: str = ""  # empty if it cannot be identified
    is_terminal: bool = False


def _foreground() -> GUITHREADINFO:
    info = GUITHREADINFO(ctypes.sizeof(GUITHREADINFO))
    queries.GetGUIThreadInfo(0, ctypes.byref(info))
    return info


def _class_of(handle: int) -> str:
    name = ctypes.create_unicode_buffer(256)
    queries.GetClassNameW(handle, name, len(name))
    return name.value.lower()


def _process_of(handle: int) -> int:
    process = DWORD()
    queries.GetWindowThreadProcessId(handle, ctypes.byref(process))
    return process.value


def is_ours(handle: int) -> bool:
    return _process_of(handle) == os.getpid()


@lru_cache(maxsize=16)
def _executable(process: int, handle: int) -> str:
    """`handle` keeps a later process with the same number from getting this answer."""
    opened = kernel32.OpenProcess(_QUERY_LIMITED_INFORMATION, False, process)
    if not opened:
        return ""
    path = ctypes.create_unicode_buffer(1024)
    kernel32.QueryFullProcessImageNameW(opened, 0, path, ctypes.byref(DWORD(len(path))))
    kernel32.CloseHandle(opened)
    return PureWindowsPath(path.value).stem.lower()


def describe(handle: int, kind: str, frame_kind: str, style: int, executable: str) -> Window:
    terminal = executable in _TERMINALS or not _TERMINAL_CLASSES.isdisjoint((kind, frame_kind))
    return Window(handle, kind, style, "" if executable in _HOSTS else executable, terminal)


def focused_window() -> Window | None:
    """None while a menu or the assistant itself takes the keys."""
    info = _foreground()
    handle = info.hwndFocus or info.hwndActive
    if not handle or info.flags & _IN_MENU or is_ours(handle):
        return None
    return describe(
        handle,
        _class_of(handle),
        _class_of(queries.GetAncestor(handle, _GA_ROOT)),
        queries.GetWindowLongW(handle, _GWL_STYLE) & _EDIT_STYLES,
        _executable(_process_of(handle), handle),
    )


def system_caret() -> Box | None:
    """None in a program that draws its own."""
    info = _foreground()
    corner = POINT(info.rcCaret.left, info.rcCaret.top)
    if not info.hwndCaret or not queries.ClientToScreen(info.hwndCaret, ctypes.byref(corner)):
        return None
    return Box(corner.x, corner.y, corner.x, corner.y + info.rcCaret.bottom - info.rcCaret.top)


def bottom_corner(window: Window) -> Box:
    """Where the list goes when nothing tells of the caret."""
    frame = RECT()
    queries.GetWindowRect(window.handle, ctypes.byref(frame))
    return Box(frame.left, frame.bottom, frame.left, frame.bottom)
