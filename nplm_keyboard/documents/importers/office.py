"""Prose from word processors' files and PDF."""

import io
import logging
import re
import zipfile
from pathlib import Path
from unicodedata import normalize

from lxml import etree
from pypdf import PdfReader
from striprtf.striprtf import rtf_to_text

from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.reading import MEGABYTE
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.segmenting import close_up

_MAX_XML_BYTES = 200 * MEGABYTE
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_CODE_OR_QUOTE = re.compile("code|preformatted|verbatim|source|quot", re.IGNORECASE)

# pypdf logs the bytes around a fault, and the writer's text must never reach a log.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)


def _member(data: bytes, name: str, path: Path) -> etree._Element:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if archive.getinfo(name).file_size > _MAX_XML_BYTES:
            limit = _MAX_XML_BYTES // MEGABYTE
            raise DocumentError(
                tr("Cannot read {0}: its text unpacks to over {1} MB.", path, limit)
            )
        return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def docx_prose(data: bytes, path: Path) -> str:
    body = _member(data, "word/document.xml", path)
    # A text box is stored twice, and moved text at both its places.
    etree.strip_elements(body, "{*}Fallback", f"{_WORD}moveFrom")
    for style in list(body.iter(f"{_WORD}pStyle", f"{_WORD}rStyle")):
        if _CODE_OR_QUOTE.search(style.get(f"{_WORD}val", "")):
            for styled in list(style.iterancestors())[1:2]:
                styled.clear()
    gaps = {f"{_WORD}p": "\n", f"{_WORD}br": "\n", f"{_WORD}tab": " ", f"{_WORD}noBreakHyphen": "-"}
    return "".join(
        gaps.get(str(part.tag)) or part.text or "" for part in body.iter(f"{_WORD}t", *gaps)
    )


def odt_prose(data: bytes, path: Path) -> str:
    body = _member(data, "content.xml", path)
    unwanted = (f"{_TEXT}tracked-changes", f"{_TEXT}note-citation", f"{_OFFICE}annotation")
    etree.strip_elements(body, *unwanted, f"{_OFFICE}binary-data", "{*}meta", with_tail=False)
    gaps = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}
    gaps |= {f"{_TEXT}p": "\n", f"{_TEXT}h": "\n"}
    for part in list(body.iter(f"{_TEXT}span", *gaps)):
        if _CODE_OR_QUOTE.search(part.get(f"{_TEXT}style-name", "")):
            part.clear(keep_tail=True)
        part.text = gaps.get(str(part.tag), "") + (part.text or "")
    return etree.tostring(body, method="text", encoding="unicode")


def rtf_prose(data: bytes, path: Path) -> str:
    if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        raise DocumentError(tr("Cannot read {0}: it is not RTF.", path))
    # RTF is ASCII, and names the code page of its own escapes.
    text: str = rtf_to_text(data.decode("latin-1").removeprefix("ï»¿"), errors="replace")
    return text.replace("|", "\n")


def pdf_prose(data: bytes, path: Path) -> str:
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise DocumentError(tr("Cannot read {0}: it needs a password.", path))
    text = "\n".join(page.extract_text() for page in reader.pages)
    # Ligatures, and words that were hyphenated at a line's end.
    text = re.sub("[\ufb00-\ufb06]", lambda match: normalize("NFKC", match.group()), text)
    text = re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", text)
    # A page's line ends are layout; only those after a sentence can end a paragraph.
    return close_up(re.sub(r"(?<![.!?:”。！？：\s])\s+", " ", text))
