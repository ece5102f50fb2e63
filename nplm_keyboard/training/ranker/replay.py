"""Replaying writers in date order, to collect the lists that the ranker would be asked about."""

import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.memory import Memory, Sentence
from nplm_keyboard.prediction.evidence import Evidence, query_for
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.ranker import POSSESSIVE
from nplm_keyboard.prediction.writer import AddedWords, Writer
from nplm_keyboard.text.caret import CONTEXT_CHARACTERS, MAX_WORD
from nplm_keyboard.text.casing import key_of, tidy
from nplm_keyboard.text.segmenting import has_unspaced, is_unspaced
from nplm_keyboard.text.tokeniser import Kind, Token, chunk_tokens, find_chunks, tokenise
from nplm_keyboard.training.ranker.growing_memory import GrowingMemory, with_draft
from nplm_keyboard.training.ranker.typist import Starts, Typist
from nplm_keyboard.training.tuning.adapting import adapt
from nplm_keyboard.training.tuning.writings import MAX_SENTENCES

_ASKS_FOR_MARKS = 0.25  # as a phrase does
_LEAVES_MISTAKES, _WEIGHT_OF_THOSE = 0.14, 0.6  # of documents
_TYPED_ALONE = 0.04  # of long words, as into a search box
_STORED_AS_TYPED = 0.3  # of documents
_BETWEEN_PAUSES, _LONGEST_SO_STORED = 40, 6000  # characters


class Choice(NamedTuple):
    features: NDArray[np.float16]  # (candidates, features)
    meant: int  # the candidate's place, or -1 for none
    form: int
    weight: float


@dataclass
class History:
    """One writer's documents, oldest first."""

    documents: list[str]
    #: The chance that a word is scored, by document. The others are only learned.
    rates: dict[int, float]
    #: The share of documents that are typed with an empty profile.
    forgetful: float = 0.0
    #: Each document is typed with one of these lists.
    added: Sequence[AddedWords] = (AddedWords({}),)
    #: The documents from this one on are other people's, and are not learned.
    own: int = sys.maxsize
    #: The network is fine-tuned before this document.
    tuned_at: int | None = None


def tokens_with_places(document: str) -> Iterator[tuple[int, Token]]:
    for chunk in find_chunks(document):
        start = chunk.start()
        for token in chunk_tokens(chunk[0]):
            yield start, token
            start += len(token.text)


class Replay:
    def __init__(
        self, predictor: Predictor, typist: Typist, draw: random.Random, *, tunes: bool = False
    ) -> None:
        """Without `tunes`, no history's network is fine-tuned."""
        self._predictor, self._typist, self._draw, self._tunes = predictor, typist, draw, tunes
        keys = predictor.words.keys
        # They are few, so all are scored, each at a weight that makes up for it.
        self._variants = {keys[word] for word in predictor.model.variants.ravel().tolist()}

    def choices(self, history: History) -> Iterator[Choice]:
        memory, predictor, is_tuned = GrowingMemory(), self._predictor, False
        for number, document in enumerate(history.documents[: max(history.rates, default=-1) + 1]):
            if self._tunes and number == history.tuned_at:
                is_tuned = self._tune(memory.sentences)
            if rate := history.rates.get(number):
                is_new = not is_tuned and self._draw.random() < history.forgetful
                added = self._draw.choice(history.added)
                predictor.use_writer(Writer(Memory() if is_new else memory.now(), added))
                yield from self._typing(number, document, rate)
            if history.forgetful < 1 and number < history.own:
                memory.learn(number, document)
        if is_tuned:
            predictor.use_tuned(None)

    def _tune(self, past: list[Sentence]) -> bool:
        adapted = adapt(self._predictor, past[-MAX_SENTENCES:], self._predictor.model.network)
        if adapted:
            self._predictor.use_tuned(adapted.weights, adapted.new_words)
        return bool(adapted)

    def _typing(self, number: int, document: str, rate: float) -> Iterator[Choice]:
        chance, errors = self._draw.random, {}
        is_weak = chance() < _LEAVES_MISTAKES and not has_unspaced(document)
        if is_weak:
            document, found = self._typist.copy_badly(document)
            errors = {error.start: error for error in found}
        # The editor stores a document at each pause, so the memory may hold its start already.
        writer, stored = self._predictor.writer, 0
        is_stored = chance() < _STORED_AS_TYPED and len(document) < _LONGEST_SO_STORED
        for start, token in tokens_with_places(document):
            is_scarce = start in errors or token.key in self._variants
            weight = min(1.0, rate) if is_scarce else 1.0
            if chance() * weight >= rate or len(token.text) > MAX_WORD:
                continue
            weight *= _WEIGHT_OF_THOSE if is_weak else 1
            asks_for_marks = not is_weak and chance() < _ASKS_FOR_MARKS
            if not (asks_for_marks or token.kind is Kind.WORD):
                continue
            if is_stored and start - stored > _BETWEEN_PAUSES and token.kind is Kind.WORD:
                stored, memory = start, with_draft(writer.memory, number, document[:start])
                self._predictor.use_writer(replace(writer, memory=memory))
            before = document[max(0, start - CONTEXT_CHARACTERS) : start]
            evidence = self._predictor.evidence(before)
            if error := errors.get(start):
                meant = token._replace(key=error.meant)
                starts = self._typist.wrong_starts(document[start : error.end], error.meant)
                yield from self._letters(evidence, meant, starts, weight)
                continue
            if asks_for_marks:
                yield from self._choice(evidence, token, "", weight, marks=True)
            if token.kind is Kind.WORD:
                yield from self._choice(evidence, token, "", weight)
                if not is_unspaced(token.key):
                    yield from self._run_together(evidence, document, start, token, weight)
                    yield from self._spelling(evidence, token, weight)

    def _spelling(self, evidence: Evidence, token: Token, weight: float) -> Iterator[Choice]:
        typist, word = self._typist, tidy(token.text)
        right = typist.right_starts(word, evidence.context.tokens.capital_is_due)
        yield from self._letters(evidence, token, chain(right, typist.stray_starts(word)), weight)
        if len(word) > 4 and self._draw.random() < _TYPED_ALONE * len(word) / 5:
            starts = chain(typist.right_starts(word, False), typist.stray_starts(word, 3))
            yield from self._letters(self._predictor.evidence(""), token, starts, weight)

    def _letters(
        self, evidence: Evidence, meant: Token, starts: Starts, weight: float
    ) -> Iterator[Choice]:
        for typed, share in starts:
            yield from self._choice(evidence, meant, typed, weight * share)

    def _run_together(
        self, evidence: Evidence, document: str, start: int, token: Token, weight: float
    ) -> Iterator[Choice]:
        if share := self._typist.misses_space():
            pair = tokenise(document[start : start + 2 * MAX_WORD])[:2]
            text = " ".join(one.text for one in pair)
            if document.startswith(text, start) and text.replace(" ", "", 1).isalpha():
                both = Token(key_of(text), text, Kind.WORD)
                yield from self._choice(evidence, both, text.replace(" ", ""), weight * share)

    def _choice(
        self, evidence: Evidence, token: Token, typed: str, weight: float, marks: bool = False
    ) -> Iterator[Choice]:
        query, words = query_for(typed, marks=marks), self._predictor.words
        if not (ids := evidence.propose(query)):
            return
        meant, form = words.find(token.key), int(token.shape)
        possessive = self._predictor.model.language.possessive
        if meant not in ids and possessive and token.key.endswith(possessive):
            meant, form = words.find(token.key.removesuffix(possessive)), POSSESSIVE
        features = evidence.describe(query, ids).T.astype(np.float16, "C")
        yield Choice(features, ids.index(meant) if meant in ids else -1, form, weight)
