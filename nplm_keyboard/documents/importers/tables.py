"""Keeping a table's rows together, so that a column of secrets can be recognised."""

import re
from collections.abc import Iterable, Iterator

from nplm_keyboard.text.rows import CELL_BREAK, are_rows

#: A reader gives each of these non-characters as a line of its own.
ROW_START, CELL_END, ROW_END, TABLE_END = "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd7"
#: Ends a line whose row goes on. It is white space, so the rules for mail look past it.
ROW_GOES_ON = "\x1f"
#: Ends a line that is a whole row.
LONE_CELL = ROW_GOES_ON * 2
_BREAK_IN_ROW = re.compile(f"(?<={ROW_GOES_ON})(?<!{LONE_CELL})\n")


def mark_rows(lines: Iterable[str]) -> list[str]:
    """A row with one cell only lays out a page, unless it follows a row with more."""
    kept: list[str] = []
    open_rows: list[list[int]] = []  # where each starts, and where its filled cells end
    table_end = -1
    for line in lines:
        if line == ROW_START:
            open_rows.append([len(kept)])
        elif line == CELL_END:
            if open_rows and open_rows[-1][-1] < len(kept):
                open_rows[-1].append(len(kept))
        elif line == ROW_END:
            start, *cells = open_rows.pop() if open_rows else [len(kept)]
            if len(cells) > 1 or (cells and start == table_end):
                _mark_row(kept, start)
                table_end = len(kept)
        elif line == TABLE_END:
            if table_end == len(kept) and not open_rows:
                kept.append("")
                table_end += 1
        elif line.strip():
            kept.append(line)
    return kept


def _mark_row(lines: list[str], start: int) -> None:
    if start == len(lines) - 1 and not lines[start].endswith(ROW_GOES_ON):
        lines[start] += LONE_CELL
    for place in range(start, len(lines) - 1):
        if lines[place].endswith(ROW_GOES_ON):  # a table inside has rows of its own
            break
        lines[place] += ROW_GOES_ON


def row_cells(text: str) -> Iterator[list[str]]:
    """The cells of each row. Any other line is a row of one."""
    return (row.split(ROW_GOES_ON) for row in _BREAK_IN_ROW.sub("", text).splitlines())


def lay_out(rows: Iterable[list[str]]) -> str:
    """A row a line. An empty line is kept only between two tables."""
    lines: list[str] = []
    is_apart = False
    for line in map(_row_line, rows):
        if line:
            if is_apart and lines and are_rows(lines[-1], line):
                lines.append("")
            lines.append(line)
        is_apart = not line
    return "\n".join(lines)


def _row_line(cells: list[str]) -> str:
    filled = list(filter(None, cells))
    return CELL_BREAK.join(filled) + CELL_BREAK * (len(cells) > len(filled) == 1)


def as_paragraphs(text: str) -> str:
    """Text that was laid out, with each cell on a line of its own."""
    return "\n".join(filter(None, text.splitlines())).replace("\t", " ")
