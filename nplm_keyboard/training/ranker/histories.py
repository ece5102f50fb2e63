"""Which text the ranker is fitted on, and with what in the profile."""

import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from nplm_keyboard.model.format import Model
from nplm_keyboard.prediction.writer import AddedWords
from nplm_keyboard.text.tokeniser import Kind, count_words, tokenise
from nplm_keyboard.training.ranker.replay import History
from nplm_keyboard.training.ranker.variants import in_first_variety

# Shares of writers, or of their documents.
_FIRST_VARIETY, _ADDS_WORDS, _LONG_PAST, _NO_PROFILE, _FINE_TUNES = 0.25, 0.2, 0.3, 0.1, 0.6
# Shares of the words scored: of all, and of those that have no writer.
_BY_WRITERS, _OFF_TOPIC = 0.55, 0.35
_AUTHORS_WEIGHT = 5  # they are few, and the only profiles that are not mail
_LIST_SIZES = (2, 0), (10, 2), (60, 30), (500, 2000), (500, 30_000)  # added words: needed, and not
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
    people = [_writer(model, one, writers, by_writers / total, draw) for one in writers]

    weights = [file.weight * (_AUTHORS_WEIGHT if file.has_one_author else 1) for file in files]
    weighed = [*zip(files, weights, strict=True)]
    held_out = sum(weight * count_words(f.documents[n]) for f, weight in weighed for n in f.scored)
    rate = (words - by_writers) / max(1, held_out)
    authors = [_author(f, rate * weight, draw) for f, weight in weighed if f.has_one_author]
    apart = [
        (file.documents[n], rate * weight)
        for file, weight in weighed
        for n in file.scored
        if not file.has_one_author
    ]
    draw.shuffle(apart)

    # A profile is of little help with another kind of text, and the ranker must see that.
    kinds = [kind for kind in (people, authors) if kind]
    visits = round(_OFF_TOPIC * len(apart)) * bool(kinds)
    for text, chance in apart[:visits]:
        host = draw.choice(draw.choice(kinds))
        host.rates[len(host.documents)] = chance
        host.documents.append(text)
    yield from people + authors
    for first in range(visits, len(apart), _GROUP):
        texts, chances = zip(*apart[first : first + _GROUP], strict=True)
        yield History(_in_some_variety(model, [*texts], draw), dict(enumerate(chances)), 1.0)


def _writer(
    model: Model, own: list[str], writers: Sequence[list[str]], rate: float, draw: random.Random
) -> History:
    others = [other for other in writers if other is not own]
    # Other people's text stands in for the years of a larger profile.
    past = draw.sample(others, min(len(others), draw.randint(1, 6)))
    older = [text for one in past for text in one] * (draw.random() < _LONG_PAST)
    documents = _in_some_variety(model, older + own, draw)
    rates = dict.fromkeys(range(len(older), len(documents)), rate)
    history = History(documents, rates, _NO_PROFILE, own=len(documents))
    lists = _added_lists(model, own, draw)
    history.added = [*lists, *[AddedWords({})] * round(len(lists) / _ADDS_WORDS - len(lists))]
    if draw.random() < _FINE_TUNES:
        history.tuned_at = len(older) + round(len(own) * draw.uniform(0.1, 0.7))
    return history


def _author(file: HeldOut, rate: float, draw: random.Random) -> History:
    ends = [*accumulate(map(count_words, file.documents), initial=0)]
    scored = [n for n in file.scored if ends[n] < _MAX_PAST_WORDS]
    rates = dict.fromkeys(scored, rate * len(file.scored) / max(1, len(scored)))
    documents = file.documents[: bisect_left(ends, _MAX_PAST_WORDS)]
    history = History(documents, rates, _NO_PROFILE, own=len(documents))
    if scored and draw.random() < _FINE_TUNES:
        history.tuned_at = draw.choice(scored[: 1 + len(scored) // 2])
    return history


def _in_some_variety(model: Model, documents: list[str], draw: random.Random) -> list[str]:
    return in_first_variety(model, documents) if draw.random() < _FIRST_VARIETY else documents


def _added_lists(model: Model, documents: list[str], draw: random.Random) -> list[AddedWords]:
    """Some of the uncommon words that the writer will need, among others that they will not."""
    tokens = (token for text in documents for token in tokenise(text) if token.kind is Kind.WORD)
    uses = Counter((token.key, token.text) for token in tokens if token.key not in model.vocabulary)
    needed = [pair for pair, count in uses.items() if draw.random() < 0.15 * count]
    lexicon, lists = model.lexicon, []
    for own, others in _LIST_SIZES:
        unused = draw.sample(range(len(lexicon.keys)), min(others, len(lexicon.keys)))
        spellings = {lexicon.keys[n]: lexicon.spellings[n] for n in unused}
        lists.append(AddedWords(spellings | dict(draw.sample(needed, min(own, len(needed))))))
    return lists
