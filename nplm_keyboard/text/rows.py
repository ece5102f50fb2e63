"""Rows of tables and lists: their cells, and what one has in common with the next."""

import re

from nplm_keyboard.text.sentences import ends_sentence
from nplm_keyboard.text.tokeniser import count_words

#: Parts the cells of an imported row. It is a line end to all else, so each is stored as a line.
CELL_BREAK = "\x1e"

_CELL_MARK = re.compile(f"[|\t{CELL_BREAK}]")
_CSV_MARK = re.compile(r'(?<=[^\W\d])[,;](?=\w)|(?<=")[,;](?=")')
# These part columns too, but only in a line of short cells that is no sentence.
_PROSE_MARK = re.compile(r"(?<=\S)(?:[,;=]|:(?= )| [-–—=/](?= ))(?= *\S)")
_SMALL_WORDS = re.compile(r"[a-z]+(?: +[a-z]+)*")
_CELL_WORDS = 4

#: What a line shares with the next of its table or list: column marks, or a count of words.
Layout = set[str | int]
TERSE = "terse"  # in a layout: each cell is as short as a value


def is_brief(text: str) -> bool:
    return count_words(text) <= _CELL_WORDS


def is_row(line: str) -> bool:
    return bool(_CELL_MARK.search(line))


def are_rows(line: str, below: str) -> bool:
    """Whether two lines are of a table, and so no wrapped paragraph."""
    return all(is_row(one) or _CSV_MARK.search(one) for one in (line, below))


def cells_of(line: str) -> list[str]:
    """The filled ones, if it is a row. Commas may be prose's, so they part none."""
    cells = _CELL_MARK.split(line)
    return [one.strip() for one in cells if any(map(str.isalnum, one))] if len(cells) > 1 else []


def layout_of(line: str) -> Layout:
    layout: Layout = {*_CELL_MARK.findall(line)}
    if layout and all(count_words(cell) < _CELL_WORDS for cell in cells_of(line)):
        layout.add(TERSE)
    # Hasty prose also has commas with no space, but seldom as many in each line.
    layout.update(mark * line.count(mark) for mark in set(_CSV_MARK.findall(line)))
    marks = _PROSE_MARK.findall(line)
    if marks and not ends_sentence(line):
        *labels, value = _PROSE_MARK.split(line)
        if all(map(is_brief, labels)) and count_words(value) < _CELL_WORDS:
            layout.update(marks)
    if _SMALL_WORDS.fullmatch(line.rstrip()):
        layout.add(len(line.split()))
    return layout
