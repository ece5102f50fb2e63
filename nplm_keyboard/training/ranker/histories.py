"""Which text the ranker is fitted on, and with what in the profile."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nplm_keyboard.model.format import Model
from nplm_keyboard.prediction.writer import AddedWords
from nplm_keyboard.text.tokeniser import Kind, count_words, tokenise
from nplm_keyboard.training.ranker.replay import History
from nplm_keyboard.training.ranker.variants import in_first_variety

# Shares of writers, or of their documents.
_FIRST_VARIETY, _ADDS_WORDS, _LONG_PAST, _NO_PROFILE = 0.25, 0.25, 0.3, 0.1
# Shares of the words scored.
_BY_WRITERS, _OFF_TOPIC = 0.7, 0.2
_MAX_PAST_WORDS = 300_000
_GROUP = 25  # held-out documents that are typed with one profile


class HeldOut(NamedTuple):
    """A file of the corpus."""

    documents: list[str]
    scored: Sequence[int]  # the places of those that the network was not trained on
    weight: float
    has_one_author: bool = False


def histories(
    model: Model,
    files: Sequence[HeldOut],
    writers: Sequence[list[str]],
    words: int,
    draw: random.Random,
) -> Iterator[History]:
    """About `words` are scored in all. `writers` are people whom the network has not read."""
    by_writers = words * _BY_WRITERS * bool(writers)
    total = sum(count_words(text) for documents in writers for text in documents)
    for documents in writers:
        others = [other for other in writers if other is not documents]
        # Other people's text stands in for the years of a larger profile.
        past = draw.sample(others, min(len(others), draw.randint(1, 6)))
        older = [text for one in past for text in one] * (draw.random() < _LONG_PAST)
        rates = dict.fromkeys(range(len(older), len(older) + len(documents)), by_writers / total)
        history = History(_in_some_variety(model, older + documents, draw), rates, _NO_PROFILE)
        if draw.random() < _ADDS_WORDS:
            history.added = _added_words(model, documents, draw)
        yield history

    weighed = sum(f.weight * count_words(f.documents[n]) for f in files for n in f.scored)
    rate = (words - by_writers) / max(1, weighed)
    apart = [
        (file.documents[n], rate * file.weight)
        for file in files
        for n in file.scored
        if not file.has_one_author
    ]
    draw.shuffle(apart)
    for first in range(0, len(apart), _GROUP):
        texts, chances = zip(*apart[first : first + _GROUP], strict=True)
        # A profile is of little help with another kind of text, and the ranker must see that.
        older = draw.choice(writers) if writers and draw.random() < _OFF_TOPIC else []
        documents = _in_some_variety(model, [*older, *texts], draw)
        yield History(documents, dict(enumerate(chances, len(older))), float(not older))
    for file in files:
        if file.has_one_author:
            ends = [0]
            for text in file.documents:
                ends.append(ends[-1] + count_words(text))
            scored = [n for n in file.scored if ends[n] < _MAX_PAST_WORDS]
            rates = dict.fromkeys(
                scored, rate * file.weight * len(file.scored) / max(1, len(scored))
            )
            yield History(file.documents, rates, _NO_PROFILE)


def _in_some_variety(model: Model, documents: list[str], draw: random.Random) -> list[str]:
    return in_first_variety(model, documents) if draw.random() < _FIRST_VARIETY else documents


def _added_words(model: Model, documents: list[str], draw: random.Random) -> AddedWords:
    """Some of the uncommon words that the writer will need, among others that they will not."""
    tokens = (token for text in documents for token in tokenise(text) if token.kind is Kind.WORD)
    uses = Counter((token.key, token.text) for token in tokens if token.key not in model.vocabulary)
    own = [pair for pair, count in uses.items() if draw.random() < 0.15 * count]
    lexicon = model.lexicon
    unused = draw.sample(range(len(lexicon.keys)), len(lexicon.keys) // draw.choice([3, 30, 3000]))
    return AddedWords({lexicon.keys[n]: lexicon.spellings[n] for n in unused} | dict(own))
