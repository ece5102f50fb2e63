"""Joining the lines that a program broke, and keeping those that the writer did."""

import re
from itertools import pairwise

from nplm_keyboard.text.marks import SENTENCE_ENDS
from nplm_keyboard.text.rows import are_rows
from nplm_keyboard.text.segmenting import is_unspaced, takes_no_space

_SHORTEST_WRAPPED = 40  # columns
_WIDTHS = range(60, 101)  # at which programs wrap
_PARAGRAPH_ENDS = (*SENTENCE_ENDS, ":", "：")
_WORD_FIRST = re.compile(r"""["“‘'(«]?(?!\d+[.)]\s)\w""")  # and no bullet or item number


def unwrap(text: str) -> str:
    """Join the lines of hard-wrapped paragraphs."""
    lines = [line.strip() for line in text.replace("\xad\n", "").splitlines()]
    width = max([_WIDTHS[0], *(len(line) for line in lines if len(line) in _WIDTHS)])
    return "".join(line + _joint(line, below, width) for line, below in pairwise([*lines, ""]))


def _joint(line: str, below: str, width: int) -> str:
    if not line or line.endswith(_PARAGRAPH_ENDS) or not _WORD_FIRST.match(below):
        return "\n"
    if are_rows(line, below):
        return "\n"
    if takes_no_space(line[-1]) and is_unspaced(below[0]):
        return "" if len(line) >= 0.6 * _SHORTEST_WRAPPED else "\n"  # each fills two columns
    if len(line) < _SHORTEST_WRAPPED:
        return "\n"
    # A capital may begin a new line, such as a name below a last sentence that has no stop.
    no_room = len(line) <= width < 1.15 * (len(line) + 1 + len(below.split()[0]))
    return " " if below[0].islower() or no_room else "\n"


def unflow(text: str, *, delete_space: bool) -> str:
    """Undo format=flowed (RFC 3676), in which a space at a line's end marks a soft break."""
    pieces, open_depth = [], None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        content = line[depth:].removeprefix(" ")
        if depth != open_depth or content == "-- ":
            pieces.append("\n" + "> " * bool(depth))
        is_soft = content.endswith(" ") and content != "-- " and not content.isspace()
        pieces.append(content[:-1] if is_soft and delete_space else content)
        open_depth = depth if is_soft else None
    return "".join(pieces)[1:]
