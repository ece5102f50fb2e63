"""Everything that a run starts from: the recipe, the words, the text and perhaps a model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.architectures import Architecture
from nplm_keyboard.model.format import Model
from nplm_keyboard.model.vocabulary import Lexicon, Vocabulary
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.training.choices import Choices, make_recipe
from nplm_keyboard.training.corpus import Corpus, CorpusFiles, Split, Stream, read_corpus
from nplm_keyboard.training.recipe import Recipe
from nplm_keyboard.training.words.selection import select_words
from nplm_keyboard.training.words.usage import read_word_lists

_MAX_WEIGHTS = 500_000_000
_LISTED_SHARE = 0.3  # how much the word lists' frequencies count beside the corpus's


@dataclass(frozen=True)
class Inputs:
    recipe: Recipe
    corpus: Corpus
    vocabulary: Vocabulary
    lexicon: Lexicon
    streams: dict[Split, Stream]
    base: Model | None  # the model that training goes on from
    listed_frequencies: NDArray[np.float64]  # of each token; 0 where no word list gives one
    files: CorpusFiles

    def smoothed_counts(self) -> NDArray[np.float64]:
        counts = self.streams[Split.TRAINING].counts(len(self.vocabulary))
        return counts + self.listed_frequencies * float(counts.sum()) * _LISTED_SHARE


def prepare(files: CorpusFiles, choices: Choices, base: Model | None = None) -> Inputs:
    if base:
        choices = _following(base, choices)
    early = make_recipe(choices)
    listed = read_word_lists(early.vocabulary.word_lists)
    corpus = read_corpus(files, early.corpus, early.seed)
    tokens = sum(len(source.training) for source in corpus.sources)
    recipe = make_recipe(choices, tokens)
    vocabulary, lexicon = select_words(corpus, listed, recipe.vocabulary, base)
    if (weights := recipe.network.weight_count(len(vocabulary))) > _MAX_WEIGHTS:
        raise TrainingError(f"These sizes make {weights:,} weights; the limit is {_MAX_WEIGHTS:,}.")
    frequencies = np.array([listed[k].frequency if k in listed else 0.0 for k in vocabulary.keys])
    streams = corpus.encode(vocabulary)
    return Inputs(recipe, corpus, vocabulary, lexicon, streams, base, frequencies, files)


def _following(base: Model, choices: Choices) -> Choices:
    design = base.design
    if design.architecture is Architecture.NGRAM:
        raise TrainingError("An ngram model has no network to start from.")
    fixed: Choices = {f"network.{name}": size for name, size in design.sizes.items()}
    fixed |= {"network.architecture": design.architecture, "corpus.unit": base.unit}
    if design.architecture is Architecture.NPLM:
        # A new block starts by adding nothing, so a network may grow deeper.
        layers = make_recipe(fixed | choices).network.layers
        fixed["network.layers"] = max(design.layers, layers)
    for key, value in fixed.items():
        if choices.get(key, value) != value:
            raise TrainingError(f"The model to start from has {key} {value}, not {choices[key]}.")
    return choices | fixed
