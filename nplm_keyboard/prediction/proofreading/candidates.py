"""What a written word, or pair of words, may stand for, whatever its context."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from nplm_keyboard.model.passes import PADDING
from nplm_keyboard.model.vocabulary import UNKNOWN_ID
from nplm_keyboard.prediction.proofreading.error_model import ErrorModel
from nplm_keyboard.prediction.proofreading.known_words import Entry, KnownWords
from nplm_keyboard.prediction.proofreading.search import Search
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.casing import bare

# Words whose candidates are kept: while a text is checked, and from one text to the next.
_REMEMBERED, _KEPT = 20_000, 2000
# Limits on the search: how many words are aligned, and how many of those are kept.
_ALIGNED_FOR_KNOWN, _ALIGNED_FOR_UNKNOWN, _ALIGNED_FOR_PAIR = 20, 50, 3
_KEPT_FOR_KNOWN, _KEPT_FOR_UNKNOWN = 12, 16
_LEAST_LOG_ODDS = -12.0  # out of context, against the known word that was written
_MOST_COST, _MOST_PAIR_COST = 22.0, 8.0
# Only the shortlist depends on this: the judge has a weight for each kind of edit.
_SPACE_COST = 4.0


class Form(NamedTuple):
    """A written word. One that is not known has the probability of its letters as its share."""

    id: float
    log_share: float
    log_frequency: float
    is_known: float
    is_in_vocabulary: float
    is_name: float
    length: float
    likeness: float
    known_start: float
    known_end: float
    has_near_word: float
    is_compound: float
    regularity: float


class Edit(NamedTuple):
    """`span` written words give way to one or two that were meant."""

    first: float
    second: float
    span: float
    log_share: float
    cost: float
    log_frequency: float = 0
    is_name: float = 0
    is_confusion: float = 0
    is_ending: float = 0
    is_marks_only: float = 0
    is_doubling: float = 0
    letters_changed: float = 0
    sounds_changed: float = 0
    letters_gained: float = 0
    keeps_first_letter: float = 0
    is_finish: float = 0  # what was written is the start of it
    is_unnamed: float = 0  # stands for every word that is not on the list


class Candidates(NamedTuple):
    meant: list[str]  # keys, with a space between two words
    edits: Floats  # an Edit a row
    form: Form | None = None  # of a single word


class CandidateFinder:
    def __init__(self, words: KnownWords, errors: ErrorModel, search: Search) -> None:
        self._words, self._errors, self._search = words, errors, search
        self._found: dict[str, Candidates] = {}

    def find(self, keys: Iterable[str]) -> dict[str, Candidates]:
        """A key may be two words with a space between."""
        if len(self._found) > _REMEMBERED:
            self._found = {}
        found = self._found  # another thread may start afresh meanwhile
        wanted = dict.fromkeys(keys)
        if new := [key for key in wanted if key not in found]:
            found.update(self._describe(new))
        return {key: found[key] for key in wanted}

    def let_go(self) -> None:
        """Of all but the words met first, which the commonest are among, and those met last."""
        if len(found := [*self._found.items()]) > _KEPT:
            self._found = dict(found[: _KEPT // 2] + found[-_KEPT // 2 :])

    def may_be_one_word(self, first: str, second: str) -> bool:
        return (
            first == second
            or any(map(self._words.is_in_vocabulary, _joined(first, second)))
            or self._search.sounds_like_one_word(first, second)
        )

    def _describe(self, keys: list[str]) -> Iterator[tuple[str, Candidates]]:
        entries = {key: self._entry(key) for key in keys if " " not in key}
        near = self._near(keys, entries)
        pairs = [(key.replace(" ", ""), word) for key in keys for word in near[key]]
        costs = iter(self._errors.costs(*zip(*pairs, strict=True)).tolist() if pairs else ())
        for key, likeness in zip(keys, self._words.log_likeness(keys).tolist(), strict=True):
            aligned = {word: next(costs) for word in near[key]}
            if key in entries:
                yield key, self._for_word(key, entries[key], aligned, likeness)
            else:
                yield key, self._for_pair(key, aligned)

    def _entry(self, key: str) -> Entry | None:
        """Where an accent is a matter of taste, the word is known without it."""
        if entry := self._words.get(key):
            return entry
        accented = sorted(word for word in self._errors.variants(key) if bare(word) == bare(key))
        return next(filter(None, map(self._words.get, accented)), None)

    def _near(self, keys: list[str], entries: dict[str, Entry | None]) -> dict[str, list[str]]:
        known = [key for key, entry in entries.items() if entry]
        unknown = [key for key, entry in entries.items() if not entry]
        pairs = [key for key in keys if key not in entries]
        near: dict[str, list[str]] = {}
        counts = (_ALIGNED_FOR_KNOWN, _ALIGNED_FOR_UNKNOWN, _ALIGNED_FOR_PAIR)
        for group, count in zip((known, unknown, pairs), counts, strict=True):
            joined = [key.replace(" ", "") for key in group]
            near.update(zip(group, self._search.common_words(joined, count), strict=True))
        for key in entries:
            near[key] += [word for word in self._search.finishes(key) if word not in near[key]]
        for key in unknown:
            front, stem, back = self._words.cut_clitics(key)
            near[key] += [front + word + back for word in self._search.any_words(stem)]
            near[key] += [f"{key[:cut]}'{key[cut:]}" for cut in (1, 2, -1) if "'" not in key]
            near[key] = sorted(filter(self._words.get, set(near[key])))
        return near

    def _for_word(
        self, key: str, entry: Entry | None, aligned: dict[str, float], likeness: float
    ) -> Candidates:
        words, errors = self._words, self._errors
        confusions = errors.confusions(key)
        endings = errors.other_endings(key) if entry else {}
        endings = {word: cost for word, cost in endings.items() if words.is_in_vocabulary(word)}
        costs = aligned | dict.fromkeys(words.splits(key), _SPACE_COST)
        for word, cost in (endings | confusions).items():
            costs[word] = min(cost, costs.get(word, cost))
        for word in {key, *(errors.variants(key) if entry else ())} - confusions.keys():
            costs.pop(word, None)
        floor = entry.log_frequency + _LEAST_LOG_ODDS if entry else -np.inf
        promising = []
        for word, cost in costs.items():
            if cost < _MOST_COST and (parts := self._entries(word)):
                promise = sum(part.log_frequency for part in parts) - cost
                if promise > floor or word in confusions:
                    promising.append((word in confusions, promise, word, parts))
        promising.sort(reverse=True)
        kept = {word: parts for *_, word, parts in promising}
        meant = list(kept)[: _KEPT_FOR_KNOWN if entry else _KEPT_FOR_UNKNOWN]
        edits = [
            self._edit(key, word, kept[word], costs[word], word in confusions, word in endings)
            for word in meant
        ]
        own = entry or Entry(key, UNKNOWN_ID, likeness, likeness + words.log_unknown, False)
        start, end = (0, 0) if entry else words.known_parts(key)
        form = Form(
            *(own.id, own.log_share, own.log_frequency, bool(entry), own.id != UNKNOWN_ID),
            *(own.is_name, len(key), likeness / len(key), start / len(key), end / len(key)),
            any(edit.letters_changed <= 2 for edit in edits),
            not entry and words.is_compound(key),
            0 if entry else words.regularity(key, meant),
        )
        unnamed = Edit(own.id, PADDING, 1, own.log_share, 0, is_unnamed=True)
        return Candidates([*meant, ""], np.array([*edits, unnamed], np.float32), form)

    def _for_pair(self, key: str, aligned: dict[str, float]) -> Candidates:
        first, second = key.split()
        costs = {
            w: c for w, c in aligned.items() if c < _MOST_PAIR_COST and w not in (first, second)
        }
        if first != second:
            costs |= dict.fromkeys(_joined(first, second), 0.0)
        elif first not in self._errors.repeatable:
            costs[first] = 0.0
        kept = {word: parts for word in costs if (parts := self._entries(word))}
        edits = [
            self._edit(key, word, parts, costs[word] + _SPACE_COST) for word, parts in kept.items()
        ]
        return Candidates(list(kept), np.array(edits, np.float32).reshape(-1, len(Edit._fields)))

    def _entries(self, meant: str) -> list[Entry]:
        """Empty unless all of its words are known."""
        if " " not in meant:
            return [entry] if (entry := self._words.get(meant)) else []
        parts = [entry for word in meant.split() if (entry := self._words.get(word))]
        return parts if len(parts) > meant.count(" ") else []

    def _edit(
        self,
        written: str,
        meant: str,
        parts: list[Entry],
        cost: float,
        is_confusion: bool = False,
        is_ending: bool = False,
    ) -> Edit:
        one, other = written.replace(" ", ""), meant.replace(" ", "")
        return Edit(
            first=parts[0].id,
            second=parts[1].id if len(parts) > 1 else PADDING,
            span=written.count(" ") + 1,
            log_share=parts[0].log_share,
            cost=cost,
            log_frequency=min(part.log_frequency for part in parts),
            is_name=parts[0].is_name,
            is_confusion=is_confusion,
            is_ending=is_ending,
            is_marks_only=bare(one) == bare(other),
            is_doubling=written == f"{meant} {meant}",
            letters_changed=OSA.distance(one, other),
            sounds_changed=OSA.distance(*map(self._search.sound_code, (one, other))),
            letters_gained=len(other) - len(one),
            keeps_first_letter=one[0] == other[0],
            is_finish=other != one and other.startswith(one),
        )


def _joined(first: str, second: str) -> tuple[str, str]:
    return first + second, f"{first}'{second}"
