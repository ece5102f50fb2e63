"""Finding the abbreviation that the text before the caret ends with."""

from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.profile.words import WordChoices
from nplm_keyboard.text.caret import MAX_CHUNK, read_caret
from nplm_keyboard.text.casing import key_of, tidy
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.tokeniser import Kind, tokenise


def with_expansion(
    text: str, choices: WordChoices, found: list[Suggestion], k: int
) -> list[Suggestion]:
    """An abbreviation's expansion leads the list.

    `IT` may be typed with no Shift too, but then it comes after the words that `it` begins.
    """
    if not (match := _longest_match(text, choices)):
        return found[:k]
    typed, stored = match
    short, expansion = tidy(typed), choices.abbreviations[stored]
    if short.istitle() and short != stored and _takes_capital(expansion):
        expansion = expansion[0].upper() + expansion[1:]
    others = [one for one in found if key_of(one.word) != key_of(expansion)][:k]
    begins_word = any(one.kind is SuggestionKind.COMPLETION for one in others)
    gives_way = begins_word and stored not in (short, key_of(short))
    place, chance = (max(1, k - 1), others[-1].probability) if gives_way else (0, 1.0)
    others.insert(place, Suggestion(expansion, len(typed), chance, SuggestionKind.ABBREVIATION))
    return others[:k]


def _longest_match(text: str, choices: WordChoices) -> tuple[str, str] | None:
    """The abbreviation that ends the text, as it was typed and as it is stored."""
    for length in choices.short_lengths:
        typed = text[-length:]
        short = tidy(typed)
        forms = short, key_of(short), short.upper()
        stored = next(filter(choices.abbreviations.get, forms), None)
        if stored and _may_begin(text[-MAX_CHUNK - length : -length], typed):
            return typed, stored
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
