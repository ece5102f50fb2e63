"""Training text: read, split three ways, and turned into token ids."""

import os
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from fnmatch import fnmatch
from itertools import chain, count
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.units import Unit
from nplm_keyboard.model.vocabulary import Vocabulary
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.system.reading import read_corpus_file, split_documents
from nplm_keyboard.text.sentences import sentences
from nplm_keyboard.text.tokeniser import START, Kind, Token
from nplm_keyboard.training.recipe import CorpusRecipe

# With fewer documents than these, each line serves as one, or there would be no even split and
# no openings to learn.
_FEW_IN_A_FILE, _FEW_IN_ALL = 10, 50
# Less distinct text than this is all trained on.
_TINY_CHARACTERS = 20_000


class Split(StrEnum):
    TRAINING = "training"
    VALIDATION = "validation"
    TEST = "test"


@dataclass(frozen=True)
class CorpusFiles:
    training: Sequence[Path]
    validation: Sequence[Path] = ()
    test: Sequence[Path] = ()


@dataclass(frozen=True)
class SplitFile:
    path: Path
    weight: float
    documents: list[str]  # all of them, in the file's order
    parts: dict[Split, list[str]]  # a split that gets nothing may be missing


@dataclass(frozen=True)
class Source:
    """One file. Its arrays index `Corpus.tokens`, and each document opens with START."""

    weight: float
    splits: dict[Split, NDArray[np.int32]]
    validation_documents: list[str]

    @property
    def training(self) -> NDArray[np.int32]:
        return self.splits[Split.TRAINING]


@dataclass(frozen=True)
class Corpus:
    tokens: list[Token]  # each distinct token, as written
    sources: list[Source]

    def encode(self, vocabulary: Vocabulary) -> dict[Split, "Stream"]:
        ids = np.array([vocabulary.id_of(token.key) for token in self.tokens], dtype=np.int32)
        shapes = np.array([token.shape for token in self.tokens], dtype=np.int8)
        weights = np.array([source.weight for source in self.sources])
        streams = {}
        for split in Split:
            parts = [source.splits[split] for source in self.sources]
            joined, lengths = np.concatenate(parts), np.array([len(part) for part in parts])
            streams[split] = Stream(ids[joined], shapes[joined], lengths, weights)
        return streams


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
    """Piece of text -> token numbers. Each distinct piece is tokenised once."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.numbers: defaultdict[Token, int] = defaultdict(count().__next__)
        self.start = self.numbers[Token(START, "", Kind.MARK)]

    def __missing__(self, piece: str) -> list[int]:
        self[piece] = numbers = [self.numbers[token] for token in self._unit.tokens(piece)]
        return numbers

    def number(self, documents: list[str]) -> NDArray[np.int32]:
        stream = array("i")
        for document in documents:
            stream.append(self.start)
            stream.extend(chain.from_iterable(map(self.__getitem__, self._unit.pieces(document))))
        return np.array(stream, dtype=np.int32)


def read_corpus(files: CorpusFiles, recipe: CorpusRecipe, seed: int) -> Corpus:
    numbering = _Numbering(recipe.unit)
    sources = []
    for file in split_files(files, recipe, seed):
        streams = {split: numbering.number(file.parts.get(split, [])) for split in Split}
        sources.append(Source(file.weight, streams, file.parts.get(Split.VALIDATION, [])))
    return Corpus(list(numbering.numbers), sources)


def split_files(files: CorpusFiles, recipe: CorpusRecipe, seed: int) -> list[SplitFile]:
    _refuse_overlap(files)
    shares = (recipe.validation_share, recipe.test_share)
    if files.validation or files.test:
        shares = (0 if files.validation else recipe.validation_share, 0)
    texts = [_read_documents(path) for path in files.training]
    if _is_tiny(texts):
        shares = (0, 0)
    if sum(map(len, texts)) < _FEW_IN_ALL:
        texts = [_lines(documents) for documents in texts]
    if any(shares) and sum(map(len, texts)) < _FEW_IN_ALL:
        texts = [[s[1:] for line in lines for s in sentences(line)] for lines in texts]
    found = [
        SplitFile(path, _weight(path, recipe), documents, _split(documents, *shares, seed))
        for path, documents in zip(files.training, texts, strict=True)
    ]
    for split, paths in ((Split.VALIDATION, files.validation), (Split.TEST, files.test)):
        for path in paths:
            if not (documents := _read_documents(path)):
                raise TrainingError(f"The {split} file {path} holds no text.")
            found.append(SplitFile(path, _weight(path, recipe), documents, {split: documents}))
    return found


def _weight(path: Path, recipe: CorpusRecipe) -> float:
    return next((w for name, w in recipe.weights.items() if fnmatch(path.name, name)), 1.0)


def _refuse_overlap(files: CorpusFiles) -> None:
    uses: dict[str, Split] = {}
    for split, paths in zip(Split, (files.training, files.validation, files.test), strict=True):
        for path in paths:
            if (first := uses.setdefault(os.path.realpath(path), split)) is not split:
                raise TrainingError(f"{path} cannot serve as both {first} and {split} text.")


def _lines(documents: list[str]) -> list[str]:
    return [line.strip() for document in documents for line in document.split("\n")]


def _read_documents(path: Path) -> list[str]:
    documents = split_documents(read_corpus_file(path))
    return _lines(documents) if len(documents) < _FEW_IN_A_FILE else documents


def _is_tiny(texts: list[list[str]]) -> bool:
    seen: set[str] = set()
    size = 0
    for document in chain.from_iterable(texts):
        size += len(document) * (document not in seen)
        seen.add(document)
        if size >= _TINY_CHARACTERS:
            return False
    return True


def _split(
    documents: list[str], validation: float, test: float, seed: int
) -> dict[Split, list[str]]:
    """Hold out by a hash of the words, so that copies of a document fall on the same side."""
    parts: dict[Split, list[str]] = {split: [] for split in Split}
    for document in documents:
        draw = crc32(" ".join(document.split()).encode(), seed) / 2**32
        held_out = Split.VALIDATION if draw < validation else Split.TEST
        parts[Split.TRAINING if validation <= draw < 1 - test else held_out].append(document)
    # A file that is mostly one long document must not be held out whole.
    sizes = {split: sum(map(len, part)) for split, part in parts.items()}
    return parts if sizes[Split.TRAINING] == max(sizes.values()) else {Split.TRAINING: documents}
