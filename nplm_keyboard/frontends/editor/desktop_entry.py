"""The Linux desktop's menu entry and icon."""

import sys
from pathlib import Path

import platformdirs

from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.bundled import RESOURCES
from nplm_keyboard.system.errors import UserError, reason
from nplm_keyboard.system.launching import desktop_command

NAME = "nplm-keyboard"


def install() -> Path:
    if sys.platform in ("win32", "darwin"):
        raise UserError("Desktop entries are for Linux; make a shortcut to nplm-keyboard instead.")
    data = platformdirs.user_data_path()
    entry = data / "applications" / f"{NAME}.desktop"
    template = (RESOURCES / entry.name).read_text(encoding="utf-8")
    files = {
        entry: template.format(command=desktop_command()).encode(),
        data / "icons/hicolor/scalable/apps" / f"{NAME}.svg": (RESOURCES / "icon.svg").read_bytes(),
    }
    for path, content in files.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
        except OSError as error:
            raise UserError(f"Cannot write {path}: {reason(error)}.") from error
    return entry
