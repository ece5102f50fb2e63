"""Phrase completion: the words after the best suggestion, while the model stays sure of them."""

from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.text.caret import CONTEXT_CHARACTERS, Caret

#: The least probability of a whole phrase. docs/results.md has the precision that it gives.
THRESHOLD = 0.3
MAX_WORDS = 6


def complete_phrase(
    predictor: Predictor, caret: Caret, threshold: float = THRESHOLD
) -> Suggestion | None:
    words: list[str] = []
    probability, place = 1.0, caret
    while len(words) < MAX_WORDS:
        best = next(iter(predictor.suggest(place, 1)), None)
        if not best or best.kind is SuggestionKind.CORRECTION:
            break
        if probability * best.probability < threshold:
            break
        words.append(best.word)
        probability *= best.probability
        place = Caret(f"{place.settled}{best.word} "[-CONTEXT_CHARACTERS:], "")
    if len(words) < 2:
        return None
    return Suggestion(" ".join(words), len(caret.typed), probability, SuggestionKind.PHRASE)
