"""Replaying writers in date order, to collect the lists that the ranker would be asked about."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.memory import Memory, Segment, Sentence, build_segment
from nplm_keyboard.prediction.evidence import Evidence, query_for
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.ranker import POSSESSIVE
from nplm_keyboard.prediction.writer import AddedWords, Writer
from nplm_keyboard.text.caret import CONTEXT_CHARACTERS, MAX_WORD
from nplm_keyboard.text.casing import key_of, tidy
from nplm_keyboard.text.segmenting import has_unspaced, is_unspaced
from nplm_keyboard.text.sentences import sentences
from nplm_keyboard.text.tokeniser import Kind, Token, chunk_tokens, find_chunks, tokenise
from nplm_keyboard.training.ranker.typist import Starts, Typist

_ASKS_FOR_MARKS = 0.25  # as a phrase does
_LEAVES_MISTAKES, _WEIGHT_OF_THOSE = 0.14, 0.6  # of documents
_TYPED_ALONE = 0.04  # of long words, as into a search box
_MERGE_RATIO = 8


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
    added: AddedWords = field(default_factory=lambda: AddedWords({}))


class _GrowingMemory:
    def __init__(self) -> None:
        self._sentences: list[Sentence] = []
        self._starts: list[int] = []  # of each segment, among the sentences
        self._segments: list[Segment] = []
        self._indexed = 0

    def learn(self, number: int, document: str) -> None:
        for sentence in sentences(document):
            self._sentences.append(
                Sentence(len(self._sentences), number, sentence[0] == "\n", sentence[1:])
            )

    def now(self) -> Memory:
        start, end = self._indexed, len(self._sentences)
        if start < end:
            while self._starts and start - self._starts[-1] < _MERGE_RATIO * (end - start):
                start = self._starts.pop()
                self._segments.pop()
            self._starts.append(start)
            self._segments.append(build_segment(self._sentences[start:]))
            self._indexed = end
        return Memory(self._segments)


def tokens_with_places(document: str) -> Iterator[tuple[int, Token]]:
    for chunk in find_chunks(document):
        start = chunk.start()
        for token in chunk_tokens(chunk[0]):
            yield start, token
            start += len(token.text)


class Replay:
    def __init__(self, predictor: Predictor, typist: Typist, draw: random.Random) -> None:
        self._predictor, self._typist, self._draw = predictor, typist, draw
        keys = predictor.words.keys
        # They are few, so all are scored, each at a weight that makes up for it.
        self._variants = {keys[word] for word in predictor.model.variants.ravel().tolist()}

    def choices(self, history: History) -> Iterator[Choice]:
        memory = _GrowingMemory()
        for number, document in enumerate(history.documents[: max(history.rates, default=-1) + 1]):
            if rate := history.rates.get(number):
                is_new = self._draw.random() < history.forgetful
                self._predictor.use_writer(
                    Writer(Memory() if is_new else memory.now(), history.added)
                )
                yield from self._typing(document, rate)
            if history.forgetful < 1:
                memory.learn(number, document)

    def _typing(self, document: str, rate: float) -> Iterator[Choice]:
        chance, errors = self._draw.random, {}
        is_weak = chance() < _LEAVES_MISTAKES and not has_unspaced(document)
        if is_weak:
            document, found = self._typist.copy_badly(document)
            errors = {error.start: error for error in found}
        for start, token in tokens_with_places(document):
            is_scarce = start in errors or token.key in self._variants
            weight = min(1.0, rate) if is_scarce else 1.0
            if chance() * weight >= rate or len(token.text) > MAX_WORD:
                continue
            weight *= _WEIGHT_OF_THOSE if is_weak else 1
            asks_for_marks = not is_weak and chance() < _ASKS_FOR_MARKS
            if not (asks_for_marks or token.kind is Kind.WORD):
                continue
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
