"""One ranked list from the text before the caret."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from nplm_keyboard.model.format import Model, Weights
from nplm_keyboard.model.network import Network
from nplm_keyboard.model.ngram import Ngram
from nplm_keyboard.model.vocabulary import UNKNOWN_ID
from nplm_keyboard.prediction.candidates import UNKNOWN_LETTER, Candidate, CandidateFinder
from nplm_keyboard.prediction.context import Context, ContextReader
from nplm_keyboard.prediction.forecast import Forecast, Sources
from nplm_keyboard.prediction.half_words import HalfWords
from nplm_keyboard.prediction.personal import PersonalModel
from nplm_keyboard.prediction.shortlist import shortlist
from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.prediction.writing import Place, Written, write
from nplm_keyboard.system.arrays import softmax
from nplm_keyboard.text.caret import Caret
from nplm_keyboard.text.casing import Shape, key_of
from nplm_keyboard.text.offensive import is_offensive
from nplm_keyboard.text.segmenting import MAX_UNSPACED_WORD, is_unspaced, last_unspaced_run, segment

_REMEMBERED_TOKENS = 30_000
_SPARE_CANDIDATES = 2
# A correction is not sought if it would be this much less likely than the best completion.
_NEGLIGIBLE = 0.002
_DOUBLING = 0.1
# A word typed in full saves no key, and only confirms its spelling. It gives up its place to any
# other word that is at least this likely beside it.
_CONFIRMATION = 0.01


class Predictor:
    """Its caches only save work: no result depends on an earlier call."""

    def __init__(self, model: Model, *, use_document: bool = True) -> None:
        self.model = model
        ngram = Ngram(model.ngram)
        self.finder = CandidateFinder(model, ngram.frequency)
        self._reader = ContextReader(model.vocabulary)
        self.sources = Sources(
            Network(model.design, model.network, ngram.frequency),
            ngram,
            model.blend,
            PersonalModel(model.vocabulary, ngram.frequency),
            use_document,
        )
        self.is_allowed: Callable[[str], bool] = lambda key: not is_offensive(key)
        self.forecast = lru_cache(12)(self._forecast)

    def use_personal(self, personal: PersonalModel) -> None:
        self.sources = replace(self.sources, personal=personal)
        self.forecast.cache_clear()

    def use_network(self, weights: Weights) -> None:
        network = Network(self.model.design, weights, self.sources.ngram.frequency)
        self.sources = replace(self.sources, network=network)
        self.forecast.cache_clear()

    def _forecast(self, settled: str) -> Forecast:
        if len(self._reader.spellings) > _REMEMBERED_TOKENS:
            self._reader = ContextReader(self.model.vocabulary)
        return Forecast(self.sources, self._reader.read_again(settled))

    def suggest(self, caret: Caret, k: int) -> list[Suggestion]:
        if caret.typed or not is_unspaced(caret.settled[-1:]):
            return self._suggest(caret, k, self.is_allowed)
        # A barred word must not come about in pieces either.
        last = segment(last_unspaced_run(caret.settled, MAX_UNSPACED_WORD))[-1]
        start = last if self.is_allowed(last) else ""

        def may_follow(key: str) -> bool:
            return self.is_allowed(key) and self.is_allowed(start + key)

        following = self._suggest(caret, k + _SPARE_CANDIDATES, may_follow)
        halves = HalfWords(self.finder, self.sources, self.forecast, self.is_allowed)
        return halves.merge(caret.settled, following, k, may_follow)

    def _suggest(self, caret: Caret, k: int, is_allowed: Callable[[str], bool]) -> list[Suggestion]:
        forecast, typed = self.forecast(caret.settled), caret.typed
        prefix, place = key_of(typed), self._place(forecast.context)
        count, capital = k + _SPARE_CANDIDATES, typed != typed.lower()
        while True:
            found = self.finder.completions(self.sources, forecast, prefix, count, capital)
            if not typed:
                _discourage_echo(found, key_of(forecast.context.spelling_at(-1)))
            ranked = _rank(found, typed, place)
            chosen = _first_allowed(ranked, k, is_allowed)
            if len(chosen) == k or len(found) < count:
                break
            count *= 4
        if len(prefix) > 1:
            floor = 0.0
            if len(chosen) == k:
                likeliest = max(written.probability for written, _ in chosen)
                floor = max(_worth(chosen[-1][0], typed), _NEGLIGIBLE * likeliest)
            found = self.finder.corrections(self.sources, forecast, prefix, count, floor)
            corrections = _rank(found, typed, place)
            ranked += corrections
            chosen = _first_allowed(_by_worth(chosen + corrections, typed), k, is_allowed)

        total = 1.0
        if typed:
            total = sum(written.evidence for written, _ in ranked) + 1e-300
            total += forecast.unknown * UNKNOWN_LETTER ** len(prefix)
        apostrophe = caret.apostrophe
        return [
            Suggestion(
                written.word.replace("'", apostrophe),
                len(typed),
                min(1.0, written.probability / total),
                _kind(candidate, typed),
            )
            for written, candidate in sorted(chosen, key=lambda pair: -pair[0].probability)
        ]

    def _place(self, context: Context) -> Place:
        vocabulary, shapes = self.model.vocabulary, context.shapes[-2:].tolist()
        # Two acronyms in a row are not shouting, and I and A have no other capital.
        shouting = (
            shapes[-1] == Shape.UPPER
            and (shapes[0] == Shape.UPPER or context.spelling_at(-2) in ("I", "A"))
            and vocabulary.spellings[context.known_ids[-1]].islower()
            and context.known_ids[-1] != UNKNOWN_ID
        )
        return Place(context.ends_mid_sentence, context.is_blank, shouting)

    def word_probability(self, settled: str, word: str) -> tuple[float, float] | None:
        """The blend's and the network's exact probability of a word in any case.

        None for a word outside the bundled vocabulary, so that all profiles score the same words.
        """
        vocabulary, key = self.model.vocabulary, key_of(word)
        if key not in vocabulary:
            return None
        forecast, index = self.forecast(settled), vocabulary.id_of(key)
        logits = self.sources.network.logits(forecast.state, slice(None))
        blend = forecast.blend(logits[: len(vocabulary)], slice(len(vocabulary)))
        # The shortlist's words share out among themselves what their first estimates came to.
        known, _ = shortlist(vocabulary, forecast, "")
        refined = forecast.refine(known)[0]
        blend[known] = refined * (blend[known].sum() / refined.sum())
        total = blend.sum() + forecast.document_strangers.sum()
        total += forecast.personal.shares[len(vocabulary) :].sum()
        return float(blend[index] / total), float(softmax(logits)[index])


def _first_allowed(
    ranked: list[tuple[Written, Candidate]], k: int, is_allowed: Callable[[str], bool]
) -> list[tuple[Written, Candidate]]:
    chosen: dict[str, tuple[Written, Candidate]] = {}
    for pair in ranked:
        if len(chosen) == k:
            break
        # A model of text that came tokenised holds marks and numbers among its words.
        if pair[1].key[0].isalpha() and is_allowed(pair[1].key):
            chosen.setdefault(pair[1].key, pair)
    return list(chosen.values())


def _discourage_echo(found: list[Candidate], last_key: str) -> None:
    """A word twice in a row is common in transcribed speech, but seldom meant in writing."""
    for candidate in found:
        if candidate.key == last_key:
            candidate.probability *= _DOUBLING


def _rank(found: list[Candidate], typed: str, place: Place) -> list[tuple[Written, Candidate]]:
    return _by_worth([(write(one, typed, place), one) for one in found], typed)


def _by_worth(
    pairs: list[tuple[Written, Candidate]], typed: str
) -> list[tuple[Written, Candidate]]:
    return sorted(pairs, key=lambda pair: (-_worth(pair[0], typed), pair[1].key))


def _worth(written: Written, typed: str) -> float:
    is_typed = written.word == typed.replace("’", "'")
    return written.probability * (_CONFIRMATION if is_typed else 1)


def _kind(candidate: Candidate, typed: str) -> SuggestionKind:
    if candidate.is_correction:
        return SuggestionKind.CORRECTION
    return SuggestionKind.COMPLETION if typed else SuggestionKind.NEXT
