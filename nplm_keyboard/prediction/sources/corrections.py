"""Words that do not start as typed, yet may be the one meant."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.mistakes import read_habits
from nplm_keyboard.prediction.source import Candidates, Knowledge, Query, Reading, named
from nplm_keyboard.prediction.spelling import LEAST_COST, MARKS_ONLY_COST
from nplm_keyboard.system.arrays import Floats, Ids, top
from nplm_keyboard.system.text_caches import text_cache
from nplm_keyboard.text.casing import Usage, bare

# These bound the search. The ranker decides what each correction is worth.
_LIST = 5
_NEGLIGIBLE = 0.002  # beside the best completion
_FROM_CONTEXT, _BY_LETTERS, _ACCENTED, _HOMOPHONES, _OWN = 100, 45, 12, 8, 16
_SOUNDED_OUT, _MANY_ACCENTED = 32, 40
_LETTERS = 64  # whose accented words are remembered
_EVERYDAY = math.log(1e-4)  # of all tokens
_LIKELY_FLOOR = 2e-5  # a word less likely than this may be missing from a forecast's likely words
_OWN_CHANCE = 1e-4
_TELLING_LETTERS = 3  # fewer resemble too many words
_LEEWAY = 1.5  # nats by which the ranker may think better of a correction than the rough cost does


class CorrectionSource:
    features: ClassVar = named(
        "correction",
        """is_one cost edits sounds is_unfinished marks_only first_letter
        is_split split_odds is_confused confusion_cost typed_is_word""",
    )

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.accented_starts = text_cache(_LETTERS, self._find_accented_starts)

    def _find_accented_starts(self, letter: str) -> list[tuple[int, bool]]:
        """Common words that begin with an accent on this letter, and whether each goes on."""
        speller = self.knowledge.speller
        ids = speller.with_accents(letter, _MANY_ACCENTED)
        ids = ids[speller.log_frequency.take(ids) > _EVERYDAY]
        pairs = zip(ids.tolist(), speller.keys.take(ids), strict=True)
        return [(word, len(key) > 1) for word, key in pairs if key[0] != letter]

    @cached_property
    def confusions(self) -> dict[str, dict[str, float]]:
        """By real word: those that it is often written for, and at what cost."""
        return read_habits(Path(self.knowledge.model.language.folders[0])).confused_with()

    def read(self, context: Context) -> Reading:
        return _CorrectionReading(self, context)


class _CorrectionReading(Reading):
    def __init__(self, source: CorrectionSource, context: Context) -> None:
        self._source = source
        _, self._words, self._mixture, self._speller = source.knowledge
        self._context, self._forecast = context, context.forecast
        self._found: dict[int, tuple[float, ...]] = {}  # features, for the latest query
        self._splits: dict[int, str] = {}

    def propose(self, query: Query) -> Sequence[int]:
        self._found = {}
        if len(letter := bare(query.prefix)) == 1:
            self._accent(letter, query.prefix)
        if len(query.prefix) > 1:
            floor = self._floor(query)
            self._correct(query, floor)
            self._split(query.prefix, floor)
            self._unconfuse(query.prefix)
        return [*self._found]

    def _accent(self, letter: str, typed: str) -> None:
        """Words such as è have no second letter, at which other corrections begin."""
        if typed.startswith(letter):
            for word, is_unfinished in self._source.accented_starts(letter):
                self._found[word] = 1, MARKS_ONLY_COST, 0, 0, is_unfinished, 1, 1, 0, 0, 0, 0

    def _floor(self, query: Query) -> float:
        """The chance below which no correction would make the list."""
        chances = self._forecast.completions(query.prefix, query.depth).probabilities.tolist()
        places = max(_LIST, query.size // _LIST)
        if len(chances) <= places:
            return 0.0
        chances.sort(reverse=True)
        return float(max(chances[places], _NEGLIGIBLE * chances[0]))

    def _shortlist(self, typed: str, floor: float) -> list[int]:
        likely = self._forecast.likely[FIRST_WORD_ID:]
        chances = self._forecast.likely_probabilities[FIRST_WORD_ID:]
        needed = floor * math.exp(LEAST_COST)
        best = (chances > needed).nonzero()[0]
        found: list[int] = likely[best[top(chances[best], _FROM_CONTEXT)]].tolist()
        found += self._speller.with_accents(typed, _ACCENTED).tolist()
        if (marked := self._words.vocabulary.id_of(typed)) >= FIRST_WORD_ID:
            found.append(marked)
        if len(typed) < _TELLING_LETTERS:
            return found
        if needed < _LIKELY_FLOOR:
            return [*found, *self._speller.search(typed, _BY_LETTERS).tolist()]
        return [*found, *self._speller.homophones(typed, _HOMOPHONES).tolist()]

    def _own_words(self, typed: str) -> list[int]:
        plain, words, found = bare(typed), self._words, []
        for table in self._context.writer.tables:
            found += table.keys(table.resembling(plain, _OWN))
        written = self._context.out_of_vocabulary.values()
        found += [key for key in written if bare(key[0]) == plain[0]][-_OWN:]
        ids = (words.id_of(key) for key in found if not key.startswith(typed))
        return [word for word in dict.fromkeys(ids) if word >= FIRST_WORD_ID]

    def _correct(self, query: Query, floor: float) -> None:
        typed = query.prefix
        seeks_own = floor < _OWN_CHANCE and len(bare(typed)) >= _TELLING_LETTERS
        own = self._own_words(typed) if seeks_own else []
        common, rare = self._words.starting_with(typed)
        listed = dict.fromkeys([*own, *self._shortlist(typed, floor)])
        words = [word for word in listed if word not in common and word not in rare]
        if not words:
            return
        ids = np.array(words, np.intp)
        keys, chances = self._words.keys.take(ids), self._chances(ids)
        if own:
            chances[: len(own)] += np.float32(_OWN_CHANCE)
        budgets = np.log(chances + 1e-30) - math.log(floor + 1e-30) + _LEEWAY
        mistakes = self._speller.mistakes(typed, keys, budgets, max(_SOUNDED_OUT, query.size))
        promise = budgets - mistakes.costs
        best = top(promise, query.size // 2)
        best = best[promise[best] > 0]
        for place, *row in zip(best.tolist(), *(m[best].tolist() for m in mistakes), strict=True):
            first_letter = keys[place][0] != typed[0]
            self._found[words[place]] = 1, *row, row[1] < 0.01, first_letter, 0, 0, 0, 0

    def _chances(self, ids: Ids) -> Floats:
        """Text with one mistake in it often has others, so the context is not all that counts."""
        known = self._words.known(ids)
        usual = np.exp(self._speller.log_frequency.take(ids, mode="clip"))
        usual *= ids < self._words.first_other
        chances: Floats = self._forecast.probabilities(known) * (known != UNKNOWN_ID) + usual / 4
        return chances

    def _split(self, typed: str, floor: float) -> None:
        """Two words with no space between them."""
        vocabulary = self._words.vocabulary
        if typed in vocabulary or not typed.isalpha():
            return
        for cut in range(1, len(typed)):
            if typed[:cut] in vocabulary and typed[cut:] in vocabulary:
                pair = [vocabulary.id_of(typed[:cut]), vocabulary.id_of(typed[cut:])]
                chance = self._forecast.probabilities(np.array(pair[:1])).item()
                chance *= self._mixture.ngram.probability(pair)[0]
                if chance > max(floor * math.exp(LEAST_COST), 1e-9):
                    word = self._words.id_of(f"{typed[:cut]} {typed[cut:]}")
                    self._splits[word] = " ".join(vocabulary.spellings[one] for one in pair)
                    odds = math.log(chance / (self._forecast.unknown + 1e-12))
                    self._found[word] = 1, LEAST_COST, 0, 0, 0, 0, 0, 1, odds, 0, 0

    def _unconfuse(self, typed: str) -> None:
        for key, cost in self._source.confusions.get(typed, {}).items():
            if key in self._words.vocabulary and not key.startswith(typed):
                word = self._words.vocabulary.id_of(key)
                unaligned = 1, LEAST_COST + cost, cost, 0, 0, 0, key[0] != typed[0], 0, 0
                self._found[word] = *self._found.get(word, unaligned)[: len(unaligned)], 1, cost

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        if self._found and query.prefix:  # a next word is described without being proposed
            for place, word in enumerate(candidates.listed):
                if word in self._found:
                    out[:-1, place] = self._found[word]
        out[-1] = bool(query.prefix) and query.prefix in self._words.vocabulary

    def usage(self, word: int) -> Usage | None:
        if word not in self._splits:
            return None
        usage = Usage()
        usage.add(self._splits[word], True, 1)
        return usage
