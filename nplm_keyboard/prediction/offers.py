"""From a ranking to the words that may be shown, as they would be written."""

from bisect import insort
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from nplm_keyboard.model.memory import SHAPES, hash_keys
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.prediction.capitals import (
    Spelled,
    as_one_capital,
    by_rules_of,
    follows_name,
    with_own_capitals,
    write,
)
from nplm_keyboard.prediction.evidence import Evidence, Ranking
from nplm_keyboard.prediction.ranker import POSSESSIVE
from nplm_keyboard.prediction.slips import Slips
from nplm_keyboard.prediction.source import Knowledge, Query
from nplm_keyboard.text.casing import Shape, key_of, reshape, shape_of, tidy

# A word typed in full saves no key, and only confirms its spelling. It gives up its place to any
# other word that is at least this likely beside it.
_CONFIRMATION = 0.005
_HABIT = 5  # stored uses in one shape
_DOUBT = 0.06  # odds of a capital, below which the context has ruled it out
# Whoever adds words one by one expects them, so from two letters on each is at least this likely.
_HAND_MADE_LIST, _PROMISED = 1000, 0.1


class Offer(NamedTuple):
    key: str
    word: str
    probability: float


def best_offers(offers: list[Offer], typed: str, k: int) -> list[Offer]:
    """The `k` that are most worth a place, each word once, likeliest first."""
    chosen: dict[str, Offer] = {}
    written: set[str] = set()
    for *_, offer in sorted([(-_worth(offer, typed), offer.key, offer) for offer in offers]):
        # In capitals, Straße and Strasse are one word.
        if len(chosen) < k and offer.word not in written:
            written.add(chosen.setdefault(offer.key, offer).word)
    return sorted(chosen.values(), key=attrgetter("probability"), reverse=True)


def _worth(offer: Offer, typed: str) -> float:
    return offer.probability * (_CONFIRMATION if offer.word == typed else 1)


class Offers:
    """Those of one context."""

    def __init__(
        self,
        knowledge: Knowledge,
        slips: Slips | None,
        evidence: Evidence,
        allows: Callable[[str], bool],
    ) -> None:
        """With no `slips`, the text is in a language that no model has: only own words serve."""
        self._words, self._slips = knowledge.words, slips
        self._language = knowledge.model.language
        self._possessive = self._language.possessive
        self.evidence, self.allows = evidence, allows
        self._added = evidence.context.writer.added.spellings

    def ranking(self, query: Query) -> Ranking:
        return self.evidence.rank(query, personal=self._slips is None)

    def first(
        self, query: Query, k: int, allows: Callable[[str], bool] | None = None
    ) -> list[Offer]:
        """The best `k`. Where many may not be shown, more are proposed."""
        while True:
            ranking = self.ranking(query)
            found = self._best(ranking, tidy(query.typed), k, allows or self.allows)
            if len(found) == k or len(ranking.ids) < query.size:
                return found
            query = query._replace(size=4 * query.size)

    def _best(
        self, ranking: Ranking, typed: str, k: int, allows: Callable[[str], bool]
    ) -> list[Offer]:
        totals = np.add.reduce(ranking.forms)
        found = [offer for offer in self._promised(ranking, typed) if allows(offer.key)]
        seen: set[str] = set()
        worths: list[float] = []  # rising
        for place in totals.argsort(kind="stable")[::-1].tolist():
            if len(worths) >= k and totals.item(place) < worths[-k]:
                break
            for offer in self._offers(ranking, place, typed):
                worth = _worth(offer, typed)
                if (len(worths) < k or worth >= worths[-k]) and allows(offer.key):
                    if offer.key not in seen and offer.word not in seen:
                        insort(worths, worth)
                    found.append(offer)
                    seen.update((offer.key, offer.word))
        return best_offers(found, typed, k)

    def _promised(self, ranking: Ranking, typed: str) -> Iterator[Offer]:
        if len(typed) > 1 and 0 < len(self._added) <= _HAND_MADE_LIST:
            prefix = key_of(typed)
            for place, key in enumerate(self._words.keys_of(ranking.ids)):
                if key in self._added and key.startswith(prefix):
                    offer = self._offers(ranking, place, typed)[0]
                    yield offer._replace(probability=max(offer.probability, _PROMISED))

    def spell(self, word: int) -> Spelled | None:
        """The word to offer for this one."""
        words, key = self._words, self._words.key_of(word)
        if added := self._added.get(key):
            return Spelled(key, added, added != key, not key.isalpha())
        # A model of text that came tokenised holds marks and numbers among its words.
        if word < FIRST_WORD_ID or not key[:1].isalpha():
            return None
        if key.startswith(self._language.shortened):  # corpora often lack the space after one
            return None
        if word < words.first_rare:
            spelling = words.vocabulary.spellings[word]
            return Spelled(key, spelling, spelling != key and words.vocabulary.is_name(word))
        usage, listed = self.evidence.usage(word), words.spelling(word)
        if usage and self._slips:
            is_name_due = follows_name(self.evidence.context, words.vocabulary)
            if (meant := self._slips.meant_by(key, usage, is_name_due=is_name_due)) is not None:
                return self.spell(meant)
        if listed and not (usage and usage.is_name):
            return Spelled(key, listed, listed != key)
        return Spelled(key, usage.spelling, usage.spelling != key) if usage else None

    def _offers(self, ranking: Ranking, place: int, typed: str) -> list[Offer]:
        if not (word := self.spell(ranking.ids[place])):
            return []
        key, forms = word.key, ranking.forms[:, place].tolist()
        if forms[Shape.LOWER] > forms[Shape.CAPITAL] and key not in self._added:
            word = self._by_habit(word, forms, typed)
        typed = as_one_capital(self._language, typed, self.evidence.place)
        written, probability = write(word, forms, typed, self.evidence.place)
        if len(typed) > 1 and shape_of(written) is Shape.CAPITAL and key not in self._added:
            written = with_own_capitals(written, self.evidence.usage(ranking.ids[place]), typed)
        offer = Offer(key, by_rules_of(self._language, written), probability)
        if len(offer.word) > len(written) and not self.allows(shown := key_of(offer.word)):
            return [offer._replace(key=shown)]  # so that it is left out, as the writer hid po'
        if not (word.is_name and len(typed) > 1):
            return [offer]
        if self.may_own(key):
            return self._with_possessive(offer, word, typed, forms[POSSESSIVE])
        name = key.removesuffix(self._possessive)
        is_own = ranking.ids[place] >= self._words.first_other
        if len(typed) < len(name) < len(key) and is_own and self.allows(key):
            # The writer may have used the name only so.
            return [offer, Offer(name, written[: -len(self._possessive)], probability / 2)]
        return [offer]

    def _with_possessive(
        self, offer: Offer, word: Spelled, typed: str, chance: float
    ) -> list[Offer]:
        """The vocabulary has the possessives of common names only."""
        key, written, probability = offer
        is_shouted = written.isupper() and not word.spelling.isupper()
        ending = self._possessive.upper() if is_shouted else self._possessive
        owning = Offer(key + self._possessive, written + ending, chance)
        if len(typed) <= len(key):  # the name itself comes first
            return [offer, owning._replace(probability=min(owning.probability, probability / 2))]
        if owning.key.startswith(key_of(typed)):  # its apostrophe was no slip
            return [owning._replace(probability=owning.probability + probability)]
        return [offer, owning]

    def _by_habit(self, word: Spelled, forms: list[float], typed: str) -> Spelled:
        """For a word that the ranker expects in small letters. A slip or two are no habit."""
        key, memory = word.key, self.evidence.context.writer.memory
        # Small letters say little where the writer may have left the capital to us.
        is_doubtful = typed and forms[Shape.CAPITAL] > _DOUBT * forms[Shape.LOWER]
        if not (memory.segments and (word.is_name or is_doubtful)):
            return word
        small, capital, _ = memory.look_up(hash_keys([key])).counts[0, SHAPES].tolist()
        if small >= _HABIT and word.is_name:
            return Spelled(key, key, False)
        if capital >= _HABIT and not small and not word.is_name:
            return Spelled(key, reshape(word.spelling, Shape.CAPITAL), True)
        return word

    def may_own(self, key: str) -> bool:
        """Whether its possessive is made by rule."""
        mark = self._possessive
        is_plain = bool(mark) and not key.endswith(mark[-1]) and key.isalpha()
        return is_plain and key + mark not in self._words.vocabulary
