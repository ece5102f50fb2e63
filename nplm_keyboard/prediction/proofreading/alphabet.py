"""A language's letters as small numbers, so that fragments of words can index tables."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from nplm_keyboard.prediction.mistakes import CLOSES, OPENS
from nplm_keyboard.system.arrays import Ids

SIZE = 64
_OTHER = 1  # 0 fills a row past a word's end


class Alphabet:
    def __init__(self, words: Sequence[str]) -> None:
        counts = Counter("".join(words))
        self.letters = [letter for letter, _ in counts.most_common(SIZE - 4)]
        points = [ord(letter) for letter in (OPENS, CLOSES, *self.letters)]
        self._codes = np.full(max(points) + 2, _OTHER, np.intp)
        self._codes[[0, *points]] = [0, *range(_OTHER + 1, _OTHER + 1 + len(points))]

    def encode(self, fragments: Sequence[str]) -> Ids:
        """(fragments, letters in the longest)"""
        points = np.array(fragments, np.str_)[:, None].view(np.uint32)
        return self._codes.take(points, mode="clip")


def runs(codes: Ids, length: int) -> Ids:
    """One number for each run of `length` letters along the last axis, by where it starts."""
    count = max(codes.shape[-1] - length + 1, 0)
    numbers = np.zeros((*codes.shape[:-1], count), np.intp)
    for offset in range(length):
        numbers = numbers * SIZE + codes[..., offset : offset + count]
    return numbers
