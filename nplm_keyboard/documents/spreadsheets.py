"""Tables as spreadsheets save and open them: CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

SEPARATORS = "\t,;|"
_SAMPLE_LINES = 200
_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?$', re.MULTILINE)  # Excel's own
_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")
# The letters that a number, a date or a time may hold.
_PART_OF_NUMBER = re.compile(
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?|[ap]m|[et]",
    re.IGNORECASE,
)

Row = tuple[int, list[str] | None]  # its line's number, and its cells if its quotes are sound


def separator_of(text: str) -> str | None:
    """The mark that splits the most lines in two, or failing that, into more."""
    if declared := _SEPARATOR_LINE.match(text):
        return declared[1]
    sample = "\n".join(text.lstrip().split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES])

    def splits(separator: str) -> tuple[int, int]:
        rows = [cells for _, cells in read_rows(sample, separator) if cells and len(cells) > 1]
        # Where two marks split every line, one is in the text: `omw;Sorry, on my way`.
        return len(rows), -sum(len(cells[0]) or 99 for cells in rows)

    best = max(SEPARATORS, key=splits)
    return best if splits(best)[0] else None


def read_rows(text: str, separator: str) -> Iterator[Row]:
    """A row with a stray quote costs only its first line."""
    lines = _SEPARATOR_LINE.sub("", text).split("\n")
    place = 0
    while place < len(lines):
        start = place
        rest = (lines[number] + "\n" for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield place + 1, [_unguarded(cell.strip()) for cell in cells]
                place = start + reader.line_num
        except csv.Error:
            yield place + 1, None
            place += 1


def table_text(rows: Iterable[Sequence[str]], separator: str) -> str:
    """A spreadsheet opens each cell as text, never as a formula, a number or a date."""
    text = io.StringIO()
    # A spreadsheet may split a CSV file at semicolons too, unless they are in quotes.
    writer = csv.writer(
        text, delimiter=separator, quoting=csv.QUOTE_MINIMAL if separator == "\t" else csv.QUOTE_ALL
    )
    writer.writerows(["'" * _needs_guard(cell) + cell for cell in row] for row in rows)
    return text.getvalue()


def _needs_guard(cell: str) -> bool:
    bare = cell.lstrip("'")
    if bare.startswith(_FORMULA_STARTS) or bare.lower() in ("true", "false"):
        return True
    has_digit = re.search(r"\d", bare) is not None
    return has_digit and not any(map(str.isalpha, _PART_OF_NUMBER.sub("", bare)))


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell
