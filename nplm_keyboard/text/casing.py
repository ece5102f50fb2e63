"""A written word is a key (which word it is) plus a shape (how it is capitalised)."""

import re
import unicodedata
from collections.abc import Mapping
from enum import IntEnum

import regex

_LONGEST_ACRONYM = 5
#: The soft hyphen, spaces of no width and marks of direction, which leave a word the same word.
INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
_ANY_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_DECORATION = regex.compile(r"['\u0300-\u036f]")
_DOT_APART = re.compile("[iI]\u0307")  # as İ is in a key
_TURKISH_I = re.compile(f"[İı]|{_DOT_APART.pattern}")
# Letters that Unicode does not take apart, as a keyboard that lacks them would type them.
_PLAIN_LETTERS = str.maketrans(
    {"ı": "i", "ß": "ss", "ø": "o", "ł": "l", "đ": "d", "œ": "oe", "æ": "ae"}
)


class Shape(IntEnum):
    LOWER = 0
    CAPITAL = 1  # also irregular spellings: iPhone, McCoy
    UPPER = 2


def key_of(word: str) -> str:
    """The same for every way of writing a word: any case, apostrophe or Unicode form."""
    key = word.lower()
    return key if key.isascii() else tidy(key)


def as_seen(text: str) -> str:
    """Composed, and with nothing invisible."""
    return text if text.isascii() else unicodedata.normalize("NFC", _ANY_INVISIBLE.sub("", text))


def tidy(word: str) -> str:
    """A spelling as it is stored."""
    return as_seen(word).replace("’", "'")


def caseless(key: str) -> str:
    """A key in which Turkish İ and ı are both i, as their other cases are in other languages."""
    return key if key.isascii() else key.replace("i\u0307", "i").replace("ı", "i")


def bare(key: str) -> str:
    """A key without the apostrophes and accents that writers often leave out."""
    if key.isascii():
        return key.replace("'", "")
    plain = _DECORATION.sub("", unicodedata.normalize("NFD", key)).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", plain)


def shape_of(word: str) -> Shape:
    if word == word.lower():
        return Shape.LOWER
    return Shape.UPPER if word.isupper() and len(word) > 1 else Shape.CAPITAL


def reshape(spelling: str, shape: Shape) -> str:
    """Write a word in `shape`, given its usual spelling.

    One that holds İ or ı is Turkish, where these are the other cases of i and I.
    """
    if shape == Shape.CAPITAL == shape_of(spelling):
        return spelling
    if not spelling.isascii() and _TURKISH_I.search(spelling):
        capitals = {Shape.LOWER: 0, Shape.CAPITAL: 1, Shape.UPPER: len(spelling)}[shape]
        spelling = _DOT_APART.sub("İ", spelling)
        front, rest = spelling[:capitals], spelling[capitals:]
        spelling = front.replace("i", "İ") + rest.replace("I", "ı").replace("İ", "i")
    if shape == Shape.LOWER:
        return spelling.lower()
    return spelling.upper() if shape == Shape.UPPER else spelling.capitalize()


def usual_spelling(votes: Mapping[str, float]) -> str:
    """The way of writing a word that has most votes. In a tie, small letters win."""
    return max(sorted(votes, reverse=True), key=votes.__getitem__)


def is_written_as_name(spelling: str) -> bool:
    """Whether a word that is written so in mid-sentence is a name, and not merely shouted."""
    shape = shape_of(spelling)
    return shape == Shape.CAPITAL or (shape == Shape.UPPER and len(spelling) <= _LONGEST_ACRONYM)


class Usage:
    """How one writer has capitalised one word."""

    __slots__ = ("_forced", "_free")

    def __init__(self) -> None:
        self._free: dict[str, int] = {}
        self._forced: dict[str, int] = {}

    def add(self, written: str, mid_sentence: bool, count: int) -> None:
        if count > 0:
            votes, spelling = self._free if mid_sentence else self._forced, tidy(written)
            votes[spelling] = votes.get(spelling, 0) + count

    @property
    def count(self) -> int:
        return sum(self._free.values()) + sum(self._forced.values())

    @property
    def spelling(self) -> str:
        return usual_spelling(self._free or self._forced)

    @property
    def is_name(self) -> bool:
        """Capitalised by choice: not just to open a sentence, nor in shouted text."""
        return bool(self._free) and is_written_as_name(self.spelling)
