"""Telling the title and headings of a table of words from its entries."""

import re
from enum import IntEnum

from nplm_keyboard.documents.spreadsheets import Row

WORD_HEADINGS = "word term wort wörter begriff mot terme palabra término 单词 词语".split()  # noqa: SIM905
# Names for the column of what is typed, the best first, and for the column of what it stands for.
_ABBREVIATION_HEADINGS = """abbreviation abbrev abbr shortcut shortform shorthand acronym abkürzung
    abkürzungen kürzel kurzform abréviation raccourci sigle abreviatura atajo sigla abbreviazione
    afkorting atalho abreviação förkortning forkortelse lyhenne skrót zkratka kısaltma сокращение
    缩写""".split()  # noqa: SIM905
_SHORT_HEADINGS = _ABBREVIATION_HEADINGS + "short trigger replace key code word term name".split()  # noqa: SIM905
_LONG_HEADINGS = """expansion expandsto expandedtext replacement replacewith with phrase longform
    long fullform fulltext full meaning text snippet texte texto testo tekst текст 全文 value
    word term standsfor langform frase content""".split()  # noqa: SIM905
# Beside an abbreviation these hold its expansion, but beside a word they only explain it.
_DEFINITION_HEADINGS = """definition description explanation bedeutung beschreibung définition
    expression signification definición descripción significado 含义 释义""".split()  # noqa: SIM905
_OTHER_HEADINGS = """note comment category tag type language locale source date id rank count
    frequency freq email emailaddress phone address firstname lastname surname notiz notizen anzahl
    nom remarque nombre nota 备注""".split()  # noqa: SIM905
_KNOWN_HEADINGS = {
    *WORD_HEADINGS,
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
MOST_UNMARKED_TITLES = 2  # with no headings below them


class Evidence(IntEnum):
    """That a row holds headings."""

    LONE_NAME = 1
    ONE_NAME = 2  # beside cells that are unknown
    TWO_NAMES = 3
    BOTH_COLUMNS = 4


def texts_in(row: Row) -> list[str]:
    return [cell for cell in row[1] or () if cell]


def names_in(row: Row) -> list[str]:
    return [re.sub(r"[\W_]|(?<!s)s$", "", cell.lower()) for cell in row[1] or ()]


def _column(names: list[str], known: list[str], taken: int | None = None) -> int | None:
    places = (n for heading in known for n, name in enumerate(names) if name == heading)
    return next((place for place in places if place != taken), None)


def _named_pair(names: list[str]) -> tuple[int, int] | None:
    if (short := _column(names, _SHORT_HEADINGS)) is None:
        return None
    definitions = [] if names[short] in (*WORD_HEADINGS, "name") else _DEFINITION_HEADINGS
    long = _column(names, _LONG_HEADINGS + definitions, taken=short)
    return None if long is None else (short, long)


def named_columns(names: list[str]) -> tuple[int, int | None] | None:
    """The column of what is typed, and that of its expansion."""
    if pair := _named_pair(names):
        return pair
    if (word := _column(names, WORD_HEADINGS)) is not None:
        return word, None
    short = _column(names, _ABBREVIATION_HEADINGS)
    others = [
        n for n, name in enumerate(names) if n != short and name not in ("", *_OTHER_HEADINGS)
    ]
    return (short, others[0]) if short is not None and len(others) == 1 else None


def evidence_of_headings(rows: list[Row], place: int) -> Evidence | None:
    row, above, below = rows[place], rows[:place], rows[place + 1 : place + 2]
    names = [name for name in names_in(row) if name]
    number, texts = row[0], texts_in(row)
    is_apart = bool(above and below) and above[-1][0] + 1 < number == below[0][0] - 1
    if len(texts) == 1:
        is_titled = TITLE.fullmatch(" ".join(texts_in(rows[0]))) and not texts[0].islower()
        is_titled = is_titled and all(map(is_title, above))
        is_on_top = not above or (place <= MOST_UNMARKED_TITLES and (is_apart or is_titled))
        is_named = "".join(names) in (*WORD_HEADINGS, "abbreviation")
        return Evidence.LONE_NAME if is_on_top and is_named else None
    follows_entry = any(map(may_be_entry, above))
    is_marked = is_apart or all(map(str.istitle, texts))
    if follows_entry and not is_marked and set(names) <= {*_EVERYDAY_HEADINGS}:
        return None
    if _named_pair(names):
        return Evidence.BOTH_COLUMNS
    if not names or _is_shortened(*texts[:2]):
        return None
    names_typed = not set(names).isdisjoint(WORD_HEADINGS + _ABBREVIATION_HEADINGS)
    if sum(name in _KNOWN_HEADINGS for name in names) > 1:
        return Evidence.TWO_NAMES if not follows_entry or (names_typed and is_marked) else None
    is_alike = len({text[0].isupper() for text in texts}) == 1  # unlike `MOT,annual car test`
    heads_table = is_alike and all(map(is_title, above))
    return Evidence.ONE_NAME if names_typed and heads_table and not follows_entry else None


def has_unknown_headings(rows: list[Row]) -> bool:
    """Whether the first row is made of capitalised labels, unlike the rows below it."""
    if len(rows) < 2 or len(labels := texts_in(rows[0])) < 2 or _is_shortened(*labels[:2]):
        return False
    if not all(
        label.replace(" ", "").isalpha() and label == label.capitalize() for label in labels
    ):
        return False
    names = names_in(rows[0])
    if not _KNOWN_HEADINGS.isdisjoint(names[1:]):
        return True
    if " " in labels[1] and names[0] not in _SHORT_HEADINGS:
        return False  # a phrase is likelier to be an expansion
    is_word = len(labels[0]) > 3 and labels[0].istitle()
    return is_word and not any(text.istitle() for row in rows[1:] for text in texts_in(row)[:1])


def _is_shortened(short: str, text: str) -> bool:
    """As in `wd,word`, where the letters of one cell come in order in the next."""
    letters = iter(text.lower())
    return short[0].lower() == text[0].lower() and all(one in letters for one in short.lower())


def may_be_entry(row: Row) -> bool:
    texts = texts_in(row)[:2]
    has_letters = all(any(map(str.isalpha, text)) for text in texts)
    return len(texts) == 2 and has_letters and not all(" " in text for text in texts)


def is_title(row: Row) -> bool:
    text = "".join(texts_in(row))
    return bool(
        " " in text or TITLE.fullmatch(text) or {*names_in(row)} & {*_ABBREVIATION_HEADINGS}
    )


def is_title_of_pairs(rows: list[Row]) -> bool:
    """`Words` above two filled columns names the table, and not its first column."""
    return len(rows) > 1 and is_title(rows[0]) and len(texts_in(rows[1])) > 1
