"""Reading one file by its kind."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nplm_keyboard.documents.importers import kinds, mailboxes, tables
from nplm_keyboard.documents.importers.mail import mail_prose
from nplm_keyboard.documents.importers.markup import markdown_prose, read_html
from nplm_keyboard.documents.importers.office import docx_prose, odt_prose
from nplm_keyboard.documents.importers.pdf import pdf_prose
from nplm_keyboard.documents.importers.rtf import rtf_prose
from nplm_keyboard.documents.importers.spacing import squeeze, with_stand_ins
from nplm_keyboard.documents.importers.wrapping import unwrap
from nplm_keyboard.system.errors import DocumentError, UserError, reason
from nplm_keyboard.system.reading import MEGABYTE, read_bytes, read_text
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.casing import as_seen

_MAX_OFFICE_BYTES = 500 * MEGABYTE  # mostly pictures
_OFFICE_READERS = {".docx": docx_prose, ".odt": odt_prose, ".rtf": rtf_prose, ".pdf": pdf_prose}
# Soft hyphens and the like, which steer layout from inside a word, and a terminal's colours.
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turn whatever a parser raises into a sentence about the file."""
    try:
        yield
    except (UserError, ImportError):
        raise
    except OSError as error:
        raise DocumentError(tr("Cannot read {0}: {1}.", path, reason(error))) from error
    # These parsers raise almost anything on a bad file, with messages that may quote its text.
    except Exception as error:
        raise DocumentError(
            tr("Cannot read {0}: it is damaged, or not a {1} file.", path, kinds.suffix_of(path))
        ) from error


def is_mail(path: Path) -> bool:
    return mailboxes.is_message(path) or mailboxes.is_mailbox(path)


def read_prose(path: Path) -> list[str]:
    """As `read_documents`, with each cell of a table as a paragraph."""
    return list(map(tables.as_paragraphs, read_documents(path)))


def read_documents(path: Path) -> list[str]:
    """The file's documents: one, or one for each message in it, whoever sent it."""
    with blaming(path):
        if is_mail(path):
            texts = [read_message(raw, path) for raw in mailboxes.raw_messages(path)]
        else:
            texts = [_tidy(_read_document(path))]
    return [text for text in texts if text]


def read_message(raw: bytes, path: Path) -> str:
    with blaming(path):
        return _tidy(mail_prose(raw, path))


def _read_document(path: Path) -> str:
    suffix = kinds.suffix_of(path)
    if suffix in kinds.PLAIN:
        return unwrap(read_text(path))
    if suffix in kinds.MARKDOWN:
        return markdown_prose(read_text(path))
    if suffix in kinds.HTML:
        return read_html(path)
    if suffix in _OFFICE_READERS:
        data = read_bytes(path, _MAX_OFFICE_BYTES)
        return _OFFICE_READERS[suffix](data, path) if data else ""
    if path.stat().st_size == 0 and not suffix and path.is_file():  # an emptied mailbox
        return ""
    raise DocumentError(tr("Skipped {0}: only {1} files are read.", path, " ".join(kinds.SUFFIXES)))


def _tidy(prose: str) -> str:
    """A paragraph or a row a line, in one spelling of each letter; empty if there is no word."""
    # By the line, as one emoji makes every copy of the whole text four times as large.
    text = tables.lay_out(list(map(_tidy_line, cells)) for cells in tables.row_cells(prose))
    return text if any(map(str.isalpha, text)) else ""


def _tidy_line(line: str) -> str:
    visible = _COLOUR_CODE.sub("", line).replace("\u2011", "-")
    return squeeze(with_stand_ins(as_seen(visible)))
