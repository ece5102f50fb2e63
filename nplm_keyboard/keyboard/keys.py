"""A key press, as every front end describes it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Flag, auto


class Modifier(Flag):
    CTRL = auto()
    ALT = auto()
    META = auto()
    SHIFT = auto()
    KEYPAD = auto()


#: The names of the keys that move the caret.
MOVES = ("Left", "Right", "Up", "Down", "Home", "End", "PgUp", "PgDown")
_COMMAND = Modifier.CTRL | Modifier.ALT | Modifier.META
_NONE = Modifier(0)
_PREFIXES = {
    Modifier.CTRL: "Ctrl+",
    Modifier.ALT: "Alt+",
    Modifier.META: "Meta+",
    Modifier.SHIFT: "Shift+",
    Modifier.KEYPAD: "Num+",
}


@dataclass(frozen=True)
class Key:
    name: str  # "F1", "Tab", "Enter", "Backspace", "Esc", "Left"; a character in upper case
    text: str = ""  # what it types. With AltGr or Option, the modifiers hold no CTRL or ALT
    modifiers: Modifier = _NONE
    repeat: bool = False  # it is being held down
    #: Makes the field act on the key as usual, at a later time.
    resend: Callable[[], object] | None = field(default=None, compare=False)

    @classmethod
    def named(cls, chord: str) -> "Key":
        """The key that `chord` writes, in any letter case and order of modifiers."""
        modifiers, name = _NONE, chord.strip()
        while found := [m for m, p in _PREFIXES.items() if name.lower().startswith(p.lower())]:
            modifiers |= found[0]
            name = name[len(_PREFIXES[found[0]]) :]
        return cls(name, modifiers=modifiers)

    @property
    def chord(self) -> str:
        """As the settings write it: `F1`, `Ctrl+3`, `Num+0`."""
        return "".join(_PREFIXES[modifier] for modifier in self.modifiers) + self.name

    @property
    def is_shortcut(self) -> bool:
        return bool(self.modifiers & _COMMAND)

    @property
    def typed(self) -> str:
        """The text that it enters, with a line end for Enter."""
        if self.is_shortcut:
            return ""
        return "\n" if self.name == "Enter" else self.text
