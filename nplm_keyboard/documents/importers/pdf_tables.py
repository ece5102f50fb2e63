"""Finding a PDF's tables by the gaps between their columns, as it marks no rows."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, combinations, pairwise

from pypdf import PageObject

from nplm_keyboard.documents.importers.tables import ROW_GOES_ON

_CELL = re.compile(r"\S+(?:(?: {1,2}|\t *)\S+)*")  # some programs give a tab for a space
_GAP = re.compile(r"\s+")
_WIDEST_SPACE = 10  # in characters, in a justified line
_MOST_CELLS = 24
_ROW_LINES = 6  # so many may stand between two rows, where a cell is wrapped

Cells = list[re.Match[str]]


def blocks(pages: Iterable[PageObject]) -> Iterator[tuple[str, bool]]:
    """Each row, with the lines that wrap from it, and each run of other lines; and if it is a row.

    The text is taken in reading order. The layout only says where to cut it, since it would mix
    two columns of prose.
    """
    lines: list[str] = []
    second_column = 0  # where it starts, while in a table
    for page in pages:
        text = page.extract_text()
        laid_out = _runs_of_cells(page) if text.strip() else {}
        for line in text.split("\n"):
            cells = laid_out.get(_without_spaces(line), [])
            is_row = sum(any(map(str.isalpha, cell[0])) for cell in cells) > 1  # unlike a bullet
            if is_row and 0 < second_column < cells[0].end():  # after a cell that is wrapped
                lines.append(ROW_GOES_ON)
            elif is_row or any(one.start() < second_column < one.end() for one in cells):
                yield "\n".join(lines), second_column > 0
                lines, second_column = [], cells[1].start() if is_row else 0
            lines.append(_cut(line, cells) if is_row else line)
    yield "\n".join(lines), second_column > 0


def _runs_of_cells(page: PageObject) -> dict[str, Cells]:
    """Each run of cells that stand side by side, by its text."""
    layout = ""
    with suppress(Exception):  # this mode fails on more files, whose text can still be read
        layout = page.extract_text(extraction_mode="layout")
    lines = [[*_CELL.finditer(line)][:_MOST_CELLS] for line in layout.split("\n") if line.strip()]
    runs: dict[str, Cells] = {}
    for place, cells in enumerate(lines):
        near = lines[max(0, place - _ROW_LINES) : place + 1 + _ROW_LINES]
        # Justified prose has wide gaps too, but they seldom form columns.
        is_aligned = any(other is not cells and _share_columns(cells, other) for other in near)
        for start, stop in combinations(range(len(cells) + 1), 2):
            run = cells[start:stop]
            if len(run) == 1 or (is_aligned and not _is_justified(run)):
                runs.setdefault(_without_spaces("".join(cell[0] for cell in run)), run)
    return runs


def _is_justified(run: Cells) -> bool:
    """Whether all its words stand about equally far apart, and not very far."""
    gaps = [*map(len, _GAP.findall(run[0].string, run[0].start(), run[-1].end()))]
    return len(gaps) > 1 and max(gaps) <= min(2 * min(gaps) + 1, _WIDEST_SPACE)


def _share_columns(one: Cells, other: Cells) -> bool:
    """Whether they have about as many gaps, and no cell of either bridges a gap of the other."""
    fewer, more = sorted((len(one), len(other)))
    return 1 < fewer >= more / 2 and not any(
        cell.start() < left.end() and right.start() < cell.end()
        for cells, rest in ((one, other), (other, one))
        for left, right in pairwise(cells)
        for cell in rest
    )


def _cut(line: str, cells: Cells) -> str:
    """With the line's own spaces, which the layout only estimates."""
    places = [place for place, character in enumerate(line) if not character.isspace()]
    ends = accumulate(len(_without_spaces(cell[0])) for cell in cells)
    edges = [0, *(places[end - 1] + 1 for end in ends)]
    return ROW_GOES_ON.join(line[start:stop] for start, stop in pairwise(edges))


def _without_spaces(text: str) -> str:
    return "".join(text.split())
