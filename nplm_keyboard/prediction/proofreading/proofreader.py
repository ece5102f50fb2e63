"""Proofreading in one language."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np

from nplm_keyboard.model.memory import Memory
from nplm_keyboard.model.passes import PADDING
from nplm_keyboard.prediction.mistakes import Bars, Habits, read_slips
from nplm_keyboard.prediction.proofreading.added import added_near
from nplm_keyboard.prediction.proofreading.candidates import CandidateFinder
from nplm_keyboard.prediction.proofreading.context import AHEAD, ContextScorer
from nplm_keyboard.prediction.proofreading.error_model import ErrorModel
from nplm_keyboard.prediction.proofreading.evidence import Witness
from nplm_keyboard.prediction.proofreading.finding import Finding, FindingKind
from nplm_keyboard.prediction.proofreading.foreign import own_words
from nplm_keyboard.prediction.proofreading.judge import (
    JUDGE_PATH,
    SCREEN_PATH,
    Judge,
    read_judge,
    shortlist,
)
from nplm_keyboard.prediction.proofreading.known_words import KnownWords
from nplm_keyboard.prediction.proofreading.lattice import Lattice, ranks_within
from nplm_keyboard.prediction.proofreading.names import Names
from nplm_keyboard.prediction.proofreading.passage import Flags, Passage, read_passage
from nplm_keyboard.prediction.proofreading.search import Search
from nplm_keyboard.prediction.source import Knowledge
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.caret import Caret
from nplm_keyboard.text.casing import Shape, reshape, tidy
from nplm_keyboard.text.language import Language

if TYPE_CHECKING:
    from nplm_keyboard.model.large.connection import LargeModel

# A good speller minds a false alarm, and a weak one needs the help. So the bar for marking a word
# falls to the language's own as the share of wrong words nearby rises between these.
_ERROR_RATES = np.log([1 / 120, 1 / 40])
_HIGHEST_BAR = 0.7
_DRAWN_OUT = re.compile(r"(.)\1\1(?:\1|$)")  # sooo
_MOST_REPLACEMENTS = 5
_LEAST_SHARE = 0.002  # of the best replacement's probability


@dataclass(frozen=True)
class Personal:
    """What proofreading knows about the writer. Words are given by their keys."""

    accepted: Container[str]
    added: Mapping[str, str]  # with their spellings
    memory: Memory
    may_offer: Callable[[str], bool]


def _sparing_names(lattice: Lattice, chances: Floats) -> Floats:
    """An unknown word with a capital is a name unless it is fairly clear what else it is."""
    may_be_name = (lattice.is_unknown & ~lattice.is_odd)[lattice.places]
    is_unnamed = lattice.edits["is_unnamed"] > 0
    named = np.bincount(lattice.places, chances * ~is_unnamed)[lattice.places]
    return np.minimum(chances, np.where(may_be_name & is_unnamed, named, 1), dtype=np.float32)


def _is_marked(witness: Witness, chances: Floats, bars: Bars) -> Flags:
    """For each token."""
    lattice = witness.lattice
    doubts = np.bincount(lattice.places, chances, len(lattice.written)).astype(np.float32)
    weakness = np.interp(witness.surroundings.log_rates(doubts), _ERROR_RATES, (0, 1))
    lowest = np.select([lattice.is_odd, lattice.is_unknown], [bars.unknown, bars.name], bars.known)
    is_marked: Flags = doubts >= _HIGHEST_BAR + weakness * (lowest - _HIGHEST_BAR)
    return is_marked


def _in_place(text: str, passage: Passage, place: int, end: int) -> str:
    """With the capitals of the token at `place`, and the writer's apostrophe."""
    start, shape = passage.starts[place], Shape(passage.shapes[place])
    if shape is Shape.UPPER:
        text = reshape(text, shape)
    elif shape is Shape.CAPITAL and text.split()[0].islower():
        text = text[0].upper() + text[1:]
    if "'" not in text:
        return text
    # The last apostrophe decides, so the text that follows counts only if none comes before.
    around = f"{passage.text[end:]} {passage.text[:start]}"
    return text.replace("'", Caret(around, passage.text[start:end]).apostrophe)


class Proofreader:
    def __init__(self, knowledge: Knowledge, language: Language, habits: Habits) -> None:
        self._scorer = ContextScorer(knowledge.mixture)
        self.words = words = KnownWords(knowledge.model, knowledge.mixture.frequency, language)
        errors = ErrorModel(habits, read_slips(), words.alphabet, language)
        self._finder = CandidateFinder(words, errors, Search(knowledge.speller, words))
        self._names = Names(knowledge)
        short = (*language.abbreviations, *language.titles, *habits.shorthand)
        self._short = {word.lower() for word in short}
        self._bars, self._stress_accent = habits.bars, language.stress_accent
        # Where a lexicon is small, a word that it lacks is less often a misspelling.
        self._traits = {
            "language.unknown": words.log_unknown,
            "language.capitalises_nouns": language.capitalises_nouns,
        }

    @cached_property
    def _judges(self) -> tuple[Judge, Judge]:
        return read_judge(SCREEN_PATH), read_judge(JUDGE_PATH)

    def _is_stressed(self, key: str) -> bool:
        """As écht is in Dutch."""
        if not self._stress_accent or key.isascii():
            return False
        plain = normalize("NFC", normalize("NFD", key).replace(self._stress_accent, ""))
        return plain != key and self.words.is_in_vocabulary(plain)

    def examine(
        self, text: str, added: Container[str], memory: Memory | None = None
    ) -> Witness | None:
        """None if there is nothing to check."""
        passage = read_passage(text)
        is_checked = own_words(passage, self.words)
        if not is_checked.any():
            return None

        def is_added(key: str) -> bool:
            is_deliberate = key in self._short or _DRAWN_OUT.search(key) or self._is_stressed(key)
            return bool(is_deliberate) or key in added or self.words.cut_clitics(key)[1] in added

        is_name = self._names.find(passage, memory or Memory())
        lattice = Lattice(passage, is_checked, self._finder, is_added, is_name)
        return Witness(lattice, self._scorer, self._traits)

    def check(
        self, text: str, personal: Personal, large_model: "LargeModel | None" = None
    ) -> list[Finding]:
        witness = self.examine(text, personal.accepted, personal.memory)
        if witness is None:
            return []
        lattice, chances = witness.lattice, self._weigh(witness)
        if large_model:
            from nplm_keyboard.prediction.proofreading.second_opinion import SecondOpinion

            write = partial(self._replacement, lattice)
            chances = SecondOpinion(large_model, witness, chances, write).chances()
        chances = _sparing_names(lattice, chances)
        edits = np.flatnonzero(
            _is_marked(witness, chances, self._bars)[lattice.places] & (chances > 0)
        )
        edits = edits[np.lexsort((-chances[edits], lattice.places[edits]))]
        findings: list[Finding] = []
        for place, group in groupby(edits.tolist(), lattice.places.item):
            ranked = list(group)
            least = chances[ranked[0]] * _LEAST_SHARE
            offered = [edit for edit in ranked if lattice.meant[edit] and chances[edit] >= least]
            # Two words may be one in capitals: WEISS is how weiß is written there.
            idle = [edit for edit in offered if self._changes_nothing(lattice, edit)]
            if idle and (idle[0] == offered[0] or lattice.is_unknown[place]):
                continue
            if not findings or findings[-1].end <= lattice.passage.starts[place]:
                offered = [edit for edit in offered if edit not in idle]
                findings.append(self._finding(lattice, place, offered, personal))
        return findings

    def let_go(self) -> None:
        """Of most that was remembered to check a long text."""
        self._finder.let_go()
        self.words.let_go()

    def _weigh(self, witness: Witness) -> Floats:
        """Each edit's probability. Words beside an error are judged again once it is mended."""
        lattice, (screen, judge) = witness.lattice, self._judges
        chances = np.zeros(len(lattice.meant), np.float32)
        reading, is_wanted = witness.first_reading(), lattice.passage.is_word
        for is_first in (True, False):
            evidence = witness.cheap_evidence(reading, is_wanted)
            screened = screen.probabilities(evidence)
            if is_first:
                witness.note_doubts(evidence, screened)
            evidence = shortlist(evidence, screened)
            chances[is_wanted[lattice.places]] = 0
            chances[evidence.edits] = judge.probabilities(witness.with_network(reading, evidence))
            doubts = np.bincount(lattice.places, chances, len(reading))
            is_best = ranks_within(lattice.places, chances) == 0
            mended = lattice.reading_with(np.flatnonzero(is_best & (doubts[lattice.places] > 0.5)))
            changed = np.flatnonzero(mended != reading)
            beside = changed[:, None] + [step for step in range(1 - AHEAD, AHEAD) if step]
            reading, is_wanted = mended, np.isin(np.arange(len(reading)), beside, kind="table")
        return chances

    def _finding(
        self, lattice: Lattice, place: int, edits: list[int], personal: Personal
    ) -> Finding:
        passage, spans = lattice.passage, lattice.edits["span"]
        edits = [e for e in edits if all(map(personal.may_offer, lattice.meant[e].split()))]
        span = int(spans[edits[0]]) if edits else 1
        start, end = passage.starts[place], passage.end(place + span - 1)
        replacements = [self._replacement(lattice, edit) for edit in edits if spans[edit] == span]
        if span == 1 and lattice.is_unknown[place]:
            # A known word that is as close stays first, since the context has spoken for it.
            rank = int(bool(edits) and lattice.edits["letters_changed"][edits[0]] <= 1)
            replacements[rank:rank] = self._added_replacements(passage, place, personal)
        if span > 1:
            is_doubling = lattice.edits["is_doubling"][edits[0]]
            kind = FindingKind.DOUBLED_WORD if is_doubling else FindingKind.EXTRA_SPACE
        elif edits and lattice.edits["second"][edits[0]] != PADDING:
            kind = FindingKind.MISSING_SPACE
        else:
            kind = FindingKind.SPELLING if lattice.is_unknown[place] else FindingKind.WRONG_WORD
        return Finding(start, end, kind, tuple(dict.fromkeys(replacements))[:_MOST_REPLACEMENTS])

    def _added_replacements(self, passage: Passage, place: int, personal: Personal) -> list[str]:
        front, stem, back = self.words.cut_clitics(passage.tokens[place].key)
        near = added_near(stem, personal.added, self.words.alphabet.letters)
        words = (front + personal.added[key] + back for key in near if personal.may_offer(key))
        return [_in_place(word, passage, place, passage.end(place)) for word in words]

    def _changes_nothing(self, lattice: Lattice, edit: int) -> bool:
        start = lattice.passage.starts[lattice.places.item(edit)]
        written = lattice.passage.text[start : lattice.end(edit)]
        return tidy(self._replacement(lattice, edit)) == tidy(written)

    def _replacement(self, lattice: Lattice, edit: int) -> str:
        text = " ".join(self._spellings(lattice.meant[edit]))
        return _in_place(text, lattice.passage, lattice.places.item(edit), lattice.end(edit))

    def _spellings(self, meant: str) -> Iterator[str]:
        for key in meant.split():
            entry = self.words.get(key)
            yield entry.spelling if entry and entry.is_name else key
