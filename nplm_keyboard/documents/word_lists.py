"""Lists of words and abbreviations, as other keyboards, spelling checkers and people keep them."""

import io
import os
import re
import unicodedata
import zipfile
from pathlib import Path

from nplm_keyboard.documents.spreadsheets import read_rows, separator_of, table_text
from nplm_keyboard.documents.word_headings import TITLE
from nplm_keyboard.documents.word_tables import (
    GBOARD_MARK,
    HEADINGS,
    entries_in,
    gboard_table,
    table_with_headings,
    table_without_headings,
)
from nplm_keyboard.documents.word_tables import WordList as WordList
from nplm_keyboard.system.atomic import OWNER_ONLY, write_atomically
from nplm_keyboard.system.errors import DocumentError, reason
from nplm_keyboard.system.reading import BYTE_ORDER_MARK, MEGABYTE, plain_text, read_bytes
from nplm_keyboard.system.translation import tr

MAX_LIST_BYTES = 20 * MEGABYTE
PATTERNS = "*.txt *.csv *.tsv *.dic *.pws *.zip"

_FENCE = re.compile(r"\A\s*```\w*$|^```\s*\Z", re.MULTILINE)  # around a list copied from a chat
_ASPELL_HEADER = re.compile(rb"\s*personal_(?:ws|repl)-\S+ \S+ \d+ (\S+)")
_RULE = re.compile(r"[-=_*]{3,}$")
_NOT_AN_ENTRY = re.compile(rf"#(?:\s|#|$|LID )|checksum_v1 =|personal_ws-\d|{_RULE.pattern}")
_BULLETS = ("* ", "- ", "• ")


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
    text = table_text([HEADINGS, *rows], "," if suffix == ".csv" else "\t")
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
    text = _FENCE.sub("", unicodedata.normalize("NFC", text))
    if not re.match(r'"?{}"?[,\t]"?{}"?\n'.format(*HEADINGS), text):
        text = text.replace("\xa0", " ")  # copied from a page; only in an export is one meant
    lines = text.split("\n")
    first = next((line.strip() for line in lines if line.strip()), "")
    is_gboard = GBOARD_MARK.search(first)
    # Gboard never quotes a cell, but a spreadsheet that saved its file again may have.
    if is_gboard and "\t" in text and not re.search(r'(?m)^"|\t"[^"]*"\t', text):
        return gboard_table(list(enumerate((line.split("\t") for line in lines), 1)))
    if first.startswith("personal_repl-"):  # Aspell's corrections
        return entries_in([(n, line.split(None, 1)) for n, line in enumerate(lines, 1)][1:])
    separator = separator_of(text) or "\t"
    if is_gboard:
        return gboard_table(list(read_rows(text, separator)))
    if (headed := table_with_headings(text)) is not None:
        return headed
    if _is_table(lines, separator, path):
        return table_without_headings(text, separator)
    lines = [line.strip() for line in lines]
    title = _title_of(lines)
    found = _plain_list([*filter(None, lines[title:])], path)
    if title:
        found.problems.append(tr("Line {0} was taken for a title.", title))
    return found


def _title_of(lines: list[str]) -> int:
    """The number of the first line if it is set apart as a title is; otherwise 0."""
    filled = [(number, line) for number, line in enumerate(lines, 1) if line]
    if len(filled) < 3 or filled[0][1].isdecimal() or _NOT_AN_ENTRY.match(filled[0][1]):
        return 0
    (number, first), (start, second), (end, _) = *filled[:2], filled[-1]
    stands_apart = start > number + 1 and end - start == len(filled) - 2
    heads_bullets = not first.startswith(_BULLETS) and all(
        line.startswith(_BULLETS) for _, line in filled[1:]
    )
    is_marked = TITLE.fullmatch(first) or _RULE.fullmatch(second)
    return number if stands_apart or heads_bullets or is_marked else 0


def _is_table(lines: list[str], separator: str, path: Path) -> bool:
    if path.suffix.lower() in (".csv", ".tsv", ".tab", ".dic"):
        return path.suffix.lower() != ".dic"  # where a tab leads to notes on the word
    if separator == "\t":
        return any("\t" in line.strip() for line in lines)
    # In a plain list a comma has a space after it: `Lee, Ann`.
    pair = re.compile(rf"[^\s{separator}]+[{separator}]\S")
    filled = [line.strip() for line in lines if line.strip()]
    return 2 * sum(bool(pair.match(line)) for line in filled) > len(filled)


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
        if word.startswith(_BULLETS):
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
