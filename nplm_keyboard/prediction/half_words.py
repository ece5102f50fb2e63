"""Chinese has no spaces, so the caret may stand between two words or in the middle of one.

Each reading is weighed by how well it explains the last few characters. The list then holds next
words and the remaining characters of half-typed ones, in one order.
"""

from collections import defaultdict
from collections.abc import Callable

from nplm_keyboard.prediction.candidates import CandidateFinder
from nplm_keyboard.prediction.forecast import Forecast, Sources
from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.segmenting import MAX_UNSPACED_WORD, is_unspaced, last_unspaced_run, segment

_LONGEST_HALF = 4
# An input method mostly commits whole words, so a stop inside one is this much rarer.
_STOPS_HALFWAY = 0.03
# The chance of each character of a word that no source knows.
_UNKNOWN_CHARACTER = 0.003


class HalfWords:
    def __init__(
        self,
        finder: CandidateFinder,
        sources: Sources,
        forecast: Callable[[str], Forecast],
        is_allowed: Callable[[str], bool],
    ) -> None:
        self._finder, self._sources = finder, sources
        self._forecast, self._is_allowed = forecast, is_allowed

    def merge(
        self, text: str, following: list[Suggestion], k: int, may_follow: Callable[[str], bool]
    ) -> list[Suggestion]:
        """`following` are the best next words after `text`, which ends in Han."""
        run = last_unspaced_run(text, 2 * MAX_UNSPACED_WORD)
        halves = [
            run[-length:]
            for length in range(1, min(len(run), _LONGEST_HALF) + 1)
            if self._finder.has_longer(self._sources, key_of(run[-length:]))
        ]
        if not halves:
            return following[:k]
        # All readings share the text before this place, so only what follows it is weighed.
        start = len(text)
        for word in reversed(segment(run)):
            if len(text) - start < len(halves[-1]):
                start -= len(word)

        total = whole = self._chance(text, start, len(text))
        chances: defaultdict[str, float] = defaultdict(float)
        chances |= {one.word: whole * one.probability for one in following}
        as_next = dict(chances)
        for half in halves:
            cut = len(text) - len(half)
            weight = _STOPS_HALFWAY * self._chance(text, start, cut)
            forecast = self._forecast(text[:cut])
            for found in self._finder.completions(self._sources, forecast, key_of(half), 2 * k):
                rest = found.key[len(half) :]
                if is_unspaced(rest) and may_follow(rest) and self._is_allowed(found.key):
                    chances[rest] += weight * found.probability
                    total += weight * found.probability
        return [
            Suggestion(
                word,
                0,
                min(1.0, chance / (total + 1e-300)),
                SuggestionKind.NEXT
                if 2 * as_next.get(word, 0) >= chance
                else SuggestionKind.COMPLETION,
            )
            for word, chance in sorted(chances.items(), key=lambda pair: (-pair[1], pair[0]))[:k]
        ]

    def _chance(self, text: str, start: int, end: int) -> float:
        """That the characters between these places were written, as whole words."""
        chance = 1.0
        for word in segment(text[start:end]):
            forecast = self._forecast(text[:start])
            known = self._finder.probability_of(self._sources, forecast, key_of(word))
            chance *= known + forecast.unknown * _UNKNOWN_CHARACTER ** len(word)
            start += len(word)
        return chance
