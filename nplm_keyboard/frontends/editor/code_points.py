"""Places in a document, which Qt counts in UTF-16 units and the keyboard in code points."""

import re
from bisect import bisect_left

_WIDE = re.compile("[\U00010000-\U0010ffff]")


def qt_length(text: str) -> int:
    """An emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class CodePoints:
    def __init__(self) -> None:
        self.length = 0
        self._wide: list[int] = []  # the places of the characters that take two units

    def to_qt(self, place: int) -> int:
        return place + bisect_left(self._wide, place)

    def from_qt(self, position: int) -> int:
        wide = self._wide
        return position - bisect_left(range(len(wide)), position, key=lambda n: wide[n] + n)

    def replace(self, start: int, removed: int, added: str) -> None:
        shift, first = len(added) - removed, bisect_left(self._wide, start)
        later = self._wide[bisect_left(self._wide, start + removed) :]
        new = [start + match.start() for match in _WIDE.finditer(added)]
        self._wide[first:] = new + [place + shift for place in later]
        self.length += shift
