"""Telling which columns of a table hold words, abbreviations and their expansions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import zip_longest

from nplm_keyboard.documents.spreadsheets import SEPARATORS, Row, read_rows
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.casing import key_of

HEADINGS = ("word", "expansion")  # of an export

_WORD_HEADINGS = "word term wort wörter begriff mot terme palabra término 单词 词语".split()  # noqa: SIM905
# Names for the column of what is typed, the best first, and for the column of what it stands for.
_ABBREVIATION_HEADINGS = """abbreviation abbrev abbr shortcut shortform shorthand acronym abkürzung
    abkürzungen kürzel kurzform abréviation raccourci sigle abreviatura atajo sigla abbreviazione
    afkorting сокращение 缩写""".split()  # noqa: SIM905
_SHORT_HEADINGS = _ABBREVIATION_HEADINGS + "short trigger replace key code word term name".split()  # noqa: SIM905
_LONG_HEADINGS = """expansion expandsto expandedtext replacement replacewith with phrase longform
    long fullform fulltext full meaning text snippet texte texto testo tekst текст 全文 value
    word standsfor langform frase content""".split()  # noqa: SIM905
# Beside an abbreviation these hold its expansion, but beside a word they only explain it.
_DEFINITION_HEADINGS = """definition description explanation bedeutung beschreibung définition
    expression signification definición descripción significado 含义 释义""".split()  # noqa: SIM905
_OTHER_HEADINGS = """note comment category tag type language locale source date id rank count
    frequency freq email emailaddress phone address firstname lastname surname notiz notizen anzahl
    nom remarque nombre nota 备注""".split()  # noqa: SIM905
_KNOWN_HEADINGS = {
    *_WORD_HEADINGS,
    *_SHORT_HEADINGS,
    *_LONG_HEADINGS,
    *_DEFINITION_HEADINGS,
    *_OTHER_HEADINGS,
}
# Headings that an entry may be made of, too: `short,long`.
_EVERYDAY_HEADINGS = """abbr abbrev short long full key code word term name text phrase value
    meaning replace with trigger content""".split()  # noqa: SIM905
TITLE = re.compile(
    r".*\w[:：]|(?:\w+ ){0,3}(?:names|words|terms|word ?list|vocabulary|dictionary|glossary)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?!0\d)\d+(?:[,. ]\d{3})*(?:[.,]\d+)?(?:e-\d+)?%?", re.IGNORECASE)
_SHORTEST_PHONE_NUMBER = 7
_ADDRESS = re.compile(r"\w@\w+\.\w|://")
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


class _Evidence(IntEnum):
    """That a row holds headings."""

    LONE_NAME = 1
    ONE_NAME = 2  # beside cells that are unknown
    TWO_NAMES = 3
    BOTH_COLUMNS = 4


def table_with_headings(text: str) -> WordList | None:
    """None if no row near the top names the columns. A title may stand above that row."""
    tops = {separator: _filled_rows(text[:2000], separator) for separator in SEPARATORS}
    candidates = [
        (evidence, place, separator)
        for separator, top in tops.items()
        for place in range(min(len(top), _MOST_TITLE_ROWS))
        if (evidence := _evidence_of_headings(top, place))
    ]
    if not candidates:
        return None

    def rank(candidate: tuple[_Evidence, int, str]) -> tuple[int, int, int]:
        evidence, place, separator = candidate
        if evidence is not _Evidence.LONE_NAME:
            return evidence, 0, -place
        return evidence, place, len(_names(tops[separator][place]))  # `Words`, then `Word;`

    evidence, place, separator = max(candidates, key=rank)
    if evidence is _Evidence.LONE_NAME and any(
        _is_title_of_pairs(top[place:]) for top in tops.values()
    ):
        return None
    rows = _filled_rows(text, separator)
    above, number, names = _uncommented(rows[:place]), rows[place][0], _names(rows[place])
    if (columns := _named_columns(names)) is None:
        return _unclear_table(tr("The headings in line {0} do not say what to import.", number))
    short, long = columns
    found = entries_in(
        rows[place + 1 :], short, long, len(names), names[short] not in _WORD_HEADINGS
    )
    is_doubtful = evidence is _Evidence.ONE_NAME or any(map(_may_be_entry, above))
    if above and len(_texts(above[0])) == 1:
        above = above[1:]  # plainly a title, while any other row may have been an entry
    found.problems[:0] = _left_out(above, [rows[place]] if is_doubtful else [])
    return found


def table_without_headings(text: str, separator: str) -> WordList:
    rows = _uncommented(_filled_rows(text, separator))
    start = next((n for n, row in enumerate(rows) if len(_texts(row)) > 1), 0)
    is_titled = start <= _MOST_UNMARKED_TITLES and any(map(_is_title, rows[:start]))
    titles = rows[:start] if is_titled else []  # or else they are words
    headings = [rows.pop(start)] if _has_unknown_headings(rows[start:]) else []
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


def _texts(row: Row) -> list[str]:
    return [cell for cell in row[1] or () if cell]


def _names(row: Row) -> list[str]:
    return [re.sub(r"[\W_]|(?<!s)s$", "", cell.lower()) for cell in row[1] or ()]


def _left_out(titles: list[Row], headings: list[Row]) -> list[str]:
    return [
        *(tr("Line {0} was taken for a title.", number) for number, _ in titles),
        *(tr("Line {0} was taken for headings.", number) for number, _ in headings),
    ]


def _unclear_table(cause: str) -> WordList:
    remedy = tr("Put the heading “Word” above words, or “Shortcut” and “Phrase” above pairs.")
    return WordList(problems=[f"{cause} {remedy}"])


def _column(names: list[str], known: list[str], taken: int | None = None) -> int | None:
    places = (n for heading in known for n, name in enumerate(names) if name == heading)
    return next((place for place in places if place != taken), None)


def _named_pair(names: list[str]) -> tuple[int, int] | None:
    if (short := _column(names, _SHORT_HEADINGS)) is None:
        return None
    definitions = [] if names[short] in (*_WORD_HEADINGS, "name") else _DEFINITION_HEADINGS
    long = _column(names, _LONG_HEADINGS + definitions, taken=short)
    return None if long is None else (short, long)


def _named_columns(names: list[str]) -> tuple[int, int | None] | None:
    """The column of what is typed, and that of its expansion."""
    if pair := _named_pair(names):
        return pair
    if (word := _column(names, _WORD_HEADINGS)) is not None:
        return word, None
    short = _column(names, _ABBREVIATION_HEADINGS)
    others = [
        n for n, name in enumerate(names) if n != short and name not in ("", *_OTHER_HEADINGS)
    ]
    return (short, others[0]) if short is not None and len(others) == 1 else None


def _evidence_of_headings(rows: list[Row], place: int) -> _Evidence | None:
    row, above, below = rows[place], rows[:place], rows[place + 1 : place + 2]
    names = [name for name in _names(row) if name]
    number, texts = row[0], _texts(row)
    is_apart = bool(above and below) and above[-1][0] + 1 < number == below[0][0] - 1
    if len(texts) == 1:
        is_titled = TITLE.fullmatch(" ".join(_texts(rows[0]))) and not texts[0].islower()
        is_on_top = not above or (place <= _MOST_UNMARKED_TITLES and (is_apart or is_titled))
        is_named = "".join(names) in (*_WORD_HEADINGS, "abbreviation")
        return _Evidence.LONE_NAME if is_on_top and is_named else None
    follows_entry = any(map(_may_be_entry, above))
    is_marked = is_apart or all(map(str.istitle, texts))
    if follows_entry and not is_marked and set(names) <= {*_EVERYDAY_HEADINGS}:
        return None
    if _named_pair(names):
        return _Evidence.BOTH_COLUMNS
    if not names or _is_shortened(*texts[:2]):
        return None
    names_typed = not set(names).isdisjoint(_WORD_HEADINGS + _ABBREVIATION_HEADINGS)
    if sum(name in _KNOWN_HEADINGS for name in names) > 1:
        return _Evidence.TWO_NAMES if not follows_entry or (names_typed and is_marked) else None
    heads_table = all(map(_is_title, above))
    return _Evidence.ONE_NAME if names_typed and heads_table and not follows_entry else None


def _has_unknown_headings(rows: list[Row]) -> bool:
    """Whether the first row is made of capitalised labels, unlike the rows below it."""
    if len(rows) < 2 or len(labels := _texts(rows[0])) < 2 or _is_shortened(*labels[:2]):
        return False
    if not all(
        label.replace(" ", "").isalpha() and label == label.capitalize() for label in labels
    ):
        return False
    if not _KNOWN_HEADINGS.isdisjoint(_names(rows[0])[1:]):
        return True
    is_word = len(labels[0]) > 3 and labels[0].istitle()
    return is_word and not any(text.istitle() for row in rows[1:] for text in _texts(row)[:1])


def _is_shortened(short: str, text: str) -> bool:
    """As in `wd,word`, where the letters of one cell come in order in the next."""
    letters = iter(text.lower())
    return short[0].lower() == text[0].lower() and all(one in letters for one in short.lower())


def _may_be_entry(row: Row) -> bool:
    texts = _texts(row)[:2]
    has_letters = all(any(map(str.isalpha, text)) for text in texts)
    return len(texts) == 2 and has_letters and not all(" " in text for text in texts)


def _is_title(row: Row) -> bool:
    text = "".join(_texts(row))
    return bool(" " in text or TITLE.fullmatch(text) or {*_names(row)} & {*_ABBREVIATION_HEADINGS})


def _is_title_of_pairs(rows: list[Row]) -> bool:
    """`Words` above two filled columns names the table, and not its first column."""
    return len(rows) > 1 and _is_title(rows[0]) and len(_texts(rows[1])) > 1


def _holds_counts(column: list[str]) -> bool:
    """Its first cell may be a heading."""
    cells = column[1:] if len(column) > 2 else column
    is_numeric = all(map(_NUMBER.fullmatch, cells))
    return is_numeric and any(len(cell) < _SHORTEST_PHONE_NUMBER for cell in cells)
