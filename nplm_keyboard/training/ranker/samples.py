"""Words of held-out text, drawn by their sources' weights."""

from collections.abc import Iterator

import numpy as np

from nplm_keyboard.text.tokeniser import Kind, Token, chunk_tokens, find_chunks
from nplm_keyboard.training.corpus import Corpus

_CHARACTERS_FOR_A_PLACE = 60

Place = tuple[str, int, Token]  # a document, where a word starts in it, and that word


def sample_places(corpus: Corpus, count: int, seed: int) -> list[Place]:
    random = np.random.default_rng(seed)
    size = sum(len(text) for source in corpus.sources for text in source.validation_documents)
    places: list[Place] = []
    weights: list[float] = []
    for source in corpus.sources:
        for document in source.validation_documents:
            # Listing every place in a large split would cost more than the fit.
            if random.random() * size < max(len(document), _CHARACTERS_FOR_A_PLACE * count):
                found = list(_places_in(document))
                places += found
                weights += [source.weight] * len(found)
    # The smallest exponential waits are a weighted sample without replacement.
    waits = random.exponential(size=len(places)) / weights
    return [places[index] for index in sorted(waits.argsort()[:count])]


def _places_in(document: str) -> Iterator[Place]:
    for chunk in find_chunks(document):
        start = chunk.start()
        for token in chunk_tokens(chunk[0]):
            if token.kind is Kind.WORD:
                yield document, start, token
            start += len(token.text)
