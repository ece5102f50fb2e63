"""The words whose embeddings lie nearest to a word's."""

from dataclasses import dataclass

import numpy as np

from nplm_keyboard.model.architectures import Architecture
from nplm_keyboard.model.format import Model
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.model.weights import dequantise
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.system.errors import ModelError
from nplm_keyboard.text.casing import key_of


@dataclass(frozen=True)
class Neighbourhood:
    """The word asked about comes first."""

    words: list[str]
    cosines: list[float]
    vectors: Floats

    def on_a_plane(self) -> list[list[float]]:
        """Each word's place along the first two principal components."""
        left, lengths, _ = np.linalg.svd(self.vectors - self.vectors.mean(0), full_matrices=False)
        points: list[list[float]] = np.pad(left * lengths, ((0, 0), (0, 1)))[:, :2].tolist()
        return points


def neighbourhood(model: Model, word: str, count: int) -> Neighbourhood:
    vocabulary, key = model.vocabulary, key_of(word.strip())
    if model.design.architecture is Architecture.NGRAM:
        raise ModelError("An ngram model has no embeddings to compare.")
    own = vocabulary.id_of(key)
    if own < FIRST_WORD_ID:
        raise ModelError(f"“{word}” is not among this model's words.")
    weights = dequantise(model.network)
    table = weights.get("inputs", weights["words"])
    # Rare words all drift one way in training, which would make them all look alike.
    table = table - table[FIRST_WORD_ID:].mean(0)
    table /= np.linalg.norm(table, axis=1, keepdims=True) + 1e-12
    cosines = table @ table[own]
    ids = [own]
    for index in np.argsort(-cosines, kind="stable").tolist():
        if len(ids) > count:
            break
        if (
            index >= FIRST_WORD_ID
            and index != own
            and not model.language.word_filter.bars(vocabulary.keys[index])
        ):
            ids.append(index)
    return Neighbourhood([vocabulary.spellings[i] for i in ids], cosines[ids].tolist(), table[ids])
