"""Phrase completion: the words after the best suggestion, while the model stays sure of them."""

from math import prod

from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.text.caret import CONTEXT_CHARACTERS, Caret
from nplm_keyboard.text.segmenting import is_unspaced

#: docs/results.md has the precision that this gives, and that of other values.
THRESHOLD = 0.3
MAX_WORDS = 6
_LIST_LENGTH = 5  # a list of one would leave out a word that has been typed in full


def complete_phrase(
    predictor: Predictor, caret: Caret, threshold: float = THRESHOLD
) -> Suggestion | None:
    """The first word must reach `threshold`, and so must the rest together, given the first.

    The grey text shows the first word anyway, and nobody takes a phrase that starts wrongly.
    """
    words: list[str] = []
    chances: list[float] = []
    place = caret
    while len(words) < MAX_WORDS:
        best = next(iter(predictor.suggest(place, _LIST_LENGTH)), None)
        if not best or best.kind is SuggestionKind.CORRECTION:
            break
        if prod(chances[1:]) * best.probability < threshold:
            break
        words.append(best.word)
        gap = "" if is_unspaced(words[0]) else " "
        chances.append(best.probability)
        place = Caret((place.settled + best.word + gap)[-CONTEXT_CHARACTERS:], "")
    if len(words) < 2:
        return None
    return Suggestion(gap.join(words), len(caret.typed), prod(chances), SuggestionKind.PHRASE)
