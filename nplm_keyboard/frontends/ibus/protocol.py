"""IBus's objects, as the variants that carry them over D-Bus."""

from collections.abc import Sequence
from typing import Any

from jeepney import DBusAddress, Message, new_signal

from nplm_keyboard.system.anywhere.daemon import BUS_NAME, ENGINE_NAME, TITLE

Variant = tuple[str, tuple[Any, ...]]

TELLS_TEXT, _BLOCKS = 1 << 5, 1 << 7  # among a program's capabilities
#: Free-form, letters and names. The other purposes are passwords, numbers, addresses and terminals.
WORD_PURPOSES = (0, 1, 7)
PRIVATE_HINT = 1 << 11 | 1 << 12  # private, or hidden
_SYSTEM_ORIENTATION = 2
_UNDERLINE = 1
_COMMIT_WHEN_LEFT = 1


def blocks(capabilities: int, version: str) -> bool:
    """Whether a program does nothing else until a key is answered. One IBus has it backwards."""
    return bool(capabilities & _BLOCKS) != (version == "1.5.27")


def _object(kind: str, signature: str, *fields: object) -> Variant:
    return f"(sa{{sv}}{signature})", (f"IBus{kind}", {}, *fields)


def text(string: str, underlined: bool = False) -> Variant:
    marks = [_object("Attribute", "uuuu", _UNDERLINE, 1, 0, len(string))] if underlined else []
    return _object("Text", "sv", string, _object("AttrList", "av", marks))


def string_of(variant: Variant) -> str:
    return str(variant[1][2])


def component(icon: str) -> Variant:
    # The layout "default" is whichever the writer has.
    about = (ENGINE_NAME, TITLE, TITLE, "other", "MIT", "", icon, "default", 0, "", "N")
    engine = _object("EngineDesc", "ssssssssussssssss", *about, *[""] * 6)
    return _object("Component", "ssssssssavav", BUS_NAME, TITLE, *[""] * 6, [], [engine])


def menu_item(key: str, label: str, checked: bool | None, usable: bool) -> Variant:
    """With `checked` None it is a command, and otherwise a switch."""
    kind, nothing = int(checked is not None), text("")
    fields = (key, kind, text(label), "", text(label), usable, True, int(bool(checked)))
    return _object("Property", "suvsvbbuvv", *fields, _object("PropList", "av", []), nothing)


class Signals:
    """What the engine at one path can tell the program and the desktop's panel."""

    def __init__(self, path: str) -> None:
        self._address = DBusAddress(path, interface="org.freedesktop.IBus.Engine")

    def _signal(self, name: str, signature: str | None = None, *body: object) -> Message:
        return new_signal(self._address, name, signature, body)

    def commit(self, string: str) -> Message:
        return self._signal("CommitText", "v", text(string))

    def preedit(self, string: str) -> Message:
        shown = text(string, underlined=True), len(string), bool(string), _COMMIT_WHEN_LEFT
        return self._signal("UpdatePreeditText", "vubu", *shown)

    def delete(self, before: int, after: int) -> Message:
        return self._signal("DeleteSurroundingText", "iu", -before, before + after)

    def forward(self, keysym: int, keycode: int, state: int) -> Message:
        return self._signal("ForwardKeyEvent", "uuu", keysym, keycode, state)

    def ask_for_text(self) -> Message:
        return self._signal("RequireSurroundingText")

    def show_list(self, labels: Sequence[str], words: Sequence[str], marked: int | None) -> Message:
        layout = len(words), marked or 0, marked is not None, False, _SYSTEM_ORIENTATION
        columns = [*map(text, words)], [*map(text, labels)]
        table = _object("LookupTable", "uubbiavav", *layout, *columns)
        return self._signal("UpdateLookupTable", "vb", table, True)

    def hide_list(self) -> Message:
        return self._signal("HideLookupTable")

    def menu(self, items: list[Variant]) -> Message:
        return self._signal("RegisterProperties", "v", _object("PropList", "av", items))
