"""What a network is worth to the writer: the keys that it saves on their held-out text."""

from itertools import accumulate
from math import sqrt

from nplm_keyboard.evaluation.typist import type_texts
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.text.caret import read_caret

_TYPED_CHARACTERS = 14_000
_SUGGESTIONS = 5
_NOISE = 25  # per cent, in a text of one character


def keys_saved(predictor: Predictor, held_out: list[str]) -> float:
    """In per cent, on the latest of these texts."""

    def suggest(text: str, k: int) -> list[str]:
        caret = read_caret(text)
        return [one.word for one in predictor.suggest(caret, k)] if caret else []

    return type_texts(_sample(held_out), suggest, _SUGGESTIONS).savings


def noise(held_out: list[str]) -> float:
    """How far the savings of two equally good networks may well differ on them."""
    return _NOISE / sqrt(sum(map(len, _sample(held_out))))


def _sample(held_out: list[str]) -> list[str]:
    latest = held_out[::-1]
    starts = zip(latest, accumulate(map(len, latest), initial=0), strict=False)
    return [text[: _TYPED_CHARACTERS - at] for text, at in starts if at < _TYPED_CHARACTERS]
