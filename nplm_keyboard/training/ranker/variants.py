"""Finding the words that a language's two varieties spell differently."""

import re

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.format import Model
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.model.weights import dequantise
from nplm_keyboard.text.casing import key_of, reshape, shape_of

# Spelling alone would pair `four` with `for`, so the network must hold the two alike as well.
_SHORTEST, _ALIKE = 4, 0.25


def find_variants(model: Model) -> NDArray[np.int32]:
    """(pairs, 2): ids in the first variety, and in the second. No word is in two pairs."""
    vocabulary, vectors = model.vocabulary, dequantise(model.network)["words"]
    vectors = vectors - vectors[FIRST_WORD_ID:].mean(0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for ours, theirs in model.language.spelling_variants:
        for word, key in enumerate([*vocabulary.keys][FIRST_WORD_ID:], FIRST_WORD_ID):
            start, found, end = key.rpartition(ours)
            if found and len(twin := start + theirs + end) >= _SHORTEST and twin in vocabulary:
                other = vocabulary.id_of(twin)
                is_plain = not vocabulary.is_name(word) and not vocabulary.is_name(other)
                if (
                    is_plain
                    and not taken & {word, other}
                    and vectors[word] @ vectors[other] > _ALIKE
                ):
                    pairs[word] = other
                    taken |= {word, other}
    return np.array(sorted(pairs.items()), np.int32).reshape(-1, 2)


def in_first_variety(model: Model, documents: list[str]) -> list[str]:
    keys = model.vocabulary.keys
    twins = {keys[second]: keys[first] for first, second in model.variants.tolist()}

    def respell(word: re.Match[str]) -> str:
        twin = twins.get(key_of(word[0]))
        return reshape(twin, shape_of(word[0])) if twin else word[0]

    return [re.sub(r"\w+", respell, text) for text in documents] if twins else documents
