"""Leaving out what a client or a server adds to every message. A sign-off is typed, and stays."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from nplm_keyboard.documents.importers.quoted_headers import STOPS
from nplm_keyboard.documents.importers.tables import ROW_GOES_ON

_MOST_SIGNATURE_LINES = 8
_POSTSCRIPT = re.compile(r"(?i)\s*(?:p\.? ?){1,3}s\b")
_SENT = re.compile(
    r"""^(?:sent|get|envoyé|obtenir|télécharg|von\s|gesendet|enviad|obtener|obter|inviato|verstuurd
    |verzonden|skickat|sendt|wysłan|отправлено|发自|获取|從我的)|から送信$|보냄$""",
    re.IGNORECASE | re.VERBOSE,
)
_PRODUCT = re.compile(
    "iPhone|iPad|Android|Galaxy|Samsung|BlackBerry|Huawei|Xperia|Outlook|Yahoo|Proton|Gmail"
    "|Windows|smartphone|mobile device|手机"
)
# Samsung's client drops the line breaks from its plain text.
_JOINED_ADVERT = re.compile(r"(?<=\S)Sent from my (?:Samsung )?Galaxy[\w .]{0,20}$")
_NOTICE_WORDS = re.compile(r"(?i)confidential|privileged")
_NOTICE_READER = re.compile(r"(?i)intended (?:solely |only )?(?:recipient|for the|addressee)")
_ARMOUR = re.compile(r"-----(BEGIN|END) PGP (?:MESSAGE|SIGNATURE|PUBLIC KEY BLOCK)-----")


def without_signature(lines: Sequence[str]) -> list[str]:
    """`lines` have `>` for each quotation, which ends a signature and leaves a blank line."""
    kept: list[str] = []
    for is_quotation, group in groupby(_without_armour(lines), ">".__eq__):
        kept += [""] if is_quotation else _before_delimiter(list(group))
    paragraphs = [list(group) for _, group in groupby(kept, lambda line: not line.strip())]
    return [
        _JOINED_ADVERT.sub("", line)
        for paragraph in paragraphs
        if not _is_legal_notice(" ".join(paragraph))
        for line in paragraph
        if not _is_advert(line.strip())
    ]


def _without_armour(lines: Sequence[str]) -> Iterator[str]:
    inside = False
    for line in lines:
        if match := _ARMOUR.match(line):
            inside = match[1] == "BEGIN"
        elif not inside and not line.startswith(("-----BEGIN PGP SIGNED", "Hash: SHA")):
            yield line


def _before_delimiter(lines: list[str]) -> list[str]:
    for place, line in enumerate(lines):
        if line.rstrip() != "--":
            continue
        # "-- " is the standard's delimiter. Without its space it may be the writer's own dash.
        has_space = line.rstrip(ROW_GOES_ON) != "--"
        if has_space or _looks_like_signature(lines[place + 1 : place + 40]):
            below = lines[place + 1 :]
            postscript = next((n for n, text in enumerate(below) if _POSTSCRIPT.match(text)), None)
            return lines[:place] + ([] if postscript is None else ["", *below[postscript:]])
    return lines


def _looks_like_signature(lines: Sequence[str]) -> bool:
    texts = [line.strip() for line in lines if line.strip()]
    has_sentence = any(len(text.split()) > 3 and text.endswith(STOPS) for text in texts)
    return 1 < len(texts) <= _MOST_SIGNATURE_LINES and not has_sentence


def _is_advert(line: str) -> bool:
    """Such as `Sent from my iPhone`."""
    words = re.sub(r"<[^<>]*>", "", line).split() if len(line) < 300 else ()
    is_short = 0 < len(words) <= 8 and "," not in line
    return is_short and bool(_SENT.search(line) and _PRODUCT.search(line))


def _is_legal_notice(paragraph: str) -> bool:
    return len(paragraph) > 120 and all(
        pattern.search(paragraph) for pattern in (_NOTICE_WORDS, _NOTICE_READER)
    )
