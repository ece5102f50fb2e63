"""Spelling help: which known words a mistyped start could stand for."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from operator import eq
from typing import NamedTuple

import jellyfish
import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Levenshtein

from nplm_keyboard.model.packed import SortedPacked
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, AllKeys, Lexicon, Vocabulary
from nplm_keyboard.model.word_table import (
    letter_likeness,
    line_letter_sets,
)
from nplm_keyboard.prediction.edit_costs import align
from nplm_keyboard.system.arrays import Floats, Ids, top
from nplm_keyboard.system.text_caches import text_cache
from nplm_keyboard.text.casing import bare

# These rough costs, in nats, only decide which words the ranker hears of.
# Every correction pays the first, since most words are typed correctly.
_MISTAKE_COST = 2.5
#: Hardly any wrong letter costs less.
LEAST_COST = _MISTAKE_COST + 2
MARKS_ONLY_COST = 1.0  # a missing apostrophe or accent
_SOUND_COST = 1.2  # for each difference in the Metaphone code
_UNFINISHED_COST = 1.5  # matching only the start of a word
_MAX_COST = 21.0
_MAX_LENGTH = 24
_SOUND_BYTES = 8
_CODE = f"S{_SOUND_BYTES}"
_VOWELS = str.maketrans("EIOU", "AAAA")
_BY_LETTER_SET, _BY_LETTERS, _BY_SOUND, _SOUNDED_OUT = 400, 90, 40, 60
_COMPARED_FOR_EACH = 7


def _sound_lines(lines: str) -> str:
    """Metaphone codes, blurred where writers who spell by ear need that."""
    lines = lines.replace("ough\n", "ouf\n").replace("augh\n", "auf\n")
    spelled = lines.replace("sch", "sk").replace("yoo", "u").split("\n")
    codes = "\n".join(map(jellyfish.metaphone, spelled))
    return codes.translate(_VOWELS).replace("KW", "K").replace("RH", "R")


def sounds_of(keys: Iterable[str]) -> list[str]:
    return _sound_lines("\n".join([*keys, ""])).split("\n")[:-1]


def sound_of(key: str) -> str:
    return _sound_lines(key + "\n").partition("\n")[0]


class Mistakes(NamedTuple):
    """What it takes for the typed letters to be the start of each of some words."""

    costs: Floats  # of it all, roughly; infinite past a word's budget
    edits: Floats  # the cost of the letters alone
    sounds: Floats  # differences in the Metaphone code
    is_unfinished: NDArray[np.bool_]


class Speller:
    """Numbers the vocabulary's words by their ids, and the lexicon's after them."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        lexicon: Lexicon,
        frequency: Floats,
        key_rows: tuple[str, ...] = (),
    ) -> None:
        """`frequency` covers the vocabulary and then the lexicon."""
        self._vocabulary, self._lexicon = vocabulary, lexicon
        self.keys = AllKeys(vocabulary, lexicon)
        self._key_rows = key_rows
        self.log_frequency = np.log(frequency)
        self._reachable = text_cache(4, self._find_reachable)  # the same for a word's later letters

    @cached_property
    def _sounds(self) -> tuple[NDArray[np.bytes_], NDArray[np.int32]]:
        """The vocabulary's Metaphone codes in order, and the word of each."""
        blocks = map(_sound_lines, self._vocabulary.keys.blocks(FIRST_WORD_ID))
        parts = (np.array(block.encode().split(b"\n")[:-1], _CODE) for block in blocks)
        codes = np.concatenate([np.empty(0, _CODE), *parts])
        order = codes.view(">u8").astype(np.uint64).argsort(kind="stable")
        return codes.take(order), order.astype(np.int32) + FIRST_WORD_ID

    @cached_property
    def _letters(self) -> NDArray[np.uint32]:
        blocks = chain(self._vocabulary.keys.blocks(), self._lexicon.keys.blocks())
        return np.concatenate([*map(line_letter_sets, blocks)])

    @cached_property
    def _accented(self) -> tuple[SortedPacked, Ids]:
        """The words that have accents, without them and in that order, and the id of each."""
        rare = self._lexicon.keys.beyond_ascii() + self.keys.first_rare
        ids = np.concatenate([self._vocabulary.keys.beyond_ascii(), rare])
        keys = self.keys.take(ids)
        triples = zip(bare("\n".join(keys)).split("\n"), ids.tolist(), keys, strict=False)
        marked = sorted(triple for triple in triples if triple[0] != triple[2])
        words = np.array([word for _, word, _ in marked], np.intp)
        return SortedPacked(plain for plain, _, _ in marked), words

    def with_accents(self, plain: str, count: int) -> Ids:
        """The commonest words that start with `plain` once their accents are left out."""
        keys, words = self._accented
        span = keys.starting_with(plain)
        ids = words[span.start : span.stop]
        return ids[top(self.log_frequency.take(ids), count)] if len(ids) > count else ids

    def _find_reachable(self, typed: str) -> tuple[Ids, NDArray[np.uint32], Floats]:
        """The words that `typed` may be a start of, with their letter sets and log frequencies."""
        # The first letter is usually right; if not, it was swapped, added or left out.
        # The lexicon's words are too rare to be searched for that.
        starts = {typed[1] + typed[0], typed[1:3], *(vowel + typed[:3] for vowel in "aeiouh")}
        starts |= {vowel + typed[1:4] for vowel in "aeiou"}
        starts = {typed[0], *(start for start in starts if start[0] != typed[0])}
        found = filter(None, map(self._vocabulary.starting_with, sorted(starts)))
        rare, offset = self._lexicon.keys.starting_with(typed[0]), self.keys.first_rare
        spans = [slice(span.start, span.stop) for span in found]
        spans.append(slice(rare.start + offset, rare.stop + offset))
        return (
            np.concatenate([np.arange(span.start, span.stop) for span in spans]),
            np.concatenate([self._letters[span] for span in spans]),
            np.concatenate([self.log_frequency[span] for span in spans]),
        )

    def search(self, typed: str, count: int = _BY_LETTERS) -> Ids:
        """A shortlist of words that share most of their letters, or their sound, with `typed`."""
        if not 2 <= len(typed) <= _MAX_LENGTH:
            return np.empty(0, np.intp)
        ids, letters, log_frequency = self._reachable(typed[:4])
        if not len(ids):
            return self._sounding_like(typed)
        compared = min(_BY_LETTER_SET, _COMPARED_FOR_EACH * count)
        if len(ids) > compared:
            ids = ids[top(log_frequency + letter_likeness(letters, typed), compared)]
        # The vocabulary's words apart from the lexicon's, since each are unpacked in one step.
        is_common = ids < self.keys.first_rare
        common, rare = is_common.nonzero()[0], (~is_common).nonzero()[0]
        choices = self._vocabulary.keys.take(ids.take(common))
        choices += self._lexicon.keys.take(ids.take(rare) - self.keys.first_rare)
        places = np.concatenate([common, rare])
        shared, lengths = np.empty((2, len(ids)), np.float32)
        shared[places] = process.cdist([typed], choices, scorer=LCSseq.similarity)[0]
        lengths[places] = np.fromiter(map(len, choices), np.intp, len(choices))
        unshared = np.minimum(lengths - shared, 6)
        promise = 3.5 * shared - 0.8 * unshared + 0.5 * self.log_frequency[ids]
        return np.concatenate([ids[top(promise, count)], self._sounding_like(typed)])

    def homophones(self, typed: str, count: int) -> Ids:
        """The commonest of the vocabulary's words that have the same code."""
        codes, words = self._sounds
        code = np.array(sound_of(typed).encode(), codes.dtype)
        ids = words[codes.searchsorted(code) : codes.searchsorted(code, "right")].astype(np.intp)
        return ids[top(self.log_frequency.take(ids), count)] if code.item() else ids[:0]

    def _sounding_like(self, typed: str) -> Ids:
        code = sound_of(typed).encode()[: _SOUND_BYTES - 1]
        if not code:
            return np.empty(0, np.intp)
        codes, words = self._sounds
        start, stop = codes.searchsorted(np.array([code, code + b"\xff"], codes.dtype))
        ids = words[start:stop].astype(np.intp)
        promise = self.log_frequency[ids] + 4 * (codes[start:stop] == code)
        return ids[top(promise, _BY_SOUND)]

    def mistakes(
        self, typed: str, keys: list[str], budgets: Floats, count: int = _SOUNDED_OUT
    ) -> Mistakes:
        """Only the `count` most promising get a finite cost."""
        costs, sounds = np.full(len(keys), np.inf, np.float32), np.zeros(len(keys), np.float32)
        plain = bare(typed)
        if not keys or not 2 <= len(plain) <= _MAX_LENGTH:
            return Mistakes(costs, sounds, sounds, sounds > 0)
        words = bare("\n".join(keys)).split("\n")
        table, lengths = align(plain, words, self._key_rows)
        table += np.float32(_UNFINISHED_COST) * (np.arange(len(table))[:, None] != lengths)
        table[:2] = np.where(lengths == 1, table[:2], np.inf)
        matched, edits = table.argmin(0), table.min(0)
        if plain != typed:
            # To drop an accent or apostrophe that the writer did type is an ordinary mistake.
            edits += np.float32(LEAST_COST) * np.array([*map(eq, words, keys)])
        is_unfinished = matched != lengths
        least = np.where(edits > _UNFINISHED_COST, edits + _MISTAKE_COST, MARKS_ONLY_COST)
        best = (least < np.minimum(budgets, _MAX_COST)).nonzero()[0]
        best = best[top((budgets - edits)[best], count)]
        if len(best):
            pairs = zip(best.tolist(), matched[best].tolist(), strict=True)
            own, *starts = sounds_of([plain, *[words[row][:length] for row, length in pairs]])
            sounds[best] = [Levenshtein.distance(own, start) for start in starts]
            costs[best] = least[best] + _SOUND_COST * sounds[best]
            costs[costs > _MAX_COST] = np.inf
        return Mistakes(costs, edits - _UNFINISHED_COST * is_unfinished, sounds, is_unfinished)
