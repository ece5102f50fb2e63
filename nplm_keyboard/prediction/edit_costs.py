"""How unlikely a writer is to type one thing when they mean another, in nats."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.system.arrays import Floats, Ids
from nplm_keyboard.text.key_rows import next_keys

_VOWELS = "aeiouy"
_ALIKE = ["cs", "ck", "sz", "kq", "cq", "mn", "bp", "bd", "dt", "fv", "gj", "gk", "uw", "ct", "st"]
_DIGITS = "1234567890"
_LAST = 127  # letters this far apart in Unicode share their costs

_SWAP = 2.6
_DOUBLE_OMITTED = 1.3
_DOUBLE_ADDED = 1.8
_FIRST_LETTER = 1.0
#: How many more letters than were typed the matching part of a word may have.
SLACK = 3


def _table(default: float, cheaper: dict[str, float]) -> Floats:
    table = np.full(_LAST + 1, default, np.float32)
    for letters, cost in cheaper.items():
        table[list(letters.encode())] = cost
    return table


@cache
def _substitutions(key_rows: tuple[str, ...]) -> Floats:
    table = np.full((_LAST + 1, _LAST + 1), 4.8, np.float32)
    around = next_keys((_DIGITS, *key_rows))
    neighbours = [one + other for one in around for other in around[one]]
    vowels = [one + other for one in _VOWELS for other in _VOWELS]
    for pairs, cost in ((neighbours, 3.8), (_ALIKE, 3.0), (vowels, 2.5)):
        for pair in pairs:
            one, other = (ord(letter) & _LAST for letter in pair)
            table[one, other] = table[other, one] = cost
    return table


_OMITTED = _table(2.9, {_VOWELS: 2.1, "hwg": 2.3})
_ADDED = _table(4.2, {_VOWELS: 3.2, "e": 2.6})


def _codes(words: list[str], width: int) -> NDArray[np.uint32]:
    return np.array(words, dtype=f"U{width}").view(np.uint32).reshape(len(words), width)


def align(typed: str, words: list[str], key_rows: tuple[str, ...] = ()) -> tuple[Floats, Ids]:
    """The cost of typing `typed` for each start of each word, and the words' lengths.

    The first is (letters meant + 1, words), and infinite past a word's end. RapidFuzz gives all
    edits of a kind one cost; writers confuse some letters far more than others.
    """
    width = len(typed) + SLACK
    letters = _codes(words, width).T.copy()  # (width, words)
    classes = (letters & _LAST).astype(np.intp)
    omitted = _OMITTED[classes]
    omitted[1:][letters[1:] == letters[:-1]] = _DOUBLE_OMITTED
    skipped = np.zeros((width + 1, len(words)), np.float32)
    np.cumsum(omitted, axis=0, out=skipped[1:])

    codes = [ord(letter) for letter in typed]
    matches = letters == np.array(codes, np.uint32)[:, None, None]  # (typed, width, words)
    row = before = skipped
    for place, code in enumerate(codes):
        letter = code & _LAST
        doubled = place > 0 and codes[place - 1] == code
        best = row + (np.float32(_DOUBLE_ADDED) if doubled else _ADDED[letter])
        substituted = _substitutions(key_rows)[letter].take(classes) * ~matches[place]
        np.minimum(best[1:], row[:-1] + substituted, out=best[1:])
        if place:
            swapped = matches[place, :-1] & matches[place - 1, 1:]
            np.minimum(best[2:], before[:-2] + np.float32(_SWAP), out=best[2:], where=swapped)
        # Any run of omitted letters, in one pass.
        before, row = row, np.minimum.accumulate(best - skipped, axis=0) + skipped
    row += np.float32(_FIRST_LETTER) * ~matches[0, 0]
    row[1:][letters == 0] = np.inf
    return row, np.fromiter(map(len, words), np.intp, len(words))
