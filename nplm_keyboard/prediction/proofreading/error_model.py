"""How unlikely a writer who errs is to write one word for another, in nats.

A word is cut into fragments of up to three letters, each written right or by a fitted rule such
as ght -> te (Brill and Moore 2000). Where no rule applies, a slip of the hand does.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from nplm_keyboard.prediction.edit_costs import least_so_far
from nplm_keyboard.prediction.mistakes import LONGEST_FRAGMENT, Habits, Slips, flatten, mark_ends
from nplm_keyboard.prediction.proofreading.alphabet import SIZE, Alphabet, runs
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.casing import bare
from nplm_keyboard.text.key_rows import next_keys
from nplm_keyboard.text.language import Language

_PAIRS_AT_ONCE = 500
_STEPS = 10  # to a nat, so that a cost fits in a byte
_NEVER = 255
_UNREACHED = 1 << 30
_PIECE = 64


def _slip_rules(
    slips: Slips, letters: Sequence[str], key_rows: Sequence[str]
) -> Iterator[tuple[str, str, float]]:
    around = next_keys(key_rows)
    for letter in letters:
        yield from ((letter, "", slips.omission), ("", letter, slips.addition))
        yield from ((letter, letter * 2, slips.doubling), (letter * 2, letter, slips.undoubling))
        yield from ((letter, key, slips.next_key) for key in around.get(letter, ""))
        yield from (
            (letter, other, slips.accent) for other in letters if bare(other) == bare(letter)
        )
        if not bare(letter):
            yield letter, "", slips.accent


class ErrorModel:
    def __init__(
        self, habits: Habits, slips: Slips, alphabet: Alphabet, language: Language
    ) -> None:
        self._swap, self._alphabet = _steps(slips.swap), alphabet
        variants = [*language.spelling_variants, *habits.variants]
        self._variants = variants + [(other, one) for one, other in variants]
        self._endings = list(flatten(habits.endings))
        self._confused_with = habits.confused_with()
        #: The words that may rightly stand twice in a row.
        self.repeatable = frozenset(habits.repeatable)
        rules = [
            *_slip_rules(slips, alphabet.letters, language.key_rows),
            *flatten(habits.fragments),
        ]
        meant_parts, written_parts, costs = zip(*rules, strict=True)
        # Each side numbers its fragments: 0 is the empty one, and 1 any that no rule holds.
        self._numbers, places = [], []
        for parts in (meant_parts, written_parts):
            codes = alphabet.encode(parts)
            keys = np.zeros(len(codes), np.intp)
            for column in codes.T:
                keys = np.where(column > 0, keys * SIZE + column, keys)
            used = sorted({*keys.tolist(), *range(SIZE)})
            numbers = np.ones(SIZE**LONGEST_FRAGMENT, np.int16)
            numbers[used[1:]] = np.arange(2, len(used) + 1)
            numbers[0] = 0
            self._numbers.append(numbers)
            places.append(numbers[keys])
        table = np.full([n.max() + 1 for n in self._numbers], _NEVER, np.uint8)
        letters = slice(2, SIZE + 1)
        table[letters, letters] = _steps(slips.substitution)
        table[0, letters] = _steps(slips.addition)
        table[letters, 0] = _steps(slips.omission)
        np.minimum.at(table, tuple(places), np.array([*map(_steps, costs)], np.uint8))
        np.fill_diagonal(table[letters, letters], 0)
        self._added = table[0].copy()
        # Few pairs have a rule, so rows are cut into pieces, and all empty pieces are the first.
        table = np.pad(table, ((0, 0), (0, -table.shape[1] % _PIECE)), constant_values=_NEVER)
        pieces = table.reshape(len(table), -1, _PIECE)
        is_used = (pieces != _NEVER).any(-1)
        self._pieces = np.append(np.full(_PIECE, _NEVER, np.uint8), pieces[is_used])
        starts = is_used.cumsum().reshape(is_used.shape) * is_used * _PIECE
        self._piece_starts = starts.astype(np.int32)

    def confusions(self, written: str) -> dict[str, float]:
        """The words that this real word is often written for."""
        return self._confused_with.get(written, {})

    def other_endings(self, written: str) -> dict[str, float]:
        """What may have been meant if only the ending is wrong. Most are not words."""
        return {
            written.removesuffix(ending) + meant: cost
            for meant, ending, cost in self._endings
            if written.endswith(ending)
        }

    def variants(self, word: str) -> set[str]:
        """How another country might spell it. Most are not words."""
        return {other.join(word.rsplit(one, 1)) for one, other in self._variants if one in word}

    def costs(self, written: Sequence[str], meant: Sequence[str]) -> Floats:
        """For each pair of words."""
        result = np.empty(len(written), np.float32)
        order = np.argsort(
            [len(one) + len(other) for one, other in zip(written, meant, strict=True)]
        )
        for first in range(0, len(order), _PAIRS_AT_ONCE):
            part = order[first : first + _PAIRS_AT_ONCE].tolist()
            result[part] = self._align([written[i] for i in part], [meant[i] for i in part])
        return result

    def _align(self, written: list[str], meant: list[str]) -> Floats:
        source, target = (self._alphabet.encode([*map(mark_ends, w)]) for w in (meant, written))
        lengths = range(LONGEST_FRAGMENT + 1)
        # (length of fragment)(where it starts, pairs)
        rows = [self._numbers[0][runs(source, n).T].astype(np.intp) for n in lengths]
        columns = [self._numbers[1][runs(target, n).T].astype(np.intp) for n in lengths]
        starts, width = self._piece_starts.ravel(), self._piece_starts.shape[1]
        parts = [np.divmod(column, _PIECE) for column in columns]
        added = np.zeros((target.shape[1] + 1, len(written)), np.int32)
        np.cumsum(self._added[columns[1]], dtype=np.int32, axis=0, out=added[1:])
        best = np.full((source.shape[1] + 1, *added.shape), _UNREACHED, np.int32)
        best[0] = added
        for end in range(1, len(best)):
            row = best[end]
            for taken, given in product(lengths[1 : end + 1], lengths):
                piece, within = parts[given]
                places = starts.take(rows[taken][end - taken] * width + piece) + within
                step = self._pieces.take(places)
                np.minimum(row[given:], best[end - taken, : len(step)] + step, out=row[given:])
            if end > 1:
                swapped = target.T[:-1] == source[:, end - 1]
                swapped &= target.T[1:] == source[:, end - 2]
                np.minimum(row[2:], best[end - 2, :-2] + self._swap, out=row[2:], where=swapped)
            row -= added
            least_so_far(row)  # any run of added letters
            row += added
        ends = np.count_nonzero(source, 1), np.count_nonzero(target, 1)
        costs: Floats = best[*ends, np.arange(len(written))].astype(np.float32) / _STEPS
        return costs


def _steps(cost: float) -> int:
    return min(round(cost * _STEPS), _NEVER)
