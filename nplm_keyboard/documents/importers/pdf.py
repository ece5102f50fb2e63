"""Prose from PDF."""

import io
import logging
import re
from pathlib import Path
from unicodedata import normalize

import regex
from pypdf import PdfReader

from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.marks import SENTENCE_ENDS
from nplm_keyboard.text.segmenting import close_up

# pypdf logs the bytes around a fault, and the writer's text must never reach a log.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)


def pdf_prose(data: bytes, path: Path) -> str:
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise DocumentError(tr("Cannot read {0}: it needs a password.", path))
    text = "\n".join(page.extract_text() for page in reader.pages)
    # Ligatures, and words that were hyphenated at a line's end.
    text = re.sub("[\ufb00-\ufb06]", lambda match: normalize("NFKC", match.group()), text)
    text = regex.sub(r"(?<=\p{Ll})[-\xad]\n(?=\p{Ll})", "", text)
    # A page's line ends are layout; only those after a sentence can end a paragraph.
    return close_up(re.sub(rf"(?<![{SENTENCE_ENDS}:：”\s])\s+", " ", text))
