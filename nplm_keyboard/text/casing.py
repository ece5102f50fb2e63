"""A written word is a key (which word it is) plus a shape (how it is capitalised)."""

import unicodedata
from collections import Counter
from enum import IntEnum

import regex

_LONGEST_ACRONYM = 5
_DECORATION = regex.compile(r"['\u0300-\u036f]")


class Shape(IntEnum):
    LOWER = 0
    CAPITAL = 1  # also irregular spellings: iPhone, McCoy
    UPPER = 2


def key_of(word: str) -> str:
    """The same for every way of writing a word: any case, apostrophe or Unicode form."""
    key = word.lower()
    return key if key.isascii() else tidy(key)


def tidy(word: str) -> str:
    """A spelling as it is stored: composed, and with a straight apostrophe."""
    return unicodedata.normalize("NFC", word.replace("’", "'"))


def bare(key: str) -> str:
    """A key without the apostrophes and accents that writers often leave out."""
    if key.isascii():
        return key.replace("'", "")
    return unicodedata.normalize("NFC", _DECORATION.sub("", unicodedata.normalize("NFD", key)))


def shape_of(word: str) -> Shape:
    if word == word.lower():
        return Shape.LOWER
    return Shape.UPPER if word.isupper() and len(word) > 1 else Shape.CAPITAL


def reshape(spelling: str, shape: Shape) -> str:
    """Write a word in `shape`, given its usual spelling."""
    if shape == Shape.LOWER:
        return spelling.lower()
    if shape == Shape.UPPER:
        return spelling.upper()
    return spelling if shape_of(spelling) == Shape.CAPITAL else spelling.capitalize()


class Usage:
    """How one writer has capitalised one word."""

    __slots__ = ("_forced", "_free")

    def __init__(self) -> None:
        self._free: Counter[str] = Counter()
        self._forced: Counter[str] = Counter()

    def add(self, written: str, mid_sentence: bool, count: int) -> None:
        votes = self._free if mid_sentence else self._forced
        votes += Counter({tidy(written): count})  # drops a spelling whose count falls to 0

    @property
    def spelling(self) -> str:
        votes = self._free or self._forced
        return max(sorted(votes, reverse=True), key=votes.__getitem__)

    @property
    def is_name(self) -> bool:
        """Capitalised by choice: not just to open a sentence, nor in shouted text."""
        shape = shape_of(self.spelling)
        short = len(self.spelling) <= _LONGEST_ACRONYM
        return bool(self._free) and (shape == Shape.CAPITAL or (shape == Shape.UPPER and short))
