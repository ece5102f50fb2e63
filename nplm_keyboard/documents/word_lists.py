"""Lists of words and abbreviations, as other keyboards, spelling checkers and people keep them."""

import io
import os
import re
import unicodedata
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from nplm_keyboard.documents.spreadsheets import (
    SEPARATORS,
    Row,
    read_rows,
    separator_of,
    table_text,
)
from nplm_keyboard.system.atomic import OWNER_ONLY, write_atomically
from nplm_keyboard.system.errors import DocumentError, reason
from nplm_keyboard.system.reading import BYTE_ORDER_MARK, MEGABYTE, plain_text, read_bytes
from nplm_keyboard.system.translation import tr

MAX_LIST_BYTES = 20 * MEGABYTE
PATTERNS = "*.txt *.csv *.tsv *.dic *.pws *.zip"

_HEADINGS = ("word", "expansion")
# Names for the column of what is typed, the best first, and for the column of what it stands for.
_SHORT_HEADINGS = """abbreviation abbrev abbr shortcut shortform short shorthand trigger replace
    abkürzung kürzel abréviation raccourci abreviatura abbreviazione afkorting сокращение 缩写
    key code word term name""".split()  # noqa: SIM905
_LONG_HEADINGS = """expansion expandsto expandedtext replacement replacewith with phrase longform
    long fullform fulltext full meaning text snippet texte texto testo tekst текст 全文 value
    word""".split()  # noqa: SIM905
_MOST_TITLE_ROWS = 10
_LOCALE = re.compile(r"[a-z]{2,3}[-_][A-Za-z]{2,4}|[a-z]{2}|\d*")
_ASPELL_HEADER = re.compile(rb"\s*personal_(?:ws|repl)-\S+ \S+ \d+ (\S+)")
_NOT_AN_ENTRY = re.compile(r"#(?:\s|#|$|LID )|checksum_v1 =|personal_ws-\d|[-=_*]{3,}$")


@dataclass
class WordList:
    words: list[str] = field(default_factory=list)
    abbreviations: dict[str, str] = field(default_factory=dict)
    hidden: list[str] = field(default_factory=list)  # those that a spelling checker forbids
    problems: list[str] = field(default_factory=list)  # a sentence for each line left out


def read_word_list(path: Path) -> WordList:
    data = read_bytes(path, MAX_LIST_BYTES)
    if data.startswith(b"PK\3\4"):
        data = _unzipped(data, path)
    declared = _ASPELL_HEADER.match(data)
    label = declared[1].decode("latin-1") if declared else None
    found = _parse(plain_text(data, path, label), path)
    found.words, found.hidden = list(dict.fromkeys(found.words)), list(dict.fromkeys(found.hidden))
    return found


def write_word_list(path: Path, entries: WordList, overwrite: bool = False) -> None:
    """CSV for .csv, and otherwise tabs, so that words alone make a plain list."""
    if os.path.lexists(path) and not overwrite:
        raise DocumentError(tr("{0} exists already. Give --overwrite to replace it.", path))
    suffix = path.suffix.lower()
    rows = [*((word,) for word in entries.words), *entries.abbreviations.items()]
    text = table_text([_HEADINGS, *rows], "," if suffix == ".csv" else "\t")
    bare = "".join(f"{word}\n" for word in entries.words)
    is_unguarded = text.partition("\n")[2].replace("\r", "") == bare
    if suffix not in (".csv", ".tsv") and is_unguarded and _parse(bare, path) == entries:
        text = bare
    else:
        text = BYTE_ORDER_MARK + text  # without which Excel takes UTF-8 for its code page
    try:
        write_atomically(path, text.encode(), OWNER_ONLY)
    except OSError as error:
        raise DocumentError(tr("Cannot save {0}: {1}.", path, reason(error))) from error


def _unzipped(data: bytes, path: Path) -> bytes:
    """Gboard shares its dictionary as a zip file."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if archive.getinfo("dictionary.txt").file_size < MAX_LIST_BYTES:
                return archive.read("dictionary.txt")
    except KeyError as error:
        raise DocumentError(
            tr("Cannot read {0}: save a spreadsheet as CSV, or a document as text, first.", path)
        ) from error
    except Exception as error:  # a damaged archive raises almost anything
        raise DocumentError(tr("Cannot read {0}: it is damaged.", path)) from error
    raise DocumentError(
        tr("Cannot read {0}: it holds {1} MB or more.", path, MAX_LIST_BYTES // MEGABYTE)
    )


def _parse(text: str, path: Path) -> WordList:
    text = unicodedata.normalize("NFC", text)
    lines = text.split("\n")
    first = next((line.strip() for line in lines if line.strip()), "")
    if re.match(r"(?i)#\s*gboard dictionary", first):
        kept = [(n, line.split("\t")) for n, line in enumerate(lines, 1) if line[:2] != "# "]
        return _entries([(n, [cell.strip() for cell in cells[:2]]) for n, cells in kept], 0, 1)
    if first.startswith("personal_repl-"):  # Aspell's corrections
        return _entries([(n, line.split(None, 1)) for n, line in enumerate(lines, 1)][1:], 0, 1)
    separator = _separator_of_headings(text) or separator_of(text)
    is_named_table = path.suffix.lower() in (".csv", ".tsv", ".tab")
    if separator or is_named_table:
        rows = _filled_rows(text, separator or "\t")
        if columns := _headed_columns(rows):
            start, short, long = columns
            return _entries(rows[start:], short, long, width=len(rows[start - 1][1] or ()))
        if is_named_table or _is_table(lines, separator or "\t", path):
            return _headless_table(rows)
    return _plain_list([line.strip() for line in lines if line.strip()], path)


def _filled_rows(text: str, separator: str) -> list[Row]:
    return [row for row in read_rows(text, separator) if row[1] is None or any(row[1])]


def _separator_of_headings(text: str) -> str | None:
    for separator in SEPARATORS:
        columns = _headed_columns(_filled_rows(text[:2000], separator))
        if columns and columns[2] is not None:
            return separator
    return None


def _is_table(lines: list[str], separator: str, path: Path) -> bool:
    if path.suffix.lower() == ".dic":  # where a tab leads to notes on the word
        return False
    if separator == "\t":
        return any("\t" in line.strip() for line in lines)
    # In a plain list a comma has a space after it: `Lee, Ann`.
    pair = re.compile(rf"[^\s{separator}]+[{separator}]\S")
    filled = [line.strip() for line in lines if line.strip()]
    return 2 * sum(bool(pair.match(line)) for line in filled) > len(filled)


def _headed_columns(rows: list[Row]) -> tuple[int, int, int | None] | None:
    """The first row below the headings, and the two columns. A title may stand above them."""

    def column(names: list[str], known: list[str], taken: int | None = None) -> int | None:
        places = (n for heading in known for n, name in enumerate(names) if name == heading)
        return next((place for place in places if place != taken), None)

    for place, (_, cells) in enumerate(rows[:_MOST_TITLE_ROWS]):
        names = [re.sub(r"[\W_]|s$", "", cell.lower()) for cell in cells or ()]
        short = column(names, _SHORT_HEADINGS)
        if short is None:
            continue
        long = column(names, _LONG_HEADINGS, taken=short)
        if long is not None or (names[short] in ("word", "term") and place == 0):
            return place + 1, short, long
    return None


def _headless_table(rows: list[Row]) -> WordList:
    rows = [row for row in rows if not (row[1] and _NOT_AN_ENTRY.match(row[1][0]))]
    filled = (n for _, cells in rows for n, cell in enumerate(cells or ()) if cell)
    first = min(filled, default=0)  # a sheet may have empty columns on its left
    return _entries(rows, first, first + 1, width=first + 2)


def _entries(rows: list[Row], short: int, long: int | None, width: int = 2) -> WordList:
    found = WordList()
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
        elif not (typed and text):
            found.words += filter(None, (typed, text))
        elif found.abbreviations.setdefault(typed, text) != text:
            found.problems.append(
                tr("Line {0} gives “{1}” a second meaning. The first was kept.", number, typed)
            )
    return found


def _plain_list(lines: list[str], path: Path) -> WordList:
    found, forbidding = WordList(), False
    is_hunspell = path.suffix.lower() == ".dic" or "hunspell" in path.name.lower()
    if lines[:1] == ["OOoUserDict1"] and "---" in lines:  # LibreOffice's; = marks a syllable
        end, is_hunspell = lines.index("---"), False
        forbidding = "type: negative" in lines[:end]
        lines = [line.partition("==")[0].replace("=", "") for line in lines[end + 1 :]]
    elif lines and lines[0].isdecimal() and (is_hunspell or lines[0] == str(len(lines) - 1)):
        lines, is_hunspell = lines[1:], True  # a count of the words
    for line in lines:
        if _NOT_AN_ENTRY.match(line):
            continue
        word = _without_flags(line, is_hunspell) if "/" in line or "\t" in line else line
        if word.startswith(("* ", "- ", "• ")):
            found.words.append(word[2:].strip())
        elif forbidding or (word.startswith("*") and word.count("*") == 1):
            found.hidden.append(word.removeprefix("*"))
        elif word:
            found.words.append(word)
    return found


def _without_flags(line: str, is_hunspell: bool) -> str:
    """Hunspell's `word/FLAGS`, which `and/or` and `AC/DC` in a plain list are not."""
    if is_hunspell:
        return re.split(r"(?<!\\)/|\t", line)[0].replace("\\/", "/").strip()
    word, _, flags = line.partition("/")
    return word if flags.isalpha() and flags.isupper() and not word.isupper() else line
