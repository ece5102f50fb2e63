"""Keeping a table's rows together, so that a column of secrets can be recognised."""

import re
from collections.abc import Iterable, Iterator

from nplm_keyboard.text.secrets import secret_spans

#: A reader gives each of these non-characters as a line of its own.
ROW_START, CELL_END, ROW_END = "\ufdd1", "\ufdd2", "\ufdd3"
#: Ends a line whose row goes on. It is white space, so the rules for mail look past it.
ROW_GOES_ON = "\x1f"
_LONE_CELL = ROW_GOES_ON * 2
_BREAK_IN_ROW = re.compile(f"(?<={ROW_GOES_ON})(?<!{_LONE_CELL})\n")
_EMPTY_CELL = f"{ROW_GOES_ON}|"  # a tab at a line's end would not be seen
_COLUMN_MARK = re.compile(r'[\t|]|[^\W\d][,;]\w|"[,;]"')


def are_rows(line: str, below: str) -> bool:
    """Whether two typed lines are of a table, and so no wrapped paragraph."""
    return bool(_COLUMN_MARK.search(line) and _COLUMN_MARK.search(below))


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
        elif line.strip():
            kept.append(line)
    return kept


def _mark_row(lines: list[str], start: int) -> None:
    if start == len(lines) - 1 and not lines[start].endswith(ROW_GOES_ON):
        lines[start] += _LONE_CELL
    for place in range(start, len(lines) - 1):
        if lines[place].endswith(ROW_GOES_ON):  # a table inside has rows of its own
            break
        lines[place] += ROW_GOES_ON


def row_cells(text: str) -> Iterator[list[str]]:
    """The cells of each row. Any other line is a row of one."""
    return (row.split(ROW_GOES_ON) for row in _BREAK_IN_ROW.sub("", text).splitlines())


def lay_out(rows: Iterable[list[str]]) -> str:
    """Near a secret a row is one line, with tabs. Elsewhere each cell is a paragraph."""
    text = "\n".join(filter(None, map(_row_line, rows)))
    if ROW_GOES_ON not in text and "\t" not in text:
        return text
    tabbed = text.replace(ROW_GOES_ON, "\t")
    pieces, done = [], 0
    for span in secret_spans(tabbed):
        if span.stop > done:
            start = max(done, text.rfind("\n", done, span.start))
            end = text.find("\n", span.stop) % (len(text) + 1)
            pieces += [_as_paragraphs(text[done:start]), tabbed[start:end]]
            done = end
    return "".join([*pieces, _as_paragraphs(text[done:])])


def _row_line(cells: list[str]) -> str:
    filled = list(filter(None, cells))
    return filled[0] + _EMPTY_CELL if len(cells) > len(filled) == 1 else ROW_GOES_ON.join(filled)


def _as_paragraphs(text: str) -> str:
    text = re.sub(f"(?m){re.escape(_EMPTY_CELL)}$", "", text)
    return text.replace(ROW_GOES_ON, "\n").replace("\t", " ")
