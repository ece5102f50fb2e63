"""What can be told of the place that has the focus."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_LINE_BREAK = re.compile(r"\r\n?|[\v\u2028\u2029]")


class Box(NamedTuple):
    """In the screen's own pixels."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class Sight:
    """By default, a place where the assistant stands down."""

    takes_prose: bool = False  # False for a password, a number, a terminal, a button…
    element: tuple[int, ...] = ()  # tells apart the fields that share a window, as on a web page
    several_lines: bool = False
    tells_text: bool = False
    # The rest changes while the field stays the same.
    around: tuple[str, str] | None = field(default=None, compare=False, repr=False)
    selecting: bool = field(default=False, compare=False)
    caret: Box | None = field(default=None, compare=False)


def plain_lines(text: str) -> str:
    return _LINE_BREAK.sub("\n", text)
