"""One ranked list from the text before the caret."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from nplm_keyboard.model.format import Model, RankerWeights, read_ranker
from nplm_keyboard.model.weights import Weights
from nplm_keyboard.prediction.context import Context, TokenReader
from nplm_keyboard.prediction.evidence import PROPOSALS, Evidence, query_for
from nplm_keyboard.prediction.half_words import continuations
from nplm_keyboard.prediction.joined import joined_words
from nplm_keyboard.prediction.offers import Offers, best_offers
from nplm_keyboard.prediction.ranker import Ranker
from nplm_keyboard.prediction.slips import Slips
from nplm_keyboard.prediction.source import SourceType, knowledge_of, sources_of
from nplm_keyboard.prediction.sources import SOURCES
from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.prediction.writer import Writer
from nplm_keyboard.system.errors import ModelError
from nplm_keyboard.system.text_caches import empty_text_caches
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.caret import Caret
from nplm_keyboard.text.casing import key_of, tidy
from nplm_keyboard.text.language import default_language
from nplm_keyboard.text.segmenting import is_unspaced

_REMEMBERED_TOKENS = 30_000
# With no spaces, a key looks at several places where its word may have begun.
_REMEMBERED_CONTEXTS, _REMEMBERED_IF_UNSPACED = 4, 12


def ranker_for(model: Model, features: Sequence[str]) -> RankerWeights:
    """Its own if that was fitted with every source, and otherwise the bundled one."""
    if model.ranker and sources_of(features) <= sources_of(model.ranker.features):
        return model.ranker
    folder = Path(default_language().folders[0])
    if bundled := read_ranker(folder) or model.ranker:
        return bundled
    raise ModelError(tr("The model in {0} has no ranker; install it again.", folder))


class Predictor:
    """Its caches only save work: no result depends on an earlier call."""

    def __init__(self, model: Model, sources: Sequence[SourceType] = SOURCES) -> None:
        self.model, self.writer, self._filter = model, Writer(), model.language.word_filter
        self.knowledge = knowledge_of(model)
        self.words = self.knowledge.words
        self.slips = Slips(self.knowledge)
        self._sources = [source(self.knowledge) for source in sources]
        self.features = tuple(name for source in self._sources for name in source.features)
        self._ranker = Ranker(ranker_for(model, self.features), self.features)
        contexts = (
            _REMEMBERED_IF_UNSPACED if model.vocabulary.has_unspaced else _REMEMBERED_CONTEXTS
        )
        self._evidence = lru_cache(contexts)(self._read)
        self.drop_text()

    def drop_text(self) -> None:
        """Let go of all that is remembered of the texts that it was given."""
        self.words.drop_others()
        empty_text_caches()  # some hold the ids of those words
        self._reader = TokenReader(self.words)
        self._evidence.cache_clear()

    def use_writer(self, writer: Writer) -> None:
        self.writer = writer
        self._evidence.cache_clear()

    def use_tuned(self, weights: Weights | None, new_words: Sequence[str] = ()) -> None:
        """The fine-tuned network is heard beside the model's own."""
        self.knowledge.mixture.use_tuned(weights)
        self.words.use_tuned(new_words)
        self._evidence.cache_clear()

    def _read(self, settled: str) -> Evidence:
        tokens, mixture = self._reader.read_again(settled), self.knowledge.mixture
        context = Context(settled, tokens, self.writer, self.words, mixture)
        return Evidence(context, self._sources, self.words, self._ranker)

    def evidence(self, settled: str) -> Evidence:
        """Ids that were given out before this call may have lost their meaning."""
        if len(self._reader.spellings) + self.words.met > _REMEMBERED_TOKENS:
            self.drop_text()
        return self._evidence(settled)

    def allows(self, key: str, typed: str, before: Sequence[str]) -> bool:
        """A word that the writer added passes the filter."""
        is_echo = not typed and key in before[-1:] and not is_unspaced(key)
        if is_echo or self.writer.bars(key, before):
            return False
        is_added = key in self.writer.added.spellings
        return is_added or not self._filter.withholds(key, typed, before)

    def offers(self, settled: str, typed: str = "", *, own_only: bool = False) -> Offers:
        evidence = self._evidence(settled)
        before = evidence.context.last_keys
        slips = None if own_only else self.slips
        return Offers(self.knowledge, slips, evidence, lambda k: self.allows(k, typed, before))

    def suggest(self, caret: Caret, k: int, *, own_only: bool = False) -> list[Suggestion]:
        """`own_only` is for text that the model cannot judge, as in a language that it lacks."""
        self.evidence(caret.settled)
        typed, kinds = caret.typed, SuggestionKind
        if not typed and is_unspaced(caret.settled[-1:]) and not own_only:
            return [
                Suggestion(word, 0, min(1.0, chance), kinds.NEXT if is_next else kinds.COMPLETION)
                for word, chance, is_next in continuations(
                    caret.settled, self.words, self.offers, k
                )
            ]
        offers = self.offers(caret.settled, typed, own_only=own_only)
        query = query_for(typed, max(PROPOSALS, 2 * k))
        found = offers.first(query, k)
        if typed:
            joined = joined_words(
                self.knowledge,
                lambda more: self.offers(caret.settled + more, typed, own_only=own_only),
                tidy(typed),
                offers.ranking(query).rest,
                k,
            )
            if more := [offer for offer in joined if offers.allows(offer.key)]:
                found = best_offers(found + more, tidy(typed), k)
        plain_kind = kinds.COMPLETION if typed else kinds.NEXT
        apostrophe = caret.apostrophe if any("'" in offer.word for offer in found) else "'"
        return [
            Suggestion(
                word.replace("'", apostrophe),
                len(typed),
                min(1.0, probability),
                plain_kind if key.startswith(query.prefix) else kinds.CORRECTION,
            )
            for key, word, probability in found
        ]

    def word_probability(self, settled: str, word: str) -> tuple[float, float] | None:
        """The ranker's and the network's probability of a word in any case, among all tokens.

        None for a word outside the bundled vocabulary, so that all profiles score the same words.
        """
        vocabulary, key = self.model.vocabulary, key_of(word)
        if key not in vocabulary:
            return None
        evidence, index = self.evidence(settled), vocabulary.id_of(key)
        neural, mixed = (evidence.context.tuned or evidence.context.forecast).exact()
        ids, forms, rest = evidence.rank(query_for("", marks=True))
        if index in ids:
            return float(forms[:, ids.index(index)].sum()), neural.item(index)
        # The words that no source proposed share what is left.
        mixed[[one for one in ids if one < len(mixed)]] = 0
        return rest * mixed.item(index) / float(mixed.sum()), neural.item(index)
