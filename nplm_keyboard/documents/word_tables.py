"""Telling which columns of a table hold words, abbreviations and their expansions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest

from nplm_keyboard.documents.spreadsheets import SEPARATORS, Row, read_rows
from nplm_keyboard.documents.word_headings import (
    MOST_UNMARKED_TITLES,
    WORD_HEADINGS,
    Evidence,
    evidence_of_headings,
    has_unknown_headings,
    is_title,
    is_title_of_pairs,
    may_be_entry,
    named_columns,
    names_in,
    texts_in,
)
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.casing import key_of

HEADINGS = ("word", "expansion")  # of an export

_NUMBER = re.compile(r"(?!0\d)\d+(?:[,. ]\d{3})*(?:[.,]\d+)?(?:e-\d+)?%?", re.IGNORECASE)
_SHORTEST_PHONE_NUMBER = 7
_ADDRESS = re.compile(r"\w@\w+\.\w|://")
_MOST_TITLE_ROWS = 10
_REGIONAL = re.compile(r"[a-z]{2,3}[-_][A-Z][A-Za-z]{1,3}")
_LOCALE = re.compile(r"[a-z]{2,3}[-_][A-Za-z]{2,4}|[a-z]{2}|\d*")
GBOARD_MARK = re.compile(r"#\s*gboard dictionary", re.IGNORECASE)
_GBOARD_FORMAT = re.compile(rf"{GBOARD_MARK.pattern} format:", re.IGNORECASE)


@dataclass
class WordList:
    words: list[str] = field(default_factory=list)
    abbreviations: dict[str, str] = field(default_factory=dict)
    hidden: list[str] = field(default_factory=list)  # those that a spelling checker forbids
    problems: list[str] = field(default_factory=list)  # a sentence for each line left out


def table_with_headings(text: str) -> WordList | None:
    """None if no row near the top names the columns. A title may stand above that row."""
    tops = {separator: _filled_rows(text[:2000], separator) for separator in SEPARATORS}
    candidates = [
        (evidence, place, separator)
        for separator, top in tops.items()
        for place in range(min(len(top), _MOST_TITLE_ROWS))
        if (evidence := evidence_of_headings(top, place))
    ]
    if not candidates:
        return None

    def rank(candidate: tuple[Evidence, int, str]) -> tuple[int, int, int]:
        evidence, place, separator = candidate
        if evidence is not Evidence.LONE_NAME:
            return evidence, 0, -place
        return evidence, place, len(names_in(tops[separator][place]))  # `Words`, then `Word;`

    evidence, place, separator = max(candidates, key=rank)
    if evidence is Evidence.LONE_NAME and any(
        is_title_of_pairs(top[place:]) for top in tops.values()
    ):
        return None
    rows = _filled_rows(text, separator)
    above, number, names = _uncommented(rows[:place]), rows[place][0], names_in(rows[place])
    if (columns := named_columns(names)) is None:
        return _unclear_table(tr("The headings in line {0} do not say what to import.", number))
    short, long = columns
    found = entries_in(
        rows[place + 1 :], short, long, len(names), names[short] not in WORD_HEADINGS
    )
    is_doubtful = evidence is Evidence.ONE_NAME or any(map(may_be_entry, above))
    if above and len(texts_in(above[0])) == 1:
        above = above[1:]  # plainly a title, while any other row may have been an entry
    found.problems[:0] = _left_out(above, [rows[place]] if is_doubtful else [])
    return found


def table_without_headings(text: str, separator: str) -> WordList:
    rows = _uncommented(_filled_rows(text, separator))
    start = next((n for n, row in enumerate(rows) if len(texts_in(row)) > 1), 0)
    is_titled = start <= MOST_UNMARKED_TITLES and any(map(is_title, rows[:start]))
    titles = rows[:start] if is_titled else []  # or else they are words
    headings = [rows.pop(start)] if has_unknown_headings(rows[start:]) else []
    rows = rows[len(titles) :]
    filled = (n for _, cells in rows for n, cell in enumerate(cells or ()) if cell)
    short = min(filled, default=0)  # past empty columns
    long, width = short + 1, short + 2
    pairs = [cells for _, cells in rows if cells and len(cells) > long and all(cells[short:width])]
    left, right = ([cells[column] for cells in pairs] for column in (short, long))
    if _holds_counts(left) or _holds_counts(right):
        return _unclear_table(tr("A column holds numbers, which may be counts or text to type."))
    is_spaced = [any(" " in cell for cell in column) for column in (left, right)]
    # A stray comma widens one row; a column of notes widens them all.
    if len(pairs) > 1 and any(is_spaced) and len({len(cells) for cells in pairs}) == 1:
        width = len(pairs[0])
    # An abbreviation holds no space, and is no address.
    if is_spaced == [True, False] and not any(map(_ADDRESS.search, right)):
        short, long = long, short
    found = entries_in(rows, short, long, width)
    found.problems[:0] = _left_out(titles, headings)
    return found


def gboard_table(rows: list[Row]) -> WordList:
    """Its columns are a shortcut, which may be empty, a word and a language, unless moved."""
    names: list[str] = []
    body: list[Row] = []
    for number, cells in rows:
        line = "\t".join(cells or ()).strip()
        if named := _GBOARD_FORMAT.search(line):
            names = line.replace(named[0], "").split("\t")
        elif not line.startswith("# ") and not GBOARD_MARK.search(line):
            body.append((number, cells and [cell.strip() for cell in cells]))
    if {"shortcut", "word"} <= set(names):
        columns = [names.index("shortcut"), names.index("word")]
    else:
        columns = _gboard_columns([cells for _, cells in body if cells and any(cells)])
    pairs = (
        (number, cells and [dict(enumerate(cells)).get(column, "") for column in columns])
        for number, cells in body
    )
    return entries_in(pairs, needs_expansion=True)


def _gboard_columns(rows: list[list[str]]) -> list[int]:
    columns = list(zip_longest(*rows, fillvalue=""))

    def is_language(column: tuple[str, ...]) -> bool:
        return any(map(_REGIONAL.fullmatch, column)) and all(map(_LOCALE.fullmatch, column))

    def wordiness(place: int) -> int:
        return sum(bool(cell) + (" " in cell) for cell in columns[place])

    texts = [place for place, column in enumerate(columns) if not is_language(column)]
    used = [place for place in texts if any(columns[place])][:2]
    if len(used) < 2:
        return [len(columns), *used, 0][:2]  # words alone
    first, second = used
    # One stray line must not turn the whole table round.
    is_turned = wordiness(first) - wordiness(second) > len(rows) / 4
    return [second, first] if is_turned else used


def entries_in(
    rows: Iterable[Row],
    short: int = 0,
    long: int | None = 1,
    width: int = 2,
    needs_expansion: bool = False,
) -> WordList:
    """A row with one of its two cells filled is a word."""
    found = WordList()
    spellings: dict[str, str] = {}  # the first of each key, as the profile holds only one
    for number, cells in rows:
        if cells is None:
            found.problems.append(tr("Line {0} has a quotation mark out of place.", number))
            continue
        cell = dict(enumerate(cells))
        typed, text = cell.get(short, ""), "" if long is None else cell.get(long, "")
        if not all(map(_LOCALE.fullmatch, cells[width:])):
            found.problems.append(
                tr("Line {0} has too many columns. Put its text in quotation marks.", number)
            )
        elif typed and not text and needs_expansion:
            found.problems.append(tr("Line {0} has no expansion for “{1}”.", number, typed))
        elif not (typed and text):
            found.words += filter(None, (typed, text))
        elif (first := spellings.get(key_of(typed))) is None:
            spellings[key_of(typed)], found.abbreviations[typed] = typed, text
        elif found.abbreviations[first] != text:
            found.problems.append(
                tr("Line {0} gives “{1}” a second meaning. The first was kept.", number, typed)
            )
    return found


def _filled_rows(text: str, separator: str) -> list[Row]:
    return [row for row in read_rows(text, separator) if row[1] is None or any(row[1])]


def _uncommented(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not (row[1] and row[1][0][:2] == "# ")]


def _left_out(titles: list[Row], headings: list[Row]) -> list[str]:
    return [
        *(tr("Line {0} was taken for a title.", number) for number, _ in titles),
        *(tr("Line {0} was taken for headings.", number) for number, _ in headings),
    ]


def _unclear_table(cause: str) -> WordList:
    remedy = tr("Put the heading “Word” above words, or “Shortcut” and “Phrase” above pairs.")
    return WordList(problems=[f"{cause} {remedy}"])


def _holds_counts(column: list[str]) -> bool:
    """Its first cell may be a heading."""
    cells = column[1:] if len(column) > 2 else column
    is_numeric = all(map(_NUMBER.fullmatch, cells))
    return is_numeric and any(len(cell) < _SHORTEST_PHONE_NUMBER for cell in cells)
