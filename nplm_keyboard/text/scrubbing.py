"""Taking secrets and forgotten words out of text before it is stored."""

import re
from collections.abc import Callable

from nplm_keyboard.text.caret import MAX_WORD
from nplm_keyboard.text.tokeniser import Kind, Token, chunk_tokens

# Each stand-in reads as the kind of token that it replaces, so the words around it still count.
_ADDRESS, _NUMBER, _CODE, FORGOTTEN = "@", "0", "x0", "□"
_OPENING, _CLOSING = "([{\"'“‘«¿¡*_", ".,;:!?)]}\"'”’»…*_"
_JOINERS = re.compile(r"[-–—]+|\.{2,}|…|[/,'’]")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}[.&])+[^\W\d_]{1,2}")
_NUMERIC = re.compile(r"[\W\d]*(?:st|nd|rd|th|s|am|pm)?")
_CASE_CHANGE = re.compile(r"[a-z][A-Z]")
_NAMED_SECRET = re.compile(
    r"(\b(?:pass(?:word|code|phrase)|pin|pwd|pw)(?: is:?| ?[:=]) )\S+", re.IGNORECASE
)


class Scrubber(dict[str, str]):
    """Remembers each chunk's verdict, so make a new one when the forgotten words change."""

    def __init__(self, is_forgotten: Callable[[str], bool]) -> None:
        self._is_forgotten = is_forgotten

    def scrub(self, line: str) -> str:
        line = _NAMED_SECRET.sub(rf"\g<1>{_CODE}", " ".join(line.split()))
        return " ".join(map(self.__getitem__, line.split()))

    def without_forgotten(self, text: str) -> str:
        return re.sub(r"\S+", lambda chunk: self._blank(chunk_tokens(chunk.group())), text)

    def _blank(self, tokens: list[Token]) -> str:
        return "".join(
            FORGOTTEN if token.kind is Kind.WORD and self._is_forgotten(token.key) else token.text
            for token in tokens
        )

    def __missing__(self, chunk: str) -> str:
        if stand_in := stand_in_for(chunk):
            # Only a sentence's punctuation survives; other marks may be part of the secret.
            result = stand_in + (chunk[-1] if chunk[-1] in ".,;:!?" else "")
        else:
            result = self._blank(chunk_tokens(chunk))
        self[chunk] = result
        return result


def stand_in_for(chunk: str) -> str | None:
    """What takes the place of a run that may be a secret; None for ordinary words."""
    core = chunk.lstrip(_OPENING).rstrip(_CLOSING)
    if len(core) > 2 * MAX_WORD:
        return _CODE
    tokens = chunk_tokens(core)
    kinds = {token.kind for token in tokens}
    if Kind.ADDRESS in kinds:
        return _ADDRESS
    if Kind.NUMBER in kinds:
        return _NUMBER if _NUMERIC.fullmatch(core) else _CODE
    words = [token.text for token in tokens if token.kind is Kind.WORD]
    if any(len(word) > MAX_WORD or len(_CASE_CHANGE.findall(word)) > 2 for word in words):
        return _CODE
    if _INITIALS.fullmatch(core):
        return None
    marks = [token.text for token in tokens if token.kind is Kind.MARK]
    odd = any(mark.isascii() and not _JOINERS.fullmatch(mark) for mark in marks)
    return _CODE if words and (odd or marks.count("/") > 1) else None
