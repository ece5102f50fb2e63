"""The messages in a mail file, and what their headers say."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import mktime_tz, parseaddr, parsedate_tz
from pathlib import Path

from nplm_keyboard.documents.importers import kinds
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.reading import MEGABYTE, check_file, read_bytes
from nplm_keyboard.system.translation import tr

MAX_MAILBOX_BYTES = 20_000 * MEGABYTE
_MAX_MESSAGE_BYTES = 200 * MEGABYTE
_MAX_HEADER_BYTES = 100_000
_HEADER = re.compile(rb"[A-Za-z][\w-]*:")
_MAILBOX_START = re.compile(rb"From [^\r\n]*(?:\r\n?|\n)[A-Za-z][\w-]*:")
_DELETED_IN_THUNDERBIRD = 0x8
_DELIVERY_HEADERS = """Delivered-To X-Delivered-To X-Original-To Envelope-To X-Envelope-To
    Apparently-To X-Apparently-To X-Rcpt-To Original-Recipient""".split()  # noqa: SIM905
_HOP_RECIPIENT = re.compile(r"(?i)\bfor\s+<?([^\s<>;@]+@[^\s<>;]+)")
_SUBMISSION = re.compile(r"(?i)\bwith\s+(?:\w*SMTPS?A|HTTPS?|MAPI)\b|\(authenticated\b")
_FINAL_DELIVERY = re.compile(r"(?i)\bwith\s+(?:LMTP|POP3|IMAP)")


@dataclass(frozen=True)
class Envelope:
    sender: str  # in lower case; empty if none is named
    sent: float | None  # seconds since 1970
    identity: str  # the same for copies of one message; may be empty
    received: bool  # a server delivered it to someone other than its sender
    deleted: bool


def address_in(text: str) -> str:
    """`Lee, Ann <Ann@example.org>` gives `ann@example.org`."""
    # parseaddr gives up on a name with an unquoted comma, which real mail often has.
    return parseaddr(text[text.rfind("<") :] if "<" in text else text)[1].lower()


def envelope_of(raw: bytes) -> Envelope:
    headers = BytesHeaderParser().parsebytes(raw[:_MAX_HEADER_BYTES])

    def header(name: str) -> str:
        return str(headers.get(name, "")).strip()

    sender, sent, deleted = address_in(header("From")), None, False
    with suppress(ValueError, OverflowError):
        sent = mktime_tz(date) if (date := parsedate_tz(header("Date"))) else None
    with suppress(ValueError):
        deleted = bool(int(header("X-Mozilla-Status"), 16) & _DELETED_IN_THUNDERBIRD)
    delivered = _delivered_to(headers)
    received = bool(delivered) and sender not in delivered
    return Envelope(sender, sent, header("Message-ID"), received, deleted)


def _delivered_to(headers: Message) -> set[str]:
    def addresses(*names: str) -> set[str]:
        values = (re.split("[,;]", str(headers.get(name, ""))) for name in names)
        return {address_in(part.strip()) for parts in values for part in parts} - {""}

    if named := addresses(*_DELIVERY_HEADERS):
        return named
    hops = list(map(str, headers.get_all("Received", [])))  # the latest first
    for number, hop in enumerate(hops, 1):
        # A sent copy may show the first hop too, by which its writer handed it in.
        is_first = number == len(hops) and not _FINAL_DELIVERY.search(hop)
        if not (is_first or _SUBMISSION.search(hop)) and (match := _HOP_RECIPIENT.search(hop)):
            return {match[1].lower()}
    # Exchange names no recipient, but only a receiving server checks the sender's domain.
    return addresses("To", "Cc") if "Received-SPF" in headers else set()


def is_message(path: Path) -> bool:
    in_maildir = path.parent.name in ("cur", "new") and re.match(r"\d{9,}[._]", path.name)
    return kinds.suffix_of(path) in kinds.MESSAGES or bool(in_maildir)


def is_mailbox(path: Path) -> bool:
    """Thunderbird and Apple Mail give a mailbox no suffix, so its first lines must tell."""
    if kinds.suffix_of(path) in kinds.SUFFIXES or not os.path.isfile(path):
        return kinds.suffix_of(path) in kinds.MAILBOXES
    with suppress(OSError), path.open("rb") as file:
        return _MAILBOX_START.match(_trimmed(file.read(1000))) is not None
    return False


def raw_messages(path: Path) -> Iterator[bytes]:
    if is_message(path):
        data = _trimmed(read_bytes(path, _MAX_MESSAGE_BYTES))
        if kinds.suffix_of(path) == ".emlx":  # Apple Mail's: a length, the message, then its own
            length, _, rest = data.partition(b"\n")
            data = rest[: int(length)]
        yield data
        return
    check_file(path, MAX_MAILBOX_BYTES)
    with path.open("rb") as file:
        start = file.read(1000)
        if _trimmed(start) and not _MAILBOX_START.match(_trimmed(start)):
            raise DocumentError(tr("Cannot read {0}: it holds no messages.", path))
        file.seek(len(start) - len(_trimmed(start)))
        # Read as text for the sake of its line ends: old Macs wrote a bare CR.
        with io.TextIOWrapper(file, "latin-1") as lines:
            yield from _split_mailbox(line.encode("latin-1") for line in lines)


def _trimmed(data: bytes) -> bytes:
    return data.removeprefix(codecs.BOM_UTF8).lstrip()


def _split_mailbox(lines: Iterable[bytes]) -> Iterator[bytes]:
    # The standard library's reader starts a message at any "From ", even at one in a sentence.
    message, held = io.BytesIO(), b""
    for line in lines:
        if held and _HEADER.match(line) and re.search(rb"\d|^From -", held):
            if message.tell():
                yield message.getvalue()
            message, held = io.BytesIO(), b""
        message.write(held)
        held = line if line.startswith(b"From ") else b""
        if not held and message.tell() < _MAX_MESSAGE_BYTES:
            message.write(line)
    if message.tell():
        yield message.getvalue() + held
