"""Opening and saving a document so that every byte the writer did not touch comes back."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.errors import DocumentError, reason
from nplm_keyboard.system.reading import (
    BYTE_ORDER_MARK,
    ENCODINGS,
    MAX_DOCUMENT_BYTES,
    MEGABYTE,
    decode,
    read_bytes,
)
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.sentences import ends_with_title

MAX_LINE_CHARACTERS = 250_000
MAX_LINES = 2_000_000
TEXT_PATTERNS = "*.txt *.text *.md *.markdown"

Stamp = tuple[int, int]  # a file's time of change and size


class UnencodableError(DocumentError):
    """The text holds a character that the file's encoding lacks."""


class AmbiguousEncodingError(UnencodableError):
    """In the file's encoding, this text would be misread when it is opened again."""


@dataclass(frozen=True)
class Encoding:
    codec: str = "utf-8"
    marks: int = 0  # byte-order marks at the start; careless tools do write two
    chosen: bool = field(default=False, compare=False)  # by the writer, not by a guess

    def __str__(self) -> str:
        return ENCODINGS[self.codec] + tr(" with BOM") * (self.marks > 0 and self.codec == "utf-8")


@dataclass(frozen=True)
class Document:
    text: str  # with its own line ends
    encoding: Encoding = Encoding()
    path: Path | None = None
    stamp: Stamp | None = None  # of the file when it was last read or written


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def too_large_to_edit(text: str) -> str | None:
    """Why an editor would crawl on this text, if it would."""
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        return tr("it has more than {0:,} lines", MAX_LINES)
    # Every overlong line covers one of these places, so the lines between need no look.
    for place in range(0, len(text), MAX_LINE_CHARACTERS):
        first = max(0, place - MAX_LINE_CHARACTERS)
        start = max(first, *(text.rfind(end, first, place) + 1 for end in "\r\n"))
        line = text[start : start + MAX_LINE_CHARACTERS + 1]
        if len(line) > MAX_LINE_CHARACTERS and not re.search("[\r\n]", line):
            return tr("it has a line of more than {0:,} characters", MAX_LINE_CHARACTERS)
    return None


def open_document(path: Path, codec: str | None = None) -> Document:
    stamp = stamp_of(path)  # taken first, so that a change during the read is noticed later
    text, found = decode(read_bytes(path), path, codec)
    if problem := too_large_to_edit(text):
        raise DocumentError(tr("Cannot open {0}: {1}.", path, problem))
    body = text.lstrip(BYTE_ORDER_MARK)
    return Document(body, Encoding(found, len(text) - len(body), bool(codec)), path, stamp)


def save_document(path: Path, text: str, encoding: Encoding) -> Stamp | None:
    """Nothing is saved that `open_document` would refuse or misread."""
    marked = BYTE_ORDER_MARK * encoding.marks + text
    try:
        data = marked.encode(encoding.codec)
    except UnicodeEncodeError as error:
        character = error.object[error.start].encode(errors="backslashreplace").decode()
        raise UnencodableError(tr("{0} has no “{1}”.", encoding, character)) from error
    if problem := _why_unopenable(text, data):
        raise DocumentError(tr("Cannot save {0}: {1}.", path, problem))
    if encoding.codec != "utf-8" and not encoding.chosen and not _reads_back(data, path, marked):
        raise AmbiguousEncodingError(
            tr("As {0}, this text would be misread when it is opened again.", encoding)
        )
    try:
        write_atomically(path, data)
    except OSError as error:
        raise DocumentError(tr("Cannot save {0}: {1}.", path, reason(error))) from error
    return stamp_of(path)


def _why_unopenable(text: str, data: bytes) -> str | None:
    if len(data) >= MAX_DOCUMENT_BYTES:
        return tr("it holds {0} MB or more", MAX_DOCUMENT_BYTES // MEGABYTE)
    if "\0" in text:
        return tr("it holds a NUL character, which text files cannot")
    return too_large_to_edit(text)


def _reads_back(data: bytes, path: Path, text: str) -> bool:
    with suppress(DocumentError):
        return decode(data, path)[0] == text
    return False


def with_text_suffix(path: Path) -> Path:
    """`mail1` and `Letter to Dr.Lee` get .txt, without which Open and `learn` pass them by."""
    return path if _has_suffix(path.name) else path.with_name(path.name.rstrip(".") + ".txt")


def _has_suffix(name: str) -> bool:
    found = re.search(r"([\w.]*)\.([A-Za-z][A-Za-z\d]{0,7})$", name)
    if found is None:
        return False
    word, ending = found.groups()
    is_name = ends_with_title(f"{word}.") or ending.istitle()
    return not is_name or f"*.{ending.lower()}" in TEXT_PATTERNS.split()


def can_be_recent(path: Path) -> bool:
    """A name that is not Unicode cannot be stored, nor one with a line end shown in a menu."""
    return not any(unicodedata.category(character) in ("Cs", "Cc") for character in str(path))
