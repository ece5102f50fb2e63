"""Phrase completion: what follows the best suggestion, while the whole stays likely enough."""

import numpy as np

from nplm_keyboard.model.units import Unit
from nplm_keyboard.prediction.evidence import query_for
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.text.caret import CONTEXT_CHARACTERS, Caret
from nplm_keyboard.text.segmenting import takes_no_space

#: docs/results.md has the precision that this gives, and that of other values.
THRESHOLD = 0.6
MAX_TOKENS = 30
_LIST_LENGTH = 5  # a list of one would leave out a word that has been typed in full
_HYPHEN = "-"
_MARKS_WITHIN, _LAST_MARKS = (",", ";", _HYPHEN), (".", "?", "!", ":")


def complete_phrase(
    predictor: Predictor, caret: Caret, threshold: float = THRESHOLD, *, own_only: bool = False
) -> Suggestion | None:
    """Two words or more, up to the sentence's end, that are all meant with at least this chance."""
    first = next(iter(predictor.suggest(caret, _LIST_LENGTH, own_only=own_only)), None)
    if not first or first.kind is SuggestionKind.CORRECTION or predictor.model.unit is Unit.CHAR:
        return None
    phrase, chance, words, token = first.word, first.probability, 1, ""
    found: dict[str, Suggestion] = {}
    for _ in range(MAX_TOKENS):
        if chance < threshold:
            break
        text = (caret.settled + phrase + " " * (not takes_no_space(phrase[-1])))[
            -CONTEXT_CHARACTERS:
        ]
        token, probability = _next_token(predictor, text, own_only)
        if not token or chance * probability < threshold:
            break
        phrase = predictor.model.unit.append(phrase, token.replace("'", caret.apostrophe))
        chance *= probability
        words += token[0].isalpha()
        if words > 1:
            found[phrase] = Suggestion(phrase, len(caret.typed), chance, SuggestionKind.PHRASE)
        if token in _LAST_MARKS:
            break
    is_in_a_word = _HYPHEN in (token, phrase[-1])
    return found.get(phrase.rpartition(" ")[0] if is_in_a_word else phrase)


def _next_token(predictor: Predictor, text: str, own_only: bool) -> tuple[str, float]:
    """Empty where the likeliest is a line end, a stand-in, or a word that may not be shown."""
    offers, query = predictor.offers(text, own_only=own_only), query_for("", marks=True)
    ids, forms, _ = offers.ranking(query)
    if not ids:
        return "", 0
    totals = np.add.reduce(forms)
    key = predictor.words.keys[ids[totals.argmax()]]
    if key in _MARKS_WITHIN + _LAST_MARKS:
        return key, totals.max().item()
    best = next(iter(offers.first(query, 1)), None)
    return (best.word, best.probability) if best and best.key == key else ("", 0)
