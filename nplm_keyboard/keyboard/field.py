"""What a front end supplies. Lengths and places are in code points."""

from dataclasses import dataclass
from enum import Enum, Flag, auto
from typing import Protocol, runtime_checkable


class Ability(Flag):
    READS_CONTEXT = auto()
    DELETES_BEHIND = auto()
    DELETES_AHEAD = auto()
    MOVES_CARET = auto()
    UNDOES = auto()  # an edit is one step of the field's own undo


class Origin(Enum):
    """Where the text came from that a field reports."""

    TYPED = auto()
    RESTORED = auto()  # by undo or redo
    OTHER = auto()  # opened, pasted or dropped


@dataclass(frozen=True)
class Edit:
    """Replace some characters on each side of the caret, then move it."""

    before: int = 0
    after: int = 0
    text: str = ""
    move: int = 0
    held: str = ""  # for a field that cannot delete: all that it should now show as provisional

    def apply(self, before: str, after: str) -> tuple[str, str]:
        """The text on each side of the caret afterwards."""
        start = before[: len(before) - self.before] + self.text
        whole, caret = start + after[self.after :], len(start) + self.move
        return whole[:caret], whole[caret:]

    def inverse(self, before: str, after: str) -> "Edit":
        """What takes back this edit of that text, if it does not move the caret backwards."""
        ahead = after[: self.after + self.move]
        behind = before[len(before) - self.before :]
        return Edit(len(self.text) + self.move, 0, behind + ahead, -len(ahead))


class Field(Protocol):
    @property
    def abilities(self) -> Ability: ...

    def around(self, before: int, after: int) -> tuple[str, str]:
        """Up to so many characters on each side of the caret."""

    def apply(self, edit: Edit) -> None: ...


@runtime_checkable
class OwnField(Field, Protocol):
    """A field of our own. It tells the keyboard of each move, and of each edit but `apply`'s."""

    def between(self, start: int, end: int) -> str: ...


@dataclass(frozen=True)
class Host:
    """What is known of a field in another program."""

    program: str = ""  # empty if it cannot be identified
    several_lines: bool = False  # only if that is known
    private: bool = False  # a password, PIN, terminal, address or number
    keys_overtake_edits: bool = False  # it may act on a key before the edit made for that key
    misses_clicks: bool = False  # the program reports none, and they cannot be watched for
