"""Opening and saving a document so that every byte the writer did not touch comes back."""

import re
from dataclasses import dataclass
from pathlib import Path

from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.errors import DocumentError, reason
from nplm_keyboard.system.reading import BYTE_ORDER_MARK, ENCODINGS, decode, read_bytes
from nplm_keyboard.system.translation import tr

MAX_LINE_CHARACTERS = 200_000
MAX_LINES = 2_000_000

Stamp = tuple[int, int]  # a file's time of change and size


class UnencodableError(DocumentError):
    """The text holds a character that the file's encoding lacks."""


@dataclass(frozen=True)
class Encoding:
    codec: str = "utf-8"
    marks: int = 0  # byte-order marks at the start; careless tools do write two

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
    text, codec = decode(read_bytes(path), path, codec)
    if problem := too_large_to_edit(text):
        raise DocumentError(tr("Cannot open {0}: {1}.", path, problem))
    body = text.lstrip(BYTE_ORDER_MARK)
    return Document(body, Encoding(codec, len(text) - len(body)), path, stamp)


def save_document(path: Path, text: str, encoding: Encoding) -> Stamp | None:
    try:
        data = (BYTE_ORDER_MARK * encoding.marks + text).encode(encoding.codec)
    except UnicodeEncodeError as error:
        character = error.object[error.start].encode(errors="backslashreplace").decode()
        raise UnencodableError(tr("{0} has no “{1}”.", encoding, character)) from error
    try:
        write_atomically(path, data)
    except OSError as error:
        raise DocumentError(tr("Cannot save {0}: {1}.", path, reason(error))) from error
    return stamp_of(path)
