"""The one tokeniser, for training and typing alike.

Text is cut into chunks at white space, and in Chinese also around each mark and each run of Han.
A chunk's tokens depend on that chunk alone. Callers may therefore count or cache chunks, and
reading a text in pieces gives the same tokens.
"""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

import regex

from nplm_keyboard.text.casing import INVISIBLE, Shape, key_of, shape_of
from nplm_keyboard.text.segmenting import UNSPACED, WIDE_MARKS, has_unspaced, is_unspaced, segment

START = "<start>"
UNKNOWN = "<unknown>"
LINE = "<line>"
ADDRESS = "<address>"
NUMBER = "<number>"
ONE = "<one>"
YEAR = "<year>"
ORDINAL = "<ordinal>"
CODE = "<code>"
SYMBOL = "<symbol>"
OPENING_QUOTE = "“"
CLOSING_QUOTE = "”"
DASH = "—"
ELLIPSIS = "…"
_PLAIN_MARKS = ".,!?;:()-/&%$*#+="

#: Every token that is not a word. A model's first ids are these, in this order.
SYMBOLS = (
    *(START, UNKNOWN, LINE, ADDRESS, NUMBER, ONE, YEAR, ORDINAL, CODE, SYMBOL),
    *(OPENING_QUOTE, CLOSING_QUOTE, DASH, ELLIPSIS, *_PLAIN_MARKS),
)
#: A word that follows one of these may owe its capital to its place alone.
SENTENCE_BREAKS = frozenset(
    {START, LINE, OPENING_QUOTE, CLOSING_QUOTE, DASH, ELLIPSIS, SYMBOL, *".!?:()*"}
)

_MARK_KEYS = {mark: mark for mark in _PLAIN_MARKS} | {
    **dict(zip("。，！？；：％、", ".,!?;:%&", strict=True)),
    **dict.fromkeys("[{（【", "("),
    **dict.fromkeys("]}）】", ")"),
    **dict.fromkeys("「『《〈", OPENING_QUOTE),
    **dict.fromkeys("”」』》〉", CLOSING_QUOTE),
    **dict.fromkeys("€£¥￥", "$"),
    **dict.fromkeys("—–", DASH),
    ELLIPSIS: ELLIPSIS,
}
_QUOTES = frozenset("\"'“‘’«»„`")  # each opens in some languages and closes in others

# Han is written without spaces, so it must not fuse with a Latin word beside it.
_LETTER = rf"[\p{{L}}--[{UNSPACED}]]"
_LETTERS = rf"{_LETTER}[{_LETTER}\p{{M}}{INVISIBLE}--\ufe0e\ufe0f]*+"
# Repeats that can fail are bounded, which keeps a huge chunk linear.
_TOKEN = regex.compile(
    rf"""
      (?P<address>
        (?: [A-Za-z]{{2,12}}:// | (?i:www)\. | [\w.+\-]{{0,64}}@
          | [\w.\-]{{1,64}}\.(?: (?:com|org|net|edu|gov|io|info|co\.uk)\b | [a-z]{{2,12}}/ ) )
        (?:\S*[^\s.,;:!?)\]>"'”’])? )
    | (?P<number> {_LETTER}{{0,32}}+ \d (?:{_LETTER}|\d|[.,:/]\d)*+ (?:['’]s\b)? )
    | (?P<word> {_LETTERS} (?:['’]{_LETTERS})*+ | [{UNSPACED}]++ )
    | (?P<mark> \.{{2,}}+ | (?P<repeated>[^\p{{L}}\d])(?P=repeated)*+ )
    """,
    regex.VERBOSE | regex.V1,
)
# Han straight after the / = # or @ of an address is part of it, and is kept in its chunk.
_CHUNK = re.compile(
    rf"""
      [^\s{UNSPACED}{WIDE_MARKS}]+ (?: (?: (?<=[A-Za-z0-9][/=\#]) | (?<=@) ) [^\s{WIDE_MARKS}]+ )?
    | [{UNSPACED}]+ | {"+|".join(WIDE_MARKS)}+ | [\r\n\u2028\u2029]\s*
    """,
    re.VERBOSE,
)
# The same chunks, found more quickly, in text that has no Chinese.
_SPACED_CHUNK = re.compile(r"\S+|[\r\n\u2028\u2029]\s*")
_CHINESE = re.compile(f"[{UNSPACED}{WIDE_MARKS}]")
_ORDINAL = re.compile(r"\d+(?i:st|nd|rd|th)")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")


class Kind(Enum):
    WORD = "word"
    NUMBER = "number"
    ADDRESS = "address"
    MARK = "mark"


class Token(NamedTuple):
    key: str  # a word's key, or one of SYMBOLS
    text: str  # as written
    kind: Kind

    @property
    def shape(self) -> Shape:
        return shape_of(self.text) if self.kind is Kind.WORD else Shape.LOWER


def chunks(text: str) -> list[str]:
    """Runs of visible characters, and a chunk for each run of line ends."""
    is_spaced = text.isascii() or not _CHINESE.search(text)
    return (_SPACED_CHUNK if is_spaced else _CHUNK).findall(text)


def find_chunks(text: str) -> Iterator[re.Match[str]]:
    return _CHUNK.finditer(text)


def count_words(text: str) -> int:
    """As word processors count: what stands between spaces, but each Han character as one."""
    if not has_unspaced(text):
        return len(text.split())
    return sum(len(c) if is_unspaced(c) else any(map(str.isalnum, c)) for c in chunks(text))


def tokenise(text: str) -> list[Token]:
    return [token for chunk in chunks(text) for token in chunk_tokens(chunk)]


def chunk_tokens(chunk: str) -> list[Token]:
    """The tokens of one chunk. Their texts, joined, give the chunk back."""
    if chunk.isspace():
        return [Token(LINE, chunk, Kind.MARK)]
    if chunk.isascii() and chunk.isalpha():
        return [Token(chunk.lower(), chunk, Kind.WORD)]
    return list(_scan(chunk))


def _scan(chunk: str) -> Iterator[Token]:
    opening = True
    for match in _TOKEN.finditer(chunk):
        text, kind = match.group(), Kind(match.lastgroup)
        if kind is Kind.WORD and is_unspaced(text):
            opening = False
            yield from (Token(key_of(word), word, kind) for word in segment(text))
            continue
        if kind is Kind.WORD:
            key = key_of(text)
        elif kind is Kind.NUMBER:
            key = _number_key(text)
        elif kind is Kind.ADDRESS:
            key = ADDRESS
        else:
            key = _mark_key(text, opening, alone=text == chunk)
        opening = key in ("(", OPENING_QUOTE, DASH, "*", "=", "/")
        yield Token(key, text, kind)


def _number_key(text: str) -> str:
    if text == "1":
        return ONE
    if _YEAR.fullmatch(text):
        return YEAR
    if _ORDINAL.fullmatch(text):
        return ORDINAL
    return NUMBER if text[0].isdigit() else CODE


def _mark_key(text: str, opening: bool, alone: bool) -> str:
    mark = text[0]
    if mark in _QUOTES:
        return OPENING_QUOTE if opening else CLOSING_QUOTE
    if mark == "." and len(text) > 1:
        return ELLIPSIS
    if mark == "-" and (alone or len(text) > 1):
        return DASH
    return _MARK_KEYS.get(mark, SYMBOL)
