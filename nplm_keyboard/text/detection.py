"""Which language a text, or the place after it, is in. No model is loaded to tell."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import pow

import regex

from nplm_keyboard.text.caret import MAX_CHUNK, Caret
from nplm_keyboard.text.identifier import Identifier, Shares
from nplm_keyboard.text.language import Language, default_language
from nplm_keyboard.text.marks import WIDE_CLOSING_MARKS
from nplm_keyboard.text.segmenting import UNSPACED, has_unspaced, is_unspaced, takes_no_space
from nplm_keyboard.text.sentences import sentences

_WORD_OR_RUN = regex.compile(rf"[{UNSPACED}]+|[^\W\d_{UNSPACED}]+(?:['’.\-][^\W\d_{UNSPACED}]+)*")
# Japanese has Han too. Chinese borrows its の and single letters, and quotes it in brackets.
_KANA_AT_END = regex.compile(
    rf"(?r)(?:[\p{{Hiragana}}--の]|\p{{Katakana}}{{2}})[^\n){WIDE_CLOSING_MARKS}]{{0,10}}\Z",
    regex.V1,
)
_CHARACTERS_IN_A_WORD = 1.5
# One foreign word is a name or a term. This many in a row are a change of language.
_SPACED_STRETCH = 2
#: Weights beside the opening language's 1: the default language, which is many writers' second; one
#: that the writer has not used; and all those that are not candidates.
_DEFAULT, _UNUSED, _LACKING = 0.05, 0.002, 0.001
#: A writer's habits count for half once this many of their words are known.
_TELLING_WORDS = 100
#: However much is written without a language, it keeps this much of its weight.
_LEAST_DOUBT = 0.05


def language_at(
    caret: Caret,
    candidates: Iterable[Language],
    opening: str = "",
    habits: Mapping[str, float] | None = None,
) -> Language | None:
    """The language of the word at the caret, or None if it is none of the candidates.

    `opening` is the code of an empty page's language, and `habits` says how many words the writer
    has written in each.
    """
    languages, settled = tuple(candidates), caret.settled
    if not caret.typed:
        if not settled[-1:].isascii():
            for language in languages:
                if settled[-1] in language.marks.own:
                    return language
        if _is_unspaced_after(settled):
            return _unspaced_language(settled, languages)
        if not _WORD_OR_RUN.search(settled):
            return opening_language(languages, opening)
    weights = _identifier(languages).at(settled, caret.typed, _prior(languages, opening, habits))
    return _likeliest(languages, weights)


def language_of(
    text: str,
    candidates: Iterable[Language],
    opening: str = "",
    habits: Mapping[str, float] | None = None,
) -> Language | None:
    """That of a sentence, or of a longer text's end. None if it has no words of any candidate."""
    languages = tuple(candidates)
    if not _WORD_OR_RUN.search(text):
        return None
    if has_unspaced(text) and _is_mostly_unspaced(text):
        return _unspaced_language(text, languages)
    weights = _identifier(languages).of(text, _prior(languages, opening, habits))
    return _likeliest(languages, weights)


def opening_language(candidates: Iterable[Language], code: str = "") -> Language | None:
    """The candidate with that code, or else the default language, or else the first."""
    order = {default_language().code: 1, code: 2}
    return max(candidates, key=lambda language: order.get(language.code, 0), default=None)


_identifier = lru_cache(4)(Identifier)


def _prior(
    languages: tuple[Language, ...], opening: str, habits: Mapping[str, float] | None
) -> Shares:
    return _weigh(languages, opening, tuple(habits.items()) if habits else ())


@lru_cache(4)
def _weigh(
    languages: tuple[Language, ...], opening: str, habits: tuple[tuple[str, float], ...]
) -> Shares:
    first, default, words = opening_language(languages, opening), default_language(), dict(habits)
    written = sum(words.values()) + _TELLING_WORDS
    doubt = max(_TELLING_WORDS / written, _LEAST_DOUBT)

    def weight(language: Language) -> float:
        if language.segmenter:  # it is told by its script, and takes no share of other text
            return 0
        usual = 1.0 if language is first else _UNUSED
        if first and language is not first and language.code == default.code:
            usual = _DEFAULT if set(first.scripts) & set(default.scripts) else 1
        return usual * doubt + 2 * pow(words.get(language.code, 0) / written, 1.5)

    weights = list(map(weight, languages))
    total = sum(weights) or 1
    return (*(weight / total for weight in weights), _LACKING * doubt)


def _likeliest(languages: tuple[Language, ...], weights: Shares) -> Language | None:
    return (*languages, None)[weights.index(max(weights))]


def _unspaced_language(text: str, languages: tuple[Language, ...]) -> Language | None:
    if _KANA_AT_END.match(text):
        return None
    return next((language for language in languages if language.segmenter), None)


def _is_mostly_unspaced(sentence: str) -> bool:
    """In a near tie, the first word decides."""
    parts = _WORD_OR_RUN.findall(sentence)
    lead = sum(max(1, len(p) / _CHARACTERS_IN_A_WORD) if is_unspaced(p) else -1 for p in parts)
    return lead > 0 if abs(lead) > 1 else is_unspaced(parts[0])


def _is_unspaced_after(settled: str) -> bool:
    """By the script at the caret or, after a space or mark, by that of the last sentence."""
    # The caret is straight after a number only where Chinese came before that.
    if takes_no_space(settled[-1:]) or settled[-1:].isalnum():
        return True
    for text in (settled[-MAX_CHUNK:], settled):
        if has_unspaced(text):
            sentence = [one for one in sentences(text) if _WORD_OR_RUN.search(one)][-1]
            last_words = _WORD_OR_RUN.findall(sentence)[-_SPACED_STRETCH:]
            return any(map(is_unspaced, last_words)) and _is_mostly_unspaced(sentence)
        if _WORD_OR_RUN.search(text):
            break
    return False
