"""Replaying writers in date order, to collect the lists that the ranker would be asked about."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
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
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.sentences import sentences
from nplm_keyboard.text.tokeniser import Kind, Token, chunk_tokens, find_chunks, tokenise
from nplm_keyboard.training.ranker.typist import Typist

_ASKS_FOR_MARKS = 0.25  # as a phrase does
_MERGE_RATIO = 16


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
        self._older: list[Segment] = []
        self._indexed = 0

    def learn(self, number: int, document: str) -> None:
        for sentence in sentences(document):
            self._sentences.append(
                Sentence(len(self._sentences), number, sentence[0] == "\n", sentence[1:])
            )

    def now(self) -> Memory:
        if len(self._sentences) - self._indexed > max(50, self._indexed // _MERGE_RATIO):
            self._older, self._indexed = [build_segment(self._sentences)], len(self._sentences)
        return Memory([*self._older, build_segment(self._sentences[self._indexed :])])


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
        for start, token in tokens_with_places(document):
            weight = min(1.0, rate) if token.key in self._variants else 1.0
            if self._draw.random() * weight >= rate or len(token.text) > MAX_WORD:
                continue
            asks_for_marks = self._draw.random() < _ASKS_FOR_MARKS
            if not (asks_for_marks or token.kind is Kind.WORD):
                continue
            evidence = self._predictor.evidence(
                document[max(0, start - CONTEXT_CHARACTERS) : start]
            )
            if asks_for_marks:
                yield from self._choice(evidence, token, "", weight, marks=True)
            if token.kind is Kind.WORD:
                yield from self._choice(evidence, token, "", weight)
                if not is_unspaced(token.key):
                    is_due = evidence.context.tokens.capital_is_due
                    for typed, share in self._typist.starts(tidy(token.text), is_due):
                        yield from self._choice(evidence, token, typed, weight * share)
                    yield from self._run_together(evidence, document, start, token, weight)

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
