"""Reading text files in the encodings that people save them in."""

import codecs
import io
import lzma
import re
import stat
import sys
from pathlib import Path

from nplm_keyboard.system.errors import DocumentError, reason
from nplm_keyboard.system.translation import tr

#: Python's name for each supported encoding, and the name that a writer sees.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "cp1252": "Windows-1252",
    "mac-roman": "Mac Roman",
    "cp1250": "Windows-1250",
    "iso8859-2": "ISO 8859-2",
    "cp1251": "Windows-1251",
    "koi8-r": "KOI8-R",
    "cp1253": "Windows-1253",
    "cp1254": "Windows-1254",
    "cp1255": "Windows-1255",
    "cp1256": "Windows-1256",
    "gb18030": "GB18030",
    "big5hkscs": "Big5",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
}
BYTE_ORDER_MARK = "\ufeff"
MEGABYTE = 1_000_000
MAX_DOCUMENT_BYTES = 50 * MEGABYTE
MAX_CORPUS_FILE_BYTES = 1000 * MEGABYTE

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CONTROL_CODES = bytes(code for code in (*range(32), 127) if code not in b"\t\n\r")
# Legacy Chinese and Korean are often sound UTF-8 by chance, for a few characters in a row.
_AROUND_STRAY = re.compile(r"[^\0-\x7f]{0,8}\ufffd[^\0-\x7f]{0,8}")


def check_file(path: Path, limit: int) -> None:
    """Refuse, without reading it, what is too large or could never end (a pipe, a device)."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        kind = tr("a folder") if path.is_dir() else tr("not an ordinary file")
        raise DocumentError(tr("Cannot read {0}: it is {1}.", path, kind))
    _check_size(path, status.st_size, limit)


def read_bytes(path: Path, limit: int = MAX_DOCUMENT_BYTES) -> bytes:
    try:
        check_file(path, limit)
        return path.read_bytes()
    except OSError as error:
        raise DocumentError(tr("Cannot read {0}: {1}.", path, reason(error))) from error


def _check_size(path: Path, size: int, limit: int) -> None:
    if size >= limit:
        raise DocumentError(
            tr("Cannot read {0}: it holds {1} MB or more.", path, limit // MEGABYTE)
        )


def _is_utf8(data: bytes) -> bool:
    """Stray bytes are allowed while they are fewer than the sound characters beyond ASCII."""
    stray = len(data) - len(data.decode(errors="ignore").encode())
    if not stray:
        return True
    text = _AROUND_STRAY.sub("", data.decode(errors="replace"))
    return stray < len(text) - len(text.encode("ascii", "ignore"))


def _detect(data: bytes) -> str | None:
    # chardet rules UTF-8 out for one stray byte, and loads 30 MB of tables for a sound file.
    if b"\0" not in data and _is_utf8(data):
        return "utf-8"
    import chardet

    # The codecs named for a mark would swallow it, and saving has to put it back.
    aliases = {
        "ascii": "utf-8",
        "utf-8-sig": "utf-8",
        "utf-16": "utf-16-le" if data.startswith(b"\xff\xfe") else "utf-16-be",
    }
    # chardet calls text binary for a terminal's colour codes, or for opening with "%PDF-". Only
    # NUL is to do that, so it sees neither control codes nor a signature in the first place.
    is_narrow = b"\0" not in data and not data.startswith(_MARKS)
    found = chardet.detect(
        b" " + data.translate(None, _CONTROL_CODES) if is_narrow else data,
        include_encodings=[*ENCODINGS, *aliases],
        max_bytes=len(data) + 1,
        compat_names=False,
    )["encoding"]
    return found and aliases.get(found, found)


def drop_encoding_tables() -> None:
    """chardet keeps them for good, and takes under a tenth of a second to load them again."""
    if tables := sys.modules.get("chardet.models"):
        for function in [*vars(tables).values()]:
            if hasattr(function, "cache_clear"):
                function.cache_clear()


def decode(data: bytes, path: Path, encoding: str | None = None) -> tuple[str, str]:
    """The text, with its byte-order mark if it has one, and its key in ENCODINGS."""
    not_text = DocumentError(tr("Cannot read {0}: it is a binary file, not text.", path))
    if not (found := encoding or _detect(data)):
        raise not_text
    try:
        text = data.decode(found)
    except UnicodeDecodeError as error:
        raise DocumentError(
            tr(
                "Cannot read {0}: byte {1}, in line {2}, is not valid {3}.",
                path,
                error.start + 1,
                data[: error.start].decode(found, "ignore").count("\n") + 1,
                ENCODINGS[found],
            )
        ) from error
    if "\0" in text:
        raise not_text
    return text, found


def plain_text(data: bytes, path: Path, label: str | None = None) -> str:
    """Text with plain line ends. `label` is the encoding that a page or a mail declares."""
    import webencodings

    # "ASCII" is what programs declare when they do not know.
    declared = webencodings.lookup(label) if label and "ascii" not in label.lower() else None
    if declared:
        # Browsers read GBK as its superset; Python's codec of that name does not.
        text: str = webencodings.decode(data, "gb18030" if declared.name == "gbk" else declared)[0]
    else:
        text = decode(data, path)[0].removeprefix(BYTE_ORDER_MARK)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    """A file's text with plain line ends, for reading only."""
    return plain_text(read_bytes(path), path)


def read_corpus_file(path: Path) -> str:
    """As `read_text`, for a large file that may be compressed with xz."""
    data = read_bytes(path, MAX_CORPUS_FILE_BYTES)
    if path.suffix.lower() == ".xz":
        try:
            with lzma.open(io.BytesIO(data)) as file:
                data = file.read(MAX_CORPUS_FILE_BYTES)
        except (lzma.LZMAError, EOFError) as error:
            raise DocumentError(f"Cannot unpack {path}: {reason(error)}.") from error
        _check_size(path, len(data), MAX_CORPUS_FILE_BYTES)
    return plain_text(data, path)


def split_documents(text: str) -> list[str]:
    """Blank lines separate documents."""
    return [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()]
