"""How the replayed writers type: how far into a word they look, and which mistakes they make."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from nplm_keyboard.model.format import Model
from nplm_keyboard.prediction.mistakes import read_habits
from nplm_keyboard.prediction.proofreading.known_words import KnownWords
from nplm_keyboard.text.casing import bare, key_of
from nplm_keyboard.training.proofreading.habits import read_lists
from nplm_keyboard.training.proofreading.writers import Error, Writers

# The share of words that are misspelled, and of those that are drawn so in order to learn from.
_MISSPELLED, _DRAWN_MISSPELLED = 0.06, 0.2
_MISSED_SPACES, _DRAWN_MISSED_SPACES = 0.002, 0.01
_SKIPS_SHIFT, _SKIPS_SHIFT_FOR_NAME, _SKIPS_MARKS = 0.1, 0.04, 0.15
# A misspelling that is unfinished gets another chance at the next letter, and a whole one none.
_WHOLE, _UNFINISHED = 3.4, 0.4
_REAL = 0.3  # of misspellings, where the list has one
_WEAKNESS = (0.03, 0.1, 0.3)
# The chance that the list after each number of letters is used. Few later ones are ever read.
_LOOKS = (1.0, 1.0, 0.6, 0.35, 0.2, 0.12)

Starts = Iterator[tuple[str, float]]  # what has been typed when a list is read, and its weight


class Typist:
    def __init__(
        self, model: Model, misspellings: Mapping[str, Sequence[str]], draw: random.Random
    ) -> None:
        """`misspellings` are real ones, by the key of the word meant."""
        self._misspellings, self._draw = misspellings, draw
        language, folder = model.language, Path(model.language.folders[0])
        known = KnownWords(model, model.ngram["1.frequencies"], language)
        self._writers = Writers(known, language, read_lists(folder), read_habits(folder))

    def copy_badly(self, text: str) -> tuple[str, list[Error]]:
        """As a writer would who leaves their mistakes standing."""
        return self._writers.copy(text)

    def misses_space(self) -> float:
        """The weight of such an example here, or 0 for none."""
        is_drawn = self._draw.random() < _DRAWN_MISSED_SPACES
        return is_drawn * _MISSED_SPACES / _DRAWN_MISSED_SPACES

    def right_starts(self, word: str, capital_is_due: bool) -> Starts:
        if self._draw.random() < (_SKIPS_SHIFT if capital_is_due else _SKIPS_SHIFT_FOR_NAME):
            word = word.lower()
        if self._draw.random() < _SKIPS_MARKS:
            word = bare(word)
        for length in range(1, len(word) + 1):
            if self._draw.random() < _look(length):
                yield word[:length], 1.0

    def stray_starts(self, word: str, times: float = 1) -> Starts:
        """Now and then, of a mistake that is put right at once."""
        draw, key = self._draw, key_of(word)
        if draw.random() < _DRAWN_MISSPELLED * times * min(len(word) / 5, 1.5):
            if key in self._misspellings and draw.random() < _REAL:
                wrong = draw.choice(self._misspellings[key])
            else:
                rate = draw.choice(_WEAKNESS)
                attempts = (self._writers.write(key, rate) for _ in range(round(3 / rate)))
                wrong = next((attempt for attempt in attempts if attempt != key), key)
            wrong = wrong.capitalize() if word[0].isupper() else wrong
            for typed, weight in self.wrong_starts(wrong, key):
                yield typed, weight * _MISSPELLED / _DRAWN_MISSPELLED

    def wrong_starts(self, written: str, meant: str) -> Starts:
        """Those that are no start of the word meant."""
        for length in range(2, len(written) + 1):
            typed = written[:length]
            if " " not in written and not meant.startswith(key_of(typed)):
                if length == len(written):
                    yield typed, _WHOLE * _look(length)
                elif self._draw.random() < _look(length):
                    yield typed, _UNFINISHED


def _look(letters: int) -> float:
    return _LOOKS[min(letters, len(_LOOKS) - 1)]
