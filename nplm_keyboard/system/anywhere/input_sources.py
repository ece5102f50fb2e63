"""The desktop's list of input sources, which Super+Space goes through."""

import ast
import os
import subprocess
from dataclasses import dataclass

from nplm_keyboard.system.anywhere.daemon import ENGINE_NAME


@dataclass(frozen=True)
class Switcher:
    schema: str
    key: str
    entry: object

    def _gsettings(self, verb: str, *value: str) -> str:
        command = ["gsettings", verb, self.schema, self.key, *value]
        try:
            return subprocess.run(command, capture_output=True, text=True).stdout.strip()
        except FileNotFoundError:
            return ""

    def _entries(self) -> list[object]:
        printed = self._gsettings("get")  # an empty list is led by its type, such as "@as []"
        return list(ast.literal_eval(printed)) if printed.startswith("[") else []

    def holds_engine(self) -> bool:
        return self.entry in self._entries()

    def add_engine(self) -> None:
        if self.entry not in (entries := self._entries()):
            self._gsettings("set", repr([*entries, self.entry]))

    def remove_engine(self) -> None:
        if self.entry in (entries := self._entries()):
            self._gsettings("set", repr([entry for entry in entries if entry != self.entry]))


GNOME = Switcher("org.gnome.desktop.input-sources", "sources", ("ibus", ENGINE_NAME))
IBUS_PANEL = Switcher("org.freedesktop.ibus.general", "preload-engines", ENGINE_NAME)
_REMEMBERED = (
    Switcher(GNOME.schema, "mru-sources", GNOME.entry),
    Switcher(IBUS_PANEL.schema, "engines-order", IBUS_PANEL.entry),
)


def desktops_switcher() -> Switcher:
    desktops = os.environ.get("XDG_CURRENT_DESKTOP", "").upper().split(":")
    return GNOME if "GNOME" in desktops else IBUS_PANEL


def remove_everywhere() -> None:
    for switcher in (GNOME, IBUS_PANEL, *_REMEMBERED):
        switcher.remove_engine()
