"""What a model takes as one token, and how its tokens are joined into text again."""

from collections.abc import Iterable
from enum import StrEnum

from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.segmenting import takes_no_space
from nplm_keyboard.text.tokeniser import (
    CLOSING_QUOTE,
    ELLIPSIS,
    LINE,
    OPENING_QUOTE,
    SYMBOLS,
    UNKNOWN,
    Kind,
    Token,
    chunk_tokens,
    chunks,
)

_UNKNOWN_MARKERS = ("<unk>", UNKNOWN)
_NO_SPACE_BEFORE = frozenset((*".,!?;:)%-/\n", CLOSING_QUOTE, ELLIPSIS))
_NO_SPACE_AFTER = frozenset((*"($#-/\n", OPENING_QUOTE))
_WIDE = dict(zip(".,!?;:()&", "。，！？；：（）、", strict=True))


class Unit(StrEnum):
    WORD = "word"
    CHAR = "char"
    TOKEN = "token"  # whatever stands between spaces in text that is tokenised already

    def pieces(self, text: str) -> Iterable[str]:
        """Each piece's tokens depend on that piece alone."""
        if self is Unit.WORD:
            return chunks(text)
        if self is Unit.CHAR:
            return text
        return [piece for line in text.split("\n") for piece in ("\n", *line.split())][1:]

    def tokens(self, piece: str) -> list[Token]:
        if self is Unit.WORD:
            return chunk_tokens(piece)
        key = LINE if piece == "\n" else key_of(piece)
        if key in _UNKNOWN_MARKERS:
            key = UNKNOWN
        return [Token(key, piece, Kind.MARK if key in SYMBOLS else Kind.WORD)]

    def append(self, text: str, token: str) -> str:
        """`text`, with one more token written after it."""
        if self is Unit.CHAR or not text or text[-1].isspace():
            return text + token
        if self is Unit.WORD:
            if takes_no_space(text.rstrip(CLOSING_QUOTE)[-1:]):
                return text + _WIDE.get(token, token)
            if token in _NO_SPACE_BEFORE or text[-1] in _NO_SPACE_AFTER:
                return text + token
        return f"{text} {token}"
