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

_SWAP, _NOT_SWAPPED = 2.6, np.float32(1e9)
_DOUBLE_OMITTED = 1.3
_DOUBLE_ADDED = 1.8
_FIRST_LETTER = 1.0
#: How many more letters than were typed the matching part of a word may have.
SLACK = 3
_MANY_WORDS = 80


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


def least_so_far(rows: NDArray[np.number]) -> None:
    """In place. `accumulate` goes column by column, which is slow where they are many."""
    if rows.shape[1] < _MANY_WORDS:
        np.minimum.accumulate(rows, out=rows)
    else:
        for doubling in range((len(rows) - 1).bit_length()):
            step = 1 << doubling
            rows[step:] = np.minimum(rows[step:], rows[:-step])


def align(typed: str, words: list[str], key_rows: tuple[str, ...] = ()) -> tuple[Floats, Ids]:
    """The cost of typing `typed` for each start of each word, and the words' lengths.

    The first is (letters meant + 1, words), and infinite past a word's end. RapidFuzz gives all
    edits of a kind one cost; writers confuse some letters far more than others.
    """
    width = len(typed) + SLACK
    letters = _codes(words, width).T.copy()  # (width, words)
    classes = (letters & _LAST).astype(np.intp)
    omitted = _OMITTED.take(classes)
    np.putmask(omitted[1:], letters[1:] == letters[:-1], _DOUBLE_OMITTED)

    # A row holds costs less that of leaving out all the letters so far, so to omit one is free.
    codes = [ord(letter) for letter in typed]
    points = np.array(codes, np.uint32)
    differs = (letters != points[:, None, None]).astype(np.float32)  # (typed, width, words)
    substituted = _substitutions(key_rows).take(points & _LAST, 0).take(classes, 1)
    substituted *= differs
    substituted -= omitted
    swapped = differs[1:, :-1] + differs[:-1, 1:]
    swapped *= _NOT_SWAPPED
    swapped += _SWAP - omitted[1:] - omitted[:-1]
    row = before = np.zeros((width + 1, len(words)), np.float32)
    for place, code in enumerate(codes):
        doubled = place > 0 and codes[place - 1] == code
        best = row + (_DOUBLE_ADDED if doubled else _ADDED.item(code & _LAST))
        later = best[1:]
        np.minimum(later, row[:-1] + substituted[place], out=later)
        if place:
            later = best[2:]
            np.minimum(later, before[:-2] + swapped[place - 1], out=later)
        least_so_far(best)
        before, row = row, best
    row[1:] += np.add.accumulate(omitted)
    row += np.float32(_FIRST_LETTER) * differs[0, 0]
    np.putmask(row[1:], letters == 0, np.inf)
    return row, np.fromiter(map(len, words), np.intp, len(words))
