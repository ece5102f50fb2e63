"""With no spaces, the caret may stand between two words or in the middle of one.

Each reading is weighed by how well it explains the last few characters. The list then holds next
words and the remaining characters of half-typed ones, in one order.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from nplm_keyboard.prediction.evidence import query_for
from nplm_keyboard.prediction.offers import Offer, Offers
from nplm_keyboard.prediction.words import Words
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.segmenting import MAX_UNSPACED_WORD, is_unspaced, last_unspaced_run, segment

_LONGEST_HALF = 4
_PIECES_OF_A_NAME = 2, 3  # that the segmenter may make of its start
# An input method mostly commits whole words, so a stop inside one is this much rarer.
_STOPS_HALFWAY, _STOPS_IF_UNKNOWN = 0.01, 0.5
# The chance of each character of a word that no source knows. Hardly any has only one.
_UNKNOWN_CHARACTER = 0.003


class Continuation(NamedTuple):
    characters: str
    probability: float
    is_next_word: bool


def continuations(
    text: str, words: Words, offers_after: Callable[[str], Offers], k: int
) -> list[Continuation]:
    """`text` ends in an unspaced script."""
    here, run = offers_after(text), last_unspaced_run(text, 2 * MAX_UNSPACED_WORD)
    pieces = segment(run)
    # A barred word must not come about in pieces either.
    last = pieces[-1] if here.allows(pieces[-1]) else ""
    bars = here.evidence.context.writer.bars
    tails = ["".join(pieces[-count:]) for count in _PIECES_OF_A_NAME]
    tails = [tail for tail in tails if not bars(tail, ())]

    def may_follow(key: str) -> bool:
        ends_name = any(bars(tail + key, ()) for tail in tails)
        return not ends_name and here.allows(key) and here.allows(last + key)

    following = here.first(query_for(""), k + 2, may_follow)
    halves = [
        half
        for length in range(1, min(len(run), _LONGEST_HALF) + 1)
        if _has_longer(words, here, half := key_of(run[-length:]))
    ]
    # All readings share the text before this place, so only what follows it is weighed.
    start = len(text)
    for piece in reversed(pieces):
        if halves and len(text) - start < len(halves[-1]):
            start -= len(piece)

    def chance_up_to(end: int) -> float:
        chance, place = 1.0, start
        for piece in segment(text[start:end]):
            chance *= _chance(words, offers_after(text[:place]), key_of(piece))
            place += len(piece)
        return chance

    total = whole = chance_up_to(len(text))
    as_next = {offer.word: whole * offer.probability for offer in following}
    chances = defaultdict(float, as_next)
    # Of a half-typed word and its neighbour, the segmenter often makes a rare one.
    stops = _STOPS_HALFWAY if key_of(pieces[-1]) in words.vocabulary else _STOPS_IF_UNKNOWN
    for half in halves:
        weight = stops * chance_up_to(len(text) - len(half))
        for key, _, probability in _completions(offers_after(text[: -len(half)]), words, half):
            if is_unspaced(rest := key[len(half) :]) and may_follow(rest):
                chances[rest] += weight * probability
                total += weight * probability
    best = sorted(chances.items(), key=lambda pair: (-pair[1], pair[0]))[:k]
    return [
        Continuation(word, chance / (total + 1e-300), 2 * as_next.get(word, 0) >= chance)
        for word, chance in best
    ]


def _has_longer(words: Words, offers: Offers, half: str) -> bool:
    context = offers.evidence.context
    known = words.starting_with(half)
    if any(span and words.keys[span[-1]] != half for span in known):
        return True
    own = [table.starting_with(half) for table in context.writer.tables]
    return any(own) or any(key.startswith(half) for key in context.out_of_vocabulary.values())


def _chance(words: Words, offers: Offers, key: str) -> float:
    word, evidence = words.id_of(key), offers.evidence
    guess = evidence.context.forecast.unknown * _UNKNOWN_CHARACTER ** max(2, len(key))
    return guess + (evidence.chances([word]).item() if offers.spell(word) else 0)


def _completions(offers: Offers, words: Words, half: str) -> list[Offer]:
    """With the probability that each comes next, whatever has been typed."""
    ids = [
        word
        for word in offers.evidence.propose(query_for(half))
        if words.keys[word].startswith(half)
        and offers.spell(word)
        and offers.allows(words.keys[word])
    ]
    chances = offers.evidence.chances(ids).tolist() if ids else []
    return [Offer(words.keys[i], words.keys[i], p) for i, p in zip(ids, chances, strict=True)]
