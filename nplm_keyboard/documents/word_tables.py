"""Telling which columns of a table hold words, abbreviations and their expansions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest

from nplm_keyboard.documents.spreadsheets import SEPARATORS, Row, read_rows
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.casing import key_of

HEADINGS = ("word", "expansion")  # of an export

_WORD_HEADINGS = ("word", "term")
# Names for the column of what is typed, the best first, and for the column of what it stands for.
_SHORT_HEADINGS = """abbreviation abbrev abbr shortcut shortform short shorthand trigger replace
    abkürzung kürzel abréviation raccourci abreviatura abbreviazione afkorting сокращение 缩写
    key code word term name""".split()  # noqa: SIM905
_LONG_HEADINGS = """expansion expandsto expandedtext replacement replacewith with phrase longform
    long fullform fulltext full meaning text snippet texte texto testo tekst текст 全文 value
    word""".split()  # noqa: SIM905
_MOST_TITLE_ROWS = 10
_MOST_UNMARKED_TITLES = 2  # with no headings below them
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
    found = [
        (columns, separator)
        for separator in SEPARATORS
        if (columns := _named_columns(_filled_rows(text[:2000], separator)))
    ]
    if not found:
        return None
    (place, short, long), separator = min(found, key=lambda entry: entry[0][2] is None)
    rows = _filled_rows(text, separator)
    names = _names(rows[place])
    return entries_in(
        rows[place + 1 :], short, long, len(names), names[short] not in _WORD_HEADINGS
    )


def table_without_headings(text: str, separator: str) -> WordList:
    rows = [row for row in _filled_rows(text, separator) if not (row[1] and row[1][0][:2] == "# ")]
    filled = [[n for n, cell in enumerate(cells or ()) if cell] for _, cells in rows]
    short = min((places[0] for places in filled if places), default=0)  # past empty columns
    long, width = short + 1, short + 2
    pairs = [cells for _, cells in rows if cells and len(cells) > long and all(cells[short:width])]
    spaced = [sum(" " in cells[column] for cells in pairs) for column in (short, long)]
    # A stray comma widens one row; a column of notes widens them all.
    if len(pairs) > 1 and any(spaced) and len({len(cells) for cells in pairs}) == 1:
        width = len(pairs[0])
    if spaced[0] and not spaced[1]:  # an abbreviation holds no space
        short, long = long, short
    titles = next((n for n, places in enumerate(filled) if len(places) > 1), 0)
    if titles > _MOST_UNMARKED_TITLES or not any(" " in "".join(c or ()) for _, c in rows[:titles]):
        titles = 0  # they are words
    found = entries_in(rows[titles:], short, long, width)
    found.problems[:0] = [tr("Line {0} was taken for a title.", line) for line, _ in rows[:titles]]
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


def _names(row: Row) -> list[str]:
    return [re.sub(r"[\W_]|s$", "", cell.lower()) for cell in row[1] or ()]


def _named_columns(rows: list[Row]) -> tuple[int, int, int | None] | None:
    """The row of headings, the column of what is typed, and that of its expansion."""

    def column(names: list[str], known: list[str], taken: int | None = None) -> int | None:
        places = (n for heading in known for n, name in enumerate(names) if name == heading)
        return next((place for place in places if place != taken), None)

    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        names = _names(row)
        if (short := column(names, _SHORT_HEADINGS)) is None:
            continue
        long = column(names, _LONG_HEADINGS, taken=short)
        if long is not None:
            return place, short, long
    names = _names(rows[0]) if rows else []
    short = column(names, [*_WORD_HEADINGS, "abbreviation"])
    return None if short is None else (0, short, None)
