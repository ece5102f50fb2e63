"""Choosing how to write a candidate, given the capitals that have been typed."""

from typing import NamedTuple

from nplm_keyboard.prediction.candidates import SKIPS_SHIFT, Candidate
from nplm_keyboard.text.casing import Shape, reshape, shape_of

_SHAPES = tuple(Shape)


class Written(NamedTuple):
    word: str
    probability: float  # of this word in this form, with these capitals typed
    evidence: float  # of this word in any form, with these capitals typed


class Place(NamedTuple):
    mid_sentence: bool
    opening: bool  # no word comes before, so it takes a capital
    shouting: bool  # the words before are all capitals


def write(candidate: Candidate, typed: str, place: Place) -> Written:
    spelling = candidate.spelling
    lower, capital, upper = candidate.shapes
    # The weight of each shape: that the writer means it, and would have typed `typed`.
    if place.shouting and typed == typed.upper():
        weights = [0.0, 0.0, 1.0]
    elif not typed:
        weights = [0.0, capital + lower, upper] if place.opening else [lower, capital, upper]
    elif typed == typed.lower():
        forced = not place.mid_sentence and spelling == candidate.key
        # Any word may be in a title, but a small letter typed is good evidence that it is not.
        skip = SKIPS_SHIFT / 10 if spelling == candidate.key else SKIPS_SHIFT
        weights = [lower, capital * skip, upper * skip]
        if forced:
            weights = [sum(weights), 0.0, 0.0]
    elif not typed.isupper():
        weights = [0.0, capital + SKIPS_SHIFT * upper * candidate.is_name, 0.0]
    elif len(typed.rstrip("'’")) == 1:
        weights = [0.0, capital, upper]
    else:
        weights = [0.0, 0.0, upper + capital * SKIPS_SHIFT / 10]

    if candidate.is_name:
        usual = shape_of(spelling)
        weights[usual] += weights[Shape.LOWER]
        weights[Shape.LOWER] = 0.0
        if usual == Shape.UPPER:
            weights = [0.0, 0.0, sum(weights)]
    best = max(weights)
    word = reshape(spelling, _SHAPES[weights.index(best)])
    if not word.startswith(typed):
        word = _keep_capitals(typed, word)
    return Written(word, candidate.probability * best, candidate.probability * sum(weights))


def _keep_capitals(typed: str, word: str) -> str:
    start = [
        mine if mine.lower() == theirs and mine.isupper() else theirs
        for mine, theirs in zip(typed, word, strict=False)
    ]
    return "".join(start) + word[len(start) :]
