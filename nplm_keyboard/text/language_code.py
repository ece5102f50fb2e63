"""Which language a text, or the place after it, is in."""

from enum import StrEnum

import regex

from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.caret import MAX_CHUNK, Caret
from nplm_keyboard.text.segmenting import UNSPACED, has_unspaced, is_unspaced, takes_no_space

_WORD_OR_RUN = regex.compile(rf"[{UNSPACED}]+|[^\W\d_{UNSPACED}]+(?:['’.\-][^\W\d_{UNSPACED}]+)*")
_SENTENCE_END = regex.compile(r"[\n。！？]|[.!?]\s")
_CHARACTERS_IN_A_WORD = 1.5
# One foreign word is a name or a term. This many in a row are a change of language.
_ENGLISH_STRETCH = 2


class LanguageCode(StrEnum):
    ENGLISH = "en"
    CHINESE = "zh"


def language_name(language: LanguageCode) -> str:
    return tr("Chinese") if language is LanguageCode.CHINESE else tr("English")


def language_of(sentence: str) -> LanguageCode | None:
    """That of most of its words, or in a near tie of the first. None if it has no words."""
    parts = _WORD_OR_RUN.findall(sentence)
    if not parts:
        return None
    lead = sum(max(1, len(p) / _CHARACTERS_IN_A_WORD) if is_unspaced(p) else -1 for p in parts)
    chinese = lead > 0 if abs(lead) > 1 else is_unspaced(parts[0])
    return LanguageCode.CHINESE if chinese else LanguageCode.ENGLISH


def language_at(caret: Caret) -> LanguageCode | None:
    """The script at the caret or, after a space or mark, the language of the last sentence."""
    if caret.typed:
        return LanguageCode.ENGLISH
    for text in (caret.settled[-MAX_CHUNK:], caret.settled):
        # The caret is straight after a number only where Chinese came before that.
        if takes_no_space(text[-1:]) or text[-1:].isalnum():
            return LanguageCode.CHINESE
        if not has_unspaced(text):
            if _WORD_OR_RUN.search(text):
                return LanguageCode.ENGLISH
            continue
        sentence = next(s for s in reversed(_SENTENCE_END.split(text)) if _WORD_OR_RUN.search(s))
        if any(map(is_unspaced, _WORD_OR_RUN.findall(sentence)[-_ENGLISH_STRETCH:])):
            return language_of(sentence)
        return LanguageCode.ENGLISH
    return None


def has_words_of(language: LanguageCode, text: str) -> bool:
    if not has_unspaced(text):
        return language is LanguageCode.ENGLISH
    return language is LanguageCode.CHINESE or not all(map(is_unspaced, _WORD_OR_RUN.findall(text)))
