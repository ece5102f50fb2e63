"""What the text around each word shows of its subject, and of how well its writer spells."""

from collections.abc import Sequence

import numpy as np

from nplm_keyboard.prediction.proofreading.lattice import Columns, Lattice
from nplm_keyboard.system.arrays import Floats, Ids
from nplm_keyboard.text.casing import Shape

_NEARBY = 120  # tokens on each side
_RARE = -11.0  # log frequency


class Surroundings:
    """Each array has a value for each token."""

    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self._numbering = {key: number for number, key in enumerate(lattice.keys)}
        self._numbers = np.array([self._numbering[key] for key in lattice.keys])
        self._stride = len(self._numbers) + 2 * _NEARBY
        places = np.arange(len(self._numbers))
        # In this order, a word's uses near any one place lie side by side.
        self._codes = np.sort(self._numbers * self._stride + places)
        self._uses = self.uses(lattice.keys, places)
        self.words = _sum_nearby(lattice.passage.is_word.astype(np.float32))
        #: Other uses of a known word. Repeating a misspelling does not make it right.
        self.repeats: Floats = (self._uses - 1) * ~lattice.is_unknown
        self.features = self._describe()

    def uses(self, keys: Sequence[str], places: Ids) -> Floats:
        """Of each key, near that place."""
        numbers = np.array([self._numbering.get(key, -1) for key in keys], np.intp)
        centres, search = numbers * self._stride + places, self._codes.searchsorted
        return (search(centres + _NEARBY) - search(centres - _NEARBY)).astype(np.float32)

    def log_rates(self, amounts: Floats) -> Floats:
        """For each of the other words nearby. A habit counts once, and says nothing of itself."""
        others = np.maximum(_sum_nearby(amounts / self._uses) - amounts, 0)
        rates: Floats = np.log((others + 0.3) / (self.words + 15), dtype=np.float32)
        return rates

    def _describe(self) -> Columns:
        lattice, passage, numbers = self._lattice, self._lattice.passage, self._numbers
        is_lower, is_unknown = passage.shapes == Shape.LOWER, lattice.is_unknown
        by_choice = ~is_lower & ~passage.opens_sentence
        is_slip = lattice.is_odd & (lattice.forms["has_near_word"] > 0)
        is_rare = is_lower & ~is_unknown & (lattice.forms["log_frequency"] < _RARE)
        features = {
            "is_capital": passage.shapes == Shape.CAPITAL,
            "is_upper": passage.shapes == Shape.UPPER,
            "opens_sentence": passage.opens_sentence,
            "is_attached": passage.is_attached,
            "is_named_elsewhere": np.isin(numbers, numbers[by_choice], kind="table")
            & passage.opens_sentence,
            "capital_before": np.roll(by_choice, 1),
            "capital_after": np.roll(by_choice, -1),
            "unknown_before": np.roll(is_unknown, 1),
            "unknown_after": np.roll(is_unknown, -1),
            "word_before": np.roll(passage.is_word, 1),
            "word_after": np.roll(passage.is_word, -1),
            "slips_nearby": self.log_rates(is_slip.astype(np.float32)),
            "rare_nearby": self.log_rates(is_rare.astype(np.float32)),
            "words_nearby": np.log1p(self.words),
            "written_nearby": np.log1p(self.repeats),
        }
        features |= {f"written.{n}": column for n, column in lattice.forms.items() if n != "id"}
        return {name: np.asarray(values, np.float32) for name, values in features.items()}


def _sum_nearby(values: Floats) -> Floats:
    totals, places = np.append(0, values.cumsum()), np.arange(len(values))
    sums = totals.take(places + _NEARBY, mode="clip") - totals.take(places - _NEARBY, mode="clip")
    return np.asarray(sums, np.float32)
