"""Prose from PDF."""

import io
import logging
import re
from pathlib import Path
from unicodedata import normalize

import regex
from pypdf import PdfReader

from nplm_keyboard.documents.importers.pdf_tables import blocks
from nplm_keyboard.documents.importers.tables import LONE_CELL, ROW_GOES_ON
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.marks import SENTENCE_ENDS
from nplm_keyboard.text.segmenting import close_up
from nplm_keyboard.text.sentences import ends_sentence, sentences

# pypdf logs the bytes around a fault, and the writer's text must never reach a log.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)


def pdf_prose(data: bytes, path: Path) -> str:
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise DocumentError(tr("Cannot read {0}: it needs a password.", path))
    found, lines = list(blocks(reader.pages)), []
    for place, (text, is_row) in enumerate(found):
        line = _row(text) if is_row else _paragraphs(text)
        # Between two rows, a page's footer or a cell that spans the columns must not end the table.
        is_between = not is_row and 0 < place < len(found) - 1
        is_cell = is_between and not any(map(ends_sentence, sentences(line)))
        lines.append(_row(text) + LONE_CELL if is_cell else line)
    return "\n".join(lines)


def _row(text: str) -> str:
    cells = (line for cell in text.split(ROW_GOES_ON) for line in _paragraphs(cell).splitlines())
    return ROW_GOES_ON.join(cells)


def _paragraphs(text: str) -> str:
    text = text.replace("\t", " ")  # some programs give one for a space, and it would part cells
    # Ligatures, and words that were hyphenated at a line's end.
    text = re.sub("[\ufb00-\ufb06]", lambda match: normalize("NFKC", match.group()), text)
    text = regex.sub(r"(?<=\p{Ll})[-\xad]\n(?=\p{Ll})", "", text)
    # A page's line ends are layout; only those after a sentence can end a paragraph.
    return close_up(re.sub(rf"(?<![{SENTENCE_ENDS}:：”\s])\s+", " ", text))
