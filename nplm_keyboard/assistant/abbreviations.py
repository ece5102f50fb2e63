"""Finding the abbreviation that the text before the caret ends with."""

from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.profile.words import WordChoices
from nplm_keyboard.text.caret import MAX_CHUNK, read_caret
from nplm_keyboard.text.casing import key_of, tidy
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.tokeniser import Kind, tokenise


def expand(text: str, choices: WordChoices) -> Suggestion | None:
    """The longest wins."""
    expansions = choices.abbreviations
    for length in choices.short_lengths:
        short = text[-length:]
        expansion = expansions.get(tidy(short)) or expansions.get(key_of(short))
        if expansion and _may_begin(text[-MAX_CHUNK - length : -length], short):
            if short.istitle() and tidy(short) not in expansions and _takes_capital(expansion):
                expansion = expansion[0].upper() + expansion[1:]
            return Suggestion(expansion, len(short), 1.0, SuggestionKind.ABBREVIATION)
    return None


def _may_begin(before: str, short: str) -> bool:
    """A letter or digit inside a word, a number or an address begins nothing."""
    if not short[0].isalnum() or is_unspaced(short[0]):
        return True
    caret = read_caret(before)
    return caret is not None and not caret.typed


def _takes_capital(expansion: str) -> bool:
    """An address keeps its case, and so does a word such as iPhone."""
    first = tokenise(expansion.split(None, 1)[0])[0]
    return first.kind is Kind.WORD and first.text.islower()
