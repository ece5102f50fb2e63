"""Training text: read, split by document, and turned into token ids."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import chain, count
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.documents.reading import read_corpus_file, split_documents
from nplm_keyboard.text.tokeniser import START, Kind, Token, chunk_tokens, chunks
from nplm_keyboard.text.vocabulary import Vocabulary
from nplm_keyboard.training.recipe import CorpusRecipe

# With fewer, each line serves as a document, or there would be no split and no openings to learn.
_FEW_DOCUMENTS = 10


@dataclass(frozen=True)
class Source:
    """One file. Its arrays index `Corpus.tokens`, and each document opens with START."""

    weight: float
    training: NDArray[np.int32]
    validation: NDArray[np.int32]
    validation_documents: list[str]


@dataclass(frozen=True)
class Corpus:
    tokens: list[Token]  # each distinct token, as written
    sources: list[Source]

    def encode(self, vocabulary: Vocabulary, *, validation: bool = False) -> "Stream":
        ids = np.array([vocabulary.id_of(token.key) for token in self.tokens], dtype=np.int32)
        shapes = np.array([token.shape for token in self.tokens], dtype=np.int8)
        parts = [source.validation if validation else source.training for source in self.sources]
        joined = np.concatenate(parts)
        return Stream(
            ids[joined],
            shapes[joined],
            np.array([len(part) for part in parts]),
            np.array([source.weight for source in self.sources]),
        )


@dataclass(frozen=True)
class Stream:
    """Text end to end, as vocabulary ids."""

    ids: NDArray[np.int32]
    shapes: NDArray[np.int8]
    lengths: NDArray[np.int64]  # of each source
    weights: NDArray[np.float64]

    def counts(self, vocabulary_size: int) -> NDArray[np.float64]:
        """How often each token is drawn, with the sources weighted."""
        counts = np.bincount(self.ids, np.repeat(self.weights, self.lengths), vocabulary_size)
        return counts.astype(np.float64)


class _Numbering(dict[str, list[int]]):
    """Chunk -> token numbers. Each distinct chunk is tokenised once."""

    def __init__(self) -> None:
        self.numbers: defaultdict[Token, int] = defaultdict(count().__next__)
        self.start = self.numbers[Token(START, "", Kind.MARK)]

    def __missing__(self, chunk: str) -> list[int]:
        self[chunk] = numbers = [self.numbers[token] for token in chunk_tokens(chunk)]
        return numbers

    def number(self, documents: list[str]) -> NDArray[np.int32]:
        stream = array("i")
        for document in documents:
            stream.append(self.start)
            stream.extend(chain.from_iterable(map(self.__getitem__, chunks(document))))
        return np.array(stream, dtype=np.int32)


def read_corpus(paths: Iterable[Path], recipe: CorpusRecipe, seed: int) -> Corpus:
    numbering = _Numbering()
    sources = []
    for path in paths:
        documents = split_documents(read_corpus_file(path))
        if len(documents) < _FEW_DOCUMENTS:
            documents = [line for document in documents for line in document.splitlines()]
        training, validation = _split(documents, recipe.validation_share, seed)
        weights = (w for name, w in recipe.weights.items() if fnmatch(path.name, name))
        streams = numbering.number(training), numbering.number(validation)
        sources.append(Source(next(weights, 1.0), *streams, validation))
    return Corpus(list(numbering.numbers), sources)


def _split(documents: Sequence[str], share: float, seed: int) -> tuple[list[str], list[str]]:
    """Hold out by a hash of the words, so that copies of a document fall on the same side."""
    training: list[str] = []
    validation: list[str] = []
    for document in documents:
        held_out = crc32(" ".join(document.split()).encode(), seed) < share * 2**32
        (validation if held_out else training).append(document)
    # A corpus of one long document must not be held out whole.
    if sum(map(len, validation)) > sum(map(len, training)):
        return list(documents), []
    return training, validation
