"""Naming what Qt lacks on Linux, where it would otherwise abort with a misleading message.

Run as a module, it prints the Debian packages to install.
"""

import ctypes
import os
import sys

from nplm_keyboard.system.errors import UserError

#: The libraries that Qt's wheel leaves to the system, and Debian's package for each.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
QT_PACKAGES = (*_ALWAYS.values(), *_FOR_X11.values())


def missing_packages(libraries: dict[str, str]) -> list[str]:
    missing = []
    for library, package in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    return missing


def check_system() -> None:
    if sys.platform != "linux":
        return
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    uses_x11 = chosen == "xcb" or not (chosen or os.environ.get("WAYLAND_DISPLAY"))
    if uses_x11 and not os.environ.get("DISPLAY"):
        raise UserError("The editor needs a desktop, but DISPLAY and WAYLAND_DISPLAY are unset.")
    if missing := missing_packages(_ALWAYS | _FOR_X11 if uses_x11 else _ALWAYS):
        raise UserError(
            "Qt needs system libraries that are missing; on Debian or Ubuntu run: "
            f"sudo apt-get install {' '.join(missing)}"
        )


if __name__ == "__main__" and sys.platform == "linux":
    print(*missing_packages(_ALWAYS | _FOR_X11))
