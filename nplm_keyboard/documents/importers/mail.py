"""The sender's own words in an e-mail message."""

import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses
from pathlib import Path

from nplm_keyboard.documents.importers.markup import html_mail_text
from nplm_keyboard.documents.importers.quoted_headers import Thread
from nplm_keyboard.documents.importers.quoting import without_quotations
from nplm_keyboard.documents.importers.signatures import without_signature
from nplm_keyboard.documents.importers.tables import ROW_GOES_ON
from nplm_keyboard.documents.importers.wrapping import unflow, unwrap
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.reading import plain_text

_MAX_HEADER_CHARACTERS = 5000
# What clients leave in plain text for a link's target or a picture.
_LEFT_BY_CLIENT = re.compile(
    r" ?<(?:mailto:|https?://|tel:)[^<>\s]{1,2000}>|\[(?:cid:|image: )[^]\n]{1,200}]|\ufffc"
)


def mail_prose(raw: bytes, path: Path) -> str:
    message = message_from_bytes(raw)
    texts, wrapped = [], False
    for part in _body_parts(message):
        text = plain_text(_payload(part), path, part.get_content_charset())
        if part.get_content_subtype() == "html":
            text = html_mail_text(text)
        elif _parameter(part, "format") == "flowed":
            text = unflow(text, delete_space=_parameter(part, "delsp") == "yes")
        else:
            wrapped = True
        texts.append(text)
    own = without_quotations("\n\n".join(texts).splitlines(), _thread_of(message, path))
    prose = _LEFT_BY_CLIENT.sub("", "\n".join(without_signature(own)))
    # Unwrapping would undo the rows of an HTML part beside the plain one.
    return unwrap(prose) if wrapped and ROW_GOES_ON not in prose else prose


def _body_parts(part: Message) -> Iterator[Message]:
    """The text that a reader is shown: no attachment, and no message forwarded whole."""
    if part.get_content_disposition() == "attachment" or part.get_filename():
        return
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        children = [child for child in part.get_payload() if isinstance(child, Message)]
        versions = [found for child in children if (found := list(_body_parts(child)))]
        # Of alternatives, the first is the plainest. Related parts serve the first.
        if part.get_content_subtype() in ("alternative", "related"):
            versions = versions[:1]
        for version in versions:
            yield from version
    elif part.get_content_type() in ("text/plain", "text/html") and _payload(part).strip():
        yield part


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _parameter(part: Message, name: str) -> str:
    return str(part.get_param(name, "")).lower()


def _thread_of(message: Message, path: Path) -> Thread:
    def header(name: str) -> str:
        try:
            pieces = decode_header(message.get(name, ""))
            text = "".join(
                piece if isinstance(piece, str) else plain_text(piece, path, label)
                for piece, label in pieces
            )
        except (HeaderParseError, DocumentError):
            return ""
        return " ".join(text[:_MAX_HEADER_CHARACTERS].split())

    people = [pair for name in ("From", "To", "Cc") for pair in getaddresses([header(name)])]
    return Thread(header("Subject"), people)
