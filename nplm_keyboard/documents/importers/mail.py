"""The writer's own words in e-mail: no one else's messages, quoted replies or signatures."""

import mailbox
import re
from collections.abc import Iterator
from contextlib import closing
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from email.utils import parseaddr
from pathlib import Path

from mailparser_reply import EmailReplyParser

from nplm_keyboard.documents.importers.markup import html_prose, unwrap
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.reading import MEGABYTE, check_file, decode, read_bytes
from nplm_keyboard.system.translation import tr

SUFFIXES = (".eml", ".mbox")
MAX_MAILBOX_BYTES = 20_000 * MEGABYTE
_MAX_HEADER_BYTES = 100_000
_MAX_LINES = 2000  # of a message; the rest is not learned
_LONGEST_ATTRIBUTION = 200
_FORWARDED = re.compile(
    r"^[- ]*(?:begin )?forwarded (?:message|by)\b", re.IGNORECASE | re.MULTILINE
)
_REPLIES = EmailReplyParser(["en", "de", "fr", "es", "it", "nl", "zh"])


def raw_messages(path: Path) -> Iterator[bytes]:
    if path.suffix.lower() == ".eml":
        yield read_bytes(path).removeprefix(b"\xef\xbb\xbf").lstrip()
        return
    check_file(path, MAX_MAILBOX_BYTES)
    with closing(mailbox.mbox(path, create=False)) as box:
        if not len(box):
            raise DocumentError(tr("Cannot read {0}: it holds no messages.", path))
        yield from map(box.get_bytes, box.iterkeys())


def sender(raw: bytes) -> str:
    """The address that a message is from, in lower case; empty if it names none."""
    header = str(BytesHeaderParser().parsebytes(raw[:_MAX_HEADER_BYTES]).get("From", ""))
    # parseaddr gives up on a name with an unquoted comma, which real mail often has.
    return parseaddr(header[header.rfind("<") :] if "<" in header else header)[1].lower()


def mail_prose(raw: bytes, path: Path) -> str:
    body = message_from_bytes(raw, policy=policy.default).get_body(("plain", "html"))
    if not isinstance(body, EmailMessage):
        return ""
    payload = body.get_payload(decode=True)
    if body.get_content_charset("us-ascii") == "us-ascii" and isinstance(payload, bytes):
        text = decode(payload, path)[0]
    else:
        text = body.get_content()
    if body.get_content_subtype() == "html":
        text = html_prose(text)
    return unwrap(_own_part(text))


def _own_part(text: str) -> str:
    # The reply parser's patterns crawl on long lines and on runs of blank or quoted ones. None
    # of those can be an attribution, so it sees a number for a long line and one line for a run.
    outline: list[str] = []
    long_lines: dict[str, str] = {}
    for line in map(str.strip, _FORWARDED.split(text, maxsplit=1)[0].splitlines()):
        if line.startswith(">"):
            line = "> quoted"
        elif len(line) > _LONGEST_ATTRIBUTION:
            short = f"{line[:8]}\ufdd0{len(long_lines)}"
            long_lines[short], line = line, short
        if outline[-1:] != [line]:
            outline.append(line)

    own: list[str] = []
    for reply in _REPLIES.read("\n".join(outline[:_MAX_LINES])).replies:
        lines = reply.content.replace(reply.headers, "", 1).strip().splitlines()
        # Below an attribution, only > marks tell the writer's lines from the other person's.
        if reply.headers and not (lines and lines[0].startswith(">")):
            break
        own += [line for line in lines if not line.startswith(">")]
    unsigned = [reply.body for reply in _REPLIES.read("\n".join(own)).replies[:1]]
    return "\n".join(long_lines.get(line, line) for line in "".join(unsigned).splitlines())
