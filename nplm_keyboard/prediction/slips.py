"""Telling a writer's misspellings, which are never offered back, from their names and jargon."""

import math
import re
from collections import Counter
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
from rapidfuzz.distance import OSA, Indel

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.prediction.mistakes import LONGEST_FRAGMENT, Costs, mark_ends, read_habits
from nplm_keyboard.prediction.source import Knowledge
from nplm_keyboard.prediction.spelling import sounds_of
from nplm_keyboard.system.arrays import top
from nplm_keyboard.system.text_caches import text_cache
from nplm_keyboard.text.casing import Usage, bare, key_of
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.slips import may_be_slip_for

_COMMON, _EVERYDAY = math.log(1.5e-6), math.log(5e-5)  # of all tokens
_MANY_USES = 6
#: Any name or greeting so short lies close to some word.
SHORT_NAME = 5
# A known word's log frequency, less the cost of the mistakes, plus this for each letter that they
# explain, says how plainly a word is its misspelling.
_FOR_A_LETTER, _TELLING_LETTERS = 1.5, 12
_PLAINLY, _PROBABLY, _LIKELY = -5.0, -8.0, -9.5
_USUAL_MISTAKE = 3.0  # nats; dearer ones would hold back jargon too
_AMPLE = 100  # nats: a budget that bars no word, and still puts the commoner first
_SHORTEST_STEM, _START = 4, 3
_PROBES, _PRODUCTIVE = 600, 3  # an affix is productive if so many of the probes take it
_SYLLABLE = re.compile(r"[aeiouy]+(?!$)|[aiouy]$")


def _syllables(word: str) -> int:
    return len(_SYLLABLE.findall(bare(word)))


def _sounding_alike(key: str, others: list[str]) -> set[str]:
    """Metaphone drops vowels, so a short code says little unless the syllables agree too."""
    code, *codes = sounds_of([key, *others])
    syllables = _syllables(key)
    return {
        other
        for other, its_code in zip(others, codes, strict=True)
        if its_code == code != "" and abs(syllables - _syllables(other)) <= (len(key) > 5)
    }


class Slips:
    def __init__(self, knowledge: Knowledge) -> None:
        self._words, self._speller = knowledge.words, knowledge.speller
        language = knowledge.model.language
        self._possessive = language.possessive
        self._proper = {key_of(word) for word in language.proper_words}
        self._capital_nouns = language.capitalises_nouns
        self._nearest = text_cache(4096, self._find_nearest)
        self._respelled = text_cache(4096, self._find_respelled)
        self._language = language

    def meant_by(self, key: str, usage: Usage, *, is_name_due: bool = False) -> int | None:
        """The known word that this one, which the vocabulary lacks, is a misspelling of."""
        if is_unspaced(key) or " " in key:
            return None
        stem = key.removesuffix(self._possessive)
        if (known := self._words.find(stem)) is not None and known < self._words.first_other:
            # A rare name does not vouch for the same letters in lower case: Gard, gard.
            is_rare_name = known >= self._words.first_rare and self._words.spelling(known) != stem
            if not (is_rare_name and usage.spelling == key):
                return None
        meant = self._nearest(stem)
        if meant is not None and usage.count >= _MANY_USES and not self._may_be_habit(stem, meant):
            meant = None
        if usage.spelling == key:
            return self._respelled(stem) if meant is None and len(stem) > SHORT_NAME else meant
        if meant is None:
            return None
        # Names are exempt, as one lies close to another. No one is called Wensday, though.
        if self._words.keys[meant] in self._proper:
            return meant
        if usage.count >= _MANY_USES and len(stem) <= SHORT_NAME:
            return None
        # A word seen only where any word takes a capital may or may not be a name.
        may_be_plain = not usage.is_name or (self._capital_nouns and not is_name_due)
        is_close = OSA.distance(stem, self._words.keys[meant]) <= 2
        return meant if may_be_plain and self._is_common(meant) and is_close else None

    def _find_nearest(self, key: str) -> int | None:
        if (marked := self._words.vocabulary.id_of(key)) >= FIRST_WORD_ID:
            return marked
        found, singular = self._speller.search(key), key.removesuffix("s")
        keys = dict(zip(found.tolist(), self._words.keys.take(found), strict=True))
        # A new plural is no slip for its own singular.
        near = [w for w in keys if keys[w].removesuffix(self._possessive) not in (singular, key)]
        log_chances = self._speller.log_frequency[near]
        budgets = log_chances + _AMPLE
        mistakes = self._speller.mistakes(key, [keys[word] for word in near], budgets)
        scores = log_chances - mistakes.costs + _FOR_A_LETTER * min(len(key), _TELLING_LETTERS)
        order = (-scores).argsort(kind="stable")
        ranked = [near[place] for place in order.tolist()]
        finished = order[~mistakes.is_unfinished[order]]
        closest, best = (near[finished[0]], scores[finished[0]]) if len(finished) else (0, -np.inf)
        if best > _PLAINLY or (best > _LIKELY and keys[closest] in self._proper):
            return closest
        if best > _PROBABLY and self._is_common(closest) and keys[closest][:_START] == key[:_START]:
            return closest
        is_well_formed = self._is_well_formed(key)
        ranked_chances = zip(ranked, (log_chances[order] > _COMMON).tolist(), strict=True)
        common = [word for word, is_common in ranked_chances if is_common]
        if is_well_formed:  # it is then a slip only for a word with the same stem, as `hopeing` is
            common = [word for word in common if keys[word][:_START] == key[:_START]]
        tried = common if is_well_formed else ranked
        alike = _sounding_alike(key, [keys[word] for word in tried])
        if by_ear := [word for word in common if keys[word] in alike]:
            return int(by_ear[0])
        for word in tried:
            is_alike = keys[word] in alike
            # A second edit proves little unless the word is common, and this one is no coinage.
            is_near = is_alike or OSA.distance(key, keys[word]) == 1
            is_near = is_near or (not is_well_formed and word in common)
            if is_near and may_be_slip_for(key, keys[word], is_alike):
                return int(word)
        return int(ranked[0]) if best > _LIKELY and not is_well_formed else None

    @cached_property
    def _usual_fragments(self) -> Costs:
        return read_habits(Path(self._language.folders[0])).usual_fragments(_USUAL_MISTAKE)

    def _find_respelled(self, key: str) -> int | None:
        """By one of this language's own usual mistakes, as Metaphone knows only English sounds."""
        marked, vocabulary, scores = mark_ends(key), self._words.vocabulary, {}
        for start, length in product(range(len(marked)), range(1, LONGEST_FRAGMENT + 1)):
            for meant, cost in self._usual_fragments.get(marked[start:][:length], {}).items():
                other = (marked[:start] + meant + marked[start + length :])[1:-1]
                word = vocabulary.find(other)
                if word and self._is_common(word) and vocabulary.spellings[word] == other:
                    scores[word] = self._speller.log_frequency.item(word) - cost
        return max(scores, key=scores.__getitem__, default=None)

    def _may_be_habit(self, key: str, meant: int) -> bool:
        """An accident is not repeated. A habit sounds right, or muddles or drops a letter."""
        word = self._words.keys[meant]
        if set(bare(word)) == set(bare(key)):
            return True
        syllables, its_syllables = _syllables(key), _syllables(word)
        is_abbreviation = not syllables and len(key) < _SHORTEST_STEM
        has_ending = key.startswith(word) and key != word + "e"
        may_be_name = word not in self._proper and not self._capital_nouns
        is_name = may_be_name and self._words.spelling(meant) != word
        if is_abbreviation or has_ending or is_name or syllables > its_syllables:
            return False
        code, its_code = sounds_of([key, word])
        is_everyday = self._speller.log_frequency.item(meant) > _EVERYDAY
        drops_letter = Indel.distance(key, word) == len(word) - len(key) == 1
        return is_everyday or code == its_code or drops_letter

    def _is_common(self, word: int) -> bool:
        return bool(self._speller.log_frequency[word] > _COMMON)

    @cached_property
    def _probes(self) -> frozenset[str]:
        frequency = self._speller.log_frequency[: self._words.first_rare]
        common = self._words.keys.take(top(frequency, 2 * _PROBES))
        return frozenset(key for key in common if len(key) >= _SHORTEST_STEM)

    @cached_property
    def _suffixes(self) -> frozenset[str]:
        """The productive ones."""
        keys = self._words.vocabulary.keys
        takers = Counter(
            word[len(probe) :]
            for probe in self._probes
            for word in keys.within(keys.starting_with(probe))
        )
        return frozenset(suffix for suffix, count in takers.items() if count >= _PRODUCTIVE)

    def _is_well_formed(self, key: str) -> bool:
        """As jargon often is: two words, or one with an affix that many others take."""
        known = self._words.vocabulary
        for cut in range(1, len(key)):
            front, back = key[:cut], key[cut:]
            has_front = cut >= _SHORTEST_STEM and front in known
            has_back = len(back) >= _SHORTEST_STEM and back in known
            if has_front and has_back:
                return True
            if has_front and len(back) > 1 and back in self._suffixes:
                return True
            if has_back and cut > 1:
                stems = (word[cut:] for word in known.keys.within(known.starting_with(front)))
                if len(self._probes.intersection(stems)) >= _PRODUCTIVE:
                    return True
        return False
