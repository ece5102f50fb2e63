"""What the writer's past text says: their words, their casing and their n-gram counts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, UNKNOWN_ID, Vocabulary, prefix_range
from nplm_keyboard.prediction.context import Context, ContextReader
from nplm_keyboard.prediction.counts import BOUNDARY, FollowerCounts
from nplm_keyboard.system.arrays import Floats, Ids, top
from nplm_keyboard.text.casing import Shape, Usage, key_of
from nplm_keyboard.text.tokeniser import LINE, START, SYMBOLS

#: A new word is offered from this many uses.
MIN_USES = 2
# A word added by hand counts as this many uses.
_ADDED_USES = 5
# A word's probability is scaled by (uses / expected uses) ** power, both smoothed by a prior.
_SCALE_PRIOR = 1.5
_SCALE_POWER = 0.2
# After one token and after two: the most that the writer's n-grams may weigh, since the network
# knows far more of the context, and the uses of that context at which they weigh half as much.
_WEIGHTS = (0.04, 0.2)
_STRENGTHS = (6.0, 3.0)
# After a word that the network has hardly seen, such as half a name, the writer's text leads.
_RARE, _WEIGHT_AFTER_RARE, _STRENGTH_AFTER_RARE = 2e-6, 0.7, 1.5
_DISCOUNT = 0.7
_LIKELY = 100
_BATCH_SENTENCES = 5000
_ENDS_SENTENCE = np.array([*(symbol in (START, LINE, *".!?") for symbol in SYMBOLS), False])


@dataclass(frozen=True)
class PersonalForecast:
    shares: Floats  # probability from the writer's n-grams, by id
    remainder: float  # what is left for the other sources
    likely: Ids  # the best of those that are in the vocabulary
    likely_strangers: Ids

    def mixed_into(self, others: Floats, ids: Ids | slice) -> Floats:
        return others if self.remainder == 1 else others + self.shares[ids]


class PersonalModel:
    """Ids are the vocabulary's, then the writer's other words in order of first use."""

    def __init__(self, vocabulary: Vocabulary, frequency: Floats) -> None:
        self._vocabulary, self._frequency = vocabulary, frequency
        self._reader = ContextReader(vocabulary)
        self._followers = FollowerCounts()
        self._usage: defaultdict[int, Usage] = defaultdict(Usage)
        self._tuned_rows: dict[str, int] = {}
        self._added: dict[int, str] = {}
        self.uses = np.zeros(len(vocabulary), np.int64)
        self.shape_counts = np.zeros((len(vocabulary), len(Shape)), np.int32)
        self.update()

    def learn(self, sentences: Iterable[str], times: int = 1) -> None:
        """Count sentences, or with -1 take them back. `update` must follow."""
        streams = []
        for batch in _batches(sentences):
            context = self._reader.read(batch)
            self._grow()
            np.add.at(self.uses, context.ids[context.ids >= FIRST_WORD_ID], times)
            free = context.mid_sentence[:-1]
            np.add.at(self.shape_counts, (context.ids[free], context.shapes[free]), times)
            for place in np.flatnonzero(context.ids >= len(self._vocabulary)).tolist():
                usage = self._usage[int(context.ids[place])]
                usage.add(context.spelling_at(place), context.mid_sentence[place], times)
            streams.append(_with_boundaries(context.ids).astype(np.int32))
        if streams:
            self._followers.add(np.concatenate(streams), times)
        self._reader.forget_chunks()

    def _grow(self) -> None:
        more = len(self._vocabulary) + len(self._reader.stranger_ids) - len(self.uses)
        self.uses = np.pad(self.uses, (0, more))
        self.shape_counts = np.pad(self.shape_counts, ((0, more), (0, 0)))

    def update(self, added: Iterable[str] = (), tuned_words: Sequence[str] | None = None) -> None:
        """`tuned_words` have rows in a fine-tuned network; it is None with the bundled one."""
        size, strangers = len(self._vocabulary), self._reader.stranger_ids
        self._added = {}
        for word in added:
            key = key_of(word)
            known = key in self._vocabulary
            index = self._vocabulary.id_of(key) if known else strangers.get(key)
            self._added[index or strangers.setdefault(key, size + len(strangers))] = word
        self._grow()
        self._tuned_rows = {key_of(word): size + n for n, word in enumerate(tuned_words or ())}
        self.stranger_keys = list(strangers)
        self.rows = np.arange(len(self.uses))
        self.rows[size:] = [self._tuned_rows.get(key, UNKNOWN_ID) for key in strangers]

        uses = self.uses.astype(np.float32)
        uses[list(self._added)] += _ADDED_USES
        expected = self._frequency * np.float32(self.uses.sum())
        power = _SCALE_POWER if tuned_words is None else 0  # a tuned network has learned this
        self._scale: Floats = ((uses[:size] + _SCALE_PRIOR) / (expected + _SCALE_PRIOR)) ** power
        self._scale[:FIRST_WORD_ID] = 1
        self._is_scaled = bool(power and uses.any())
        #: Each stranger's share of the probability of UNKNOWN.
        self.unknown_shares: Floats = uses / (uses[size:].sum() + 20)
        self._offered = uses >= MIN_USES
        self._sorted_keys = sorted(key for key, index in strangers.items() if self._offered[index])
        self._sorted_ids = np.array([strangers[key] for key in self._sorted_keys], np.intp)
        self._commonest = self._sorted_ids[top(uses[self._sorted_ids], _LIKELY)]
        self._has_text = bool(self.uses.any())
        self._no_forecast = PersonalForecast(
            np.zeros_like(uses), 1.0, np.empty(0, np.intp), self._commonest
        )

    def scaled(self, probabilities: Floats, ids: Ids | slice) -> Floats:
        """By how much more than usual the writer uses these tokens of the vocabulary."""
        return probabilities * self._scale[ids] if self._is_scaled else probabilities

    def shape_evidence(self, ids: Ids) -> NDArray[np.float64] | float:
        return np.log1p(self.shape_counts[ids]) / 2 if self._has_text else 0.0

    def key(self, index: int) -> str:
        return self.stranger_keys[index - len(self._vocabulary)]

    def usage(self, index: int) -> Usage:
        return self._usage[index]

    def added_spelling(self, index: int) -> str | None:
        return self._added.get(index)

    def starting_with(self, prefix: str) -> Ids:
        """Strangers that have been used enough to be offered."""
        span = prefix_range(self._sorted_keys, prefix)
        return self._sorted_ids[span.start : span.stop]

    def network_rows(self, context: Context, count: int) -> Ids:
        return self._translate(context, count, self._tuned_rows)

    def _translate(self, context: Context, count: int, strangers: dict[str, int]) -> Ids:
        """The context's last ids, with its strangers looked up in `strangers`."""
        ids = context.known_ids[-count:]
        if strangers:
            ids = ids.copy()
            for place in (np.flatnonzero(ids == UNKNOWN_ID) - len(ids)).tolist():
                ids[place] = strangers.get(key_of(context.spelling_at(place)), UNKNOWN_ID)
        return ids

    def predict(self, context: Context) -> PersonalForecast:
        if not self._has_text:
            return self._no_forecast
        ids = self._translate(context, len(_STRENGTHS), self._reader.stranger_ids)
        last = _with_boundaries(ids).tolist()
        found: list[tuple[Ids, NDArray[np.float64]]] = []
        remainder = 1.0
        is_rare = last[-1] >= len(self._vocabulary) or self._frequency[last[-1]] < _RARE
        for length in range(len(last), 0, -1):
            words, counts = self._followers.after(last[-length:])
            if len(words):
                weight, strength = _WEIGHTS[length - 1], _STRENGTHS[length - 1]
                if is_rare:
                    weight, strength = _WEIGHT_AFTER_RARE, _STRENGTH_AFTER_RARE
                shares = weight * (counts - _DISCOUNT) / (counts.sum() + strength)
                found.append((words, shares * remainder))
                remainder *= 1 - float(shares.sum())
        if not found:
            return self._no_forecast
        total = np.zeros_like(self._no_forecast.shares)
        for words, shares in found:
            total[words] += shares
        words = found[-1][0]
        best = words[top(total[words], _LIKELY)]
        known = best < len(self._vocabulary)
        strangers = np.union1d(best[~known & self._offered[best]], self._commonest)
        return PersonalForecast(total, remainder, best[known], strangers)


def _with_boundaries(ids: Ids) -> Ids:
    """All sentence ends are one token, so a sentence counts the same wherever it stood."""
    return np.where(_ENDS_SENTENCE[np.minimum(ids, FIRST_WORD_ID)], BOUNDARY, ids)


def _batches(sentences: Iterable[str]) -> Iterable[str]:
    remaining = iter(sentences)
    while batch := list(islice(remaining, _BATCH_SENTENCES)):
        yield "\n".join(batch) + "\n"
